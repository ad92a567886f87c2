#include "cache.h"

#include "cache-tree.h"
#include "errors.h"
#include "nameless-file.h"
#include "order.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_SUFFIX ".weft-entry"
#define DRAFT_PREFIX ".weft-draft-"
#define DRAFT_TEMPLATE DRAFT_PREFIX "XXXXXX"
#define DEFAULT_LIMIT (G_GUINT64_CONSTANT(20) << 30)

/* Where drafts go, in order of preference. Only those in the first can be kept. */
enum {
    PLACE_OWN,
    PLACE_TEMPORARY,
    PLACE_LAST_RESORT,
    N_PLACES,
};

struct WeftCache {
    char *folder;
    guint64 limit;
    guint place;
    guint64 added_size; /* since the last trim */
    char *trouble;      /* why the cache's own folder was given up */
    char *warning;
};

typedef struct {
    char *path;
    guint64 size;
    gint64 used_ns;
    gboolean is_tree;
} Entry;

/* Reads "4096", "500M", "500 MiB" or "2GB". Units are powers of 1024. */
static gboolean
parse_size(const char *text, guint64 *size)
{
    static const char units[] = "KMGT";
    char *rest;
    guint64 number = g_ascii_strtoull(text, &rest, 10);

    rest += strspn(rest, " ");

    const char *unit = *rest != '\0' ? strchr(units, g_ascii_toupper(*rest)) : NULL;
    guint64 factor = unit != NULL ? G_GUINT64_CONSTANT(1024) << (10 * (unit - units)) : 1;

    if (unit != NULL)
        rest += g_str_equal(rest + 1, "iB") ? 2 : 1;
    return g_ascii_isdigit(*text) && (*rest == '\0' || g_str_equal(rest, "B")) &&
           g_uint64_checked_mul(size, number, factor) && *size <= G_MAXINT64;
}

WeftCache *
weft_cache_new(GError **error)
{
    const char *folder = g_getenv("WEFT_CACHE_DIR");
    const char *limit_text = g_getenv("WEFT_CACHE_LIMIT");
    guint64 limit = DEFAULT_LIMIT;

    if (limit_text != NULL && *limit_text != '\0' && !parse_size(limit_text, &limit)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("WEFT_CACHE_LIMIT is “%s”, which is not a size such as 500M or 20G"), limit_text);
        return NULL;
    }

    WeftCache *self = g_new0(WeftCache, 1);

    self->limit = limit;
    self->folder =
        folder != NULL && *folder != '\0' ? g_strdup(folder) : g_build_filename(g_get_user_cache_dir(), "weft", NULL);
    return self;
}

static void
entry_clear(gpointer entry)
{
    g_free(((Entry *)entry)->path);
}

static gboolean
is_entry_name(const char *name, const char *suffix)
{
    return strspn(name, "0123456789abcdef") == WEFT_CACHE_KEY_LENGTH &&
           g_str_equal(name + WEFT_CACHE_KEY_LENGTH, suffix);
}

/* A draft with a name is locked for as long as its maker lives. */
static void
remove_if_abandoned_draft(int folder_fd, const char *name)
{
    if (!g_str_has_prefix(name, DRAFT_PREFIX) || strlen(name) != strlen(DRAFT_TEMPLATE))
        return;

    int fd = openat(folder_fd, name, O_RDWR | O_NOFOLLOW | O_CLOEXEC);

    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder_fd, name, 0);
    close(fd);
}

static void
list_entry(const WeftCache *self, const char *name, GArray *entries)
{
    gboolean is_tree = is_entry_name(name, WEFT_CACHE_TREE_SUFFIX);
    g_autofree char *path = g_build_filename(self->folder, name, NULL);
    struct stat status;

    if ((!is_tree && !is_entry_name(name, ENTRY_SUFFIX)) || lstat(path, &status) != 0 ||
        (status.st_mode & S_IFMT) != (is_tree ? S_IFDIR : S_IFREG) || status.st_uid != geteuid())
        return;

    Entry entry = {NULL, (guint64)status.st_size,
                   status.st_atim.tv_sec * G_GINT64_CONSTANT(1000000000) + status.st_atim.tv_nsec, is_tree};

    if (is_tree && !weft_cache_tree_measure(path, &entry.size)) {
        weft_cache_tree_remove(path);
        return;
    }
    entry.path = g_steal_pointer(&path);
    g_array_append_val(entries, entry);
}

/* A tree that is in use stays. Sets errno if it fails. */
static gboolean
remove_entry(const Entry *entry)
{
    return entry->is_tree ? weft_cache_tree_remove(entry->path) : unlink(entry->path) == 0;
}

/* Of Entry. Sweeps abandoned drafts and trees away as it goes. */
static GArray *
list_entries(const WeftCache *self, GError **error)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    DIR *folder = opendir(self->folder);

    if (folder == NULL && errno != ENOENT) {
        weft_error_set_from_errno(error, errno, self->folder);
        return NULL;
    }
    g_array_set_clear_func(entries, entry_clear);
    for (const struct dirent *item; folder != NULL && (item = readdir(folder)) != NULL;) {
        remove_if_abandoned_draft(dirfd(folder), item->d_name);
        list_entry(self, item->d_name, entries);
    }
    if (folder != NULL)
        closedir(folder);
    return g_steal_pointer(&entries);
}

static int
compare_latest_first(gconstpointer a, gconstpointer b)
{
    gint64 a_ns = ((const Entry *)a)->used_ns;
    gint64 b_ns = ((const Entry *)b)->used_ns;

    return WEFT_COMPARE(b_ns, a_ns);
}

void
weft_cache_trim(WeftCache *self)
{
    g_autoptr(GArray) entries = list_entries(self, NULL);
    guint64 size = 0;

    self->added_size = 0;
    if (entries == NULL)
        return;
    g_array_sort(entries, compare_latest_first);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);

        size += entry->size;
        if (size > self->limit)
            remove_entry(entry);
    }
}

void
weft_cache_free(WeftCache *self)
{
    if (self->added_size > 0)
        weft_cache_trim(self);
    g_free(self->folder);
    g_free(self->trouble);
    g_free(self->warning);
    g_free(self);
}

const char *
weft_cache_get_folder(const WeftCache *self)
{
    return self->folder;
}

guint64
weft_cache_get_limit(const WeftCache *self)
{
    return self->limit;
}

const char *
weft_cache_get_warning(const WeftCache *self)
{
    return self->warning;
}

static char *
dup_entry_path(const WeftCache *self, const WeftCacheKey *key)
{
    return g_strdup_printf("%s/%s" ENTRY_SUFFIX, self->folder, key->hex);
}

/* The time of last use is the access time, set by hand because most file systems are mounted not to keep it. */
static void
mark_as_used(int fd)
{
    struct timespec times[2] = {[1].tv_nsec = UTIME_OMIT};

    clock_gettime(CLOCK_REALTIME, &times[0]);
    futimens(fd, times);
}

WeftBlockFile *
weft_cache_find(WeftCache *self, const WeftCacheKey *key)
{
    g_autofree char *path = dup_entry_path(self, key);
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    WeftBlockFile *file = NULL;
    struct stat status;

    if (fd < 0)
        return NULL;

    /* An entry's contents are trusted, so another user's is not read. */
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid())
        file = weft_block_file_open(fd, NULL);
    if (file != NULL)
        mark_as_used(fd);
    close(fd);
    return file;
}

static const char *
get_place_folder(const WeftCache *self, guint place)
{
    return place == PLACE_OWN ? self->folder : place == PLACE_TEMPORARY ? g_get_tmp_dir() : "/var/tmp";
}

static gboolean
open_draft(WeftCacheDraft *draft, GError **error)
{
    if (draft->place == PLACE_OWN && g_mkdir_with_parents(draft->folder, 0700) != 0)
        return weft_error_set_from_errno(error, errno, draft->folder);

    draft->fd = weft_nameless_file_open(draft->folder, 0600);
    if (draft->fd >= 0)
        return TRUE;

    g_autofree char *path = g_build_filename(draft->folder, DRAFT_TEMPLATE, NULL);

    draft->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (draft->fd < 0)
        return weft_error_set_from_errno(error, errno, draft->folder);
    if (draft->place == PLACE_OWN) {
        flock(draft->fd, LOCK_EX);
        draft->path = g_steal_pointer(&path);
    } else {
        unlink(path);
    }
    return TRUE;
}

WeftCacheDraft *
weft_cache_new_draft(WeftCache *self, GError **error)
{
    for (;;) {
        g_autoptr(WeftCacheDraft) draft = g_new(WeftCacheDraft, 1);
        g_autoptr(GError) cause = NULL;

        *draft = (WeftCacheDraft){.fd = -1, .folder = get_place_folder(self, self->place), .place = self->place};
        if (open_draft(draft, &cause))
            return g_steal_pointer(&draft);
        if (!weft_cache_fall_back(self, draft, cause, error))
            return NULL;
    }
}

void
weft_cache_draft_free(WeftCacheDraft *self)
{
    if (self->path != NULL)
        unlink(self->path);
    if (self->fd >= 0)
        close(self->fd);
    g_free(self->path);
    g_free(self);
}

static void
take_warning(WeftCache *self, char *warning)
{
    g_free(self->warning);
    self->warning = warning;
}

gboolean
weft_cache_fall_back(WeftCache *self, const WeftCacheDraft *draft, const GError *cause, GError **error)
{
    if (self->trouble == NULL)
        self->trouble = g_strdup(cause->message);
    if (draft->place + 1 == N_PLACES) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                    _("cannot write the cache (%s), nor a temporary one (%s); make room, or set WEFT_CACHE_DIR to "
                      "another folder"),
                    self->trouble, cause->message);
        return FALSE;
    }
    self->place = MAX(self->place, draft->place + 1);
    take_warning(self,
                 g_strdup_printf(
                     _("cannot write the cache (%s); using a temporary one in %s, so the next open "
                       "will be no faster. WEFT_CACHE_DIR chooses another folder, and “weft cache clear” makes room"),
                     self->trouble, get_place_folder(self, self->place)));
    return TRUE;
}

static gboolean
name_draft(WeftCacheDraft *draft, const char *path)
{
    if (draft->path != NULL) {
        if (rename(draft->path, path) != 0)
            return FALSE;
        g_clear_pointer(&draft->path, g_free);
        return TRUE;
    }

    /* What is there is damaged, or is the same thing from another process, which keeps its mapping. */
    unlink(path);
    return weft_nameless_file_link(draft->fd, path) || errno == EEXIST;
}

void
weft_cache_keep(WeftCache *self, WeftCacheDraft *draft, const WeftCacheKey *key)
{
    g_autofree char *path = dup_entry_path(self, key);
    struct stat status;

    if (draft->place != PLACE_OWN || fstat(draft->fd, &status) != 0 || self->limit == 0)
        return;
    if ((guint64)status.st_size > self->limit) {
        g_autofree char *size = g_format_size_full((guint64)status.st_size, G_FORMAT_SIZE_IEC_UNITS);

        take_warning(self, g_strdup_printf(_("%s is more than the cache may hold, so the next open will be no faster; "
                                             "WEFT_CACHE_LIMIT raises the limit"),
                                           size));
        return;
    }
    mark_as_used(draft->fd);
    if (!name_draft(draft, path)) {
        take_warning(self, g_strdup_printf(_("cannot add to the cache (%s: %s), so the next open will be no faster"),
                                           self->folder, g_strerror(errno)));
        return;
    }

    /* Listing the folder for each of a thousand small traces would cost more than importing them. */
    self->added_size += (guint64)status.st_size;
    if (self->added_size > self->limit / 16)
        weft_cache_trim(self);
}

static gboolean
visit_entries(const WeftCache *self, gboolean removes, WeftCacheUsage *usage, GError **error)
{
    g_autoptr(GArray) entries = list_entries(self, error);

    *usage = (WeftCacheUsage){0};
    for (guint i = 0; entries != NULL && i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);

        if (removes && !remove_entry(entry)) {
            if (errno == ENOENT || errno == EWOULDBLOCK)
                continue;
            return weft_error_set_from_errno(error, errno, entry->path);
        }
        usage->n_entries++;
        usage->size += entry->size;
    }
    return entries != NULL;
}

gboolean
weft_cache_measure(const WeftCache *self, WeftCacheUsage *usage, GError **error)
{
    return visit_entries(self, FALSE, usage, error);
}

gboolean
weft_cache_clear(WeftCache *self, WeftCacheUsage *removed, GError **error)
{
    return visit_entries(self, TRUE, removed, error);
}
