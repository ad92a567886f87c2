/* line-painter.h: a row of numbers as a step line over a tint. A pixel that holds several spans them all, and time
 * with no number is hatched. */
#pragma once

#include "canvas.h"
#include "timeline.h"

/* @grid has a pixel for each device pixel across @box. */
void weft_paint_line(WeftCanvas *canvas, WeftBox box, const WeftTimeline *timeline, const WeftRow *row,
                     const WeftPixelGrid *grid);
