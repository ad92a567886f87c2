#include "excerpt.h"

#define STEPS_PER_REPORT 32768

static guint64
count_before(const WeftExcerpt *self, gint64 time_ns)
{
    return weft_event_rows_count_before((WeftEventRows){self->experiment, self->subset}, time_ns);
}

guint64
weft_excerpt_count_events(const WeftExcerpt *self)
{
    return count_before(self, self->range.end_ns) - count_before(self, self->range.start_ns);
}

WeftRange
weft_excerpt_clip_loss(const WeftExcerpt *self, const WeftTrace *trace, const WeftLoss *loss)
{
    gint64 start_ns = weft_trace_get_range(trace).start_ns;

    return weft_range_intersect(self->range, weft_range_is_empty(loss->range) && loss->n_events > 0
                                                 ? (WeftRange){start_ns, start_ns + 1}
                                                 : weft_range_shift(loss->range, trace->shift_ns));
}

gboolean
weft_excerpt_keeps_key(const char *key)
{
    return !g_str_equal(key, "clock") && !g_str_has_prefix(key, "offset_to_");
}

void
weft_excerpt_advance(WeftExcerpt *self)
{
    if (self->n_written++ % STEPS_PER_REPORT == 0 && self->on_progress != NULL)
        self->on_progress((double)self->n_written / (double)MAX(self->n_expected, self->n_written), self->user_data);
}

WeftEventList *
weft_excerpt_new_list(const WeftExcerpt *self)
{
    return weft_event_list_new_for_rows((WeftEventRows){self->experiment, self->subset},
                                        count_before(self, self->range.start_ns));
}

gboolean
weft_excerpt_next(WeftExcerpt *self, WeftEventList *list, WeftListedEvent *event)
{
    weft_excerpt_advance(self);
    return weft_event_list_next(list, event) && event->time_ns < self->range.end_ns;
}

WeftExcerptWalk
weft_excerpt_walk(const WeftExcerpt *self, guint trace)
{
    const WeftTrace *walked = weft_experiment_get_trace(self->experiment, trace);
    guint64 first = weft_trace_count_before(walked, self->range.start_ns);

    return (WeftExcerptWalk){self, trace, first, weft_trace_count_before(walked, self->range.end_ns),
                             weft_cursor_new(walked->store, first)};
}

void
weft_excerpt_walk_clear(WeftExcerptWalk *self)
{
    g_clear_pointer(&self->cursor, weft_cursor_free);
}

gboolean
weft_excerpt_walk_next(WeftExcerptWalk *self, WeftEvent *event)
{
    const WeftExcerpt *excerpt = self->excerpt;

    if (excerpt->subset != NULL && !weft_event_subset_skip(excerpt->subset, self->trace, &self->next))
        self->next = self->end;
    if (self->next >= self->end)
        return FALSE;
    weft_cursor_skip_to(self->cursor, self->next++);
    weft_cursor_next(self->cursor, event);
    event->time_ns += weft_experiment_get_trace(excerpt->experiment, self->trace)->shift_ns;
    return TRUE;
}
