#include "drawer.h"

#include "catalog.h"
#include "details.h"
#include "events-page.h"
#include "segments-page.h"
#include "summary-page.h"
#include "table-page.h"
#include "units.h"

#include <glib/gi18n.h>

#define DETAILS_WIDTH 340

struct _WeftDrawer {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkPaned *paned;
    GtkStack *pages;
    GtkCheckButton *scope;
};

G_DEFINE_FINAL_TYPE(WeftDrawer, weft_drawer, GTK_TYPE_BOX)

static void
update_scope(WeftDrawer *self)
{
    GtkWidget *page = gtk_stack_get_visible_child(self->pages);

    if (self->viewpoint == NULL)
        return;

    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    g_autofree char *duration = weft_format_duration(weft_range_length(model->selection));
    g_autofree char *label = g_strdup_printf(_("Only the selected %s"), duration);

    gtk_check_button_set_label(self->scope, label);
    gtk_widget_set_visible(GTK_WIDGET(self->scope), (WEFT_IS_TABLE_PAGE(page) || WEFT_IS_SEGMENTS_PAGE(page)) &&
                                                        weft_view_model_has_range(model));
}

static void
on_change(WeftDrawer *self, guint changes)
{
    if ((changes & WEFT_CHANGE_SELECTION) != 0)
        update_scope(self);
}

static void
weft_drawer_dispose(GObject *object)
{
    g_clear_object(&WEFT_DRAWER(object)->viewpoint);
    G_OBJECT_CLASS(weft_drawer_parent_class)->dispose(object);
}

static void
weft_drawer_class_init(WeftDrawerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_drawer_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/drawer.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, paned);
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, pages);
    gtk_widget_class_bind_template_child(widget_class, WeftDrawer, scope);
    gtk_widget_class_bind_template_callback(widget_class, update_scope);
}

static void
weft_drawer_init(WeftDrawer *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void
add_page(WeftDrawer *self, GtkWidget *page, const char *title)
{
    gtk_stack_add_titled(self->pages, page, gtk_widget_get_name(page), title);
}

GtkWidget *
weft_drawer_new(WeftViewpoint *viewpoint)
{
    WeftDrawer *self = g_object_new(WEFT_TYPE_DRAWER, NULL);
    const WeftCatalog *catalog = weft_experiment_get_catalog(weft_viewpoint_get_scene(viewpoint)->experiment);
    GtkWidget *details = weft_details_new(viewpoint);

    self->viewpoint = g_object_ref(viewpoint);
    add_page(self, weft_events_page_new(viewpoint), _("Events"));
    for (const WeftOutput *const *output = weft_catalog_get_outputs(catalog); *output != NULL; output++) {
        if ((*output)->kind != WEFT_OUTPUT_TABLE || (*output)->is_on_request)
            continue;
        if ((*output)->family == NULL)
            add_page(self, weft_table_page_new(viewpoint, *output), _((*output)->title));
        else if (g_str_equal((*output)->family, (*output)->id))
            add_page(self, weft_segments_page_new(viewpoint, *output), _((*output)->title));
    }
    add_page(self, weft_summary_page_new(viewpoint), _("Summary"));
    gtk_widget_set_size_request(details, DETAILS_WIDTH, -1);
    gtk_paned_set_end_child(self->paned, details);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

void
weft_drawer_show_page(WeftDrawer *self, const char *name)
{
    gtk_stack_set_visible_child_name(self->pages, name);
}
