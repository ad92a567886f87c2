/* grid.h: a table of any number of rows. It asks only for those in sight, and scrolls by rows rather than pixels,
 * which is where GtkColumnView runs out.
 *
 * "fetch" passes the first row, a count, and a GPtrArray to append the cells' texts to. "chosen" and "activated" pass
 * a row, and "sort" a column. "propose" passes a row, a column, and a GPtrArray to append filters for that cell to.
 * "hovered" passes the row that the pointer has moved on; WEFT_GRID_NO_ROW once it leaves, or a row is chosen. */
#pragma once

#include "grid-painter.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_GRID (weft_grid_get_type())
G_DECLARE_FINAL_TYPE(WeftGrid, weft_grid, WEFT, GRID, GtkWidget)

WeftGrid *weft_grid_new(void);

/* Their titles must outlive the grid. */
void weft_grid_set_columns(WeftGrid *self, const WeftGridColumn *columns, guint n_columns);
void weft_grid_set_order(WeftGrid *self, int column, gboolean is_descending);

/* Forgets the cells. With no rows it shows @placeholder. */
void weft_grid_set_rows(WeftGrid *self, guint64 n_rows, const char *placeholder);

/* Likewise, for rows that are added at the end: if the last was in sight, the new last is. */
void weft_grid_add_rows(WeftGrid *self, guint64 n_rows, const char *placeholder);

/* Asks for the cells again. */
void weft_grid_refresh(WeftGrid *self);

/* Scrolls to @row, unless it is WEFT_GRID_NO_ROW. */
void weft_grid_set_current(WeftGrid *self, guint64 row);
void weft_grid_set_marked(WeftGrid *self, guint64 first, guint64 end);

/* While cells are being fetched: shows @row as one that does not match the filter. */
void weft_grid_fade_row(WeftGrid *self, guint64 row);

/* As it was last painted. */
const WeftGridFrame *weft_grid_get_frame(WeftGrid *self);
