/* tracepoint-text.h: turns what a tracepoint printed back into the fields that its record has.
 *
 * The events that analyses read get the names and types of their record, whoever printed them. Any other gets a field
 * for each NAME=VALUE or NAME NUMBER, and what is neither goes to the field `text`. */
#pragma once

#include "tracepoint.h"

typedef struct WeftTracepointParser WeftTracepointParser;

WeftTracepointParser *weft_tracepoint_parser_new(void);
void weft_tracepoint_parser_free(WeftTracepointParser *self);

/* @name has no subsystem, and @text is terminated and has no blanks at its ends. The result lasts until the next call,
 * and borrows from both. */
WeftTracepoint weft_tracepoint_parser_parse(WeftTracepointParser *self, WeftSlice name, const char *text);

/* The same for a system call as the kernel prints it, with no event name: "sys_read(fd: 3)" or "sys_read -> 0x1". */
gboolean weft_tracepoint_parser_parse_call(WeftTracepointParser *self, const char *text, WeftTracepoint *event);

/* The same for what a latency tracer prints: "#1 context irq timer_latency 932 ns". */
gboolean weft_tracepoint_parser_parse_nameless(WeftTracepointParser *self, const char *text, WeftTracepoint *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTracepointParser, weft_tracepoint_parser_free)
