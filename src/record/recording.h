/* recording.h: runs the tracers around a command. It takes over the process's signals and, under sudo, gives up root,
 * so it is for a process that has one thread and nothing else to do. The window starts `weft record` for it. */
#pragma once

#include "invoker.h"
#include "record-plan.h"

typedef struct {
    const WeftInvoker *invoker; /* runs the command and gets the trace; or NULL */
    gboolean uses_pkexec;       /* for the tracer alone, if it records the kernel */
    void (*warn)(const char *message);
    void (*on_started)(const WeftRecordPlan *plan);
} WeftRecordOptions;

/* Records until the command ends, the time is up, or SIGINT, SIGTERM or SIGHUP comes. The folder must be new or empty.
 * Where LTTng cannot record the kernel and no tracer was named, it tries trace-cmd. Returns the plan that it ran. */
WeftRecordPlan *weft_record(const WeftRecordRequest *request, const WeftRecordOptions *options, GError **error);
