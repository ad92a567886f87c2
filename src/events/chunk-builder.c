#include "chunk-builder.h"

#include "store-format.h"

#define SIGN_BIT (G_GUINT64_CONSTANT(1) << 63)

struct WeftChunkBuilder {
    guint8 *bytes; /* a WeftChunkHeader, the columns, then the tables */
    gsize size;
    gsize capacity;
    GArray *entries;    /* of WeftColumnEntry */
    GArray *groups;     /* of WeftGroup */
    GPtrArray *classes; /* of each group */
    guint first_column; /* of the latest group */
    WeftStringPool *strings;
};

WeftChunkBuilder *
weft_chunk_builder_new(void)
{
    WeftChunkBuilder *self = g_new0(WeftChunkBuilder, 1);

    self->entries = g_array_new(FALSE, TRUE, sizeof(WeftColumnEntry));
    self->groups = g_array_new(FALSE, FALSE, sizeof(WeftGroup));
    self->classes = g_ptr_array_new();
    self->strings = weft_string_pool_new();
    return self;
}

void
weft_chunk_builder_free(WeftChunkBuilder *self)
{
    g_free(self->bytes);
    g_array_unref(self->entries);
    g_array_unref(self->groups);
    g_ptr_array_unref(self->classes);
    weft_string_pool_free(self->strings);
    g_free(self);
}

/* Adds @size bytes for the caller to fill, and returns their offset. They are followed by zeros up to a multiple of
 * eight. */
static gsize
extend(WeftChunkBuilder *self, gsize size)
{
    gsize offset = self->size;

    self->size = (offset + size + 7) & ~(gsize)7;
    if (self->size + WEFT_COLUMN_SLACK > self->capacity) {
        self->capacity = MAX(self->size + WEFT_COLUMN_SLACK, 2 * self->capacity);
        self->bytes = g_realloc(self->bytes, self->capacity);
    }
    if (size > 0)
        memset(self->bytes + self->size - 8, 0, 8);
    return offset;
}

void
weft_chunk_builder_begin(WeftChunkBuilder *self)
{
    self->size = 0;
    extend(self, sizeof(WeftChunkHeader));
    g_array_set_size(self->entries, 0);
    g_array_set_size(self->groups, 0);
    g_ptr_array_set_size(self->classes, 0);
    weft_string_pool_clear(self->strings);
}

WeftStringPool *
weft_chunk_builder_get_strings(WeftChunkBuilder *self)
{
    return self->strings;
}

void
weft_chunk_builder_add_group(WeftChunkBuilder *self, const WeftEventClass *class, guint n_events)
{
    WeftGroup group = {.n_events = n_events, .first_column = self->entries->len};

    self->first_column = group.first_column;
    g_array_append_val(self->groups, group);
    g_ptr_array_add(self->classes, (gpointer) class);
    g_array_set_size(self->entries, self->entries->len + class->n_columns);
}

static WeftColumnEntry
add_bounded_column(WeftChunkBuilder *self, const guint64 *values, gsize count, guint64 min, guint64 max)
{
    gsize offset = extend(self, count * weft_column_width_for(min, max));

    weft_column_pack(self->bytes + offset, values, count, min, max);
    return (WeftColumnEntry){min, max, offset};
}

static WeftColumnEntry
add_column(WeftChunkBuilder *self, const guint64 *values, gsize count, gboolean is_signed)
{
    /* Flipping the sign bit makes unsigned values order as signed ones do. */
    guint64 flip = is_signed ? 0 : SIGN_BIT;
    gint64 min = G_MAXINT64;
    gint64 max = G_MININT64;

    if (count == 0)
        return (WeftColumnEntry){0};
    for (gsize i = 0; i < count; i++) {
        gint64 value = (gint64)(values[i] ^ flip);

        min = MIN(min, value);
        max = MAX(max, value);
    }
    return add_bounded_column(self, values, count, (guint64)min ^ flip, (guint64)max ^ flip);
}

static WeftColumnEntry *
get_entry(const WeftChunkBuilder *self, const WeftField *field)
{
    return &g_array_index(self->entries, WeftColumnEntry, self->first_column + field->column);
}

void
weft_chunk_builder_set_numbers(WeftChunkBuilder *self, const WeftField *field, const guint64 *values, gsize count,
                               guint64 min, guint64 max)
{
    *get_entry(self, field) = add_bounded_column(self, values, count, min, max);
}

WeftColumn
weft_chunk_builder_get_column(const WeftChunkBuilder *self, const WeftField *field)
{
    const WeftColumnEntry *entry = get_entry(self, field);

    return weft_column_at(self->bytes + entry->offset, entry->min, entry->max);
}

void
weft_chunk_builder_set_field(WeftChunkBuilder *self, const WeftField *field, guint64 *values, gsize count)
{
    WeftColumnEntry *entries = get_entry(self, field);

    if (field->kind == WEFT_FIELD_ARRAY) {
        for (gsize i = 1; i < count; i++)
            values[i] += values[i - 1];
    }
    entries[0] = add_column(self, values, count, field->kind == WEFT_FIELD_SIGNED);
    if (field->kind == WEFT_FIELD_VARIANT) {
        g_autofree guint64 *n_rows = g_new0(guint64, field->n_children + 1);

        for (gsize i = 0; i < count; i++)
            values[i] = values[i] < field->n_children ? n_rows[values[i]]++ : 0;
        entries[1] = add_column(self, values, count, FALSE);
    }
}

static void
set_tree(WeftChunkBuilder *self, const WeftField *field, WeftValueList *lists)
{
    if (field->kind != WEFT_FIELD_STRUCT) {
        WeftValueList *list = &lists[field->column];

        weft_chunk_builder_set_field(self, field, list->values, list->count);
        list->count = 0;
    }
    for (guint i = 0; i < field->n_children; i++)
        set_tree(self, &field->children[i], lists);
}

void
weft_chunk_builder_set_fields(WeftChunkBuilder *self, WeftValueList *lists)
{
    const WeftEventClass *class = weft_chunk_builder_get_class(self, self->groups->len - 1);

    for (guint scope = 0; scope < WEFT_N_SCOPES; scope++)
        set_tree(self, &class->scopes[scope], lists);
}

static gsize
add_table(WeftChunkBuilder *self, GArray *table)
{
    gsize size = (gsize)table->len * g_array_get_element_size(table);
    gsize offset = extend(self, size);

    if (size > 0)
        memcpy(self->bytes + offset, table->data, size);
    return offset;
}

static WeftColumnEntry
add_cpus(WeftChunkBuilder *self, const gint32 *restrict cpus, guint count)
{
    gint32 min = G_MAXINT32;
    gint32 max = G_MININT32;

    for (gsize i = 0; i < count; i++) {
        min = MIN(min, cpus[i]);
        max = MAX(max, cpus[i]);
    }

    gsize width = weft_column_width_for((guint64)min, (guint64)max);
    WeftColumnEntry entry = {(guint64)min, (guint64)max, extend(self, count * width)};
    guint8 *restrict out = self->bytes + entry.offset;

    for (gsize i = 0; width == 1 && i < count; i++)
        out[i] = (guint8)(cpus[i] - min);
    for (gsize i = 0; width > 1 && i < count; i++)
        memcpy(out + i * width, &(guint32){GUINT32_TO_LE((guint32)cpus[i] - (guint32)min)}, width);
    return entry;
}

static WeftColumnEntry
add_groups(WeftChunkBuilder *self, const guint16 *restrict groups, guint count)
{
    gsize width = weft_column_width_for(0, self->groups->len - 1);
    WeftColumnEntry entry = {0, self->groups->len - 1, extend(self, count * width)};
    guint8 *restrict out = self->bytes + entry.offset;

    for (gsize i = 0; width == 1 && i < count; i++)
        out[i] = (guint8)groups[i];
    for (gsize i = 0; width == 2 && i < count; i++)
        memcpy(out + 2 * i, &(guint16){GUINT16_TO_LE(groups[i])}, 2);
    return entry;
}

void
weft_chunk_builder_end(WeftChunkBuilder *self, const gint64 *times_ns, const gint32 *cpus, const guint16 *groups,
                       guint n_events)
{
    g_return_if_fail(n_events > 0 && n_events <= WEFT_CHUNK_MAX_EVENTS);

    const guint64 *times = (const guint64 *)times_ns;
    WeftChunkHeader header = {.n_events = n_events, .n_groups = self->groups->len};

    header.times = add_bounded_column(self, times, n_events, times[0], times[n_events - 1]);
    header.cpus = add_cpus(self, cpus, n_events);
    header.groups = add_groups(self, groups, n_events);
    header.entries_offset = add_table(self, self->entries);
    header.group_list_offset = add_table(self, self->groups);
    header.strings_offset = extend(self, weft_string_pool_get_packed_size(self->strings));
    header.n_strings = weft_string_pool_get_count(self->strings);
    weft_string_pool_pack(self->strings, self->bytes + header.strings_offset);
    memcpy(self->bytes, &header, sizeof header);
}

guint
weft_chunk_builder_get_n_groups(const WeftChunkBuilder *self)
{
    return self->groups->len;
}

const WeftEventClass *
weft_chunk_builder_get_class(const WeftChunkBuilder *self, guint group)
{
    return self->classes->pdata[group];
}

void
weft_chunk_builder_set_class_index(WeftChunkBuilder *self, guint group, guint class_index)
{
    const WeftChunkHeader *header = (const WeftChunkHeader *)self->bytes;

    ((WeftGroup *)(self->bytes + header->group_list_offset))[group].class_index = class_index;
}

const guint8 *
weft_chunk_builder_get_bytes(const WeftChunkBuilder *self, gsize *size)
{
    *size = self->size;
    return self->bytes;
}
