/* ftrace-event.h: a tracepoint with what ftrace says of who recorded it, the same from a trace.dat as from text. */
#pragma once

#include "atrace-marker.h"

#define WEFT_FTRACE_MAX_CONTEXTS 7

/* The kernel's bits. */
typedef enum {
    WEFT_FTRACE_IRQS_OFF = 0x01,
    WEFT_FTRACE_NEED_RESCHED = 0x04,
    WEFT_FTRACE_HARDIRQ = 0x08,
    WEFT_FTRACE_SOFTIRQ = 0x10,
    WEFT_FTRACE_PREEMPT_RESCHED = 0x20,
    WEFT_FTRACE_NMI = 0x40,
    WEFT_FTRACE_BH_OFF = 0x80,
} WeftFtraceFlag;

/* Numbers are negative, and text is empty, where the file does not say. */
typedef struct {
    gint64 tid;
    gint64 pid;
    WeftSlice procname;
    int flags;
    int preempt_count; /* known if @flags are */
    WeftSlice instance;
    WeftSlice call_chain;
} WeftFtraceContext;

#define WEFT_FTRACE_NO_CONTEXT ((WeftFtraceContext){.tid = -1, .pid = -1, .flags = -1})

/* Every context that an event can have, in order. */
extern const WeftTracepointField weft_ftrace_contexts[WEFT_FTRACE_MAX_CONTEXTS];

/* Sets the values of @fields, which began as a copy of those. Returns a bit for each that is known. */
guint weft_ftrace_context_fill(const WeftFtraceContext *self, WeftTracepointField *fields);

/* If the `print` @event is a marker, turns it into slice-vocabulary.h's, which then lives in @room. Returns one more
 * than the marker's kind, or 0. */
guint weft_ftrace_translate(WeftTracepoint *event, WeftFtraceContext *context, WeftAtraceMarker *room);

/* Whether two instances that both have events of this name have different ones. */
gboolean weft_ftrace_may_repeat(const char *name);

/* @name is borrowed, and @known has a bit for each context. The fields of both scopes are in one array. */
WeftEventClass weft_ftrace_make_class(WeftArena *arena, const char *name, const WeftTracepoint *event, guint known);

void weft_ftrace_write(WeftLooseEvent *out, const WeftTracepoint *event, const WeftFtraceContext *context,
                       gint64 time_ns, int cpu);

/* What the kernel's `trace_clock` @name counts. Sets @is_time to whether that is nanoseconds. */
WeftClockKind weft_ftrace_find_clock(const char *name, gboolean *is_time);
