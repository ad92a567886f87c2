/* disk-analysis.h: follows each block request from its submission to its completion.
 *
 * It writes a segment a request, in order of end, and for each device its queues and running totals. */
#pragma once

#include "analysis.h"
#include "block-flags.h"
#include "shared-events.h"

#define WEFT_SECTOR_SIZE 512

/* The fields of a segment, which is named like "vdb read". */
typedef enum {
    WEFT_REQUEST_QUEUE_NS,
    WEFT_REQUEST_SERVICE_NS, /* null for a completion of which nothing else was seen */
    WEFT_REQUEST_DEVICE,
    WEFT_REQUEST_OPERATION,
    WEFT_REQUEST_SECTOR, /* null without bytes */
    WEFT_REQUEST_BYTES,
    WEFT_REQUEST_TID,
    WEFT_REQUEST_COMM,
    WEFT_REQUEST_CALL,
    WEFT_REQUEST_FLAGS,
    WEFT_REQUEST_SEQUENTIAL,
    WEFT_REQUEST_REQUEUES,
    WEFT_REQUEST_ERROR, /* null if its completion was not seen */
    WEFT_REQUEST_SUBMIT_NS,
    WEFT_REQUEST_INCOMPLETE,
    WEFT_N_REQUEST_FIELDS,
} WeftRequestField;

typedef enum {
    WEFT_QUEUE_WAITING,
    WEFT_QUEUE_IN_FLIGHT,
    WEFT_N_QUEUES,
} WeftDiskQueue;

/* The states of a queue's depth, which is their detail. Between a host's traces it is WEFT_STATE_NONE. */
typedef enum {
    WEFT_DEPTH_EMPTY = WEFT_STATE_NONE + 1,
    WEFT_DEPTH_ONE,
    WEFT_DEPTH_FEW, /* each starts at four times the last */
    WEFT_DEPTH_SEVERAL,
    WEFT_DEPTH_MANY,
    WEFT_N_DEPTH_STATES,
} WeftDepthState;

typedef enum {
    WEFT_DISK_TYPE_DEPTH,
    WEFT_DISK_TYPE_SLOT, /* the WeftBlockOperation of one request; the detail is one more than its sector, or 0 */
    WEFT_DISK_TYPE_TOTAL,
    WEFT_N_DISK_TYPES,
} WeftDiskType;

extern const WeftAttributeType weft_disk_types[WEFT_N_DISK_TYPES];

#define WEFT_MAX_QUEUE_SLOTS 32

/* In order of first request. The arrays of two are for reads and for writes. */
typedef struct {
    guint32 number; /* major << 20 | minor */
    guint32 name;
    WeftAttribute depths[WEFT_N_QUEUES];
    WeftAttribute slots[WEFT_N_QUEUES][WEFT_MAX_QUEUE_SLOTS]; /* the root for those that were never needed */
    WeftAttribute counts[2];
    WeftAttribute bytes[2];
} WeftDiskRecord;

#define WEFT_DISK_RECORDS 1

#define WEFT_DISKS_NEEDS                                                                                               \
    .missing = N_("It needs block_rq_issue and block_rq_complete, and for queues and owners the other events of the "  \
                  "block layer."),                                                                                     \
    .events = {.kernel = WEFT_DISK_EVENTS}

extern const WeftAnalysis weft_disk_analysis;
