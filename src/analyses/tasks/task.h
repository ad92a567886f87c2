/* task.h: the jobs that an output's settings ask for, as segments and as records. Immutable. */
#pragma once

#include "distribution.h"
#include "jobs.h"

typedef struct {
    WeftTaskModel *model;
    WeftResults *results;

    /* Borrowed from those. */
    const WeftJobFigures *figures;
    const WeftTaskJob *jobs;
    const guint32 *labels; /* of their causes, in the strings; 0 where they have none */
    guint n_jobs;
} WeftTask;

/* They are worked out once for all the outputs that ask the same. Fails on a bad model, or if it is cancelled. */
WeftTask *weft_task_new(const WeftOutput *output, WeftExperiment *experiment, GError **error);
void weft_task_free(WeftTask *self);

/* With no rows if @self is NULL. */
WeftSegmentSet *weft_task_dup_segments(const WeftTask *self);

/* One a job. Free it with g_free(). */
WeftLane *weft_task_dup_lanes(const WeftTask *self);

/* How many jobs start at or before @time_ns. */
guint weft_task_count_started(const WeftTask *self, gint64 time_ns);

/* Of WeftThreadId: those that the explained jobs waited for, with repeats. */
const WeftThreadId *weft_task_get_holders(const WeftTask *self, guint *count);

/* Adds newly allocated sentences. */
void weft_task_add_warnings(const WeftTask *self, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTask, weft_task_free)
