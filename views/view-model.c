#include "view-model.h"

#include "order.h"

#include <math.h>

#define FAR_OFF_PX 1e6

static WeftRange
make_showable(WeftRange extent)
{
    return weft_range_is_empty(extent) ? (WeftRange){extent.start_ns, extent.start_ns + 1} : extent;
}

void
weft_view_model_init(WeftViewModel *self, WeftRange extent)
{
    *self = (WeftViewModel){.extent = make_showable(extent), .visible = make_showable(extent)};
}

void
weft_view_model_set_extent(WeftViewModel *self, WeftRange extent)
{
    gboolean shows_all = weft_range_length(self->visible) == weft_range_length(self->extent);

    self->extent = make_showable(extent);
    weft_view_model_show(self, shows_all ? self->extent : self->visible);
}

static gint64
clamp_length(const WeftViewModel *self, gint64 length_ns)
{
    return MIN(MAX(length_ns, WEFT_MIN_VISIBLE_NS), weft_range_length(self->extent));
}

/* Lengths reach 2^63, which a double may round up past what an integer holds. */
static gint64
scale_length(gint64 length_ns, double factor)
{
    return llround(CLAMP((double)length_ns * factor, -(double)WEFT_MAX_TIME_NS, (double)WEFT_MAX_TIME_NS));
}

static void
place(WeftViewModel *self, gint64 start_ns, gint64 length_ns)
{
    self->visible.start_ns = CLAMP(start_ns, self->extent.start_ns, self->extent.end_ns - length_ns);
    self->visible.end_ns = self->visible.start_ns + length_ns;
}

void
weft_view_model_show(WeftViewModel *self, WeftRange range)
{
    gint64 asked_ns = weft_range_length(range);
    gint64 length_ns = clamp_length(self, asked_ns);

    place(self, range.start_ns - MAX(length_ns - asked_ns, 0) / 2, length_ns);
}

void
weft_view_model_fit(WeftViewModel *self, WeftRange range)
{
    gint64 margin_ns = weft_range_length(range) / 8;

    weft_view_model_show(self, (WeftRange){MAX(range.start_ns - margin_ns, self->extent.start_ns),
                                           MIN(range.end_ns + margin_ns, self->extent.end_ns)});
}

void
weft_view_model_zoom(WeftViewModel *self, double factor, double anchor)
{
    gint64 old_ns = weft_range_length(self->visible);
    gint64 change_ns = scale_length(old_ns, factor - 1);

    if (change_ns == 0)
        change_ns = WEFT_COMPARE(factor, 1);

    gint64 length_ns = clamp_length(self, old_ns + MIN(change_ns, weft_range_length(self->extent) - old_ns));

    place(self, self->visible.start_ns + scale_length(old_ns - length_ns, CLAMP(anchor, 0, 1)), length_ns);
}

void
weft_view_model_pan(WeftViewModel *self, double fraction)
{
    gint64 length_ns = weft_range_length(self->visible);
    gint64 step_ns = scale_length(length_ns, fraction);

    place(self, self->visible.start_ns + (step_ns != 0 ? step_ns : WEFT_COMPARE(fraction, 0)), length_ns);
}

void
weft_view_model_reveal(WeftViewModel *self, gint64 time_ns)
{
    gint64 length_ns = weft_range_length(self->visible);

    if (!weft_range_contains(self->visible, time_ns))
        place(self, time_ns - length_ns / 2, length_ns);
}

void
weft_view_model_select(WeftViewModel *self, gint64 one_ns, gint64 other_ns)
{
    self->subject.kind = weft_view_model_has_row(self) ? WEFT_SUBJECT_ROW : WEFT_SUBJECT_NONE;
    self->has_selection = TRUE;
    self->selection.start_ns = CLAMP(MIN(one_ns, other_ns), self->extent.start_ns, self->extent.end_ns);
    self->selection.end_ns = CLAMP(MAX(one_ns, other_ns), self->extent.start_ns, self->extent.end_ns);
}

void
weft_view_model_extend(WeftViewModel *self, gint64 time_ns)
{
    WeftRange old = self->has_selection ? self->selection : (WeftRange){time_ns, time_ns};
    gboolean moves_start = time_ns < old.start_ns + weft_range_length(old) / 2;

    weft_view_model_select(self, moves_start ? old.end_ns : old.start_ns, time_ns);
}

gboolean
weft_view_model_has_range(const WeftViewModel *self)
{
    return self->has_selection && !weft_range_is_empty(self->selection);
}

gint64
weft_view_model_get_cursor(const WeftViewModel *self)
{
    return self->has_selection ? self->selection.start_ns : self->visible.start_ns;
}

gboolean
weft_view_model_has_row(const WeftViewModel *self)
{
    return self->subject.kind == WEFT_SUBJECT_ROW || self->subject.kind == WEFT_SUBJECT_INTERVAL;
}

static guint
find_chosen(const WeftViewModel *self, WeftThreadId thread)
{
    guint index = 0;

    while (index < self->n_chosen && self->chosen[index] != thread)
        index++;
    return index;
}

void
weft_view_model_toggle_chosen(WeftViewModel *self, WeftThreadId thread)
{
    gboolean was_chosen = weft_view_model_is_chosen(self, thread);

    if (was_chosen || self->n_chosen == WEFT_MAX_CHOSEN_THREADS) {
        for (guint i = was_chosen ? find_chosen(self, thread) : 0; i + 1 < self->n_chosen; i++)
            self->chosen[i] = self->chosen[i + 1];
        self->n_chosen--;
    }
    if (!was_chosen)
        self->chosen[self->n_chosen++] = thread;
}

gboolean
weft_view_model_is_chosen(const WeftViewModel *self, WeftThreadId thread)
{
    return find_chosen(self, thread) < self->n_chosen;
}

double
weft_time_to_x(WeftRange range, double width, gint64 time_ns)
{
    double x = (double)(time_ns - range.start_ns) * width / (double)weft_range_length(range);

    return CLAMP(x, -FAR_OFF_PX, FAR_OFF_PX);
}

gint64
weft_x_to_time(WeftRange range, double width, double x)
{
    gint64 length_ns = weft_range_length(range);
    double offset_ns = (double)length_ns * MAX(x, 0) / MAX(width, 1);

    return offset_ns >= (double)length_ns ? range.end_ns : range.start_ns + (gint64)offset_ns;
}
