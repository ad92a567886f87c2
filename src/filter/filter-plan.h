/* filter-plan.h: a filter compiled for one schema. Immutable. */
#pragma once

#include "filter-source.h"
#include "filter.h"

typedef struct WeftFilterPlan WeftFilterPlan;

/* The fields of @schema must outlive it. A name that a row lacks is absent there; see filter-check.h. */
WeftFilterPlan *weft_filter_plan_new(WeftFilter *filter, const WeftFilterSchema *schema);
void weft_filter_plan_free(WeftFilterPlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFilterPlan, weft_filter_plan_free)
