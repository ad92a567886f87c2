#include "state-tree.h"

#include "value.h"

/* With more children than this, a node gets a table of them. */
#define MAX_SCANNED_CHILDREN 16

static WeftStateNode *
edit_node(WeftStateTree *self, WeftNodeId node)
{
    return &g_array_index(self->nodes, WeftStateNode, node);
}

WeftStateTree *
weft_state_tree_new(WeftResults *results)
{
    WeftStateTree *self = g_new0(WeftStateTree, 1);

    self->results = weft_results_ref(results);
    self->history = weft_results_get_history(results);
    self->nodes = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WeftStateNode)), &(WeftStateNode){""}, 1);
    self->names = g_string_chunk_new(1024);
    self->indices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    return self;
}

static WeftDatum
read_datum(const WeftStateTree *tree, const WeftStateNode *node, WeftInterval interval)
{
    return weft_history_get_datum(tree->history, node->attribute, interval.value);
}

WeftStateTree *
weft_state_tree_new_for_data(WeftResults *results)
{
    WeftStateTree *self = weft_state_tree_new(results);

    for (WeftAttribute attribute = 1; attribute < weft_history_get_n_attributes(self->history); attribute++) {
        weft_state_tree_add(self,
                            (WeftStateNode){weft_history_get_name(self->history, attribute), read_datum, attribute,
                                            .parent = weft_history_get_parent(self->history, attribute)});
    }
    return self;
}

void
weft_state_tree_free(WeftStateTree *self)
{
    g_hash_table_unref(self->indices);
    g_string_chunk_free(self->names);
    g_array_unref(self->nodes);
    weft_results_unref(self->results);
    g_free(self);
}

WeftNodeId
weft_state_tree_add(WeftStateTree *self, WeftStateNode node)
{
    WeftNodeId id = self->nodes->len;
    WeftStateNode *parent = edit_node(self, node.parent);

    if (parent->first_child == 0)
        parent->first_child = id;
    else
        edit_node(self, parent->last_child)->next_sibling = id;
    parent->last_child = id;
    g_array_append_val(self->nodes, node);
    return id;
}

static GHashTable *
index_children(WeftStateTree *self, WeftNodeId parent)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);

    for (WeftNodeId at = edit_node(self, parent)->first_child; at != 0; at = edit_node(self, at)->next_sibling) {
        WeftStateNode *child = edit_node(self, at);

        child->next_namesake = GPOINTER_TO_UINT(g_hash_table_lookup(index, child->name));
        g_hash_table_insert(index, (char *)child->name, GUINT_TO_POINTER(at));
    }
    g_hash_table_insert(self->indices, GUINT_TO_POINTER(parent), index);
    return index;
}

WeftNodeId
weft_state_tree_find_child(WeftStateTree *self, WeftNodeId parent, const char *name)
{
    GHashTable *index = g_hash_table_lookup(self->indices, GUINT_TO_POINTER(parent));
    WeftNodeId found = 0;
    guint count = 0;

    for (WeftNodeId at = edit_node(self, parent)->first_child; at != 0 && index == NULL;
         at = edit_node(self, at)->next_sibling) {
        if (++count > MAX_SCANNED_CHILDREN) {
            index = index_children(self, parent);
        } else if (g_str_equal(edit_node(self, at)->name, name)) {
            edit_node(self, at)->next_namesake = found;
            found = at;
        }
    }
    if (index != NULL)
        found = GPOINTER_TO_UINT(g_hash_table_lookup(index, name));
    if (found == 0 && self->has_legacy_status && edit_node(self, parent)->read != NULL && g_str_equal(name, "Status"))
        return parent;
    return found;
}

WeftDatum
weft_state_tree_read(const WeftStateTree *self, WeftNodeId node, WeftInterval interval)
{
    const WeftStateNode *about = weft_state_tree_get(self, node);

    return about->read(self, about, interval);
}

char *
weft_state_tree_dup_text(const WeftStateTree *self, WeftDatum datum)
{
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];

    if (datum.kind == WEFT_DATUM_DOUBLE)
        return g_strdup(weft_xml_format(weft_xml_double(datum.real), buffer));

    GString *text = g_string_new(NULL);

    weft_datum_append(datum, weft_results_get_strings(self->results), text);
    return g_string_free(text, FALSE);
}

static WeftRange
get_extent(const WeftStateTree *self, WeftNodeId node)
{
    const WeftStateNode *about = weft_state_tree_get(self, node);

    return about->read != NULL ? weft_history_get_extent(self->history, about->attribute) : (WeftRange){0};
}

/* The first interval with a value, or with @is_backwards the last. FALSE if there is none. */
static gboolean
find_valued(const WeftStateTree *self, WeftNodeId node, gboolean is_backwards, WeftInterval *interval)
{
    WeftRange extent = get_extent(self, node);

    for (gint64 time_ns = is_backwards ? extent.end_ns - 1 : extent.start_ns; weft_range_contains(extent, time_ns);
         time_ns = is_backwards ? interval->range.start_ns - 1 : interval->range.end_ns) {
        weft_history_get_at(self->history, weft_state_tree_get(self, node)->attribute, time_ns, interval);
        if (weft_state_tree_read(self, node, *interval).kind != WEFT_DATUM_NULL)
            return TRUE;
    }
    return FALSE;
}

WeftDatum
weft_state_tree_get_first_value(const WeftStateTree *self, WeftNodeId node)
{
    WeftInterval first;

    return find_valued(self, node, FALSE, &first) ? weft_state_tree_read(self, node, first) : weft_datum_null();
}

WeftDatum
weft_state_tree_get_last_value(const WeftStateTree *self, WeftNodeId node)
{
    WeftInterval last;

    return find_valued(self, node, TRUE, &last) ? weft_state_tree_read(self, node, last) : weft_datum_null();
}

gboolean
weft_state_tree_has_value(const WeftStateTree *self, WeftNodeId node)
{
    WeftInterval first;

    return find_valued(self, node, FALSE, &first);
}

WeftRange
weft_state_tree_get_lifetime(const WeftStateTree *self, WeftNodeId node)
{
    WeftInterval first, last;

    if (!find_valued(self, node, FALSE, &first) || !find_valued(self, node, TRUE, &last))
        return (WeftRange){G_MININT64, G_MAXINT64};
    return (WeftRange){first.range.start_ns, last.range.end_ns};
}

guint64
weft_state_tree_get_key(const WeftStateTree *self, WeftNodeId node)
{
    guint64 key = 0;

    for (; node != 0; node = weft_state_tree_get(self, node)->parent) {
        const WeftStateNode *about = weft_state_tree_get(self, node);

        key =
            (key ^ (guint64)g_str_hash(about->name) << 32 ^ about->attribute) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    }
    return key;
}

void
weft_state_tree_append_path(const WeftStateTree *self, WeftNodeId node, GString *out)
{
    gssize start = (gssize)out->len;

    for (WeftNodeId at = node; at != 0; at = weft_state_tree_get(self, at)->parent) {
        if (at != node)
            g_string_insert_c(out, start, '/');
        g_string_insert(out, start, weft_state_tree_get(self, at)->name);
    }
}
