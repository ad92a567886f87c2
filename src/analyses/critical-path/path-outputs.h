/* path-outputs.h: the critical path as a timeline, as tables and in words. All take the same settings. */
#pragma once

#include "catalog.h"

#define WEFT_PATH_ID "critical-path"
#define WEFT_PATH_SUMMARY_ID "critical-path-summary"
#define WEFT_PATH_COSTS_ID "critical-path-costs"
#define WEFT_PATH_SPANS_ID "critical-path-spans"
#define WEFT_PATH_EXPLANATION_ID "critical-path-explanation"

extern const WeftOutput weft_critical_path_output;

void weft_path_tables_add(WeftCatalog *catalog);

/* path-timeline.c */
WeftTimeline *weft_path_build_timeline(const WeftOutput *output, WeftExperiment *experiment);

/* path-tables.c */
WeftTable *weft_path_build_steps(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_path_build_summary(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_path_build_states(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* path-costs.c */
WeftTable *weft_path_build_costs(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* path-spans.c */
WeftTable *weft_path_build_spans(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* path-explanation.c */
WeftTable *weft_path_build_explanation(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
