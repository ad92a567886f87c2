/* segment-source.h: segments as a source for filters: start_ns, end_ns, duration_ns, name and their own fields. */
#pragma once

#include "filter-source.h"
#include "segments.h"

typedef struct WeftSegmentSource WeftSegmentSource;

/* @results must outlive it. Use one a thread; a plan made from one serves any other of the same results. */
WeftSegmentSource *weft_segment_source_new(const WeftResults *results);
void weft_segment_source_free(WeftSegmentSource *self);

const WeftFilterSchema *weft_segment_source_get_schema(const WeftSegmentSource *self);

/* Borrowed until the next call. */
WeftFilterBatch *weft_segment_source_load(WeftSegmentSource *self, const WeftSegmentSlice *slice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSegmentSource, weft_segment_source_free)
