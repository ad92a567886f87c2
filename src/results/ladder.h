/* ladder.h: durations divided into steps whose edges rise about geometrically. Finding one takes no logarithm. */
#pragma once

#include "range.h"

#define WEFT_LADDER_KEY_BITS 7

/* Step i covers [edges_ns[i], edges_ns[i + 1]), and may be empty. The first edge is 0 and the last G_MAXINT64. */
typedef struct {
    guint n_steps;
    guint16 first_steps[64 << WEFT_LADDER_KEY_BITS]; /* the lowest step of the durations with each key */
    gint64 edges_ns[];
} WeftLadder;

/* Ten steps a decade, from 1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.4 and 8, cut down to whole nanoseconds. Rounder edges
 * would differ in ratio, and give a smooth distribution teeth. */
WeftLadder *weft_ladder_new_round(void);

/* @n_steps steps of equal ratio over @durations, which start at 1 or more, after @n_below steps of which the first
 * takes all that are shorter. The last also takes all that are longer. There are at most 65,535 in all. */
WeftLadder *weft_ladder_new_even(WeftRange durations, guint n_steps, guint n_below);

/* @n_steps steps of equal size over @values, which start at 0 or more. The first and last also take those outside. */
WeftLadder *weft_ladder_new_linear(WeftRange values, guint n_steps);

/* The least range that holds @shortest_ns and @longest_ns, above 0, between 1, 2 or 5 times a power of ten. */
WeftRange weft_durations_round_out(gint64 shortest_ns, gint64 longest_ns);

/* Rises with the duration, like the first bits of a floating-point number. */
static inline guint
weft_ladder_key(gint64 duration_ns)
{
    guint shift =
        (guint)(63 - WEFT_LADDER_KEY_BITS - __builtin_clzll((guint64)duration_ns | 1 << WEFT_LADDER_KEY_BITS));

    return (shift << WEFT_LADDER_KEY_BITS) + (guint)(duration_ns >> shift);
}

/* @duration_ns is from 0 to before G_MAXINT64. */
static inline guint
weft_ladder_find(const WeftLadder *self, gint64 duration_ns)
{
    guint step = self->first_steps[weft_ladder_key(duration_ns)];

    step += duration_ns >= self->edges_ns[step + 1];
    while (G_UNLIKELY(duration_ns >= self->edges_ns[step + 1]))
        step++;
    return step;
}

static inline WeftRange
weft_ladder_get_step(const WeftLadder *self, guint step)
{
    return (WeftRange){self->edges_ns[step], self->edges_ns[step + 1]};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLadder, g_free)
