/* gzip-check.h: verifies a gzip file's checksums, which libarchive passes over, on a thread of its own. */
#pragma once

#include <glib.h>

typedef struct WeftGzipCheck WeftGzipCheck;

/* It gives up after @max_size unpacked bytes. */
WeftGzipCheck *weft_gzip_check_start(const char *path, guint64 max_size);

/* Stops it, if it still runs. */
void weft_gzip_check_free(WeftGzipCheck *self);

/* FALSE only if the file is gzip's, and was found damaged. */
gboolean weft_gzip_check_wait(WeftGzipCheck *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftGzipCheck, weft_gzip_check_free)
