/* ftrace-text.h: the lines of `trace`, `trace_pipe`, `trace-cmd report` and atrace, wherever they were found. */
#pragma once

#include "event-sink.h"

typedef struct WeftFtraceText WeftFtraceText;

/* Both are borrowed. It tells @sink that this is a kernel trace. */
WeftFtraceText *weft_ftrace_text_new(WeftEventSink *sink, const char *path);
void weft_ftrace_text_free(WeftFtraceText *self);

/* Names the system calls that have only numbers. @machine is as `uname -m` prints it, or NULL. */
void weft_ftrace_text_set_machine(WeftFtraceText *self, const char *machine);

/* FALSE if it is not understood. @text is terminated, and may be changed. */
gboolean weft_ftrace_text_add_line(WeftFtraceText *self, char *text, gsize length);
void weft_ftrace_text_finish(WeftFtraceText *self);

/* Whether @text, on its own, is clearly the line of an event. */
gboolean weft_ftrace_text_is_event(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFtraceText, weft_ftrace_text_free)
