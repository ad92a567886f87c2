/* tally.h: moves forward through one attribute, always knowing how long each state has held since it began. */
#pragma once

#include "history-private.h"

typedef struct {
    const WeftHistory *history;
    guint32 run;
    guint32 end_run;
    WeftRunView view;
    guint32 index; /* of the interval that covers @time_ns; at the end of the extent, of the last one */
    gint64 time_ns;
    gint64 totals_ns[WEFT_MAX_STATES];
} WeftTally;

/* At the start of the attribute, which has at least one interval. */
void weft_tally_init(WeftTally *self, const WeftHistory *history, WeftAttribute attribute);

/* @time_ns is neither behind the tally nor past the end of the extent. */
void weft_tally_advance(WeftTally *self, gint64 time_ns);

/* Advancing into another run is a chain of reads, each at an address that the one before gives. */
typedef enum {
    WEFT_TALLY_HEADER,
    WEFT_TALLY_CHECKPOINT,
    WEFT_TALLY_INTERVALS,
    WEFT_N_TALLY_READS,
} WeftTallyRead;

/* Asks the processor for one of the reads that advancing to @time_ns, which is ahead, will make. */
void weft_tally_prefetch(const WeftTally *self, gint64 time_ns, WeftTallyRead read);

/* Advances, and gives the time that each state held on the way. */
void weft_tally_measure(WeftTally *self, gint64 time_ns, gint64 totals_ns[WEFT_MAX_STATES]);
