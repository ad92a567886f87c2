#include "workspace-file.h"

#include "errors.h"
#include "live-address.h"
#include "order.h"
#include "user-file.h"
#include "workspace-format.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define MAX_SIZE (16 << 20)
#define AUTOMATIC_NAME_LENGTH 32

gboolean
weft_path_is_workspace(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot != NULL && !weft_path_is_live(path) && g_ascii_strcasecmp(dot, WEFT_WORKSPACE_SUFFIX) == 0;
}

WeftWorkspace *
weft_workspace_read(const char *path, GError **error)
{
    g_autofree char *real_path = weft_path_dup_real(path);
    g_autofree char *folder = g_path_get_dirname(real_path);
    g_autofree char *bytes = NULL;
    GStatBuf status;
    gsize size;

    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0) {
        weft_error_set_from_errno(error, errno, path);
        return NULL;
    }
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_SIZE) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s: a workspace is a plain file of at most %d MiB"),
                    path, MAX_SIZE >> 20);
        return NULL;
    }

    WeftNode *root =
        g_file_get_contents(path, &bytes, &size, error) ? weft_workspace_parse(bytes, size, path, folder, error) : NULL;

    if (root == NULL)
        return NULL;

    WeftWorkspace *self = g_new(WeftWorkspace, 1);

    *self = (WeftWorkspace){g_steal_pointer(&real_path), root};
    weft_workspace_sort_bookmarks(self);
    return self;
}

gboolean
weft_workspace_check_traces(const WeftWorkspace *self, const char *name, GError **error)
{
    const char *missing = weft_workspace_find_missing(self);

    if (missing != NULL)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("%s: its trace %s is not there; open the workspace alone in the window to locate the trace, or "
                      "correct the path in the file"),
                    name, missing);
    return missing == NULL;
}

WeftWorkspace *
weft_workspace_gather(const char *const *paths, GError **error)
{
    g_autoptr(WeftWorkspace) self = weft_workspace_new();

    for (const char *const *path = paths; *path != NULL; path++) {
        if (!weft_path_is_workspace(*path) || g_file_test(*path, G_FILE_TEST_IS_DIR)) {
            WeftNode *traces = weft_node_ensure(self->root, "traces", WEFT_JSON_ARRAY);

            weft_node_put(weft_node_append(traces, weft_node_new(WEFT_JSON_OBJECT)), "path", weft_node_new_text(*path));
            continue;
        }

        g_autoptr(WeftWorkspace) one = weft_workspace_read(*path, error);

        if (one == NULL || paths[1] == NULL)
            return g_steal_pointer(&one);
        if (!weft_workspace_check_traces(one, *path, error))
            return NULL;
        weft_workspace_include(self, one);
    }
    return g_steal_pointer(&self);
}

char *
weft_workspace_dup_automatic_path(const WeftWorkspace *self)
{
    g_auto(GStrv) paths = weft_workspace_dup_traces(self);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

    qsort(paths, g_strv_length(paths), sizeof *paths, weft_compare_texts);
    for (char **path = paths; *path != NULL; path++)
        g_checksum_update(checksum, (const guchar *)*path, (gssize)strlen(*path) + 1);

    g_autofree char *name =
        g_strdup_printf("%.*s" WEFT_WORKSPACE_SUFFIX, AUTOMATIC_NAME_LENGTH, g_checksum_get_string(checksum));

    return g_build_filename(g_get_user_state_dir(), "weft", "workspaces", name, NULL);
}

gboolean
weft_workspace_save(const WeftWorkspace *self, const WeftWorkspace *earlier, GError **error)
{
    gboolean is_automatic = self->path == NULL;
    g_autofree char *path = is_automatic ? weft_workspace_dup_automatic_path(self) : weft_path_dup_real(self->path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(WeftUserFile) file = weft_user_file_lock(path, is_automatic, error);
    g_autoptr(WeftWorkspace) present = NULL;
    GStatBuf status;

    if (file == NULL)
        return FALSE;

    /* An empty file has nothing to lose. */
    if (g_stat(path, &status) == 0 && (status.st_size > 0 || !S_ISREG(status.st_mode))) {
        present = weft_workspace_read(path, error);
        if (present == NULL)
            return FALSE;
    }
    if (present != NULL && earlier != NULL)
        weft_workspace_merge(present, earlier, self);

    g_autofree char *text = weft_workspace_dup_text(present != NULL && earlier != NULL ? present->root : self->root,
                                                    is_automatic ? NULL : folder);

    return weft_user_file_replace(file, text, error);
}
