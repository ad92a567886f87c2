/* row-filter.h: a filter over the rows of a table, which calls columns by their names. One thread at a time. */
#pragma once

#include "filter-source.h"
#include "filter.h"
#include "table.h"

typedef struct WeftRowFilter WeftRowFilter;

/* @columns must outlive it. */
WeftRowFilter *weft_row_filter_new(WeftFilter *filter, const WeftTableColumn *columns, guint n_columns);
void weft_row_filter_free(WeftRowFilter *self);

/* For checking and completion. */
const WeftFilterSchema *weft_row_filter_get_schema(const WeftRowFilter *self);

gboolean weft_row_filter_accepts(WeftRowFilter *self, const WeftTableCell *cells);

/* As weft_filter_matcher_check(). */
gboolean weft_row_filter_check(const WeftRowFilter *self, GError **error);

/* Whether it is the name in a table of threads or processes, which filters also call comm, as they do in events and
 * timelines. */
gboolean weft_table_column_is_comm(const WeftTableColumn *columns, guint n_columns, guint column);

/* For weft_filter_dup_test(). */
WeftFilterValue weft_table_cell_to_value(const WeftTableColumn *column, const WeftTableCell *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRowFilter, weft_row_filter_free)
