/* flame-difference.h: two flame graphs as one. */
#pragma once

#include "flame-graph.h"

/* Frames are matched by the names on their paths, and threads without their tids. Each weighs what it does on both
 * sides together, so one that a side lacks is still there. Fails if their weights are not of one kind. */
WeftFlameGraph *weft_flame_difference_new(WeftFlameGraph *before, WeftFlameGraph *after, GError **error);

/* Of a frame of such a graph: its total after, less that before. */
static inline gint64
weft_flame_difference_get(const WeftFlameGraph *self, guint32 frame)
{
    return self->halves[frame][WEFT_AFTER].total - self->halves[frame][WEFT_BEFORE].total;
}

/* "+1.200 ms (+45.0%)", or with nothing before, "+1.200 ms (new)". */
char *weft_flame_difference_describe(const WeftFlameGraph *self, guint32 frame);
