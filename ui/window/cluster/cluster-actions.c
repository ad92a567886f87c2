#include "cluster-actions.h"

#include "cluster-dialog.h"
#include "cluster/cluster-outputs.h"
#include "drawer.h"
#include "workspace/arrangement.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

#define ACTIONS_KEY "weft-cluster-actions"

typedef struct {
    GtkWidget *workbench;
    WeftViewpoint *viewpoint;
    WeftDrawer *drawer;
} Actions;

static void
show(const Actions *self)
{
    WeftViewpoint *viewpoint = self->viewpoint;

    weft_document_choose(weft_viewpoint_get_document(viewpoint),
                         weft_viewpoint_find_verdict(viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_CLUSTER_ID)->output, TRUE);
    weft_viewpoint_edit(viewpoint)->shows_drawer = TRUE;
    weft_viewpoint_commit(viewpoint);
    weft_drawer_present(self->drawer,
                        weft_viewpoint_find_verdict(viewpoint, WEFT_OUTPUT_TABLE, WEFT_CLUSTER_FINDINGS_ID)->output,
                        FALSE);
}

void
weft_cluster_actions_apply(GtkWidget *workbench, GHashTable *settings)
{
    const Actions *self = g_object_get_data(G_OBJECT(workbench), ACTIONS_KEY);
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);

    if (weft_keeper_set_settings(weft_document_get_keeper(document), WEFT_CLUSTER_ID, settings))
        weft_document_update(document);
    show(self);
}

/* The nodes need the room of the views of single machines. */
static void
on_show(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;

    weft_arrangement_fold(weft_viewpoint_get_document(self->viewpoint), "resources", TRUE);
    weft_arrangement_fold(weft_viewpoint_get_document(self->viewpoint), "control-flow", TRUE);
    show(self);
}

static void
on_define(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    WeftKeeper *keeper = weft_document_get_keeper(weft_viewpoint_get_document(self->viewpoint));
    g_autoptr(GHashTable) settings = weft_layout_dup_settings(weft_keeper_get_layout(keeper), WEFT_CLUSTER_ID);

    weft_cluster_dialog_present(self->workbench, settings);
}

static void
free_actions(gpointer self)
{
    g_object_unref(((Actions *)self)->viewpoint);
    g_free(self);
}

void
weft_cluster_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint, GtkWidget *drawer)
{
    static const GActionEntry entries[] = {{"show", on_show}, {"define", on_define}};
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    Actions *self = g_memdup2(&(Actions){workbench, g_object_ref(viewpoint), WEFT_DRAWER(drawer)}, sizeof *self);

    g_object_set_data_full(G_OBJECT(workbench), ACTIONS_KEY, self, free_actions);
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(workbench, "cluster", G_ACTION_GROUP(actions));
}

GtkWidget *
weft_cluster_bar_new(void)
{
    GtkWidget *bar = g_object_new(GTK_TYPE_BOX, NULL);
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", _("The daemons’ events, with each node’s disk, network and scheduler"),
                     "xalign", 0.0, "hexpand", TRUE, "margin-start", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

    gtk_widget_add_css_class(bar, "page-bar");
    gtk_widget_add_css_class(label, "dim-label");
    gtk_box_append(GTK_BOX(bar), label);
    gtk_box_append(GTK_BOX(bar),
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Define…"), "name", "cluster.define", "action-name",
                                "cluster.define", "has-frame", FALSE, "focus-on-click", FALSE, NULL));
    return bar;
}
