#include "distribution.h"

WeftDistribution *
weft_distribution_new(WeftDistributionShape shape, WeftSegmentSet *set)
{
    return g_memdup2(&(WeftDistribution){shape, set}, sizeof(WeftDistribution));
}

void
weft_distribution_free(WeftDistribution *self)
{
    weft_segment_set_unref(self->set);
    g_free(self);
}
