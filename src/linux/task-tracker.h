/* task-tracker.h: follows who runs on each CPU, for a pass that needs no more of the kernel's state than that. */
#pragma once

#include "kernel-class.h"

typedef struct WeftTaskTracker WeftTaskTracker;

/* Processes and priorities are followed only @with_details, as they cost a look-up an event. */
WeftTaskTracker *weft_task_tracker_new(gboolean with_details);
void weft_task_tracker_free(WeftTaskTracker *self);

gboolean weft_task_tracker_wants(const WeftTaskTracker *self, WeftKernelMeaning meaning);
void weft_task_tracker_handle(WeftTaskTracker *self, WeftKernelMeaning meaning, const WeftColumn args[WEFT_N_ARGS],
                              gsize row, gint64 cpu);

/* Each gives WEFT_ARG_ABSENT for what is not known. A priority is on the kernel's scale. */
gint64 weft_task_tracker_get_tid(const WeftTaskTracker *self, gint64 cpu);
gint64 weft_task_tracker_get_pid(const WeftTaskTracker *self, gint64 tid);
gint64 weft_task_tracker_get_priority(const WeftTaskTracker *self, gint64 tid);
