/* legend-painter.h: what the shapes and colours of a timeline mean. */
#pragma once

#include "canvas.h"
#include "timeline.h"

#define WEFT_LEGEND_LINE_HEIGHT 22

/* Of const WeftState: each that the timeline can draw, once. */
GPtrArray *weft_legend_dup_states(const WeftTimeline *timeline);

/* How many lines @states need in @width. */
int weft_legend_count_lines(WeftFonts *fonts, const GPtrArray *states, int width);

/* Flows @states over the lines that @box holds. An ellipsis stands for any that do not fit. */
void weft_paint_legend(WeftCanvas *canvas, WeftBox box, const GPtrArray *states);
