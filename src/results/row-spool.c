#include "row-spool.h"

#include "errors.h"
#include "units.h"

#include <errno.h>
#include <unistd.h>

#define MAX_BUFFERED_BYTES (16u << 20)
#define MAX_EXACT_IN_REAL (G_GINT64_CONSTANT(1) << 53)

/* A row is one of these for each cell that is present, followed by eight bytes or by terminated text. */
typedef struct {
    guint32 column : 24;
    guint32 kind : 8;
} CellHead;

typedef struct {
    guint kinds; /* a bit for each that its values came with */
    gboolean has_long_integer;
} Contents;

typedef struct {
    WeftTableSource base;
    GArray *columns; /* of WeftTableColumn */
    GArray *offsets; /* of gsize: where each row starts, and where the last ends */
    GStringChunk *texts;
    GBytes *bytes;
    WeftTableCell *cells; /* of @row */
    guint32 row;
} Rows;

struct WeftRowSpool {
    Rows *rows;
    GArray *contents; /* of Contents, by column */
    const WeftTableColumn *incoming;
    GArray *places; /* of guint: where each of those goes */
    GString *buffer;
    int fd; /* or -1 until the buffer has filled */
    gsize n_written;
};

static void
rows_free(WeftTableSource *source)
{
    Rows *self = (Rows *)source;

    g_array_unref(self->columns);
    g_array_unref(self->offsets);
    g_string_chunk_free(self->texts);
    g_bytes_unref(self->bytes);
    g_free(self->cells);
    g_free(self);
}

static WeftTableCell
convert_number(Rows *self, WeftTableCell cell, WeftColumnKind from, WeftColumnKind to)
{
    if (to != WEFT_COLUMN_TEXT)
        return weft_column_kind_is_real(to) && !weft_column_kind_is_real(from) ? weft_table_real((double)cell.integer)
                                                                               : cell;

    g_autoptr(GString) text = g_string_new(NULL);

    if (weft_column_kind_is_real(from))
        weft_append_real(text, cell.real, FALSE);
    else
        g_string_printf(text, "%" G_GINT64_FORMAT, cell.integer);
    return weft_table_text(g_string_chunk_insert_const(self->texts, text->str));
}

static void
read_row(Rows *self, guint32 row)
{
    const char *data = g_bytes_get_data(self->bytes, NULL);

    self->row = row;
    for (guint i = 0; i < self->columns->len; i++)
        self->cells[i] = weft_table_null();
    for (gsize at = g_array_index(self->offsets, gsize, row); at < g_array_index(self->offsets, gsize, row + 1);) {
        WeftTableCell number = {0};
        CellHead head;

        memcpy(&head, data + at, sizeof head);
        at += sizeof head;
        if (head.kind == WEFT_COLUMN_TEXT) {
            self->cells[head.column] = weft_table_text(data + at);
            at += strlen(data + at) + 1;
            continue;
        }
        memcpy(&number.integer, data + at, sizeof number.integer);
        at += sizeof number.integer;
        self->cells[head.column] =
            convert_number(self, number, head.kind, g_array_index(self->columns, WeftTableColumn, head.column).kind);
    }
}

static WeftTableCell
get_cell(WeftTableSource *source, guint32 row, guint column)
{
    Rows *self = (Rows *)source;

    if (row != self->row)
        read_row(self, row);
    return self->cells[column];
}

static WeftLead
get_lead(G_GNUC_UNUSED WeftTableSource *source, G_GNUC_UNUSED guint32 row)
{
    return (WeftLead){WEFT_LEAD_NONE};
}

WeftRowSpool *
weft_row_spool_new(void)
{
    WeftRowSpool *self = g_new(WeftRowSpool, 1);

    *self = (WeftRowSpool){g_new(Rows, 1), g_array_new(FALSE, TRUE, sizeof(Contents)),
                           .places = g_array_new(FALSE, FALSE, sizeof(guint)), .buffer = g_string_new(NULL), .fd = -1};
    *self->rows = (Rows){{get_cell, get_lead, rows_free},
                         g_array_new(FALSE, FALSE, sizeof(WeftTableColumn)),
                         g_array_set_size(g_array_new(FALSE, TRUE, sizeof(gsize)), 1),
                         g_string_chunk_new(1024),
                         .row = G_MAXUINT32};
    return self;
}

void
weft_row_spool_free(WeftRowSpool *self)
{
    if (self->rows != NULL)
        rows_free(&self->rows->base);
    if (self->buffer != NULL)
        g_string_free(self->buffer, TRUE);
    if (self->fd >= 0)
        close(self->fd);
    g_array_unref(self->contents);
    g_array_unref(self->places);
    g_free(self);
}

void
weft_row_spool_set_columns(WeftRowSpool *self, const WeftTableColumn *columns, guint n_columns)
{
    GArray *known = self->rows->columns;

    self->incoming = columns;
    g_array_set_size(self->places, 0);
    for (guint i = 0; i < n_columns; i++) {
        WeftTableColumn copy = columns[i];
        guint place = 0;

        while (place < known->len && !g_str_equal(g_array_index(known, WeftTableColumn, place).name, copy.name))
            place++;
        g_array_append_val(self->places, place);
        if (place < known->len) {
            g_array_index(known, WeftTableColumn, place).is_for_programs &= copy.is_for_programs;
            continue;
        }
        copy.name = g_string_chunk_insert(self->rows->texts, copy.name);
        copy.title = g_string_chunk_insert(self->rows->texts, copy.title);
        g_array_append_val(known, copy);
    }
    g_array_set_size(self->contents, known->len);
}

static gboolean
spill(WeftRowSpool *self, GError **error)
{
    if (self->fd < 0) {
        g_autofree char *path = NULL;

        self->fd = g_file_open_tmp("weft-rows-XXXXXX", &path, error);
        if (self->fd < 0)
            return FALSE;
        unlink(path);
    }
    for (gsize done = 0; done < self->buffer->len;) {
        gssize count = write(self->fd, self->buffer->str + done, self->buffer->len - done);

        if (count < 0 && errno != EINTR)
            return weft_error_set_from_errno(error, errno, g_get_tmp_dir());
        done += (gsize)MAX(count, 0);
    }
    self->n_written += self->buffer->len;
    g_string_truncate(self->buffer, 0);
    return TRUE;
}

gboolean
weft_row_spool_add(WeftRowSpool *self, const WeftTableCell *cells, GError **error)
{
    for (guint i = 0; i < self->places->len; i++) {
        WeftColumnKind kind = self->incoming[i].kind;
        CellHead head = {g_array_index(self->places, guint, i) & 0xffffff, kind & 0xff};
        Contents *contents = &g_array_index(self->contents, Contents, head.column);

        if (cells[i].is_null)
            continue;
        contents->kinds |= 1u << kind;
        g_string_append_len(self->buffer, (const char *)&head, sizeof head);
        if (kind == WEFT_COLUMN_TEXT) {
            g_string_append_len(self->buffer, cells[i].text, (gssize)strlen(cells[i].text) + 1);
            continue;
        }
        contents->has_long_integer |= !weft_column_kind_is_real(kind) &&
                                      (cells[i].integer > MAX_EXACT_IN_REAL || cells[i].integer < -MAX_EXACT_IN_REAL);
        g_string_append_len(self->buffer, (const char *)&cells[i].integer, sizeof cells[i].integer);
    }
    g_array_append_vals(self->rows->offsets, &(gsize){self->n_written + self->buffer->len}, 1);
    return self->buffer->len < MAX_BUFFERED_BYTES || spill(self, error);
}

/* Of a column that has values. */
static WeftColumnKind
choose_kind(Contents contents)
{
    gboolean has_real = (contents.kinds & (1u << WEFT_COLUMN_REAL | 1u << WEFT_COLUMN_SHARE)) != 0;

    if (__builtin_popcount(contents.kinds) == 1)
        return (WeftColumnKind)__builtin_ctz(contents.kinds);
    if ((contents.kinds & 1u << WEFT_COLUMN_TEXT) != 0 || (has_real && contents.has_long_integer))
        return WEFT_COLUMN_TEXT;
    return has_real ? WEFT_COLUMN_REAL : WEFT_COLUMN_ID;
}

static GBytes *
steal_bytes(WeftRowSpool *self, GError **error)
{
    if (self->fd < 0)
        return g_string_free_to_bytes(g_steal_pointer(&self->buffer));

    g_autoptr(GMappedFile) file = spill(self, error) ? g_mapped_file_new_from_fd(self->fd, FALSE, error) : NULL;

    return file != NULL ? g_mapped_file_get_bytes(file) : NULL;
}

WeftTable *
weft_row_spool_finish(WeftRowSpool *self, GError **error)
{
    self->rows->bytes = steal_bytes(self, error);
    if (self->rows->bytes == NULL)
        return NULL;

    Rows *rows = g_steal_pointer(&self->rows);
    WeftTableColumn *columns = (WeftTableColumn *)rows->columns->data;
    GArray *order = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint32)), rows->offsets->len - 1);

    for (guint i = 0; i < rows->columns->len; i++) {
        if (g_array_index(self->contents, Contents, i).kinds != 0)
            columns[i].kind = choose_kind(g_array_index(self->contents, Contents, i));
    }
    for (guint32 row = 0; row < order->len; row++)
        g_array_index(order, guint32, row) = row;
    rows->cells = g_new(WeftTableCell, rows->columns->len);
    return weft_table_new_for_source(columns, rows->columns->len, &rows->base, order);
}
