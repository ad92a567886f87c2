/* match-painter.h: picks things out on rows that have been painted. */
#pragma once

#include "canvas.h"
#include "timeline-painter.h"

/* Dims or erases the pixels of @band that hold no match of @row, and marks matches that are too narrow to be seen. A
 * folded row is marked for its descendants too. It does nothing unless @rows has matches. */
void weft_paint_matches(WeftCanvas *canvas, WeftBox band, const WeftRowList *rows, guint row,
                        const WeftPixelGrid *grid);

/* On the row of a CPU: dims all but the frame's lit thread or process; or with none, marks where the CPU was idle while
 * the focused thread was ready to run. */
void weft_paint_turns(WeftCanvas *canvas, const WeftTimelineFrame *frame, guint position, const WeftPixelGrid *grid);
