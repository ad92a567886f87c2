/* store-format.h: the blocks of a store, shared by its reader and its writer. All is in the machine's byte order. */
#pragma once

#include "store.h"

typedef enum {
    WEFT_STORE_BLOCK_INFO = 1, /* always the first */
    WEFT_STORE_BLOCK_CLASSES,  /* before the first chunk that has them */
    WEFT_STORE_BLOCK_CHUNK,
    WEFT_STORE_BLOCK_LOSSES, /* an array of WeftLoss */
    WEFT_STORE_BLOCK_WARNING,
} WeftStoreBlockKind;

/* Offsets count from the start of the chunk's block. */
struct WeftColumnEntry {
    guint64 min;
    guint64 max;
    guint64 offset;
};

/* Holds all that opening a store needs, so that it touches one page a chunk. */
typedef struct {
    guint32 n_events;
    guint32 n_groups;
    WeftColumnEntry times;
    WeftColumnEntry cpus;
    WeftColumnEntry groups;
    guint64 entries_offset;
    guint64 group_list_offset;
    guint64 strings_offset;
    guint64 n_strings;
} WeftChunkHeader;

/* FALSE if @block is not a chunk. */
gboolean weft_chunk_init(WeftChunk *self, const WeftBlock *block, guint64 first_event);
