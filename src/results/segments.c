#include "segments.h"

#include "results-format.h"

struct WeftSegments {
    GArray *slices; /* of WeftSegmentSlice */
    guint64 count;
    const WeftStrings *strings;
    const guint32 *field_names;
    guint n_fields;
};

static WeftColumn
get_column(const guint8 *block, guint index)
{
    const WeftSegmentsHeader *header = (const WeftSegmentsHeader *)block;

    /* The field was first seen after this slice. */
    if (index >= header->n_columns)
        return weft_column_constant(0);
    return weft_column_at(block + header->columns[index].offset, (guint64)header->columns[index].min,
                          (guint64)header->columns[index].max);
}

static void
add_slice(WeftSegments *self, const guint8 *block)
{
    const WeftSegmentsHeader *header = (const WeftSegmentsHeader *)block;
    WeftSegmentSlice slice = {
        .first_row = self->count,
        .n_rows = header->n_rows,
        .range = header->range,
        .starts = get_column(block, WEFT_SEGMENT_COLUMN_START),
        .durations = get_column(block, WEFT_SEGMENT_COLUMN_DURATION),
        .names = get_column(block, WEFT_SEGMENT_COLUMN_NAME),
        .block = block,
    };

    g_array_append_val(self->slices, slice);
    self->count += slice.n_rows;
}

WeftSegments *
weft_segments_new(const GArray *blocks, const WeftStrings *strings)
{
    WeftSegments *self = g_new0(WeftSegments, 1);

    self->slices = g_array_new(FALSE, FALSE, sizeof(WeftSegmentSlice));
    self->strings = strings;
    for (guint i = 0; i < blocks->len; i++) {
        const WeftBlock *block = &g_array_index(blocks, WeftBlock, i);

        if (block->kind == WEFT_RESULTS_BLOCK_SEGMENTS_SLICE) {
            add_slice(self, block->data);
        } else {
            self->field_names = (const guint32 *)block->data;
            self->n_fields = (guint)(block->size / sizeof(guint32));
        }
    }
    return self;
}

void
weft_segments_free(WeftSegments *self)
{
    g_array_unref(self->slices);
    g_free(self);
}

guint64
weft_segments_get_count(const WeftSegments *self)
{
    return self->count;
}

guint
weft_segments_get_n_fields(const WeftSegments *self)
{
    return self->n_fields;
}

const char *
weft_segments_get_field_name(const WeftSegments *self, guint field)
{
    return weft_strings_get(self->strings, self->field_names[field]);
}

guint
weft_segments_find_field(const WeftSegments *self, const char *name)
{
    for (guint field = 0; field < weft_segments_get_n_fields(self); field++) {
        if (g_str_equal(weft_segments_get_field_name(self, field), name))
            return field;
    }
    return WEFT_NO_FIELD;
}

guint
weft_segments_get_n_slices(const WeftSegments *self)
{
    return self->slices->len;
}

const WeftSegmentSlice *
weft_segments_get_slice(const WeftSegments *self, guint index)
{
    return &g_array_index(self->slices, WeftSegmentSlice, index);
}

const WeftSegmentSlice *
weft_segments_find_slice(const WeftSegments *self, guint64 row)
{
    return weft_segments_get_slice(self, (guint)(row / WEFT_SEGMENTS_PER_SLICE));
}

WeftSegmentField
weft_segment_slice_get_field(const WeftSegmentSlice *self, guint field)
{
    guint first = field != WEFT_NO_FIELD ? WEFT_SEGMENT_COLUMN_FIELDS + 2 * field : G_MAXUINT - 1;

    return (WeftSegmentField){get_column(self->block, first), get_column(self->block, first + 1)};
}
