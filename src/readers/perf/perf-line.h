/* perf-line.h: the parts of a line of `perf script`. Any column may have been left out with -F:
 *
 *     COMM [PID/]TID [CPU] MISC SECONDS: PERIOD EVENT: BODY
 *         ADDRESS SYMBOL+OFFSET (BINARY)                       a frame, in the body or on a line of its own
 *
 * All text is borrowed from the line. */
#pragma once

#include "cpu-limit.h"
#include "ftrace-event.h"

typedef struct {
    WeftFtraceContext context;
    int cpu;
    gboolean has_time;
    gint64 time_ns;
    gint64 period;    /* or negative */
    WeftSlice event;  /* may be empty */
    const char *body; /* with the blanks before it, since only their width tells an address from other numbers */
} WeftPerfLine;

typedef struct {
    guint64 address;
    WeftSlice symbol;     /* empty if perf had none */
    WeftSlice binary;     /* without its folder; likewise */
    gboolean is_at_start; /* of the symbol, as far as the line says */
} WeftPerfFrame;

/* Takes any line that ends with a thread's columns for a sample, so it is one only if frames follow. */
gboolean weft_perf_line_parse(WeftPerfLine *self, const char *text);

/* All from @start to @end is to be one frame. */
gboolean weft_perf_frame_parse(WeftPerfFrame *self, const char *start, const char *end);

/* The last frame among the other columns from @start to @end. Returns the text that it takes up, or none. */
WeftSlice weft_perf_frame_find(WeftPerfFrame *self, const char *start, const char *end);

/* The kernel's name of the tracepoint that perf calls @event; empty for a counter. */
WeftSlice weft_perf_get_tracepoint(WeftSlice event);
