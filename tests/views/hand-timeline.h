/* hand-timeline.h: a timeline made by hand. */
#pragma once

#include "timeline.h"

enum {
    STATE_USER = 1,
    STATE_KERNEL,
    STATE_IRQ,
    STATE_PREEMPTED,
    STATE_SLEEPING,
    N_STATES,
};

typedef struct {
    const char *name;
    const WeftInterval *intervals; /* with no gaps; at least one */
    guint n_intervals;
    guint parent;
} HandRow;

/* Row N has the key N + 100, the thread N + 1, and its number as a note. */
WeftTimeline *hand_timeline_new(const HandRow *rows, guint n_rows);
