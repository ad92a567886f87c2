/* filter-check.h: finds the mistakes in a filter that only its source can reveal. */
#pragma once

#include "filter-source.h"
#include "filter.h"

/* Fails, as weft_filter_new() does, on a name that no field has or a value that none of that name could take. */
gboolean weft_filter_check(const WeftFilter *filter, const WeftFilterSchema *schema, WeftFilterSpan *place,
                           GError **error);

/* A remark on the first test that is valid but likely a slip, such as the name of an event that was not recorded; else
 * NULL. With a NULL @schema, only what the words alone tell. */
char *weft_filter_dup_doubt(const WeftFilter *filter, const WeftFilterSchema *schema);
