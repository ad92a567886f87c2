/* output-file.h: the file of -o. It replaces what was there only once it is whole. */
#pragma once

#include <glib.h>

typedef struct {
    int fd;
    char *target;    /* what it will replace; NULL for a device or a pipe, which is written in place */
    char *temporary; /* its name until then, if it has one */
} WeftOutputFile;

/* Whether @path looks as if it could be written, so that a slip shows before a long wait. Touches nothing. */
gboolean weft_output_file_check(const char *path, GError **error);

/* Fails if @path, which may be NULL, is the file @input, or a file of the trace that the folder @input is. */
gboolean weft_output_file_check_spares(const char *path, const char *input, gboolean is_trace, GError **error);

/* These set errno if they fail. */
WeftOutputFile *weft_output_file_open(const char *path);
gboolean weft_output_file_commit(WeftOutputFile *self);

void weft_output_file_free(WeftOutputFile *self);
