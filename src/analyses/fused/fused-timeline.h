/* fused-timeline.h: a row for each physical CPU, with whoever really had it. */
#pragma once

#include "hierarchy.h"

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment;
    WeftTenants *tenants;
    WeftResults *results; /* NULL if they could not be written */
    GArray *captions;     /* of WeftCaption, by tenant */
    GArray *cpus;         /* of guint: the number of each row's CPU */
    GArray *hierarchy;    /* see hierarchy.h */
} WeftFusedTimeline;

/* NULL if @timeline is of another kind. */
const WeftFusedTimeline *weft_timeline_as_fused(const WeftTimeline *timeline);

/* NULL while the CPU is idle, or nothing is known of it. */
static inline const WeftTenant *
weft_fused_timeline_get_tenant(const WeftFusedTimeline *self, guint64 value)
{
    return weft_detail_of(value) != 0 ? weft_tenants_get(self->tenants, (guint)weft_detail_of(value) - 1) : NULL;
}
