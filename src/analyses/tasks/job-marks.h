/* job-marks.h: the instants at which a task's jobs start or end. */
#pragma once

#include "pace.h"
#include "task-model.h"

#define WEFT_NO_TIME G_MININT64

typedef struct {
    gint64 time_ns;
    guint64 order;            /* among those of one time */
    gint64 stated_release_ns; /* or WEFT_NO_TIME */
    const char *name;         /* of its thread, as its event's context has it; or "" */
    gint32 tid;               /* or 0 */
    WeftThreadNumber thread;  /* or WEFT_NOBODY */
} WeftJobMark;

typedef struct {
    GArray *marks;       /* in order */
    gboolean is_anyones; /* they are not those of the task's threads, so each may serve any of these */
    GArray *traces;      /* of guint: the user-space traces that they are from */
} WeftJobMarks;

/* Those of the model's filter for @edge. Adds newly allocated sentences to @warnings. */
gboolean weft_job_marks_init_from_events(WeftJobMarks *self, const WeftTaskModel *model, WeftJobEdge edge,
                                         GPtrArray *warnings, GError **error);

/* Those of each of the model's threads at its own pace. */
void weft_job_marks_init_from_paces(WeftJobMarks marks[WEFT_N_JOB_EDGES], const WeftTaskModel *model,
                                    const WeftReleases *releases);

void weft_job_marks_clear(WeftJobMarks *self);

int weft_job_mark_compare(gconstpointer one, gconstpointer other);
