#include "named-cells.h"

#define TEXT_KINDS (1u << WEFT_COLUMN_TEXT)
#define INTEGER_KINDS (~(TEXT_KINDS | 1u << WEFT_COLUMN_REAL | 1u << WEFT_COLUMN_SHARE))

/* @kinds has a bit for each. */
static guint
find_column(const WeftTable *self, const char *name, guint kinds)
{
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(self, &n_columns);

    for (guint i = 0; i < n_columns; i++) {
        if ((kinds >> columns[i].kind & 1) != 0 && g_str_equal(columns[i].name, name))
            return i;
    }
    return WEFT_NO_COLUMN;
}

guint
weft_table_find_column(const WeftTable *self, const char *name, WeftColumnKind kind)
{
    return find_column(self, name, 1u << kind);
}

static WeftTableCell
get_cell(const WeftTable *self, guint row, guint column)
{
    return column != WEFT_NO_COLUMN ? weft_table_get_cell(self, row, column) : weft_table_null();
}

WeftTableCell
weft_table_get_named_text(const WeftTable *self, guint row, const char *name)
{
    return get_cell(self, row, find_column(self, name, TEXT_KINDS));
}

WeftTableCell
weft_table_get_named_integer(const WeftTable *self, guint row, const char *name)
{
    return get_cell(self, row, find_column(self, name, INTEGER_KINDS));
}
