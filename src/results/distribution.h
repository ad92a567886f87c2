/* distribution.h: how an analysis describes a plot of durations. Immutable; any thread may query it. */
#pragma once

#include "hulls.h"
#include "segment-set.h"

typedef enum {
    WEFT_DISTRIBUTION_HISTOGRAM,
    WEFT_DISTRIBUTION_SCATTER,
    WEFT_DISTRIBUTION_HEAT_MAP,
    WEFT_DISTRIBUTION_STACK, /* one under another, the longest first, each as the states that it went through */
    WEFT_DISTRIBUTION_HULLS,
    WEFT_DISTRIBUTION_CURVES,
} WeftDistributionShape;

typedef struct WeftCurves WeftCurves;

/* What a stack draws of one segment. */
typedef struct {
    WeftRange range;
    WeftAttribute attribute; /* the root where no states are known */
    guint32 label;           /* in the strings of the segment's results */
    gint64 queued_ns;        /* at its start, while the states are still those of the segment before */
} WeftLane;

typedef struct {
    WeftDistributionShape shape;
    WeftSegmentSet *set; /* NULL where it has @hulls or @curves */
    WeftHulls *hulls;
    WeftCurves *curves;
    const char *field; /* of a scatter: the one that it plots, on a linear axis; NULL for durations */

    /* Of a stack. */
    WeftLane *lanes;            /* by row */
    const WeftHistory *history; /* borrowed from the set's experiment; or NULL */
    gint64 deadline_ns;         /* or 0 */
} WeftDistribution;

/* These take @set, @hulls and @curves. */
WeftDistribution *weft_distribution_new(WeftDistributionShape shape, WeftSegmentSet *set);
WeftDistribution *weft_distribution_new_for_hulls(WeftHulls *hulls);
WeftDistribution *weft_distribution_new_for_curves(WeftCurves *curves);
void weft_distribution_free(WeftDistribution *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDistribution, weft_distribution_free)
