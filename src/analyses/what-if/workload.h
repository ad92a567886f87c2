/* workload.h: an application apart from the machine that it ran on. Each thread is a row of bursts of work, and each
 * burst says what it waits for. Preemptions, migrations and waits for a CPU belong to the machine, and are not in it.
 */
#pragma once

#include "kernel/kernel-results.h"

/* What a burst waits for, once its thread's last has ended. */
typedef enum {
    WEFT_AWAITS_NOTHING,
    WEFT_AWAITS_BURST,   /* another thread's to end, and then its delay */
    WEFT_AWAITS_DELAY,   /* a disk, the network, or a thread that is not part of the application */
    WEFT_AWAITS_SLEEP,   /* likewise a timer */
    WEFT_AWAITS_TICK,    /* its delay after the thread's last sleep or tick was due, or else its start */
    WEFT_AWAITS_INSTANT, /* its delay after the start */
} WeftPrerequisite;

typedef struct {
    double work; /* cycles, times the factor of the core that ran them */
    gint64 delay_ns;
    guint32 after; /* the burst that it awaits. None is awaited twice. */
    gint16 priority;
    guint8 awaits;
} WeftBurst;

typedef struct {
    WeftThreadNumber number;
    guint32 first_burst, end_burst;
    double work;
} WeftWorker;

typedef struct {
    GArray *workers; /* of WeftWorker, by tid */
    GArray *bursts;  /* of WeftBurst */
    GArray *ends_ns; /* of gint64: when each burst ended in the trace */
    gint64 start_ns; /* when the first thread was ready to run */
} WeftWorkload;

/* The bursts of @threads (WeftThreadNumber) in @range, as yet without their work; see recording.h. */
WeftWorkload *weft_workload_new(const WeftExperiment *experiment, const WeftKernelResults *kernel,
                                const GArray *threads, WeftRange range, GCancellable *cancellable);
void weft_workload_free(WeftWorkload *self);

static inline WeftWorker *
weft_workload_get_worker(const WeftWorkload *self, guint index)
{
    return &g_array_index(self->workers, WeftWorker, index);
}

static inline WeftBurst *
weft_workload_get_burst(const WeftWorkload *self, guint32 index)
{
    return &g_array_index(self->bursts, WeftBurst, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftWorkload, weft_workload_free)
