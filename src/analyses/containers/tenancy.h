/* tenancy.h: which container a tid was in at a time, for results that know threads only by their tids. */
#pragma once

#include "kernel/kernel-results.h"
#include "segment-set.h"

typedef struct WeftTenancy WeftTenancy;

/* It borrows what @kernel does. Immutable. */
WeftTenancy *weft_tenancy_new(const WeftKernelResults *kernel);

/* For the host that the segments of @part are from. NULL unless some host has containers, and the segments have a tid
 * but no container of their own. @experiment may be NULL. */
WeftTenancy *weft_tenancy_new_for_part(const WeftExperiment *experiment, const WeftSegmentPart *part);
void weft_tenancy_free(WeftTenancy *self);

const WeftContainers *weft_tenancy_get_containers(const WeftTenancy *self);

WeftContainerNumber weft_tenancy_find(const WeftTenancy *self, gint64 tid, gint64 time_ns);

/* For one made for a part: that of the thread of each segment in @slice. */
void weft_tenancy_fill(const WeftTenancy *self, const WeftSegmentSlice *slice, WeftContainerNumber *containers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTenancy, weft_tenancy_free)
