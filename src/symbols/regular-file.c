#include "regular-file.h"

#include "errors.h"
#include "text-mark.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40
#define BLOCK_SIZE (64u << 10)
#define MAX_FILE_SIZE (1u << 30)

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

/* Files in /proc have no size, so this reads to the end. */
char *
weft_regular_file_read_text(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *block = g_malloc(BLOCK_SIZE);
    int fd = weft_regular_file_open(path);
    gssize n_read = -1;

    while (fd >= 0 && (n_read = TEMP_FAILURE_RETRY(read(fd, block, BLOCK_SIZE))) > 0) {
        g_string_append_len(text, block, n_read);
        if (text->len > MAX_FILE_SIZE ||
            (weft_text_find_utf16_mark(text->str, text->len) == NULL && memchr(block, '\0', (gsize)n_read) != NULL))
            break;
    }
    if (n_read < 0 || text->len > MAX_FILE_SIZE)
        weft_error_set_from_errno(error, n_read < 0 ? errno : EFBIG, path);
    if (fd >= 0)
        close(fd);
    if (n_read < 0 || text->len > MAX_FILE_SIZE)
        return NULL;
    weft_text_unmark(text);
    return g_string_free(g_steal_pointer(&text), FALSE);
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
