/* ctf-merge.h: puts the events of all streams in order of time, and of stream where times are equal. */
#pragma once

#include "ctf-scan.h"

/* The events of one chunk, and what must be in the store before them. */
typedef struct {
    WeftCtfEntry *entries; /* room for WEFT_CHUNK_MAX_EVENTS */
    guint n_entries;       /* 0 only in the last */
    GArray *losses;
    GPtrArray *warnings;
    guint64 n_bytes; /* of content up to here */
    gboolean is_last;
} WeftCtfOrder;

/* Gives the next batch of a stream, and takes back the one before. */
typedef WeftCtfBatch *(*WeftCtfBatchFunc)(guint stream, gpointer user_data);

typedef struct WeftCtfMerger WeftCtfMerger;

/* With no clock, events get their numbers as times. */
WeftCtfMerger *weft_ctf_merger_new(guint n_streams, gboolean has_clock, WeftCtfBatchFunc next_batch,
                                   gpointer user_data);
void weft_ctf_merger_free(WeftCtfMerger *self);

void weft_ctf_merger_fill(WeftCtfMerger *self, WeftCtfOrder *order);
