/* kept-rows.h: keeps in the workspace what the user has done to the rows of timelines, and brings it back. */
#pragma once

#include "row-scroller.h"

/* Pins, hidden rows, folds and order. It lasts as long as @viewpoint. */
void weft_kept_rows_attach(WeftViewpoint *viewpoint);

/* The row at the top of the timeline called @id. It lasts as long as @scroller. */
void weft_kept_rows_attach_scroller(WeftRowScroller *scroller, WeftViewpoint *viewpoint, const char *id);
