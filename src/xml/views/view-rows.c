#include "view-rows.h"

#include "entry-report.h"
#include "row-order.h"

#include <glib/gi18n.h>

/* Entries that each name another analysis multiply their rows. */
#define MAX_ROWS 1000000

typedef struct {
    const WeftViewOutput *view;
    const WeftExperiment *experiment;
    WeftViewRows *out;
    WeftPathMatcher *matcher;
    GHashTable *trees;       /* a source's index and a part, to the tree */
    WeftEntryReport *report; /* NULL if nobody asks */
    guint host;
    guint trace; /* G_MAXUINT where the part is no one trace */
} Builder;

/* Where entries are looked up: below a row. */
typedef struct {
    WeftStateTree *tree;
    WeftPathMatch match;
    gboolean is_in_other_analysis;
    guint row;
} Place;

static WeftStateTree *
get_tree(Builder *self, const WeftViewSource *source, guint part)
{
    gpointer key = GSIZE_TO_POINTER((gsize)part * self->view->n_sources + (gsize)(source - self->view->sources));
    WeftResults *results = weft_experiment_get_results(self->experiment, source->analysis, part);
    WeftStateTree *tree = g_hash_table_lookup(self->trees, key);

    if (tree == NULL && results != NULL) {
        tree = source->make_tree(results, weft_analysis_get_part_host(source->analysis, self->experiment, part));
        g_hash_table_insert(self->trees, key, tree);
        g_ptr_array_add(self->out->trees, tree);
    }
    return tree;
}

/* That of the same trace, else of the same host. Another host's thread 42 is another thread, so its kernel will do only
 * for a trace that does not say where it is from. */
static WeftStateTree *
find_other_tree(Builder *self, const char *id)
{
    const WeftViewSource *source = self->view->sources;
    guint best = 0, best_closeness = 0;
    gboolean is_host_known =
        self->trace != G_MAXUINT &&
        *weft_store_get_info(weft_experiment_get_trace(self->experiment, self->trace)->store)->host_name != '\0';

    while (source < self->view->sources + self->view->n_sources && !g_str_equal(source->id, id))
        source++;
    if (source == self->view->sources + self->view->n_sources)
        return NULL;
    for (guint part = 0; part < weft_analysis_count_parts(source->analysis, self->experiment); part++) {
        gboolean is_same_host = weft_analysis_get_part_host(source->analysis, self->experiment, part) == self->host;
        guint closeness = source->analysis->scope == WEFT_PER_TRACE && part == self->trace ? 3 : is_same_host ? 2 : 1;

        if (closeness == 1 && source->analysis->scope == WEFT_PER_HOST && is_host_known)
            continue;
        if (closeness > best_closeness &&
            weft_experiment_get_results(self->experiment, source->analysis, part) != NULL) {
            best = part;
            best_closeness = closeness;
        }
    }
    return best_closeness > 0 ? get_tree(self, source, best) : NULL;
}

static WeftNodeId
pick(WeftStateTree *tree, WeftNodeId node, const WeftXmlPick *choice)
{
    if (choice->kind == WEFT_XML_PICK_CHILD)
        return weft_state_tree_find_child(tree, node, choice->child);
    return choice->kind == WEFT_XML_PICK_SELF ? node : 0;
}

/* NULL if the node is missing or never has a value. */
static char *
dup_picked_text(WeftStateTree *tree, WeftNodeId node, const WeftXmlPick *choice)
{
    WeftNodeId picked = pick(tree, node, choice);
    WeftDatum first = picked != 0 ? weft_state_tree_get_first_value(tree, picked) : weft_datum_null();

    return first.kind != WEFT_DATUM_NULL ? weft_state_tree_dup_text(tree, first) : NULL;
}

/* NULL if there is no tree, or if the path is malformed, which loading has told of. */
static GArray *
match_entry(Builder *self, Place *from, const WeftXmlEntry *entry)
{
    gboolean unescapes = !from->is_in_other_analysis;

    if (entry->analysis_id != NULL) {
        from->tree = find_other_tree(self, entry->analysis_id);
        from->match.node = 0;
    }

    GArray *matches = from->tree != NULL
                          ? weft_path_matcher_match(self->matcher, from->tree, &from->match, entry->path, unescapes)
                          : NULL;

    if (from->tree == NULL || (matches != NULL && matches->len == 0))
        weft_entry_report_note_no_match(self->report, entry, self->matcher, from->tree, &from->match, unescapes);
    return matches;
}

static char *
fill_in_label(const char *label, char **groups)
{
    GString *text = g_string_new(NULL);

    for (; *label != '\0'; label++) {
        guint number = *label == '$' && g_ascii_isdigit(label[1]) ? (guint)(label[1] - '0') : 0;

        if (number == 0 || number > g_strv_length(groups)) {
            g_string_append_c(text, *label);
        } else {
            g_string_append(text, groups[number - 1]);
            label++;
        }
    }
    return g_string_free(text, FALSE);
}

static char *
dup_thread_name(Builder *self, WeftStateTree *tree, const WeftViewRow *row, char **groups)
{
    if (row->entry->thread == NULL)
        return weft_kernel_tree_dup_thread_name(tree, row->node);

    WeftStateTree *kernel = find_other_tree(self, WEFT_KERNEL_TREE_ID);
    g_autofree char *tid = fill_in_label(row->entry->thread, groups);

    return kernel != NULL
               ? weft_kernel_tree_dup_thread_name(kernel, weft_kernel_tree_find_thread(kernel, tid, row->lifetime))
               : NULL;
}

/* FALSE if the node to display is missing. */
static gboolean
add_row(Builder *self, const Place *from, const WeftXmlEntry *entry, const WeftPathMatch *match)
{
    WeftNodeId node = match->node;
    WeftViewRow row = {NULL, from->row, entry, from->tree, self->host, node, pick(from->tree, node, &entry->display)};

    if (row.display == 0 && entry->display.kind != WEFT_XML_PICK_ABSENT) {
        weft_entry_report_note_no_display(self->report, &row);
        return FALSE;
    }
    row.name = dup_picked_text(from->tree, node, &entry->name);
    if (row.name == NULL)
        row.name = entry->label != NULL
                       ? fill_in_label(self->view->is_shipped ? _(entry->label) : entry->label, match->groups)
                       : g_strdup(weft_state_tree_get(from->tree, node)->name);
    row.lifetime = weft_state_tree_get_lifetime(from->tree, node);
    row.thread_name = dup_thread_name(self, from->tree, &row, match->groups);
    g_array_append_val(self->out->rows, row);
    weft_entry_report_note_row(self->report, &row);
    return TRUE;
}

static void
add_entry(Builder *self, Place from, const WeftXmlEntry *entry)
{
    g_autoptr(GArray) matches = match_entry(self, &from, entry);
    g_autoptr(GArray) family = weft_row_family_new();

    for (guint i = 0; matches != NULL && i < matches->len && self->out->rows->len < MAX_ROWS; i++) {
        Place below = {from.tree, g_array_index(matches, WeftPathMatch, i),
                       from.is_in_other_analysis || entry->analysis_id != NULL, self->out->rows->len};

        if (!add_row(self, &from, entry, &below.match))
            continue;
        if (entry->parent.kind != WEFT_XML_PICK_ABSENT) {
            WeftRowTies ties = {below.row, dup_picked_text(from.tree, below.match.node, &entry->id),
                                dup_picked_text(from.tree, below.match.node, &entry->parent)};

            g_array_append_val(family, ties);
        }
        for (guint child = 0; child < entry->n_children; child++)
            add_entry(self, below, &entry->children[child]);
    }
    weft_row_family_adopt(family, self->out->rows);
}

static void
add_source(Builder *self, const WeftViewSource *source, guint part)
{
    const WeftXmlView *xml = self->view->xml;
    const char *name = weft_analysis_get_part_name(source->analysis, self->experiment, part);
    Place top = {get_tree(self, source, part), {0, (char *[]){NULL}}, FALSE, self->out->rows->len};

    if (top.tree == NULL)
        return;
    self->host = weft_analysis_get_part_host(source->analysis, self->experiment, part);
    self->trace = source->analysis->scope == WEFT_PER_TRACE ? part : G_MAXUINT;

    WeftViewRow row = {g_strdup(*name != '\0' ? name : weft_experiment_get_name(self->experiment)), WEFT_NO_ROW,
                       .tree = top.tree, .host = self->host, .source = (guint)(source - self->view->sources)};

    g_array_append_val(self->out->rows, row);
    for (guint i = 0; i < xml->n_entries; i++)
        add_entry(self, top, &xml->entries[i]);
    if (self->out->rows->len == top.row + 1)
        g_array_set_size(self->out->rows, top.row);
}

/* A file that serves several releases of Trace Compass names the kernel by each of its ids. */
static gboolean
is_alias(const WeftViewOutput *view, const WeftViewSource *source)
{
    for (const WeftViewSource *earlier = view->sources; earlier < source; earlier++) {
        if (earlier->analysis == source->analysis && earlier->make_tree == source->make_tree)
            return TRUE;
    }
    return FALSE;
}

static void
row_clear(gpointer data)
{
    g_free(((WeftViewRow *)data)->name);
    g_free(((WeftViewRow *)data)->thread_name);
}

WeftViewRows *
weft_view_rows_new(const WeftViewOutput *view, const WeftExperiment *experiment, GPtrArray *diagnostics)
{
    WeftViewRows *rows = g_new(WeftViewRows, 1);
    g_autoptr(WeftPathMatcher) matcher = weft_path_matcher_new();
    g_autoptr(GHashTable) trees = g_hash_table_new(NULL, NULL);
    g_autoptr(WeftEntryReport) report = diagnostics != NULL ? weft_entry_report_new() : NULL;
    Builder self = {view, experiment, rows, matcher, trees, report};

    rows->rows = g_array_new(FALSE, FALSE, sizeof(WeftViewRow));
    rows->trees = g_ptr_array_new_with_free_func((GDestroyNotify)weft_state_tree_free);
    g_array_set_clear_func(rows->rows, row_clear);
    for (const WeftViewSource *source = view->sources; source < view->sources + view->n_head_sources; source++) {
        if (is_alias(view, source))
            continue;
        for (guint part = 0; part < weft_analysis_count_parts(source->analysis, experiment); part++)
            add_source(&self, source, part);
    }
    weft_view_rows_sort(rows->rows);
    rows->is_cut_short = rows->rows->len >= MAX_ROWS || weft_path_matcher_is_spent(matcher);
    if (diagnostics != NULL)
        weft_entry_report_write(report, view->xml, diagnostics);
    if (diagnostics != NULL && rows->is_cut_short)
        weft_xml_diagnostics_add(diagnostics, WEFT_XML_WARNING, view->xml->file_name, view->xml->place,
                                 _("its paths match too many names, so rows are left out"));
    return rows;
}

gboolean
weft_view_rows_are_blank(const WeftViewRows *self)
{
    for (guint i = 0; i < self->rows->len; i++) {
        const WeftViewRow *row = weft_view_rows_get(self, i);

        if (row->display != 0 && weft_state_tree_has_value(row->tree, row->display))
            return FALSE;
    }
    return TRUE;
}

void
weft_view_rows_free(WeftViewRows *self)
{
    g_array_unref(self->rows);
    g_ptr_array_unref(self->trees);
    g_free(self);
}
