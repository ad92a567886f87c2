/* perfetto-ftrace.h: bundles of the kernel's events, written as ftrace's own files are. */
#pragma once

#include "perfetto-import.h"

typedef struct WeftPerfettoFtrace WeftPerfettoFtrace;

/* @machine is as `uname -m` prints it, or NULL. */
WeftPerfettoFtrace *weft_perfetto_ftrace_new(WeftPerfettoImport *import, const char *machine);
void weft_perfetto_ftrace_free(WeftPerfettoFtrace *self);

void weft_perfetto_ftrace_write(WeftPerfettoFtrace *self, WeftProto bundle);

/* Bundles of any CPU may be missing before the next. */
void weft_perfetto_ftrace_note_gap(WeftPerfettoFtrace *self);
void weft_perfetto_ftrace_finish(WeftPerfettoFtrace *self);
