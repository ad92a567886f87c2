/* span-tree.h: makes the tree of one request from all that the traces say of it. */
#pragma once

#include "span-threads.h"

/* What one trace says of one span. */
typedef struct {
    const WeftSpanRecord *record;
    const WeftStrings *strings;
    guint32 trace;
} WeftSpanReport;

/* Appends the spans of @reports, which it sorts, to @spans. Their member `request` is left for the caller. */
WeftRequest weft_span_tree_grow(GArray *reports, const WeftSpanPlacer *placer, GArray *spans);
