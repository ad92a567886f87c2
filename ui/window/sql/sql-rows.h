/* sql-rows.h: the rows of a query in a grid. One that has a time, a thread or a CPU leads there. */
#pragma once

#include "grid.h"
#include "viewpoint.h"

#define WEFT_TYPE_SQL_ROWS (weft_sql_rows_get_type())
G_DECLARE_FINAL_TYPE(WeftSqlRows, weft_sql_rows, WEFT, SQL_ROWS, GtkBox)

WeftSqlRows *weft_sql_rows_new(WeftViewpoint *viewpoint);

/* Takes @table, and shows its first @n_rows. */
void weft_sql_rows_take(WeftSqlRows *self, WeftTable *table, guint n_rows);

/* NULL before the first. */
const WeftTable *weft_sql_rows_get_table(WeftSqlRows *self);
WeftGrid *weft_sql_rows_get_grid(WeftSqlRows *self);
