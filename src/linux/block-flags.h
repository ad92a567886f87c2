/* block-flags.h: what a block request does, from the field `rwbs`. */
#pragma once

#include "kernel-dialect.h"

/* From 1, so that they also serve as states. */
typedef enum {
    WEFT_BLOCK_READ = 1,
    WEFT_BLOCK_WRITE,
    WEFT_BLOCK_FLUSH,
    WEFT_BLOCK_DISCARD,
    WEFT_BLOCK_OTHER,
    WEFT_N_BLOCK_OPERATIONS,
} WeftBlockOperation;

typedef enum {
    WEFT_BLOCK_SYNC = 1 << 0,
    WEFT_BLOCK_AHEAD = 1 << 1,
    WEFT_BLOCK_META = 1 << 2,
    WEFT_BLOCK_PREFLUSH = 1 << 3,
    WEFT_BLOCK_FUA = 1 << 4,
    WEFT_N_BLOCK_FLAG_SETS = 1 << 5,
} WeftBlockFlag;

typedef struct {
    guint8 operation;
    guint8 flags;          /* a flush has WEFT_BLOCK_PREFLUSH only where the tracer marks flushes */
    guint8 is_empty_write; /* which is how kernels before 4.8 flush */
} WeftBlockKind;

/* From LTTng's bits, and from the letters of the other tracers. */
WeftBlockKind weft_block_kind_of_bits(guint64 bits, guint64 n_sectors, const WeftKernelDialect *dialect);
WeftBlockKind weft_block_kind_of_letters(const char *letters, guint64 n_sectors);

/* "sync|meta" */
char *weft_block_flags_describe(guint flags);
