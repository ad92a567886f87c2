#include "settings-bar.h"

#include "kernel/thread-choice.h"
#include "toolkit.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

#define MIN_CHARS 4
#define CHARS_OF_NAME 12

struct _WeftSettingsBar {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    const char *family; /* interned */
};

G_DEFINE_FINAL_TYPE(WeftSettingsBar, weft_settings_bar, GTK_TYPE_BOX)

/* Enter in one entry takes them all, so that no value shows that is not in force. */
static void
apply(WeftSettingsBar *self)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    WeftKeeper *keeper = weft_document_get_keeper(document);
    g_autoptr(GHashTable) settings = weft_layout_dup_settings(weft_keeper_get_layout(keeper), self->family);

    for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self)); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        g_autofree char *text =
            GTK_IS_ENTRY(child) ? g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(child)))) : NULL;

        if (text != NULL && *text != '\0')
            weft_output_settings_take(settings, gtk_widget_get_name(child), g_steal_pointer(&text));
        else if (text != NULL)
            g_hash_table_remove(settings, gtk_widget_get_name(child));
    }
    if (weft_keeper_set_settings(keeper, self->family, settings))
        weft_document_update(document);
}

static void
weft_settings_bar_finalize(GObject *object)
{
    g_object_unref(WEFT_SETTINGS_BAR(object)->viewpoint);
    G_OBJECT_CLASS(weft_settings_bar_parent_class)->finalize(object);
}

static void
weft_settings_bar_class_init(WeftSettingsBarClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_settings_bar_finalize;
}

static void
weft_settings_bar_init(WeftSettingsBar *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "page-bar");
    gtk_box_set_spacing(GTK_BOX(self), 4);
}

static void
add_entry(WeftSettingsBar *self, const WeftOutputParameter *parameter, const char *value)
{
    const char *hint = parameter->placeholder;
    const char *example = hint != NULL && *hint != '\0' ? _(hint) : hint;
    int n_chars = example != NULL ? (int)g_utf8_strlen(example, -1) : 0;
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "name", parameter->base.key, "text", value != NULL ? value : "",
                     "placeholder-text", example, "width-chars", MAX(n_chars - 1, MIN_CHARS), "max-width-chars",
                     example != NULL ? MAX(n_chars, MIN_CHARS) + 2 : CHARS_OF_NAME, NULL);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", _(parameter->base.description), "mnemonic-widget", entry,
                                    "margin-start", 4, NULL);
    g_autofree char *tooltip = g_strdup_printf(_("The setting “%s”; Enter applies it"), parameter->base.key);

    weft_widget_set_tooltip(entry, tooltip);
    gtk_box_append(GTK_BOX(self), label);
    gtk_box_append(GTK_BOX(self), entry);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(apply), self);
}

GtkWidget *
weft_settings_bar_new(WeftViewpoint *viewpoint, const WeftOutput *output)
{
    WeftSettingsBar *self = g_object_new(WEFT_TYPE_SETTINGS_BAR, NULL);
    WeftKeeper *keeper = weft_document_get_keeper(weft_viewpoint_get_document(viewpoint));
    g_autoptr(GHashTable) settings = weft_layout_dup_settings(weft_keeper_get_layout(keeper), output->family);
    gboolean has_hosts = weft_experiment_get_n_hosts(weft_viewpoint_get_scene(viewpoint)->experiment) > 1;

    self->viewpoint = g_object_ref(viewpoint);
    self->family = g_intern_string(output->family);
    for (const WeftOutputParameter *const *each = output->parameters; *each != NULL; each++) {
        const char *value = g_hash_table_lookup(settings, (*each)->base.key);

        if (!(*each)->is_needed && (*each != &weft_host_parameter || has_hosts || value != NULL))
            add_entry(self, *each, value);
    }
    return GTK_WIDGET(self);
}
