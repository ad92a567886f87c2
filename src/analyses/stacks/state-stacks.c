#include "state-stacks.h"

#include "order.h"

#define STACK_NAME "CallStack"

typedef struct {
    const WeftStateStackRecipe *recipe;
    const WeftResults *results;
    const WeftHistory *history;
    WeftAttribute *first_children; /* both by attribute; the root stands for none */
    WeftAttribute *next_siblings;
    GArray *tiers; /* of WeftAttribute: the way to where the search is */
    GArray *stacks;
} Search;

static void
add_matches(const Search *self, WeftAttribute from, const char *piece, GArray *matches)
{
    if (*piece == '\0' || g_str_equal(piece, "..")) {
        WeftAttribute match =
            *piece == '\0' || from == WEFT_ATTRIBUTE_ROOT ? from : weft_history_get_parent(self->history, from);

        if (matches->len == 0 || g_array_index(matches, WeftAttribute, matches->len - 1) != match)
            g_array_append_val(matches, match);
        return;
    }
    for (WeftAttribute at = self->first_children[from]; at != WEFT_ATTRIBUTE_ROOT; at = self->next_siblings[at]) {
        if (g_str_equal(piece, "*") || g_str_equal(piece, weft_history_get_name(self->history, at)))
            g_array_append_val(matches, at);
    }
}

/* Of WeftAttribute. */
static GArray *
follow(const Search *self, WeftAttribute from, const char *path)
{
    g_auto(GStrv) pieces = g_strsplit(path, "/", -1);
    GArray *found = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WeftAttribute)), &from, 1);

    for (char **piece = pieces; *piece != NULL; piece++) {
        g_autoptr(GArray) parents = found;

        found = g_array_new(FALSE, FALSE, sizeof(WeftAttribute));
        for (guint i = 0; i < parents->len; i++)
            add_matches(self, g_array_index(parents, WeftAttribute, i), *piece, found);
    }
    return found;
}

static WeftAttribute
follow_to_first(const Search *self, WeftAttribute from, const char *path)
{
    g_autoptr(GArray) found = follow(self, from, path);

    return found->len > 0 ? g_array_index(found, WeftAttribute, 0) : WEFT_ATTRIBUTE_ROOT;
}

static gint64
read_id(const char *text)
{
    gint64 id = -1;

    return g_ascii_string_to_signed(text, 10, 0, G_MAXINT32, &id, NULL) ? id : -1;
}

static int
compare_depths(gconstpointer a, gconstpointer b, gpointer history)
{
    gint64 first = read_id(weft_history_get_name(history, *(const WeftAttribute *)a));
    gint64 second = read_id(weft_history_get_name(history, *(const WeftAttribute *)b));

    return WEFT_COMPARE(first, second);
}

/* Without a stack below it, an attribute's own value is a stack of one frame. */
static GArray *
list_levels(const Search *self, WeftAttribute owner)
{
    WeftAttribute stack = follow_to_first(self, owner, STACK_NAME);
    GArray *levels = stack != WEFT_ATTRIBUTE_ROOT ? follow(self, stack, "*") : follow(self, owner, "");

    g_array_sort_with_data(levels, compare_depths, (gpointer)self->history);
    return levels;
}

static void
add_stack(Search *self)
{
    const WeftStateStackRecipe *recipe = self->recipe;
    const WeftAttribute *tiers = (const WeftAttribute *)self->tiers->data;
    WeftAttribute owner = tiers[self->tiers->len - 1];
    GString *name = g_string_new(recipe->title);
    WeftStateStack stack = {recipe, self->history, weft_results_get_strings(self->results), .process = tiers[0],
                            .levels = list_levels(self, owner)};

    for (guint i = 0; i < self->tiers->len; i++)
        g_string_append_printf(name, "%s%s",
                               i > 0           ? ", "
                               : name->len > 0 ? ": "
                                               : "",
                               weft_history_get_name(self->history, tiers[i]));
    stack.name = g_string_free(name, FALSE);
    if (recipe->cpu_path != NULL)
        stack.cpu = follow_to_first(self, owner, recipe->cpu_path);
    else if (recipe->thread_tier >= 0 && (guint)recipe->thread_tier < self->tiers->len)
        stack.thread = tiers[recipe->thread_tier];
    g_array_append_val(self->stacks, stack);
}

static void
search_tier(Search *self, WeftAttribute above)
{
    guint tier = self->tiers->len;
    g_autoptr(GArray) found = follow(self, above, self->recipe->tiers[tier]);

    for (guint i = 0; i < found->len; i++) {
        WeftAttribute attribute = g_array_index(found, WeftAttribute, i);

        g_array_append_val(self->tiers, attribute);
        if (self->recipe->tiers[tier + 1] != NULL)
            search_tier(self, attribute);
        else
            add_stack(self);
        g_array_set_size(self->tiers, tier);
    }
}

static void
stack_clear(gpointer data)
{
    WeftStateStack *stack = data;

    g_free(stack->name);
    g_array_unref(stack->levels);
}

GArray *
weft_state_stacks_find(const WeftStateStackRecipe *recipe, const WeftResults *results)
{
    const WeftHistory *history = weft_results_get_history(results);
    guint32 n_attributes = weft_history_get_n_attributes(history);
    g_autofree WeftAttribute *first_children = g_new0(WeftAttribute, n_attributes);
    g_autofree WeftAttribute *next_siblings = g_new0(WeftAttribute, n_attributes);
    g_autoptr(GArray) tiers = g_array_new(FALSE, FALSE, sizeof(WeftAttribute));
    Search search = {recipe,
                     results,
                     history,
                     first_children,
                     next_siblings,
                     tiers,
                     g_array_new(FALSE, FALSE, sizeof(WeftStateStack))};

    g_array_set_clear_func(search.stacks, stack_clear);
    for (WeftAttribute attribute = n_attributes; attribute-- > 1;) {
        WeftAttribute parent = weft_history_get_parent(history, attribute);

        next_siblings[attribute] = first_children[parent];
        first_children[parent] = attribute;
    }
    if (recipe->tiers[0] != NULL)
        search_tier(&search, WEFT_ATTRIBUTE_ROOT);
    return search.stacks;
}

static gint64
get_value(const WeftStateStack *self, WeftAttribute attribute, gint64 time_ns)
{
    WeftInterval interval;

    if (attribute == WEFT_ATTRIBUTE_ROOT || !weft_history_get_at(self->history, attribute, time_ns, &interval))
        return -1;

    WeftDatum datum = weft_history_get_datum(self->history, attribute, interval.value);

    if (datum.kind == WEFT_DATUM_STRING)
        return read_id(weft_strings_get(self->strings, (guint64)datum.integer));
    if (datum.kind != WEFT_DATUM_INT && datum.kind != WEFT_DATUM_LONG)
        return -1;
    return datum.integer >= 0 && datum.integer <= G_MAXINT32 ? datum.integer : -1;
}

gint64
weft_state_stack_get_tid(const WeftStateStack *self, gint64 time_ns)
{
    return self->recipe->thread_is_in_value ? get_value(self, self->thread, time_ns)
                                            : read_id(weft_history_get_name(self->history, self->thread));
}

gint64
weft_state_stack_get_pid(const WeftStateStack *self, gint64 time_ns)
{
    gint64 value = get_value(self, self->process, time_ns);

    return value >= 0 ? value : read_id(weft_history_get_name(self->history, self->process));
}

gint64
weft_state_stack_get_cpu(const WeftStateStack *self, gint64 time_ns)
{
    return get_value(self, self->cpu, time_ns);
}
