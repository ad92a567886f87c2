/* ftrace-line.h: the columns that come before an event in ftrace's text, as the kernel and trace-cmd print them:
 *
 *     [INSTANCE:] TASK-TID [(PID)] [CPU] [FLAGS] SECONDS: BODY
 *     TASK-TID CPUFLAGS MICROSECONDSus: BODY        the latency format
 */
#pragma once

#include "cpu-limit.h"
#include "ftrace-event.h"

typedef struct {
    WeftFtraceContext context;
    int cpu;
    gint64 time_ns;
    enum {
        WEFT_STAMP_SECONDS,
        WEFT_STAMP_COUNT,    /* of a clock that is not in nanoseconds */
        WEFT_STAMP_RELATIVE, /* from the start of the trace */
    } stamp;
    const char *body;
} WeftFtraceLine;

/* It borrows from @text. */
gboolean weft_ftrace_line_parse(WeftFtraceLine *self, const char *text);

/* Each of these reads a column into @context, and returns the place after it or NULL. */
const char *weft_ftrace_scan_flags(const char *at, WeftFtraceContext *context);
const char *weft_ftrace_scan_task(const char *at, const char *dash, WeftFtraceContext *context);
