#include "symbol-places.h"

#include "errors.h"
#include "symbol-list.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#define MAX_DEPTH 16
#define MAX_ENTRIES_A_FOLDER 200000

typedef struct {
    char *path;
    guint depth; /* how many levels below it are searched */
} Root;

struct WeftSymbolPlaces {
    char *sysroot;
    GArray *roots; /* of Root */
    GPtrArray *folders;
    GPtrArray *binaries;

    GMutex lock; /* guards the rest, each part of which is constant once it is filled */
    gboolean is_listed;
    GPtrArray *paths;
    GPtrArray *lists;
    GPtrArray *warnings;
    GHashTable *by_name; /* to arrays of strings in @paths */
    GHashTable *by_build_id;
};

static GHashTable *
index_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static void
index_add(GHashTable *index, const char *key, char *path)
{
    GPtrArray *paths = g_hash_table_lookup(index, key);

    if (paths == NULL) {
        paths = g_ptr_array_new();
        g_hash_table_insert(index, g_strdup(key), paths);
    }
    g_ptr_array_add(paths, path);
}

WeftSymbolPlaces *
weft_symbol_places_new(void)
{
    WeftSymbolPlaces *self = g_new0(WeftSymbolPlaces, 1);

    g_mutex_init(&self->lock);
    self->roots = g_array_new(FALSE, FALSE, sizeof(Root));
    self->folders = g_ptr_array_new_with_free_func(g_free);
    self->binaries = g_ptr_array_new_with_free_func((GDestroyNotify)weft_elf_file_free);
    self->paths = g_ptr_array_new_with_free_func(g_free);
    self->lists = g_ptr_array_new_with_free_func((GDestroyNotify)weft_symbol_list_free);
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->by_name = index_new();
    return self;
}

void
weft_symbol_places_free(WeftSymbolPlaces *self)
{
    g_free(self->sysroot);
    g_array_unref(self->roots);
    g_ptr_array_unref(self->folders);
    g_ptr_array_unref(self->binaries);
    g_ptr_array_unref(self->paths);
    g_ptr_array_unref(self->lists);
    g_ptr_array_unref(self->warnings);
    g_hash_table_unref(self->by_name);
    g_clear_pointer(&self->by_build_id, g_hash_table_unref);
    g_mutex_clear(&self->lock);
    g_free(self);
}

gboolean
weft_symbol_places_set_sysroot(WeftSymbolPlaces *self, const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return weft_error_set_from_errno(error, errno, path);
    if (!S_ISDIR(status.st_mode))
        return weft_error_set_from_errno(error, ENOTDIR, path);
    g_free(self->sysroot);
    self->sysroot = g_strdup(path);
    return TRUE;
}

static void
add_root(WeftSymbolPlaces *self, const char *path, guint depth)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) ||
        g_ptr_array_find_with_equal_func(self->folders, path, g_str_equal, NULL))
        return;

    Root root = {g_strdup(path), depth};

    g_array_append_val(self->roots, root);
    g_ptr_array_add(self->folders, root.path);
}

static void
add_path(WeftSymbolPlaces *self, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    char *copy = g_strdup(path);

    g_ptr_array_add(self->paths, copy);
    index_add(self->by_name, name, copy);
}

static gboolean
add_list(WeftSymbolPlaces *self, const char *path, GError **error)
{
    WeftSymbolList *list = weft_symbol_list_read(path, error);

    if (list != NULL)
        g_ptr_array_add(self->lists, list);
    return list != NULL;
}

gboolean
weft_symbol_places_add(WeftSymbolPlaces *self, const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return weft_error_set_from_errno(error, errno, path);
    if (S_ISDIR(status.st_mode)) {
        add_root(self, path, MAX_DEPTH);
        return TRUE;
    }
    if (!S_ISREG(status.st_mode)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s: symbols must be in a regular file or a folder"),
                    path);
        return FALSE;
    }

    g_autoptr(GError) trouble = NULL;
    g_autoptr(WeftElfFile) file = weft_elf_file_new(path, &trouble);

    if (g_error_matches(trouble, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED))
        return add_list(self, path, error);
    if (file == NULL) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return FALSE;
    }
    add_path(self, path);
    g_ptr_array_add(self->binaries, g_steal_pointer(&file));
    return TRUE;
}

/* The folder of the recording that @path is part of. */
static char *
dup_session(const char *path)
{
    static const char *const layouts[] = {"/ust/uid/", "/ust/pid/", "/ust/", "/kernel/"};
    g_autofree char *whole = g_canonicalize_filename(path, NULL);

    if (!g_file_test(whole, G_FILE_TEST_IS_DIR))
        return g_path_get_dirname(whole);

    char *folder = g_strconcat(whole, "/", NULL);

    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++) {
        char *layout = g_strrstr(folder, layouts[i]);

        if (layout != NULL && (i < 2 || layout[strlen(layouts[i])] == '\0')) {
            *layout = '\0';
            return folder;
        }
    }
    folder[strlen(folder) - 1] = '\0';
    return folder;
}

void
weft_symbol_places_add_beside(WeftSymbolPlaces *self, const char *path)
{
    static const char *const names[] = {"bin", "lib", "lib64", "debug", "symbols"};
    g_autofree char *session = dup_session(path);
    g_autofree char *parent = g_path_get_dirname(session);
    const char *homes[] = {session, parent};

    /* The "bin" of "/" is this machine's, whatever trace lies in "/tmp". */
    for (guint i = 0; i < G_N_ELEMENTS(homes) && strlen(homes[i]) > 1; i++) {
        add_root(self, homes[i], 0);
        for (guint k = 0; k < G_N_ELEMENTS(names); k++) {
            g_autofree char *folder = g_build_filename(homes[i], names[k], NULL);

            add_root(self, folder, MAX_DEPTH);
        }
    }
}

void
weft_symbol_places_warn(WeftSymbolPlaces *self, const char *message)
{
    g_ptr_array_add(self->warnings, g_strdup(message));
}

static gboolean
is_named_as_list(const char *name)
{
    return g_str_has_prefix(name, "kallsyms") || g_str_has_prefix(name, "System.map") ||
           g_str_has_suffix(name, ".nm") || (g_str_has_prefix(name, "perf-") && g_str_has_suffix(name, ".map"));
}

/* Links to folders are not followed. */
static void
list_folder(WeftSymbolPlaces *self, const char *folder, guint depth, guint *n_entries)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);

    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        g_autoptr(GError) error = NULL;
        struct stat status = {.st_mode = DTTOIF((mode_t)entry->d_type)};

        if ((entry->d_name[0] == '.' && !g_str_equal(entry->d_name, ".debug") &&
             !g_str_equal(entry->d_name, ".libs")) ||
            ++*n_entries > MAX_ENTRIES_A_FOLDER || (entry->d_type == DT_UNKNOWN && lstat(path, &status) != 0))
            continue;
        if (S_ISDIR(status.st_mode)) {
            if (depth > 0)
                list_folder(self, path, depth - 1, n_entries);
        } else if (!is_named_as_list(entry->d_name)) {
            add_path(self, path);
        } else if (!add_list(self, path, &error)) {
            g_ptr_array_add(self->warnings, g_strdup(error->message));
        }
    }
    free(entries);
}

static void
ensure_listed(WeftSymbolPlaces *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    for (guint i = 0; !self->is_listed && i < self->roots->len; i++) {
        const Root *root = &g_array_index(self->roots, Root, i);
        guint n_entries = 0;

        list_folder(self, root->path, root->depth, &n_entries);
        if (n_entries > MAX_ENTRIES_A_FOLDER)
            g_ptr_array_add(self->warnings, g_strdup_printf(_("%s: only the first %u files were searched for symbols"),
                                                            root->path, MAX_ENTRIES_A_FOLDER));
    }
    self->is_listed = TRUE;
}

const char *
weft_symbol_places_get_sysroot(const WeftSymbolPlaces *self)
{
    return self->sysroot;
}

const GPtrArray *
weft_symbol_places_get_folders(const WeftSymbolPlaces *self)
{
    return self->folders;
}

const GPtrArray *
weft_symbol_places_find_by_name(WeftSymbolPlaces *self, const char *name)
{
    ensure_listed(self);
    return g_hash_table_lookup(self->by_name, name);
}

const GPtrArray *
weft_symbol_places_find_by_build_id(WeftSymbolPlaces *self, const char *build_id)
{
    ensure_listed(self);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    if (self->by_build_id == NULL) {
        self->by_build_id = index_new();
        for (guint i = 0; i < self->paths->len; i++) {
            g_autoptr(WeftElfFile) file = weft_elf_file_new(self->paths->pdata[i], NULL);

            if (file != NULL && file->build_id != NULL)
                index_add(self->by_build_id, file->build_id, self->paths->pdata[i]);
        }
    }
    return g_hash_table_lookup(self->by_build_id, build_id);
}

const GPtrArray *
weft_symbol_places_get_lists(WeftSymbolPlaces *self)
{
    ensure_listed(self);
    return self->lists;
}

const GPtrArray *
weft_symbol_places_get_binaries(const WeftSymbolPlaces *self)
{
    return self->binaries;
}

GStrv
weft_symbol_places_dup_warnings(WeftSymbolPlaces *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    GStrv warnings = g_new0(char *, self->warnings->len + 1);

    for (guint i = 0; i < self->warnings->len; i++)
        warnings[i] = g_strdup(self->warnings->pdata[i]);
    return warnings;
}
