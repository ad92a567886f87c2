#include "histogram.h"

#include "ladder.h"

#include <glib/gi18n.h>

#define DIGIT_BITS 14

/* The search for the duration that has @rank, from 1, among those within @durations. */
typedef struct {
    WeftRange durations;
    guint64 rank;
} Percentile;

static Percentile
locate(const WeftHistogram *self, guint percent)
{
    guint64 rank = ((guint64)self->count * percent + 99) / 100;
    const WeftBin *bin = self->bins;

    for (; rank > bin->heap.count; bin++)
        rank -= bin->heap.count;
    return (Percentile){{bin->durations.start_ns, bin->heap.longest_ns + 1}, rank};
}

/* Each pass counts by the next digit, so that no durations are copied or sorted. */
static gint64
find_percentile(const WeftHistogram *self, const WeftSegmentSet *set, WeftRange range, guint percent)
{
    Percentile wanted = locate(self, percent);

    while (weft_range_length(wanted.durations) > 1) {
        guint64 width_ns = (guint64)weft_range_length(wanted.durations);
        guint shift = MAX(g_bit_storage(width_ns - 1), DIGIT_BITS) - DIGIT_BITS, digit = 0;
        g_autofree guint32 *counts = g_new0(guint32, 1 << DIGIT_BITS);
        WeftSegmentIter iter = weft_segment_iter_make(set, range);

        while (weft_segment_iter_next(&iter)) {
            guint64 offset_ns = (guint64)(iter.span.end_ns - iter.span.start_ns - wanted.durations.start_ns);

            counts[offset_ns >> shift & ((1 << DIGIT_BITS) - 1)] += offset_ns < width_ns;
        }
        for (; wanted.rank > counts[digit]; digit++)
            wanted.rank -= counts[digit];
        wanted.durations.start_ns += (gint64)digit << shift;
        wanted.durations.end_ns =
            wanted.durations.start_ns + MIN(weft_range_length(wanted.durations), (gint64)1 << shift);
    }
    return wanted.durations.start_ns;
}

WeftHistogram *
weft_histogram_new(const WeftSegmentSet *set, WeftRange range)
{
    g_autoptr(WeftLadder) ladder = weft_ladder_new_round();
    g_autofree WeftSegmentHeap *heaps = g_new0(WeftSegmentHeap, ladder->n_steps);
    WeftHistogram *self = g_malloc0(sizeof *self + ladder->n_steps * sizeof self->bins[0]);
    WeftSegmentIter iter = weft_segment_iter_make(set, range);
    guint end = ladder->n_steps;

    while (weft_segment_iter_next(&iter))
        weft_segment_heap_add(&heaps[weft_ladder_find(ladder, weft_range_length(iter.span))], &iter);
    while (end > 0 && heaps[end - 1].count == 0)
        end--;
    for (guint step = 0; step < end; step++) {
        if (heaps[step].count > 0 || self->count > heaps[0].count)
            self->bins[self->n_bins++] = (WeftBin){weft_ladder_get_step(ladder, step), heaps[step]};
        self->count += heaps[step].count;
    }
    if (self->count > 0) {
        self->p50_ns = find_percentile(self, set, range, 50);
        self->p99_ns = find_percentile(self, set, range, 99);
        self->max_ns = heaps[end - 1].longest_ns;
    }
    return self;
}

WeftTable *
weft_histogram_tabulate(const WeftHistogram *self, const WeftSegmentSet *set)
{
    static const WeftTableColumn columns[] = {
        {"from_ns", N_("From"), WEFT_COLUMN_DURATION},
        {"to_ns", N_("To"), WEFT_COLUMN_DURATION},
        {"count", N_("Count"), WEFT_COLUMN_COUNT},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (const WeftBin *bin = self->bins; bin < self->bins + self->n_bins; bin++) {
        weft_table_append(table, (WeftTableCell[]){weft_table_integer(bin->durations.start_ns),
                                                   weft_table_integer(bin->durations.end_ns),
                                                   weft_table_integer(bin->heap.count)});
        if (bin->heap.count > 0)
            weft_table_set_lead(table, weft_segment_set_get_lead(set, bin->heap.longest));
    }
    return table;
}

WeftSegmentPick
weft_histogram_pick(const WeftHistogram *self, guint first, guint last)
{
    return (WeftSegmentPick){{G_MININT64, G_MAXINT64},
                             {self->bins[first].durations.start_ns, self->bins[last].durations.end_ns}};
}
