#include "grouping-bar.h"

#include "output-settings.h"
#include "segments/segment-outputs.h"
#include "text.h"
#include "widgets.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

struct _WeftGroupingBar {
    GtkBox parent;
    WeftKeeper *keeper;
    const char *family; /* interned */
    GtkWidget *buttons;
    GStrv columns;
};

G_DEFINE_FINAL_TYPE(WeftGroupingBar, weft_grouping_bar, GTK_TYPE_BOX)

static guint changed_signal;

static GHashTable *
dup_settings(WeftGroupingBar *self)
{
    return weft_layout_dup_settings(weft_keeper_get_layout(self->keeper), self->family);
}

static void
on_toggled(WeftGroupingBar *self, GtkToggleButton *button)
{
    g_autoptr(GHashTable) settings = dup_settings(self);

    weft_output_settings_take(settings, WEFT_BY_KEY, g_strdup(gtk_widget_get_name(GTK_WIDGET(button))));
    if (gtk_toggle_button_get_active(button) && weft_keeper_set_settings(self->keeper, self->family, settings))
        g_signal_emit(self, changed_signal, 0);
}

void
weft_grouping_bar_offer(WeftGroupingBar *self, const char *const *columns)
{
    if (self->columns != NULL && g_strv_equal((const char *const *)self->columns, columns))
        return;

    g_autoptr(GHashTable) settings = dup_settings(self);
    const char *chosen = g_hash_table_lookup(settings, WEFT_BY_KEY);

    g_strfreev(self->columns);
    self->columns = g_strdupv((GStrv)columns);
    weft_remove_children(GTK_BOX(self->buttons));
    for (const char *const *column = columns; *column != NULL; column++) {
        /* Hardly two rows would share a group. */
        if (g_str_has_suffix(*column, "_ns") && g_strcmp0(*column, chosen) != 0)
            continue;

        g_autofree char *label = weft_text_dup_printable(*column);
        GtkWidget *button = g_object_new(
            GTK_TYPE_TOGGLE_BUTTON, "label", label, "name", *column, "group", gtk_widget_get_first_child(self->buttons),
            "active", g_str_equal(*column, chosen != NULL ? chosen : *columns), "has-frame", FALSE, NULL);

        gtk_box_append(GTK_BOX(self->buttons), button);
        g_signal_connect_object(button, "toggled", G_CALLBACK(on_toggled), self, G_CONNECT_SWAPPED);
    }
}

static void
weft_grouping_bar_finalize(GObject *object)
{
    g_object_unref(WEFT_GROUPING_BAR(object)->keeper);
    g_strfreev(WEFT_GROUPING_BAR(object)->columns);
    G_OBJECT_CLASS(weft_grouping_bar_parent_class)->finalize(object);
}

static void
weft_grouping_bar_class_init(WeftGroupingBarClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_grouping_bar_finalize;
    changed_signal =
        g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_grouping_bar_init(WeftGroupingBar *self)
{
    self->buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_add_css_class(GTK_WIDGET(self), "grouping");
    gtk_box_append(GTK_BOX(self), gtk_label_new(_("Group by")));
    gtk_box_append(GTK_BOX(self),
                   g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->buttons, "hexpand", TRUE, "hscrollbar-policy",
                                GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_NEVER, NULL));
}

WeftGroupingBar *
weft_grouping_bar_new(WeftViewpoint *viewpoint, const char *family)
{
    WeftGroupingBar *self = g_object_new(WEFT_TYPE_GROUPING_BAR, NULL);

    self->keeper = g_object_ref(weft_document_get_keeper(weft_viewpoint_get_document(viewpoint)));
    self->family = g_intern_string(family);
    return self;
}
