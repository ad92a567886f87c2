/* path-tally.h: where the time of a path went. */
#pragma once

#include "path-inquiry.h"

/* All the steps of one thread in one state. */
typedef struct {
    gint64 total_ns;
    guint64 count;
    WeftPathStep longest;
    WeftPathStep typical; /* one with the call, handler and other thread that have most of the time */
    gint64 typical_ns;
} WeftPathPart;

typedef struct {
    GArray *parts; /* of WeftPathPart, the largest first */
    gint64 total_ns;
} WeftPathTally;

/* Walks the rest of @inquiry's path. Unless @is_by_thread, there is one part a state. */
WeftPathTally weft_path_tally_take(WeftPathInquiry *inquiry, gboolean is_by_thread);
void weft_path_tally_clear(WeftPathTally *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftPathTally, weft_path_tally_clear)
