#include "section.h"

#include "chart-view.h"
#include "easel.h"
#include "legend-painter.h"
#include "timeline-view.h"
#include "units.h"

#include <glib/gi18n.h>

#define MIN_CHART_HEIGHT 50
#define MAX_CHART_HEIGHT 110

struct _WeftSection {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    guint view;
    GtkWidget *body;

    GtkWidget *heading;
    GtkToggleButton *fold;
    GtkImage *arrow;
    GtkLabel *title;
    GtkLabel *note;
    WeftEasel *legend;
    GtkWidget *arrow_toggles;
    GtkButton *idle_toggle;
};

G_DEFINE_FINAL_TYPE(WeftSection, weft_section, GTK_TYPE_BOX)

static const WeftView *
get_view(WeftSection *self)
{
    return &weft_viewpoint_get_scene(self->viewpoint)->views[self->view];
}

static const WeftRowList *
get_rows(WeftSection *self)
{
    return get_view(self)->timeline != NULL ? weft_timeline_view_get_rows(WEFT_TIMELINE_VIEW(self->body)) : NULL;
}

static void
paint_legend(WeftSection *self, WeftCanvas *canvas)
{
    WeftBox box = {0, 0, canvas->width, canvas->height};

    if (get_view(self)->timeline == NULL)
        return;

    g_autoptr(WeftLegend) legend = weft_legend_new(get_view(self)->timeline);

    weft_canvas_fill(canvas, box, canvas->palette->panel);
    weft_paint_legend(canvas, box, legend);
}

static void
update_rows(WeftSection *self)
{
    guint n_idle = get_rows(self) != NULL ? weft_row_list_get_n_idle(get_rows(self)) : 0;
    g_autofree char *count = weft_format_count(n_idle);
    g_autofree char *label = n_idle > 0 ? g_strdup_printf(_("Hide Idle (%s)"), count) : g_strdup(_("Hide Idle"));

    gtk_button_set_label(self->idle_toggle, label);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void
update_heading(WeftSection *self)
{
    const WeftView *view = get_view(self);
    gboolean is_open = weft_section_is_open(self), has_rows = is_open && view->timeline != NULL;
    gboolean is_loading = weft_document_is_loading(weft_viewpoint_get_document(self->viewpoint));
    const char *note = view->error == NULL ? _(view->output->description)
                       : is_loading        ? _("Waiting for its events…")
                                           : view->error->message;

    /* Beside views that work, those that do not are left to the summary. */
    gtk_widget_set_visible(GTK_WIDGET(self),
                           view->error == NULL || !weft_scene_has_views(weft_viewpoint_get_scene(self->viewpoint)));
    gtk_widget_set_size_request(GTK_WIDGET(self->fold), weft_viewpoint_get_state(self->viewpoint)->name_width, -1);
    gtk_widget_set_sensitive(GTK_WIDGET(self->fold), view->error == NULL);
    gtk_image_set_from_icon_name(self->arrow, is_open ? "pan-down-symbolic" : "pan-end-symbolic");
    gtk_label_set_text(self->note, note);
    gtk_widget_set_visible(GTK_WIDGET(self->note), !has_rows);
    gtk_widget_set_visible(GTK_WIDGET(self->legend), has_rows);
    gtk_widget_set_visible(self->arrow_toggles, has_rows && view->timeline->class->add_arrows != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->idle_toggle), has_rows && view->timeline->can_hide_idle_rows);
    gtk_widget_set_visible(self->body, is_open);
    update_rows(self);
}

static void
on_change(WeftSection *self, guint changes)
{
    if ((changes & WEFT_CHANGE_OPTIONS) != 0)
        update_heading(self);
}

gboolean
weft_section_is_open(WeftSection *self)
{
    return get_view(self)->error == NULL && gtk_toggle_button_get_active(self->fold);
}

int
weft_section_get_heading_height(WeftSection *self)
{
    int height = 0;

    if (gtk_widget_get_visible(GTK_WIDGET(self)))
        gtk_widget_measure(self->heading, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
    return height;
}

int
weft_section_get_natural_height(WeftSection *self, int stack_height)
{
    if (get_rows(self) == NULL)
        return CLAMP(stack_height / 10, MIN_CHART_HEIGHT, MAX_CHART_HEIGHT);
    return (int)MIN(weft_row_list_get_length(get_rows(self)), G_MAXINT16) *
           weft_viewpoint_get_state(self->viewpoint)->row_height;
}

guint
weft_section_get_claim(WeftSection *self)
{
    const WeftTimeline *timeline = get_view(self)->timeline;

    /* Rows that come and go with the zoom must not resize the section that they are in. */
    return timeline == NULL ? 0 : timeline->can_hide_idle_rows ? 2 : 1;
}

static void
weft_section_finalize(GObject *object)
{
    g_object_unref(WEFT_SECTION(object)->viewpoint);
    G_OBJECT_CLASS(weft_section_parent_class)->finalize(object);
}

static void
weft_section_class_init(WeftSectionClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_section_finalize;
    g_type_ensure(WEFT_TYPE_EASEL);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/section.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftSection, heading);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, fold);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, arrow);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, title);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, note);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, legend);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, arrow_toggles);
    gtk_widget_class_bind_template_child(widget_class, WeftSection, idle_toggle);
    gtk_widget_class_bind_template_callback(widget_class, update_heading);
    gtk_widget_class_bind_template_callback(widget_class, paint_legend);
}

static void
weft_section_init(WeftSection *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_section_new(WeftViewpoint *viewpoint, guint view)
{
    WeftSection *self = g_object_new(WEFT_TYPE_SECTION, NULL);
    const WeftOutput *output = weft_viewpoint_get_scene(viewpoint)->views[view].output;

    self->viewpoint = g_object_ref(viewpoint);
    self->view = view;
    if (output->kind == WEFT_OUTPUT_TIMELINE) {
        self->body = weft_timeline_view_new(viewpoint, view);
        g_signal_connect_swapped(self->body, "rows-changed", G_CALLBACK(update_rows), self);
    } else {
        self->body = weft_chart_view_new(viewpoint, view);
    }
    gtk_widget_set_vexpand(self->body, TRUE);
    gtk_widget_set_name(self->body, output->id);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->body), GTK_ACCESSIBLE_PROPERTY_LABEL, _(output->title), -1);
    gtk_box_append(GTK_BOX(self), self->body);
    gtk_label_set_text(self->title, _(output->title));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->fold), _(output->description));
    if (view > 0) {
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self->legend), "row-resize");
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self->note), "row-resize");
    }
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
