#include "live-bar.h"

#include "units.h"

#include <glib/gi18n.h>

struct _WeftLiveBar {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GSimpleActionGroup *actions;
    GtkWidget *lamp;
    GtkWidget *label;
    GtkWidget *buttons;
    GtkWidget *pause;
};

G_DEFINE_FINAL_TYPE(WeftLiveBar, weft_live_bar, GTK_TYPE_BOX)

static WeftLiveSet *
get_live(WeftLiveBar *self)
{
    return weft_document_get_live(weft_viewpoint_get_document(self->viewpoint));
}

static char *
dup_text(const WeftLiveStatus *status, guint64 n_shown)
{
    g_autofree char *count =
        weft_format_count(status->n_events - (status->is_paused ? MIN(n_shown, status->n_events) : 0));

    if (!status->is_running)
        return g_strdup(status->has_trouble ? _("Connection lost") : _("No longer live"));
    return g_strdup_printf(status->is_paused ? _("Paused, events waiting: %s") : _("Live, events: %s"), count);
}

static void
enable(WeftLiveBar *self, const char *name, gboolean is_enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name)),
                                is_enabled);
}

static void
update(WeftLiveBar *self)
{
    WeftLiveStatus status = weft_live_set_get_status(get_live(self));
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    g_autofree char *text =
        dup_text(&status, weft_experiment_get_n_events(weft_viewpoint_get_scene(self->viewpoint)->experiment));
    const char *colour = !status.is_running ? "dim-label" : status.is_paused ? "warning" : "success";

    gtk_widget_set_visible(GTK_WIDGET(self), status.n_sessions > 0);
    gtk_widget_set_visible(self->buttons, status.is_running);
    if (!gtk_widget_has_css_class(self->lamp, colour))
        gtk_widget_set_css_classes(self->lamp, (const char *[]){colour, NULL});
    gtk_label_set_text(GTK_LABEL(self->label), text);
    gtk_button_set_label(GTK_BUTTON(self->pause), status.is_paused ? _("Resume") : _("Pause"));
    enable(self, "follow", status.is_running && (status.is_paused || model->visible.end_ns < model->extent.end_ns));
    enable(self, "pause", status.is_running);
    enable(self, "stop", status.is_running);
}

static void
on_action(WeftLiveBar *self, G_GNUC_UNUSED GVariant *parameter, GAction *action)
{
    const char *name = g_action_get_name(action);

    if (g_str_equal(name, "stop"))
        weft_live_set_stop(get_live(self));
    else
        weft_live_set_pause(get_live(self),
                            g_str_equal(name, "pause") && !weft_live_set_get_status(get_live(self)).is_paused);
    if (g_str_equal(name, "follow")) {
        WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;

        weft_view_model_reveal(model, model->extent.end_ns);
        weft_viewpoint_commit(self->viewpoint);
    }
    update(self);
}

static void
on_change(WeftLiveBar *self, guint changes)
{
    if ((changes & WEFT_CHANGE_VISIBLE) != 0)
        update(self);
}

static void
weft_live_bar_finalize(GObject *object)
{
    g_object_unref(WEFT_LIVE_BAR(object)->actions);
    g_object_unref(WEFT_LIVE_BAR(object)->viewpoint);
    G_OBJECT_CLASS(weft_live_bar_parent_class)->finalize(object);
}

static void
weft_live_bar_class_init(WeftLiveBarClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_live_bar_finalize;
}

static GtkWidget *
add_button(WeftLiveBar *self, const char *name, const char *label, const char *tooltip)
{
    g_autoptr(GSimpleAction) action = g_simple_action_new(name, NULL);
    g_autofree char *action_name = g_strconcat("live.", name, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "name", action_name, "label", label, "tooltip-text", tooltip,
                                     "action-name", action_name, "focus-on-click", FALSE, NULL);

    g_signal_connect_object(action, "activate", G_CALLBACK(on_action), self, G_CONNECT_SWAPPED);
    g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
    gtk_box_append(GTK_BOX(self->buttons), button);
    return button;
}

static void
weft_live_bar_init(WeftLiveBar *self)
{
    self->actions = g_simple_action_group_new();
    self->lamp = g_object_new(GTK_TYPE_LABEL, "label", "●", "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    self->label = g_object_new(GTK_TYPE_LABEL, "name", "live", "margin-end", 6, NULL);
    self->buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    gtk_box_set_spacing(GTK_BOX(self), 4);
    gtk_box_append(GTK_BOX(self), self->lamp);
    gtk_box_append(GTK_BOX(self), self->label);
    gtk_box_append(GTK_BOX(self), self->buttons);
    add_button(self, "follow", _("Follow"), _("Go to the end, and stay there"));
    self->pause = add_button(self, "pause", "", _("Hold the views still; events are received all the same"));
    add_button(self, "stop", _("Stop"), _("Disconnect, and keep what has arrived"));
}

GtkWidget *
weft_live_bar_new(WeftViewpoint *viewpoint, GtkWidget *owner)
{
    WeftLiveBar *self = g_object_new(WEFT_TYPE_LIVE_BAR, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    gtk_widget_insert_action_group(owner, "live", G_ACTION_GROUP(self->actions));
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "progress", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
