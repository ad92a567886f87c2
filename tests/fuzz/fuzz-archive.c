/* An input is an archive or a compressed file. It may make only folders and files, inside its target and its room. */
#include "archive/archive-file.h"
#include "fuzzing.h"

#include <ftw.h>

#define ROOM (1u << 20)

static int
is_astray(const char *path, const struct stat *status, G_GNUC_UNUSED int type, struct FTW *walk)
{
    static const char *const way[] = {NULL, "a", "b", "target"};
    const char *name = path + walk->base;

    if (!S_ISDIR(status->st_mode) && !(S_ISREG(status->st_mode) && status->st_size <= ROOM))
        return TRUE;
    return walk->level >= 1 && walk->level <= 3 && !g_str_equal(name, way[walk->level]) &&
           !(walk->level == 1 && g_str_equal(name, "archive"));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(WeftScratch) folder = weft_fuzz_write_files((const char *[]){"archive", NULL}, data, size);
    g_autofree char *path = g_build_filename(folder, "archive", NULL);
    g_autofree char *target = g_build_filename(folder, "a", "b", "target", NULL);
    g_autoptr(GError) error = NULL;
    WeftExtraction job = {path, target, ROOM, &(WeftReadOptions){0}};

    if (!weft_path_is_archive(path))
        return 0;
    g_bytes_unref(weft_archive_peek(path, 4096));

    gboolean is_unpacked = weft_archive_extract(&job, &error);

    g_assert(is_unpacked == (error == NULL) && (!is_unpacked || job.size <= ROOM));
    g_assert(nftw(folder, is_astray, 16, FTW_PHYS) == 0);
    g_free(job.warning);
    return 0;
}
