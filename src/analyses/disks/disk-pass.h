/* disk-pass.h: one run of the disk analysis, for the files that make it up. */
#pragma once

#include "disk-queues.h"
#include "replay/replay.h"

/* The fields of every rule. From the fifth on they depend on the rule. */
typedef enum {
    WEFT_BLOCK_FIELD_DEVICE,
    WEFT_BLOCK_FIELD_SECTOR,
    WEFT_BLOCK_FIELD_N_SECTORS,
    WEFT_BLOCK_FIELD_RWBS,
    WEFT_BLOCK_FIELD_TID,
    WEFT_BLOCK_FIELD_COMM,
    WEFT_BLOCK_FIELD_NEW_SECTOR,
    WEFT_BLOCK_FIELD_ERROR = WEFT_BLOCK_FIELD_TID,
    WEFT_BLOCK_FIELD_OLD_ERROR,
    WEFT_BLOCK_FIELD_OLD_DEVICE = WEFT_BLOCK_FIELD_TID,
    WEFT_BLOCK_FIELD_OLD_SECTOR,
} WeftBlockField;

typedef struct {
    WeftReplay base;
    WeftKernelDialect dialect;
    const WeftFedTrace *trace; /* while it is fed */
    const WeftStrings *texts;  /* likewise, of the chunk */
    WeftDiskQueues queues;
    WeftBioMemory bios;
    gboolean has_submissions; /* bios or insertions, without which whoever issues a request must pass for its owner */

    GPtrArray *disks;
    GHashTable *disks_by_number;
    WeftDisk *last_disk;
    guint n_earlier_disks; /* met in earlier traces */
    GHashTable *names;     /* of devices, by number */

    gint64 now_ns;
    WeftRange loss;   /* the earliest start and the earliest end among the losses that are not over */
    guint first_loss; /* all before it are over */

    guint32 operation_names[WEFT_N_BLOCK_OPERATIONS];
    guint32 flag_names[WEFT_N_BLOCK_FLAG_SETS];
    guint64 last_call; /* in the kernel analysis's strings */
    guint32 last_call_name;
    guint32 io_submit_name;
} WeftDiskPass;

/* disk-analysis.c */

/* NULL where there are too many, and for 0, which old kernels give to commands that are for no disk. */
WeftDisk *weft_disk_pass_get_disk(WeftDiskPass *self, guint32 number);

/* Comes before anything else is done at @time_ns. Gives up the requests whose completions must have been missed. */
void weft_disk_pass_advance(WeftDiskPass *self, gint64 time_ns);

/* request-rows.c */

extern const WeftSegmentLayout weft_disk_request_layout;

void weft_disk_pass_intern_words(WeftDiskPass *self);

/* Who is recording @event. */
WeftSubmission weft_disk_pass_read_submission(WeftDiskPass *self, const WeftReplayEvent *event);

typedef enum {
    WEFT_ENDING_COMPLETED,
    WEFT_ENDING_ORPHANED, /* only its completion was seen */
    WEFT_ENDING_MISSED,
} WeftRequestEnding;

/* Writes the segment of a request that ends now. */
void weft_disk_pass_add_row(WeftDiskPass *self, const WeftBlockRequest *request, WeftRequestEnding ending);

/* block-handlers.c */

#define WEFT_N_BLOCK_RULES 11

extern const WeftReplayRule weft_block_rules[WEFT_N_BLOCK_RULES];
