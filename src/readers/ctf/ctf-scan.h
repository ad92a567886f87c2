/* ctf-scan.h: finds the time, class and place of each event of a stream, and checks that it is whole. */
#pragma once

#include "ctf-skim.h"
#include "ctf-trace.h"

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
