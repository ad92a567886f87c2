/* segments.h: things with a start, a duration, a name and fields, in the order that they were found. Immutable;
 * borrowed from their results. */
#pragma once

#include "column.h"
#include "datum.h"
#include "results.h"

#define WEFT_NO_FIELD G_MAXUINT

/* One field of a slice's segments. */
typedef struct {
    WeftColumn kinds; /* of WeftDatumKind */
    WeftColumn values;
} WeftSegmentField;

/* Some thousands of segments, a column a property. */
typedef struct {
    guint64 first_row;
    guint n_rows;
    WeftRange range;      /* holds them all, also those of no duration */
    WeftColumn starts;    /* signed */
    WeftColumn durations; /* in nanoseconds */
    WeftColumn names;     /* numbers in the results' strings */
    const guint8 *block;
} WeftSegmentSlice;

/* From @blocks, an array of WeftBlock: slices, and last the fields' names. */
WeftSegments *weft_segments_new(const GArray *blocks, const WeftStrings *strings);
void weft_segments_free(WeftSegments *self);

guint64 weft_segments_get_count(const WeftSegments *self);

guint weft_segments_get_n_fields(const WeftSegments *self);
const char *weft_segments_get_field_name(const WeftSegments *self, guint field);

/* WEFT_NO_FIELD if there is none of that name. Every segment is null in that. */
guint weft_segments_find_field(const WeftSegments *self, const char *name);

guint weft_segments_get_n_slices(const WeftSegments *self);
const WeftSegmentSlice *weft_segments_get_slice(const WeftSegments *self, guint index);

/* The slice that holds @row, which is less than the count. */
const WeftSegmentSlice *weft_segments_find_slice(const WeftSegments *self, guint64 row);

WeftSegmentField weft_segment_slice_get_field(const WeftSegmentSlice *self, guint field);

static inline WeftRange
weft_segment_slice_get_range(const WeftSegmentSlice *self, gsize index)
{
    gint64 start_ns = weft_column_get_signed(&self->starts, index);

    return (WeftRange){start_ns, start_ns + weft_column_get_signed(&self->durations, index)};
}

static inline WeftDatum
weft_segment_field_get(const WeftSegmentField *self, gsize index)
{
    return (WeftDatum){
        .kind = (WeftDatumKind)weft_column_get(&self->kinds, index),
        .integer = weft_column_get_signed(&self->values, index),
    };
}
