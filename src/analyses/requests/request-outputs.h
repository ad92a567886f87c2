/* request-outputs.h: requests and their spans as tables and as a tree. */
#pragma once

#include "catalog.h"
#include "request-set.h"

#define WEFT_REQUEST_KEY "request"
#define WEFT_SPAN_KEY "span"

/* These two are the models of families; see segment-outputs.h. */
extern const WeftOutput weft_requests_output;
extern const WeftOutput weft_span_table_output;

extern const WeftOutput weft_spans_output;

/* The key of a span's row in the last. */
guint64 weft_span_get_row_key(const WeftSpan *self);

/* The settings that ask for the critical path of @row: the request's for its root, and else the span's. NULL if
 * @timeline is no tree of spans. */
GHashTable *weft_span_timeline_dup_path_settings(const WeftTimeline *timeline, const WeftRow *row);
