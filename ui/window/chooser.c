#include "chooser.h"

#include "text.h"
#include "turns.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define CHOOSER_KEY "weft-chooser"
#define ACTION_KEY "weft-action"

GStrv
weft_files_dup_paths(const GSList *files)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (; files != NULL; files = files->next) {
        g_autofree char *uri = g_file_get_uri(files->data);

        g_strv_builder_add(paths, g_file_peek_path(files->data) != NULL ? g_file_peek_path(files->data) : uri);
    }
    return g_strv_builder_end(paths);
}

static void
pass_on(GtkWidget *widget, int response, GtkNativeDialog *chooser)
{
    if (response != GTK_RESPONSE_ACCEPT)
        return;

    g_autoptr(GListModel) chosen = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(chooser));
    g_autoslist(GFile) files = NULL;

    for (guint i = g_list_model_get_n_items(chosen); i-- > 0;)
        files = g_slist_prepend(files, g_list_model_get_item(chosen, i));

    g_auto(GStrv) paths = weft_files_dup_paths(files);

    if (paths[0] != NULL)
        gtk_widget_activate_action(widget, g_object_get_data(G_OBJECT(chooser), ACTION_KEY), "^aay", paths);
}

static void
drop_chooser(GObject *window)
{
    g_object_set_data(window, CHOOSER_KEY, NULL);
}

static gboolean
show_chooser(GtkNativeDialog *chooser)
{
    gtk_native_dialog_show(chooser);
    return G_SOURCE_REMOVE;
}

void
weft_chooser_show(GtkWidget *widget, const WeftChoice *choice)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));

    if (g_object_get_data(G_OBJECT(window), CHOOSER_KEY) != NULL)
        return;

    GtkFileChooserNative *native = gtk_file_chooser_native_new(choice->title, window, choice->kind, NULL, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(native);

    g_object_set_data_full(G_OBJECT(window), CHOOSER_KEY, native, g_object_unref);
    g_object_set_data_full(G_OBJECT(native), ACTION_KEY, g_strdup(choice->action), g_free);
    if (choice->suffix != NULL) {
        g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();

        gtk_file_filter_set_name(filter, choice->suffix_title);
        gtk_file_filter_add_suffix(filter, choice->suffix);
        gtk_file_chooser_add_filter(chooser, filter);
    }
    if (choice->suggestion != NULL) {
        g_autofree char *name = g_filename_display_basename(choice->suggestion);
        g_autofree char *folder_path = g_path_get_dirname(choice->suggestion);
        g_autoptr(GFile) folder = g_file_new_for_path(folder_path);

        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
        gtk_file_chooser_set_current_name(chooser, name);
    }
    gtk_file_chooser_set_select_multiple(chooser, choice->takes_several);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(native), TRUE);
    g_signal_connect_object(native, "response", G_CALLBACK(pass_on), widget, G_CONNECT_SWAPPED);
    g_signal_connect_object(native, "response", G_CALLBACK(drop_chooser), window, G_CONNECT_SWAPPED);

    /* Without a portal, building it and showing it each take several frames' time. */
    weft_take_turn(G_PRIORITY_DEFAULT, G_CALLBACK(show_chooser), G_OBJECT(native));
}

void
weft_complain(GtkWindow *window, const char *heading, const char *cause)
{
    g_autofree char *printable = weft_text_dup_printable(cause);
    GtkWidget *dialog = adw_message_dialog_new(window, heading, printable);

    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}
