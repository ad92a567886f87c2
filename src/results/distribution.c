#include "distribution.h"

#include "curves.h"

WeftDistribution *
weft_distribution_new(WeftDistributionShape shape, WeftSegmentSet *set)
{
    return g_memdup2(&(WeftDistribution){shape, set}, sizeof(WeftDistribution));
}

WeftDistribution *
weft_distribution_new_for_hulls(WeftHulls *hulls)
{
    return g_memdup2(&(WeftDistribution){WEFT_DISTRIBUTION_HULLS, .hulls = hulls}, sizeof(WeftDistribution));
}

WeftDistribution *
weft_distribution_new_for_curves(WeftCurves *curves)
{
    return g_memdup2(&(WeftDistribution){WEFT_DISTRIBUTION_CURVES, .curves = curves}, sizeof(WeftDistribution));
}

void
weft_distribution_free(WeftDistribution *self)
{
    if (self->curves != NULL)
        self->curves->free(self->curves);
    g_clear_pointer(&self->set, weft_segment_set_unref);
    g_clear_pointer(&self->hulls, weft_hulls_unref);
    g_free(self->lanes);
    g_free(self);
}
