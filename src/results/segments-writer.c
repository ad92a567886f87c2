#include "segments-writer.h"

#include "column.h"
#include "results-format.h"

/* Large arrays all start at the same place in a page, where a row's cells would evict each other from the processor's
 * cache. So each column starts a cache line further into its array than the one before. */
#define CELLS_A_LINE 8
#define LINES_A_PAGE 64

/* Memory costs most when it is first touched. So columns grow seldom, and are cleared only a little ahead. */
#define GROWTH 8
#define ROWS_CLEARED_AHEAD 256

struct WeftSegmentsWriter {
    WeftStringPool *strings;
    GArray *field_names; /* of guint32 */
    GPtrArray *columns;  /* of gint64 arrays with room for @capacity rows, zero from the last to @n_cleared */
    gsize n_rows;
    gsize n_cleared;
    gsize capacity;
    GByteArray *slice;
};

static gsize
get_margin(guint index)
{
    return (gsize)(index % LINES_A_PAGE) * CELLS_A_LINE;
}

static gint64 *
get_column(const WeftSegmentsWriter *self, guint index)
{
    return (gint64 *)self->columns->pdata[index] + get_margin(index);
}

static void
add_columns(WeftSegmentsWriter *self, guint count)
{
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(self->columns, g_new0(gint64, get_margin(self->columns->len) + self->capacity));
}

WeftSegmentsWriter *
weft_segments_writer_new(WeftStringPool *strings)
{
    WeftSegmentsWriter *self = g_new0(WeftSegmentsWriter, 1);

    self->strings = strings;
    self->field_names = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->columns = g_ptr_array_new_with_free_func(g_free);
    self->slice = g_byte_array_new();
    add_columns(self, WEFT_SEGMENT_COLUMN_FIELDS);
    return self;
}

void
weft_segments_writer_free(WeftSegmentsWriter *self)
{
    g_array_unref(self->field_names);
    g_ptr_array_unref(self->columns);
    g_byte_array_unref(self->slice);
    g_free(self);
}

guint
weft_segments_writer_add_field(WeftSegmentsWriter *self, const char *name)
{
    guint32 id = weft_string_pool_add(self->strings, name, strlen(name));

    for (guint field = 0; field < self->field_names->len; field++) {
        if (g_array_index(self->field_names, guint32, field) == id)
            return field;
    }
    g_array_append_val(self->field_names, id);
    add_columns(self, 2);
    return self->field_names->len - 1;
}

static void
make_room(WeftSegmentsWriter *self)
{
    if (self->n_cleared == self->capacity) {
        self->capacity =
            MAX(self->capacity * (self->capacity < WEFT_SEGMENTS_PER_SLICE ? GROWTH : 2), ROWS_CLEARED_AHEAD);
        for (guint i = 0; i < self->columns->len; i++)
            self->columns->pdata[i] = g_renew(gint64, self->columns->pdata[i], get_margin(i) + self->capacity);
    }
    for (guint i = 0; i < self->columns->len; i++)
        memset(get_column(self, i) + self->n_cleared, 0, ROWS_CLEARED_AHEAD * sizeof(gint64));
    self->n_cleared += ROWS_CLEARED_AHEAD;
}

void
weft_segments_writer_add(WeftSegmentsWriter *self, WeftRange range, guint32 name)
{
    gint64 start_ns = CLAMP(range.start_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);

    if (G_UNLIKELY(self->n_rows == self->n_cleared))
        make_room(self);
    get_column(self, WEFT_SEGMENT_COLUMN_START)[self->n_rows] = start_ns;
    get_column(self, WEFT_SEGMENT_COLUMN_DURATION)[self->n_rows] =
        CLAMP(range.end_ns, start_ns, WEFT_MAX_TIME_NS) - start_ns;
    get_column(self, WEFT_SEGMENT_COLUMN_NAME)[self->n_rows++] = name;
}

void
weft_segments_writer_set(WeftSegmentsWriter *self, guint field, WeftDatum datum)
{
    get_column(self, WEFT_SEGMENT_COLUMN_FIELDS + 2 * field)[self->n_rows - 1] = datum.kind;
    get_column(self, WEFT_SEGMENT_COLUMN_FIELDS + 2 * field + 1)[self->n_rows - 1] = datum.integer;
}

static WeftRange
find_range(const WeftSegmentsWriter *self, gsize first, gsize count)
{
    const gint64 *starts_ns = get_column(self, WEFT_SEGMENT_COLUMN_START);
    const gint64 *durations_ns = get_column(self, WEFT_SEGMENT_COLUMN_DURATION);
    WeftRange range = {G_MAXINT64, G_MININT64};

    for (gsize row = first; row < first + count; row++) {
        range.start_ns = MIN(range.start_ns, starts_ns[row]);
        range.end_ns = MAX(range.end_ns, starts_ns[row] + MAX(durations_ns[row], 1));
    }
    return range;
}

static gboolean
write_slice(WeftSegmentsWriter *self, gsize first, gsize count, WeftBlockWriter *out, GError **error)
{
    guint n_columns = self->columns->len;
    gsize size = sizeof(WeftSegmentsHeader) + n_columns * sizeof(WeftPackedColumn);

    g_byte_array_set_size(self->slice, (guint)(size + n_columns * count * sizeof(gint64) + WEFT_COLUMN_SLACK));

    WeftSegmentsHeader *header = (WeftSegmentsHeader *)self->slice->data;

    *header = (WeftSegmentsHeader){find_range(self, first, count), (guint32)count, n_columns};
    for (guint i = 0; i < n_columns; i++) {
        const gint64 *values = get_column(self, i) + first;
        WeftPackedColumn column = {values[0], values[0], size};

        for (gsize row = 1; row < count; row++) {
            column.min = MIN(column.min, values[row]);
            column.max = MAX(column.max, values[row]);
        }
        header->columns[i] = column;
        size += weft_column_pack(self->slice->data + size, (const guint64 *)values, count, (guint64)column.min,
                                 (guint64)column.max);
    }
    return weft_block_writer_append(out, WEFT_RESULTS_BLOCK_SEGMENTS_SLICE, self->slice->data, size, error);
}

static gboolean
write_slices(WeftSegmentsWriter *self, gsize n_rows, WeftBlockWriter *out, GError **error)
{
    for (gsize first = 0; first < n_rows; first += WEFT_SEGMENTS_PER_SLICE) {
        if (!write_slice(self, first, MIN(n_rows - first, WEFT_SEGMENTS_PER_SLICE), out, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_segments_writer_flush(WeftSegmentsWriter *self, WeftBlockWriter *out, GError **error)
{
    gsize n_kept = self->n_rows % WEFT_SEGMENTS_PER_SLICE;
    gsize n_written = self->n_rows - n_kept;

    if (n_written == 0)
        return TRUE;
    if (!write_slices(self, n_written, out, error))
        return FALSE;
    for (guint i = 0; i < self->columns->len; i++) {
        memmove(get_column(self, i), get_column(self, i) + n_written, n_kept * sizeof(gint64));
        memset(get_column(self, i) + n_kept, 0, n_written * sizeof(gint64));
    }
    self->n_rows = n_kept;
    return TRUE;
}

gboolean
weft_segments_writer_write_tail(WeftSegmentsWriter *self, WeftBlockWriter *out, GError **error)
{
    return write_slices(self, self->n_rows, out, error) &&
           (self->field_names->len == 0 ||
            weft_block_writer_append(out, WEFT_RESULTS_BLOCK_SEGMENT_FIELDS, (const guint8 *)self->field_names->data,
                                     self->field_names->len * sizeof(guint32), error));
}
