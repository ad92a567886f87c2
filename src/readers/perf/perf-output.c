#include "perf-output.h"

#include "errors.h"
#include "reader.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* It may load large binaries, and sort the whole recording, before it prints a line. */
#define LEAST_PATIENCE_S 120
#define BYTES_A_SECOND 1000000

typedef struct {
    WeftTextDecoder base;
    char *name;
    int fd;
    GPid perf;
    int patience_s;
} Output;

static gsize
read_some(WeftTextDecoder *decoder, guint8 *buffer, gsize size, GError **error)
{
    Output *self = (Output *)decoder;

    if (TEMP_FAILURE_RETRY(poll(&(struct pollfd){self->fd, POLLIN}, 1, self->patience_s * 1000)) == 0) {
        kill(self->perf, SIGKILL);
        weft_reader_fail(error, _("%s: perf printed nothing for %d s, and was stopped"), self->name, self->patience_s);
        return 0;
    }

    gssize count = TEMP_FAILURE_RETRY(read(self->fd, buffer, size));

    if (count < 0)
        weft_error_set_from_errno(error, errno, self->name);
    return (gsize)MAX(count, 0);
}

static void
output_free(WeftTextDecoder *decoder)
{
    Output *self = (Output *)decoder;

    close(self->fd);
    g_free(self->name);
    g_free(self);
}

WeftTextInput *
weft_perf_output_open(const char *name, int fd, GPid perf, gsize size)
{
    Output *self = g_new(Output, 1);
    int patience_s = (int)MIN(LEAST_PATIENCE_S + size / BYTES_A_SECOND, G_MAXINT / 1000);

    *self = (Output){{read_some, output_free}, g_strdup(name), fd, perf, patience_s};
    return weft_text_input_new_for_decoder(name, &self->base);
}
