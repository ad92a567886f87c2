#include "trace-names.h"

#include <glib/gi18n.h>

/* The end of @path that is one folder longer than @end, or all of it. */
static const char *
lengthen(const char *path, const char *end)
{
    const char *slash = end > path ? memrchr(path, '/', (gsize)(end - path - 1)) : NULL;

    return slash != NULL ? slash + 1 : path;
}

/* The last folder of LTTng's ust/uid/0/64-bit or ust/pid/NAME says too little by itself. */
static const char *
find_shortest_end(const char *path)
{
    const char *layout = g_strrstr(path, "/ust/");

    if (layout != NULL && (g_str_has_prefix(layout, "/ust/uid/") || g_str_has_prefix(layout, "/ust/pid/")))
        return layout + 1;
    return lengthen(path, path + strlen(path));
}

GStrv
weft_trace_names_new(const char *const *paths)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    guint n_paths = g_strv_length((char **)paths);
    GStrv names = g_new0(char *, n_paths + 1);

    for (guint i = 0; i < n_paths; i++) {
        for (const char *end = find_shortest_end(paths[i]); end != paths[i]; end = lengthen(paths[i], end))
            g_hash_table_insert(counts, (char *)end,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, end)) + 1));
    }
    for (guint i = 0; i < n_paths; i++) {
        const char *end = find_shortest_end(paths[i]);

        while (GPOINTER_TO_UINT(g_hash_table_lookup(counts, end)) > 1)
            end = lengthen(paths[i], end);
        names[i] = g_strdup(end);
    }
    return names;
}

char *
weft_trace_names_dup_title(const char *const *paths)
{
    const char *end = find_shortest_end(paths[0]);
    guint n_others = g_strv_length((char **)paths) - 1;

    /* Every LTTng session has these. */
    if (g_str_equal(end, "kernel") || g_str_equal(end, "ust") || g_str_has_prefix(end, "ust/"))
        end = lengthen(paths[0], end);
    if (n_others == 0)
        return g_filename_display_name(end);

    g_autofree char *first = g_filename_display_name(end);

    return g_strdup_printf(ngettext("%s and %u other", "%s and %u others", n_others), first, n_others);
}
