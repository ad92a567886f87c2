/* behaviour-outputs.h: the n-grams of system calls, and how a trace differs from a baseline. */
#pragma once

#include "anomalies.h"
#include "catalog.h"

#define WEFT_NGRAMS_ID "syscall-ngrams"
#define WEFT_ANOMALIES_ID "anomalies"
#define WEFT_BASELINE_KEY "baseline"

/* Its settings also say what a baseline is learned from. */
extern const WeftOutput weft_ngrams_output;

void weft_behaviour_outputs_add(WeftCatalog *catalog);

/* The text of a baseline of @range, for an @output like weft_ngrams_output. Fails if there are no calls. */
char *weft_output_learn_baseline(const WeftOutput *output, WeftExperiment *experiment, WeftRange range,
                                 GPtrArray *warnings, GError **error);

/* The rest is for the outputs themselves. The settings have been checked. */

WeftAnomalies *weft_output_score(const WeftOutput *output, const WeftExperiment *experiment, WeftRange range);

WeftTable *weft_anomalies_build_windows(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_anomalies_build_evidence(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_anomalies_build_programs(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTimeline *weft_anomalies_build_timeline(const WeftOutput *output, WeftExperiment *experiment);

/* Of a thread's row in the timeline. */
static inline guint64
weft_anomalies_make_row_key(guint host, gint32 tid)
{
    return (guint64)(host + 1) << 32 | (guint32)tid;
}
