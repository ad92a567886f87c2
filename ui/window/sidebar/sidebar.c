#include "sidebar.h"

#include "adjustment.h"
#include "bookmark-list.h"
#include "chooser.h"
#include "machine-list.h"
#include "trace-list.h"
#include "view-list.h"

#include <glib/gi18n.h>

#define WIDTH 232
#define VIEWPOINT_KEY "weft-viewpoint"

static gboolean
on_drop(GtkWidget *sidebar, const GValue *value)
{
    g_auto(GStrv) paths = weft_files_dup_paths(g_value_get_boxed(value));

    return paths[0] != NULL && gtk_widget_activate_action(sidebar, "workspace.add-paths", "^aay", paths);
}

static void
on_change(GtkWidget *sidebar, G_GNUC_UNUSED guint changes)
{
    gboolean shows = weft_viewpoint_get_state(g_object_get_data(G_OBJECT(sidebar), VIEWPOINT_KEY))->shows_sidebar;

    if (!shows && gtk_widget_get_focus_child(sidebar) != NULL)
        gtk_widget_activate_action(sidebar, "workbench.focus-timeline", NULL);
    gtk_widget_set_visible(sidebar, shows);
}

/* Only the sidebar shows these, and they change every result. */
static void
remark_on_adjustments(WeftViewpoint *viewpoint)
{
    WeftKeeper *keeper = weft_document_get_keeper(weft_viewpoint_get_document(viewpoint));
    g_autoptr(GArray) adjustments = weft_workspace_dup_adjustments(weft_keeper_get_workspace(keeper));

    for (guint i = 0; i < adjustments->len; i++) {
        const WeftAdjustment *one = &g_array_index(adjustments, WeftAdjustment, i);

        if (one->shift_ns != 0 || one->is_left_out) {
            weft_viewpoint_remark(viewpoint, _("Some traces are shifted or left out; the sidebar (F9) shows which"));
            return;
        }
    }
}

GtkWidget *
weft_sidebar_new(WeftViewpoint *viewpoint)
{
    WeftDocument *document = weft_viewpoint_get_document(viewpoint);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    GtkWidget *sidebar =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "name", "sidebar", "hscrollbar-policy", GTK_POLICY_NEVER,
                     "width-request", WIDTH, "hexpand", FALSE, "focusable", FALSE, "child", box, NULL);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

    gtk_widget_add_css_class(sidebar, "side-panel");
    gtk_accessible_update_property(GTK_ACCESSIBLE(sidebar), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Sidebar"), -1);
    gtk_viewport_set_scroll_to_focus(GTK_VIEWPORT(gtk_widget_get_parent(GTK_WIDGET(box))), TRUE);
    gtk_box_append(box, weft_machine_list_new(viewpoint));
    gtk_box_append(box, weft_trace_list_new(viewpoint));
    gtk_box_append(box, weft_bookmark_list_new(viewpoint));
    gtk_box_append(box, weft_view_list_new(document));
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), sidebar);
    gtk_widget_add_controller(sidebar, GTK_EVENT_CONTROLLER(target));
    g_object_set_data_full(G_OBJECT(sidebar), VIEWPOINT_KEY, g_object_ref(viewpoint), g_object_unref);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), sidebar);
    if (!gtk_widget_get_visible(sidebar))
        remark_on_adjustments(viewpoint);
    return sidebar;
}
