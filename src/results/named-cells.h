/* named-cells.h: reading a table by the names of its columns. */
#pragma once

#include "table.h"

#define WEFT_NO_COLUMN G_MAXUINT

/* The first that is called @name and is of @kind, or WEFT_NO_COLUMN. */
guint weft_table_find_column(const WeftTable *self, const char *name, WeftColumnKind kind);

/* Both are absent if no column of that name holds such values. */
WeftTableCell weft_table_get_named_text(const WeftTable *self, guint row, const char *name);
WeftTableCell weft_table_get_named_integer(const WeftTable *self, guint row, const char *name);
