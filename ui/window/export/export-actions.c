#include "export-actions.h"

#include "excerpt-dialog.h"
#include "export-dialog.h"
#include "exportable.h"

#include <glib/gi18n.h>

typedef struct {
    WeftDispatch *dispatch;
    WeftViewpoint *viewpoint;
    GSimpleActionGroup *actions; /* the window has them, for its menu, while the views show */
    GtkWidget *focused;          /* weak */
    GtkRoot *root;               /* while it is mapped */
} Exporter;

static void
on_focus_moved(Exporter *self)
{
    GtkWidget *view = weft_widget_find_exportable(gtk_root_get_focus(self->root));

    if (view != NULL)
        g_set_weak_pointer(&self->focused, view);
}

static void
on_map(Exporter *self)
{
    self->root = gtk_widget_get_root(GTK_WIDGET(self->dispatch));
    gtk_widget_insert_action_group(GTK_WIDGET(self->root), "export", G_ACTION_GROUP(self->actions));
    g_signal_connect_swapped(self->root, "notify::focus-widget", G_CALLBACK(on_focus_moved), self);
    on_focus_moved(self);
}

static void
on_unmap(Exporter *self)
{
    gtk_widget_insert_action_group(GTK_WIDGET(self->root), "export", NULL);
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->root), self);
}

/* An export is the work of another process, which finds a live session's events only once they are in the cache. */
static gboolean
refuses_as_live(const Exporter *self)
{
    gboolean is_live =
        weft_live_set_get_status(weft_document_get_live(weft_viewpoint_get_document(self->viewpoint))).is_running;

    if (is_live)
        weft_viewpoint_remark(self->viewpoint, _("To export, first stop the live session; its events stay"));
    return is_live;
}

static void
on_action(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    Exporter *self = data;

    if (refuses_as_live(self))
        return;

    const char *name = g_action_get_name(G_ACTION(action));
    guint current;
    g_autoptr(GPtrArray) recipes =
        weft_widget_dup_recipes(gtk_widget_get_parent(GTK_WIDGET(self->dispatch)), self->viewpoint,
                                g_str_has_suffix(name, "-all") ? NULL : self->focused, &current);

    if (recipes->len == 0) {
        weft_viewpoint_remark(self->viewpoint, _("No view or table is showing"));
        return;
    }

    const WeftRecipe *recipe = recipes->pdata[current];
    WeftExportStyle style = weft_export_style_for(recipe, GTK_WIDGET(self->dispatch));

    if (g_str_has_prefix(name, "save"))
        weft_export_dialog_present(self->dispatch, recipes, current);
    else if (g_str_has_prefix(name, "command"))
        weft_dispatch_copy_line(self->dispatch, recipe, &style);
    else
        weft_dispatch_send(self->dispatch, recipe, &style, NULL);
}

static void
on_save_trace(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Exporter *self = data;

    if (!refuses_as_live(self))
        weft_excerpt_dialog_present(self->dispatch, self->viewpoint);
}

static void
exporter_free(gpointer data)
{
    Exporter *self = data;

    g_clear_weak_pointer(&self->focused);
    g_object_unref(self->actions);
    g_object_unref(self->viewpoint);
    g_free(self);
}

void
weft_export_actions_attach(GtkBox *workbench, WeftViewpoint *viewpoint)
{
    static const GActionEntry entries[] = {
        {"save", on_action},    {"save-all", on_action},    {"copy", on_action},           {"copy-all", on_action},
        {"command", on_action}, {"command-all", on_action}, {"save-trace", on_save_trace},
    };
    Exporter *self = g_new(Exporter, 1);
    WeftDispatch *dispatch = weft_dispatch_new(viewpoint);

    gtk_box_append(workbench, GTK_WIDGET(dispatch));
    *self = (Exporter){dispatch, g_object_ref(viewpoint), g_simple_action_group_new()};
    g_object_set_data_full(G_OBJECT(dispatch), "weft-exporter", self, exporter_free);
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_swapped(dispatch, "map", G_CALLBACK(on_map), self);
    g_signal_connect_swapped(dispatch, "unmap", G_CALLBACK(on_unmap), self);
}
