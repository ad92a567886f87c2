#include "range-set.h"

#include "order.h"
#include "time-search.h"

static int
compare_starts(gconstpointer one, gconstpointer other)
{
    return WEFT_COMPARE(((const WeftRange *)one)->start_ns, ((const WeftRange *)other)->start_ns);
}

void
weft_range_set_join(GArray *ranges)
{
    WeftRange *all = (WeftRange *)ranges->data;
    guint n_sorted = 1, count = 0;

    while (n_sorted < ranges->len && all[n_sorted - 1].start_ns <= all[n_sorted].start_ns)
        n_sorted++;
    if (n_sorted < ranges->len)
        g_array_sort(ranges, compare_starts);
    for (guint i = 0; i < ranges->len; i++) {
        if (count > 0 && all[i].start_ns <= all[count - 1].end_ns)
            all[count - 1].end_ns = MAX(all[count - 1].end_ns, all[i].end_ns);
        else
            all[count++] = all[i];
    }
    g_array_set_size(ranges, count);
}

gboolean
weft_range_set_overlaps(const GArray *self, WeftRange range)
{
    const WeftRange *all = (const WeftRange *)self->data;
    gsize n_begun = self->len > 0 ? weft_times_count_before(&all->start_ns, self->len, sizeof *all, range.end_ns) : 0;

    return n_begun > 0 && all[n_begun - 1].end_ns > range.start_ns;
}
