/* sql-schema.h: which tables and functions a query has. */
#pragma once

#include "virtual-table.h"

/* Gives @database the tables that the words of @context name. */
void weft_sql_schema_install(sqlite3 *database, WeftSqlContext *context);

/* The names of all that a query may read, on offer or not. NULL-terminated. */
GPtrArray *weft_sql_schema_dup_names(const WeftExperiment *experiment);

/* instant() and percentile(). */
void weft_sql_functions_install(sqlite3 *database, WeftExperiment *experiment);
