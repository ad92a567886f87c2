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
    g_array_unref(((WeftSegmentSet *)data)->parts);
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

WeftSegmentPlace
weft_segment_set_find(const WeftSegmentSet *self, guint32 row)
{
    const WeftSegmentPart *part = &g_array_index(self->parts, WeftSegmentPart, 0);

    for (guint count = self->parts->len; count > 1; count -= count / 2)
        part += part[count / 2].first_row <= row ? count / 2 : 0;

    const WeftSegmentSlice *slice = weft_segments_find_slice(part->segments, row - part->first_row);

    return (WeftSegmentPlace){part, slice, (guint)(row - part->first_row - slice->first_row)};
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
