#include "table.h"

struct WeftTable {
    const WeftTableColumn *columns;
    guint n_columns;
    GArray *rows; /* an element is a row of WeftTableCell, then its WeftLead */
    GStringChunk *texts;
};

typedef struct {
    guint column;
    gboolean is_text;
    gboolean is_descending;
} Order;

WeftTable *
weft_table_new(const WeftTableColumn *columns, guint n_columns)
{
    WeftTable *self = g_new0(WeftTable, 1);

    self->columns = columns;
    self->n_columns = n_columns;
    self->rows = g_array_new(FALSE, TRUE, (guint)(n_columns * sizeof(WeftTableCell) + sizeof(WeftLead)));
    self->texts = g_string_chunk_new(4096);
    return self;
}

void
weft_table_free(WeftTable *self)
{
    g_array_unref(self->rows);
    g_string_chunk_free(self->texts);
    g_free(self);
}

static WeftTableCell *
get_row(const WeftTable *self, guint row)
{
    return (WeftTableCell *)(self->rows->data + (gsize)row * g_array_get_element_size(self->rows));
}

void
weft_table_append(WeftTable *self, const WeftTableCell *cells)
{
    g_array_set_size(self->rows, self->rows->len + 1);

    WeftTableCell *copy = memcpy(get_row(self, self->rows->len - 1), cells, self->n_columns * sizeof *cells);

    for (guint i = 0; i < self->n_columns; i++) {
        if (self->columns[i].kind == WEFT_COLUMN_TEXT && !copy[i].is_null)
            copy[i].text = g_string_chunk_insert(self->texts, copy[i].text);
    }
}

void
weft_table_set_lead(WeftTable *self, WeftLead lead)
{
    *(WeftLead *)(get_row(self, self->rows->len - 1) + self->n_columns) = lead;
}

WeftLead
weft_table_get_lead(const WeftTable *self, guint row)
{
    return *(const WeftLead *)(get_row(self, row) + self->n_columns);
}

static int
compare_rows(gconstpointer left_row, gconstpointer right_row, gpointer data)
{
    const Order *order = data;
    const WeftTableCell *left = (const WeftTableCell *)left_row + order->column;
    const WeftTableCell *right = (const WeftTableCell *)right_row + order->column;

    if (left->is_null || right->is_null)
        return left->is_null - right->is_null;

    int rising = order->is_text ? g_ascii_strcasecmp(left->text, right->text)
                                : (left->integer > right->integer) - (left->integer < right->integer);

    return order->is_descending ? -rising : rising;
}

void
weft_table_sort(WeftTable *self, guint column, gboolean is_descending)
{
    Order order = {column, self->columns[column].kind == WEFT_COLUMN_TEXT, is_descending};

    g_array_sort_with_data(self->rows, compare_rows, &order);
}

const WeftTableColumn *
weft_table_get_columns(const WeftTable *self, guint *n_columns)
{
    *n_columns = self->n_columns;
    return self->columns;
}

guint
weft_table_get_n_rows(const WeftTable *self)
{
    return self->rows->len;
}

const WeftTableCell *
weft_table_get_row(const WeftTable *self, guint row)
{
    return get_row(self, row);
}
