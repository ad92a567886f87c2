/* filter-completion.h: what may come at the cursor in a filter that is being typed. */
#pragma once

#include "filter-source.h"
#include "filter.h"

#define WEFT_FILTER_MAX_CHOICES 200

/* Printable texts to put in place of @replaced: those that start with what was typed, then those that hold it.
 * @cursor is a byte offset in @text. */
GStrv weft_filter_complete(const char *text, gsize cursor, const WeftFilterSchema *schema, WeftFilterSpan *replaced);
