/* The attribute tree while it is being built: the open interval of each node, and the rules for changing it. */
#include "run-state.h"

#define INITIAL_NODES 256

void
weft_xml_tree_init(WeftXmlTree *self)
{
    *self = (WeftXmlTree){g_new0(WeftXmlNode, INITIAL_NODES), 1, INITIAL_NODES, .last_split_ns = G_MININT64};
    weft_pair_table_init(&self->children);
}

void
weft_xml_tree_clear(WeftXmlTree *self)
{
    g_free(self->nodes);
    weft_pair_table_clear(&self->children);
}

static WeftAttribute
make_node(WeftXmlRun *run, WeftAttribute parent, const char *name, guint site)
{
    WeftXmlTree *tree = &run->tree;
    WeftAttribute attribute = tree->count;

    if (attribute > WEFT_XML_MAX_ATTRIBUTES)
        weft_xml_run_fault(run, WEFT_XML_REFUSAL_ATTRIBUTES, site, parent);
    if (run->is_stopped)
        return WEFT_XML_NO_NODE;
    if (tree->count++ == tree->capacity) {
        tree->capacity *= 2;
        tree->nodes = g_renew(WeftXmlNode, tree->nodes, tree->capacity);
    }
    tree->nodes[attribute] = (WeftXmlNode){
        .since_ns = tree->start_ns,
        .flags = attribute == run->watch.attribute ? WEFT_XML_NODE_WATCHED : 0,
        .parent = parent,
    };
    tree->nodes[parent].flags |= WEFT_XML_NODE_PARENT;
    if (run->history != NULL) {
        weft_history_writer_add_data(run->history, parent, name);
        weft_history_writer_put(run->history, attribute, tree->start_ns, weft_datum_null());
    }
    return attribute;
}

/* A child is known by its text, so "5" and 5 are one. The integer is then the main entry, and for a double it is the
 * string. */
WeftAttribute
weft_xml_add_child(WeftXmlRun *run, WeftAttribute parent, WeftXmlValue name, guint site)
{
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];
    const char *text = weft_xml_get_text(run, name, buffer);
    WeftAttribute child = WEFT_XML_NO_NODE;
    gint64 integer = 0;

    if (name.kind == WEFT_XML_DOUBLE)
        child = weft_xml_get_child(run, parent, weft_xml_settle(run, weft_xml_text(WEFT_XML_TEXT, text), site), site);
    else if (name.kind == WEFT_XML_STRING && weft_xml_is_integer_text(text, &integer))
        child = weft_xml_get_child(run, parent, weft_xml_value_of(WEFT_XML_LONG, integer), site);
    else
        child = make_node(run, parent, text, site);
    if (child != WEFT_XML_NO_NODE)
        weft_pair_table_add(&run->tree.children, weft_xml_child_owner(parent, name), name.bits, child);
    return child;
}

G_GNUC_NO_INLINE static void
notify(WeftXmlRun *run, WeftAttribute attribute, guint site)
{
    const WeftXmlNode *node = &run->tree.nodes[attribute];

    if ((node->flags & WEFT_XML_NODE_KEY) != 0)
        weft_xml_note_key_change(run, attribute);
    if ((node->flags & WEFT_XML_NODE_WATCHED) == 0 || run->is_stopped)
        return;
    if (node->since_ns > run->watch.time_ns) {
        run->is_stopped = TRUE;
        return;
    }

    WeftXmlSetter origin = weft_xml_run_get_origin(run);

    run->watch.cause = (WeftXmlCause){TRUE, origin.trace, origin.row, origin.time_ns, run->program->sites[site].place};
}

static inline void
replace_value(WeftXmlRun *run, WeftAttribute attribute, WeftXmlNode *node, WeftXmlValue value, guint site)
{
    node->kind = (guint8)value.kind;
    node->bits = value.bits;
    if (G_UNLIKELY((node->flags & (WEFT_XML_NODE_KEY | WEFT_XML_NODE_WATCHED)) != 0))
        notify(run, attribute, site);
    run->n_unflushed++;
    if (G_LIKELY(run->history != NULL))
        weft_history_writer_put(run->history, attribute, node->since_ns, weft_xml_to_datum(value));
}

G_GNUC_NO_INLINE static void
list_with_ancestors(WeftXmlNode *nodes, WeftAttribute attribute)
{
    for (WeftAttribute at = attribute; at != WEFT_ATTRIBUTE_ROOT && (nodes[at].flags & WEFT_XML_NODE_LISTED) == 0;
         at = nodes[at].parent) {
        nodes[at].flags |= WEFT_XML_NODE_LISTED;
        nodes[at].previous_sibling = nodes[nodes[at].parent].last_child;
        nodes[nodes[at].parent].last_child = at;
    }
}

static inline void
set_value(WeftXmlRun *run, WeftAttribute attribute, WeftXmlNode *node, gint64 time_ns, WeftXmlValue value, guint site)
{
    if (node->kind == value.kind && node->bits == value.bits)
        return;
    if ((node->flags & WEFT_XML_NODE_LISTED) == 0)
        list_with_ancestors(run->tree.nodes, attribute);
    if (time_ns > node->since_ns)
        run->tree.last_split_ns = node->since_ns = time_ns;
    replace_value(run, attribute, node, value, site);
}

void
weft_xml_write(WeftXmlRun *run, WeftAttribute attribute, gint64 time_ns, WeftXmlValue value, guint site)
{
    WeftXmlNode *node = &run->tree.nodes[attribute];

    if (G_UNLIKELY(attribute == WEFT_XML_NO_NODE))
        return;
    node->flags |= WEFT_XML_NODE_WRITTEN;
    if (G_UNLIKELY(value.kind != node->fixed_kind && value.kind != WEFT_XML_NULL)) {
        if (node->fixed_kind == WEFT_XML_NULL)
            node->fixed_kind = (guint8)value.kind;
        else
            weft_xml_run_fault(run, WEFT_XML_FAULT_TYPE_CHANGED, site, attribute);
    }
    set_value(run, attribute, node, time_ns, value, site);
}

void
weft_xml_update(WeftXmlRun *run, WeftAttribute attribute, WeftXmlValue value, guint site)
{
    WeftXmlNode *node = &run->tree.nodes[attribute];

    node->flags |= WEFT_XML_NODE_WRITTEN;
    set_value(run, attribute, node, node->since_ns, value, site);
}

void
weft_xml_clear(WeftXmlRun *run, WeftAttribute attribute, gint64 time_ns, guint site)
{
    WeftXmlNode *nodes = run->tree.nodes;

    if (attribute == WEFT_XML_NO_NODE)
        return;
    for (WeftAttribute at = attribute;;) {
        while (nodes[at].last_child != 0)
            at = nodes[at].last_child;
        set_value(run, at, &nodes[at], time_ns, weft_xml_null(), site);
        if (at == attribute)
            return;
        nodes[at].flags &= (guint8)~WEFT_XML_NODE_LISTED;
        nodes[nodes[at].parent].last_child = nodes[at].previous_sibling;
        at = nodes[at].parent;
    }
}

gint64
weft_xml_get_depth(WeftXmlRun *run, WeftAttribute stack, guint site)
{
    WeftXmlValue depth = weft_xml_read(run, stack);

    if (depth.kind == WEFT_XML_NULL ||
        (depth.kind == WEFT_XML_INT && depth.integer >= 0 && depth.integer <= WEFT_XML_MAX_STACK_DEPTH))
        return depth.integer;
    weft_xml_run_fault(run, WEFT_XML_FAULT_NOT_A_STACK, site, stack);
    return -1;
}

void
weft_xml_push(WeftXmlRun *run, WeftAttribute stack, gint64 time_ns, WeftXmlValue value, guint site)
{
    WeftXmlValue depth = weft_xml_value_of(WEFT_XML_INT, weft_xml_get_depth(run, stack, site) + 1);

    if (depth.integer > WEFT_XML_MAX_STACK_DEPTH) {
        weft_xml_run_fault(run, WEFT_XML_FAULT_STACK_TOO_DEEP, site, stack);
    } else if (depth.integer > 0) {
        weft_xml_write(run, stack, time_ns, depth, site);
        weft_xml_write(run, weft_xml_get_child(run, stack, depth, site), time_ns, value, site);
    }
}

void
weft_xml_pop(WeftXmlRun *run, WeftAttribute stack, gint64 time_ns, guint site)
{
    gint64 depth = weft_xml_get_depth(run, stack, site);

    if (depth <= 0)
        return;
    weft_xml_write(run, stack, time_ns, depth > 1 ? weft_xml_value_of(WEFT_XML_INT, depth - 1) : weft_xml_null(), site);
    weft_xml_clear(run, weft_xml_get_child(run, stack, weft_xml_value_of(WEFT_XML_INT, depth), site), time_ns, site);
}
