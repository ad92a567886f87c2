#include "workbench.h"

#include "drawer.h"
#include "held-keys.h"
#include "status-bar.h"
#include "text.h"
#include "time-area.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define DRAWER_SHARE 0.23
#define REMARK_SECONDS 3

struct _WeftWorkbench {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkWidget *time_area;
    GtkWidget *drawer;
    AdwToast *toast;
    gboolean is_banner_dismissed;
    gboolean had_views;
    gboolean is_drawer_placed;

    GtkWidget *banner;
    GtkLabel *banner_text;
    GtkButton *banner_button;
    AdwToastOverlay *toasts;
    GtkPaned *paned;
};

G_DEFINE_FINAL_TYPE(WeftWorkbench, weft_workbench, GTK_TYPE_BOX)

static const struct {
    const char *trigger, *action;
} shortcuts[] = {
    {"plus|equal|KP_Add", "view.zoom-in"},
    {"minus|KP_Subtract", "view.zoom-out"},
    {"Home", "view.show-all"},
    {"f|z", "view.fit"},
    {"Right|period", "view.next-state"},
    {"Left|comma", "view.previous-state"},
    {"bracketleft", "view.go-to-waker"},
    {"bracketright", "view.go-to-woken"},
    {"r", "view.select-interval"},
    {"Escape", "view.clear"},
    {"<Control>plus|<Control>equal", "view.taller-rows"},
    {"<Control>minus", "view.shorter-rows"},
    {"<Control>0", "view.normal-rows"},
    {"k", "view.chart-thread"},
    {"h", "view.hide-idle"},
    {"q", "view.drawer"},
    {"n", "win.find-next"},
    {"<Shift>n", "win.find-previous"},
};

/* With no view to show, the drawer takes all the room. */
static void
place_drawer(WeftWorkbench *self)
{
    int height = gtk_widget_get_height(GTK_WIDGET(self->paned));

    if (height == 0 || self->is_drawer_placed)
        return;
    self->is_drawer_placed = TRUE;
    gtk_paned_set_position(self->paned, self->had_views ? (int)(height * (1 - DRAWER_SHARE)) : 0);
}

static void
show_banner(WeftWorkbench *self, const char *text, const char *button, const char *action)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    gtk_label_set_text(self->banner_text, printable);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->banner_text), printable);
    gtk_button_set_label(self->banner_button, button);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->banner_button), action);
    gtk_widget_show(self->banner);
}

static void
update_banner(WeftWorkbench *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const GError *error = weft_document_get_error(document);
    const char *const *warnings = weft_experiment_get_warnings(weft_document_get_scene(document)->experiment);
    guint n_warnings = g_strv_length((char **)warnings);
    g_autofree char *text = NULL;

    if (error != NULL) {
        text = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                   ? g_strdup(_("Reading was cancelled. The shaded part is missing from all views and tables."))
                   : g_strdup_printf(_("Reading stopped early: %s"), error->message);
        show_banner(self, text, _("Read Again"), "win.reload");
    } else if (n_warnings > 0 && !self->is_banner_dismissed) {
        text = n_warnings > 1 ? g_strdup_printf(_("Show All %u"), n_warnings) : g_strdup(_("Show Summary"));
        show_banner(self, warnings[0], text, "workbench.show-summary");
    }
}

static void
on_dismiss(WeftWorkbench *self)
{
    self->is_banner_dismissed = TRUE;
    gtk_widget_hide(self->banner);
}

static void
on_change(WeftWorkbench *self, guint changes)
{
    gboolean shows_drawer = weft_viewpoint_get_state(self->viewpoint)->shows_drawer;

    if ((changes & WEFT_CHANGE_SCENE) != 0) {
        /* Views may yet come while it loads. */
        gboolean will_have_views = weft_scene_has_views(weft_viewpoint_get_scene(self->viewpoint)) ||
                                   weft_document_is_loading(weft_viewpoint_get_document(self->viewpoint));

        if (self->had_views != will_have_views)
            self->is_drawer_placed = FALSE;
        self->had_views = will_have_views;
        place_drawer(self);
        update_banner(self);
    }
    if (!shows_drawer && gtk_widget_get_focus_child(self->drawer) != NULL)
        gtk_widget_grab_focus(self->time_area);
    gtk_widget_set_visible(self->drawer, shows_drawer);
}

static void
on_remark(WeftWorkbench *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);

    if (self->toast != NULL)
        adw_toast_dismiss(self->toast);
    g_set_weak_pointer(&self->toast, adw_toast_new(markup));
    adw_toast_set_timeout(self->toast, REMARK_SECONDS);
    adw_toast_overlay_add_toast(self->toasts, self->toast);
}

static void
on_show_summary(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftWorkbench *self = WEFT_WORKBENCH(widget);

    weft_viewpoint_edit(self->viewpoint)->shows_drawer = TRUE;
    weft_viewpoint_commit(self->viewpoint);
    weft_drawer_show_page(WEFT_DRAWER(self->drawer), "summary");
}

static gboolean
weft_workbench_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(WEFT_WORKBENCH(widget)->time_area);
}

static void
on_focus_timeline(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    gtk_widget_grab_focus(widget);
}

static void
weft_workbench_finalize(GObject *object)
{
    WeftWorkbench *self = WEFT_WORKBENCH(object);

    g_clear_weak_pointer(&self->toast);
    g_object_unref(self->viewpoint);
    G_OBJECT_CLASS(weft_workbench_parent_class)->finalize(object);
}

static void
weft_workbench_class_init(WeftWorkbenchClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_workbench_finalize;
    widget_class->grab_focus = weft_workbench_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/workbench.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, banner);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, banner_text);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, banner_button);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, toasts);
    gtk_widget_class_bind_template_child(widget_class, WeftWorkbench, paned);
    gtk_widget_class_bind_template_callback(widget_class, on_dismiss);
    gtk_widget_class_bind_template_callback(widget_class, place_drawer);
    gtk_widget_class_install_action(widget_class, "workbench.show-summary", NULL, on_show_summary);
    gtk_widget_class_install_action(widget_class, "workbench.focus-timeline", NULL, on_focus_timeline);
    for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        g_autoptr(GtkShortcut) shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(shortcuts[i].trigger),
                                                           gtk_named_action_new(shortcuts[i].action));

        gtk_widget_class_add_shortcut(widget_class, shortcut);
    }
}

static void
weft_workbench_init(WeftWorkbench *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_workbench_new(WeftViewpoint *viewpoint)
{
    WeftWorkbench *self = g_object_new(WEFT_TYPE_WORKBENCH, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->time_area = weft_time_area_new(viewpoint);
    self->drawer = weft_drawer_new(viewpoint);
    gtk_paned_set_start_child(self->paned, self->time_area);
    gtk_paned_set_end_child(self->paned, self->drawer);
    gtk_box_append(GTK_BOX(self), weft_status_bar_new(viewpoint));
    weft_held_keys_attach(GTK_WIDGET(self), viewpoint);
    g_signal_connect_object(viewpoint, "remark", G_CALLBACK(on_remark), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_viewpoint_get_document(viewpoint), "progress", G_CALLBACK(update_banner), self,
                            G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
