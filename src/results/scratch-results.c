#include "scratch-results.h"

#include "errors.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

WeftScratchResults *
weft_scratch_results_new(const char *name, const WeftSchema *schema, GError **error)
{
    int fd = memfd_create("weft-results", MFD_CLOEXEC);

    if (fd < 0) {
        weft_error_set_from_errno(error, errno, name);
        return NULL;
    }

    WeftScratchResults *self = g_new(WeftScratchResults, 1);

    self->fd = fd;
    self->file = weft_block_writer_new(fd, name);
    self->out = weft_results_writer_new(self->file, schema);
    return self;
}

void
weft_scratch_results_free(WeftScratchResults *self)
{
    weft_results_writer_free(self->out);
    weft_block_writer_free(self->file);
    close(self->fd);
    g_free(self);
}
