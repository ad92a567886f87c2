/* distribution.h: how an analysis describes a plot of its segments' durations. Immutable; any thread may query it. */
#pragma once

#include "segment-set.h"

typedef enum {
    WEFT_DISTRIBUTION_HISTOGRAM,
    WEFT_DISTRIBUTION_SCATTER,
} WeftDistributionShape;

typedef struct {
    WeftDistributionShape shape;
    WeftSegmentSet *set;
} WeftDistribution;

/* Takes @set. */
WeftDistribution *weft_distribution_new(WeftDistributionShape shape, WeftSegmentSet *set);
void weft_distribution_free(WeftDistribution *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDistribution, weft_distribution_free)
