/* simulation.h: runs a workload on a machine.
 *
 * Of the threads that are ready, the one with the best priority goes first, then the one that has waited longest, then
 * the lowest tid. It takes the fastest free core, and keeps it until it has to wait or its slice ends. */
#pragma once

#include "outcome.h"
#include "workload.h"

typedef struct {
    const WeftWorkload *workload;
    GArray *cores;          /* of WeftCore */
    double interrupt_share; /* of a busy core's time, in which no work is done */
    gint64 slice_ns;        /* or 0 for no end. With one, nice values count alike. */
    GCancellable *cancellable;
} WeftSimulation;

/* Returns the run time. @placement binds each worker to a core. Turns go to @outcome. Either may be NULL. */
gint64 weft_simulation_run(const WeftSimulation *self, const guint32 *placement, WeftOutcome *outcome);

/* About how many steps a run takes. */
double weft_simulation_get_cost(const WeftSimulation *self);
