/* filter-matcher.h: tries a filter on one item at a time: an interval, a row of a table. Use one matcher a thread. */
#pragma once

#include "filter-source.h"
#include "filter.h"

typedef struct WeftFilterMatcher WeftFilterMatcher;

WeftFilterMatcher *weft_filter_matcher_new(WeftFilter *filter);
void weft_filter_matcher_free(WeftFilterMatcher *self);

gboolean weft_filter_matcher_accepts(WeftFilterMatcher *self, const WeftFilterValue *values, guint n_values);

typedef enum {
    WEFT_TRUTH_NO,
    WEFT_TRUTH_MAYBE,
    WEFT_TRUTH_YES,
} WeftTruth;

/* What it will make of every item that has @values, and any others under the @open names (NULL-terminated). */
WeftTruth weft_filter_matcher_foresee(WeftFilterMatcher *self, const WeftFilterValue *values, guint n_values,
                                      const char *const *open);

/* Of gint64, rising: where an answer may change as the signed integer called @name grows from 0. NULL if that may be
 * anywhere. */
GArray *weft_filter_matcher_dup_thresholds(const WeftFilterMatcher *self, const char *name);

/* Fails if a regular expression has run away, in which case the answers since then were wrong. */
gboolean weft_filter_matcher_check(const WeftFilterMatcher *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFilterMatcher, weft_filter_matcher_free)
