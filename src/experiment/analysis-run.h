/* analysis-run.h: gets the results of one analysis for one host, from the cache or by a pass that follows the import.
 */
#pragma once

#include "analysis.h"
#include "intake.h"

typedef struct WeftAnalysisRun WeftAnalysisRun;

/* @inputs, of WeftInput, are all of the host's; a reference is kept. */
WeftAnalysisRun *weft_analysis_run_new(const WeftAnalysis *analysis, GHashTable *settings, GPtrArray *inputs,
                                       WeftCache *cache);
void weft_analysis_run_free(WeftAnalysisRun *self);

/* Chooses what to read. Call it at first, and whenever one of the inputs has changed. */
void weft_analysis_run_plan(WeftAnalysisRun *self);

/* Whether there is a step to take now. Once every input is settled, FALSE means that the results are final. */
gboolean weft_analysis_run_is_ready(const WeftAnalysisRun *self);

/* Reads about one chunk. */
gboolean weft_analysis_run_step(WeftAnalysisRun *self, GError **error);

/* Brings the results up to what has been read. */
void weft_analysis_run_preview(WeftAnalysisRun *self);

const WeftAnalysis *weft_analysis_run_get_analysis(const WeftAnalysisRun *self);

/* The final results, else the last preview, else NULL. */
WeftResults *weft_analysis_run_get_results(const WeftAnalysisRun *self);

/* How far a pass that is under way has come; G_MAXINT64 if none is. */
gint64 weft_analysis_run_get_reach(const WeftAnalysisRun *self);

/* Adds the work that is done and the work that there is, in bytes of trace. */
void weft_analysis_run_add_progress(const WeftAnalysisRun *self, double *done, double *total);

/* As newly allocated sentences. Those of the analysis itself start with @prefix. */
void weft_analysis_run_add_warnings(const WeftAnalysisRun *self, const char *prefix, GPtrArray *warnings);
