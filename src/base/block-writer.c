#include "block-writer.h"

#include "block-format.h"
#include "block-takeover.h"
#include "errors.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

struct WeftBlockWriter {
    int fd;
    char *path;
    guint64 size;
    gboolean has_failed;
};

WeftBlockWriter *
weft_block_writer_new(int fd, const char *path)
{
    WeftBlockWriter *self = g_new0(WeftBlockWriter, 1);

    self->fd = fd;
    self->path = g_strdup(path);
    return self;
}

WeftBlockWriter *
weft_block_writer_take_over(int fd, const char *path, guint64 size)
{
    if (ftruncate(fd, (off_t)size) != 0)
        return NULL;

    WeftBlockWriter *self = weft_block_writer_new(fd, path);

    self->size = size;
    return self;
}

void
weft_block_writer_free(WeftBlockWriter *self)
{
    g_free(self->path);
    g_free(self);
}

static gboolean
write_parts(WeftBlockWriter *self, struct iovec *parts, int n_parts, GError **error)
{
    guint64 offset = self->size;

    while (n_parts > 0) {
        gssize written = pwritev(self->fd, parts, n_parts, (off_t)offset);

        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0) {
            self->has_failed = TRUE;
            return weft_error_set_from_errno(error, written < 0 ? errno : ENOSPC, self->path);
        }

        gsize done = (gsize)written;

        offset += done;
        for (; n_parts > 0 && done >= parts->iov_len; parts++, n_parts--)
            done -= parts->iov_len;
        if (n_parts > 0)
            *parts = (struct iovec){(guint8 *)parts->iov_base + done, parts->iov_len - done};
    }
    self->size = offset;
    return TRUE;
}

gboolean
weft_block_writer_append(WeftBlockWriter *self, guint32 kind, const guint8 *data, gsize size, GError **error)
{
    guint8 zeros[WEFT_COLUMN_SLACK + 8] = {0};
    WeftBlockHeader header = {WEFT_BLOCK_MAGIC, kind, size, XXH3_64bits_withSeed(data, size, kind)};
    struct iovec parts[] = {
        {&header, sizeof header},
        {(guint8 *)data, size},
        {zeros, weft_block_padded_size(size) - size},
    };

    return write_parts(self, parts, G_N_ELEMENTS(parts), error);
}

gboolean
weft_block_writer_seal(WeftBlockWriter *self, GError **error)
{
    /* Even, because some file systems keep times in steps of two seconds. */
    gint64 stamp_s = (g_get_real_time() / G_USEC_PER_SEC - 4) & ~G_GINT64_CONSTANT(1);
    struct timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_sec = stamp_s}};

    if (!weft_block_writer_append(self, WEFT_BLOCK_KIND_SEAL, (const guint8 *)&stamp_s, sizeof stamp_s, error))
        return FALSE;
    return futimens(self->fd, times) == 0 || weft_error_set_from_errno(error, errno, self->path);
}

guint64
weft_block_writer_get_size(const WeftBlockWriter *self)
{
    return self->size;
}

int
weft_block_writer_get_fd(const WeftBlockWriter *self)
{
    return self->fd;
}

gboolean
weft_block_writer_has_failed(const WeftBlockWriter *self)
{
    return self->has_failed;
}
