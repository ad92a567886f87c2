#include "opening.h"

WeftOpening *
weft_opening_new(const char *const *paths, WeftShelver *shelver, GError **error)
{
    WeftKeeper *keeper = weft_keeper_open(paths, error);

    if (keeper == NULL)
        return NULL;

    g_auto(GStrv) files = weft_node_dup_texts(weft_node_get(weft_keeper_get_workspace(keeper)->root, "xml"));
    g_autoptr(GStrvBuilder) present = g_strv_builder_new(), lost = g_strv_builder_new();
    WeftOpening *self = g_new(WeftOpening, 1);

    for (char **file = files; *file != NULL; file++)
        g_strv_builder_add(g_file_test(*file, G_FILE_TEST_EXISTS) ? present : lost, *file);

    g_auto(GStrv) lent = g_strv_builder_end(present);

    *self = (WeftOpening){keeper, g_strv_builder_end(lost), weft_shelver_lend(shelver, (const char *const *)lent)};
    return self;
}

void
weft_opening_free(WeftOpening *self)
{
    g_object_unref(self->keeper);
    g_strfreev(self->lost_files);
    g_free(self);
}
