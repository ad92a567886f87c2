#include "event-schema-private.h"

struct WeftEventBatch {
    WeftFilterBatch batch;
    const WeftEventSchema *schema;
    guint trace;
    const WeftChunk *chunk;
    GArray *parts;
    guint32 *facts[WEFT_N_RECORDER_FACTS];
    guint filled; /* a bit for each of those that is of this chunk */
};

/* Events that tell it themselves are not looked up as well. */
static void
forget_where_told(const WeftEventBatch *self, WeftRecorderFact fact, guint32 *values)
{
    const WeftChunk *chunk = self->chunk;
    const guint8 *told = self->schema->traces[self->trace].facts_in_context;
    guint any = 0;

    for (guint i = 0; i < chunk->n_groups; i++)
        any |= told[chunk->group_list[i].class_index];
    for (guint i = 0; (any & 1u << fact) != 0 && i < chunk->n_events; i++) {
        if ((told[chunk->group_list[weft_column_get(&chunk->groups, i)].class_index] & 1u << fact) != 0)
            values[i] = WEFT_RECORDER_UNKNOWN;
    }
}

static WeftFilterColumn
get_fact(WeftEventBatch *self, WeftRecorderFact fact)
{
    const WeftRecorderSource *source = &self->schema->traces[self->trace].recorder;

    if (self->facts[fact] == NULL)
        self->facts[fact] = g_new0(guint32, WEFT_CHUNK_MAX_EVENTS + WEFT_COLUMN_SLACK / sizeof(guint32));
    if ((self->filled & 1u << fact) == 0) {
        weft_recorder_fill(source, self->chunk, fact, self->facts[fact]);
        forget_where_told(self, fact, self->facts[fact]);
        self->filled |= 1u << fact;
    }
    return (WeftFilterColumn){weft_column_at((const guint8 *)self->facts[fact], 0, G_MAXUINT32),
                              weft_recorder_names_get(source->names)};
}

static WeftFilterColumn
get_column(WeftFilterBatch *batch, guint part, guint column)
{
    WeftEventBatch *self = (WeftEventBatch *)batch;
    const WeftChunk *chunk = self->chunk;

    if (part != WEFT_FILTER_COMMON)
        return (WeftFilterColumn){weft_chunk_get_column(chunk, &chunk->group_list[part], column), &chunk->strings};
    if (column < WEFT_N_RECORDER_FACTS)
        return get_fact(self, column);
    if (column == WEFT_EVENT_COLUMN_CPU)
        return (WeftFilterColumn){chunk->cpus};

    guint64 shift = (guint64)weft_experiment_get_trace(self->schema->experiment, self->trace)->shift_ns;

    return (WeftFilterColumn){weft_column_at(chunk->times.data, chunk->times.min + shift, chunk->times.max + shift)};
}

WeftEventBatch *
weft_event_batch_new(const WeftEventSchema *schema)
{
    WeftEventBatch *self = g_new0(WeftEventBatch, 1);

    self->schema = schema;
    self->parts = g_array_new(FALSE, FALSE, sizeof(WeftFilterPart));
    return self;
}

void
weft_event_batch_free(WeftEventBatch *self)
{
    for (guint i = 0; i < WEFT_N_RECORDER_FACTS; i++)
        g_free(self->facts[i]);
    g_array_unref(self->parts);
    g_free(self);
}

WeftFilterBatch *
weft_event_batch_load(WeftEventBatch *self, guint trace, const WeftChunk *chunk)
{
    WeftFilterPart *parts = (WeftFilterPart *)g_array_set_size(self->parts, chunk->n_groups)->data;

    for (guint i = 0; i < chunk->n_groups; i++)
        parts[i] = (WeftFilterPart){chunk->group_list[i].class_index, chunk->group_list[i].n_events};
    self->batch = (WeftFilterBatch){chunk->n_events, parts, chunk->n_groups, chunk->groups, get_column};
    self->trace = trace;
    self->chunk = chunk;
    self->filled = 0;
    return &self->batch;
}
