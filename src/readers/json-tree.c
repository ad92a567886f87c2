#include "json-tree.h"

#include "arena.h"
#include "reader.h"

#include <yajl/yajl_parse.h>

#define RECORD_SEPARATOR '\x1e'

typedef struct {
    WeftJson *value;
    WeftJson **link; /* where its next child goes */
} Level;

typedef struct {
    WeftJsonFunc func;
    gpointer user_data;
    gsize length;
    yajl_handle parser;
    gsize offset;     /* of the piece of text that the parser has */
    WeftArena *arena; /* of the value being read */
    Level levels[WEFT_JSON_MAX_DEPTH];
    guint depth;
    guint n_parts;
    const char *key;
    GError *error;
} Builder;

static gsize
get_place(const Builder *self)
{
    return MIN(self->offset + MAX(yajl_get_bytes_consumed(self->parser), 1) - 1, self->length);
}

/* Called when @value is whole. */
static int
finish(Builder *self, const WeftJson *value)
{
    if (self->depth > 0)
        return TRUE;

    gboolean goes_on = self->func(value, self->user_data);

    weft_arena_free(self->arena);
    self->arena = weft_arena_new();
    self->n_parts = 0;
    return goes_on;
}

static int
add(Builder *self, WeftJsonKind kind, const char *text, gsize length)
{
    if (++self->n_parts > WEFT_JSON_MAX_PARTS)
        return weft_reader_fail(&self->error, _("the JSON has more than %u values"), WEFT_JSON_MAX_PARTS);

    WeftJson *value = weft_arena_new0(self->arena, WeftJson, 1);

    *value = (WeftJson){kind, .place = get_place(self), .key = g_steal_pointer(&self->key)};
    value->text = length > 0 ? weft_arena_strndup(self->arena, text, length) : "";
    if (self->depth > 0) {
        Level *parent = &self->levels[self->depth - 1];

        parent->value->n_children++;
        *parent->link = value;
        parent->link = &value->next;
    }
    if (kind != WEFT_JSON_ARRAY && kind != WEFT_JSON_OBJECT)
        return finish(self, value);
    if (self->depth == WEFT_JSON_MAX_DEPTH)
        return weft_reader_fail(&self->error, _("values are nested more than %u deep"), WEFT_JSON_MAX_DEPTH);
    self->levels[self->depth++] = (Level){value, &value->first};
    return TRUE;
}

static int
on_null(void *self)
{
    return add(self, WEFT_JSON_NULL, NULL, 0);
}

static int
on_boolean(void *self, int value)
{
    const char *text = value ? "true" : "false";

    return add(self, WEFT_JSON_BOOLEAN, text, strlen(text));
}

static int
on_number(void *self, const char *text, size_t length)
{
    return add(self, WEFT_JSON_NUMBER, text, length);
}

static int
on_string(void *self, const unsigned char *text, size_t length)
{
    return add(self, WEFT_JSON_STRING, (const char *)text, length);
}

static int
on_array(void *self)
{
    return add(self, WEFT_JSON_ARRAY, NULL, 0);
}

static int
on_object(void *self)
{
    return add(self, WEFT_JSON_OBJECT, NULL, 0);
}

static int
on_key(void *data, const unsigned char *text, size_t length)
{
    Builder *self = data;

    self->key = weft_arena_strndup(self->arena, (const char *)text, length);
    return TRUE;
}

static int
on_end(void *data)
{
    Builder *self = data;

    return finish(self, self->levels[--self->depth].value);
}

static void
take_parser_error(Builder *self)
{
    unsigned char *message = yajl_get_error(self->parser, FALSE, NULL, 0);
    char *cause = strstr((char *)message, ": ");

    cause = g_strchomp(cause != NULL ? cause + 2 : (char *)message);
    weft_reader_fail(&self->error, _("this is not valid JSON: %s"), cause);
    yajl_free_error(self->parser, message);
}

/* Returns the place at which it stopped. */
static gsize
parse_records(Builder *self, const char *text, gsize length)
{
    for (gsize end; self->offset < length; self->offset = end + 1) {
        const char *separator = memchr(text + self->offset, RECORD_SEPARATOR, length - self->offset);

        end = separator != NULL ? (gsize)(separator - text) : length;

        yajl_status status = yajl_parse(self->parser, (const unsigned char *)text + self->offset, end - self->offset);

        if (status == yajl_status_error)
            take_parser_error(self);
        if (status != yajl_status_ok)
            return get_place(self);
        if (self->depth > 0) {
            weft_reader_fail(&self->error, _("the JSON ends before its brackets are closed"));
            return end;
        }
    }
    if (yajl_complete_parse(self->parser) == yajl_status_error)
        take_parser_error(self);
    return length;
}

gboolean
weft_json_read_sequence(const char *text, gsize length, WeftJsonFunc func, gpointer user_data, gsize *place,
                        GError **error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    Builder builder = {func, user_data, length, .arena = weft_arena_new()};

    builder.parser = yajl_alloc(&callbacks, NULL, &builder);
    yajl_config(builder.parser, yajl_allow_multiple_values, TRUE);
    yajl_config(builder.parser, yajl_dont_validate_strings, TRUE);

    gsize end = parse_records(&builder, text, length);

    yajl_free(builder.parser);
    weft_arena_free(builder.arena);
    if (builder.error == NULL)
        return TRUE;
    *place = end;
    g_propagate_error(error, builder.error);
    return FALSE;
}

const WeftJson *
weft_json_get(const WeftJson *self, const char *key)
{
    for (const WeftJson *member = self->kind == WEFT_JSON_OBJECT ? self->first : NULL; member != NULL;
         member = member->next) {
        if (g_str_equal(member->key, key))
            return member;
    }
    return NULL;
}
