#include "source.h"

#include "archive/archive-file.h"
#include "babeltrace-reader.h"
#include "chrome/chrome-reader.h"
#include "ctf-reader.h"
#include "dat-reader.h"
#include "data-reader.h"
#include "file-sources.h"
#include "folded/folded-reader.h"
#include "jvm-reader.h"
#include "log-sources.h"
#include "logs/log-reader.h"
#include "perfetto/perfetto-reader.h"
#include "script-reader.h"
#include "spans/span-readers.h"
#include "sqlite-reader.h"
#include "text-reader.h"
#include "uftrace/uftrace-reader.h"
#include "unpacker.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>

/* clang-format off */
static const WeftReader *const readers[] = {
    &weft_ctf_reader,
    &weft_jvm_log_reader,
    &weft_trace_dat_reader,
    &weft_ftrace_text_reader,
    &weft_uftrace_reader,
    &weft_perfetto_reader,
    &weft_jaeger_reader,
    &weft_otlp_reader,
    &weft_zipkin_reader,
    &weft_chrome_reader,
    &weft_perf_data_reader,
    &weft_perf_script_reader,
    &weft_log_reader,
    &weft_folded_reader, /* after logs, whose lines may end in numbers too */
    &weft_sqlite_reader,
    &weft_babeltrace_reader,
    NULL,
};
/* clang-format on */

/* How deep archives are followed that are only found, in folders and in each other. */
#define MAX_ARCHIVE_DEPTH 3

/* Of one path that was asked for, or of an archive found there. */
typedef struct {
    char *path;
    const char *const *settings;
    guint origin; /* the index of the path that was asked for */
    guint depth;
    gboolean is_folder;
    GPtrArray *folders;  /* of WeftFolder */
    GHashTable *visited; /* the identities of @folders */
    GPtrArray *barred;   /* a WeftSource with an error for each folder that could not be listed */
} Search;

static void
folder_free(gpointer data)
{
    WeftFolder *folder = data;

    g_free(folder->path);
    g_ptr_array_unref(folder->file_names);
    g_free(folder);
}

static char *
dup_identity(const struct stat *status)
{
    return g_strdup_printf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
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
bar(Search *search, const char *path, int code)
{
    WeftSource *source = g_new(WeftSource, 1);

    *source = (WeftSource){.path = g_strdup(path), .files = g_new0(char *, 1), .host_id = g_strdup("")};
    weft_error_set_from_errno(&source->error, code, path);
    g_ptr_array_add(search->barred, source);
}

static void
visit(Search *search, const char *path, GPtrArray *folders, GPtrArray *links)
{
    DIR *dir = opendir(path);
    struct stat status;

    if (dir == NULL) {
        bar(search, path, errno);
        return;
    }
    if (fstat(dirfd(dir), &status) == 0 && g_hash_table_add(search->visited, dup_identity(&status))) {
        WeftFolder *folder = g_new(WeftFolder, 1);

        *folder = (WeftFolder){g_strdup(path), g_ptr_array_new_with_free_func(g_free), search->folders->len == 0};
        list_entries(dir, path, folder->file_names, folders, links);
        g_ptr_array_sort(folder->file_names, weft_compare_names);
        g_ptr_array_add(search->folders, folder);
    }
    closedir(dir);
}

/* A level at a time, and links last, so that a folder is known by its own path where it has one. */
static void
visit_tree(Search *search, const char *root)
{
    g_autoptr(GPtrArray) level = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(level, g_strdup(root));
    while (level->len > 0) {
        g_autoptr(GPtrArray) paths = level;

        level = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_sort(paths, weft_compare_names);
        for (guint i = 0; i < paths->len; i++)
            visit(search, paths->pdata[i], level, links);
        if (level->len == 0) {
            GPtrArray *empty = level;

            level = links;
            links = empty;
        }
    }
}

static GPtrArray *
find_in(const GPtrArray *folders)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)weft_source_free);

    for (guint i = 0; readers[i] != NULL; i++) {
        if (readers[i]->find != NULL)
            readers[i]->find(folders, sources);
    }
    return sources;
}

/* Lists the folders that its path stands for: all under a folder, or the one that holds a file. */
static gboolean
search_path(Search *search, GError **error)
{
    struct stat status;

    if (stat(search->path, &status) != 0)
        return weft_error_set_from_errno(error, errno, search->path);
    search->is_folder = S_ISDIR(status.st_mode);

    g_autofree char *root = search->is_folder ? g_strdup(search->path) : g_path_get_dirname(search->path);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);

    for (gsize length = strlen(root); length > 1 && root[length - 1] == '/'; length--)
        root[length - 1] = '\0';
    if (search->is_folder)
        visit_tree(search, root);
    else
        visit(search, root, ignored, ignored);
    return TRUE;
}

static void
add_identity(GHashTable *identities, const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0)
        g_hash_table_add(identities, dup_identity(&status));
}

static gboolean
has_identity(GHashTable *identities, const char *path)
{
    struct stat status;
    g_autofree char *identity = stat(path, &status) == 0 ? dup_identity(&status) : NULL;

    return identity != NULL && g_hash_table_contains(identities, identity);
}

/* Those of the files that @sources are read from, and of their folders. */
static GHashTable *
collect_identities(const GPtrArray *sources)
{
    GHashTable *identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < sources->len; i++) {
        for (GStrv file = ((WeftSource *)sources->pdata[i])->files; *file != NULL; file++) {
            g_autofree char *folder = g_path_get_dirname(*file);

            add_identity(identities, *file);
            add_identity(identities, folder);
        }
    }
    return identities;
}

/* The files of a folder's search that may be traces by themselves. Those of a CTF trace can be thousands. */
static GPtrArray *
list_loose_files(const Search *search)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; search->is_folder && i < search->folders->len; i++) {
        const WeftFolder *folder = search->folders->pdata[i];

        if (g_ptr_array_find_with_equal_func(folder->file_names, "metadata", g_str_equal, NULL))
            continue;
        for (guint k = 0; k < folder->file_names->len; k++) {
            if (!g_str_has_suffix(folder->file_names->pdata[k], ".idx"))
                g_ptr_array_add(files, g_build_filename(folder->path, folder->file_names->pdata[k], NULL));
        }
    }
    return files;
}

static void
add_file(const char *path, const char *const *settings, WeftRating least, GHashTable *used, GPtrArray *sources)
{
    WeftSource *source = has_identity(used, path) ? NULL : weft_file_source_new(path, settings, readers, least);

    if (source == NULL)
        return;
    add_identity(used, path);
    if (source->reader->split != NULL)
        source->reader->split(source, sources);
    else
        g_ptr_array_add(sources, source);
}

static void
add_files(const Search *search, GHashTable *used, GPtrArray *sources)
{
    g_autoptr(GPtrArray) files = list_loose_files(search);

    if (!search->is_folder)
        add_file(search->path, search->settings != NULL ? search->settings : (const char *[]){NULL},
                 WEFT_RATING_GENERIC, used, sources);
    for (guint i = 0; i < files->len; i++)
        add_file(files->pdata[i], NULL, WEFT_RATING_CERTAIN, used, sources);
}

static gboolean
has_trace(const Search *search, GHashTable *used)
{
    for (guint i = 0; search->is_folder && i < search->folders->len; i++) {
        if (has_identity(used, ((WeftFolder *)search->folders->pdata[i])->path))
            return TRUE;
    }
    return !search->is_folder && has_identity(used, search->path);
}

static gboolean
check_path(const GArray *searches, guint origin, GHashTable *used, GError **error)
{
    const Search *search = &g_array_index(searches, Search, origin);
    const char *path = search->path;

    for (guint i = origin; i < searches->len; i++) {
        if (g_array_index(searches, Search, i).origin == origin && has_trace(&g_array_index(searches, Search, i), used))
            return TRUE;
    }
    if (search->barred->len > 0) {
        g_propagate_error(error, g_error_copy(((const WeftSource *)search->barred->pdata[0])->error));
        return FALSE;
    }
    if (search->is_folder)
        return weft_reader_fail(error,
                                _("%s: no trace is in or below this folder (a CTF trace is a folder with a file "
                                  "named \"metadata\")"),
                                path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return weft_reader_fail(error, _("%s: this is a pipe or a device; save what it gives to a file, and open that"),
                                path);

    const char *cause = weft_file_explain_refusal(path);

    if (cause != NULL)
        return weft_reader_fail(error, "%s: %s", path, cause);
    return weft_reader_fail(error,
                            _("%s: this file is not a trace, or part of one, in a format that Weft reads; a text log "
                              "needs a pattern or a parser to be set"),
                            path);
}

static void
take_barred(Search *search, GHashTable *listed, GPtrArray *sources)
{
    for (guint i = search->barred->len; i-- > 0;) {
        const char *path = ((const WeftSource *)search->barred->pdata[i])->path;

        if (!has_identity(listed, path)) {
            add_identity(listed, path);
            g_ptr_array_add(sources, g_ptr_array_steal_index(search->barred, i));
        }
    }
}

static void
search_clear(gpointer data)
{
    Search *search = data;

    g_free(search->path);
    g_ptr_array_unref(search->folders);
    g_hash_table_unref(search->visited);
    g_ptr_array_unref(search->barred);
}

static int
compare_sources(gconstpointer a, gconstpointer b)
{
    const WeftSource *left = *(WeftSource *const *)a;
    const WeftSource *right = *(WeftSource *const *)b;

    if (left->is_kernel != right->is_kernel)
        return left->is_kernel ? -1 : 1;
    return weft_compare_names(&left->path, &right->path);
}

/* Takes the path of @search. */
static gboolean
add_search(GArray *searches, Search search, GError **error)
{
    search.folders = g_ptr_array_new_with_free_func(folder_free);
    search.visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search.barred = g_ptr_array_new_with_free_func((GDestroyNotify)weft_source_free);

    gboolean exists = search_path(&search, error);

    g_array_append_val(searches, search);
    return exists;
}

/* NULL if the folder has other files too, or that one is an archive. */
static char *
dup_only_file(const Search *search)
{
    g_autoptr(GPtrArray) files = list_loose_files(search);
    guint n_files = 0;

    for (guint i = 0; i < search->folders->len; i++)
        n_files += ((const WeftFolder *)search->folders->pdata[i])->file_names->len;
    return n_files == 1 && files->len == 1 && !weft_path_is_archive(files->pdata[0]) ? g_strdup(files->pdata[0]) : NULL;
}

static gboolean
add_asked_search(GArray *searches, const WeftFindRequest *request, guint index, GError **error)
{
    const char *path = request->paths[index];
    Search search = {request->unpacker != NULL ? weft_unpacker_dup_plain_path(request->unpacker, path, error)
                                               : g_strdup(path),
                     request->settings != NULL ? request->settings->pdata[index] : NULL, index};

    if (search.path == NULL || !add_search(searches, search, error))
        return FALSE;

    /* To name an archive of one file is to name that file. */
    search.path = !g_str_equal(search.path, path) ? dup_only_file(&g_array_index(searches, Search, index)) : NULL;
    if (search.path == NULL)
        return TRUE;
    g_array_remove_index(searches, index);
    return add_search(searches, search, error);
}

static GPtrArray *
find_in_searches(const GArray *searches, GHashTable *listed)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autofree const char **paths = g_new0(const char *, searches->len + 1);

    g_hash_table_remove_all(listed);
    for (guint i = 0; i < searches->len; i++) {
        const Search *search = &g_array_index(searches, Search, i);

        paths[i] = search->path;
        for (guint k = 0; k < search->folders->len; k++) {
            WeftFolder *folder = search->folders->pdata[k];

            if (!has_identity(listed, folder->path))
                g_ptr_array_add(folders, folder);
            add_identity(listed, folder->path);
        }
    }

    GPtrArray *sources = find_in(folders);

    weft_log_sources_drop_unwanted(sources, paths);

    g_autoptr(GHashTable) used = collect_identities(sources);

    for (guint i = 0; i < searches->len; i++)
        add_files(&g_array_index(searches, Search, i), used, sources);
    weft_log_sources_find_hosts(sources, paths);
    return sources;
}

/* A compressed file that says what it is, and is not also there unpacked. */
static gboolean
is_compressed_trace(const char *path)
{
    g_autofree char *unpacked = g_strndup(path, (gsize)(MAX(strrchr(path, '.'), strrchr(path, '/')) - path));
    g_autoptr(GBytes) start =
        g_file_test(unpacked, G_FILE_TEST_IS_REGULAR) ? NULL : weft_archive_peek(path, WEFT_HEAD_SIZE);
    g_autoptr(WeftFileHead) head = start != NULL ? weft_file_head_new(path, NULL, start) : NULL;

    return head != NULL && weft_file_head_choose(head, readers, WEFT_RATING_CERTAIN) != NULL;
}

/* An archive beside a trace is as a rule a copy of it, so archives are opened only where there is nothing else. */
static void
search_archives(GArray *searches, guint index, GHashTable *used, WeftUnpacker *unpacker)
{
    Search outer = g_array_index(searches, Search, index);
    g_autoptr(GPtrArray) files = list_loose_files(&outer);
    gboolean takes_all = !has_trace(&outer, used);

    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];

        if (has_identity(used, path) || !weft_path_is_archive(path) || !(takes_all || is_compressed_trace(path)))
            continue;

        g_autoptr(GError) error = NULL;

        if (outer.depth == MAX_ARCHIVE_DEPTH)
            weft_reader_fail(&error, _("%s is inside %d other archives, and is opened only if it is named"), path,
                             MAX_ARCHIVE_DEPTH);

        g_autofree char *twin = error == NULL ? weft_unpacker_dup_plain_path(unpacker, path, &error) : NULL;

        /* The twin has its folder to itself, and searching that does not name it. */
        if (twin == NULL ||
            !add_search(searches, (Search){g_path_get_dirname(twin), NULL, outer.origin, outer.depth + 1}, &error))
            weft_unpacker_warn(unpacker, error->message);
    }
}

GPtrArray *
weft_sources_find_with(const WeftFindRequest *request, GError **error)
{
    g_autoptr(GArray) searches = g_array_new(FALSE, FALSE, sizeof(Search));
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) sources = NULL;
    g_autoptr(GHashTable) used = NULL;
    guint n_searched = 0;

    g_array_set_clear_func(searches, search_clear);
    for (guint i = 0; request->paths[i] != NULL; i++) {
        if (!add_asked_search(searches, request, i, error))
            return NULL;
    }
    do {
        g_clear_pointer(&sources, g_ptr_array_unref);
        g_clear_pointer(&used, g_hash_table_unref);
        sources = find_in_searches(searches, listed);
        used = collect_identities(sources);
        for (guint end = searches->len; n_searched < end; n_searched++) {
            if (request->unpacker != NULL)
                search_archives(searches, n_searched, used, request->unpacker);
        }
    } while (n_searched < searches->len);
    for (guint i = 0; request->paths[i] != NULL; i++) {
        if (!check_path(searches, i, used, error))
            return NULL;
        take_barred(&g_array_index(searches, Search, i), listed, sources);
    }
    g_ptr_array_sort(sources, compare_sources);
    return g_steal_pointer(&sources);
}

GPtrArray *
weft_sources_find(const char *const *paths, GError **error)
{
    return weft_sources_find_with(&(WeftFindRequest){paths}, error);
}

static const WeftReader *
find_reader(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; readers[i] != NULL; i++) {
        if (g_str_equal(readers[i]->name, name))
            return readers[i];
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", readers[i]->name);
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("there is no reader \"%s\"; the readers are %s"), name,
                names->str);
    return NULL;
}

gboolean
weft_source_read(const WeftSource *self, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    if (options->reader_name != NULL) {
        const WeftReader *reader = find_reader(options->reader_name, error);

        /* A choice between CTF's readers says nothing about the other formats in a folder. */
        return reader != NULL &&
               (reader == self->reader->stand_in ? reader : self->reader)->read(self, options, NULL, out, error);
    }

    g_autoptr(GError) refusal = NULL;
    const WeftReader *stand_in = self->reader->stand_in;

    if (self->reader->read(self, options, NULL, out, &refusal))
        return TRUE;
    if (stand_in == NULL || !g_error_matches(refusal, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED) ||
        !stand_in->can_read(self)) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return FALSE;
    }

    g_autofree char *note = g_strdup_printf(_("%s; read with %s instead"), refusal->message, stand_in->name);

    if (stand_in->read(self, options, note, out, error))
        return TRUE;
    g_prefix_error(error, _("%s; %s failed too: "), refusal->message, stand_in->name);
    return FALSE;
}
