/* cluster-records.h: what is found out about a storage cluster. Words are numbers in the results' strings. */
#pragma once

#include "attribute.h"
#include "step-reader.h"

#define WEFT_NO_MOMENT G_MININT64
#define WEFT_MAX_NODE_LANES 64
#define WEFT_NO_LANE WEFT_MAX_NODE_LANES
#define WEFT_UNTRACED G_MAXUINT32

/* Nodes are numbered from 1. The first record stands for the clients, and for a node that is not known. */
#define WEFT_CLIENTS 0u

typedef enum {
    WEFT_VISIT_IS_COPY = 1 << 0, /* a daemon sent it, and not a client */
    WEFT_VISIT_IS_SEEN = 1 << 1, /* its node recorded some step of it */
    WEFT_VISIT_HAS_REPLIED = 1 << 2,
    WEFT_VISIT_HAS_COMMITTED = 1 << 3,
    WEFT_VISIT_HAS_FAILED = 1 << 4,   /* its client gave up */
    WEFT_VISIT_IS_CUT = 1 << 5,       /* its start is not in the traces, or events were lost meanwhile */
    WEFT_VISIT_HAS_RIVALS = 1 << 6,   /* it is one of several copies that an answer waited for */
    WEFT_VISIT_IS_STRAGGLER = 1 << 7, /* and the one that completed the quorum */
    WEFT_VISIT_HAS_STATES = 1 << 8,   /* its thread's are known */
    WEFT_VISIT_HAS_DISK = 1 << 9,     /* likewise its block requests */
    WEFT_VISIT_HAS_WIRE = 1 << 10,    /* likewise its packets */
} WeftVisitFlags;

/* Who recorded a step. */
typedef struct {
    gint64 time_ns;
    guint32 trace;
    gint32 cpu;
    gint32 tid;
    guint32 padding;
} WeftClusterWitness;

/* One message to one node, and what came of it. The ranges lie within @stay, and do not overlap. */
typedef struct {
    guint64 id;     /* a step's key if ids are plain, and else its place */
    gint64 sent_ns; /* by its caller; both may be WEFT_NO_MOMENT */
    gint64 answered_ns;
    WeftRange stay; /* from its arrival to the reply, or else to its last step */
    gint64 dequeued_ns;
    WeftRange commit;
    WeftRange wait; /* for its own copies */
    gint64 gap_ns;  /* of a straggler: after the copy before */
    gint64 size;

    WeftWord operation;
    gint32 tid;
    guint32 node;
    guint32 caller;
    guint16 flags;
    guint8 lane;
    guint8 caller_lane;
    guint32 costs; /* one more than their number, or 0 */
} WeftVisit;

/* What kernel traces tell of a visit's commit, or else of its time after the queue. Its flags say which are known. */
typedef struct {
    gint64 running_ns, preempted_ns;
    gint64 disk_wait_ns, disk_service_ns, disk_bytes;
    guint32 n_disk_requests;
    WeftWord device;
    gint64 wire_ns;
} WeftVisitCosts;

typedef enum {
    WEFT_PART_NETWORK,
    WEFT_PART_QUEUE,
    WEFT_PART_DISK,
    WEFT_PART_REPLICAS,
    WEFT_PART_OTHER,
    WEFT_N_PARTS,
} WeftLatencyPart;

/* For programs. */
extern const char *const weft_latency_parts[WEFT_N_PARTS];

/* As its caller saw it, as far as that is known. */
WeftRange weft_visit_get_range(const WeftVisit *self);

/* The parts add up to the length of that range. */
void weft_visit_split(const WeftVisit *self, gint64 parts_ns[WEFT_N_PARTS]);

/* For programs: "done", "failed" or "unanswered". */
const char *weft_visit_get_outcome(const WeftVisit *self);

static inline gboolean
weft_visit_is_answered(const WeftVisit *self)
{
    return (self->flags & WEFT_VISIT_HAS_FAILED) == 0 &&
           (self->answered_ns != WEFT_NO_MOMENT || (self->flags & WEFT_VISIT_HAS_REPLIED) != 0);
}

typedef struct {
    WeftWord name;
    guint32 trace;   /* of its first step; WEFT_UNTRACED for one that only its peers tell of */
    WeftWord device; /* that its commits last went to, or 0 */
    guint32 n_lanes;
    WeftAttribute health;
    WeftAttribute lanes[WEFT_MAX_NODE_LANES];
} WeftNodeRecord;

/* In order of gravity. */
typedef enum {
    WEFT_NODE_IS_UP = WEFT_STATE_NONE + 1,
    WEFT_NODE_HAS_NO_DATA, /* it seems silent, but was not being traced */
    WEFT_NODE_IS_SILENT,
    WEFT_NODE_HAS_FAILED, /* its process ended, or a peer found it gone */
    WEFT_N_NODE_STATES,
} WeftNodeState;

/* A time in which a node did nothing though others wanted something of it. Times may be WEFT_NO_MOMENT. */
typedef struct {
    WeftClusterWitness last; /* its last step before */
    WeftRange range;         /* from when it was first missed, to its next step or the last of all */
    gint64 reported_ns;      /* when a peer first found it gone */
    gint64 failed_ns;        /* the best that is known: the signal, the end of its process, or its last step */
    gint64 exit_ns;
    guint64 n_addressed;
    guint32 node;
    guint32 reporter;
    gint32 pid;    /* or 0 */
    gint32 signal; /* likewise */
    WeftNodeState state;
    guint8 is_over;
    guint8 has_refused; /* a client gave up on it */
    guint16 padding;
} WeftSilence;

/* The detail of a lane's state is one more than the number of its visit. */
typedef enum {
    WEFT_DOING_QUEUED = WEFT_STATE_NONE + 1,
    WEFT_DOING_WORK,
    WEFT_DOING_COMMIT,
    WEFT_DOING_WAIT,
    WEFT_DOING_REQUEST, /* these two are a client's */
    WEFT_DOING_IN_VAIN,
    WEFT_N_DOINGS,
} WeftDoing;

typedef enum {
    WEFT_CLUSTER_TYPE_LANE,
    WEFT_CLUSTER_TYPE_HEALTH, /* its detail is one more than the number of a silence, or 0 */
    WEFT_N_CLUSTER_TYPES,
} WeftClusterType;

extern const WeftAttributeType weft_cluster_types[WEFT_N_CLUSTER_TYPES];

/* Of the timeline's row for a lane, or with WEFT_NO_LANE for the node itself. */
static inline guint64
weft_node_get_row_key(guint32 node, guint lane)
{
    return (guint64)(node + 1) << 8 | lane;
}

static inline guint64
weft_visit_get_row_key(const WeftVisit *self)
{
    return weft_node_get_row_key(self->node, self->lane);
}
