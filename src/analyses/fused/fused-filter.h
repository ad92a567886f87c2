/* fused-filter.h: what a filter learns of the intervals of the fused view, which know their machines. */
#pragma once

#include "filters/interval-fields.h"
#include "fused-timeline.h"

/* Adds the CPU of @row, and all about the tenant that @value stands for. */
void weft_fused_filter_add_values(const WeftFusedTimeline *timeline, const WeftRow *row, guint64 value,
                                  WeftIntervalValues *values);
