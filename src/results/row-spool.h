/* row-spool.h: gathers rows whose columns and kinds are only known once all have come. One thread at a time. */
#pragma once

#include "table.h"

typedef struct WeftRowSpool WeftRowSpool;

/* Past some megabytes, rows wait in a temporary file. */
WeftRowSpool *weft_row_spool_new(void);
void weft_row_spool_free(WeftRowSpool *self);

/* Of the rows to come. Their names differ; a name that is new goes after the others. @columns is borrowed until the
 * next call, and its kinds may change from row to row. */
void weft_row_spool_set_columns(WeftRowSpool *self, const WeftTableColumn *columns, guint n_columns);
gboolean weft_row_spool_add(WeftRowSpool *self, const WeftTableCell *cells, GError **error);

/* Once. Each column has the kind that holds all its values exactly, which is text if no other does. */
WeftTable *weft_row_spool_finish(WeftRowSpool *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRowSpool, weft_row_spool_free)
