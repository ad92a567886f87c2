#include "output-stream.h"

#include "errors.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define BUFFER_SIZE (64 << 10)

WeftOutputStream *
weft_output_stream_new(const char *path)
{
    WeftOutputStream *self = g_new0(WeftOutputStream, 1);

    self->buffer = g_string_sized_new(BUFFER_SIZE);
    self->path = g_strcmp0(path, "-") != 0 ? path : NULL;
    return self;
}

void
weft_output_stream_free(WeftOutputStream *self)
{
    g_clear_pointer(&self->file, weft_output_file_free);
    g_string_free(self->buffer, TRUE);
    g_free(self);
}

static void
write_buffer(WeftOutputStream *self)
{
    if (self->path != NULL && self->file == NULL && self->failure == 0) {
        self->file = weft_output_file_open(self->path);
        self->failure = self->file == NULL ? errno : 0;
    }

    int fd = self->file != NULL ? self->file->fd : STDOUT_FILENO;

    for (gsize done = 0; self->failure == 0 && done < self->buffer->len;) {
        gssize written = write(fd, self->buffer->str + done, self->buffer->len - done);

        /* Some programs hand their children a pipe that does not block. */
        if (written >= 0)
            done += (gsize)written;
        else if (errno == EAGAIN)
            g_poll(&(GPollFD){.fd = fd, .events = G_IO_OUT}, 1, -1);
        else if (errno != EINTR)
            self->failure = errno;
    }
    g_string_truncate(self->buffer, 0);
}

gboolean
weft_output_stream_drain(WeftOutputStream *self)
{
    if (self->buffer->len >= BUFFER_SIZE)
        write_buffer(self);
    return self->failure == 0;
}

gboolean
weft_output_stream_close(WeftOutputStream *self, GError **error)
{
    write_buffer(self);
    if (self->failure == 0 && self->file != NULL && !weft_output_file_commit(self->file))
        self->failure = errno;
    return self->failure == 0 || self->failure == EPIPE ||
           weft_error_set_from_errno(error, self->failure, self->path != NULL ? self->path : _("standard output"));
}

gboolean
weft_output_write(const char *path, const char *text, GError **error)
{
    g_autoptr(WeftOutputStream) stream = weft_output_stream_new(path);

    g_string_append(stream->buffer, text);
    return weft_output_stream_close(stream, error);
}
