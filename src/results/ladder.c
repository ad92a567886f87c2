#include "ladder.h"

#include <math.h>

#define N_DECADES 19

static WeftLadder *
allocate(guint max_steps)
{
    return g_malloc0(sizeof(WeftLadder) + (max_steps + 1) * sizeof(gint64));
}

static WeftLadder *
finish(WeftLadder *self)
{
    guint key = 0;

    self->edges_ns[self->n_steps] = G_MAXINT64;
    for (guint step = 0; step < self->n_steps; step++) {
        WeftRange durations = weft_ladder_get_step(self, step);

        while (!weft_range_is_empty(durations) && key <= weft_ladder_key(durations.end_ns - 1))
            self->first_steps[key++] = (guint16)step;
    }
    return self;
}

WeftLadder *
weft_ladder_new_round(void)
{
    static const gint64 hundredths[] = {100, 125, 160, 200, 250, 320, 400, 500, 640, 800};
    WeftLadder *self = allocate(N_DECADES * G_N_ELEMENTS(hundredths));
    guint64 power = 1;

    self->n_steps = 1;
    for (int decade = 0; decade < N_DECADES; decade++, power *= 10) {
        for (gsize i = 0; i < G_N_ELEMENTS(hundredths); i++) {
            gint64 edge_ns = power < 100 ? hundredths[i] * (gint64)power / 100 : hundredths[i] * (gint64)(power / 100);

            if (edge_ns > self->edges_ns[self->n_steps - 1])
                self->edges_ns[self->n_steps++] = edge_ns;
        }
    }
    return finish(self);
}

WeftLadder *
weft_ladder_new_even(WeftRange durations, guint n_steps, guint n_below)
{
    WeftLadder *self = allocate(n_below + n_steps);
    double ratio = (double)durations.end_ns / (double)durations.start_ns;

    self->n_steps = n_below + n_steps;
    for (guint step = 1; step < self->n_steps; step++) {
        double edge_ns = ceil((double)durations.start_ns * pow(ratio, ((double)step - n_below) / n_steps));

        self->edges_ns[step] = step <= n_below                      ? durations.start_ns
                               : edge_ns < (double)durations.end_ns ? (gint64)edge_ns
                                                                    : durations.end_ns;
    }
    return finish(self);
}

WeftLadder *
weft_ladder_new_linear(WeftRange values, guint n_steps)
{
    WeftLadder *self = allocate(n_steps);

    self->n_steps = n_steps;
    for (guint step = 1; step < n_steps; step++)
        self->edges_ns[step] = values.start_ns + (gint64)ceil((double)weft_range_length(values) * step / n_steps);
    return finish(self);
}

/* 1, 2, 5, 10 and so on. */
static gint64
next_round(gint64 round_ns, guint index)
{
    return round_ns > G_MAXINT64 / 2 ? G_MAXINT64 : index % 3 == 1 ? round_ns / 2 * 5 : round_ns * 2;
}

WeftRange
weft_durations_round_out(gint64 shortest_ns, gint64 longest_ns)
{
    WeftRange range = {1, 1};

    for (guint i = 0; range.end_ns <= MAX(longest_ns, 1); range.end_ns = next_round(range.end_ns, i++)) {
        if (range.end_ns <= shortest_ns)
            range.start_ns = range.end_ns;
    }
    return range;
}
