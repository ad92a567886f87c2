/* fixture.h: a results writer on a scratch file. */
#pragma once

#include "results-writer.h"
#include "scratch.h"

#include <unistd.h>

typedef struct {
    int fd;
    WeftBlockWriter *file;
    WeftResultsWriter *writer;
} Fixture;

static inline Fixture
fixture_make(const WeftSchema *schema)
{
    Fixture self = {.fd = weft_scratch_open_file()};

    self.file = weft_block_writer_new(self.fd, "test");
    self.writer = weft_results_writer_new(self.file, schema);
    return self;
}

static inline void
fixture_clear(Fixture *self)
{
    weft_results_writer_free(self->writer);
    weft_block_writer_free(self->file);
    close(self->fd);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)
