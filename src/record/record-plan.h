/* record-plan.h: the commands that make a recording. Planning runs nothing. */
#pragma once

#include "event-set.h"
#include "filter.h"

typedef enum {
    WEFT_TRACER_ANY,
    WEFT_TRACER_LTTNG,
    WEFT_TRACER_TRACE_CMD,
} WeftTracer;

#define WEFT_MIN_BUFFER_BYTES (G_GUINT64_CONSTANT(32) << 10)
#define WEFT_MAX_BUFFER_BYTES (G_GUINT64_CONSTANT(4) << 30)

/* Everything is borrowed. */
typedef struct {
    const WeftEventSet *events;
    const WeftFilter *filter;   /* or NULL */
    WeftTracer tracer;          /* of the kernel; user space is always LTTng's */
    const char *folder;         /* NULL for "trace" */
    const char *const *command; /* NULL-terminated; with none, it records until it is told to stop */
    gint64 duration_ns;         /* 0 for no limit */
    guint64 buffer_bytes;       /* for each CPU; 0 for what suits this machine */
    const char *session;        /* NULL for "weft" */
    gboolean needs_running_daemon;
} WeftRecordRequest;

/* Commands are lines for sh. */
typedef struct {
    WeftTracer kernel_tracer; /* WEFT_TRACER_ANY if the kernel is not traced */
    GPtrArray *setup;         /* the commands that start LTTng; none if it is not used */
    char *wrapper;            /* the command that trace-cmd records during goes after this; or NULL */
    char *teardown;           /* ends LTTng's session; or NULL */
    GPtrArray *environment;   /* NAME=VALUE, for the recorded command */
    GPtrArray *notes;         /* sentences on what the tracers cannot do */
    guint64 buffer_bytes;     /* of the largest */
} WeftRecordPlan;

/* Fails if there is nothing to record. */
WeftRecordPlan *weft_record_plan_new(const WeftRecordRequest *request, GError **error);
void weft_record_plan_free(WeftRecordPlan *self);

/* As one would type it, a command a line. */
char *weft_record_plan_dup_text(const WeftRecordPlan *self, const WeftRecordRequest *request);

/* The name of its program. */
const char *weft_tracer_get_program(WeftTracer self);
gboolean weft_tracer_is_installed(WeftTracer self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRecordPlan, weft_record_plan_free)
