#include "ruler.h"

#include "easel.h"
#include "ruler-painter.h"
#include "time-input.h"

#include <glib/gi18n.h>

struct _WeftRuler {
    GtkWidget parent;
    WeftViewpoint *viewpoint;
    WeftEasel *easel;
};

G_DEFINE_FINAL_TYPE(WeftRuler, weft_ruler, GTK_TYPE_WIDGET)

static void
paint(WeftRuler *self, WeftCanvas *canvas)
{
    WeftStrip strip = weft_viewpoint_get_strip(self->viewpoint, canvas->width, canvas->height);

    weft_paint_ruler(canvas, &strip, weft_viewpoint_get_scene(self->viewpoint)->experiment);
}

static void
on_change(WeftRuler *self, guint changes)
{
    if (changes != WEFT_CHANGE_POINTER)
        weft_easel_invalidate(self->easel);
}

static gboolean
on_click(GtkWidget *widget, const WeftClick *click)
{
    return click->n_presses == 2 && gtk_widget_activate_action(widget, "view.show-all", NULL);
}

static void
weft_ruler_dispose(GObject *object)
{
    weft_widget_unparent_children(GTK_WIDGET(object));
    g_clear_object(&WEFT_RULER(object)->viewpoint);
    G_OBJECT_CLASS(weft_ruler_parent_class)->dispose(object);
}

static void
weft_ruler_class_init(WeftRulerClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_ruler_dispose;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void
weft_ruler_init(WeftRuler *self)
{
    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    gtk_widget_set_size_request(GTK_WIDGET(self), -1, WEFT_RULER_HEIGHT);
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Ruler"), -1);
}

GtkWidget *
weft_ruler_new(WeftViewpoint *viewpoint)
{
    static const WeftTimeInputClass input = {on_click, .menu = WEFT_MENU_RULER};
    WeftRuler *self = g_object_new(WEFT_TYPE_RULER, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    weft_time_input_attach(GTK_WIDGET(self->easel), GTK_WIDGET(self), &input, viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
