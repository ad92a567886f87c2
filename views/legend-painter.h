/* legend-painter.h: what the shapes and colours of a timeline mean. */
#pragma once

#include "canvas.h"
#include "timeline.h"

#define WEFT_LEGEND_LINE_HEIGHT 22

typedef struct WeftLegend WeftLegend;

/* An entry for each look that the timeline can draw. States that look the same share one. */
WeftLegend *weft_legend_new(const WeftTimeline *timeline);
void weft_legend_free(WeftLegend *self);

/* How many lines it needs in @width. */
int weft_legend_count_lines(const WeftLegend *self, WeftFonts *fonts, int width);

/* Flows it over the lines that @box holds. Where they are too few, an entry names only the first of its states, and
 * an ellipsis stands for those that still do not fit. */
void weft_paint_legend(WeftCanvas *canvas, WeftBox box, const WeftLegend *legend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLegend, weft_legend_free)
