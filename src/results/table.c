#include "table.h"

#include "radix-sort.h"
#include "units.h"

#include <math.h>
#include <string.h>

#define N_RECENT_TEXTS 1021

struct WeftTable {
    const WeftTableColumn *columns;
    guint n_columns;
    WeftTableColumn *copies; /* or NULL */
    GArray *order;           /* of guint32: which of the source's or the stored rows is shown at each place */

    WeftTableSource *source; /* or NULL */
    GArray *stored;          /* an element is a row of WeftTableCell, then its WeftLead; with a source, the last read */
    GStringChunk *texts;
};

WeftTable *
weft_table_new(const WeftTableColumn *columns, guint n_columns)
{
    WeftTable *self = g_new0(WeftTable, 1);

    self->columns = columns;
    self->n_columns = n_columns;
    self->order = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->stored = g_array_new(FALSE, TRUE, (guint)(n_columns * sizeof(WeftTableCell) + sizeof(WeftLead)));
    self->texts = g_string_chunk_new(4096);
    return self;
}

WeftTable *
weft_table_new_with_copies(const WeftTableColumn *columns, guint n_columns)
{
    WeftTable *self = weft_table_new(columns, n_columns);

    self->columns = self->copies = g_memdup2(columns, n_columns * sizeof *columns);
    for (guint i = 0; i < n_columns; i++) {
        self->copies[i].name = g_string_chunk_insert(self->texts, columns[i].name);
        self->copies[i].title = g_string_chunk_insert(self->texts, columns[i].title);
    }
    return self;
}

WeftTable *
weft_table_new_for_source(const WeftTableColumn *columns, guint n_columns, WeftTableSource *source, GArray *rows)
{
    WeftTable *self = weft_table_new(columns, n_columns);

    g_array_unref(self->order);
    self->order = rows;
    self->source = source;
    g_array_set_size(self->stored, 1);
    return self;
}

void
weft_table_free(WeftTable *self)
{
    if (self->source != NULL)
        self->source->free(self->source);
    g_array_unref(self->order);
    g_array_unref(self->stored);
    g_string_chunk_free(self->texts);
    g_free(self->copies);
    g_free(self);
}

static WeftTableCell *
get_stored(const WeftTable *self, guint index)
{
    return (WeftTableCell *)(self->stored->data + (gsize)index * g_array_get_element_size(self->stored));
}

static guint32
get_index(const WeftTable *self, guint row)
{
    return g_array_index(self->order, guint32, row);
}

void
weft_table_append(WeftTable *self, const WeftTableCell *cells)
{
    guint32 index = self->stored->len;

    g_array_append_val(self->order, index);
    g_array_set_size(self->stored, index + 1);

    WeftTableCell *copy = memcpy(get_stored(self, index), cells, self->n_columns * sizeof *cells);

    for (guint i = 0; i < self->n_columns; i++) {
        if (self->columns[i].kind == WEFT_COLUMN_TEXT && !copy[i].is_null)
            copy[i].text = g_string_chunk_insert(self->texts, copy[i].text);
    }
}

void
weft_table_set_lead(WeftTable *self, WeftLead lead)
{
    if (lead.function != NULL)
        lead.function = g_string_chunk_insert(self->texts, lead.function);
    if (lead.part != NULL)
        lead.part = g_string_chunk_insert_const(self->texts, lead.part);
    *(WeftLead *)(get_stored(self, self->stored->len - 1) + self->n_columns) = lead;
}

WeftLead
weft_table_get_lead(const WeftTable *self, guint row)
{
    if (self->source != NULL)
        return self->source->get_lead(self->source, get_index(self, row));
    return *(const WeftLead *)(get_stored(self, get_index(self, row)) + self->n_columns);
}

WeftTableCell
weft_table_get_cell(const WeftTable *self, guint row, guint column)
{
    if (self->source != NULL)
        return self->source->get_cell(self->source, get_index(self, row), column);
    return get_stored(self, get_index(self, row))[column];
}

const WeftTableCell *
weft_table_get_row(const WeftTable *self, guint row)
{
    if (self->source == NULL)
        return get_stored(self, get_index(self, row));
    for (guint i = 0; i < self->n_columns; i++)
        get_stored(self, 0)[i] = weft_table_get_cell(self, row, i);
    return get_stored(self, 0);
}

typedef struct {
    const char *text;
    guint number;
} NumberedText;

static int
compare_texts(gconstpointer a, gconstpointer b)
{
    return g_ascii_strcasecmp(((const NumberedText *)a)->text, ((const NumberedText *)b)->text);
}

/* The keys are addresses of texts, and become numbers from 0. A source has few texts, each at one address. */
static GArray *
number_texts(WeftSortItem *items, gsize count)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    GArray *texts = g_array_new(FALSE, FALSE, sizeof(NumberedText));
    NumberedText recent[N_RECENT_TEXTS] = {{NULL}};

    for (gsize i = 0; i < count; i++) {
        char *text = GSIZE_TO_POINTER(items[i].key);
        NumberedText *known = &recent[items[i].key % N_RECENT_TEXTS];

        if (known->text != text) {
            guint after = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, text));

            *known = (NumberedText){text, after > 0 ? after - 1 : texts->len};
            if (after == 0)
                g_hash_table_insert(numbers, text, GUINT_TO_POINTER(g_array_append_vals(texts, known, 1)->len));
        }
        items[i].key = known->number;
    }
    return texts;
}

static void
rank_texts(WeftSortItem *items, gsize count)
{
    g_autoptr(GArray) texts = number_texts(items, count);
    g_autofree guint *ranks = g_new0(guint, texts->len);
    const NumberedText *sorted = (const NumberedText *)texts->data;

    g_array_sort(texts, compare_texts);
    for (guint i = 1; i < texts->len; i++)
        ranks[sorted[i].number] = ranks[sorted[i - 1].number] + (compare_texts(&sorted[i - 1], &sorted[i]) != 0);
    for (gsize i = 0; i < count; i++)
        items[i].key = ranks[items[i].key];
}

static guint64
make_key(WeftColumnKind kind, WeftTableCell cell)
{
    if (kind == WEFT_COLUMN_TEXT)
        return GPOINTER_TO_SIZE(cell.text);

    /* The bits of negative doubles fall as they rise. */
    return weft_sort_key_of_signed(weft_column_kind_is_real(kind) && cell.integer < 0 ? cell.integer ^ G_MAXINT64
                                                                                      : cell.integer);
}

void
weft_table_sort(WeftTable *self, guint column, gboolean is_descending)
{
    guint32 *order = (guint32 *)self->order->data;
    g_autofree WeftSortItem *items = weft_sort_items_new(self->order->len);
    guint n_items = 0, n_absent = 0;

    for (guint row = 0; row < self->order->len; row++) {
        WeftTableCell cell = weft_table_get_cell(self, row, column);

        if (cell.is_null)
            order[n_absent++] = order[row];
        else
            items[n_items++] = (WeftSortItem){make_key(self->columns[column].kind, cell), order[row]};
    }
    if (n_items == 0)
        return;
    if (self->columns[column].kind == WEFT_COLUMN_TEXT)
        rank_texts(items, n_items);
    for (guint i = 0; is_descending && i < n_items; i++)
        items[i].key = ~items[i].key;
    weft_radix_sort(items, n_items);
    memmove(order + n_items, order, n_absent * sizeof *order);
    for (guint i = 0; i < n_items; i++)
        order[i] = items[i].tag;
}

void
weft_table_keep_rows(WeftTable *self, const guint64 *bits)
{
    guint n_kept = 0;

    for (guint row = 0; row < self->order->len; row++) {
        g_array_index(self->order, guint32, n_kept) = get_index(self, row);
        n_kept += (guint)(bits[row / 64] >> row % 64 & 1);
    }
    g_array_set_size(self->order, n_kept);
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
    return self->order->len;
}

char *
weft_table_format_difference(WeftColumnKind kind, WeftTableCell cell)
{
    double number = weft_column_kind_is_real(kind) ? cell.real : (double)cell.integer;
    g_autofree char *size = kind == WEFT_COLUMN_SHARE      ? g_strdup_printf("%.1f%%", 100 * fabs(number))
                            : kind == WEFT_COLUMN_REAL     ? g_strdup_printf("%.6g", fabs(number))
                            : kind == WEFT_COLUMN_DURATION ? weft_format_duration(ABS(cell.integer))
                                                           : weft_format_count((guint64)ABS(cell.integer));

    return number == 0 ? g_strdup("0") : g_strconcat(number > 0 ? "+" : "-", size, NULL);
}
