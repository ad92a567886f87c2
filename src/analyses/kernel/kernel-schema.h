/* kernel-schema.h: the states, attributes, links and records that the kernel analysis writes. */
#pragma once

#include "attribute.h"

/* Threads are numbered from 1 in the order that they are met. A reused tid gets a new number. */
typedef guint32 WeftThreadNumber;

#define WEFT_NOBODY 0u
#define WEFT_UNKNOWN_ID (-1)

/* The detail of a state is the name of its system call or interrupt. */
typedef enum {
    /* Threads and CPUs share these. */
    WEFT_STATE_UNKNOWN = WEFT_STATE_NONE + 1,
    WEFT_STATE_LOST, /* its detail is the value that the surviving events suggest */
    WEFT_STATE_USER,
    WEFT_STATE_SYSCALL,
    WEFT_STATE_KERNEL,
    WEFT_STATE_RUNNING,
    WEFT_STATE_IRQ,
    WEFT_STATE_SOFTIRQ,

    WEFT_THREAD_PREEMPTED,
    WEFT_THREAD_WAITING,
    WEFT_THREAD_BLOCKED,
    WEFT_THREAD_UNINTERRUPTIBLE,
    WEFT_THREAD_IDLE,
    WEFT_THREAD_STOPPED,
    WEFT_N_THREAD_STATES,

    WEFT_CPU_IDLE = WEFT_STATE_SOFTIRQ + 1,
    WEFT_CPU_GUEST,
    WEFT_N_CPU_STATES,
} WeftKernelState;

#define WEFT_STATES_ON_CPU ((1u << (WEFT_STATE_SOFTIRQ + 1)) - (1u << WEFT_STATE_USER))
#define WEFT_STATES_UNCERTAIN (1u << WEFT_STATE_UNKNOWN | 1u << WEFT_STATE_LOST)
#define WEFT_STATES_INTERRUPTED (1u << WEFT_STATE_IRQ | 1u << WEFT_STATE_SOFTIRQ)
#define WEFT_STATES_RUNNABLE (1u << WEFT_THREAD_PREEMPTED | 1u << WEFT_THREAD_WAITING)
#define WEFT_STATES_BLOCKED ((1u << WEFT_N_THREAD_STATES) - (1u << WEFT_THREAD_BLOCKED))

/* A thread that would go on is kept from it. These do not tell whether it is in a system call. */
#define WEFT_STATES_HELD_UP (WEFT_STATES_INTERRUPTED | WEFT_STATES_RUNNABLE)

/* @value is a state, with or without its detail. */
static inline gboolean
weft_state_is_among(guint64 value, guint states)
{
    return (states >> weft_state_of(value) & 1) != 0;
}

/* Who has a CPU: after unknown and lost, these. */
typedef enum {
    WEFT_OCCUPANT_IDLE = WEFT_STATE_LOST + 1,
    WEFT_OCCUPANT_THREAD, /* its detail is a WeftThreadNumber */
    WEFT_N_OCCUPANT_STATES,
} WeftOccupantState;

/* One interrupt on one CPU. */
typedef enum {
    WEFT_LANE_ACTIVE = WEFT_STATE_NONE + 1,
    WEFT_LANE_RAISED, /* softirqs only */
} WeftLaneState;

typedef enum {
    WEFT_TYPE_THREAD_STATE,
    WEFT_TYPE_CPU_STATE,
    WEFT_TYPE_OCCUPANT,
    WEFT_TYPE_IRQ_LANE,
    WEFT_TYPE_SOFTIRQ_LANE,
    WEFT_TYPE_INTEGER,
    WEFT_TYPE_STRING,
} WeftKernelType;

extern const WeftAttributeType weft_kernel_types[];
extern const WeftSchema weft_kernel_schema;

/* A thread's attributes follow its folder in this order. */
typedef enum {
    WEFT_THREAD_FOLDER,
    WEFT_THREAD_STATE,
    WEFT_THREAD_NAME,
    WEFT_THREAD_PID,
    WEFT_THREAD_PPID,
    WEFT_THREAD_PRIORITY,
    WEFT_THREAD_CPU,      /* that it is on, is queued for, or was last on */
    WEFT_THREAD_SWITCHES, /* so far; it outlasts the thread by a nanosecond, to hold the last */
    WEFT_N_THREAD_ATTRIBUTES,
} WeftThreadAttribute;

typedef enum {
    WEFT_LINK_WAKE_UP,
    WEFT_LINK_FORK,
    WEFT_LINK_HAND_OVER,
    WEFT_LINK_VAIN_WAKE_UP, /* from nobody, beside a wake-up after which the thread took up the same wait again */
} WeftKernelLinkKind;

/* What was running when a thread was woken. Only a thread is at the link's other end; an interrupt is its detail. */
typedef enum {
    WEFT_CAUSE_UNKNOWN,
    WEFT_CAUSE_THREAD,
    WEFT_CAUSE_IDLE,
    WEFT_CAUSE_IRQ,
    WEFT_CAUSE_SOFTIRQ,
    WEFT_CAUSE_TIMER,
    WEFT_CAUSE_NETWORK,
    WEFT_CAUSE_DISK,               /* an interrupt in which a block request had completed */
    WEFT_CAUSE_UNRECORDED_HANDLER, /* only the event's flags tell that it was an interrupt */

    /* A flag: only `sched_wakeup` told, which may have been recorded far from the waker; or events were being lost. */
    WEFT_CAUSE_IS_UNCERTAIN = 0x80,
} WeftWakeCause;

typedef enum {
    WEFT_RECORDS_THREADS, /* by WeftThreadNumber; the first stands for nobody */
    WEFT_RECORDS_CPUS,    /* in order of number */
    WEFT_RECORDS_LANES,   /* by CPU, kind and number */
    WEFT_RECORDS_REPORT,  /* just one */

    /* See containers.h. Both are empty on a host without any. */
    WEFT_RECORDS_CONTAINERS,
    WEFT_RECORDS_MEMBERS,
} WeftKernelRecords;

typedef struct {
    gint32 tid;
    gint32 pid;   /* or WEFT_UNKNOWN_ID */
    gint32 ppid;  /* likewise */
    guint32 name; /* the last */
    WeftAttribute folder;
    WeftThreadNumber leader; /* of its process, if that is another thread */
    WeftThreadNumber parent; /* who made it, or whose child it was found to be */
    guint32 is_born_in_trace;
} WeftThreadRecord;

/* Both hold data: null where the trace does not tell, and for the second also while the CPU is not idle. */
typedef enum {
    WEFT_POWER_FREQUENCY, /* in kHz */
    WEFT_POWER_IDLE_STATE,
    WEFT_N_POWER_KINDS,
} WeftPowerKind;

typedef struct {
    guint32 number;
    WeftAttribute occupant;
    WeftAttribute state;
    WeftAttribute power[WEFT_N_POWER_KINDS]; /* the root for one that was never recorded */
} WeftCpuRecord;

typedef enum {
    WEFT_LANE_IRQ,
    WEFT_LANE_VECTOR, /* numbered apart from IRQs */
    WEFT_LANE_SOFTIRQ,
    WEFT_N_LANE_KINDS,
} WeftLaneKind;

typedef struct {
    guint32 cpu;
    guint32 kind;
    gint32 number; /* WEFT_UNKNOWN_ID for a vector that only has a name */
    guint32 name;
    WeftAttribute attribute;
} WeftLaneRecord;

/* Contradictions that tell of events lost with no signal. */
typedef enum {
    WEFT_REPAIR_WRONG_THREAD, /* a CPU turned out to run another thread */
    WEFT_REPAIR_TWO_CPUS,     /* a thread came on a CPU while it was on another */
    WEFT_REPAIR_OPEN_CALL,    /* a system call began inside another */
    WEFT_REPAIR_OPEN_INTERRUPT,
    WEFT_N_REPAIRS,
} WeftRepair;

typedef struct {
    guint64 repairs[WEFT_N_REPAIRS];
    guint64 n_odd_states; /* values of prev_state that the encoding lacks */
    gint64 odd_state;
    guint32 encoding;             /* a WeftStateEncoding */
    guint32 has_unpaired_entries; /* which were passed over, because their exits were not recorded */
    guint32 n_unrecorded_cpus;    /* that have no events, though threads were queued for them */
    guint32 unrecorded_cpu;       /* the first */

    /* Without these, a wait cannot be traced to what ended it. */
    guint8 has_wake_ups;
    guint8 has_interrupts;
    guint8 has_timers;
    guint8 padding[5];
} WeftKernelReport;
