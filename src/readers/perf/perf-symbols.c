#include "perf-symbols.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#define KERNEL "[kernel.kallsyms]"

static char *
dup_first_file(const char *folder, const char *const *places, const char *name)
{
    for (; *places != NULL; places++) {
        g_autofree char *relative = g_build_filename(*places, name, NULL);
        g_autofree char *path = g_canonicalize_filename(relative, folder);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *
dup_folder(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);

    return g_path_get_dirname(whole);
}

static char *
dup_kallsyms(const char *path)
{
    g_autofree char *folder = dup_folder(path);

    return dup_first_file(folder, (const char *[]){"kallsyms", "kallsyms.txt", NULL}, NULL);
}

/* perf refuses it if it has another build id. */
static char *
dup_binary(const WeftPerfBinary *binary, const char *path)
{
    static const char *const places[] = {".",      "bin",    "lib",      "lib64",    "debug",      "symbols", "..",
                                         "../bin", "../lib", "../lib64", "../debug", "../symbols", NULL};
    g_autofree char *folder = dup_folder(path);
    g_autofree char *name = g_path_get_basename(binary->path);
    g_autofree char *found = *binary->path == '/' ? dup_first_file(folder, places, name) : NULL;

    return g_strcmp0(found, binary->path) != 0 ? g_steal_pointer(&found) : NULL;
}

void
weft_perf_symbols_add_files(const WeftPerfFile *file, const char *path, GStrvBuilder *files)
{
    for (guint i = 0; i <= file->binaries->len; i++) {
        g_autofree char *found = i == 0 ? dup_kallsyms(path) : dup_binary(file->binaries->pdata[i - 1], path);

        if (found != NULL)
            g_strv_builder_add(files, found);
    }
}

char *
weft_perf_symbols_dup_kernel_option(const WeftPerfFile *file, const char *path)
{
    g_autofree char *kallsyms = dup_kallsyms(path);
    struct utsname here;

    if (kallsyms != NULL)
        return g_strconcat("--kallsyms=", kallsyms, NULL);
    for (guint i = 0; i < file->binaries->len; i++) {
        if (g_str_equal(((const WeftPerfBinary *)file->binaries->pdata[i])->path, KERNEL))
            return NULL;
    }

    /* With no build id to check, perf would give another kernel's addresses the names that this one has there. */
    return uname(&here) == 0 && g_strcmp0(file->release, here.release) == 0 ? NULL : g_strdup("--kallsyms=/dev/null");
}

/* What perf's own cache has for a binary stays in use. */
static gboolean
link_binary(const char *folder, const WeftPerfBinary *binary, const char *path)
{
    g_autofree char *entry = g_strdup_printf(".build-id/%.2s/%s", binary->id, binary->id + 2);
    g_autofree char *cached = g_build_filename(g_get_home_dir(), ".debug", entry, NULL);
    g_autofree char *found = g_file_test(cached, G_FILE_TEST_EXISTS) ? NULL : dup_binary(binary, path);
    g_autofree char *link = g_build_filename(folder, entry, found != NULL ? "elf" : NULL, NULL);
    g_autofree char *parent = g_path_get_dirname(link);

    return g_mkdir_with_parents(parent, 0700) == 0 && symlink(found ?: cached, link) == 0 && found != NULL;
}

char *
weft_perf_symbols_make_folder(const WeftPerfFile *file, const char *path, const char *parent)
{
    g_autofree char *folder = g_build_filename(parent, "weft-perf-XXXXXX", NULL);
    gboolean has_any = FALSE;

    if (g_mkdtemp(folder) == NULL)
        return NULL;
    for (guint i = 0; i < file->binaries->len; i++)
        has_any |= link_binary(folder, file->binaries->pdata[i], path);
    if (has_any)
        return g_steal_pointer(&folder);
    weft_perf_symbols_remove_folder(folder);
    return NULL;
}

static int
remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
             G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

void
weft_perf_symbols_remove_folder(const char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
