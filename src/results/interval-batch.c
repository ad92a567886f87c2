#include "interval-batch.h"

#include "history-private.h"

guint
weft_interval_iter_read(WeftIntervalIter *self, guint states, WeftInterval *intervals, guint room)
{
    guint count = 0;

    while (count < room && self->run != self->end_run) {
        const WeftRunView view = weft_run_get_view(self->history->runs[self->run]);
        const gint64 end_ns = self->end_ns;
        guint32 index = self->index;
        gint64 time_ns = weft_column_get_signed(&view.bounds, index);

        for (; count < room && index < view.n_intervals && time_ns < end_ns; index++) {
            WeftInterval interval = {{time_ns, weft_column_get_signed(&view.bounds, index + 1)},
                                     weft_column_get(&view.values, index)};

            intervals[count] = interval;
            count += states >> weft_state_of(interval.value) & 1;
            time_ns = interval.range.end_ns;
        }
        self->index = index < view.n_intervals ? index : 0;
        if (time_ns >= end_ns)
            self->run = self->end_run;
        else if (index == view.n_intervals)
            self->run++;
    }
    return count;
}

guint64
weft_history_count(const WeftHistory *self, WeftAttribute attribute, WeftRange range)
{
    WeftIntervalIter first, last;

    weft_interval_iter_init(&first, self, attribute, range);
    if (first.run == first.end_run)
        return 0;
    weft_interval_iter_init(&last, self, attribute, (WeftRange){first.end_ns - 1, first.end_ns});

    guint64 count = (guint64)last.index + 1;

    for (guint32 run = first.run; run < last.run; run++)
        count += self->runs[run]->n_intervals;
    return count - first.index;
}
