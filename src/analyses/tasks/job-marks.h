/* job-marks.h: the instants at which a task's jobs start or end. */
#pragma once

#include "pace.h"
#include "task-model.h"

#define WEFT_NO_TIME G_MININT64

typedef struct {
    gint64 time_ns;
    gint32 tid;              /* or 0 */
    WeftThreadNumber thread; /* or WEFT_NOBODY */

    /* Only events differ in these. */
    guint64 order;            /* among those of one time */
    gint64 stated_release_ns; /* or WEFT_NO_TIME */
    const char *name;         /* of its thread, as its event's context has it; or "" */
} WeftJobMark;

typedef struct {
    GArray *marks; /* in order: as much of the start of each as differs from @usual */
    WeftJobMark usual;
    gboolean is_anyones; /* they are not those of the task's threads, so each may serve any of these */
    GArray *lost;        /* a set of ranges in which some may be missing, beyond what their threads' states tell */
} WeftJobMarks;

/* Those of the model's filter for @edge. Adds newly allocated sentences to @warnings. */
gboolean weft_job_marks_init_from_events(WeftJobMarks *self, const WeftTaskModel *model, WeftJobEdge edge,
                                         GPtrArray *warnings, GError **error);

/* Those of each of the model's threads at its own pace. */
void weft_job_marks_init_from_paces(WeftJobMarks marks[WEFT_N_JOB_EDGES], const WeftTaskModel *model,
                                    const WeftReleases *releases);

void weft_job_marks_clear(WeftJobMarks *self);

/* One past the last comes after all others. */
WeftJobMark weft_job_marks_get(const WeftJobMarks *self, guint index);

gboolean weft_job_mark_is_after(const WeftJobMark *self, const WeftJobMark *other);
