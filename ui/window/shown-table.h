/* shown-table.h: ties the rows of a table in a grid to the other views. */
#pragma once

#include "grid.h"
#include "job.h"
#include "viewpoint.h"

/* Its page owns all of it. */
typedef struct {
    WeftViewpoint *viewpoint;
    const char *id; /* interned; the output itself goes with its catalog */
    gboolean is_about_function;
    WeftGrid *grid;
    WeftJobQueue *searches;
    WeftRange range;
    WeftTable *table; /* or NULL */
    GArray *columns;  /* of guint: those of the table that are in the grid */
} WeftShownTable;

/* NULL once its output has left the catalog. */
const WeftVerdict *weft_shown_table_get_verdict(const WeftShownTable *self);
const WeftTableColumn *weft_shown_table_get_column(const WeftShownTable *self, guint column);
char *weft_shown_table_format_cell(const WeftShownTable *self, const WeftTableColumn *column, WeftTableCell cell);

/* These mark the row that leads to the timelines' current row, and that of the chosen function. */
void weft_shown_table_follow_row(const WeftShownTable *self);
void weft_shown_table_follow_function(const WeftShownTable *self);

/* For the grid's signals. */
void weft_shown_table_hover(const WeftShownTable *self, guint64 row);
void weft_shown_table_choose(const WeftShownTable *self, guint64 row);
void weft_shown_table_activate(const WeftShownTable *self, guint64 row);
