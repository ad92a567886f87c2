/* synchronization.h: how the clocks of an experiment's hosts stand to each other, and what was done about it. */
#pragma once

#include "clock-plan.h"
#include "experiment.h"
#include "messages.h"

/* Immutable. */
typedef struct {
    gboolean is_applied; /* if not, every host is on its own clock, and only the counts say anything */
    guint n_hosts;
    WeftHostClock *clocks; /* these three have an element a host */
    WeftParty *parties;
    WeftGuestTie *found_ties; /* before the user's corrections */
    GArray *channels;         /* of WeftChannel */
    WeftExperiment *recorded; /* with every host on its own clock */
} WeftSynchronization;

/* NULL with one host, or if the analysis that finds messages was not run. */
const WeftSynchronization *weft_experiment_get_synchronization(const WeftExperiment *self);

/* What joins @host to its neighbour, or else to any other. */
WeftCarrier weft_synchronization_get_carrier(const WeftSynchronization *self, guint host);

/* Of all hosts together. */
typedef struct {
    guint64 n_matches;
    guint64 n_inversions;
    gint64 worst_inversion_ns;
} WeftMatchTotals;

WeftMatchTotals weft_synchronization_sum_up(const WeftSynchronization *self);

/* A sentence on why the clock of @host is less sure than it might be, or NULL. */
char *weft_synchronization_dup_note(const WeftSynchronization *self, guint host);

/* The rest is for the loader. */

/* From the results that @source has in @recorded. @reference is a host, or WEFT_ANY_HOST. For @guests, which
 * may be NULL, see guest-setting.h. */
WeftSynchronization *weft_synchronization_new(WeftExperiment *recorded, const WeftAnalysis *source, gboolean applies,
                                              guint reference, const char *guests);
WeftSynchronization *weft_synchronization_ref(WeftSynchronization *self);
void weft_synchronization_unref(WeftSynchronization *self);

/* Whether @trace is on the clock of its host, and so moves with it. One that counts from its own start does not. */
gboolean weft_trace_follows_host(const WeftExperiment *experiment, const WeftTrace *trace);

void weft_synchronization_add_warnings(const WeftSynchronization *self, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSynchronization, weft_synchronization_unref)
