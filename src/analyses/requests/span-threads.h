/* span-threads.h: on which thread and at what time the kernel saw a span, and which span a thread was working on. */
#pragma once

#include "request-set.h"

typedef struct WeftSpanPlacer WeftSpanPlacer;

/* It borrows @set, and reads only its experiment and kernels. */
WeftSpanPlacer *weft_span_placer_new(const WeftRequestSet *set);
void weft_span_placer_free(WeftSpanPlacer *self);

/* These set the host, range and thread of @span: from a @mark in that @trace, or else from its own attributes. */
void weft_span_placer_follow_mark(const WeftSpanPlacer *self, WeftSpan *span, const WeftSpanRecord *mark, guint trace);
void weft_span_placer_follow_attributes(const WeftSpanPlacer *self, WeftSpan *span);

/* Of WeftTenure, from an array of WeftSpan. */
GArray *weft_tenures_new(const GArray *spans);

/* The span of @thread at @time_ns, or WEFT_NO_SPAN. It lowers @until_ns to when that changes. */
guint32 weft_tenures_find(const GArray *tenures, WeftThreadId thread, gint64 time_ns, gint64 *until_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSpanPlacer, weft_span_placer_free)
