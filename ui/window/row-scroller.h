/* row-scroller.h: which rows of a timeline are in sight. It sorts and hides rows off the main thread, and keeps one row
 * still while others come and go. "changed" asks for a new picture, and "rows-changed" tells that others are shown. */
#pragma once

#include "row-list.h"
#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_ROW_SCROLLER (weft_row_scroller_get_type())
G_DECLARE_FINAL_TYPE(WeftRowScroller, weft_row_scroller, WEFT, ROW_SCROLLER, GObject)

/* With @is_of_pins it has only the pinned rows. */
WeftRowScroller *weft_row_scroller_new(WeftViewpoint *viewpoint, const char *id, gboolean is_of_pins);

/* NULL while the scene has no such timeline. */
const WeftRowList *weft_row_scroller_get_rows(WeftRowScroller *self);

/* In pixels. */
GtkAdjustment *weft_row_scroller_get_adjustment(WeftRowScroller *self);
int weft_row_scroller_get_offset(WeftRowScroller *self);
int weft_row_scroller_get_row_height(WeftRowScroller *self);

/* Rows shrink a little, so that more of them fit in @height, unless they come and go with the zoom. */
int weft_rows_choose_height(const WeftRowList *rows, int usual, int height);
void weft_row_scroller_set_height(WeftRowScroller *self, int height);

/* The row under the pointer stays, and stays put. Negative when the pointer is elsewhere. */
void weft_row_scroller_set_pointer(WeftRowScroller *self, double y);

/* These give WEFT_NO_ROW for none. The current row is the subject's, else the focused thread's. */
guint weft_row_scroller_get_row_at(WeftRowScroller *self, double y);
guint weft_row_scroller_get_current(WeftRowScroller *self);

void weft_row_scroller_toggle(WeftRowScroller *self, guint row);
