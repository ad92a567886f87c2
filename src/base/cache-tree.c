#include "cache-tree.h"

#include "errors.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Holds the size, a line's end, and the note. */
#define SEAL_NAME ".weft-seal"

/* The folder's lock is shared by those who read it, and exclusive for whoever fills or removes it. */
struct WeftCacheTree {
    char *path;
    int fd;
    char *note;
};

static char *
dup_seal(const char *path, guint64 *size)
{
    g_autofree char *seal_path = g_build_filename(path, SEAL_NAME, NULL);
    g_autofree char *seal = NULL;
    char *end = NULL;

    if (g_file_get_contents(seal_path, &seal, NULL, NULL))
        *size = g_ascii_strtoull(seal, &end, 10);
    return end != NULL && *end == '\n' ? g_strdup(end + 1) : NULL;
}

gboolean
weft_cache_tree_measure(const char *path, guint64 *size)
{
    g_autofree char *note = dup_seal(path, size);

    return note != NULL;
}

static int
remove_inner(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind, struct FTW *place)
{
    return place->level > 0 ? remove(path) : 0;
}

/* The seal goes first, so that a tree which is half removed is not taken for whole. */
static gboolean
empty(int fd, const char *path)
{
    unlinkat(fd, SEAL_NAME, 0);
    return nftw(path, remove_inner, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

static int
open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

gboolean
weft_cache_tree_remove(const char *path)
{
    int fd = open_folder(path);
    gboolean is_removed = fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && empty(fd, path) && rmdir(path) == 0;

    if (fd >= 0)
        close(fd);
    return is_removed;
}

/* Sets errno if it fails: ENOENT if another process has removed the folder meanwhile. */
static gboolean
lock(WeftCacheTree *self, int kind)
{
    struct stat status;
    guint64 size;

    if (TEMP_FAILURE_RETRY(flock(self->fd, kind)) != 0 || fstat(self->fd, &status) != 0)
        return FALSE;
    if (status.st_nlink == 0 || status.st_uid != geteuid()) {
        errno = status.st_nlink == 0 ? ENOENT : EACCES;
        return FALSE;
    }
    g_free(self->note);
    self->note = dup_seal(self->path, &size);
    return TRUE;
}

static gboolean
claim(WeftCacheTree *self)
{
    if (self->fd >= 0)
        close(self->fd);
    self->fd = g_mkdir_with_parents(self->path, 0700) == 0 ? open_folder(self->path) : -1;
    if (self->fd < 0 || !lock(self, LOCK_SH) || (self->note == NULL && !lock(self, LOCK_EX)))
        return FALSE;
    return self->note != NULL ? lock(self, LOCK_SH) && self->note != NULL : empty(self->fd, self->path);
}

WeftCacheTree *
weft_cache_tree_open(const WeftCache *cache, const WeftCacheKey *key, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(weft_cache_get_folder(cache), NULL);
    WeftCacheTree self = {g_strdup_printf("%s/%s" WEFT_CACHE_TREE_SUFFIX, folder, key->hex), -1};

    for (guint attempt = 0; attempt < 3; attempt++) {
        if (claim(&self)) {
            futimens(self.fd, NULL);
            return g_memdup2(&self, sizeof self);
        }
    }
    weft_error_set_from_errno(error, errno, folder);
    if (self.fd >= 0)
        close(self.fd);
    g_free(self.path);
    g_free(self.note);
    return NULL;
}

void
weft_cache_tree_free(WeftCacheTree *self)
{
    close(self->fd);
    if (self->note == NULL)
        weft_cache_tree_remove(self->path);
    g_free(self->path);
    g_free(self->note);
    g_free(self);
}

const char *
weft_cache_tree_get_path(const WeftCacheTree *self)
{
    return self->path;
}

const char *
weft_cache_tree_get_note(const WeftCacheTree *self)
{
    return self->note;
}

gboolean
weft_cache_tree_seal(WeftCacheTree *self, guint64 size, const char *note, GError **error)
{
    g_autofree char *path = g_build_filename(self->path, SEAL_NAME, NULL);
    g_autofree char *seal = g_strdup_printf("%" G_GUINT64_FORMAT "\n%s", size, note);

    if (!g_file_set_contents_full(path, seal, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error))
        return FALSE;
    self->note = g_strdup(note);
    flock(self->fd, LOCK_SH);
    return TRUE;
}

char *
weft_cache_trees_hide(const WeftCache *cache, const char *text)
{
    if (strstr(text, WEFT_CACHE_TREE_SUFFIX) == NULL)
        return g_strdup(text);

    g_autofree char *folder = g_canonicalize_filename(weft_cache_get_folder(cache), NULL);
    gsize before = strlen(folder) + 1 + WEFT_CACHE_KEY_LENGTH;
    GString *shown = g_string_new(NULL);

    for (const char *suffix; (suffix = strstr(text, WEFT_CACHE_TREE_SUFFIX)) != NULL;) {
        gboolean is_tree = (gsize)(suffix - text) >= before && g_str_has_prefix(suffix - before, folder);
        const char *end = suffix + strlen(WEFT_CACHE_TREE_SUFFIX);

        g_string_append_len(shown, text, (is_tree ? suffix - before : end) - text);
        text = end;
    }
    return g_string_free(g_string_append(shown, text), FALSE);
}
