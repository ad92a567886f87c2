/* experiment-private.h: how the loader puts an experiment together before anyone else sees it. */
#pragma once

#include "experiment.h"
#include "intake.h"
#include "synchronization.h"

/* Holds the stores of @inputs (of WeftInput) up to the first that is still to come. */
WeftExperiment *weft_experiment_new(const char *name, const GPtrArray *inputs, WeftCatalog *catalog);

/* Whether some trace has events for @analysis. Every output asks, so the answer is remembered. Any thread may call it.
 */
gboolean weft_experiment_can_feed(const WeftExperiment *self, const WeftAnalysis *analysis);

gboolean weft_experiment_find_trace(const WeftExperiment *self, const WeftInput *input, guint *trace);

/* Either of @results and @failure may be NULL. */
void weft_experiment_set_results(WeftExperiment *self, const WeftAnalysis *analysis, guint part, WeftResults *results,
                                 const char *failure);

/* It has the same hosts as @self. */
void weft_experiment_set_synchronization(WeftExperiment *self, WeftSynchronization *synchronization);

/* To add newly allocated sentences to. */
GPtrArray *weft_experiment_edit_warnings(WeftExperiment *self);

void weft_experiment_take_warning(WeftExperiment *self, const WeftAnalysis *source, char *warning);

/* About what the range will be once the traces that it has are whole. */
WeftRange weft_experiment_get_expected_range(const WeftExperiment *self);
