#include "run-pane.h"

#include "access/key-actions.h"
#include "commands.h"
#include "export/exportable.h"
#include "held-keys.h"
#include "path-actions.h"
#include "status-bar.h"
#include "text.h"
#include "time-area.h"
#include "toolkit.h"
#include "units.h"
#include "view-actions.h"

#include <glib/gi18n.h>

struct _WeftRunPane {
    GtkBox parent;
    WeftRunPair *pair;
    GtkWidget *time_area; /* once there is a scene */

    GtkLabel *before;
    GtkLabel *after;
    GtkLabel *note;
    GtkLabel *message;
};

G_DEFINE_FINAL_TYPE(WeftRunPane, weft_run_pane, GTK_TYPE_BOX)

static void
name_side(WeftRunPane *self, WeftSide side)
{
    g_autofree char *name = weft_run_pair_dup_name(self->pair, side);
    g_autofree char *length = weft_format_duration(weft_range_length(weft_run_pair_get_range(self->pair, side)));
    g_autofree char *markup = g_markup_printf_escaped("<b>%s %s</b>  %s · %s", side == WEFT_BEFORE ? "↑" : "↓",
                                                      side == WEFT_BEFORE ? _("Before") : _("After"), name, length);

    gtk_label_set_markup(side == WEFT_BEFORE ? self->before : self->after, markup);
}

/* What there is to say of the load, or NULL. */
static char *
dup_news(WeftDocument *document)
{
    const GError *error = weft_document_get_error(document);
    const WeftScene *scene = weft_document_get_scene(document);

    if (weft_document_is_loading(document) || weft_document_is_updating(document))
        return weft_progress_dup_text(weft_document_get_progress(document));
    if (error != NULL)
        return weft_text_dup_printable(error->message);

    const char *warning = scene != NULL ? weft_experiment_get_warnings(scene->experiment)[0] : NULL;

    return warning != NULL ? weft_text_dup_printable(warning) : NULL;
}

static void
on_focus_entered(WeftRunPane *self)
{
    weft_run_pair_turn_to(self->pair, WEFT_AFTER);
}

static void
add_views(WeftRunPane *self, WeftViewpoint *viewpoint)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autoptr(GSimpleActionGroup) actions = weft_view_actions_new(viewpoint);

    gtk_widget_insert_action_group(widget, "view", G_ACTION_GROUP(actions));
    weft_held_keys_attach(widget, viewpoint);
    weft_key_actions_attach_to_part(widget, viewpoint);
    weft_path_actions_attach(widget, viewpoint, NULL);
    weft_widget_export_from(widget, viewpoint);
    self->time_area = weft_time_area_new(viewpoint);
    weft_time_area_lend_actions(WEFT_TIME_AREA(self->time_area), viewpoint, widget);
    gtk_widget_hide(GTK_WIDGET(self->message));
    gtk_box_append(GTK_BOX(self), self->time_area);
}

static void
update(WeftRunPane *self)
{
    WeftDocument *document = weft_run_pair_get_document(self->pair, WEFT_AFTER);
    WeftViewpoint *viewpoint = weft_run_pair_get_viewpoint(self->pair, WEFT_AFTER);
    g_autofree char *news = document != NULL ? dup_news(document) : NULL;

    if (viewpoint == NULL) {
        gtk_label_set_text(self->message, news != NULL ? news : "");
        return;
    }
    if (self->time_area == NULL)
        add_views(self, viewpoint);
    name_side(self, WEFT_BEFORE);
    name_side(self, WEFT_AFTER);
    gtk_label_set_text(self->note, news != NULL ? news : "");
    weft_widget_set_tooltip(GTK_WIDGET(self->note), news);
}

static gboolean
weft_run_pane_grab_focus(GtkWidget *widget)
{
    return WEFT_RUN_PANE(widget)->time_area != NULL && gtk_widget_grab_focus(WEFT_RUN_PANE(widget)->time_area);
}

static void
weft_run_pane_finalize(GObject *object)
{
    g_object_unref(WEFT_RUN_PANE(object)->pair);
    G_OBJECT_CLASS(weft_run_pane_parent_class)->finalize(object);
}

static void
weft_run_pane_class_init(WeftRunPaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_run_pane_finalize;
    widget_class->grab_focus = weft_run_pane_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/compare/run-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftRunPane, before);
    gtk_widget_class_bind_template_child(widget_class, WeftRunPane, after);
    gtk_widget_class_bind_template_child(widget_class, WeftRunPane, note);
    gtk_widget_class_bind_template_child(widget_class, WeftRunPane, message);
    weft_commands_bind(widget_class, 0);
}

static void
weft_run_pane_init(WeftRunPane *self)
{
    GtkEventController *focus = gtk_event_controller_focus_new();

    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_swapped(focus, "enter", G_CALLBACK(on_focus_entered), self);
    gtk_widget_add_controller(GTK_WIDGET(self), focus);
}

GtkWidget *
weft_run_pane_new(WeftRunPair *pair)
{
    WeftRunPane *self = g_object_new(WEFT_TYPE_RUN_PANE, "name", "after", NULL);

    self->pair = g_object_ref(pair);
    g_signal_connect_object(pair, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(pair, "asked", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
    return GTK_WIDGET(self);
}
