#include "gzip-check.h"

#include <zlib.h>

#define PIECE_SIZE (256u << 10)

struct WeftGzipCheck {
    gzFile file; /* or NULL */
    guint64 max_size;
    GThread *thread; /* or NULL */
    int is_stopped;
};

static gpointer
read_through(gpointer data)
{
    WeftGzipCheck *self = data;
    g_autofree guint8 *piece = g_malloc(PIECE_SIZE);

    for (guint64 size = 0; size <= self->max_size && !g_atomic_int_get(&self->is_stopped); size += PIECE_SIZE) {
        if (gzread(self->file, piece, PIECE_SIZE) <= 0)
            break;
    }
    return NULL;
}

WeftGzipCheck *
weft_gzip_check_start(const char *path, guint64 max_size)
{
    WeftGzipCheck *self = g_new(WeftGzipCheck, 1);

    *self = (WeftGzipCheck){gzopen(path, "rbe"), max_size};
    if (self->file != NULL && !gzdirect(self->file))
        self->thread = g_thread_new("gzip-check", read_through, self);
    return self;
}

gboolean
weft_gzip_check_wait(WeftGzipCheck *self)
{
    int status = Z_OK;

    if (self->thread != NULL)
        g_thread_join(g_steal_pointer(&self->thread));
    gzerror(self->file, &status);
    return status != Z_DATA_ERROR;
}

void
weft_gzip_check_free(WeftGzipCheck *self)
{
    g_atomic_int_set(&self->is_stopped, TRUE);
    weft_gzip_check_wait(self);
    gzclose(self->file);
    g_free(self);
}
