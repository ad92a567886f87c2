/* perfetto-tracepoints.h: turns the messages in an FtraceEvent back into the kernel's events. */
#pragma once

#include "perfetto-import.h"
#include "tracepoint.h"

enum {
    WEFT_PERFETTO_PRINT = 3,
    WEFT_PERFETTO_SCHED_SWITCH = 4,
    WEFT_PERFETTO_TASK_NEWTASK = 235,
    WEFT_PERFETTO_TASK_RENAME = 236,
};

typedef struct WeftPerfettoTracepoints WeftPerfettoTracepoints;

WeftPerfettoTracepoints *weft_perfetto_tracepoints_new(void);
void weft_perfetto_tracepoints_free(WeftPerfettoTracepoints *self);

/* Learns an event from a GenericEventDescriptor. */
void weft_perfetto_tracepoints_define(WeftPerfettoTracepoints *self, WeftProto descriptor);

/* @event borrows from @message and lasts until the next call. FALSE if the message is damaged. */
gboolean weft_perfetto_tracepoints_read(WeftPerfettoTracepoints *self, WeftPerfettoImport *import,
                                        const WeftProtoField *message, WeftTracepoint *event);

/* The events that Perfetto has a message for, as far as Weft knows them. */
typedef struct {
    guint32 number;
    const char *name;
    const char *fields;
} WeftPerfettoTracepointType;

/* Ends with the number 0. */
extern const WeftPerfettoTracepointType weft_perfetto_tracepoint_types[];
