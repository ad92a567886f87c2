#include "cluster-dialog.h"

#include "cluster-actions.h"
#include "cluster/cluster-scheme.h"
#include "toolkit.h"
#include "widgets.h"

#include <glib/gi18n.h>

struct _WeftClusterDialog {
    AdwWindow parent;
    GtkWidget *workbench;
    GPtrArray *entries; /* one a parameter */

    GtkGrid *grid;
};

G_DEFINE_FINAL_TYPE(WeftClusterDialog, weft_cluster_dialog, ADW_TYPE_WINDOW)

static void
on_apply(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftClusterDialog *self = WEFT_CLUSTER_DIALOG(widget);
    g_autoptr(GHashTable) settings = weft_output_settings_new();

    for (guint i = 0; i < self->entries->len; i++) {
        g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->entries->pdata[i])));

        if (*text != '\0')
            weft_output_settings_take(settings, weft_cluster_parameters[i]->base.key, g_steal_pointer(&text));
    }
    weft_cluster_actions_apply(self->workbench, settings);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void
weft_cluster_dialog_finalize(GObject *object)
{
    g_ptr_array_unref(WEFT_CLUSTER_DIALOG(object)->entries);
    G_OBJECT_CLASS(weft_cluster_dialog_parent_class)->finalize(object);
}

static void
weft_cluster_dialog_class_init(WeftClusterDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_cluster_dialog_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/cluster/cluster-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftClusterDialog, grid);
    gtk_widget_class_install_action(widget_class, "dialog.apply", NULL, on_apply);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

/* Events go down the left, and the rest down the right. */
static void
add_entry(WeftClusterDialog *self, const WeftOutputParameter *parameter)
{
    int index = (int)self->entries->len;
    int column = index < WEFT_N_STEP_KINDS ? 0 : 2, row = 1 + (column == 0 ? index : index - WEFT_N_STEP_KINDS);
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "name", parameter->base.key, "placeholder-text",
                                    parameter->placeholder, "hexpand", TRUE, "activates-default", TRUE, NULL);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", _(parameter->base.description), "xalign", 1.0,
                                    "margin-start", column == 0 ? 0 : 14, "mnemonic-widget", entry, NULL);

    weft_widget_set_tooltip(label, parameter->base.key);
    gtk_grid_attach(self->grid, label, column, row, 1, 1);
    gtk_grid_attach(self->grid, entry, column + 1, row, 1, 1);
    g_ptr_array_add(self->entries, entry);
}

static void
weft_cluster_dialog_init(WeftClusterDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->entries = g_ptr_array_new();
    for (const WeftOutputParameter *const *each = weft_cluster_parameters; *each != NULL; each++)
        add_entry(self, *each);

    GtkWidget *hint =
        g_object_new(GTK_TYPE_LABEL, "label",
                     _("Name an event as “received”, “osd:*_recv” or “step[kind=recv]”, and several with "
                       "commas between them. Only those for receiving and answering are needed, and the "
                       "id, whose fields may be joined with “+”."),
                     "xalign", 0.0, "valign", GTK_ALIGN_END, "margin-start", 14, "max-width-chars", 1, NULL);

    gtk_widget_add_css_class(hint, "dim-label");
    gtk_grid_attach(self->grid, weft_label_wrap(hint), 2, WEFT_N_STEP_KINDS - 2, 2, 3);
}

void
weft_cluster_dialog_present(GtkWidget *workbench, GHashTable *settings)
{
    WeftClusterDialog *self =
        g_object_new(WEFT_TYPE_CLUSTER_DIALOG, "transient-for", gtk_widget_get_root(workbench), NULL);

    self->workbench = workbench;
    for (guint i = 0; i < self->entries->len; i++) {
        const char *text = g_hash_table_lookup(settings, weft_cluster_parameters[i]->base.key);

        gtk_editable_set_text(self->entries->pdata[i], text != NULL ? text : "");
    }
    g_signal_connect_object(workbench, "unrealize", G_CALLBACK(gtk_window_destroy), self, G_CONNECT_SWAPPED);
    weft_dialog_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(self->entries->pdata[WEFT_STEP_RECEIVED]);
}
