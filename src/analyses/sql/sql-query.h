/* sql-query.h: one read-only SQL statement over an experiment; docs/sql.md has its tables. One thread at a time, and
 * not the main one. */
#pragma once

#include "catalog.h"
#include "filter.h"

typedef struct {
    const char *text;
    WeftExperiment *experiment; /* loaded with a catalog, and with the analyses that @text reads */
    WeftRange range;
    GHashTable *settings;      /* for the tables that take them, or NULL */
    GCancellable *cancellable; /* or NULL */
    guint max_seconds;         /* or 0 */
} WeftSqlRequest;

/* Adds the analyses that @text may read, unless they are there. It is quick, and needs no trace. */
void weft_sql_add_analyses(const char *text, const WeftCatalog *catalog, GPtrArray *analyses);

/* For a name of letters, digits and underscores. */
gboolean weft_sql_name_needs_quotes(const char *name);

typedef struct WeftSqlQuery WeftSqlQuery;

/* A mistake in the text is a WEFT_ERROR_BAD_USAGE. @place is where an error is, and empty if that is not known. */
WeftSqlQuery *weft_sql_query_new(const WeftSqlRequest *request, WeftFilterSpan *place, GError **error);
void weft_sql_query_free(WeftSqlQuery *self);

/* Their names are printable and differ. SQL's values carry their own types, so the kinds are the present row's. */
const WeftTableColumn *weft_sql_query_get_columns(const WeftSqlQuery *self, guint *n_columns);

/* Sets @cells to those of the next row, which last until the next call; or to NULL after the last. */
gboolean weft_sql_query_step(WeftSqlQuery *self, const WeftTableCell **cells, GError **error);

/* The next @max_rows rows, or as many as are left, as a table that outlasts @self. For people, a duration is
 * rounded to nanoseconds. */
WeftTable *weft_sql_query_read_table(WeftSqlQuery *self, guint max_rows, gboolean is_for_people, GError **error);

/* What the tables that it has read so far have to say. NULL-terminated; not yet printable. */
const char *const *weft_sql_query_get_warnings(const WeftSqlQuery *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSqlQuery, weft_sql_query_free)
