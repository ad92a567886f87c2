#include "event-list.h"

#include "turns.h"

/* The next event of one trace. */
typedef struct {
    guint64 number;
    WeftCursor *cursor; /* made only when the list comes to this trace, since that costs a step an event in a chunk */
    WeftEvent event;
} Head;

struct WeftEventList {
    WeftEventRows rows;
    Head *heads;
    WeftTurns turns; /* of the traces that have events left */
};

static guint64
count_listed(WeftEventRows rows, guint trace, guint64 end_event)
{
    return rows.subset != NULL ? weft_event_subset_count_before(rows.subset, trace, end_event) : end_event;
}

static guint64
count_listed_before(WeftEventRows rows, guint trace, gint64 time_ns)
{
    return count_listed(rows, trace,
                        weft_trace_count_before(weft_experiment_get_trace(rows.experiment, trace), time_ns));
}

guint64
weft_event_rows_get_count(WeftEventRows self)
{
    return self.subset != NULL ? weft_event_subset_get_count(self.subset)
                               : weft_experiment_get_n_events(self.experiment);
}

guint64
weft_event_rows_count_before(WeftEventRows self, gint64 time_ns)
{
    guint64 count = 0;

    for (guint i = 0; i < weft_experiment_get_n_traces(self.experiment); i++)
        count += count_listed_before(self, i, time_ns);
    return count;
}

guint64
weft_event_list_count_before(const WeftExperiment *experiment, gint64 time_ns)
{
    return weft_event_rows_count_before((WeftEventRows){experiment}, time_ns);
}

guint64
weft_event_rows_find(WeftEventRows self, guint trace, guint64 event)
{
    const WeftTrace *own = weft_experiment_get_trace(self.experiment, trace);
    gint64 time_ns = weft_store_get_time(own->store, event) + own->shift_ns;
    guint64 row = 0;

    for (guint i = 0; i < weft_experiment_get_n_traces(self.experiment); i++)
        row += i == trace ? count_listed(self, i, event) : count_listed_before(self, i, time_ns + (i < trace));
    return row;
}

/* The time of the event in @row. */
static gint64
find_time(WeftEventRows rows, guint64 row)
{
    WeftRange range = weft_experiment_get_range(rows.experiment);

    while (weft_range_length(range) > 1) {
        gint64 middle_ns = range.start_ns + weft_range_length(range) / 2;

        if (weft_event_rows_count_before(rows, middle_ns) <= row)
            range.start_ns = middle_ns;
        else
            range.end_ns = middle_ns;
    }
    return range.start_ns;
}

void
weft_event_rows_split(WeftEventRows self, guint64 row, guint64 *events)
{
    gint64 time_ns = find_time(self, row);
    guint64 n_ties_to_skip = row - weft_event_rows_count_before(self, time_ns);
    gboolean is_found = FALSE;

    for (guint i = 0; i < weft_experiment_get_n_traces(self.experiment); i++) {
        events[i] = weft_trace_count_before(weft_experiment_get_trace(self.experiment, i), time_ns + !is_found);
        if (is_found)
            continue;

        guint64 n_earlier = count_listed_before(self, i, time_ns);
        guint64 n_ties = count_listed(self, i, events[i]) - n_earlier;

        is_found = n_ties_to_skip < n_ties;
        if (!is_found)
            n_ties_to_skip -= n_ties;
        else if (self.subset != NULL)
            weft_event_subset_find(self.subset, i, n_earlier + n_ties_to_skip, &events[i]);
        else
            events[i] = n_earlier + n_ties_to_skip;
    }
}

/* Moves the head of @trace to the first listed event that is not before it. FALSE if there is none. */
static gboolean
skip_unlisted(const WeftEventList *self, guint trace)
{
    guint64 *number = &self->heads[trace].number;

    if (self->rows.subset != NULL)
        return weft_event_subset_skip(self->rows.subset, trace, number);
    return *number < weft_store_get_n_events(weft_experiment_get_trace(self->rows.experiment, trace)->store);
}

WeftEventList *
weft_event_list_new_for_rows(WeftEventRows rows, guint64 first_row)
{
    WeftEventList *self = g_new0(WeftEventList, 1);
    guint n_traces = weft_experiment_get_n_traces(rows.experiment);
    g_autofree guint64 *firsts = g_new0(guint64, n_traces);

    self->rows = rows;
    self->heads = g_new0(Head, n_traces);
    self->turns.heap = g_new(WeftTurn, n_traces);
    weft_event_rows_split(rows, first_row, firsts);
    for (guint i = 0; i < n_traces; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(rows.experiment, i);

        self->heads[i].number = firsts[i];
        if (skip_unlisted(self, i))
            weft_turns_add(&self->turns,
                           (WeftTurn){weft_store_get_time(trace->store, self->heads[i].number) + trace->shift_ns, i});
    }
    return self;
}

WeftEventList *
weft_event_list_new(const WeftExperiment *experiment, guint64 first_row)
{
    return weft_event_list_new_for_rows((WeftEventRows){experiment}, first_row);
}

void
weft_event_list_free(WeftEventList *self)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(self->rows.experiment); i++)
        g_clear_pointer(&self->heads[i].cursor, weft_cursor_free);
    g_free(self->heads);
    g_free(self->turns.heap);
    g_free(self);
}

gboolean
weft_event_list_next(WeftEventList *self, WeftListedEvent *event)
{
    if (self->turns.count == 0)
        return FALSE;

    WeftTurn turn = *self->turns.heap;
    Head *head = &self->heads[turn.trace];
    const WeftTrace *trace = weft_experiment_get_trace(self->rows.experiment, turn.trace);

    if (head->cursor == NULL) {
        head->cursor = weft_cursor_new(trace->store, head->number);
        weft_cursor_next(head->cursor, &head->event);
    }
    *event = (WeftListedEvent){turn.time_ns, trace, head->event, turn.trace, head->number++};
    if (skip_unlisted(self, turn.trace)) {
        weft_cursor_skip_to(head->cursor, head->number);
        weft_cursor_next(head->cursor, &head->event);
        weft_turns_postpone_first(&self->turns, head->event.time_ns + trace->shift_ns);
    } else {
        weft_turns_remove_first(&self->turns);
    }
    return TRUE;
}
