#include "workspace-logs.h"

#include "adjustment.h"

static GStrv
dup_pairs(const WeftNode *entry)
{
    const WeftNode *log = weft_node_get(entry, "log");
    GStrv pairs = g_new0(char *, weft_node_count(log) + 1);

    for (guint i = 0; i < weft_node_count(log); i++)
        pairs[i] = g_strconcat(weft_node_at(log, i)->key, "=", weft_node_at(log, i)->text, NULL);
    return pairs;
}

GPtrArray *
weft_workspace_dup_log_settings(const WeftWorkspace *self)
{
    const WeftNode *traces = weft_node_get(self->root, "traces");
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

    for (guint i = 0; i < weft_node_count(traces); i++)
        g_ptr_array_add(all, dup_pairs(weft_node_at(traces, i)));
    return all;
}

/* A folder does not count: logs in one are passed over. */
static WeftNode *
find_entry(const WeftWorkspace *self, const char *path)
{
    const WeftNode *traces = weft_node_get(self->root, "traces");

    for (guint i = weft_node_count(traces); i-- > 0;) {
        const char *own = weft_node_get_text(weft_node_at(traces, i), "path", "");
        const char *rest = weft_path_get_below(path, own);

        if (rest != NULL && (*rest == '\0' || !g_file_test(own, G_FILE_TEST_IS_DIR)))
            return weft_node_at(traces, i);
    }
    return NULL;
}

GStrv
weft_workspace_dup_log(const WeftWorkspace *self, const char *path)
{
    return dup_pairs(find_entry(self, path));
}

void
weft_workspace_set_log(WeftWorkspace *self, const char *path, const char *const *settings)
{
    WeftNode *entry = find_entry(self, path);
    g_autoptr(WeftNode) log = weft_node_new(WEFT_JSON_OBJECT);

    if (entry == NULL) {
        entry =
            weft_node_append(weft_node_ensure(self->root, "traces", WEFT_JSON_ARRAY), weft_node_new(WEFT_JSON_OBJECT));
        weft_node_set_text(entry, "path", path);
    }
    for (; *settings != NULL; settings++) {
        g_auto(GStrv) pair = g_strsplit(*settings, "=", 2);

        weft_node_set_text(log, pair[0], pair[1]);
    }
    weft_node_put(entry, "log", weft_node_count(log) > 0 ? g_steal_pointer(&log) : NULL);
}
