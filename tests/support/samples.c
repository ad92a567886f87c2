#include "samples.h"

#include "scratch.h"

#include <glib/gstdio.h>

/* Unpacks beside @folder and renames, so that tests running at once never see half of it. */
static void
unpack(const char *archive, const char *folder)
{
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        return;

    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *staging = g_strconcat(folder, ".XXXXXX", NULL);

    if (g_mkdir_with_parents(parent, 0755) != 0 || g_mkdtemp(staging) == NULL)
        g_error("cannot create %s", staging);

    const char *argv[] = {"tar", "-I", "zstd --long=27", "-xf", archive, "-C", staging, NULL};
    g_autofree char *unpacked = g_build_filename(staging, name, NULL);
    int status = -1;

    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL) ||
        status != 0 || (g_rename(unpacked, folder) != 0 && !g_file_test(folder, G_FILE_TEST_IS_DIR)))
        g_error("cannot unpack %s", archive);
    weft_scratch_remove(staging);
}

char *
weft_sample_dup_path(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", 2);
    const char *home = g_str_equal(parts[0], "tour") ? "data/samples" : "tests/data";
    g_autofree char *archive = g_strdup_printf("%s/%s/%s.tar.zst", SOURCE_ROOT, home, parts[0]);
    g_autofree char *folder = g_build_filename(UNPACKED_ROOT, "own", parts[0], NULL);

    unpack(archive, folder);
    return g_build_filename(UNPACKED_ROOT, "own", path, NULL);
}

char *
weft_corpus_dup_path(const char *path)
{
    const char *corpus = g_getenv("WEFT_TEST_CORPUS");

    if (corpus == NULL || !g_file_test(corpus, G_FILE_TEST_IS_DIR)) {
        g_printerr("skipped: %s needs WEFT_TEST_CORPUS\n", path);
        return NULL;
    }

    g_auto(GStrv) parts = g_strsplit(path, "/", 3);
    g_autofree char *archive = g_strdup_printf("%s/%s/%s.tar.zst", corpus, parts[0], parts[1]);

    if (!g_file_test(archive, G_FILE_TEST_EXISTS))
        return g_build_filename(corpus, path, NULL);

    g_autofree char *folder = g_build_filename(UNPACKED_ROOT, parts[0], parts[1], NULL);

    unpack(archive, folder);
    return g_build_filename(UNPACKED_ROOT, path, NULL);
}
