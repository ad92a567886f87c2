#include "unpacker.h"

#include "archive/archive-file.h"
#include "cache-tree.h"
#include "reader.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* Changes whenever the same archive would give another tree. */
#define TREE_VERSION "tree 1"

/* An archive may hold itself. */
#define MAX_NESTING 4

struct WeftUnpacker {
    WeftCache *cache;
    const WeftReadOptions *options;
    GPtrArray *trees;
    GPtrArray *warnings;
    guint64 size; /* of what it has unpacked */
};

WeftUnpacker *
weft_unpacker_new(WeftCache *cache, const WeftReadOptions *options)
{
    WeftUnpacker *self = g_new(WeftUnpacker, 1);

    *self = (WeftUnpacker){cache, options, g_ptr_array_new_with_free_func((GDestroyNotify)weft_cache_tree_free),
                           g_ptr_array_new_with_free_func(g_free)};
    return self;
}

void
weft_unpacker_free(WeftUnpacker *self)
{
    g_ptr_array_unref(self->trees);
    g_ptr_array_unref(self->warnings);
    g_free(self);
}

void
weft_unpacker_warn(WeftUnpacker *self, const char *warning)
{
    if (!g_ptr_array_find_with_equal_func(self->warnings, warning, g_str_equal, NULL))
        g_ptr_array_add(self->warnings, g_strdup(warning));
}

const GPtrArray *
weft_unpacker_get_warnings(const WeftUnpacker *self)
{
    return self->warnings;
}

/* A quarter of the disk's room is left for the store, and for everybody else. */
guint64
weft_unpacking_measure_room(guint64 limit, const char *folder)
{
    struct statvfs disk;

    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 ? MIN(limit, disk.f_bavail / 4 * 3 * disk.f_frsize) : limit;
}

gboolean
weft_unpacking_fail_for_room(const char *path, guint64 room, GError **error)
{
    g_autofree char *size = g_format_size_full(room, G_FORMAT_SIZE_IEC_UNITS);

    return weft_reader_fail(error,
                            _("%s unpacks to more than the %s that the cache has room for; raise WEFT_CACHE_LIMIT, "
                              "set WEFT_CACHE_DIR to another disk, or unpack it yourself"),
                            path, size);
}

static gboolean
fill(WeftUnpacker *self, WeftCacheTree *tree, const char *path, const char *twin, GError **error)
{
    guint64 room =
        weft_unpacking_measure_room(weft_cache_get_limit(self->cache) - self->size, weft_cache_tree_get_path(tree));
    WeftExtraction job = {path, twin, room, self->options};
    g_autoptr(GError) cause = NULL;
    gboolean is_done = weft_archive_extract(&job, &cause);
    g_autofree char *warning = job.warning;

    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
        return weft_unpacking_fail_for_room(path, room, error);
    if (!is_done) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (!weft_cache_tree_seal(tree, job.size, warning != NULL ? warning : "", error))
        return FALSE;
    self->size += job.size;
    weft_cache_trim(self->cache);
    return TRUE;
}

/* @path is absolute. */
static char *
dup_twin(WeftUnpacker *self, const char *path, GError **error)
{
    WeftCacheKey key = {0};
    g_autoptr(GError) cause = NULL;

    weft_cache_key_add_text(&key, TREE_VERSION);
    weft_cache_key_add_file(&key, path);

    g_autoptr(WeftCacheTree) tree = weft_cache_tree_open(self->cache, &key, &cause);

    if (tree == NULL) {
        weft_reader_fail(error, _("%s cannot be unpacked into the cache (%s); WEFT_CACHE_DIR chooses another folder"),
                         path, cause->message);
        return NULL;
    }

    g_autofree char *shown = weft_cache_trees_hide(self->cache, path);
    g_autofree char *twin = g_strconcat(weft_cache_tree_get_path(tree), shown, NULL);

    if (weft_cache_tree_get_note(tree) == NULL && !fill(self, tree, path, twin, error))
        return NULL;
    if (*weft_cache_tree_get_note(tree) != '\0')
        weft_unpacker_warn(self, weft_cache_tree_get_note(tree));
    g_ptr_array_add(self->trees, g_steal_pointer(&tree));
    return g_steal_pointer(&twin);
}

/* The file that @path, which is absolute, is or leads into. */
static char *
dup_outer_file(const char *path)
{
    char *outer = g_strdup(path);
    struct stat status;

    while (stat(outer, &status) != 0 && errno == ENOTDIR)
        *strrchr(outer, '/') = '\0';
    return outer;
}

char *
weft_unpacker_dup_plain_path(WeftUnpacker *self, const char *path, GError **error)
{
    g_autofree char *plain = g_strdup(path);

    for (guint depth = 0;; depth++) {
        g_autofree char *whole = g_canonicalize_filename(plain, NULL);
        g_autofree char *outer = dup_outer_file(whole);

        if (!weft_path_is_archive(outer))
            break;
        if (depth == MAX_NESTING) {
            weft_reader_fail(error, _("%s: archives are nested more than %d deep"), path, MAX_NESTING);
            return NULL;
        }

        g_autofree char *twin = dup_twin(self, outer, error);

        if (twin == NULL)
            return NULL;
        g_free(plain);
        plain = g_strconcat(twin, whole + strlen(outer), NULL);
    }
    return g_steal_pointer(&plain);
}
