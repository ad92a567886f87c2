#include "symbol-chooser.h"

#include "chooser.h"
#include "text.h"

#include <glib/gi18n.h>

static void
on_chosen(GSimpleAction *action, GVariant *parameter, gpointer choices)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(parameter, NULL);

    for (const char **path = paths; *path != NULL; path++) {
        if (g_str_equal(g_action_get_name(G_ACTION(action)), "add"))
            weft_symbol_choices_add(choices, *path);
        else
            weft_symbol_choices_set_sysroot(choices, *path);
    }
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
    static const GActionEntry entries[] = {{"add", on_chosen, "aay"}, {"set-sysroot", on_chosen, "aay"}};
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_autofree char *title = dup_title(kind, wanted);
    WeftChoice choice = {
        title,
        kind == WEFT_CHOOSE_SYMBOL_FILES ? GTK_FILE_CHOOSER_ACTION_OPEN : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        kind == WEFT_CHOOSE_SYSROOT ? "chosen-symbols.set-sysroot" : "chosen-symbols.add",
        kind != WEFT_CHOOSE_SYSROOT,
    };

    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), choices);
    gtk_widget_insert_action_group(widget, "chosen-symbols", G_ACTION_GROUP(actions));
    weft_chooser_show(widget, &choice);
}
