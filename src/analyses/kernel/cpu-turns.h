/* cpu-turns.h: where one thread or process shows on the rows of the CPUs. Both are for a WeftTimelineClass. */
#pragma once

#include "kernel-timeline.h"

gboolean weft_cpu_rows_mark_turns(const WeftTimeline *timeline, const WeftRow *row, const WeftPixelGrid *grid,
                                  WeftCpuTurns turns, guint8 *marks);

/* The first in each pixel. */
void weft_cpu_rows_add_migrations(const WeftTimeline *timeline, const WeftPixelGrid *grid, WeftThreadId thread,
                                  guint limit, GArray *arrows);
