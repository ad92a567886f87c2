#include "tally.h"

#define MAX_PREFETCH_RUNS 64

static void
enter_run(WeftTally *self, guint32 run)
{
    self->run = run;
    self->view = weft_run_get_view(self->history->runs[run]);
    self->index = 0;
}

void
weft_tally_init(WeftTally *self, const WeftHistory *history, WeftAttribute attribute)
{
    self->history = history;
    self->end_run = history->first_runs[attribute + 1];
    enter_run(self, history->first_runs[attribute]);
    self->time_ns = self->view.range.start_ns;
    memset(self->totals_ns, 0, sizeof self->totals_ns);
}

/* Enters the last run up to @time_ns that has checkpoints, if that is ahead. Few intervals lie in those without. */
static void
skip_runs(WeftTally *self, gint64 time_ns)
{
    guint32 run = weft_history_find_run(self->history, self->run, self->end_run, time_ns);

    while (run > self->run && self->history->runs[run]->states == 0)
        run--;
    if (run > self->run)
        enter_run(self, run);
}

static void
skip_to_checkpoint(WeftTally *self, gint64 time_ns)
{
    const WeftRunView *view = &self->view;
    gsize checkpoint =
        weft_checkpoint_index(view->range.start_ns, view->checkpoint_shift, MIN(time_ns, view->range.end_ns - 1));
    gint64 checkpoint_ns = weft_checkpoint_time(view->range.start_ns, view->checkpoint_shift, checkpoint);

    if (checkpoint_ns <= self->time_ns)
        return;
    memcpy(self->totals_ns, view->totals_before_ns, sizeof self->totals_ns);

    gsize row = checkpoint * view->n_states;

    for (guint states = view->states; states != 0; states &= states - 1)
        self->totals_ns[__builtin_ctz(states)] += weft_column_get_signed(&view->checkpoints, row++);
    self->index = view->firsts[checkpoint];
    self->time_ns = checkpoint_ns;
}

/* Goes as far towards @time_ns as the run does. */
static void
scan_run(WeftTally *self, gint64 time_ns)
{
    const WeftColumn bounds = self->view.bounds;
    const WeftColumn values = self->view.values;
    const guint32 last = self->view.n_intervals - 1;
    guint32 index = self->index;
    gint64 at_ns = self->time_ns;

    for (gint64 end_ns; index < last && (end_ns = weft_column_get_signed(&bounds, index + 1)) <= time_ns; index++) {
        self->totals_ns[weft_state_of(weft_column_get(&values, index))] += end_ns - at_ns;
        at_ns = end_ns;
    }
    self->index = index;
    self->time_ns = MIN(time_ns, self->view.range.end_ns);
    self->totals_ns[weft_state_of(weft_column_get(&values, index))] += self->time_ns - at_ns;
}

void
weft_tally_advance(WeftTally *self, gint64 time_ns)
{
    if (time_ns >= self->view.range.end_ns)
        skip_runs(self, time_ns);
    if (self->view.states != 0)
        skip_to_checkpoint(self, time_ns);
    scan_run(self, time_ns);
    while (self->time_ns == self->view.range.end_ns && self->run + 1 < self->end_run) {
        enter_run(self, self->run + 1);
        scan_run(self, time_ns);
    }
}

static void
prefetch_cell(const WeftColumn *column, gsize row)
{
    __builtin_prefetch(column->data + row * column->width);
}

void
weft_tally_prefetch(const WeftTally *self, gint64 time_ns, WeftTallyRead read)
{
    guint32 end = MIN(self->end_run, self->run + MAX_PREFETCH_RUNS);
    const WeftRun *run = self->history->runs[weft_history_find_run(self->history, self->run, end, time_ns)];

    if (read == WEFT_TALLY_HEADER) {
        __builtin_prefetch(run);
        return;
    }

    WeftRunView view = weft_run_get_view(run);
    gsize checkpoint = weft_checkpoint_index(view.range.start_ns, view.checkpoint_shift,
                                             CLAMP(time_ns, view.range.start_ns, view.range.end_ns - 1));

    if (read == WEFT_TALLY_CHECKPOINT && view.states != 0) {
        __builtin_prefetch(view.totals_before_ns);
        __builtin_prefetch(view.totals_before_ns + WEFT_MAX_STATES / 2);
        __builtin_prefetch(view.totals_before_ns + WEFT_MAX_STATES - 1);
        __builtin_prefetch(view.firsts + checkpoint);
        __builtin_prefetch(view.longest);
        prefetch_cell(&view.checkpoints, checkpoint * view.n_states);
    } else if (read == WEFT_TALLY_INTERVALS) {
        gsize first = view.states != 0 ? view.firsts[checkpoint] : 0;

        prefetch_cell(&view.bounds, first);
        prefetch_cell(&view.values, first);
    }
}

void
weft_tally_measure(WeftTally *self, gint64 time_ns, gint64 totals_ns[WEFT_MAX_STATES])
{
    gint64 before_ns[WEFT_MAX_STATES];

    memcpy(before_ns, self->totals_ns, sizeof before_ns);
    weft_tally_advance(self, time_ns);
    for (guint state = 0; state < WEFT_MAX_STATES; state++)
        before_ns[state] = self->totals_ns[state] - before_ns[state];
    memcpy(totals_ns, before_ns, sizeof before_ns);
}
