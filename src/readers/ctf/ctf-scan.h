/* ctf-scan.h: finds the time, class and place of each event of a stream, and checks that it is whole. */
#pragma once

#include "ctf-trace.h"

typedef struct {
    gint64 time_ns;
    const WeftCtfPacket *packet;
    guint64 bit;    /* as weft_ctf_walk_event() wants it */
    guint32 slot;   /* of its plan */
    guint32 weight; /* see WEFT_CHUNK_MAX_WEIGHT */
} WeftCtfEntry;

/* Some events, maybe none, and what went wrong right after them. */
typedef struct {
    WeftCtfEntry *entries;
    guint n_entries;
    guint64 n_bytes;     /* of content that it covers */
    GPtrArray *warnings; /* or NULL */
    gboolean has_loss;
    WeftLoss loss;
    gboolean is_last;
} WeftCtfBatch;

typedef struct WeftCtfScanner WeftCtfScanner;

WeftCtfScanner *weft_ctf_scanner_new(const WeftCtfTrace *trace, const WeftCtfStream *stream);
void weft_ctf_scanner_free(WeftCtfScanner *self);

/* Refills @batch, whose entries have room for @capacity. Times never fall. */
void weft_ctf_scanner_fill(WeftCtfScanner *self, WeftCtfBatch *batch, guint capacity);
