#include "event-writer.h"

#define RECENT_BITS 8

typedef struct {
    const WeftEventClass *class;
    guint index;
    guint n_events;
    guint n_lists;
    WeftValueList *lists;
} Group;

/* The events of one chunk. */
typedef struct {
    WeftStoreWriter *store;
    WeftChunkBuilder *builder;
    GPtrArray *groups;
    GHashTable *groups_by_class; /* also those of its last chunk, whose memory will probably be needed again */
    Group *recent[1 << RECENT_BITS];
    guint n_events;
    gint64 times_ns[WEFT_CHUNK_MAX_EVENTS];
    gint32 cpus[WEFT_CHUNK_MAX_EVENTS];
    guint16 group_indices[WEFT_CHUNK_MAX_EVENTS];
} Batch;

struct WeftEventWriter {
    Batch *batch;
    Group *current;
    gsize weight;
    guint64 n_chunks;

    gboolean overlaps;
    Batch *other;    /* or NULL */
    GThread *helper; /* writing it, or NULL */
};

static void
group_free(gpointer data)
{
    Group *group = data;

    weft_value_list_free_all(group->lists, group->n_lists);
    g_free(group);
}

static Batch *
batch_new(WeftStoreWriter *store)
{
    Batch *self = g_new0(Batch, 1);

    self->store = store;
    self->builder = weft_chunk_builder_new();
    self->groups = g_ptr_array_new();
    self->groups_by_class = g_hash_table_new_full(NULL, NULL, NULL, group_free);
    weft_chunk_builder_begin(self->builder);
    return self;
}

static void
batch_free(Batch *self)
{
    weft_chunk_builder_free(self->builder);
    g_ptr_array_unref(self->groups);
    g_hash_table_unref(self->groups_by_class);
    g_free(self);
}

WeftEventWriter *
weft_event_writer_new(WeftStoreWriter *store)
{
    WeftEventWriter *self = g_new0(WeftEventWriter, 1);

    self->batch = batch_new(store);
    return self;
}

void
weft_event_writer_free(WeftEventWriter *self)
{
    weft_event_writer_wait(self, NULL);
    batch_free(self->batch);
    g_clear_pointer(&self->other, batch_free);
    g_free(self);
}

void
weft_event_writer_overlap(WeftEventWriter *self)
{
    self->overlaps = TRUE;
}

gboolean
weft_event_writer_wait(WeftEventWriter *self, GError **error)
{
    GError *failure = self->helper != NULL ? g_thread_join(g_steal_pointer(&self->helper)) : NULL;

    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure == NULL;
}

G_NO_INLINE static Group *
ensure_group(Batch *self, const WeftEventClass *class)
{
    Group *group = g_hash_table_lookup(self->groups_by_class, class);

    if (group == NULL) {
        group = g_new(Group, 1);
        *group = (Group){class, 0, 0, class->n_columns, g_new0(WeftValueList, class->n_columns)};
        g_hash_table_insert(self->groups_by_class, (gpointer) class, group);
    }
    if (group->n_events == 0) {
        group->index = self->groups->len;
        g_ptr_array_add(self->groups, group);
    }
    return group;
}

/* Returns whether to free it, for having made little use of its memory. */
static gboolean
empty_group(G_GNUC_UNUSED gpointer class, gpointer data, G_GNUC_UNUSED gpointer user_data)
{
    Group *group = data;
    gboolean is_wasteful = group->n_events == 0;

    for (guint i = 0; i < group->n_lists; i++) {
        is_wasteful |= group->lists[i].capacity > 16 * (gsize)group->n_events + 64;
        group->lists[i].count = 0;
    }
    group->n_events = 0;
    return is_wasteful;
}

static gboolean
write_batch(Batch *self, GError **error)
{
    for (guint i = 0; i < self->groups->len; i++) {
        const Group *group = self->groups->pdata[i];

        weft_chunk_builder_add_group(self->builder, group->class, group->n_events);
        weft_chunk_builder_set_fields(self->builder, group->lists);
    }
    weft_chunk_builder_end(self->builder, self->times_ns, self->cpus, self->group_indices, self->n_events);

    gboolean is_written = weft_store_writer_add_chunk(self->store, self->builder, error);

    g_ptr_array_set_size(self->groups, 0);
    g_hash_table_foreach_remove(self->groups_by_class, empty_group, NULL);
    memset(self->recent, 0, sizeof self->recent);
    weft_chunk_builder_begin(self->builder);
    self->n_events = 0;
    return is_written;
}

/* Returns the error, or NULL. */
static gpointer
help(gpointer batch)
{
    GError *error = NULL;

    write_batch(batch, &error);
    return error;
}

G_NO_INLINE static gboolean
end_chunk(WeftEventWriter *self, GError **error)
{
    Batch *full = self->batch;

    if (!weft_event_writer_wait(self, error))
        return FALSE;
    self->helper = self->overlaps ? g_thread_try_new("chunk", help, full, NULL) : NULL;
    if (self->helper == NULL)
        return weft_event_writer_flush(self, error);
    self->batch = self->other != NULL ? self->other : batch_new(full->store);
    self->other = full;
    self->weight = 0;
    self->n_chunks++;
    return TRUE;
}

gboolean
weft_event_writer_begin(WeftEventWriter *self, const WeftEventClass *class, gint64 time_ns, int cpu, GError **error)
{
    g_return_val_if_fail(self->batch->n_events == 0 || time_ns >= self->batch->times_ns[self->batch->n_events - 1],
                         FALSE);

    gboolean is_full = self->batch->n_events == WEFT_CHUNK_MAX_EVENTS || self->weight >= WEFT_CHUNK_MAX_WEIGHT;

    if (G_UNLIKELY(is_full) && !end_chunk(self, error))
        return FALSE;

    Batch *batch = self->batch;
    Group **recent = &batch->recent[(guintptr) class * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    guint index = batch->n_events++;

    if (G_UNLIKELY(*recent == NULL || (*recent)->class != class))
        *recent = ensure_group(batch, class);
    self->current = *recent;
    self->current->n_events++;
    batch->times_ns[index] = time_ns;
    batch->cpus[index] = cpu;
    batch->group_indices[index] = (guint16)self->current->index;
    return TRUE;
}

void
weft_event_writer_put_in_column(WeftEventWriter *self, guint column, guint64 value)
{
    weft_event_column_add(&self->current->lists[column], value);
    self->weight++;
}

WeftValueList *
weft_event_writer_get_columns(WeftEventWriter *self)
{
    self->weight += self->current->n_lists;
    return self->current->lists;
}

guint32
weft_event_writer_intern(WeftEventWriter *self, const char *text, gsize length)
{
    self->weight += length;
    return weft_string_pool_add(weft_chunk_builder_get_strings(self->batch->builder), text, length);
}

guint64
weft_event_writer_get_n_chunks(const WeftEventWriter *self)
{
    return self->n_chunks;
}

void
weft_event_writer_put_text_in_column(WeftEventWriter *self, guint column, const char *text, gsize length)
{
    weft_event_writer_put_in_column(self, column, weft_event_writer_intern(self, text, length));
}

void
weft_event_writer_put(WeftEventWriter *self, const WeftField *field, guint64 value)
{
    weft_event_writer_put_in_column(self, field->column, value);
}

void
weft_event_writer_put_string(WeftEventWriter *self, const WeftField *field, const char *text)
{
    weft_event_writer_put_text_in_column(self, field->column, text, strlen(text));
}

gboolean
weft_event_writer_flush(WeftEventWriter *self, GError **error)
{
    if (!weft_event_writer_wait(self, error))
        return FALSE;
    if (self->batch->n_events == 0)
        return TRUE;
    self->weight = 0;
    self->n_chunks++;
    return write_batch(self->batch, error);
}
