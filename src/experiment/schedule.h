/* schedule.h: all the runs that a load needs, and whose turn it is. */
#pragma once

#include "analysis-run.h"
#include "intake.h"
#include "loader.h"

typedef struct WeftSchedule WeftSchedule;

/* For @analyses (as in @request) and those that they need, over @inputs (of WeftInput). All must outlive it. */
WeftSchedule *weft_schedule_new(const WeftLoadRequest *request, const WeftAnalysis *const *analyses,
                                const GPtrArray *inputs, WeftCache *cache);
void weft_schedule_free(WeftSchedule *self);

void weft_schedule_note_change(WeftSchedule *self, const WeftInput *input);

gboolean weft_schedule_is_ready(const WeftSchedule *self);

/* Some runs read about a chunk each; replays read several, side by side. */
gboolean weft_schedule_step(WeftSchedule *self, GError **error);

/* Gives @experiment the results so far, with their warnings and failures. */
void weft_schedule_add_results(const WeftSchedule *self, WeftExperiment *experiment);

/* Calls @func with each run and its like in @other, which was made for the same analyses and traces. */
void weft_schedule_pair_runs(WeftSchedule *self, WeftSchedule *other,
                             void (*func)(WeftAnalysisRun *own, WeftAnalysisRun *others));

/* Adds the work that is done and the work that there is, in bytes of trace. */
void weft_schedule_add_progress(const WeftSchedule *self, double *done, double *total);

/* How far the slowest pass under way has come; G_MAXINT64 if none is. */
gint64 weft_schedule_get_reach(const WeftSchedule *self);
