#include "regular-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40

int
weft_regular_file_open(const char *path)
{
    struct stat status;

    /* Merely opening a device can act on it, so look first; and again after, in case it was swapped. */
    if (stat(path, &status) != 0)
        return -1;
    if (S_ISREG(status.st_mode)) {
        int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

        if (fd < 0 || (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)))
            return fd;
        close(fd);
    }
    errno = EINVAL;
    return -1;
}

static void
follow(GString *place, gsize root_length, const char *path, guint *n_links)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);

    if (path[0] == '/')
        g_string_truncate(place, root_length);
    for (GStrv name = names; *name != NULL; name++) {
        gsize parent_length = place->len;

        if (g_str_equal(*name, "..")) {
            if (place->len > root_length)
                g_string_truncate(place, (gsize)(strrchr(place->str, '/') - place->str));
        } else if (**name != '\0' && !g_str_equal(*name, ".")) {
            g_string_append_printf(place, "/%s", *name);

            g_autofree char *target = g_file_read_link(place->str, NULL);

            if (target == NULL)
                continue;
            g_string_truncate(place, parent_length);
            if (++*n_links <= MAX_LINKS)
                follow(place, root_length, target, n_links);
        }
    }
}

char *
weft_path_dup_in_root(const char *root, const char *path)
{
    GString *place = g_string_new(root);
    guint n_links = 0;

    follow(place, place->len, path, &n_links);
    return g_string_free(place, FALSE);
}
