/* graph-clock.h: gives function_graph's lines times at which calls nest and last as long as the text says.
 *
 * Its stamps are cut to microseconds, or switched off, while its durations are in nanoseconds. */
#pragma once

#include "graph-line.h"

typedef struct WeftGraphClock WeftGraphClock;

WeftGraphClock *weft_graph_clock_new(void);
void weft_graph_clock_free(WeftGraphClock *self);

/* The time of @line, which must have its task if that can be known. For a leaf it also sets @end_ns. An exit that
 * names no function gets the name of its entry, which lasts until the next call. */
gint64 weft_graph_clock_advance(WeftGraphClock *self, WeftGraphLine *line, gint64 *end_ns);
