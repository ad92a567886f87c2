/* trace-warnings.h: what the user should know about traces before any analysis, as newly allocated sentences. */
#pragma once

#include "experiment.h"

/* Its reader's, and those of its losses. */
void weft_trace_add_warnings(const WeftTrace *trace, GPtrArray *warnings);

/* Of traces and hosts whose times cannot be compared with the others'. */
void weft_experiment_add_clock_warnings(const WeftExperiment *self, GPtrArray *warnings);
