#include "event-scan.h"

#include "turns.h"

/* One trace. What it has worked out for a chunk stays until it enters another. */
typedef struct {
    const WeftTrace *trace;
    guint8 *wanted_classes;
    guint n_wanted;
    guint64 end_event;

    guint chunk_index;
    const WeftChunk *chunk;
    guint position;
    guint8 *wanted_groups;
    gboolean has_wanted_group;

    guint16 *rows; /* of the first @n_counted events, each in its group */
    guint n_counted;
    guint *group_counts;
    guint32 *facts[WEFT_N_RECORDER_FACTS];
    guint filled_facts; /* a bit each */
} Head;

struct WeftEventScan {
    Head *heads;
    guint n_heads;
    WeftTurns turns;
    gboolean has_begun;
    WeftListedEvent present;
};

WeftEventScan *
weft_event_scan_new(const WeftExperiment *experiment)
{
    WeftEventScan *self = g_new0(WeftEventScan, 1);

    self->n_heads = weft_experiment_get_n_traces(experiment);
    self->heads = g_new0(Head, self->n_heads);
    self->turns.heap = g_new(WeftTurn, self->n_heads);
    for (guint i = 0; i < self->n_heads; i++) {
        self->heads[i].trace = weft_experiment_get_trace(experiment, i);
        self->heads[i].wanted_classes = g_new0(guint8, weft_store_get_n_classes(self->heads[i].trace->store));
    }
    return self;
}

void
weft_event_scan_free(WeftEventScan *self)
{
    for (Head *head = self->heads; head < self->heads + self->n_heads; head++) {
        g_free(head->wanted_classes);
        g_free(head->wanted_groups);
        g_free(head->rows);
        g_free(head->group_counts);
        for (guint i = 0; i < WEFT_N_RECORDER_FACTS; i++)
            g_free(head->facts[i]);
    }
    g_free(self->heads);
    g_free(self->turns.heap);
    g_free(self);
}

void
weft_event_scan_want(WeftEventScan *self, guint trace, guint class, gboolean is_wanted)
{
    Head *head = &self->heads[trace];

    if (head->wanted_classes[class] == (is_wanted != FALSE))
        return;
    head->wanted_classes[class] = is_wanted != FALSE;
    head->n_wanted = is_wanted ? head->n_wanted + 1 : head->n_wanted - 1;
    head->chunk = NULL;
}

static void
enter_chunk(Head *head, guint index)
{
    const WeftChunk *chunk = weft_store_get_chunk(head->trace->store, index);

    if (chunk == head->chunk)
        return;
    head->chunk_index = index;
    head->chunk = chunk;
    head->n_counted = head->filled_facts = 0;
    head->has_wanted_group = FALSE;
    head->wanted_groups = g_renew(guint8, head->wanted_groups, chunk->n_groups);
    for (guint i = 0; i < chunk->n_groups; i++) {
        head->wanted_groups[i] = head->wanted_classes[chunk->group_list[i].class_index];
        head->has_wanted_group |= head->wanted_groups[i];
    }
}

/* Moves to the first wanted event that is not before the position. FALSE if there is none. */
static gboolean
settle(Head *head)
{
    for (;; enter_chunk(head, head->chunk_index + 1), head->position = 0) {
        const WeftChunk *chunk = head->chunk;
        const WeftColumn groups = chunk->groups;
        guint end = (guint)MIN(chunk->n_events, head->end_event - chunk->first_event);

        for (guint position = head->position; head->has_wanted_group && position < end; position++) {
            if (head->wanted_groups[weft_column_get(&groups, position)]) {
                head->position = position;
                return TRUE;
            }
        }
        if (chunk->first_event + end == head->end_event)
            return FALSE;
    }
}

static gint64
get_time(const Head *head)
{
    return weft_column_get_signed(&head->chunk->times, head->position) + head->trace->shift_ns;
}

void
weft_event_scan_seek(WeftEventScan *self, WeftRange range)
{
    self->turns.count = 0;
    self->has_begun = FALSE;
    for (guint i = 0; i < self->n_heads; i++) {
        Head *head = &self->heads[i];
        WeftRange own = weft_range_intersect(range, weft_trace_get_range(head->trace));

        if (head->n_wanted == 0 || weft_range_is_empty(own))
            continue;

        guint64 first = weft_trace_count_before(head->trace, own.start_ns);

        head->end_event = weft_trace_count_before(head->trace, own.end_ns);
        if (first == head->end_event)
            continue;
        enter_chunk(head, weft_store_find_chunk(head->trace->store, first));
        head->position = (guint)(first - head->chunk->first_event);
        if (settle(head))
            weft_turns_add(&self->turns, (WeftTurn){get_time(head), i});
    }
}

const WeftListedEvent *
weft_event_scan_next(WeftEventScan *self)
{
    if (self->has_begun && self->turns.count > 0) {
        Head *last = &self->heads[self->turns.heap->trace];

        last->position++;
        if (settle(last))
            weft_turns_postpone_first(&self->turns, get_time(last));
        else
            weft_turns_remove_first(&self->turns);
    }
    self->has_begun = TRUE;
    if (self->turns.count == 0)
        return NULL;

    WeftTurn turn = *self->turns.heap;
    const Head *head = &self->heads[turn.trace];
    const WeftChunk *chunk = head->chunk;
    const WeftGroup *group = &chunk->group_list[weft_column_get(&chunk->groups, head->position)];
    WeftEvent event = {turn.time_ns - head->trace->shift_ns, (int)weft_column_get_signed(&chunk->cpus, head->position),
                       weft_store_get_class(head->trace->store, group->class_index), chunk, group};

    self->present =
        (WeftListedEvent){turn.time_ns, head->trace, event, turn.trace, chunk->first_event + head->position};
    return &self->present;
}

void
weft_event_scan_find_row(WeftEventScan *self)
{
    Head *head = &self->heads[self->present.trace_index];
    const WeftColumn groups = head->chunk->groups;

    if (head->n_counted == 0) {
        g_free(head->group_counts);
        head->group_counts = g_new0(guint, head->chunk->n_groups);
        head->rows = g_renew(guint16, head->rows, head->chunk->n_events);
    }
    for (guint i = head->n_counted; i <= head->position; i++)
        head->rows[i] = (guint16)head->group_counts[weft_column_get(&groups, i)]++;
    head->n_counted = MAX(head->n_counted, head->position + 1);
    self->present.event.row = head->rows[head->position];
}

guint32
weft_event_scan_get_recorder(WeftEventScan *self, const WeftRecorderSource *source, WeftRecorderFact fact)
{
    Head *head = &self->heads[self->present.trace_index];

    if ((head->filled_facts & 1u << fact) == 0) {
        head->facts[fact] = g_renew(guint32, head->facts[fact], head->chunk->n_events);
        weft_recorder_fill(source, head->chunk, fact, head->facts[fact]);
        head->filled_facts |= 1u << fact;
    }
    return GUINT32_FROM_LE(head->facts[fact][head->position]);
}
