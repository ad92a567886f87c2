#include "symbol-chooser.h"

#include "text.h"

#include <glib/gi18n.h>

/* The window owns its chooser, under this key. */
#define CHOOSER_KEY "weft-symbol-chooser"

static void
apply(GtkFileChooser *chooser, WeftSymbolChoices *choices)
{
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(chooser);

    for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        const char *path = g_file_peek_path(file);

        if (path != NULL && gtk_file_chooser_get_select_multiple(chooser))
            weft_symbol_choices_add(choices, path);
        else if (path != NULL)
            weft_symbol_choices_set_sysroot(choices, path);
    }
}

static void
on_response(GtkNativeDialog *chooser, int response, WeftSymbolChoices *choices)
{
    if (response == GTK_RESPONSE_ACCEPT)
        apply(GTK_FILE_CHOOSER(chooser), choices);
    g_object_set_data(G_OBJECT(gtk_native_dialog_get_transient_for(chooser)), CHOOSER_KEY, NULL);
}

static char *
dup_title(WeftSymbolChoiceKind kind, const char *wanted)
{
    if (wanted == NULL)
        return g_strdup(kind == WEFT_CHOOSE_SYMBOL_FILES     ? _("Add Binaries or Lists of Symbols")
                        : kind == WEFT_CHOOSE_SYMBOL_FOLDERS ? _("Add Folders of Symbols")
                                                             : _("Choose the Sysroot"));

    g_autofree char *base = g_path_get_basename(wanted);
    g_autofree char *name = weft_text_dup_printable(base);

    return g_strdup_printf(_("Locate %s or Its Debug File"), name);
}

void
weft_symbol_chooser_show(GtkWidget *widget, WeftSymbolChoices *choices, WeftSymbolChoiceKind kind, const char *wanted)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));

    if (g_object_get_data(G_OBJECT(window), CHOOSER_KEY) != NULL)
        return;

    g_autofree char *title = dup_title(kind, wanted);
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        title, window,
        kind == WEFT_CHOOSE_SYMBOL_FILES ? GTK_FILE_CHOOSER_ACTION_OPEN : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        _("_Use"), NULL);

    g_object_set_data_full(G_OBJECT(window), CHOOSER_KEY, chooser, g_object_unref);
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser), kind != WEFT_CHOOSE_SYSROOT);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_response), choices, 0);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
