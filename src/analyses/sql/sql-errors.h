/* sql-errors.h: what SQLite said, with the place in the query and what may have been meant. */
#pragma once

#include "virtual-table.h"

/* For the last failure in @database. */
void weft_sql_explain(sqlite3 *database, WeftSqlContext *context, WeftFilterSpan *place, GError **error);
