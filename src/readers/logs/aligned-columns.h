/* aligned-columns.h: a table as the tools of bpftrace and BCC print it: capitals over columns that spaces line up. */
#pragma once

#include "log-scanner.h"

typedef struct WeftAlignedColumns WeftAlignedColumns;

/* NULL if @line is no such header. */
WeftAlignedColumns *weft_aligned_columns_new(WeftSlice line);
void weft_aligned_columns_free(WeftAlignedColumns *self);

/* Adds the cells of @line to @record. A repeated header has none. FALSE if it is no row. */
gboolean weft_aligned_columns_cut(const WeftAlignedColumns *self, WeftSlice line, WeftLogRecord *record);

/* NULL unless @head has such a header among its first lines, and rows under it. */
WeftLogScanner *weft_aligned_scanner_new(const char *head);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftAlignedColumns, weft_aligned_columns_free)
