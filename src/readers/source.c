#include "source.h"

#include "babeltrace-reader.h"
#include "ctf-reader.h"
#include "dat-reader.h"
#include "file-sources.h"
#include "jvm-reader.h"
#include "log-sources.h"
#include "text-reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdint.h>
#include <sys/stat.h>

/* clang-format off */
static const WeftReader *const readers[] = {
    &weft_ctf_reader,
    &weft_jvm_log_reader,
    &weft_trace_dat_reader,
    &weft_ftrace_text_reader,
    &weft_babeltrace_reader,
    NULL,
};
/* clang-format on */

typedef struct {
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
        g_ptr_array_sort(folder->file_names, weft_reader_compare_names);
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
        g_ptr_array_sort(paths, weft_reader_compare_names);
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

/* Lists the folders that @path stands for: all under a folder, or the one that holds a file. */
static gboolean
search_path(Search *search, const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return weft_error_set_from_errno(error, errno, path);

    g_autofree char *root = S_ISDIR(status.st_mode) ? g_strdup(path) : g_path_get_dirname(path);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);

    for (gsize length = strlen(root); length > 1 && root[length - 1] == '/'; length--)
        root[length - 1] = '\0';
    if (S_ISDIR(status.st_mode))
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

static void
add_file(const char *path, WeftRating least, GHashTable *used, GPtrArray *sources)
{
    WeftSource *source = has_identity(used, path) ? NULL : weft_file_source_new(path, readers, least);

    if (source != NULL) {
        add_identity(used, path);
        g_ptr_array_add(sources, source);
    }
}

/* Adds the traces of one file that @path stands for. The files of a CTF trace can be thousands; none is opened. */
static void
add_files(const char *path, const Search *search, GHashTable *used, GPtrArray *sources)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        add_file(path, WEFT_RATING_GENERIC, used, sources);
        return;
    }
    for (guint i = 0; i < search->folders->len; i++) {
        const WeftFolder *folder = search->folders->pdata[i];

        if (g_ptr_array_find_with_equal_func(folder->file_names, "metadata", g_str_equal, NULL))
            continue;
        for (guint k = 0; k < folder->file_names->len; k++) {
            g_autofree char *file = g_build_filename(folder->path, folder->file_names->pdata[k], NULL);

            if (!g_str_has_suffix(file, ".idx"))
                add_file(file, WEFT_RATING_CERTAIN, used, sources);
        }
    }
}

/* What to do about a file that people often take for a trace, or NULL. */
static const char *
find_advice(const char *path)
{
    static const char perf[] =
        N_("Weft reads perf's recordings as CTF; convert it with: perf data convert --to-ctf FOLDER -i FILE");
    static const char archive[] = N_("this is an archive or a compressed file; unpack it, and open what comes out");
    static const struct {
        const char *pattern;
        const char *magic;
        const char *advice;
    } kinds[] = {
        {"*.zip", "PK\3\4", archive},
        {"*.tgz", "\x1f\x8b", archive},
        {"*.tar", "\x28\xb5\x2f\xfd", archive},
        {"*.tar.*", "\3757zXZ", archive},
        {"*.bz2", "BZh9", archive},
        {"perf.data*", "PERFILE2", perf},
    };
    g_autofree char *name = g_path_get_basename(path);
    char head[16] = "";

    weft_reader_peek(path, head, sizeof head - 1);
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (fnmatch(kinds[i].pattern, name, FNM_CASEFOLD) == 0 || g_str_has_prefix(head, kinds[i].magic))
            return _(kinds[i].advice);
    }
    return NULL;
}

static gboolean
check_path(const char *path, const Search *search, GHashTable *used, GError **error)
{
    gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);

    if (!is_folder && has_identity(used, path))
        return TRUE;
    for (guint i = 0; is_folder && i < search->folders->len; i++) {
        if (has_identity(used, ((WeftFolder *)search->folders->pdata[i])->path))
            return TRUE;
    }
    if (search->barred->len > 0) {
        g_propagate_error(error, g_error_copy(((const WeftSource *)search->barred->pdata[0])->error));
        return FALSE;
    }
    if (is_folder)
        return weft_reader_fail(error,
                                _("%s: no trace is in or below this folder (a CTF trace is a folder with a file "
                                  "named \"metadata\")"),
                                path);

    const char *advice = find_advice(path);

    if (advice != NULL)
        return weft_reader_fail(error, "%s: %s", path, advice);
    return weft_reader_fail(error, _("%s: this file is not a trace, or part of one, in a format that Weft reads"),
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
    return weft_reader_compare_names(&left->path, &right->path);
}

GPtrArray *
weft_sources_find(const char *const *paths, GError **error)
{
    g_autoptr(GArray) searches = g_array_new(FALSE, FALSE, sizeof(Search));
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_array_set_clear_func(searches, search_clear);
    for (guint i = 0; paths[i] != NULL; i++) {
        Search search = {g_ptr_array_new_with_free_func(folder_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_ptr_array_new_with_free_func((GDestroyNotify)weft_source_free)};
        gboolean exists = search_path(&search, paths[i], error);

        g_array_append_val(searches, search);
        if (!exists)
            return NULL;
        for (guint k = 0; k < search.folders->len; k++) {
            WeftFolder *folder = search.folders->pdata[k];

            if (!has_identity(listed, folder->path))
                g_ptr_array_add(folders, folder);
            add_identity(listed, folder->path);
        }
    }

    g_autoptr(GPtrArray) sources = find_in(folders);

    weft_log_sources_drop_unwanted(sources, paths);

    g_autoptr(GHashTable) taken = collect_identities(sources);

    for (guint i = 0; paths[i] != NULL; i++)
        add_files(paths[i], &g_array_index(searches, Search, i), taken, sources);
    weft_log_sources_find_hosts(sources, paths);

    g_autoptr(GHashTable) used = collect_identities(sources);

    for (guint i = 0; paths[i] != NULL; i++) {
        Search *search = &g_array_index(searches, Search, i);

        if (!check_path(paths[i], search, used, error))
            return NULL;
        take_barred(search, listed, sources);
    }
    g_ptr_array_sort(sources, compare_sources);
    return g_steal_pointer(&sources);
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
