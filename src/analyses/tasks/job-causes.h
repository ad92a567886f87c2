/* job-causes.h: why a job took long, from its critical path and the priorities of those who held it up. */
#pragma once

#include "critical-path/path.h"
#include "jobs.h"

typedef enum {
    WEFT_JOB_WORK,
    WEFT_JOB_PREEMPTED,
    WEFT_JOB_INVERSION,
    WEFT_JOB_LOCK,
    WEFT_JOB_OVERRUN,
    WEFT_JOB_INTERRUPT,
    WEFT_JOB_LATE_TIMER,
    WEFT_JOB_PAGE_FAULT,
    WEFT_JOB_IO,
    WEFT_N_JOB_CAUSES,
} WeftJobCause;

extern const char *const weft_job_cause_ids[WEFT_N_JOB_CAUSES];

typedef struct {
    WeftJobCause cause;
    WeftThreadId culprit; /* or WEFT_NO_THREAD */
    WeftThreadId holder;  /* whom the job waited for; likewise */
    const char *handler;  /* the interrupt, or "" */
    gint64 total_ns;
} WeftJobBlame;

/* One thread at a time. */
typedef struct WeftJobJudge WeftJobJudge;

/* @model, which has kernel results, must outlive it. */
WeftJobJudge *weft_job_judge_new(const WeftTaskModel *model);
void weft_job_judge_free(WeftJobJudge *self);

/* For jobs whose threads the kernel analysis knows. With a @typical one, which must outlive @self, a cause counts by
 * how much more of it there is than in that. */
WeftJobBlame weft_job_judge_blame(WeftJobJudge *self, const WeftTaskJob *job, const WeftTaskJob *typical);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftJobJudge, weft_job_judge_free)
