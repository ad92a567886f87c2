/* history-private.h: a history's index of runs, for the queries of this layer. */
#pragma once

#include "block-file.h"
#include "datum-codec.h"
#include "history.h"
#include "results-format.h"
#include "run.h"

struct WeftHistory {
    const WeftResults *results;
    const WeftSchema *schema;
    const WeftAttributeEntry *entries;
    guint32 n_attributes;
    WeftDatumDecoder data;

    /* Runs are listed by attribute, then time. Their starts are copied here so that a search touches no slice. */
    guint32 *first_runs; /* for each attribute, and one more */
    const WeftRun **runs;
    gint64 *run_starts_ns;
    gint64 *ends_ns; /* for each attribute */
};

/* Fills in the index from @slices, an array of WeftBlock. The other members are already set. */
void weft_history_index_slices(WeftHistory *self, const GArray *slices);
void weft_history_clear(WeftHistory *self);

/* The last run in [@low, @high) that starts at or before @time_ns, else @low. */
guint32 weft_history_find_run(const WeftHistory *self, guint32 low, guint32 high, gint64 time_ns);
