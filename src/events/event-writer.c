#include "event-writer.h"

#define RECENT_BITS 8

typedef struct {
    const WeftEventClass *class;
    guint index;
    guint n_events;
    guint n_lists;
    WeftValueList *lists;
} Group;

struct WeftEventWriter {
    WeftStoreWriter *store;
    WeftChunkBuilder *builder;
    GPtrArray *groups;           /* of this chunk */
    GHashTable *groups_by_class; /* also those of the last, whose memory will probably be needed again */
    Group *recent[1 << RECENT_BITS];
    guint64 n_chunks;
    Group *current;
    gsize weight;
    guint n_events;
    gint64 times_ns[WEFT_CHUNK_MAX_EVENTS];
    gint32 cpus[WEFT_CHUNK_MAX_EVENTS];
    guint16 group_indices[WEFT_CHUNK_MAX_EVENTS];
};

static void
group_free(gpointer data)
{
    Group *group = data;

    weft_value_list_free_all(group->lists, group->n_lists);
    g_free(group);
}

WeftEventWriter *
weft_event_writer_new(WeftStoreWriter *store)
{
    WeftEventWriter *self = g_new0(WeftEventWriter, 1);

    self->store = store;
    self->builder = weft_chunk_builder_new();
    self->groups = g_ptr_array_new();
    self->groups_by_class = g_hash_table_new_full(NULL, NULL, NULL, group_free);
    weft_chunk_builder_begin(self->builder);
    return self;
}

void
weft_event_writer_free(WeftEventWriter *self)
{
    weft_chunk_builder_free(self->builder);
    g_ptr_array_unref(self->groups);
    g_hash_table_unref(self->groups_by_class);
    g_free(self);
}

G_NO_INLINE static Group *
ensure_group(WeftEventWriter *self, const WeftEventClass *class)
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

gboolean
weft_event_writer_begin(WeftEventWriter *self, const WeftEventClass *class, gint64 time_ns, int cpu, GError **error)
{
    g_return_val_if_fail(self->n_events == 0 || time_ns >= self->times_ns[self->n_events - 1], FALSE);

    gboolean is_full = self->n_events == WEFT_CHUNK_MAX_EVENTS || self->weight >= WEFT_CHUNK_MAX_WEIGHT;

    if (is_full && !weft_event_writer_flush(self, error))
        return FALSE;

    Group **recent = &self->recent[(guintptr) class * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];

    if (G_UNLIKELY(*recent == NULL || (*recent)->class != class))
        *recent = ensure_group(self, class);
    self->current = *recent;
    self->current->n_events++;
    self->times_ns[self->n_events] = time_ns;
    self->cpus[self->n_events] = cpu;
    self->group_indices[self->n_events++] = (guint16)self->current->index;
    return TRUE;
}

void
weft_event_writer_put_in_column(WeftEventWriter *self, guint column, guint64 value)
{
    weft_value_list_add(&self->current->lists[column], value);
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
    return weft_string_pool_add(weft_chunk_builder_get_strings(self->builder), text, length);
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

/* Returns whether to free it, for having made little use of its memory. */
static gboolean
empty_group(G_GNUC_UNUSED gpointer class, gpointer data, G_GNUC_UNUSED gpointer user_data)
{
    Group *group = data;
    gboolean is_wasteful = group->n_events == 0;

    group->n_events = 0;
    for (guint i = 0; i < group->n_lists; i++) {
        is_wasteful |= group->lists[i].capacity > 4 * group->lists[i].count + 64;
        group->lists[i].count = 0;
    }
    return is_wasteful;
}

gboolean
weft_event_writer_flush(WeftEventWriter *self, GError **error)
{
    if (self->n_events == 0)
        return TRUE;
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
    self->n_chunks++;
    weft_chunk_builder_begin(self->builder);
    self->n_events = 0;
    self->weight = 0;
    return is_written;
}
