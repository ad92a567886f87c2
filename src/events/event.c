#include "event.h"

struct WeftCursor {
    const WeftStore *store;
    guint next_chunk;
    const WeftChunk *chunk; /* NULL after the last */
    guint position;
    guint *rows; /* the next row of each of the chunk's groups */
};

static void
enter_next_chunk(WeftCursor *self)
{
    gboolean has_more = self->next_chunk < weft_store_get_n_chunks(self->store);

    self->chunk = has_more ? weft_store_get_chunk(self->store, self->next_chunk++) : NULL;
    self->position = 0;
    g_free(self->rows);
    self->rows = has_more ? g_new0(guint, self->chunk->n_groups) : NULL;
}

WeftCursor *
weft_cursor_new(const WeftStore *store, guint64 first_event)
{
    WeftCursor *self = g_new0(WeftCursor, 1);

    self->store = store;
    weft_cursor_skip_to(self, first_event);
    return self;
}

void
weft_cursor_skip_to(WeftCursor *self, guint64 event)
{
    if (self->chunk == NULL || event >= self->chunk->first_event + self->chunk->n_events) {
        self->next_chunk = weft_store_find_chunk(self->store, event);
        enter_next_chunk(self);
    }
    for (; self->chunk != NULL && self->chunk->first_event + self->position < event; self->position++)
        self->rows[weft_column_get(&self->chunk->groups, self->position)]++;
}

void
weft_cursor_free(WeftCursor *self)
{
    g_free(self->rows);
    g_free(self);
}

gboolean
weft_cursor_next(WeftCursor *self, WeftEvent *event)
{
    const WeftChunk *chunk = self->chunk;

    if (chunk == NULL)
        return FALSE;

    gsize group = weft_column_get(&chunk->groups, self->position);

    *event = (WeftEvent){
        .time_ns = weft_column_get_signed(&chunk->times, self->position),
        .cpu = (int)weft_column_get_signed(&chunk->cpus, self->position),
        .class = weft_store_get_class(self->store, chunk->group_list[group].class_index),
        .chunk = chunk,
        .group = &chunk->group_list[group],
        .row = self->rows[group]++,
    };
    if (++self->position == chunk->n_events)
        enter_next_chunk(self);
    return TRUE;
}

WeftValue
weft_event_get_scope(const WeftEvent *self, WeftScope scope)
{
    return (WeftValue){&self->class->scopes[scope], self->chunk, self->group, self->row};
}

static guint64
get_cell(const WeftValue *self, guint column_offset, gsize row)
{
    WeftColumn column = weft_chunk_get_column(self->chunk, self->group, self->field->column + column_offset);

    return weft_column_get(&column, row);
}

static gsize
get_first_element(const WeftValue *self)
{
    return self->row > 0 ? get_cell(self, 0, self->row - 1) : 0;
}

gsize
weft_value_get_n_children(const WeftValue *self)
{
    switch (self->field->kind) {
    case WEFT_FIELD_ARRAY:
        return get_cell(self, 0, self->row) - get_first_element(self);
    case WEFT_FIELD_VARIANT:
        return get_cell(self, 0, self->row) < self->field->n_children ? 1 : 0;
    default:
        return self->field->n_children;
    }
}

WeftValue
weft_value_get_child(const WeftValue *self, gsize index)
{
    const WeftField *children = self->field->children;

    switch (self->field->kind) {
    case WEFT_FIELD_ARRAY:
        return (WeftValue){children, self->chunk, self->group, get_first_element(self) + index};
    case WEFT_FIELD_VARIANT:
        return (WeftValue){&children[get_cell(self, 0, self->row)], self->chunk, self->group,
                           get_cell(self, 1, self->row)};
    default:
        return (WeftValue){&children[index], self->chunk, self->group, self->row};
    }
}

guint64
weft_value_get_integer(const WeftValue *self)
{
    return get_cell(self, 0, self->row);
}

double
weft_value_get_float(const WeftValue *self)
{
    guint64 bits = get_cell(self, 0, self->row);
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

const char *
weft_value_get_string(const WeftValue *self)
{
    return weft_strings_get(&self->chunk->strings, get_cell(self, 0, self->row));
}
