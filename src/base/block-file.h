/* block-file.h: an immutable, mapped view of a block file, or of as much of one as has been written. */
#pragma once

#include <gio/gio.h>

typedef struct {
    guint32 kind;
    const guint8 *data; /* aligned to eight bytes, and followed by WEFT_COLUMN_SLACK readable ones */
    gsize size;
} WeftBlock;

typedef struct WeftBlockFile WeftBlockFile;

/* Maps a finished file. Fails if it is unsealed, cut short or was changed. @fd may be closed afterwards. */
WeftBlockFile *weft_block_file_open(int fd, GError **error);

/* Maps the first @size bytes of a file that is being written. The result starts with the blocks of @earlier (a
 * shorter view of the same file, or NULL), at the same addresses. */
WeftBlockFile *weft_block_file_extend(const WeftBlockFile *earlier, int fd, guint64 size, GError **error);

WeftBlockFile *weft_block_file_ref(WeftBlockFile *self);
void weft_block_file_unref(WeftBlockFile *self);

guint weft_block_file_get_count(const WeftBlockFile *self);
const WeftBlock *weft_block_file_get(const WeftBlockFile *self, guint index);
gboolean weft_block_file_is_sealed(const WeftBlockFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftBlockFile, weft_block_file_unref)
