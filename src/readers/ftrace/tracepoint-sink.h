/* tracepoint-sink.h: writes tracepoints as weft_ftrace_write() does, but without spelling out each one's shape. */
#pragma once

#include "ftrace-event.h"

typedef struct WeftTracepointSink WeftTracepointSink;

/* Both are borrowed. */
WeftTracepointSink *weft_tracepoint_sink_new(WeftEventSink *sink, const char *path);
void weft_tracepoint_sink_free(WeftTracepointSink *self);

/* Their address identifies the labels of a field, so they must not change. */
void weft_tracepoint_sink_write(WeftTracepointSink *self, const WeftTracepoint *event, const WeftFtraceContext *context,
                                gint64 time_ns, int cpu);
