#include "recents.h"

#include "live-address.h"

#include <gio/gio.h>

#define MAX_RECENTS 8

/* A line an experiment. Its paths are URIs, so that any bytes survive, with spaces between. */
static char *
dup_file_name(void)
{
    return g_build_filename(g_get_user_state_dir(), "weft", "recent", NULL);
}

static GStrv
read_lines(void)
{
    g_autofree char *name = dup_file_name();
    g_autofree char *text = NULL;

    return g_strsplit_set(g_file_get_contents(name, &text, NULL, NULL) ? text : "", "\r\n", -1);
}

/* NULL unless they are all there. */
static GStrv
parse_line(const char *line)
{
    g_auto(GStrv) uris = g_strsplit(line, " ", -1);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (GStrv uri = uris; *uri != NULL; uri++) {
        gboolean is_live = weft_path_is_live(*uri);
        g_autofree char *path = is_live ? g_uri_unescape_string(*uri, NULL) : g_filename_from_uri(*uri, NULL, NULL);

        if (path == NULL || (!is_live && !g_file_test(path, G_FILE_TEST_EXISTS)))
            return NULL;
        g_strv_builder_add(paths, path);
    }
    return uris[0] != NULL ? g_strv_builder_end(paths) : NULL;
}

GPtrArray *
weft_recents_dup_all(void)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) lines = read_lines();

    for (GStrv line = lines; *line != NULL && all->len < MAX_RECENTS; line++) {
        GStrv paths = parse_line(*line);

        if (paths != NULL)
            g_ptr_array_add(all, paths);
    }
    return all;
}

void
weft_recents_add(const char *const *paths)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) lines = read_lines();
    g_autofree char *name = dup_file_name();
    g_autofree char *folder = g_path_get_dirname(name);
    guint n_lines = 1;

    for (; *paths != NULL; paths++) {
        g_autofree char *absolute = g_canonicalize_filename(*paths, NULL);
        g_autofree char *uri = weft_path_is_live(*paths) ? g_uri_escape_string(*paths, ":/", FALSE)
                                                         : g_filename_to_uri(absolute, NULL, NULL);

        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", uri);
    }

    g_autofree char *added = g_strdup(text->str);

    for (GStrv line = lines; *line != NULL && n_lines < MAX_RECENTS; line++) {
        if (**line != '\0' && !g_str_equal(*line, added)) {
            g_string_append_printf(text, "\n%s", *line);
            n_lines++;
        }
    }
    g_string_append_c(text, '\n');

    /* The list is a convenience, so failing to keep it is not worth a message. */
    if (g_mkdir_with_parents(folder, 0700) == 0)
        g_file_set_contents_full(name, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}
