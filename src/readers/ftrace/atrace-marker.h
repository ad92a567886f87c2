/* atrace-marker.h: the slices and counters that programs write to `trace_marker`, as Android's atrace spells them. */
#pragma once

#include "tracepoint.h"

typedef enum {
    WEFT_MARKER_BEGIN,         /* B|pid|name, and Chrome's B|pid|name|args|category */
    WEFT_MARKER_END,           /* E, or E|pid */
    WEFT_MARKER_INSTANT,       /* I|pid|name */
    WEFT_MARKER_COUNTER,       /* C|pid|name|value */
    WEFT_MARKER_REAL_COUNTER,  /* the same with a fraction */
    WEFT_MARKER_ASYNC_BEGIN,   /* S|pid|name|cookie, or G|pid|track|name|cookie */
    WEFT_MARKER_ASYNC_END,     /* F|pid|name|cookie, or H|pid|track|cookie */
    WEFT_MARKER_ASYNC_INSTANT, /* N|pid|track|name */
    WEFT_N_MARKER_KINDS,
} WeftMarkerKind;

typedef struct {
    WeftMarkerKind kind;
    gint64 pid; /* as the writer sees it, or -1 */

    /* In slice-vocabulary.h's terms. The kind decides its name and which fields it has. It points into this. */
    WeftTracepoint event;
    WeftTracepointField fields[5];
} WeftAtraceMarker;

/* FALSE for any other text. The marker borrows from @text. */
gboolean weft_atrace_marker_parse(WeftAtraceMarker *self, WeftSlice text);

/* Whether @text is one of systrace's "trace_event_clock_sync" markers. If so, tells @clock what it says. */
gboolean weft_atrace_read_clock_sync(WeftSlice text, gint64 time_ns, WeftTraceClock *clock);
