/* ctf-merge.h: puts the events of all streams in order of time, and of stream where times are equal. */
#pragma once

#include "ctf-scan.h"

/* With more, decoding outgrows the processor's cache, and columns get wider. */
#define WEFT_CTF_ORDER_EVENTS (WEFT_CHUNK_MAX_EVENTS / 2)

/* The events of an order that have one plan. Groups are numbered as they first appear. */
typedef struct {
    guint slot;
    guint n_events;
} WeftCtfGroup;

/* The events of one chunk, and what must be in the store before them. See WeftCtfEntry for the arrays. */
typedef struct {
    guint n_events; /* 0 only in the last */
    guint n_groups;
    GArray *losses;
    GPtrArray *warnings;
    guint64 n_bytes; /* of content up to here */
    gboolean is_last;
    gint64 times_ns[WEFT_CTF_ORDER_EVENTS];
    const guint8 *starts[WEFT_CTF_ORDER_EVENTS];
    const WeftCtfPacket *packets[WEFT_CTF_ORDER_EVENTS];
    gint32 cpus[WEFT_CTF_ORDER_EVENTS];
    guint16 group_indices[WEFT_CTF_ORDER_EVENTS];
    guint16 rows[WEFT_CTF_ORDER_EVENTS]; /* in their groups */
    guint8 shifts[WEFT_CTF_ORDER_EVENTS];
    WeftCtfGroup groups[WEFT_CTF_ORDER_EVENTS];
} WeftCtfOrder;

WeftCtfOrder *weft_ctf_order_new(void);
void weft_ctf_order_free(WeftCtfOrder *self);

/* Gives the next batch of a stream, and takes back the one before. */
typedef WeftCtfBatch *(*WeftCtfBatchFunc)(guint stream, gpointer user_data);

typedef struct WeftCtfMerger WeftCtfMerger;

/* Where the trace has no clock, events get their numbers as times. */
WeftCtfMerger *weft_ctf_merger_new(const WeftCtfTrace *trace, WeftCtfBatchFunc next_batch, gpointer user_data);
void weft_ctf_merger_free(WeftCtfMerger *self);

void weft_ctf_merger_fill(WeftCtfMerger *self, WeftCtfOrder *order);
