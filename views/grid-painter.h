/* grid-painter.h: the rows of a table that are in sight, under their titles. */
#pragma once

#include "canvas.h"

#define WEFT_GRID_ROW_HEIGHT 19
#define WEFT_GRID_HEADER_HEIGHT 22
#define WEFT_GRID_NO_ROW G_MAXUINT64

typedef struct {
    const char *title;
    gboolean is_number; /* aligned right */
    gboolean is_dim;
    gboolean takes_rest; /* as wide as the room that is left, however long its text */
    int width;
} WeftGridColumn;

typedef struct {
    WeftGridColumn *columns;
    guint n_columns;
    GPtrArray *cells; /* the texts, row by row from @first_row */
    GArray *faded;    /* of gboolean, likewise by row: it does not match the filter. It may be short, or NULL. */
    guint64 first_row;
    int scroll_x;

    guint64 current_row;
    guint64 first_marked, end_marked;
    int sorted_column; /* or -1 */
    gboolean is_descending;
} WeftGridFrame;

/* Widens columns to fit their cells. They never shrink, so that scrolling leaves them still. Returns their sum. */
int weft_grid_frame_fit(WeftGridFrame *self, WeftFonts *fonts, int width);

/* The column at @x, or -1. */
int weft_grid_frame_find_column(const WeftGridFrame *self, double x);

void weft_paint_table(WeftCanvas *canvas, const WeftGridFrame *frame);
