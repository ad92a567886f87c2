/* histogram.h: how many segments last about how long. The edges are fixed, so that any two histograms compare. */
#pragma once

#include "segment-set.h"
#include "table.h"

typedef struct {
    WeftRange durations;
    WeftSegmentHeap heap;
} WeftBin;

typedef struct {
    guint32 count;
    gint64 p50_ns, p99_ns, max_ns; /* exact, by nearest rank */

    /* From the first that has a segment to the last. Segments of no duration have the first, [0, 1), to themselves,
     * and the next is then the first above it that has any. */
    guint n_bins;
    WeftBin bins[];
} WeftHistogram;

/* Of the segments that overlap @range. */
WeftHistogram *weft_histogram_new(const WeftSegmentSet *set, WeftRange range);

/* A row a bin, which leads to its longest segment. */
WeftTable *weft_histogram_tabulate(const WeftHistogram *self, const WeftSegmentSet *set);

/* The segments of bins @first to @last. */
WeftSegmentPick weft_histogram_pick(const WeftHistogram *self, guint first, guint last);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftHistogram, g_free)
