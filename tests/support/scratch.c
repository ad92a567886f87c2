#include "scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/mman.h>

WeftScratch *
weft_scratch_new(void)
{
    g_autoptr(GError) error = NULL;
    char *path = g_dir_make_tmp("weft-test-XXXXXX", &error);

    g_assert_no_error(error);
    return path;
}

void
weft_scratch_free(WeftScratch *self)
{
    weft_scratch_remove(self);
    g_free(self);
}

static int
remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
             G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

void
weft_scratch_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

int
weft_scratch_open_file(void)
{
    int fd = memfd_create("weft-test", MFD_CLOEXEC);

    g_assert_cmpint(fd, >=, 0);
    return fd;
}
