/* uftrace-names.h: whose a thread is and what its addresses stand for, from the text files of a recording. */
#pragma once

#include "event-sink.h"

typedef struct WeftUftraceNames WeftUftraceNames;

typedef struct {
    gint32 tid;
    gint32 pid;
} WeftUftraceTask;

/* Text is "" where it is not known, but for the name, which is then made of the address. */
typedef struct {
    const char *name;
    const char *library;
    const char *program;
} WeftUftraceFunction;

/* Reads task.txt in @folder, and other files when they are needed. What is amiss is told to @sink. */
WeftUftraceNames *weft_uftrace_names_new(const char *folder, gboolean has_relative_symbols, WeftEventSink *sink);
void weft_uftrace_names_free(WeftUftraceNames *self);

WeftUftraceTask weft_uftrace_names_get_task(const WeftUftraceNames *self, gint32 tid);

/* Borrowed until the next call. */
WeftUftraceFunction weft_uftrace_names_find(WeftUftraceNames *self, const WeftUftraceTask *task, gint64 time_ns,
                                            guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftUftraceNames, weft_uftrace_names_free)
