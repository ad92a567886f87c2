/* guest-outputs.h: the views and tables of what a host's trace alone tells of its guests. */
#pragma once

#include "catalog.h"

#define WEFT_GUEST_PROCESSES_ID "guest-processes"
#define WEFT_GUEST_PATH_ID "guest-path"
#define WEFT_GUEST_PATH_SUMMARY_ID "guest-path-summary"

void weft_guest_outputs_add(WeftCatalog *catalog);

/* What asks for the path of the process on @row over @range, or over all its time if that is empty. NULL for any other
 * row. */
GHashTable *weft_guest_timeline_dup_path_settings(const WeftTimeline *timeline, const WeftRow *row, WeftRange range);

WeftTimeline *weft_guest_build_timeline(const WeftOutput *output, WeftExperiment *experiment);
WeftTimeline *weft_guest_build_path_timeline(const WeftOutput *output, WeftExperiment *experiment);
WeftTable *weft_guest_build_processes(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_guest_build_waits(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_guest_build_inferences(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_guest_build_path(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_guest_build_path_summary(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
