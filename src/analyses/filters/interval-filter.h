/* interval-filter.h: a filter over the intervals of a timeline's rows. One thread at a time.
 * interval-fields.h has the names that it may use. */
#pragma once

#include "experiment.h"
#include "filter-source.h"
#include "filter.h"
#include "timeline.h"

typedef struct WeftIntervalFilter WeftIntervalFilter;

/* @timeline and @experiment, which it was built from, must outlive it. */
WeftIntervalFilter *weft_interval_filter_new(WeftFilter *filter, const WeftTimeline *timeline,
                                             const WeftExperiment *experiment);
void weft_interval_filter_free(WeftIntervalFilter *self);

/* For checking and completion. */
const WeftFilterSchema *weft_interval_filter_get_schema(const WeftIntervalFilter *self);

/* FALSE where the row itself, and which states it ever has, rule out all its intervals. It reads none of them. */
gboolean weft_interval_filter_may_accept(WeftIntervalFilter *self, const WeftRow *row);

/* A bit for each of up to 32 @intervals that matches, the first's lowest. Blank ones never do. It is quickest when a
 * row's intervals come one after another. */
guint32 weft_interval_filter_pick(WeftIntervalFilter *self, const WeftRow *row, const WeftInterval *intervals,
                                  guint n_intervals);

/* As weft_filter_matcher_check(). */
gboolean weft_interval_filter_check(const WeftIntervalFilter *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftIntervalFilter, weft_interval_filter_free)
