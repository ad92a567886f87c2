/* event-subset.h: some of an experiment's events, in at most a bit an event. Immutable once sealed. */
#pragma once

#include "experiment.h"

typedef struct WeftEventSubset WeftEventSubset;

/* With no events yet. It keeps a reference to @experiment. */
WeftEventSubset *weft_event_subset_new(WeftExperiment *experiment);
WeftEventSubset *weft_event_subset_ref(WeftEventSubset *self);
void weft_event_subset_unref(WeftEventSubset *self);

/* Copies @bits: one an event, the first in the lowest, and zeros after the last. Threads may set different chunks at
 * once. */
void weft_event_subset_set_chunk(WeftEventSubset *self, guint trace, guint chunk, const guint64 *bits);

/* Comes after the last chunk is set, and before any of the following. */
void weft_event_subset_seal(WeftEventSubset *self);

const WeftExperiment *weft_event_subset_get_experiment(const WeftEventSubset *self);
guint64 weft_event_subset_get_count(const WeftEventSubset *self);

/* How many of its events in @trace come before the one numbered @event there. */
guint64 weft_event_subset_count_before(const WeftEventSubset *self, guint trace, guint64 event);

/* The number in @trace of the event that has @n_before of them before it. FALSE if there are no more than that. */
gboolean weft_event_subset_find(const WeftEventSubset *self, guint trace, guint64 n_before, guint64 *event);

/* Moves @event forward to the first of its events in @trace that is not before it. FALSE if there is none. */
gboolean weft_event_subset_skip(const WeftEventSubset *self, guint trace, guint64 *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventSubset, weft_event_subset_unref)
