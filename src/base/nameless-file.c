#include "nameless-file.h"

#include <fcntl.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

int
weft_nameless_file_open(const char *folder, guint mode)
{
    /* Without /proc, as in a bare chroot, it could never be given a name. */
    return access(DESCRIPTORS, F_OK) == 0 ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode) : -1;
}

gboolean
weft_nameless_file_link(int fd, const char *path)
{
    char handle[sizeof DESCRIPTORS "/2147483647"];

    g_snprintf(handle, sizeof handle, DESCRIPTORS "/%d", fd);
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
