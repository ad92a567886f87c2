/* block-format.h: the bytes of a block file, shared by its reader and its writer.
 *
 * A block is a header, its payload, and zeros: at least WEFT_COLUMN_SLACK of them, up to a multiple of eight.
 * The last block of a finished file is the seal. It holds the modification time that the writer then gave the file,
 * which lies in the past, so that any later write shows without reading the file. */
#pragma once

#include "column.h"

#define WEFT_BLOCK_MAGIC 0x31544657u
#define WEFT_BLOCK_KIND_SEAL G_MAXUINT32

typedef struct {
    guint32 magic;
    guint32 kind;
    guint64 size;
    guint64 checksum; /* XXH3 of the payload, seeded with the kind */
} WeftBlockHeader;

static inline guint64
weft_block_padded_size(guint64 size)
{
    return (size + WEFT_COLUMN_SLACK + 7) & ~G_GUINT64_CONSTANT(7);
}
