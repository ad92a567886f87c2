/* container-groups.h: statistics of segments by the container of their thread. */
#pragma once

#include "experiment.h"
#include "segment-set.h"

/* Whether the segments of @set have no container of their own, but their threads may. */
gboolean weft_segment_set_has_tenants(const WeftSegmentSet *set, const WeftExperiment *experiment);

/* For such a set: a copy of what it has picked, with the fields container, tid and incomplete. */
WeftSegmentSet *weft_segment_set_dup_with_containers(const WeftSegmentSet *set, const WeftExperiment *experiment,
                                                     GError **error);
