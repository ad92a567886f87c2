#include "node.h"

#include "event-text.h"

static gboolean
has_children(WeftJsonKind kind)
{
    return kind == WEFT_JSON_ARRAY || kind == WEFT_JSON_OBJECT;
}

static WeftNode *
node_new(WeftJsonKind kind, const char *key, const char *text, gsize place)
{
    WeftNode *self = g_new(WeftNode, 1);

    *self =
        (WeftNode){kind, g_strdup(key), g_strdup(text),
                   has_children(kind) ? g_ptr_array_new_with_free_func((GDestroyNotify)weft_node_free) : NULL, place};
    return self;
}

WeftNode *
weft_node_new(WeftJsonKind kind)
{
    return node_new(kind, NULL, "", 0);
}

WeftNode *
weft_node_new_text(const char *text)
{
    return node_new(WEFT_JSON_STRING, NULL, text, 0);
}

WeftNode *
weft_node_new_from_json(const WeftJson *json)
{
    WeftNode *self = node_new(json->kind, json->key, json->text, json->place);

    for (const WeftJson *child = json->first; child != NULL; child = child->next)
        g_ptr_array_add(self->children, weft_node_new_from_json(child));
    return self;
}

WeftNode *
weft_node_copy(const WeftNode *self)
{
    WeftNode *copy = self != NULL ? node_new(self->kind, self->key, self->text, self->place) : NULL;

    for (guint i = 0; copy != NULL && i < weft_node_count(self); i++)
        g_ptr_array_add(copy->children, weft_node_copy(weft_node_at(self, i)));
    return copy;
}

void
weft_node_free(WeftNode *self)
{
    g_clear_pointer(&self->children, g_ptr_array_unref);
    g_free(self->key);
    g_free(self->text);
    g_free(self);
}

gboolean
weft_node_equal(const WeftNode *a, const WeftNode *b)
{
    if (a == NULL || b == NULL)
        return a == b;
    if (a->kind != b->kind || !g_str_equal(a->text, b->text) || weft_node_count(a) != weft_node_count(b))
        return FALSE;
    for (guint i = 0; i < weft_node_count(a); i++) {
        const WeftNode *one = weft_node_at(a, i), *other = weft_node_at(b, i);

        if (g_strcmp0(one->key, other->key) != 0) {
            /* The counts may agree only because @a has a null where @b has a member of its own. */
            if (other->kind != WEFT_JSON_NULL && weft_node_get(a, other->key) == NULL)
                return FALSE;
            other = weft_node_get(b, one->key);
        }
        if (other == NULL ? one->kind != WEFT_JSON_NULL : !weft_node_equal(one, other))
            return FALSE;
    }
    return TRUE;
}

static void
append_json(GString *out, const WeftNode *self, int indent)
{
    gboolean is_object = self->kind == WEFT_JSON_OBJECT;

    if (self->kind == WEFT_JSON_STRING) {
        weft_json_append_string(out, self->text);
        return;
    }
    if (!has_children(self->kind)) {
        g_string_append(out, self->kind == WEFT_JSON_NULL ? "null" : self->text);
        return;
    }
    g_string_append_c(out, is_object ? '{' : '[');
    for (guint i = 0; i < weft_node_count(self); i++) {
        g_string_append_printf(out, "%s\n%*s", i > 0 ? "," : "", indent + 2, "");
        if (is_object) {
            weft_json_append_string(out, weft_node_at(self, i)->key);
            g_string_append(out, ": ");
        }
        append_json(out, weft_node_at(self, i), indent + 2);
    }
    if (weft_node_count(self) > 0)
        g_string_append_printf(out, "\n%*s", indent, "");
    g_string_append_c(out, is_object ? '}' : ']');
}

char *
weft_node_dup_json(const WeftNode *self)
{
    GString *out = g_string_new(NULL);

    append_json(out, self, 0);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

guint
weft_node_count(const WeftNode *self)
{
    return self != NULL && self->children != NULL ? self->children->len : 0;
}

WeftNode *
weft_node_at(const WeftNode *self, guint index)
{
    return index < weft_node_count(self) ? self->children->pdata[index] : NULL;
}

static guint
find_member(const WeftNode *self, const char *key)
{
    guint index = 0;

    while (index < weft_node_count(self) && g_strcmp0(weft_node_at(self, index)->key, key) != 0)
        index++;
    return index;
}

WeftNode *
weft_node_get(const WeftNode *self, const char *key)
{
    WeftNode *member = weft_node_at(self, find_member(self, key));

    return member != NULL && member->kind != WEFT_JSON_NULL ? member : NULL;
}

gboolean
weft_node_read_integer(const WeftNode *self, gint64 *value)
{
    return self != NULL && g_ascii_string_to_signed(self->text, 10, G_MININT64, G_MAXINT64, value, NULL);
}

const char *
weft_node_get_text(const WeftNode *self, const char *key, const char *fallback)
{
    const WeftNode *member = weft_node_get(self, key);

    return member != NULL && member->kind == WEFT_JSON_STRING ? member->text : fallback;
}

gint64
weft_node_get_integer(const WeftNode *self, const char *key, gint64 fallback)
{
    gint64 value;

    return weft_node_read_integer(weft_node_get(self, key), &value) ? value : fallback;
}

gboolean
weft_node_get_flag(const WeftNode *self, const char *key, gboolean fallback)
{
    const WeftNode *member = weft_node_get(self, key);

    return member != NULL && member->kind == WEFT_JSON_BOOLEAN ? g_str_equal(member->text, "true") : fallback;
}

WeftRange
weft_node_get_range(const WeftNode *self)
{
    gint64 start_ns = weft_node_get_integer(self, "start_ns", 0);

    return (WeftRange){start_ns, weft_node_get_integer(self, "end_ns", start_ns)};
}

GStrv
weft_node_dup_texts(const WeftNode *self)
{
    GStrv texts = g_new0(char *, weft_node_count(self) + 1);

    for (guint i = 0; i < weft_node_count(self); i++)
        texts[i] = g_strdup(weft_node_at(self, i)->text);
    return texts;
}

WeftNode *
weft_node_append(WeftNode *self, WeftNode *value)
{
    g_ptr_array_add(self->children, value);
    return value;
}

WeftNode *
weft_node_put(WeftNode *self, const char *key, WeftNode *value)
{
    guint index = find_member(self, key);

    if (value != NULL) {
        char *own_key = g_strdup(key);

        g_free(value->key);
        value->key = own_key;
    }
    if (index < weft_node_count(self))
        g_ptr_array_remove_index(self->children, index);
    if (value != NULL)
        g_ptr_array_insert(self->children, (int)index, value);
    return value;
}

WeftNode *
weft_node_ensure(WeftNode *self, const char *key, WeftJsonKind kind)
{
    WeftNode *member = weft_node_get(self, key);

    return member != NULL && member->kind == kind ? member : weft_node_put(self, key, weft_node_new(kind));
}

void
weft_node_set_text(WeftNode *self, const char *key, const char *text)
{
    weft_node_put(self, key, text != NULL && *text != '\0' ? weft_node_new_text(text) : NULL);
}

void
weft_node_set_texts(WeftNode *self, const char *key, const char *const *texts)
{
    WeftNode *list = texts != NULL && *texts != NULL ? weft_node_new(WEFT_JSON_ARRAY) : NULL;

    for (; list != NULL && *texts != NULL; texts++)
        weft_node_append(list, weft_node_new_text(*texts));
    weft_node_put(self, key, list);
}

void
weft_node_set_integer(WeftNode *self, const char *key, gint64 value)
{
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, value);

    weft_node_put(self, key, node_new(WEFT_JSON_NUMBER, NULL, text, 0));
}

void
weft_node_set_flag(WeftNode *self, const char *key, gboolean value)
{
    weft_node_put(self, key, node_new(WEFT_JSON_BOOLEAN, NULL, value ? "true" : "false", 0));
}

void
weft_node_set_range(WeftNode *self, WeftRange range)
{
    weft_node_set_integer(self, "start_ns", range.start_ns);
    if (weft_range_is_empty(range))
        weft_node_put(self, "end_ns", NULL);
    else
        weft_node_set_integer(self, "end_ns", range.end_ns);
}
