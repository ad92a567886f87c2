/* sql-timeline.h: the rows of a query, as intervals on a timeline. */
#pragma once

#include "catalog.h"

#define WEFT_SQL_QUERY_KEY "query"

extern const WeftOutput weft_sql_timeline_output;

/* Which of a result's columns mean something on a time axis; -1 for one that it lacks. */
typedef struct {
    int start, end, duration;
    int label;
    int track;
} WeftSpanColumns;

WeftSpanColumns weft_span_columns_find(const WeftTableColumn *columns, guint n_columns);

/* FALSE for a row that has no time. One with neither an end nor a duration column is an instant. */
gboolean weft_span_columns_read(WeftSpanColumns self, const WeftTableColumn *columns, const WeftTableCell *cells,
                                WeftRange *span);

/* If @output is that timeline, adds the analyses that the query in @settings reads. @settings may be NULL. */
void weft_sql_timeline_add_analyses(const WeftOutput *output, GHashTable *settings, const WeftCatalog *catalog,
                                    GPtrArray *analyses);
