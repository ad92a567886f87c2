/* task-model.h: what the settings of an output say that a job is. */
#pragma once

#include "events/event-schema.h"
#include "kernel/thread-choice.h"

#define WEFT_START_KEY "start"
#define WEFT_END_KEY "end"
#define WEFT_DEADLINE_KEY "deadline"
#define WEFT_PERIOD_KEY "period"
#define WEFT_RELEASE_KEY "release"
#define WEFT_CAUSES_KEY "causes"
#define WEFT_JOB_KEY "job"

/* NULL-terminated. The last chooses a job, and is no part of the model. */
extern const WeftOutputParameter *const weft_task_parameters[];
extern const WeftOutputParameter weft_job_parameter;

typedef enum {
    WEFT_EXPLAIN_MISSED, /* or with no deadline, the outliers */
    WEFT_EXPLAIN_OUTLIERS,
    WEFT_EXPLAIN_ALL,
    WEFT_EXPLAIN_NONE,
} WeftExplained;

typedef enum {
    WEFT_JOB_START,
    WEFT_JOB_END,
    WEFT_N_JOB_EDGES,
} WeftJobEdge;

typedef struct {
    gint32 tid;
    WeftThreadNumber number;
    gint64 born_ns;
} WeftTaskThread;

typedef struct {
    WeftExperiment *experiment;
    GCancellable *cancellable; /* or NULL */
    GArray *hosts;             /* of WeftKernelResults */
    guint host;
    const WeftKernelResults *kernel; /* or NULL where that host has no scheduler events */
    WeftRange scheduled;             /* the time that those cover */

    char *wanted;    /* the tid or name of its threads; "" for any */
    GArray *threads; /* of WeftTaskThread, by tid and birth: those of the kernel analysis that fit */

    WeftEventSchema *schema;               /* NULL without filters */
    WeftFilter *filters[WEFT_N_JOB_EDGES]; /* NULL where the thread's own pace tells */
    char *release_field;                   /* or "" */
    gint64 deadline_ns;                    /* or 0 */
    gint64 period_ns;                      /* likewise */
    WeftExplained explained;
} WeftTaskModel;

/* Fails with WEFT_ERROR_BAD_USAGE. */
WeftTaskModel *weft_task_model_new(const WeftOutput *output, WeftExperiment *experiment, GError **error);
void weft_task_model_free(WeftTaskModel *self);

/* A model of one thread at its own pace. */
WeftTaskModel *weft_task_model_new_for_thread(WeftExperiment *experiment, WeftThreadId thread);

/* The same for equal models. */
char *weft_task_settings_dup_question(const WeftOutput *output);

/* Reads a deadline or a period; 0 from a blank. @key is for the error. */
gboolean weft_task_read_length(const char *key, const char *text, gint64 *length_ns, GError **error);

/* Whether the task has the thread that had @tid at @time_ns, and that its events call @name. Sets @number, to
 * WEFT_NOBODY where the kernel analysis does not know it. */
gboolean weft_task_model_has_thread(const WeftTaskModel *self, gint32 tid, const char *name, gint64 time_ns,
                                    WeftThreadNumber *number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTaskModel, weft_task_model_free)
