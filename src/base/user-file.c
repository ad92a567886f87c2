#include "user-file.h"

#include "errors.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>

#define PATIENCE_US (20 * G_TIME_SPAN_SECOND)
#define RETRY_US (2 * G_TIME_SPAN_MILLISECOND)

struct WeftUserFile {
    char *path;
    char *folder;
    gboolean is_private;
    int folder_fd; /* or -1 */
};

/* For file systems that cannot lock a folder, such as NFS. */
static GMutex threads_lock;

char *
weft_path_dup_real(const char *path)
{
    char *real_path = realpath(path, NULL);

    if (real_path != NULL)
        return real_path;

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);

    return real_folder != NULL ? g_build_filename(real_folder, name, NULL) : g_canonicalize_filename(path, NULL);
}

/* The file itself is about to be replaced, and a file only for locking would litter the user's folder. Another program
 * may hold the folder for good, which must not keep the work from being saved. */
static int
lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    gint64 end_us = g_get_monotonic_time() + PATIENCE_US;

    while (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && g_get_monotonic_time() < end_us)
        g_usleep(RETRY_US);
    return fd;
}

WeftUserFile *
weft_user_file_lock(const char *path, gboolean is_private, GError **error)
{
    g_autofree char *real_path = weft_path_dup_real(path);
    g_autofree char *folder = g_path_get_dirname(real_path);

    if (is_private && g_mkdir_with_parents(folder, 0700) != 0) {
        weft_error_set_from_errno(error, errno, folder);
        return NULL;
    }

    WeftUserFile *self = g_new(WeftUserFile, 1);

    g_mutex_lock(&threads_lock);
    *self = (WeftUserFile){g_steal_pointer(&real_path), g_strdup(folder), is_private, lock_folder(folder)};
    return self;
}

void
weft_user_file_free(WeftUserFile *self)
{
    if (self->folder_fd >= 0)
        g_close(self->folder_fd, NULL);
    g_mutex_unlock(&threads_lock);
    g_free(self->path);
    g_free(self->folder);
    g_free(self);
}

gboolean
weft_user_file_replace(WeftUserFile *self, const char *text, GError **error)
{
    GStatBuf status = {.st_mode = self->is_private ? 0600 : 0666};

    /* Renaming over a file asks nothing of its permissions, and nor does access() for root. */
    if (g_stat(self->path, &status) == 0 && g_access(self->path, W_OK) != 0)
        return weft_error_set_from_errno(error, errno, self->path);
    if ((status.st_mode & 0222) == 0)
        return weft_error_set_from_errno(error, EACCES, self->path);
    if (g_access(self->folder, W_OK) != 0)
        return weft_error_set_from_errno(error, errno, self->folder);
    return g_file_set_contents_full(self->path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    (int)(status.st_mode & 0777), error);
}
