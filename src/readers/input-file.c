#include "input-file.h"

#include "errors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Smaller files are read: a process has only so many mappings. */
#define MIN_MAPPED_SIZE 8193

WeftInputFile *
weft_input_file_new_for_bytes(const char *path, const guint8 *bytes, gsize size)
{
    WeftInputFile *self = g_new(WeftInputFile, 1);
    guint8 *data = g_malloc0(size + WEFT_INPUT_SLACK);

    if (size > 0)
        memcpy(data, bytes, size);
    *self = (WeftInputFile){g_strdup(path), data, size, FALSE};
    return self;
}

/* NULL with errno set on failure. */
static WeftInputFile *
load(const char *path, int fd)
{
    struct stat status;

    if (fstat(fd, &status) != 0)
        return NULL;

    gsize size = (gsize)status.st_size;

    if (size < MIN_MAPPED_SIZE) {
        guint8 bytes[MIN_MAPPED_SIZE];
        gssize n_read = TEMP_FAILURE_RETRY(pread(fd, bytes, size, 0));

        return n_read >= 0 ? weft_input_file_new_for_bytes(path, bytes, (gsize)n_read) : NULL;
    }

    /* The file is laid over zeros, which give it its slack even when it ends with a page. */
    guint8 *data = mmap(NULL, size + WEFT_INPUT_SLACK, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (data == MAP_FAILED)
        return NULL;
    if (mmap(data, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED) {
        munmap(data, size + WEFT_INPUT_SLACK);
        return NULL;
    }

    WeftInputFile *self = g_new(WeftInputFile, 1);

    *self = (WeftInputFile){g_strdup(path), data, size, TRUE};
    return self;
}

WeftInputFile *
weft_input_file_open(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    WeftInputFile *self = fd >= 0 ? load(path, fd) : NULL;

    if (self == NULL)
        weft_error_set_from_errno(error, errno, path);
    if (fd >= 0)
        close(fd);
    return self;
}

void
weft_input_file_free(WeftInputFile *self)
{
    if (self->is_mapped)
        munmap((gpointer)self->data, self->size + WEFT_INPUT_SLACK);
    else
        g_free((gpointer)self->data);
    g_free(self->path);
    g_free(self);
}

void
weft_input_file_set_path(WeftInputFile *self, const char *path)
{
    g_free(self->path);
    self->path = g_strdup(path);
}

void
weft_input_file_prefetch(const WeftInputFile *self, gsize offset)
{
    if (self->is_mapped && offset < self->size)
        madvise((guint8 *)self->data + offset - offset % (gsize)sysconf(_SC_PAGESIZE), 1, MADV_WILLNEED);
}

void
weft_input_file_release(const WeftInputFile *self, const guint8 *start, const guint8 *end)
{
    gsize page_size = (gsize)sysconf(_SC_PAGESIZE);
    gsize first = (gsize)(start - self->data) / page_size;
    gsize last = (gsize)(end - self->data) / page_size;

    if (self->is_mapped)
        madvise((guint8 *)self->data + first * page_size, (last - first) * page_size, MADV_DONTNEED);
}

gboolean
weft_bytes_are_zero(const guint8 *bytes, gsize size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}
