/* analysis-run.h: gets an analysis's results for one part, from the cache or by a pass that follows the import. */
#pragma once

#include "trace-choice.h"

typedef struct WeftAnalysisRun WeftAnalysisRun;

typedef struct {
    const WeftAnalysis *analysis;
    GHashTable *settings;
    GPtrArray *inputs; /* these two as in WeftTraceChoice */
    GPtrArray *neighbours;
    const WeftAnalysisRun *needed; /* of the analysis that it needs, on its host; or NULL */
    WeftCache *cache;
} WeftRunSetup;

WeftAnalysisRun *weft_analysis_run_new(const WeftRunSetup *setup);
void weft_analysis_run_free(WeftAnalysisRun *self);

/* Before the first plan. @from is the run of the contributing analysis that covers the trace of @self. */
void weft_analysis_run_add_contributor(WeftAnalysisRun *self, const WeftContribution *contribution,
                                       const WeftAnalysisRun *from);

/* Chooses what to read. Call it at first, and whenever a neighbour has changed, after doing so for the needed run.
 * Returns whether the run starts over. */
gboolean weft_analysis_run_plan(WeftAnalysisRun *self);

/* Whether there is a step to take now. Once every input is settled and no run is ready, the results are final. */
gboolean weft_analysis_run_is_ready(const WeftAnalysisRun *self);

/* Reads about one chunk. Fails only if results cannot be written. */
gboolean weft_analysis_run_step(WeftAnalysisRun *self, GError **error);

/* A stride reads several chunks, on any thread and beside the strides of other runs. */
gboolean weft_analysis_run_can_stride(const WeftAnalysisRun *self);
void weft_analysis_run_stride(WeftAnalysisRun *self);

/* Brings the results up to what has been read. */
void weft_analysis_run_preview(WeftAnalysisRun *self);

/* These pass results between the same runs of two schedules. The first takes what @leader has so far as its final
 * results, if it has any. The second shows those of @lender for as long as it has not begun itself. */
void weft_analysis_run_adopt(WeftAnalysisRun *self, WeftAnalysisRun *leader);
void weft_analysis_run_borrow(WeftAnalysisRun *self, WeftAnalysisRun *lender);

const WeftTraceChoice *weft_analysis_run_get_choice(const WeftAnalysisRun *self);

/* The final results, else the last preview, else NULL. */
WeftResults *weft_analysis_run_get_results(const WeftAnalysisRun *self);

/* Why the analysis gave up, or NULL. */
const char *weft_analysis_run_get_failure(const WeftAnalysisRun *self);

/* How far a pass that is under way has come; G_MAXINT64 if none is. */
gint64 weft_analysis_run_get_reach(const WeftAnalysisRun *self);

/* Adds the work that is done and the work that there is, in bytes of trace. */
void weft_analysis_run_add_progress(const WeftAnalysisRun *self, double *done, double *total);

/* As newly allocated sentences. Those of the analysis itself start with @prefix. */
void weft_analysis_run_add_warnings(const WeftAnalysisRun *self, const char *prefix, WeftExperiment *experiment);
