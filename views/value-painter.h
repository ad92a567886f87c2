/* value-painter.h: a row of values. In a pixel that holds several they are stacked by their shares, as states are. */
#pragma once

#include "canvas.h"
#include "timeline.h"

/* @grid has a pixel for each device pixel across @box. */
void weft_paint_values(WeftCanvas *canvas, WeftBox box, const WeftTimeline *timeline, const WeftRow *row,
                       const WeftPixelGrid *grid);

WeftColour weft_swatch_get_colour(WeftSwatch swatch, const WeftPalette *palette);
