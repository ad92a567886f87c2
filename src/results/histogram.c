#include "histogram.h"

#include "ladder.h"
#include "percentiles.h"

#include <glib/gi18n.h>

WeftHistogram *
weft_histogram_new(const WeftSegmentSet *set, WeftRange range)
{
    static const guint percents[] = {50, 99};
    g_autoptr(WeftPercentiles) percentiles = weft_percentiles_new(percents, G_N_ELEMENTS(percents));
    g_autoptr(WeftLadder) ladder = weft_ladder_new_round();
    g_autofree WeftSegmentHeap *heaps = g_new0(WeftSegmentHeap, ladder->n_steps);
    WeftHistogram *self = g_malloc0(sizeof *self + ladder->n_steps * sizeof self->bins[0]);
    WeftSegmentIter iter = weft_segment_iter_make(set, range);
    guint end = ladder->n_steps;

    while (weft_segment_iter_next(&iter)) {
        weft_segment_heap_add(&heaps[weft_ladder_find(ladder, weft_range_length(iter.span))], &iter);
        weft_percentiles_add(percentiles, 0, weft_range_length(iter.span));
    }
    while (weft_percentiles_end_pass(percentiles)) {
        for (iter = weft_segment_iter_make(set, range); weft_segment_iter_next(&iter);)
            weft_percentiles_add(percentiles, 0, weft_range_length(iter.span));
    }
    while (end > 0 && heaps[end - 1].count == 0)
        end--;
    for (guint step = 0; step < end; step++) {
        if (heaps[step].count > 0 || self->count > heaps[0].count)
            self->bins[self->n_bins++] = (WeftBin){weft_ladder_get_step(ladder, step), heaps[step]};
        self->count += heaps[step].count;
    }
    if (self->count > 0) {
        self->p50_ns = weft_percentiles_get(percentiles, 0, 0);
        self->p99_ns = weft_percentiles_get(percentiles, 0, 1);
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
