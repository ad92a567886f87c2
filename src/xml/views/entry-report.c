#include "entry-report.h"

#include "nearest.h"

#include <glib/gi18n.h>

#define MAX_EXAMPLES 6

/* What became of an entry. */
typedef struct {
    guint n_rows;
    char *trouble; /* the first reason that it gave no row somewhere */
    gboolean has_values;
    char *blankness;     /* why its rows are blank, if they all are */
    gboolean has_advice; /* in that */
} Outcome;

struct WeftEntryReport {
    GHashTable *outcomes; /* by entry */
};

static void
outcome_free(gpointer data)
{
    g_free(((Outcome *)data)->trouble);
    g_free(((Outcome *)data)->blankness);
    g_free(data);
}

WeftEntryReport *
weft_entry_report_new(void)
{
    WeftEntryReport *self = g_new(WeftEntryReport, 1);

    self->outcomes = g_hash_table_new_full(NULL, NULL, NULL, outcome_free);
    return self;
}

void
weft_entry_report_free(WeftEntryReport *self)
{
    g_hash_table_unref(self->outcomes);
    g_free(self);
}

static Outcome *
get_outcome(WeftEntryReport *self, const WeftXmlEntry *entry)
{
    if (!g_hash_table_contains(self->outcomes, entry))
        g_hash_table_insert(self->outcomes, (gpointer)entry, g_new0(Outcome, 1));
    return g_hash_table_lookup(self->outcomes, entry);
}

/* "“a/b” holds c, d; did you mean “c”?" */
static char *
describe_children(const WeftStateTree *tree, WeftNodeId node, const char *wanted)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    WeftNearest nearest = {.wanted = wanted};
    guint count = 0;

    weft_state_tree_append_path(tree, node, path);
    for (WeftNodeId at = weft_state_tree_get(tree, node)->first_child; at != 0;
         at = weft_state_tree_get(tree, at)->next_sibling, count++) {
        weft_nearest_offer(&nearest, weft_state_tree_get(tree, at)->name);
        if (count <= MAX_EXAMPLES)
            g_string_append_printf(names, "%s%s", count > 0 ? ", " : "",
                                   count < MAX_EXAMPLES ? weft_state_tree_get(tree, at)->name : "…");
    }

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);
    g_autofree char *where = node != 0 ? g_strdup_printf("“%s”", path->str) : g_strdup(_("the top of the tree"));

    return count > 0 ? g_strdup_printf(_("%s holds %s%s"), where, names->str, hint)
                     : g_strdup_printf(_("%s holds nothing"), where);
}

/* Follows the path for as long as it matches. */
static char *
explain_no_match(WeftPathMatcher *matcher, WeftStateTree *tree, const WeftPathMatch *from, const char *path,
                 gboolean unescapes)
{
    g_auto(GStrv) pieces = g_strsplit(path, "/", -1);
    g_autoptr(GString) prefix = g_string_new(NULL);
    WeftNodeId node = from->node;
    char **piece = pieces;

    for (; piece[1] != NULL; piece++) {
        g_string_append_printf(prefix, "%s/", *piece);

        g_autoptr(GArray) matches = weft_path_matcher_match(matcher, tree, from, prefix->str, unescapes);

        if (matches == NULL || matches->len == 0)
            break;
        node = g_array_index(matches, WeftPathMatch, 0).node;
    }

    g_autofree char *children = describe_children(tree, node, *piece);

    return g_strdup_printf(_("the path “%s” matches nothing: %s"), path, children);
}

void
weft_entry_report_note_no_match(WeftEntryReport *self, const WeftXmlEntry *entry, WeftPathMatcher *matcher,
                                WeftStateTree *tree, const WeftPathMatch *from, gboolean unescapes)
{
    if (self == NULL || get_outcome(self, entry)->trouble != NULL)
        return;
    get_outcome(self, entry)->trouble =
        tree != NULL ? explain_no_match(matcher, tree, from, entry->path, unescapes)
                     : g_strdup_printf(_("the analysis “%s” has no states here"), entry->analysis_id);
}

void
weft_entry_report_note_no_display(WeftEntryReport *self, const WeftViewRow *row)
{
    if (self == NULL || get_outcome(self, row->entry)->trouble != NULL)
        return;

    const char *wanted = row->entry->display.child;
    g_autofree char *children = describe_children(row->tree, row->node, wanted);

    get_outcome(self, row->entry)->trouble = g_strdup_printf(_("there is no “%s” to display: %s"), wanted, children);
}

/* The first descendant of @top that ever has a value, or 0. */
static WeftNodeId
find_value_below(const WeftStateTree *tree, WeftNodeId top)
{
    WeftNodeId at = weft_state_tree_get(tree, top)->first_child;

    while (at != 0 && !weft_state_tree_has_value(tree, at)) {
        WeftNodeId next = weft_state_tree_get(tree, at)->first_child;

        for (; next == 0 && at != top; at = weft_state_tree_get(tree, at)->parent)
            next = weft_state_tree_get(tree, at)->next_sibling;
        at = next;
    }
    return at;
}

/* @below is a descendant with a value, or 0. */
static char *
explain_blank(const WeftViewRow *row, WeftNodeId below)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GString) better = g_string_new(row->entry->path);

    weft_state_tree_append_path(row->tree, row->display, path);
    if (below == 0)
        return g_strdup_printf(_("its rows are blank: “%s” never has a value"), path->str);
    for (WeftNodeId at = below; at != row->display; at = weft_state_tree_get(row->tree, at)->parent)
        g_string_append(better, "/*");
    if (row->display != row->node)
        return g_strdup_printf(_("its rows are blank: “%s” never has a value, but its children do"), path->str);
    return g_strdup_printf(
        _("its rows are blank: “%s” never has a value, but its children do; did you mean the path “%s”?"), path->str,
        better->str);
}

/* An entry with others inside may well be meant as a heading. */
void
weft_entry_report_note_row(WeftEntryReport *self, const WeftViewRow *row)
{
    if (self == NULL)
        return;

    Outcome *outcome = get_outcome(self, row->entry);

    outcome->n_rows++;
    if (row->display == 0 || row->entry->n_children > 0 || outcome->has_values)
        return;
    outcome->has_values = weft_state_tree_has_value(row->tree, row->display);
    if (outcome->has_values || outcome->has_advice)
        return;

    WeftNodeId below = find_value_below(row->tree, row->display);

    outcome->has_advice = below != 0;
    if (outcome->blankness == NULL || outcome->has_advice) {
        g_free(outcome->blankness);
        outcome->blankness = explain_blank(row, below);
    }
}

static void
write_entries(WeftEntryReport *self, const char *file_name, const WeftXmlEntry *entries, guint count,
              GPtrArray *diagnostics)
{
    for (const WeftXmlEntry *entry = entries; entry < entries + count; entry++) {
        const Outcome *outcome = get_outcome(self, entry);
        const char *reason = outcome->n_rows == 0 ? outcome->trouble : outcome->has_values ? NULL : outcome->blankness;

        if (reason != NULL)
            weft_xml_diagnostics_add(diagnostics, WEFT_XML_WARNING, file_name, entry->place, "%s", reason);
        write_entries(self, file_name, entry->children, entry->n_children, diagnostics);
    }
}

void
weft_entry_report_write(WeftEntryReport *self, const WeftXmlView *view, GPtrArray *diagnostics)
{
    write_entries(self, view->file_name, view->entries, view->n_entries, diagnostics);
}
