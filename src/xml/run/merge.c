/* Feeds whole traces in one order of time: for analyses of an experiment, and for the replay behind "Why?". */
#include "run-state.h"

/* Ordered by the time of its next event, and then by its index. */
typedef struct {
    WeftOrdered link;
    WeftXmlInput input;
    guint chunk;
    guint position;
} Cursor;

static guint64
get_key(const Cursor *self, const WeftChunk *chunk, guint position)
{
    return weft_ordered_key_of(weft_column_get_signed(&chunk->times, position) + self->input.shift_ns);
}

static void
enqueue(Cursor *self, WeftOrdered **queue)
{
    if (self->chunk == weft_store_get_n_chunks(self->input.store))
        return;
    self->link.key = get_key(self, weft_store_get_chunk(self->input.store, self->chunk), self->position);
    weft_ordered_insert(queue, &self->link);
}

/* Feeds the events that come before @rival's next, to the end of one chunk at most. */
static void
advance(Cursor *self, WeftXmlRun *run, const WeftOrdered *rival)
{
    const WeftChunk *chunk = weft_store_get_chunk(self->input.store, self->chunk);
    guint end = rival != NULL ? self->position + 1 : chunk->n_events;

    while (end < chunk->n_events && get_key(self, chunk, end) < rival->key + (self->link.order < rival->order))
        end++;
    weft_xml_run_feed_rows(run, (guint)self->link.order, self->input, chunk->first_event + self->position,
                           chunk->first_event + end);
    self->position = end % chunk->n_events;
    self->chunk += self->position == 0;
}

gboolean
weft_xml_run_feed_merged(WeftXmlRun *self, const WeftXmlInput *inputs, guint n_inputs, GCancellable *cancellable,
                         GError **error)
{
    g_autofree Cursor *cursors = g_new0(Cursor, n_inputs);
    WeftOrdered *queue = NULL;

    for (guint i = 0; i < n_inputs; i++) {
        cursors[i] = (Cursor){{.order = i}, inputs[i]};
        enqueue(&cursors[i], &queue);
    }
    while (queue != NULL && !self->is_stopped) {
        Cursor *next = (Cursor *)weft_ordered_get_first(queue);

        if (next->position == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        weft_ordered_remove(&queue, &next->link);
        advance(next, self, weft_ordered_get_first(queue));
        enqueue(next, &queue);
    }
    if (self->failure != NULL)
        g_propagate_error(error, g_error_copy(self->failure));
    return self->failure == NULL;
}

gboolean
weft_xml_find_cause(const WeftXmlAnalysis *analysis, const WeftXmlInput *inputs, guint n_inputs,
                    WeftAttribute attribute, gint64 time_ns, WeftXmlCause *cause, GCancellable *cancellable,
                    GError **error)
{
    g_autoptr(WeftXmlRun) run = weft_xml_run_new(analysis, NULL);
    g_autoptr(GError) failure = NULL;

    run->watch = (WeftXmlWatch){attribute, time_ns};

    /* A replay is refused where its run was, and what came before still has its causes. */
    if (!weft_xml_run_feed_merged(run, inputs, n_inputs, cancellable, &failure) && run->failure == NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    weft_xml_apply_futures(run, G_MAXINT64);
    *cause = run->watch.cause;
    return TRUE;
}
