#include "live-dialog.h"

#include "live-address.h"

#include <adwaita.h>
#include <glib/gi18n.h>

static char *
dup_address(AdwMessageDialog *dialog)
{
    g_autofree char *typed =
        g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog)))));

    return g_strconcat(weft_path_is_live(typed) ? "" : "net://", typed, NULL);
}

static void
on_changed(AdwMessageDialog *dialog)
{
    g_autofree char *text = dup_address(dialog);
    WeftLiveAddress address;

    adw_message_dialog_set_response_enabled(dialog, "open", weft_live_address_parse(&address, text, NULL));
    weft_live_address_clear(&address);
}

static void
on_open(AdwMessageDialog *dialog, G_GNUC_UNUSED const char *response, GtkWidget *window)
{
    g_autofree char *text = dup_address(dialog);

    gtk_widget_activate_action(window, "win.open-paths", "^aay", (const char *[]){text, NULL});
}

void
weft_live_dialog_present(GtkWindow *window)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        window, _("Open a Live Session"),
        _("The session is one made with “lttng create --live”. HOST runs lttng-relayd, and TARGET is the host name of "
          "the traced machine.")));
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "net://HOST/host/TARGET/SESSION",
                                    "activates-default", TRUE, "width-chars", 44, NULL);

    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Address"), -1);
    adw_message_dialog_set_extra_child(dialog, entry);
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "open", _("_Open"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "open", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "open");
    g_signal_connect_object(entry, "changed", G_CALLBACK(on_changed), dialog, G_CONNECT_SWAPPED);
    g_signal_connect_object(dialog, "response::open", G_CALLBACK(on_open), window, 0);
    on_changed(dialog);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
}
