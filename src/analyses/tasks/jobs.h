/* jobs.h: finds the jobs of a task, and measures them against its deadline. */
#pragma once

#include "job-marks.h"

#define WEFT_ALL_JOBS ((WeftRange){G_MININT64, G_MAXINT64})

typedef enum {
    WEFT_JOB_IS_WHOLE,
    WEFT_JOB_IS_UNFINISHED, /* it was still under way when the trace ended */
    WEFT_JOB_IS_DOUBTFUL,   /* it lacks its start or its end for another reason, or overlaps lost events */
} WeftJobWholeness;

typedef struct {
    gint64 release_ns;
    WeftRange range;
    gint64 previous_end_ns; /* of its thread's job before; or WEFT_NO_TIME */
    const char *name;       /* of its thread; it lasts as long as the experiment */
    gint32 tid;             /* or 0 */
    WeftThreadNumber thread;

    /* Its thread's; either may be 0. */
    gint64 period_ns;
    gint64 deadline_ns;

    guint32 typical;           /* among the jobs with that period, the one with the median response */
    guint strand : 28;         /* numbers the task's threads */
    guint wholeness : 2;       /* a WeftJobWholeness */
    guint is_release_seen : 1; /* rather than inferred */
    guint is_outlier : 1;      /* it is far slower than the typical one */
} WeftTaskJob;

/* Of the whole jobs. All is 0 where there are none. */
typedef struct {
    guint64 n_jobs; /* whole or not */
    guint64 n_whole;
    guint64 n_missed;                      /* an unfinished job may be one */
    gint64 period_ns;                      /* that all share, or 0 */
    gint64 deadline_ns;                    /* likewise */
    gint64 min_ns, p50_ns, p99_ns, max_ns; /* responses */
    gint64 jitter_ns;                      /* the longest latency less the shortest */
    guint32 typical;                       /* the job with the median response */
    gboolean has_deadlines;
} WeftJobFigures;

/* Of WeftTaskJob, in order of start. @releases may be NULL. Adds newly allocated sentences to @warnings. */
GArray *weft_jobs_find(const WeftTaskModel *model, const WeftReleases *releases, GPtrArray *warnings, GError **error);

/* job-figures.c */

/* Sets each job's period and deadline, the releases that follow from those, and how it compares with its peers. */
void weft_jobs_judge(GArray *jobs, const WeftTaskModel *model);

/* Of those that touch @range. */
WeftJobFigures weft_jobs_measure(const WeftTaskJob *jobs, guint count, WeftRange range);

static inline WeftRange
weft_task_job_get_response(const WeftTaskJob *self)
{
    return (WeftRange){self->release_ns, self->range.end_ns};
}

/* Its response, less the time that the job before still ran. */
static inline WeftRange
weft_task_job_get_own_part(const WeftTaskJob *self)
{
    return (WeftRange){CLAMP(self->previous_end_ns, self->release_ns, self->range.start_ns), self->range.end_ns};
}

static inline gboolean
weft_task_job_has_missed(const WeftTaskJob *self)
{
    return self->wholeness != WEFT_JOB_IS_DOUBTFUL && self->deadline_ns > 0 &&
           weft_range_length(weft_task_job_get_response(self)) > self->deadline_ns;
}
