/* band-painter.h: the states of one row.
 *
 * In a pixel that holds several states they are stacked, each as tall as its share of its own shape and at least one
 * device pixel. So a state has as much ink at one zoom as at another, and none is ever lost. */
#pragma once

#include "canvas.h"
#include "timeline.h"

/* @grid has a pixel for each device pixel across @box. Where @focus is the holder, it is underlined. */
void weft_paint_band(WeftCanvas *canvas, WeftBox box, const WeftTimeline *timeline, const WeftRow *row,
                     const WeftPixelGrid *grid, WeftThreadId focus);

/* One interval's shape, as in a legend. */
void weft_paint_look(WeftCanvas *canvas, WeftBox box, WeftLook look);

/* The height of @look's shape in a band of @band_px. */
int weft_look_get_height(WeftLook look, int band_px, int scale);

/* The tallest pay for the floors of the rare ones. */
void weft_strokes_trim(WeftStroke *strokes, guint n_strokes, int excess_px);
