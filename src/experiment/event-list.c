#include "event-list.h"

/* The next event of one trace. */
typedef struct {
    gint64 time_ns;
    guint trace;
    guint64 first_event;
    WeftCursor *cursor; /* made only when the list comes to this trace, since that costs a step an event in a chunk */
    WeftEvent event;
} Head;

struct WeftEventList {
    const WeftExperiment *experiment;
    Head *heads;
    Head **heap; /* of the traces that have events left, earliest first */
    guint n_left;
};

guint64
weft_event_list_count_before(const WeftExperiment *experiment, gint64 time_ns)
{
    guint64 count = 0;

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++)
        count += weft_trace_count_before(weft_experiment_get_trace(experiment, i), time_ns);
    return count;
}

/* The time of the event in @row. */
static gint64
find_time(const WeftExperiment *experiment, guint64 row)
{
    WeftRange range = weft_experiment_get_range(experiment);

    while (weft_range_length(range) > 1) {
        gint64 middle_ns = range.start_ns + weft_range_length(range) / 2;

        if (weft_event_list_count_before(experiment, middle_ns) <= row)
            range.start_ns = middle_ns;
        else
            range.end_ns = middle_ns;
    }
    return range.start_ns;
}

static gboolean
comes_before(const Head *a, const Head *b)
{
    return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->trace < b->trace;
}

static void
sift_down(WeftEventList *self, guint place)
{
    Head *head = self->heap[place];

    for (guint child; (child = 2 * place + 1) < self->n_left; place = child) {
        if (child + 1 < self->n_left && comes_before(self->heap[child + 1], self->heap[child]))
            child++;
        if (!comes_before(self->heap[child], head))
            break;
        self->heap[place] = self->heap[child];
    }
    self->heap[place] = head;
}

WeftEventList *
weft_event_list_new(const WeftExperiment *experiment, guint64 first_row)
{
    WeftEventList *self = g_new0(WeftEventList, 1);
    guint n_traces = weft_experiment_get_n_traces(experiment);
    gint64 time_ns = find_time(experiment, first_row);
    guint64 n_ties_to_skip = first_row - weft_event_list_count_before(experiment, time_ns);

    self->experiment = experiment;
    self->heads = g_new0(Head, n_traces);
    self->heap = g_new(Head *, n_traces);
    for (guint i = 0; i < n_traces; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        guint64 n_earlier = weft_trace_count_before(trace, time_ns);
        guint64 n_ties = weft_trace_count_before(trace, time_ns + 1) - n_earlier;
        guint64 first = n_earlier + MIN(n_ties, n_ties_to_skip);

        n_ties_to_skip -= first - n_earlier;
        if (first < weft_store_get_n_events(trace->store)) {
            self->heads[i] = (Head){weft_store_get_time(trace->store, first) + trace->shift_ns, i, first};
            self->heap[self->n_left++] = &self->heads[i];
        }
    }
    for (guint i = self->n_left / 2; i > 0; i--)
        sift_down(self, i - 1);
    return self;
}

void
weft_event_list_free(WeftEventList *self)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(self->experiment); i++)
        g_clear_pointer(&self->heads[i].cursor, weft_cursor_free);
    g_free(self->heads);
    g_free(self->heap);
    g_free(self);
}

gboolean
weft_event_list_next(WeftEventList *self, WeftListedEvent *event)
{
    if (self->n_left == 0)
        return FALSE;

    Head *head = self->heap[0];
    const WeftTrace *trace = weft_experiment_get_trace(self->experiment, head->trace);

    if (head->cursor == NULL) {
        head->cursor = weft_cursor_new(trace->store, head->first_event);
        weft_cursor_next(head->cursor, &head->event);
    }
    *event = (WeftListedEvent){head->time_ns, trace, head->event};
    if (weft_cursor_next(head->cursor, &head->event))
        head->time_ns = head->event.time_ns + trace->shift_ns;
    else
        self->heap[0] = self->heap[--self->n_left];
    sift_down(self, 0);
    return TRUE;
}
