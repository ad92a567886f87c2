#include "source.h"

#include "archive/archive-file.h"
#include "babeltrace-reader.h"
#include "chrome/chrome-reader.h"
#include "ctf-reader.h"
#include "dat-reader.h"
#include "data-reader.h"
#include "file-sources.h"
#include "folded/folded-reader.h"
#include "folder-tree.h"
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
    WeftFolderTree tree;
} Search;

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

/* Those that @sources are read from, and their folders. */
static WeftFileSet *
collect_files(const GPtrArray *sources)
{
    WeftFileSet *files = weft_file_set_new();

    for (guint i = 0; i < sources->len; i++) {
        for (GStrv file = ((WeftSource *)sources->pdata[i])->files; *file != NULL; file++) {
            g_autofree char *folder = g_path_get_dirname(*file);

            weft_file_set_add(files, *file);
            weft_file_set_add(files, folder);
        }
    }
    return files;
}

static void
add_file(const char *path, const char *const *settings, WeftRating least, WeftFileSet *used, GPtrArray *sources)
{
    WeftSource *source =
        weft_file_set_contains(used, path) ? NULL : weft_file_source_new(path, settings, readers, least);

    if (source == NULL)
        return;
    weft_file_set_add(used, path);
    if (source->reader->split != NULL)
        source->reader->split(source, sources);
    else
        g_ptr_array_add(sources, source);
}

static void
add_files(const Search *search, WeftFileSet *used, GPtrArray *sources)
{
    g_autoptr(GPtrArray) files = weft_folder_tree_dup_loose_files(&search->tree);

    if (!search->tree.is_folder)
        add_file(search->path, search->settings != NULL ? search->settings : (const char *[]){NULL},
                 WEFT_RATING_GENERIC, used, sources);
    for (guint i = 0; i < files->len; i++)
        add_file(files->pdata[i], NULL, WEFT_RATING_CERTAIN, used, sources);
}

static gboolean
has_trace(const Search *search, WeftFileSet *used)
{
    for (guint i = 0; search->tree.is_folder && i < search->tree.folders->len; i++) {
        if (weft_file_set_contains(used, ((WeftFolder *)search->tree.folders->pdata[i])->path))
            return TRUE;
    }
    return !search->tree.is_folder && weft_file_set_contains(used, search->path);
}

static gboolean
check_path(const GArray *searches, guint origin, WeftFileSet *used, GError **error)
{
    const Search *search = &g_array_index(searches, Search, origin);
    const char *path = search->path;

    for (guint i = origin; i < searches->len; i++) {
        if (g_array_index(searches, Search, i).origin == origin && has_trace(&g_array_index(searches, Search, i), used))
            return TRUE;
    }
    if (search->tree.barred->len > 0) {
        g_propagate_error(error, g_error_copy(((const WeftSource *)search->tree.barred->pdata[0])->error));
        return FALSE;
    }
    if (search->tree.is_folder)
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
take_barred(Search *search, WeftFileSet *listed, GPtrArray *sources)
{
    for (guint i = search->tree.barred->len; i-- > 0;) {
        const char *path = ((const WeftSource *)search->tree.barred->pdata[i])->path;

        if (!weft_file_set_contains(listed, path)) {
            weft_file_set_add(listed, path);
            g_ptr_array_add(sources, g_ptr_array_steal_index(search->tree.barred, i));
        }
    }
}

static void
search_clear(gpointer data)
{
    Search *search = data;

    g_free(search->path);
    weft_folder_tree_clear(&search->tree);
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
    gboolean exists = weft_folder_tree_init(&search.tree, search.path, error);

    g_array_append_val(searches, search);
    return exists;
}

/* NULL if the folder has other files too, or that one is an archive. */
static char *
dup_only_file(const Search *search)
{
    g_autoptr(GPtrArray) files = weft_folder_tree_dup_loose_files(&search->tree);
    guint n_files = 0;

    for (guint i = 0; i < search->tree.folders->len; i++)
        n_files += ((const WeftFolder *)search->tree.folders->pdata[i])->file_names->len;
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
find_in_searches(const GArray *searches, WeftFileSet *listed)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autofree const char **paths = g_new0(const char *, searches->len + 1);

    for (guint i = 0; i < searches->len; i++) {
        const Search *search = &g_array_index(searches, Search, i);

        paths[i] = search->path;
        for (guint k = 0; k < search->tree.folders->len; k++) {
            WeftFolder *folder = search->tree.folders->pdata[k];

            if (!weft_file_set_contains(listed, folder->path))
                g_ptr_array_add(folders, folder);
            weft_file_set_add(listed, folder->path);
        }
    }

    GPtrArray *sources = find_in(folders);

    weft_log_sources_drop_unwanted(sources, paths);

    g_autoptr(WeftFileSet) used = collect_files(sources);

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
search_archives(GArray *searches, guint index, WeftFileSet *used, WeftUnpacker *unpacker)
{
    Search outer = g_array_index(searches, Search, index);
    g_autoptr(GPtrArray) files = weft_folder_tree_dup_loose_files(&outer.tree);
    gboolean takes_all = !has_trace(&outer, used);

    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];

        if (weft_file_set_contains(used, path) || !weft_path_is_archive(path) ||
            !(takes_all || is_compressed_trace(path)))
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
    g_autoptr(WeftFileSet) listed = NULL;
    g_autoptr(GPtrArray) sources = NULL;
    g_autoptr(WeftFileSet) used = NULL;
    guint n_searched = 0;

    g_array_set_clear_func(searches, search_clear);
    for (guint i = 0; request->paths[i] != NULL; i++) {
        if (!add_asked_search(searches, request, i, error))
            return NULL;
    }
    do {
        g_clear_pointer(&sources, g_ptr_array_unref);
        g_clear_pointer(&used, weft_file_set_free);
        g_clear_pointer(&listed, weft_file_set_free);
        listed = weft_file_set_new();
        sources = find_in_searches(searches, listed);
        used = collect_files(sources);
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
