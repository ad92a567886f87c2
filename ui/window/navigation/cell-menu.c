#include "cell-menu.h"

#include "commands.h"

#include <glib/gi18n.h>

#define MAX_LABEL_LENGTH 60
#define MAX_UNNESTED_TESTS 2
#define MAX_TESTS 24

/* Takes @target. */
static void
add_item(GMenu *menu, const char *text, const char *action, GVariant *target)
{
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_LABEL_LENGTH));
    g_autoptr(GString) label = g_string_new(start);

    g_string_append(label, label->len < strlen(text) ? "…" : "");
    g_string_replace(label, "_", "__", 0);

    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);

    g_menu_item_set_action_and_target_value(item, action, target);
    g_menu_append_item(menu, item);
}

static void
add_tests(GMenu *menu, const GPtrArray *tests, gboolean leaves_out)
{
    g_autoptr(GMenu) nested = tests->len > MAX_UNNESTED_TESTS ? g_menu_new() : NULL;

    for (guint i = 0; i < MIN(tests->len, MAX_TESTS); i++) {
        const char *test = tests->pdata[i];
        g_autofree char *filter = g_strdup_printf(leaves_out ? "!(%s)" : "%s", test);
        g_autofree char *label = g_strdup_printf(leaves_out ? _("Leave Out %s") : _("Only %s"), test);

        add_item(nested != NULL ? nested : menu, nested != NULL ? test : label, "view.narrow-filter",
                 g_variant_new_string(filter));
    }
    if (nested != NULL)
        g_menu_append_submenu(menu, leaves_out ? _("Leave Out") : _("Only"), G_MENU_MODEL(nested));
}

/* Its own items are in no section, since GTK 4.8 never frees a section that it has shown. */
GMenu *
weft_cell_menu_new(const WeftGridFrame *frame, const GPtrArray *tests)
{
    GMenu *menu = g_menu_new();
    g_autoptr(GMenu) columns = g_menu_new();

    add_tests(menu, tests, FALSE);
    add_tests(menu, tests, TRUE);
    for (guint i = 0; i < frame->n_columns; i++)
        add_item(columns, frame->columns[i].title, "grid.sort", g_variant_new_int32((int)i));
    g_menu_append_submenu(menu, _("Sort By"), G_MENU_MODEL(columns));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(weft_commands_get_menu(WEFT_MENU_TABLE)));
    return menu;
}
