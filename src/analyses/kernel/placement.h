/* placement.h: which CPUs a thread was on or was queued for, and who kept it from them. */
#pragma once

#include "kernel-results.h"

/* The first thread of the process that @thread is in. */
static inline WeftThreadNumber
weft_kernel_get_leader(const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    return kernel->threads[thread].leader != WEFT_NOBODY ? kernel->threads[thread].leader : thread;
}

/* When it first had a CPU of its own. A child is on its parent's until then, and leaving that is no migration. */
gint64 weft_kernel_find_placement(const WeftKernelResults *kernel, WeftThreadNumber thread);

/* How often in @range the scheduler moved it to another CPU. */
guint64 weft_kernel_count_migrations(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range);

/* A time between migrations. */
typedef struct {
    WeftRange range;
    const WeftCpuRecord *cpu; /* NULL where that is not known */
} WeftStay;

/* The stay at the start of @range, cut to it. It is never empty unless @range is. */
WeftStay weft_kernel_get_stay(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range);

typedef enum {
    WEFT_RIVAL_THREAD,
    WEFT_RIVAL_IRQ,
    WEFT_RIVAL_SOFTIRQ,
    WEFT_RIVAL_IDLE,
    WEFT_RIVAL_UNKNOWN,
    WEFT_RIVAL_REST, /* the end of a wait that had too many changes to go through */
} WeftRivalKind;

typedef struct {
    WeftRivalKind kind;
    guint32 which; /* a thread's number, or an interrupt's name */
    gint64 first_ns;
    gint64 total_ns;
} WeftRival;

/* Of WeftRival, the longest first: what had the CPU that @thread was queued for. Their times add up to @wait. It is
 * quick enough for the main thread. */
GArray *weft_kernel_dup_rivals(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange wait);

/* Whether the CPU that @thread was queued for was itself idle for most of @wait. Then no other CPU would have helped: a
 * quota held the thread back, or the wake-up was on its way. */
gboolean weft_kernel_waits_for_idle_cpu(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange wait);

typedef struct {
    const WeftCpuRecord *cpu; /* that was idle longest while the thread queued for a busy one; or NULL */
    gint64 missed_ns;         /* how long */
    gint64 held_back_ns;      /* that it was preempted while its own CPU was idle */
} WeftMissedTurns;

/* Zeros if it would take too long for the main thread to tell. */
WeftMissedTurns weft_kernel_find_missed_turns(const WeftKernelResults *kernel, WeftThreadNumber thread,
                                              WeftRange range);
