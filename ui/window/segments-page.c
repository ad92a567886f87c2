#include "segments-page.h"

#include "catalog.h"
#include "plot-view.h"
#include "table-page.h"

#include <glib/gi18n.h>

struct _WeftSegmentsPage {
    GtkBox parent;
    GtkStack *facets;
};

G_DEFINE_FINAL_TYPE(WeftSegmentsPage, weft_segments_page, GTK_TYPE_BOX)

static void
weft_segments_page_class_init(G_GNUC_UNUSED WeftSegmentsPageClass *class)
{
}

static void
weft_segments_page_init(WeftSegmentsPage *self)
{
    self->facets = g_object_new(GTK_TYPE_STACK, "hexpand", TRUE, NULL);

    /* Down the side, since the drawer is wide and low. */
    GtkWidget *switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", self->facets, "orientation",
                                       GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_START, "vexpand", FALSE, NULL);
    GtkWidget *side = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    gtk_widget_remove_css_class(switcher, "linked");
    gtk_widget_add_css_class(side, "tabs");
    gtk_widget_add_css_class(side, "side");
    gtk_widget_set_hexpand(side, FALSE);
    gtk_box_append(GTK_BOX(side), switcher);
    gtk_box_append(GTK_BOX(self), side);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->facets));
}

GtkWidget *
weft_segments_page_new(WeftViewpoint *viewpoint, const WeftOutput *table)
{
    WeftSegmentsPage *self = g_object_new(WEFT_TYPE_SEGMENTS_PAGE, NULL);
    const WeftCatalog *catalog = weft_experiment_get_catalog(weft_viewpoint_get_scene(viewpoint)->experiment);

    for (const WeftOutput *const *each = weft_catalog_get_outputs(catalog); *each != NULL; each++) {
        const WeftOutput *output = *each;

        if (g_strcmp0(output->family, table->id) == 0 && output->facet != NULL)
            gtk_stack_add_titled(self->facets,
                                 output->kind == WEFT_OUTPUT_TABLE ? weft_table_page_new(viewpoint, output)
                                                                   : weft_plot_view_new(viewpoint, output),
                                 output->id, _(output->facet));
    }
    return GTK_WIDGET(self);
}
