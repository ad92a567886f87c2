#include "findings-page.h"

#include "evidence.h"
#include "export/exportable.h"
#include "job.h"
#include "toolkit.h"
#include "units.h"

#include <glib/gi18n.h>

struct _WeftFindingsPage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkListBox *list;
    GtkLabel *status; /* stands in for the rows */
    GtkSizeGroup *costs;
    WeftJobQueue *searches;
    GCancellable *cancellable;

    /* Of the experiment that was last searched. One that is only loaded again for other views has the same findings. */
    gboolean has_searched;
    guint64 n_events;

    GArray *findings; /* or NULL */
    WeftEvidence evidence;
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    GCancellable *cancellable;
    GArray *findings;
} Search;

G_DEFINE_FINAL_TYPE(WeftFindingsPage, weft_findings_page, GTK_TYPE_BOX)

static guint found_signal;

static const WeftFinding *
get_finding(WeftFindingsPage *self, GtkListBoxRow *row)
{
    return &g_array_index(self->findings, WeftFinding, gtk_list_box_row_get_index(row));
}

static void
on_activated(WeftFindingsPage *self, GtkListBoxRow *row)
{
    weft_evidence_show(&self->evidence, self->viewpoint, get_finding(self, row));
}

static void
on_table_clicked(WeftFindingsPage *self, GtkWidget *button)
{
    GtkListBoxRow *row = GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(button, GTK_TYPE_LIST_BOX_ROW));

    gtk_list_box_select_row(self->list, row);
    weft_evidence_show_table(&self->evidence, self->viewpoint, get_finding(self, row), GTK_WIDGET(self));
}

static GtkWidget *
add_label(GtkWidget *box, const char *text, const char *style, float xalign)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", (double)xalign, NULL);

    gtk_widget_add_css_class(label, style);
    gtk_box_append(GTK_BOX(box), label);
    return label;
}

/* A line is not to end between a number and its unit, nor between a thread and its tid. */
static char *
dup_unbroken(const char *sentence)
{
    g_autoptr(GRegex) space = g_regex_new("(?<=\\d) (?=[nµm]?s\\b|[MG]Hz)| (?=\\(\\d+\\))", 0, 0, NULL);

    return g_regex_replace_literal(space, sentence, -1, 0, "\u00a0", 0, NULL);
}

/* Nor within a name such as kworker/0:1 or host-hog. */
static void
keep_words_whole(GtkLabel *label)
{
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    const char *text = gtk_label_get_text(label);

    for (gsize start = 0, length; text[start] != '\0'; start += length + strspn(text + start + length, " ")) {
        PangoAttribute *whole = pango_attr_allow_breaks_new(FALSE);

        length = strcspn(text + start, " ");
        whole->start_index = (guint)start;
        whole->end_index = (guint)(start + length);
        pango_attr_list_insert(attributes, whole);
    }
    gtk_label_set_attributes(label, attributes);
}

/* The bar compares it with the costliest. */
static GtkWidget *
make_cost(WeftFindingsPage *self, const WeftFinding *finding)
{
    gint64 most_ns = g_array_index(self->findings, WeftFinding, 0).cost_ns;
    GtkWidget *box =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_START, NULL);
    g_autofree char *cost = weft_format_quantity((double)finding->cost_ns, "ns");

    add_label(box, cost, "cost", 1);
    gtk_box_append(GTK_BOX(box),
                   g_object_new(GTK_TYPE_PROGRESS_BAR, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "fraction",
                                most_ns > 0 ? (double)finding->cost_ns / (double)most_ns : 0.0, NULL));
    gtk_size_group_add_widget(self->costs, box);
    return box;
}

static GtkWidget *
make_row(WeftFindingsPage *self, const WeftFinding *finding)
{
    const WeftOutput *table = weft_evidence_find_table(self->viewpoint, finding);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *words = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    g_autofree char *sentence = dup_unbroken(finding->summary);
    g_autofree char *summary = g_markup_printf_escaped("<b>%s</b>  %s", _(finding->rule->title), sentence);
    g_autofree char *advice = g_strdup_printf(_("Try: %s"), finding->advice);
    GtkLabel *label = GTK_LABEL(weft_label_wrap(add_label(words, summary, "summary", 0)));

    gtk_label_set_use_markup(label, TRUE);
    keep_words_whole(label);
    weft_label_wrap(add_label(words, advice, "advice", 0));
    gtk_box_append(GTK_BOX(box), make_cost(self, finding));
    gtk_box_append(GTK_BOX(box), words);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, finding->summary,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, advice, -1);
    if (table != NULL) {
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", _("Table"), "valign", GTK_ALIGN_CENTER, NULL);

        weft_widget_set_tooltip(button, _(table->title));
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_table_clicked), self);
        gtk_box_append(GTK_BOX(box), button);
    }
    return row;
}

static void
run_search(WeftJob *job)
{
    Search *search = (Search *)job;

    search->findings =
        weft_findings_list(search->experiment, weft_experiment_get_range(search->experiment), search->cancellable);
}

static void
finish_search(WeftJob *job, GObject *owner)
{
    WeftFindingsPage *self = WEFT_FINDINGS_PAGE(owner);
    Search *search = (Search *)job;

    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0)) != NULL;)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    g_clear_pointer(&self->findings, g_array_unref);
    self->findings = g_steal_pointer(&search->findings);
    for (guint i = 0; i < self->findings->len; i++)
        gtk_list_box_append(self->list, make_row(self, &g_array_index(self->findings, WeftFinding, i)));
    gtk_label_set_text(self->status, _("Nothing stands out in what was recorded."));
    if (self->findings->len > 0)
        g_signal_emit(self, found_signal, 0);
}

static void
clear_search(WeftJob *job)
{
    Search *search = (Search *)job;

    g_clear_pointer(&search->findings, g_array_unref);
    g_object_unref(search->cancellable);
    weft_free_in_background(search->experiment, (GDestroyNotify)weft_experiment_unref);
}

static void
refresh(WeftFindingsPage *self)
{
    static const WeftJobClass class = {run_search, finish_search, clear_search};

    if (self->viewpoint == NULL)
        return;

    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TABLE, WEFT_FINDINGS_ID);
    WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;

    if (!verdict->is_loaded || weft_document_get_ready_time(document) != G_MAXINT64) {
        if (!self->has_searched)
            gtk_label_set_text(self->status,
                               weft_document_is_loading(document) ? _("Findings follow once the trace has been read.")
                               : weft_document_is_updating(document)
                                   ? _("Looking for findings…")
                                   : _("Findings need the whole trace and its analyses, which were stopped."));
        return;
    }
    if (self->has_searched && self->n_events == weft_experiment_get_n_events(experiment))
        return;

    Search *search = g_new(Search, 1);

    *search = (Search){{&class}, weft_experiment_ref(experiment), g_object_ref(self->cancellable)};
    self->has_searched = TRUE;
    self->n_events = weft_experiment_get_n_events(experiment);
    gtk_label_set_text(self->status, _("Looking for findings…"));
    weft_job_queue_take(self->searches, &search->base);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    WeftFindingsPage *self = WEFT_FINDINGS_PAGE(widget);

    if (self->findings == NULL)
        return;
    weft_recipe_add_output(recipe, TRUE, WEFT_FINDINGS_ID);
    recipe->range = weft_viewpoint_get_model(self->viewpoint)->extent;
    recipe->n_rows = self->findings->len;
}

static gboolean
weft_findings_page_grab_focus(GtkWidget *widget)
{
    GtkListBox *list = WEFT_FINDINGS_PAGE(widget)->list;
    GtkListBoxRow *row = gtk_list_box_get_selected_row(list);

    row = row != NULL ? row : gtk_list_box_get_row_at_index(list, 0);
    return row != NULL && gtk_widget_grab_focus(GTK_WIDGET(row));
}

static void
weft_findings_page_dispose(GObject *object)
{
    WeftFindingsPage *self = WEFT_FINDINGS_PAGE(object);

    G_OBJECT_CLASS(weft_findings_page_parent_class)->dispose(object);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->searches, weft_job_queue_free);
    g_clear_pointer(&self->findings, g_array_unref);
    g_clear_object(&self->costs);
    g_clear_object(&self->viewpoint);
}

static void
weft_findings_page_class_init(WeftFindingsPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_findings_page_dispose;
    GTK_WIDGET_CLASS(class)->grab_focus = weft_findings_page_grab_focus;
    found_signal =
        g_signal_new("found", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_findings_page_init(WeftFindingsPage *self)
{
    self->searches = weft_job_queue_new(G_OBJECT(self));
    self->cancellable = g_cancellable_new();
    self->costs = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    self->status = GTK_LABEL(weft_label_wrap(gtk_label_new(NULL)));
    self->list = GTK_LIST_BOX(gtk_list_box_new());

    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "hexpand", TRUE,
                                       "focusable", FALSE, "child", self->list, NULL);

    gtk_viewport_set_scroll_to_focus(GTK_VIEWPORT(gtk_widget_get_parent(GTK_WIDGET(self->list))), TRUE);
    gtk_widget_set_vexpand(GTK_WIDGET(self->status), TRUE);
    gtk_widget_add_css_class(GTK_WIDGET(self->status), "dim-label");
    gtk_list_box_set_placeholder(self->list, GTK_WIDGET(self->status));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Findings"), -1);
    gtk_widget_add_css_class(GTK_WIDGET(self), "findings-page");
    gtk_box_append(GTK_BOX(self), scroller);
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_activated), self);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_TABLE, fill_recipe);
}

GtkWidget *
weft_findings_page_new(WeftViewpoint *viewpoint)
{
    WeftFindingsPage *self = g_object_new(WEFT_TYPE_FINDINGS_PAGE, "name", WEFT_FINDINGS_ID, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "progress", G_CALLBACK(refresh), self,
                            G_CONNECT_SWAPPED);
    refresh(self);
    return GTK_WIDGET(self);
}
