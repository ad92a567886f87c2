/* archive-file.h: what is in an archive or a compressed file. */
#pragma once

#include "source.h"

/* By its first bytes. */
gboolean weft_path_is_archive(const char *path);

/* The start of a compressed file's content, up to @size bytes. NULL for an archive of files, or on any failure. */
GBytes *weft_archive_peek(const char *path, gsize size);

typedef struct {
    const char *path;
    const char *target; /* becomes the content of a compressed file, or the folder of an archive's members */
    guint64 max_size;
    const WeftReadOptions *options; /* for progress */

    guint64 size;  /* on the disk */
    char *warning; /* what was left out, or NULL */
} WeftExtraction;

/* It makes only folders and regular files, and those only at or below the target. Damage past which something was
 * written is a warning. Fails with G_IO_ERROR_NO_SPACE at the greatest size. */
gboolean weft_archive_extract(WeftExtraction *job, GError **error);
