#include "output-file.h"

#include "errors.h"
#include "nameless-file.h"
#include "usage.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_MODE 0666

gboolean
weft_output_file_check(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return weft_error_set_from_errno(error, EISDIR, path);
    return access(path, W_OK) == 0 || (errno == ENOENT && *path != '\0' && access(folder, W_OK) == 0) ||
           weft_error_set_from_errno(error, errno, path);
}

static gboolean
are_one_file(const char *a, const char *b)
{
    struct stat of_a, of_b;

    return stat(a, &of_a) == 0 && stat(b, &of_b) == 0 && of_a.st_dev == of_b.st_dev && of_a.st_ino == of_b.st_ino;
}

gboolean
weft_output_file_check_spares(const char *path, const char *input, gboolean is_trace, GError **error)
{
    if (path == NULL || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return TRUE;

    g_autofree char *folder = g_path_get_dirname(path);

    if (are_one_file(path, input) || (is_trace && are_one_file(folder, input)))
        return weft_usage_fail(error, _("-o %s would replace what is being read; name another file"), path);
    return TRUE;
}

/* The regular file that @path leads to, or will. Names for descriptors, such as /dev/stdout, mean the open file. */
static char *
dup_target(const char *path)
{
    struct stat status;

    if (g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/"))
        return NULL;
    if (lstat(path, &status) != 0)
        return errno == ENOENT ? g_strdup(path) : NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
}

static char *
dup_temporary_name(const char *target)
{
    g_autofree char *folder = g_path_get_dirname(target);

    return g_strdup_printf("%s/.weft-%08x%08x", folder, g_random_int(), g_random_int());
}

static gboolean
open_beside_target(WeftOutputFile *self)
{
    g_autofree char *folder = g_path_get_dirname(self->target);
    g_autofree char *temporary = dup_temporary_name(self->target);
    struct stat old;

    self->fd = weft_nameless_file_open(folder, DEFAULT_MODE);
    if (self->fd < 0) {
        self->fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFAULT_MODE);
        if (self->fd < 0)
            return FALSE;
        self->temporary = g_steal_pointer(&temporary);
    }
    if (stat(self->target, &old) == 0)
        fchmod(self->fd, old.st_mode & ACCESSPERMS);
    return TRUE;
}

WeftOutputFile *
weft_output_file_open(const char *path)
{
    WeftOutputFile self = {-1, dup_target(path)};

    if (self.target == NULL || !open_beside_target(&self)) {
        g_clear_pointer(&self.target, g_free);
        self.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFAULT_MODE);
    }
    return self.fd >= 0 ? g_memdup2(&self, sizeof self) : NULL;
}

gboolean
weft_output_file_commit(WeftOutputFile *self)
{
    /* A link cannot replace a file, but renaming can. */
    if (self->target != NULL && self->temporary == NULL) {
        self->temporary = dup_temporary_name(self->target);
        if (!weft_nameless_file_link(self->fd, self->temporary))
            return FALSE;
    }
    if (close(g_steal_fd(&self->fd)) != 0 || (self->target != NULL && rename(self->temporary, self->target) != 0))
        return FALSE;
    g_clear_pointer(&self->temporary, g_free);
    return TRUE;
}

void
weft_output_file_free(WeftOutputFile *self)
{
    if (self->fd >= 0)
        close(self->fd);
    if (self->temporary != NULL)
        unlink(self->temporary);
    g_free(self->temporary);
    g_free(self->target);
    g_free(self);
}
