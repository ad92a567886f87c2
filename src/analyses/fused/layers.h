/* layers.h: who really runs at an instant, through every layer of virtual machines. Immutable; it borrows its
 * experiment, which must have run WEFT_MACHINE_ANALYSES. */
#pragma once

#include "kernel/kernel-results.h"
#include "machines/machines.h"

typedef struct {
    const WeftExperiment *experiment;
    WeftMachines *machines;
    GArray *hosts; /* of WeftKernelResults */
    gboolean has_vms;
} WeftLayers;

WeftLayers *weft_layers_new(const WeftExperiment *experiment);
void weft_layers_free(WeftLayers *self);

typedef enum {
    WEFT_RUNNER_UNKNOWN = WEFT_STATE_NONE + 1,
    WEFT_RUNNER_IDLE,
    WEFT_RUNNER_THREAD,

    /* In these, the thread is that of a vCPU. */
    WEFT_RUNNER_HYPERVISOR,
    WEFT_RUNNER_UNTRACED, /* it is in a guest of which no trace tells */
    WEFT_RUNNER_ASLEEP,   /* it has no CPU and wants none */
    WEFT_N_RUNNER_KINDS,
} WeftRunnerKind;

typedef struct {
    WeftRunnerKind kind;
    const WeftKernelResults *kernel; /* of the innermost machine that is known */
    guint cpu;                       /* as that numbers it */
    WeftThreadNumber thread;
    gint64 end_ns; /* it holds at least until then, which is later than was asked */
} WeftRunner;

static inline WeftThreadId
weft_runner_get_thread(const WeftRunner *self)
{
    return weft_thread_id_make(self->kernel, self->thread);
}

/* From @cpu of @kernel inwards. */
WeftRunner weft_layers_find_runner(const WeftLayers *self, const WeftKernelResults *kernel, guint cpu, gint64 time_ns);

/* What becomes of a thread that its own kernel has on a CPU, or in the queue of one. */
typedef enum {
    WEFT_FATE_RUNS, /* or nothing is known to the contrary */
    WEFT_FATE_HYPERVISOR,
    WEFT_FATE_ASLEEP,    /* a vCPU under it is blocked in its host */
    WEFT_FATE_PREEMPTED, /* a vCPU under it is */
    WEFT_FATE_WAITING,   /* likewise */
} WeftFateKind;

typedef struct {
    WeftFateKind kind;
    WeftRunner runner; /* who has the CPU instead; its end is that of the fate */
} WeftFate;

/* With WEFT_FATE_RUNS, the runner is whoever @kernel has on that CPU, or one inside it. */
WeftFate weft_layers_find_fate(const WeftLayers *self, const WeftKernelResults *kernel, WeftThreadNumber thread,
                               gint64 time_ns);

static inline gboolean
weft_fate_is_theft(const WeftFate *self)
{
    return self->kind == WEFT_FATE_PREEMPTED || self->kind == WEFT_FATE_WAITING;
}

/* Who keeps a runnable @thread from running. What the hypervisor does for its rival counts as the rival's. */
WeftRunner weft_layers_find_rival(const WeftLayers *self, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                  gint64 time_ns);

/* An interrupt woke @thread at @time_ns. If that also had to wake the vCPU, how long the vCPU waited for a CPU. */
WeftRange weft_layers_find_late_start(const WeftLayers *self, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                      gint64 time_ns);

gboolean weft_layers_is_guest(const WeftLayers *self, guint host);

/* For a WeftOutput. */
void weft_layers_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings);

/* Not yet printable. An idle task is called as the kernel calls it. */
char *weft_runner_dup_name(const WeftRunner *self, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLayers, weft_layers_free)
