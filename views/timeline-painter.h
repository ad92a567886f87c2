/* timeline-painter.h: the rows of a timeline that are in sight, with their names and arrows. */
#pragma once

#include "layout.h"
#include "row-list.h"

typedef struct {
    WeftStrip strip;
    const WeftRowList *rows;
    int row_height;
    int scroll;                 /* how far the first row lies above the strip */
    guint current_row;          /* highlighted like the focused thread's; or WEFT_NO_ROW */
    guint arrow_kinds;          /* of WeftArrowKind */
    WeftCpuTurns lit;           /* picked out on the rows of CPUs, unless its thread is WEFT_NO_THREAD */
    const WeftTimeline *stacks; /* that of Call Stack, whose threads get a button to unfold it; or NULL */
} WeftTimelineFrame;

void weft_paint_timeline(WeftCanvas *canvas, const WeftTimelineFrame *frame);

/* The positions of the rows that are in sight, if only in part. */
void weft_timeline_frame_get_positions(const WeftTimelineFrame *self, guint *first, guint *end);

/* Where the states of the row at @position are drawn. */
WeftBox weft_timeline_frame_get_band(const WeftTimelineFrame *self, guint position);

/* Where the name of @row begins. Its expander is just before. */
int weft_timeline_frame_get_name_x(const WeftTimelineFrame *self, const WeftRow *row);

/* Whether @x is on the button that unfolds the call stack of @row. */
gboolean weft_timeline_frame_is_on_stack_button(const WeftTimelineFrame *self, const WeftRow *row, double x);
