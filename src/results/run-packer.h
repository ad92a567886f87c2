/* run-packer.h: turns intervals into a run and its summary. */
#pragma once

#include "run.h"

/* What an attribute with a summary carries from one run to the next. */
typedef struct {
    guint32 n_unsummarized; /* intervals since the last run that had checkpoints */
    gint64 totals_ns[WEFT_MAX_STATES];
} WeftRunningTotals;

typedef struct {
    gint64 time_ns;
    guint64 value;
} WeftRunChange;

typedef struct {
    WeftAttribute attribute;
    const WeftAttributeType *type;
    guint32 n_intervals;
    const WeftRunChange *changes; /* one starts each interval, and one more ends the last */
    WeftRunningTotals *totals;    /* brought up to the run's end; NULL with WEFT_SUMMARY_NONE */
} WeftRunInput;

/* Appends the run's data to @slice, and fills in the WeftRun that is @run_offset bytes into it. */
void weft_run_pack(const WeftRunInput *input, GByteArray *slice, gsize run_offset);
