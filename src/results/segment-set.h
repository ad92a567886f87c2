/* segment-set.h: the segments of several results, numbered through as one. Immutable once it has been filled. */
#pragma once

#include "segments.h"

typedef struct {
    WeftResults *results;
    const WeftSegments *segments;
    const WeftStrings *strings;
    char *name; /* of its trace or host */
    guint32 first_row;
} WeftSegmentPart;

typedef struct {
    GArray *parts; /* of WeftSegmentPart */
    guint32 n_rows;
} WeftSegmentSet;

WeftSegmentSet *weft_segment_set_new(void);
WeftSegmentSet *weft_segment_set_ref(WeftSegmentSet *self);
void weft_segment_set_unref(WeftSegmentSet *self);

void weft_segment_set_add(WeftSegmentSet *self, WeftResults *results, const char *name);

/* Where one segment is. */
typedef struct {
    const WeftSegmentPart *part;
    const WeftSegmentSlice *slice;
    guint index;
} WeftSegmentPlace;

WeftSegmentPlace weft_segment_set_find(const WeftSegmentSet *self, guint32 row);

/* Walks the segments that overlap a range. One of no duration does if the range holds its start. */
typedef struct {
    const WeftSegmentSet *set;
    WeftRange range;
    guint next_part, next_slice;

    /* Of the present segment. */
    WeftSegmentPlace place;
    WeftRange span;
} WeftSegmentIter;

static inline WeftSegmentIter
weft_segment_iter_make(const WeftSegmentSet *set, WeftRange range)
{
    return (WeftSegmentIter){set, range};
}

gboolean weft_segment_iter_enter_slice(WeftSegmentIter *self);

static inline gboolean
weft_segment_iter_next(WeftSegmentIter *self)
{
    do {
        if ((self->place.slice == NULL || ++self->place.index == self->place.slice->n_rows) &&
            !weft_segment_iter_enter_slice(self))
            return FALSE;
        self->span = weft_segment_slice_get_range(self->place.slice, self->place.index);
    } while (self->span.start_ns >= self->range.end_ns ||
             MAX(self->span.end_ns - 1, self->span.start_ns) < self->range.start_ns);
    return TRUE;
}

static inline guint32
weft_segment_place_get_row(WeftSegmentPlace self)
{
    return self.part->first_row + (guint32)self.slice->first_row + self.index;
}

static inline const char *
weft_segment_place_get_name(WeftSegmentPlace self)
{
    return weft_strings_get(self.part->strings, weft_column_get(&self.slice->names, self.index));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSegmentSet, weft_segment_set_unref)
