#include "segment-set.h"

static void
part_clear(gpointer data)
{
    WeftSegmentPart *part = data;

    weft_results_unref(part->results);
    g_free(part->name);
}

WeftSegmentSet *
weft_segment_set_new(void)
{
    WeftSegmentSet *self = g_atomic_rc_box_new0(WeftSegmentSet);

    self->parts = g_array_new(FALSE, FALSE, sizeof(WeftSegmentPart));
    g_array_set_clear_func(self->parts, part_clear);
    return self;
}

static void
set_clear(gpointer data)
{
    WeftSegmentSet *self = data;

    g_array_unref(self->parts);
    g_free(self->picked);
    g_clear_pointer(&self->row_keys, g_array_unref);
    if (self->speller != NULL)
        g_atomic_rc_box_release_full(self->speller, self->speller->clear);
}

WeftSegmentSet *
weft_segment_set_ref(WeftSegmentSet *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_segment_set_unref(WeftSegmentSet *self)
{
    g_atomic_rc_box_release_full(self, set_clear);
}

void
weft_segment_set_add(WeftSegmentSet *self, WeftResults *results, const char *name)
{
    WeftSegmentPart part = {weft_results_ref(results), weft_results_get_segments(results),
                            weft_results_get_strings(results), g_strdup(name), self->n_rows};

    g_array_append_val(self->parts, part);
    self->n_rows += (guint32)weft_segments_get_count(part.segments);
}

const WeftTableColumn *
weft_segment_set_describe(const WeftSegmentSet *self, const char *field)
{
    for (guint i = 0; i < self->n_fields; i++) {
        if (g_str_equal(self->fields[i].name, field))
            return &self->fields[i];
    }
    return NULL;
}

gboolean
weft_segment_set_spells(const WeftSegmentSet *self, const char *field)
{
    return self->speller != NULL && g_str_equal(self->speller->field, field);
}

WeftSegmentSet *
weft_segment_set_pick(const WeftSegmentSet *self, guint64 *picked)
{
    WeftSegmentSet *narrowed = g_atomic_rc_box_dup(sizeof *self, (WeftSegmentSet *)self);

    g_array_ref(self->parts);
    if (self->row_keys != NULL)
        g_array_ref(self->row_keys);
    if (self->speller != NULL)
        g_atomic_rc_box_acquire(self->speller);
    for (guint32 word = 0; self->picked != NULL && word <= self->n_rows / 64; word++)
        picked[word] &= self->picked[word];
    narrowed->picked = picked;
    return narrowed;
}

static WeftColumn
get_flags(const WeftSegmentSet *self, WeftSegmentPlace place, const char *field, gboolean otherwise)
{
    if (weft_segment_set_describe(self, field) == NULL)
        return weft_column_constant((guint64)otherwise);
    return weft_segment_slice_get_field(place.slice, weft_segments_find_field(place.part->segments, field)).values;
}

WeftSegmentMarks
weft_segment_set_get_marks(const WeftSegmentSet *self, WeftSegmentPlace place)
{
    return (WeftSegmentMarks){get_flags(self, place, WEFT_INCOMPLETE, FALSE), get_flags(self, place, WEFT_TIMED, TRUE)};
}

WeftSegmentSet *
weft_segment_set_dup_complete(WeftSegmentSet *self)
{
    WeftSegmentIter iter = weft_segment_iter_make(self, (WeftRange){G_MININT64, G_MAXINT64});
    gsize size = (self->n_rows / 64 + 1) * sizeof(guint64);
    guint64 *picked = NULL;

    while (weft_segment_iter_enter_slice(&iter)) {
        WeftSegmentMarks marks = weft_segment_set_get_marks(self, iter.place);

        if (marks.incomplete.max == 0 && marks.timed.min != 0)
            continue;
        if (picked == NULL)
            picked = memset(g_malloc(size), 0xff, size);
        for (; iter.place.index < iter.place.slice->n_rows; iter.place.index++) {
            guint32 row = weft_segment_place_get_row(iter.place);

            picked[row / 64] ^= (guint64)weft_segment_marks_leave_out(&marks, iter.place.index) << row % 64;
        }
    }
    return picked != NULL ? weft_segment_set_pick(self, picked) : weft_segment_set_ref(self);
}

WeftSegmentPlace
weft_segment_set_find(const WeftSegmentSet *self, guint32 row)
{
    const WeftSegmentPart *part = &g_array_index(self->parts, WeftSegmentPart, 0);

    for (guint count = self->parts->len; count > 1; count -= count / 2)
        part += part[count / 2].first_row <= row ? count / 2 : 0;

    const WeftSegmentSlice *slice = weft_segments_find_slice(part->segments, row - part->first_row);

    return (WeftSegmentPlace){part, slice, (guint)(row - part->first_row - slice->first_row)};
}

WeftRange
weft_segment_set_get_span(const WeftSegmentSet *self, guint32 row)
{
    WeftSegmentPlace place = weft_segment_set_find(self, row);

    return weft_segment_slice_get_range(place.slice, place.index);
}

WeftLead
weft_segment_set_get_lead(const WeftSegmentSet *self, guint32 row)
{
    WeftSegmentPlace place = weft_segment_set_find(self, row);
    WeftSegmentField field =
        weft_segment_slice_get_field(place.slice, weft_segments_find_field(place.part->segments, "tid"));
    WeftDatum tid = weft_segment_field_get(&field, place.index);

    return (WeftLead){
        WEFT_LEAD_RANGE,
        self->row_keys != NULL ? g_array_index(self->row_keys, guint64, row) : 0,
        .range = weft_segment_slice_get_range(place.slice, place.index),
        .tid = tid.kind == WEFT_DATUM_INT || tid.kind == WEFT_DATUM_LONG ? (gint32)tid.integer : 0,
        .part = self->parts->len > 1 ? place.part->name : NULL,
    };
}

gboolean
weft_segment_iter_enter_slice(WeftSegmentIter *self)
{
    for (; self->next_part < self->set->parts->len; self->next_part++, self->next_slice = 0) {
        const WeftSegmentPart *part = &g_array_index(self->set->parts, WeftSegmentPart, self->next_part);

        while (self->next_slice < weft_segments_get_n_slices(part->segments)) {
            self->place = (WeftSegmentPlace){part, weft_segments_get_slice(part->segments, self->next_slice++)};
            if (weft_range_overlaps(self->place.slice->range, self->range))
                return TRUE;
        }
    }
    self->place.slice = NULL;
    return FALSE;
}
