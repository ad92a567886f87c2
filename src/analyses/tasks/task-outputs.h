/* task-outputs.h: periodic threads, and the jobs of a task as tables, plots and a timeline. */
#pragma once

#include "catalog.h"

#define WEFT_PERIODIC_TASKS_ID "periodic-tasks"
#define WEFT_TASK_PATTERNS_ID "task-patterns"
#define WEFT_JOBS_ID "jobs"
#define WEFT_JOBS_COMPARISON_ID "jobs-comparison"
#define WEFT_JOBS_DIFFERENCE_ID "jobs-difference"
#define WEFT_JOBS_SUMMARY_ID "jobs-summary"
#define WEFT_PRIORITIES_ID "priorities"

void weft_task_outputs_add(WeftCatalog *catalog);

/* periodic-tasks.c */
WeftTable *weft_task_build_periodic(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_task_build_patterns(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* job-difference.c */
gboolean weft_task_check_difference(const WeftOutput *output, WeftExperiment *experiment, GError **error);
WeftTable *weft_task_build_difference(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* priority-timeline.c */
WeftTimeline *weft_task_build_priorities(const WeftOutput *output, WeftExperiment *experiment);
