/* segment-set.h: the segments of several results, numbered through as one. Immutable once it has been filled. */
#pragma once

#include "segments.h"
#include "table.h"

/* The flag of a segment that overlaps lost events or an edge of the trace. */
#define WEFT_INCOMPLETE "incomplete"

/* Where segments have this flag, those without it are only known to have begun, and have no end or duration. */
#define WEFT_TIMED "timed"

typedef struct {
    WeftResults *results;
    const WeftSegments *segments;
    const WeftStrings *strings;
    char *name; /* of its trace or host */
    guint32 first_row;
} WeftSegmentPart;

typedef struct WeftSegmentSpeller WeftSegmentSpeller;

/* Makes the text of a field that only says where to find it. The first member of its maker's structure, which is from
 * g_atomic_rc_box_new(). */
struct WeftSegmentSpeller {
    const char *field;
    void (*append)(const WeftSegmentSpeller *self, guint part, gint64 value, GString *out);
    GDestroyNotify clear;
};

typedef struct {
    const WeftTableColumn *fields; /* what is known of them beyond their values; borrowed */
    guint n_fields;
    WeftSegmentSpeller *speller; /* or NULL */
    GArray *row_keys;            /* of guint64: the row of each in a timeline of their analysis; or NULL */

    GArray *parts; /* of WeftSegmentPart */
    guint32 n_rows;
    guint64 *picked; /* a bit a row, from the lowest of the first word; walks pass over the others. NULL for all. */
} WeftSegmentSet;

WeftSegmentSet *weft_segment_set_new(void);
WeftSegmentSet *weft_segment_set_ref(WeftSegmentSet *self);
void weft_segment_set_unref(WeftSegmentSet *self);

void weft_segment_set_add(WeftSegmentSet *self, WeftResults *results, const char *name);

/* NULL if nothing is known of @field beyond its values. */
const WeftTableColumn *weft_segment_set_describe(const WeftSegmentSet *self, const char *field);
gboolean weft_segment_set_spells(const WeftSegmentSet *self, const char *field);

/* The same rows, with only those of them picked that @self has picked and that have a bit in @picked, which it takes.
 */
WeftSegmentSet *weft_segment_set_pick(const WeftSegmentSet *self, guint64 *picked);

/* Likewise without those that are incomplete or not timed. */
WeftSegmentSet *weft_segment_set_dup_complete(WeftSegmentSet *self);

/* What a drag in a plot encloses. */
typedef struct {
    WeftRange starts;
    WeftRange durations;
} WeftSegmentPick;

/* Where one segment is. */
typedef struct {
    const WeftSegmentPart *part;
    const WeftSegmentSlice *slice;
    guint index;
} WeftSegmentPlace;

WeftSegmentPlace weft_segment_set_find(const WeftSegmentSet *self, guint32 row);

WeftRange weft_segment_set_get_span(const WeftSegmentSet *self, guint32 row);

/* To that span, and to the thread in its field "tid". */
WeftLead weft_segment_set_get_lead(const WeftSegmentSet *self, guint32 row);

/* Those two flags, for one slice. */
typedef struct {
    WeftColumn incomplete;
    WeftColumn timed;
} WeftSegmentMarks;

WeftSegmentMarks weft_segment_set_get_marks(const WeftSegmentSet *self, WeftSegmentPlace place);

/* Whether a segment's duration is not known, so that it stays out of statistics and plots. */
static inline gboolean
weft_segment_marks_leave_out(const WeftSegmentMarks *self, gsize index)
{
    return weft_column_get(&self->incomplete, index) != 0 || weft_column_get(&self->timed, index) == 0;
}

static inline guint32
weft_segment_place_get_row(WeftSegmentPlace self)
{
    return self.part->first_row + (guint32)self.slice->first_row + self.index;
}

static inline gboolean
weft_segment_set_has_picked(const WeftSegmentSet *self, guint32 row)
{
    return (self->picked[row / 64] >> row % 64 & 1) != 0;
}

/* One of no duration overlaps a range that holds its start. */
static inline gboolean
weft_segment_overlaps(WeftRange span, WeftRange range)
{
    return span.start_ns < range.end_ns && MAX(span.end_ns - 1, span.start_ns) >= range.start_ns;
}

/* A segment may take its times from fields, and lie outside the @whole trace. A range that reaches an end takes those
 * in. */
static inline WeftRange
weft_segment_range_open(WeftRange range, WeftRange whole)
{
    return (WeftRange){range.start_ns == whole.start_ns ? G_MININT64 : range.start_ns,
                       range.end_ns == whole.end_ns ? G_MAXINT64 : range.end_ns};
}

/* Walks the picked segments that overlap a range. */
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
    } while (!weft_segment_overlaps(self->span, self->range) ||
             (self->set->picked != NULL &&
              !weft_segment_set_has_picked(self->set, weft_segment_place_get_row(self->place))));
    return TRUE;
}

/* The segments of one bin or one pixel. */
typedef struct {
    guint32 count;
    guint32 longest; /* its row; the first of equals */
    gint64 longest_ns;
} WeftSegmentHeap;

/* Adds the present segment of @iter. Returns whether it is the longest so far. */
static inline gboolean
weft_segment_heap_add(WeftSegmentHeap *self, const WeftSegmentIter *iter)
{
    if (self->count++ > 0 && weft_range_length(iter->span) <= self->longest_ns)
        return FALSE;
    self->longest = weft_segment_place_get_row(iter->place);
    self->longest_ns = weft_range_length(iter->span);
    return TRUE;
}

static inline const char *
weft_segment_place_get_name(WeftSegmentPlace self)
{
    return weft_strings_get(self.part->strings, weft_column_get(&self.slice->names, self.index));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSegmentSet, weft_segment_set_unref)
