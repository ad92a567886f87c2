/* segment-source.h: segments as a source for filters: start_ns, end_ns, duration_ns, name and their own fields. */
#pragma once

#include "experiment.h"
#include "filter-source.h"
#include "segment-set.h"

typedef struct WeftSegmentSource WeftSegmentSource;

/* Of one part of @set, which must outlive it. Use one a thread; a plan made from one serves any other of that part.
 * With @experiment, which may be NULL, segments that have a tid also have its container. */
WeftSegmentSource *weft_segment_source_new(const WeftSegmentSet *set, guint part, const WeftExperiment *experiment);
void weft_segment_source_free(WeftSegmentSource *self);

const WeftFilterSchema *weft_segment_source_get_schema(const WeftSegmentSource *self);

/* Borrowed until the next call. */
WeftFilterBatch *weft_segment_source_load(WeftSegmentSource *self, const WeftSegmentSlice *slice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSegmentSource, weft_segment_source_free)
