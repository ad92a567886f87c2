/* match-painter.h: shows a filter over rows that have been painted. */
#pragma once

#include "canvas.h"
#include "row-list.h"

/* Dims or erases the pixels of @band that hold no match of @row, and marks matches that are too narrow to be seen. A
 * folded row is marked for its descendants too. It does nothing unless @rows has matches. */
void weft_paint_matches(WeftCanvas *canvas, WeftBox band, const WeftRowList *rows, guint row,
                        const WeftPixelGrid *grid);
