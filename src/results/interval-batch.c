#include "interval-batch.h"

#include "history-private.h"

#define BATCH_INTERVALS 64
#define MAX_PREFETCH_RUNS 64
#define CACHE_LINE_BYTES 64

/* A bit for each interval from @first on that is in one of @states. */
static guint64
pick(WeftColumn values, guint states, guint32 first, guint32 end)
{
    guint64 bits = 0;

    for (guint32 i = end; i-- > first;)
        bits = 2 * bits + (states >> weft_state_of(weft_column_get(&values, i)) & 1);
    return bits;
}

guint
weft_interval_iter_read(WeftIntervalIter *self, guint states, WeftInterval *intervals, guint room)
{
    guint count = 0;

    while (count < room && self->run != self->end_run) {
        const WeftRunView view = weft_run_get_view(self->history->runs[self->run]);
        guint32 first = self->index, end = MIN(first + BATCH_INTERVALS, view.n_intervals);

        while (end > first && weft_column_get_signed(&view.bounds, end - 1) >= self->end_ns)
            end--;
        for (guint64 bits = pick(view.values, states, first, end); bits != 0; bits &= bits - 1) {
            guint32 index = first + (guint32)__builtin_ctzll(bits);

            intervals[count++] = weft_run_view_get(&view, index);
            if (count == room) {
                end = index + 1;
                break;
            }
        }
        self->index = end < view.n_intervals ? end : 0;
        if (weft_column_get_signed(&view.bounds, end) >= self->end_ns)
            self->run = self->end_run;
        else if (end == view.n_intervals)
            self->run++;
    }
    return count;
}

void
weft_history_prefetch(const WeftHistory *self, WeftAttribute attribute)
{
    guint32 first = self->first_runs[attribute];

    for (guint32 i = first; i < MIN(self->first_runs[attribute + 1], first + MAX_PREFETCH_RUNS); i++) {
        const guint8 *data = (const guint8 *)self->runs[i] + self->runs[i]->data_offset;

        __builtin_prefetch(data);
        __builtin_prefetch(data + CACHE_LINE_BYTES);
    }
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
