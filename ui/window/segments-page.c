#include "segments-page.h"

#include "baseline-chooser.h"
#include "behaviour/behaviour-outputs.h"
#include "catalog.h"
#include "cluster/cluster-actions.h"
#include "cluster/cluster-outputs.h"
#include "leads.h"
#include "plot-view.h"
#include "settings-bar.h"
#include "table-page.h"
#include "tabs.h"
#include "tasks/task-bar.h"
#include "tasks/task-outputs.h"
#include "text.h"
#include "what-if/what-if.h"

#include <glib/gi18n.h>

struct _WeftSegmentsPage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkStack *facets;
    GtkLabel *subject; /* names the function, over a facet that is about one */
};

G_DEFINE_FINAL_TYPE(WeftSegmentsPage, weft_segments_page, GTK_TYPE_BOX)

static void
update_subject(WeftSegmentsPage *self)
{
    const char *id = gtk_stack_get_visible_child_name(self->facets);

    if (self->viewpoint == NULL || id == NULL)
        return;

    const WeftCatalog *catalog = weft_experiment_get_catalog(weft_viewpoint_get_scene(self->viewpoint)->experiment);
    const WeftOutput *table = weft_catalog_find_table(catalog, id);
    const WeftOutput *facet = table != NULL ? table : weft_catalog_find_view(catalog, id);
    const char *function = weft_viewpoint_get_state(self->viewpoint)->function;
    gboolean has_subject = facet != NULL && function != NULL && weft_output_is_about_function(facet);

    gtk_widget_set_visible(GTK_WIDGET(self->subject), has_subject);
    if (!has_subject)
        return;

    g_autofree char *name = weft_text_dup_printable(function);
    /* Translators: as in "Callers of main". */
    g_autofree char *text = g_markup_printf_escaped(_("%s of <b>%s</b>"), _(facet->title), name);

    gtk_label_set_markup(self->subject, text);
}

static void
on_change(WeftSegmentsPage *self, guint changes)
{
    if ((changes & WEFT_CHANGE_FUNCTION) != 0)
        update_subject(self);
}

static void
weft_segments_page_dispose(GObject *object)
{
    g_clear_object(&WEFT_SEGMENTS_PAGE(object)->viewpoint);
    G_OBJECT_CLASS(weft_segments_page_parent_class)->dispose(object);
}

static gboolean
weft_segments_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(gtk_stack_get_visible_child(WEFT_SEGMENTS_PAGE(widget)->facets));
}

static void
weft_segments_page_class_init(WeftSegmentsPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_segments_page_dispose;
    GTK_WIDGET_CLASS(class)->grab_focus = weft_segments_page_grab_focus;
}

static void
weft_segments_page_init(WeftSegmentsPage *self)
{
    self->facets = g_object_new(GTK_TYPE_STACK, "hexpand", TRUE, "vexpand", TRUE, NULL);
    self->subject = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                 (const char *[]){"page-bar", NULL}, NULL);

    /* Down the side, since the drawer is wide and low. */
    GtkWidget *tabs = g_object_new(WEFT_TYPE_TABS, "orientation", GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_START,
                                   "vexpand", FALSE, NULL);
    GtkWidget *side = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0), *body = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    weft_tabs_follow(WEFT_TABS(tabs), self->facets);
    gtk_widget_add_css_class(side, "tabs");
    gtk_widget_add_css_class(side, "side");
    gtk_widget_set_hexpand(side, FALSE);
    gtk_box_append(GTK_BOX(side), tabs);
    gtk_box_append(GTK_BOX(self), side);
    gtk_box_append(GTK_BOX(body), GTK_WIDGET(self->subject));
    gtk_box_append(GTK_BOX(body), GTK_WIDGET(self->facets));
    gtk_box_append(GTK_BOX(self), body);
    g_signal_connect_swapped(self->facets, "notify::visible-child", G_CALLBACK(update_subject), self);
}

/* For over the facets; NULL for a family that has no settings. */
static GtkWidget *
new_bar(WeftViewpoint *viewpoint, const WeftOutput *table)
{
    static const char *const with_entries[] = {WEFT_NGRAMS_ID, WEFT_ANOMALIES_ID, WEFT_WHAT_IF_ID, NULL};

    if (g_str_equal(table->id, WEFT_JOBS_ID))
        return weft_task_bar_new(viewpoint);
    if (g_str_equal(table->id, WEFT_CLUSTER_ID))
        return weft_cluster_bar_new();

    if (!g_strv_contains(with_entries, table->id))
        return NULL;

    GtkWidget *bar = weft_settings_bar_new(viewpoint, table);

    if (g_str_equal(table->id, WEFT_ANOMALIES_ID))
        gtk_box_prepend(GTK_BOX(bar), weft_baseline_chooser_new(viewpoint));

    /* Where room is short its entries shrink, and then it scrolls. */
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child",
                        g_object_new(GTK_TYPE_VIEWPORT, "child", bar, "scroll-to-focus", TRUE, NULL),
                        "vscrollbar-policy", GTK_POLICY_NEVER, NULL);
}

GtkWidget *
weft_segments_page_new(WeftViewpoint *viewpoint, const WeftOutput *table)
{
    WeftSegmentsPage *self = g_object_new(WEFT_TYPE_SEGMENTS_PAGE, NULL);
    const WeftCatalog *catalog = weft_experiment_get_catalog(weft_viewpoint_get_scene(viewpoint)->experiment);
    GtkWidget *bar = new_bar(viewpoint, table);

    if (bar != NULL)
        gtk_box_prepend(GTK_BOX(gtk_widget_get_parent(GTK_WIDGET(self->facets))), bar);
    for (const WeftOutput *const *each = weft_catalog_get_outputs(catalog); *each != NULL; each++) {
        const WeftOutput *output = *each;

        if (g_strcmp0(output->family, table->id) == 0 && output->facet != NULL &&
            (output->analyses == table->analyses ||
             weft_output_check(output, weft_viewpoint_get_scene(viewpoint)->experiment, NULL)))
            gtk_stack_add_titled(self->facets,
                                 output->kind == WEFT_OUTPUT_TABLE ? weft_table_page_new(viewpoint, output)
                                                                   : weft_plot_view_new(viewpoint, output),
                                 output->id, _(output->facet));
    }
    self->viewpoint = g_object_ref(viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

void
weft_segments_page_show_facet(WeftSegmentsPage *self, const char *id)
{
    gtk_stack_set_visible_child_name(self->facets, id);
}
