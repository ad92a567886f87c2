/* path.h: walks the critical path of a thread: each wait is replaced by whatever ended it, recursively.
 *
 * No graph is built. The walk reads the states and wake-ups that the kernel analysis keeps, so it costs what the path
 * holds and not what the trace does. */
#pragma once

#include "kernel/kernel-results.h"

typedef enum {
    WEFT_PATH_RUNNING = WEFT_STATE_NONE + 1,
    WEFT_PATH_INTERRUPTED,
    WEFT_PATH_PREEMPTED,
    WEFT_PATH_WAITING, /* for a CPU, after a wake-up */
    WEFT_PATH_TIMER,
    WEFT_PATH_DISK,
    WEFT_PATH_NETWORK,
    WEFT_PATH_INTERRUPT,
    WEFT_PATH_UNKNOWN,
    WEFT_N_PATH_STATES,
} WeftPathState;

extern const WeftState weft_path_states[WEFT_N_PATH_STATES];

/* Texts are "" where there is none, are not yet printable, and last as long as the experiment. */
typedef struct {
    WeftRange range;
    WeftThreadId thread;
    WeftPathState state;
    gboolean is_under_futex; /* it stands in for a futex wait, of @thread or of one that waits for @thread */
    WeftThreadId other;      /* who had the CPU that @thread wanted, or who sent the packet; or WEFT_NO_THREAD */
    const char *call;        /* that @thread is blocked in */
    const char *handler;     /* the interrupt that holds it up, or that ends its wait */
} WeftPathStep;

/* One thread at a time. It borrows the experiment. */
typedef struct WeftPathWalk WeftPathWalk;

WeftPathWalk *weft_path_walk_new(const WeftExperiment *experiment);
void weft_path_walk_free(WeftPathWalk *self);

/* Of WeftKernelResults. */
const GArray *weft_path_walk_get_hosts(const WeftPathWalk *self);

/* Whether some of them run in others. */
gboolean weft_path_walk_has_vms(const WeftPathWalk *self);

/* Forgets the path that it was on. */
void weft_path_walk_start(WeftPathWalk *self, WeftThreadId thread, WeftRange range);

/* A stretch of a path that runs through several threads by other knowledge, as a request's does. */
typedef struct {
    WeftThreadId thread; /* with WEFT_NO_THREAD the stretch is unknown */
    WeftRange range;
} WeftPathLeg;

/* Likewise along @legs, which are in order, as far as they lie in @range. */
void weft_path_walk_start_along(WeftPathWalk *self, const GArray *legs, WeftRange range);

/* The steps come in order and tile the range exactly. No two neighbours are alike. */
gboolean weft_path_walk_next(WeftPathWalk *self, WeftPathStep *step);

/* Of WeftThreadId: who waits for whom at @time_ns, from the thread of a leg to the one that is on the path. It ends the
 * walk that was under way. */
GArray *weft_path_walk_dup_chain(WeftPathWalk *self, const GArray *legs, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPathWalk, weft_path_walk_free)
