/* filter-matcher.h: tries a filter on one item at a time: an interval, a row of a table. Use one matcher a thread. */
#pragma once

#include "filter-source.h"
#include "filter.h"

typedef struct WeftFilterMatcher WeftFilterMatcher;

WeftFilterMatcher *weft_filter_matcher_new(WeftFilter *filter);
void weft_filter_matcher_free(WeftFilterMatcher *self);

gboolean weft_filter_matcher_accepts(WeftFilterMatcher *self, const WeftFilterValue *values, guint n_values);

/* Fails if a regular expression has run away, in which case the answers since then were wrong. */
gboolean weft_filter_matcher_check(const WeftFilterMatcher *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFilterMatcher, weft_filter_matcher_free)
