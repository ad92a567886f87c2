#include "templates.h"

#include <glib/gi18n.h>

static const struct {
    const char *kind, *title;
} templates[] = {
    {"timeline", N_("States on a Timeline")},
    {"segments", N_("Pattern with Segments")},
    {"chart", N_("XY Chart")},
    {"stack", N_("Call Stack")},
};

GMenuModel *
weft_templates_new_menu(void)
{
    GMenu *menu = g_menu_new();

    for (gsize i = 0; i < G_N_ELEMENTS(templates); i++) {
        g_autofree char *action = g_strconcat("win.new-analysis::", templates[i].kind, NULL);

        g_menu_append(menu, _(templates[i].title), action);
    }
    return G_MENU_MODEL(menu);
}

char *
weft_template_dup_path(const char *kind, const WeftShelf *shelf)
{
    g_autofree char *folder = weft_xml_registry_dup_user_folder();

    for (guint number = 1;; number++) {
        g_autofree char *id = number > 1 ? g_strdup_printf("my-%s-%u", kind, number) : g_strdup_printf("my-%s", kind);
        g_autofree char *name = g_strconcat(id, ".xml", NULL);
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (weft_shelf_find(shelf, path) == NULL && weft_catalog_find_analysis(shelf->catalog, id) == NULL)
            return g_steal_pointer(&path);
    }
}

char *
weft_template_dup_text(const char *kind, const char *path)
{
    g_autofree char *resource = g_strdup_printf("/org/weft/Weft/authoring/templates/%s.xml", kind);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_autofree char *id = g_path_get_basename(path);

    if (bytes == NULL)
        return NULL;

    GString *text = g_string_new(g_bytes_get_data(bytes, NULL));

    *strrchr(id, '.') = '\0';
    g_string_replace(text, "TEMPLATE", id, 0);
    return g_string_free(text, FALSE);
}
