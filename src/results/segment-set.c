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

WeftSegmentSet *
weft_segment_set_narrow(const WeftSegmentSet *self, WeftSegmentPick pick)
{
    WeftSegmentSet *narrowed = g_atomic_rc_box_new(WeftSegmentSet);
    WeftSegmentIter iter = weft_segment_iter_make(self, pick.starts);

    *narrowed = (WeftSegmentSet){g_array_ref(self->parts), self->n_rows, g_new0(guint64, self->n_rows / 64 + 1)};
    while (weft_segment_iter_next(&iter)) {
        guint32 row = weft_segment_place_get_row(iter.place);

        if (weft_range_contains(pick.starts, iter.span.start_ns) &&
            weft_range_contains(pick.durations, weft_range_length(iter.span)))
            narrowed->picked[row / 64] |= G_GUINT64_CONSTANT(1) << row % 64;
    }
    return narrowed;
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
