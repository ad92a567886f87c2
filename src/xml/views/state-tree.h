/* state-tree.h: the results of one run as a view's paths see them: named nodes, each with a datum at every instant. */
#pragma once

#include "results.h"
#include "timeline.h"

typedef guint32 WeftNodeId; /* 0 is the root, and also stands for none */

typedef struct WeftStateTree WeftStateTree;
typedef struct WeftStateNode WeftStateNode;

/* What an interval of the node's attribute stands for. With an empty range, what its state stands for in general, which
 * is the empty string if that may be any of several values. */
typedef WeftDatum (*WeftNodeReader)(const WeftStateTree *tree, const WeftStateNode *node, WeftInterval interval);

struct WeftStateNode {
    const char *name;
    WeftNodeReader read; /* NULL if it is always null */
    WeftAttribute attribute;
    gint64 subject; /* for the reader */
    WeftThreadId thread;
    WeftNodeId parent;
    WeftNodeId first_child;
    WeftNodeId last_child;
    WeftNodeId next_sibling;
    WeftNodeId next_namesake; /* only once its parent has been searched by name */
};

struct WeftStateTree {
    WeftResults *results;
    const WeftHistory *history;
    gboolean has_legacy_status; /* a missing child called Status is the node itself */
    GArray *nodes;
    GStringChunk *names;
    GHashTable *indices; /* a node with many children to a table of them by name */
};

/* Just a root. */
WeftStateTree *weft_state_tree_new(WeftResults *results);

/* A node for each attribute of results that hold data. */
WeftStateTree *weft_state_tree_new_for_data(WeftResults *results);
void weft_state_tree_free(WeftStateTree *self);

/* Sets the links of @node but for its parent, and borrows its name. */
WeftNodeId weft_state_tree_add(WeftStateTree *self, WeftStateNode node);

static inline const WeftStateNode *
weft_state_tree_get(const WeftStateTree *self, WeftNodeId node)
{
    return &g_array_index(self->nodes, WeftStateNode, node);
}

/* The last child called @name, or 0. Earlier ones follow as its namesakes: a tid may stand for several threads. */
WeftNodeId weft_state_tree_find_child(WeftStateTree *self, WeftNodeId parent, const char *name);

WeftDatum weft_state_tree_read(const WeftStateTree *self, WeftNodeId node, WeftInterval interval);

/* The text of a datum of this tree, as the language spells it. Not yet printable. */
char *weft_state_tree_dup_text(const WeftStateTree *self, WeftDatum datum);

/* Both are null if it never has a value. */
WeftDatum weft_state_tree_get_first_value(const WeftStateTree *self, WeftNodeId node);
WeftDatum weft_state_tree_get_last_value(const WeftStateTree *self, WeftNodeId node);

gboolean weft_state_tree_has_value(const WeftStateTree *self, WeftNodeId node);

/* From its first value to the end of its last; all time if it never has one. */
WeftRange weft_state_tree_get_lifetime(const WeftStateTree *self, WeftNodeId node);

/* Names @node in every tree of one growing run. Its id does not, where the tree is not in the order of the attributes.
 */
guint64 weft_state_tree_get_key(const WeftStateTree *self, WeftNodeId node);

void weft_state_tree_append_path(const WeftStateTree *self, WeftNodeId node, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStateTree, weft_state_tree_free)
