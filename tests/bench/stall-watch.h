/* stall-watch.h: how long the main loop stays away from its poll. On a busy machine the processor time of its thread
 * tells more than the clock does, so both are kept. */
#pragma once

#include <glib.h>

typedef struct {
    double wall_ms, cpu_ms; /* the longest by each */
    guint n_long;           /* of over 50 ms by the clock */
    const char *cause;      /* what was named last before the longest of those */
} WeftStalls;

/* Unless @stack_ms is 0, a stall that long prints samples of its call stack. */
void weft_stall_watch_start(int stack_ms);
void weft_stall_watch_name_cause(const char *cause);
WeftStalls weft_stall_watch_get(void);
