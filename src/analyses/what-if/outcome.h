/* outcome.h: who ran when on which core, in a trace or in a replay, and what that comes to. */
#pragma once

#include "cores.h"
#include "range.h"

/* Times count from the workload's start. */
typedef struct {
    WeftRange range;
    guint32 core;
    guint32 worker;
} WeftCoreTurn;

typedef struct {
    GArray *cores; /* of WeftCore */
    GArray *turns; /* of WeftCoreTurn; each worker's are in order */
    gint64 run_time_ns;
    gint64 *busy_ns;  /* by core */
    double *energies; /* likewise, in nanoseconds at full power */
} WeftOutcome;

/* Counts @cores. */
WeftOutcome *weft_outcome_new(GArray *cores);
void weft_outcome_free(WeftOutcome *self);
void weft_outcome_add_turn(WeftOutcome *self, WeftCoreTurn turn);

typedef struct {
    double utilization; /* the mean of the cores' */
    double energy;
    double parallelism;   /* the mean number of busy cores while any is */
    guint64 n_migrations; /* between clusters */
    gint64 misplaced_ns;  /* spent on a core while a faster one was idle */
} WeftOutcomeFigures;

WeftOutcomeFigures weft_outcome_measure(const WeftOutcome *self, guint n_workers);

/* The mean utilization of the cores in each of @n_windows from the start. */
double *weft_outcome_dup_windows(const WeftOutcome *self, gint64 window_ns, guint n_windows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOutcome, weft_outcome_free)
