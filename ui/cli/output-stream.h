/* output-stream.h: where results go: standard output or a file. */
#pragma once

#include "output-file.h"

typedef struct {
    GString *buffer; /* append to it, then drain */
    const char *path;
    WeftOutputFile *file;
    int failure; /* an errno value */
} WeftOutputStream;

/* @path is NULL or "-" for standard output. A file changes only if the stream is closed without a failure. */
WeftOutputStream *weft_output_stream_new(const char *path);
void weft_output_stream_free(WeftOutputStream *self);

/* Writes the buffer if it has filled. FALSE once there is no point in going on. */
gboolean weft_output_stream_drain(WeftOutputStream *self);

/* Writes the rest. A reader that has gone away, as `head` does, is no failure. */
gboolean weft_output_stream_close(WeftOutputStream *self, GError **error);

/* All of the above, for one text. */
gboolean weft_output_write(const char *path, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOutputStream, weft_output_stream_free)
