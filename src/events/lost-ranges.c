#include "lost-ranges.h"

#include "range-set.h"

void
weft_store_add_lost_ranges(const WeftStore *self, gint64 shift_ns, guint64 cpus, GArray *ranges)
{
    guint count;
    const WeftLoss *losses = weft_store_get_losses(self, &count);

    for (guint i = 0; i < count; i++) {
        WeftRange range = weft_range_shift(losses[i].range, shift_ns);

        range.end_ns = MAX(range.end_ns, range.start_ns + 1);
        if (losses[i].n_events > 0 || losses[i].n_packets > 0 || (weft_cpu_bit(losses[i].cpu) & cpus) != 0)
            g_array_append_val(ranges, range);
    }
    if (count > 0)
        weft_range_set_join(ranges);
}
