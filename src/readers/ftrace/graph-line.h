/* graph-line.h: a line of the function_graph tracer. Any of its columns may be switched off:
 *
 *     [SECONDS |] [CPU)] [TASK-TID |] [FLAGS |] [DURATION us |] BODY
 */
#pragma once

#include "ftrace-line.h"

typedef enum {
    WEFT_GRAPH_ENTRY,
    WEFT_GRAPH_LEAF, /* an entry and its exit */
    WEFT_GRAPH_EXIT,
    WEFT_GRAPH_COMMENT, /* any other event */
    WEFT_GRAPH_SWITCH,  /* the CPU goes from the line's task to @next */
    WEFT_GRAPH_ORNAMENT,
} WeftGraphLineKind;

typedef struct {
    WeftGraphLineKind kind;
    WeftFtraceContext context;
    WeftFtraceContext next;
    int cpu;
    gint64 time_ns;     /* or -1 */
    gint64 duration_ns; /* or -1 */
    guint depth;
    WeftSlice text; /* the function, which an exit need not name; or the comment */
} WeftGraphLine;

/* Both borrow from @text. */
gboolean weft_graph_line_parse(WeftGraphLine *self, const char *text);

/* For trace-cmd's, whose last two columns are @text and follow those of any event. */
gboolean weft_graph_line_parse_report(WeftGraphLine *self, const WeftFtraceLine *line, const char *text);
