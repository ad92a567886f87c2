/* disk-queues.h: the requests that wait or are in flight on one host's devices, and the history of that. */
#pragma once

#include "bio-memory.h"
#include "disk-analysis.h"
#include "history-writer.h"

#define WEFT_QUEUE_BUCKET_BITS 12

typedef struct {
    WeftDiskRecord record;
    WeftAttribute slot_folders[WEFT_N_QUEUES];
    GQueue queues[WEFT_N_QUEUES];
    guint32 taken_slots[WEFT_N_QUEUES];
    guint64 counts[2], bytes[2];

    /* For the analysis. */
    guint32 segment_names[WEFT_N_BLOCK_OPERATIONS];
    guint64 next_sector; /* where the last issue ended */
    WeftSubmission last_flusher;
    gboolean marks_flushes;
} WeftDisk;

typedef struct {
    WeftDisk *disk;
    WeftBlockKind kind;
    WeftDiskQueue queue;
    guint64 first_sector;
    guint64 sector; /* the first that is still to do */
    guint64 end_sector;
    gint64 start_ns;
    gint64 issue_ns;
    WeftSubmission submission;
    guint32 n_requeues;
    gint32 error;
    gboolean is_sequential;
    gboolean awaits_insertion; /* it was requeued, and some kernels then insert it again */

    /* The rest is private. */
    guint slot;
    GList by_age, by_queue, by_sector;
} WeftBlockRequest;

/* It starts as zeros, but for @history. */
typedef struct {
    WeftHistoryWriter *history;
    GQueue by_age;
    GQueue spares;
    GQueue buckets[WEFT_N_QUEUES][1 << WEFT_QUEUE_BUCKET_BITS];
} WeftDiskQueues;

void weft_disk_queues_clear(WeftDiskQueues *self);

/* Adds its attributes, which begin at @start_ns. To be freed with g_free(). */
WeftDisk *weft_disk_new(WeftDiskQueues *queues, guint32 number, const char *name, gint64 start_ns);

/* Its queues are known to be empty from @time_ns on, or are not known. */
void weft_disk_set_traced(WeftDisk *self, WeftDiskQueues *queues, gint64 time_ns, gboolean is_traced);
void weft_disk_close(WeftDisk *self, WeftDiskQueues *queues, gint64 time_ns);

/* Adds to its running totals. */
void weft_disk_count(WeftDisk *self, WeftDiskQueues *queues, gint64 time_ns, WeftBlockOperation operation,
                     guint64 n_requests, guint64 n_sectors);

/* A request that is in no queue yet. */
WeftBlockRequest *weft_disk_queues_add(WeftDiskQueues *self, WeftDisk *disk, gint64 time_ns);

/* A request's place and kind may change only while it is in no queue. */
void weft_disk_queues_enter(WeftDiskQueues *self, WeftBlockRequest *request, WeftDiskQueue queue, gint64 time_ns);
void weft_disk_queues_leave(WeftDiskQueues *self, WeftBlockRequest *request, gint64 time_ns);

/* Leaves its queue, for good. */
void weft_disk_queues_remove(WeftDiskQueues *self, WeftBlockRequest *request, gint64 time_ns);

/* The oldest that has @sector next to do, or NULL. */
WeftBlockRequest *weft_disk_queues_find(const WeftDiskQueues *self, const WeftDisk *disk, WeftDiskQueue queue,
                                        guint64 sector, WeftBlockOperation operation);

/* One of the last @reach to have come to wait that ends at @sector, or NULL. */
WeftBlockRequest *weft_disk_find_ending(const WeftDisk *self, guint64 sector, WeftBlockOperation operation,
                                        guint reach);

static inline WeftBlockRequest *
weft_disk_queues_get_oldest(const WeftDiskQueues *self)
{
    return self->by_age.head != NULL ? self->by_age.head->data : NULL;
}
