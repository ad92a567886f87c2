#include "filter-route.h"

#include "filter-tree.h"
#include "order.h"

typedef struct {
    WeftRoute route;
    gboolean wants_leaves;
    gboolean is_search;
    WeftRouteFunc func;
    gpointer user_data;
} Walk;

static void walk_field(Walk *self, const WeftFilterField *field, const char *rest);

gboolean
weft_filter_name_is_short_for(const char *typed, const char *name)
{
    gsize length = strlen(typed);

    return (strncmp(typed, name, length) == 0 && g_str_equal(name + length, "_ns")) ||
           (g_str_equal(typed, "dur") && g_str_equal(name, "duration_ns"));
}

/* What is left of @path after @name, which may itself have dots; NULL if it does not start so. */
static const char *
skip_name(const char *path, const char *name)
{
    gsize length = name != NULL ? strlen(name) : 0;

    if (length == 0 || strncmp(path, name, length) != 0)
        return NULL;
    if (path[length] == '.' && path[length + 1] != '\0')
        return path + length + 1;
    return path[length] == '\0' || path[length] == '[' ? path + length : NULL;
}

static void
walk_child(Walk *self, const WeftFilterField *child, guint64 index, const char *rest)
{
    self->route.hops[self->route.n_hops - 1].child = index;
    walk_field(self, child, rest);
}

static void
walk_array(Walk *self, const WeftFilterField *array, const char *rest)
{
    guint64 index = WEFT_ANY_ELEMENT;

    if (*rest == '[') {
        gsize length = rest[1] == '*' ? 1 : strspn(rest + 1, "0123456789");

        if (length == 0 || rest[length + 1] != ']')
            return;
        if (rest[1] != '*')
            index = MIN(g_ascii_strtoull(rest + 1, NULL, 10), G_MAXINT64);
        rest += length + 2;
        rest += rest[0] == '.' && rest[1] != '\0';
    }
    walk_child(self, array->children, index, rest);
}

static gboolean
has_short_name(const WeftFilterField *field)
{
    return field->kind == WEFT_FILTER_TIME || field->is_duration || g_strcmp0(field->name, "duration_ns") == 0;
}

static void
walk_members(Walk *self, const WeftFilterField *parent, const char *rest)
{
    gboolean is_named = FALSE;

    for (guint i = 0; i < parent->n_children; i++) {
        const char *after = *rest == '\0' ? rest : skip_name(rest, parent->children[i].name);

        is_named |= after != NULL;
        if (after != NULL)
            walk_child(self, &parent->children[i], i, after);
    }
    for (guint i = 0; !is_named && i < parent->n_children; i++) {
        const WeftFilterField *child = &parent->children[i];

        if (parent->kind == WEFT_FILTER_VARIANT)
            walk_child(self, child, i, rest);
        else if (has_short_name(child) && weft_filter_name_is_short_for(rest, child->name))
            walk_child(self, child, i, "");
    }
}

static void
walk_field(Walk *self, const WeftFilterField *field, const char *rest)
{
    gboolean is_leaf = field->kind < WEFT_FILTER_STRUCT;

    if (self->route.n_hops == WEFT_FILTER_MAX_FIELD_DEPTH || (self->is_search && field->is_unsearched))
        return;
    self->route.hops[self->route.n_hops++].field = field;
    if (*rest == '\0' && (is_leaf || !self->wants_leaves))
        self->func(&self->route, self->user_data);
    else if (field->kind == WEFT_FILTER_ARRAY)
        walk_array(self, field, rest);
    else if (!is_leaf)
        walk_members(self, field, rest);
    self->route.n_hops--;
}

void
weft_route_find(const WeftFilterField *root, const char *name, gboolean wants_leaves, WeftRouteFunc func,
                gpointer user_data)
{
    gboolean is_search = g_str_equal(name, WEFT_FILTER_ANY_NAME);
    Walk walk = {
        .wants_leaves = wants_leaves || is_search, .is_search = is_search, .func = func, .user_data = user_data};

    if (*name != '\0')
        walk_field(&walk, root, is_search ? "" : name);
}

void
weft_route_find_all(const WeftFilterSchema *schema, const char *name, gboolean wants_leaves, WeftRouteFunc func,
                    gpointer user_data)
{
    weft_route_find(schema->common, name, wants_leaves, func, user_data);
    for (guint i = 0; i < schema->n_shapes; i++)
        weft_route_find(&schema->shapes[i], name, wants_leaves, func, user_data);
}

static void
list_names(const WeftFilterField *parent, GString *path, GHashTable *names)
{
    gsize length = path->len;

    for (guint i = 0; i < parent->n_children; i++) {
        const WeftFilterField *child = &parent->children[i];

        if (child->is_unlisted || (child->kind == WEFT_FILTER_STRUCT && child->n_children == 0))
            continue;
        if (parent->kind != WEFT_FILTER_ARRAY && child->name != NULL && *child->name != '\0') {
            g_string_append(g_string_append(path, length > 0 ? "." : ""), child->name);
            if (!g_hash_table_contains(names, path->str))
                g_hash_table_add(names, g_strdup(path->str));
        }
        list_names(child, path, names);
        g_string_truncate(path, length);
    }
}

GStrv
weft_filter_schema_dup_names(const WeftFilterSchema *schema)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) path = g_string_new(NULL);
    guint count;

    list_names(schema->common, path, names);
    for (guint i = 0; i < schema->n_shapes; i++)
        list_names(&schema->shapes[i], path, names);

    GStrv sorted = (GStrv)g_hash_table_get_keys_as_array(names, &count);

    qsort(sorted, count, sizeof *sorted, weft_compare_texts);
    return sorted;
}
