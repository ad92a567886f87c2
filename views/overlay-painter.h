/* overlay-painter.h: one timeline laid over the threads of another, as a critical path is over the control flow. */
#pragma once

#include "canvas.h"
#include "timeline.h"

/* Where @timeline has an overlay: underlines what it has of @row's thread, and dims the rest of @band. */
void weft_paint_overlay(WeftCanvas *canvas, WeftBox band, const WeftTimeline *timeline, const WeftRow *row,
                        const WeftPixelGrid *grid);

/* Of WeftArrow: those of the overlay, between the rows of @timeline. */
GArray *weft_overlay_dup_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, guint limit);
