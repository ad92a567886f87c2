#include "log-fields.h"

#include "json-value.h"

#define MAX_DEPTH 16
#define MAX_ELEMENTS 256
#define CONTEXT_PREFIX "context."

static void add_json(WeftLooseEvent *event, WeftSlice name, const WeftJson *value, const WeftTypedColumns *typed,
                     guint depth);

static void
add_as_text(WeftLooseEvent *event, WeftSlice name, const WeftJson *value)
{
    g_autoptr(GString) text = g_string_new(NULL);

    weft_json_append(value, text);
    weft_loose_event_add_text(event, name, (WeftSlice){text->str, text->len});
}

/* Tracee lists an event's arguments as objects with a name and a value, which later releases call by its type. Returns
 * that value, or NULL. */
static const WeftJson *
find_named_value(const WeftJson *item)
{
    const WeftJson *name = weft_json_get(item, "name");

    if (name == NULL || name->kind != WEFT_JSON_STRING || item->n_children > 3)
        return NULL;
    if (weft_json_get(item, "value") != NULL || item->n_children != 2 || name != item->first)
        return weft_json_get(item, "value");
    return weft_json_get(name->next, "value") ?: name->next;
}

static void
add_named_value(WeftLooseEvent *event, const WeftJson *item, guint depth)
{
    WeftSlice name = weft_slice_of(weft_json_get(item, "name")->text);
    const WeftJson *value = find_named_value(item);

    /* Protobuf's JSON has these in quotes. */
    if (value->kind == WEFT_JSON_STRING && g_str_has_suffix(value->key, "int64"))
        weft_loose_event_add_guessed(event, name, weft_slice_of(value->text));
    else
        add_json(event, name, value, NULL, depth);
}

static gboolean
add_list(WeftLooseEvent *event, WeftSlice name, const WeftJson *list, guint depth)
{
    guint64 numbers[MAX_ELEMENTS];
    WeftSlice texts[MAX_ELEMENTS];
    guint n_numbers = 0, n_texts = 0, n_named = 0;

    for (const WeftJson *item = list->first; item != NULL; item = item->next) {
        if (item->kind == WEFT_JSON_STRING)
            texts[n_texts++] = weft_slice_of(item->text);
        else if (item->kind == WEFT_JSON_NUMBER)
            n_numbers += g_ascii_string_to_unsigned(item->text, 10, 0, G_MAXUINT64, &numbers[n_numbers], NULL) != FALSE;
        else
            n_named += find_named_value(item) != NULL;
    }
    if (n_texts == list->n_children) {
        weft_loose_event_add_texts(event, name, texts, n_texts);
    } else if (n_numbers == list->n_children) {
        weft_loose_event_add_numbers(event, name, numbers, n_numbers, 10);
    } else if (n_named == list->n_children) {
        weft_loose_event_open(event, name);
        for (const WeftJson *item = list->first; item != NULL; item = item->next)
            add_named_value(event, item, depth + 1);
        weft_loose_event_close(event);
    }
    return MAX(n_texts, MAX(n_numbers, n_named)) == list->n_children;
}

static void
add_json(WeftLooseEvent *event, WeftSlice name, const WeftJson *value, const WeftTypedColumns *typed, guint depth)
{
    gboolean is_small = depth < MAX_DEPTH && value->n_children <= MAX_ELEMENTS;

    if (value->kind == WEFT_JSON_NUMBER) {
        weft_loose_event_add_json_number(event, name, weft_slice_of(value->text));
    } else if (value->kind == WEFT_JSON_STRING) {
        if (!weft_typed_columns_add(typed, event, name, weft_slice_of(value->text), TRUE))
            weft_loose_event_add_text(event, name, weft_slice_of(value->text));
    } else if (value->kind == WEFT_JSON_BOOLEAN) {
        weft_loose_event_add_boolean(event, name, *value->text == 't');
    } else if (value->kind == WEFT_JSON_OBJECT && is_small) {
        weft_loose_event_open(event, name);
        for (const WeftJson *member = value->first; member != NULL; member = member->next)
            add_json(event, weft_slice_of(member->key), member, typed, depth + 1);
        weft_loose_event_close(event);
    } else if (value->kind != WEFT_JSON_NULL && !(is_small && add_list(event, name, value, depth))) {
        add_as_text(event, name, value);
    }
}

void
weft_loose_event_add_exported(WeftLooseEvent *event, const WeftJson *fields)
{
    for (const WeftJson *member = fields->first; member != NULL; member = member->next) {
        gboolean is_context = strncmp(member->key, CONTEXT_PREFIX, strlen(CONTEXT_PREFIX)) == 0;

        weft_loose_event_set_scope(event, is_context ? WEFT_SCOPE_CONTEXT : WEFT_SCOPE_PAYLOAD);
        add_json(event, weft_slice_of(member->key + (is_context ? strlen(CONTEXT_PREFIX) : 0)), member, NULL, 1);
    }
    weft_loose_event_set_scope(event, WEFT_SCOPE_PAYLOAD);
}

void
weft_loose_event_add_cell(WeftLooseEvent *self, const WeftLogCell *cell, const WeftTypedColumns *typed)
{
    WeftJsonKind kind = cell->kind == WEFT_CELL_JSON ? cell->json->kind : WEFT_JSON_NULL;

    if ((cell->kind == WEFT_CELL_UNTYPED || kind == WEFT_JSON_STRING) &&
        weft_typed_columns_add(typed, self, cell->name, cell->text, kind == WEFT_JSON_STRING))
        return;
    if (kind == WEFT_JSON_NUMBER)
        weft_loose_event_add_json_number(self, cell->name, cell->text);
    else if (cell->kind == WEFT_CELL_UNTYPED)
        weft_loose_event_add_guessed(self, cell->name, cell->text);
    else if (cell->kind == WEFT_CELL_TEXT || kind == WEFT_JSON_STRING)
        weft_loose_event_add_text(self, cell->name, cell->text);
    else if (kind == WEFT_JSON_OBJECT && g_strcmp0(cell->json->key, "fields") == 0)
        weft_loose_event_add_exported(self, cell->json);
    else
        add_json(self, cell->name, cell->json, typed, 0);
}
