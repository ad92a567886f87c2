/* kernel-class.h: what a class of kernel events means, in one vocabulary for every tracer and version.
 *
 * A tid is always a thread and a pid always a process, whatever the tracer calls them. */
#pragma once

#include "chunk.h"
#include "kernel-dialect.h"

/* With the arguments that each may have. */
typedef enum {
    WEFT_KERNEL_OTHER,
    WEFT_KERNEL_SWITCH,      /* TID, COMM, PRIORITY and STATE leave; OTHER_TID, OTHER_COMM, OTHER_PRIORITY come */
    WEFT_KERNEL_WAKING,      /* TID, COMM, PRIORITY, its last CPU, the tracer's flags as NUMBER; by the waker */
    WEFT_KERNEL_WAKEUP,      /* those, with the CPU that it goes to, and RESULT 0 if it was awake; recorded anywhere */
    WEFT_KERNEL_FORK,        /* TID, PID, COMM make OTHER_TID, OTHER_PID, OTHER_COMM; with clone flags NUMBER */
    WEFT_KERNEL_EXEC,        /* TID, NAME; OTHER_TID is the caller's tid until now */
    WEFT_KERNEL_RENAME,      /* TID, COMM */
    WEFT_KERNEL_EXIT,        /* TID, COMM */
    WEFT_KERNEL_FREE,        /* TID */
    WEFT_KERNEL_MIGRATE,     /* TID, COMM, to CPU from NUMBER */
    WEFT_KERNEL_BOOST,       /* TID goes from OTHER_PRIORITY to PRIORITY */
    WEFT_KERNEL_DUMP_THREAD, /* TID, PID, COMM, STATE, CPU; OTHER_PID is the parent; NUMBER 1 for a kernel thread */
    WEFT_KERNEL_SOFTIRQ_RAISE, /* NUMBER */
    WEFT_KERNEL_FREQUENCY,     /* CPU goes to NUMBER kHz */
    WEFT_KERNEL_IDLE_STATE,    /* CPU enters idle state NUMBER, or with all 32 bits set leaves it */
    WEFT_KERNEL_REQUEST_DONE,  /* a block device has completed a request */
    WEFT_KERNEL_CUT,           /* what was known at an edge of an exported excerpt; the class names what of */

    /* From here on, each entry is followed by its exit. */
    WEFT_KERNEL_SYSCALL_ENTRY, /* NUMBER, if the class does not name the call; a futex's ADDRESS */
    WEFT_KERNEL_SYSCALL_EXIT,  /* NUMBER likewise, and RESULT */
    WEFT_KERNEL_IRQ_ENTRY,     /* NUMBER, NAME */
    WEFT_KERNEL_IRQ_EXIT,
    WEFT_KERNEL_VECTOR_ENTRY, /* NUMBER; the class or NAME names it */
    WEFT_KERNEL_VECTOR_EXIT,
    WEFT_KERNEL_SOFTIRQ_ENTRY, /* NUMBER */
    WEFT_KERNEL_SOFTIRQ_EXIT,
    WEFT_KERNEL_TIMER_ENTRY,
    WEFT_KERNEL_TIMER_EXIT,
    WEFT_KERNEL_RECEPTION_ENTRY,
    WEFT_KERNEL_RECEPTION_EXIT,
    WEFT_KERNEL_GUEST_ENTRY,
    WEFT_KERNEL_GUEST_EXIT,
    WEFT_N_KERNEL_MEANINGS,
} WeftKernelMeaning;

typedef enum {
    WEFT_ARG_TID,
    WEFT_ARG_PID,
    WEFT_ARG_COMM,
    WEFT_ARG_PRIORITY,
    WEFT_ARG_OTHER_TID,
    WEFT_ARG_OTHER_PID,
    WEFT_ARG_OTHER_COMM,
    WEFT_ARG_OTHER_PRIORITY,
    WEFT_ARG_STATE,
    WEFT_ARG_CPU,
    WEFT_ARG_NUMBER,
    WEFT_ARG_NAME,
    WEFT_ARG_RESULT,
    WEFT_ARG_ADDRESS,
    WEFT_ARG_RECORDER_TID, /* any meaning may have these two: who was running */
    WEFT_ARG_RECORDER_PID,
    WEFT_N_ARGS,
} WeftKernelArg;

/* What an integer argument reads when the class lacks it. A text argument then reads 0, the empty string. */
#define WEFT_ARG_ABSENT G_MININT64

/* What LTTng takes off the kernel's priorities. */
#define WEFT_LTTNG_PRIORITY_OFFSET 100

/* The statedump's WEFT_ARG_STATE. */
typedef enum {
    WEFT_DUMPED_OTHER,
    WEFT_DUMPED_RUNNABLE, /* or running */
    WEFT_DUMPED_SLEEPING,
    WEFT_DUMPED_DEAD,
} WeftDumpedState;

typedef struct {
    WeftKernelMeaning meaning;
    char subject[64];    /* the system call or vector that the class itself names, or "" */
    int priority_offset; /* brings priorities to the kernel's scale: 0 to 99 real-time, 120 for nice 0 */
    const WeftField *fields[WEFT_N_ARGS];
} WeftKernelClass;

/* Goes by the name and the fields that @class has. One that lacks a needed field means WEFT_KERNEL_OTHER. */
WeftKernelClass weft_kernel_class_make(const WeftEventClass *class, const WeftKernelDialect *dialect);

/* The columns of the arguments in one chunk. Priorities come out on the kernel's scale. */
void weft_kernel_class_bind(const WeftKernelClass *self, const WeftChunk *chunk, const WeftGroup *group,
                            WeftColumn args[WEFT_N_ARGS]);

WeftDumpedState weft_dumped_state_decode(gint64 status);
