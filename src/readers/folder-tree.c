#include "folder-tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

static void
folder_free(gpointer data)
{
    WeftFolder *folder = data;

    g_free(folder->path);
    g_ptr_array_unref(folder->file_names);
    g_free(folder);
}

/* Sorts what is in @dir into files, folders and links to folders. */
static void
list_entries(DIR *dir, const char *path, GPtrArray *files, GPtrArray *folders, GPtrArray *links)
{
    for (const struct dirent *entry; (entry = readdir(dir)) != NULL;) {
        struct stat status = {.st_mode = DTTOIF((mode_t)entry->d_type)};

        if (entry->d_name[0] == '.')
            continue;
        if ((entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) &&
            fstatat(dirfd(dir), entry->d_name, &status, 0) != 0)
            continue;
        if (S_ISREG(status.st_mode))
            g_ptr_array_add(files, g_strdup(entry->d_name));
        else if (S_ISDIR(status.st_mode))
            g_ptr_array_add(entry->d_type == DT_LNK ? links : folders, g_build_filename(path, entry->d_name, NULL));
    }
}

/* It may well be a trace: a kernel's is often recorded as root. */
static void
bar(WeftFolderTree *self, const char *path, int code)
{
    WeftSource *source = g_new(WeftSource, 1);

    *source = (WeftSource){.path = g_strdup(path), .files = g_new0(char *, 1), .host_id = g_strdup("")};
    weft_error_set_from_errno(&source->error, code, path);
    g_ptr_array_add(self->barred, source);
}

static void
visit(WeftFolderTree *self, const char *path, GPtrArray *folders, GPtrArray *links)
{
    DIR *dir = opendir(path);
    struct stat status;

    if (dir == NULL) {
        bar(self, path, errno);
        return;
    }
    if (fstat(dirfd(dir), &status) == 0 && weft_file_set_add_status(self->visited, &status)) {
        WeftFolder *folder = g_new(WeftFolder, 1);

        *folder = (WeftFolder){g_strdup(path), g_ptr_array_new_with_free_func(g_free), self->folders->len == 0};
        list_entries(dir, path, folder->file_names, folders, links);
        g_ptr_array_sort(folder->file_names, weft_compare_names);
        g_ptr_array_add(self->folders, folder);
    }
    closedir(dir);
}

/* A level at a time, and links last, so that a folder is known by its own path where it has one. */
static void
visit_tree(WeftFolderTree *self, const char *root)
{
    g_autoptr(GPtrArray) level = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(level, g_strdup(root));
    while (level->len > 0) {
        g_autoptr(GPtrArray) paths = level;

        level = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_sort(paths, weft_compare_names);
        for (guint i = 0; i < paths->len; i++)
            visit(self, paths->pdata[i], level, links);
        if (level->len == 0) {
            GPtrArray *empty = level;

            level = links;
            links = empty;
        }
    }
}

gboolean
weft_folder_tree_init(WeftFolderTree *self, const char *path, GError **error)
{
    struct stat status;

    *self = (WeftFolderTree){.folders = g_ptr_array_new_with_free_func(folder_free),
                             .barred = g_ptr_array_new_with_free_func((GDestroyNotify)weft_source_free),
                             .visited = weft_file_set_new()};
    if (stat(path, &status) != 0)
        return weft_error_set_from_errno(error, errno, path);
    self->is_folder = S_ISDIR(status.st_mode);

    g_autofree char *root = self->is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);

    for (gsize length = strlen(root); length > 1 && root[length - 1] == '/'; length--)
        root[length - 1] = '\0';
    if (self->is_folder)
        visit_tree(self, root);
    else
        visit(self, root, ignored, ignored);
    return TRUE;
}

void
weft_folder_tree_clear(WeftFolderTree *self)
{
    g_ptr_array_unref(self->folders);
    g_ptr_array_unref(self->barred);
    weft_file_set_free(self->visited);
}

GPtrArray *
weft_folder_tree_dup_loose_files(const WeftFolderTree *self)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; self->is_folder && i < self->folders->len; i++) {
        const WeftFolder *folder = self->folders->pdata[i];

        if (g_ptr_array_find_with_equal_func(folder->file_names, "metadata", g_str_equal, NULL))
            continue;
        for (guint k = 0; k < folder->file_names->len; k++) {
            if (!g_str_has_suffix(folder->file_names->pdata[k], ".idx"))
                g_ptr_array_add(files, g_build_filename(folder->path, folder->file_names->pdata[k], NULL));
        }
    }
    return files;
}
