/* perf-calls.h: follows each thread's stack through its branches, and writes the slices that they begin and end. */
#pragma once

#include "perf-branch.h"

typedef struct WeftPerfCalls WeftPerfCalls;

/* @out is borrowed, and must hold no fields whenever this is called upon. */
WeftPerfCalls *weft_perf_calls_new(WeftLooseEvent *out);
void weft_perf_calls_free(WeftPerfCalls *self);

void weft_perf_calls_follow(WeftPerfCalls *self, const WeftPerfLine *line, const WeftPerfBranch *branch);

/* The decoder lost its way in the thread @tid, or with a negative one in whichever is on @cpu. */
void weft_perf_calls_break(WeftPerfCalls *self, gint64 tid, int cpu);

void weft_perf_calls_finish(WeftPerfCalls *self);
