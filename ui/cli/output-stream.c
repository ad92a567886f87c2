#include "output-stream.h"

#include "errors.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define BUFFER_SIZE (64 << 10)

WeftOutputStream *
weft_output_stream_new(const char *path)
{
    WeftOutputStream *self = g_new0(WeftOutputStream, 1);

    self->buffer = g_string_sized_new(BUFFER_SIZE);
    self->path = g_strcmp0(path, "-") != 0 ? path : NULL;
    self->fd = self->path != NULL ? -1 : STDOUT_FILENO;
    return self;
}

static void
close_file(WeftOutputStream *self)
{
    if (self->path != NULL && self->fd >= 0 && close(self->fd) != 0 && self->failure == 0)
        self->failure = errno;
    self->fd = -1;
}

void
weft_output_stream_free(WeftOutputStream *self)
{
    close_file(self);
    g_string_free(self->buffer, TRUE);
    g_free(self);
}

static void
write_buffer(WeftOutputStream *self)
{
    if (self->fd < 0 && self->failure == 0) {
        self->fd = open(self->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        self->failure = self->fd < 0 ? errno : 0;
    }
    for (gsize done = 0; self->failure == 0 && done < self->buffer->len;) {
        gssize written = write(self->fd, self->buffer->str + done, self->buffer->len - done);

        /* Some programs hand their children a pipe that does not block. */
        if (written >= 0)
            done += (gsize)written;
        else if (errno == EAGAIN)
            g_poll(&(GPollFD){.fd = self->fd, .events = G_IO_OUT}, 1, -1);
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
    close_file(self);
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
