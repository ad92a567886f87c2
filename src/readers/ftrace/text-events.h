/* text-events.h: writes the body of a line of ftrace's text as an event, with what earlier lines said of its task and
 * its CPU. */
#pragma once

#include "ftrace-line.h"

typedef struct WeftTextEvents WeftTextEvents;

/* Both are borrowed. */
WeftTextEvents *weft_text_events_new(WeftEventSink *sink, const char *path);
void weft_text_events_free(WeftTextEvents *self);

/* At most once. */
void weft_text_events_set_machine(WeftTextEvents *self, const char *machine);

/* The body has no blanks at its ends. FALSE if it is no event's, or only a part of a switch, which is kept. */
gboolean weft_text_events_write_body(WeftTextEvents *self, WeftFtraceLine *line);

/* As if @text had been written to `trace_marker` by @function. */
void weft_text_events_write_message(WeftTextEvents *self, WeftFtraceLine *line, WeftSlice function, WeftSlice text);
void weft_text_events_write_call(WeftTextEvents *self, WeftFtraceLine *line, gboolean is_entry, WeftSlice function,
                                 guint depth);

/* @text follows the arrow on a line of the latest stack trace. FALSE if there is none. */
gboolean weft_text_events_add_caller(WeftTextEvents *self, const char *text);

/* Events of @cpu are missing before its next. @count is 0 if it is not known. */
void weft_text_events_add_loss(WeftTextEvents *self, guint cpu, guint64 count);

/* The oldest @count events were overwritten, on whichever CPUs. */
void weft_text_events_add_overwritten(WeftTextEvents *self, guint64 count);

/* For the lines that do not say so themselves. */
void weft_text_events_describe_task(WeftTextEvents *self, gint64 tid, gint64 pid, const char *name);

void weft_text_events_finish(WeftTextEvents *self);
