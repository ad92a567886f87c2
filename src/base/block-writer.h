/* block-writer.h: writes a block file, the form of everything in the cache. One thread at a time. */
#pragma once

#include <gio/gio.h>

typedef struct WeftBlockWriter WeftBlockWriter;

/* @fd is an empty file, open for reading and writing, which must outlive the writer. Errors name @path. */
WeftBlockWriter *weft_block_writer_new(int fd, const char *path);
void weft_block_writer_free(WeftBlockWriter *self);

gboolean weft_block_writer_append(WeftBlockWriter *self, guint32 kind, const guint8 *data, gsize size, GError **error);

/* Marks the file as whole. Nothing may be appended afterwards. */
gboolean weft_block_writer_seal(WeftBlockWriter *self, GError **error);

/* How many bytes hold whole blocks. Another thread or process may map that many. */
guint64 weft_block_writer_get_size(const WeftBlockWriter *self);
int weft_block_writer_get_fd(const WeftBlockWriter *self);

/* Whether a write has failed, which tells trouble with the cache from trouble with what was being written. */
gboolean weft_block_writer_has_failed(const WeftBlockWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftBlockWriter, weft_block_writer_free)
