#include "saved-settings.h"

#include "output-settings.h"

GHashTable *
weft_layout_dup_settings(const WeftNode *layout, const char *family)
{
    const WeftNode *saved = family != NULL ? weft_node_get(weft_node_get(layout, "settings"), family) : NULL;
    GHashTable *settings = weft_output_settings_new();

    for (guint i = 0; i < weft_node_count(saved); i++) {
        const WeftNode *member = weft_node_at(saved, i);

        if (member->key != NULL && member->text != NULL)
            weft_output_settings_take(settings, member->key, g_strdup(member->text));
    }
    return settings;
}

gboolean
weft_keeper_set_settings(WeftKeeper *self, const char *family, GHashTable *settings)
{
    g_autoptr(WeftNode) saved = weft_node_new(WEFT_JSON_OBJECT);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(settings), (GCompareFunc)strcmp);
    const WeftNode *old = weft_node_get(weft_node_get(weft_keeper_get_layout(self), "settings"), family);

    for (const GList *key = keys; key != NULL; key = key->next)
        weft_node_set_text(saved, key->data, g_hash_table_lookup(settings, key->data));
    if (old != NULL && weft_node_equal(old, saved))
        return FALSE;
    weft_node_put(weft_node_ensure(weft_keeper_edit_layout(self), "settings", WEFT_JSON_OBJECT), family,
                  g_steal_pointer(&saved));
    return TRUE;
}
