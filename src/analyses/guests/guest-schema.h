/* guest-schema.h: what is inferred of the processes in guests from the trace of their host alone. */
#pragma once

#include "analysis.h"
#include "kernel/kernel-schema.h"

extern const WeftAnalysis weft_guest_analysis;

typedef enum {
    WEFT_GUEST_UNKNOWN = WEFT_STATE_NONE + 1,

    /* It has a vCPU, whose index is their source. */
    WEFT_GUEST_RUNNING,
    WEFT_GUEST_MIXED, /* running, in a stretch between two exits that began with another page table */
    WEFT_GUEST_HYPERVISOR,
    WEFT_GUEST_PREEMPTED,
    WEFT_GUEST_WAITING,
    WEFT_GUEST_BLOCKED,

    /* It waits for a process, whose number is their source where it is known. */
    WEFT_GUEST_DISPLACED,
    WEFT_GUEST_TASK,
    WEFT_GUEST_NESTED,

    /* It waits for the host, whose thread that raised the interrupt is their source where it is known. */
    WEFT_GUEST_TIMER,
    WEFT_GUEST_DISK,
    WEFT_GUEST_NETWORK,
    WEFT_GUEST_DEVICE,
    WEFT_N_GUEST_STATES,
} WeftGuestState;

#define WEFT_GUEST_STATES_ON_VCPU ((1u << WEFT_GUEST_DISPLACED) - (1u << WEFT_GUEST_RUNNING))
#define WEFT_GUEST_STATES_FOR_PROCESS ((1u << WEFT_GUEST_TIMER) - (1u << WEFT_GUEST_DISPLACED))

enum {
    WEFT_GUEST_TYPE_STATE,
    WEFT_GUEST_TYPE_HOLDER,
};

extern const WeftAttributeType weft_guest_types[];
extern const WeftSchema weft_guest_schema;

/* A value of a process's attribute. */
typedef struct {
    WeftGuestState state;
    guint32 source;
    guint8 vector;       /* that ended the wait, or 0 */
    gboolean is_assumed; /* the process was not seen to run at the end of it */
} WeftGuestValue;

static inline guint64
weft_guest_value_pack(WeftGuestValue value)
{
    return weft_state_value(value.state, (guint64)value.source << 9 | (guint64)value.is_assumed << 8 | value.vector);
}

static inline WeftGuestValue
weft_guest_value_unpack(guint64 value)
{
    guint64 detail = weft_detail_of(value);

    return (WeftGuestValue){weft_state_of(value), (guint32)(detail >> 9), (guint8)detail, (detail >> 8 & 1) != 0};
}

/* After those of the replay. */
enum {
    WEFT_GUEST_RECORDS_PROCESSES = 2, /* numbered from 1 */
    WEFT_GUEST_RECORDS_VCPUS,
};

/* One page table. Where its threads run on several vCPUs at once, each of those has a record. */
typedef struct {
    guint32 name;     /* a string of the results */
    guint32 vcpu;     /* the first that it was seen on */
    guint32 launcher; /* in a nested guest, the process that runs that; else 0 */
    guint32 waker;    /* the process that its first run is owed to, or 0 */
    WeftAttribute state;
    guint32 is_nested;
} WeftGuestProcessRecord;

typedef struct {
    WeftThreadNumber thread;
    gint32 number;        /* or WEFT_UNKNOWN_ID */
    WeftAttribute holder; /* the number of the process that had it last */
} WeftGuestVcpuRecord;

/* What a trace lacks, a bit each. */
typedef enum {
    WEFT_GUEST_LACKS_ROOTS,
    WEFT_GUEST_LACKS_VECTORS,
    WEFT_GUEST_LACKS_SENDERS,
    WEFT_GUEST_LACKS_NESTING,
    WEFT_N_GUEST_LACKS,
} WeftGuestLack;
