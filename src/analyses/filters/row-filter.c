#include "row-filter.h"

#include "filter-matcher.h"

struct WeftRowFilter {
    WeftFilterMatcher *matcher;
    const WeftTableColumn *columns;
    WeftFilterField *fields; /* of the columns, and then comm */
    WeftFilterField root;
    WeftFilterSchema schema;
    WeftFilterValue *values;
};

static WeftFilterKind
convert_kind(WeftColumnKind kind)
{
    switch (kind) {
    case WEFT_COLUMN_TEXT:
        return WEFT_FILTER_TEXT;
    case WEFT_COLUMN_TIME:
        return WEFT_FILTER_TIME;
    case WEFT_COLUMN_FLAG:
        return WEFT_FILTER_BOOLEAN;
    case WEFT_COLUMN_REAL:
    case WEFT_COLUMN_SHARE:
        return WEFT_FILTER_DOUBLE;
    case WEFT_COLUMN_ID:
    case WEFT_COLUMN_COUNT:
    case WEFT_COLUMN_DURATION:
        break;
    }
    return WEFT_FILTER_SIGNED;
}

static gboolean
has_column(const WeftTableColumn *columns, guint n_columns, const char *name)
{
    for (guint i = 0; i < n_columns; i++) {
        if (g_str_equal(columns[i].name, name))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_table_column_is_comm(const WeftTableColumn *columns, guint n_columns, guint column)
{
    return g_str_equal(columns[column].name, "name") && columns[column].kind == WEFT_COLUMN_TEXT &&
           (has_column(columns, n_columns, "ppid") || has_column(columns, n_columns, "threads")) &&
           !has_column(columns, n_columns, "comm");
}

WeftRowFilter *
weft_row_filter_new(WeftFilter *filter, const WeftTableColumn *columns, guint n_columns)
{
    WeftRowFilter *self = g_new0(WeftRowFilter, 1);

    self->matcher = weft_filter_matcher_new(filter);
    self->columns = columns;
    self->fields = g_new(WeftFilterField, n_columns + 1);
    self->values = g_new(WeftFilterValue, n_columns + 1);
    for (guint i = 0; i < n_columns; i++)
        self->fields[i] = (WeftFilterField){columns[i].name, convert_kind(columns[i].kind), i,
                                            .is_duration = columns[i].kind == WEFT_COLUMN_DURATION};
    self->root = (WeftFilterField){.kind = WEFT_FILTER_STRUCT, .children = self->fields, .n_children = n_columns};
    self->schema.common = &self->root;
    for (guint i = 0; i < n_columns && self->root.n_children == n_columns; i++) {
        if (weft_table_column_is_comm(columns, n_columns, i))
            self->fields[self->root.n_children++] = (WeftFilterField){"comm", WEFT_FILTER_TEXT, i, .is_unlisted = TRUE};
    }
    return self;
}

void
weft_row_filter_free(WeftRowFilter *self)
{
    weft_filter_matcher_free(self->matcher);
    g_free(self->values);
    g_free(self->fields);
    g_free(self);
}

const WeftFilterSchema *
weft_row_filter_get_schema(const WeftRowFilter *self)
{
    return &self->schema;
}

WeftFilterValue
weft_table_cell_to_value(const WeftTableColumn *column, const WeftTableCell *cell)
{
    if (cell->is_null || column->kind == WEFT_COLUMN_TEXT)
        return (WeftFilterValue){column->name, WEFT_FILTER_TEXT, .text = cell->is_null ? NULL : cell->text};
    return (WeftFilterValue){column->name, convert_kind(column->kind), .integer = cell->integer};
}

gboolean
weft_row_filter_accepts(WeftRowFilter *self, const WeftTableCell *cells)
{
    guint count = 0;

    for (guint i = 0; i < self->root.n_children; i++) {
        guint column = self->fields[i].column;

        if (cells[column].is_null)
            continue;
        self->values[count] = weft_table_cell_to_value(&self->columns[column], &cells[column]);
        self->values[count++].name = self->fields[i].name;
    }
    return weft_filter_matcher_accepts(self->matcher, self->values, count);
}

gboolean
weft_row_filter_check(const WeftRowFilter *self, GError **error)
{
    return weft_filter_matcher_check(self->matcher, error);
}
