/* fused-filter.h: a filter over the intervals of the fused view, which know their machines. One thread at a time. */
#pragma once

#include "filter-matcher.h"
#include "fused-timeline.h"

typedef struct WeftFusedFilter WeftFusedFilter;

extern const WeftFilterSchema weft_fused_filter_schema;

/* @matcher is one of @filter. It and @timeline are borrowed. */
WeftFusedFilter *weft_fused_filter_new(const WeftFilter *filter, WeftFilterMatcher *matcher,
                                       const WeftFusedTimeline *timeline);
void weft_fused_filter_free(WeftFusedFilter *self);

/* As weft_interval_filter_pick(). */
guint32 weft_fused_filter_pick(WeftFusedFilter *self, const WeftRow *row, const WeftInterval *intervals,
                               guint n_intervals);
