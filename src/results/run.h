/* run.h: the intervals that one attribute closed during one slice, as they lie in the file.
 *
 * A run with a summary has the time spent in each state before it, and checkpoints: the time spent since in each of its
 * own states, at its start and at every multiple of a power of two within it. The power is chosen to leave a few dozen
 * intervals between them. Pixel edges are such multiples too, so a dense row is read off checkpoints without touching
 * its intervals. */
#pragma once

#include "attribute.h"
#include "column.h"

#define WEFT_RUN_STRETCH 32 /* intervals to an entry of the longest-interval index */

typedef struct {
    WeftRange range;
    WeftAttribute attribute;
    guint32 n_intervals;
    guint32 data_offset; /* from this structure */
    guint16 states;      /* a bit for each that its checkpoints count; 0 if it has no summary */
    guint8 checkpoint_shift;
    guint8 value_width : 4;
    guint8 has_longest : 1;
} WeftRun;

/* Where each part of a run's data starts, and where the data ends. */
typedef struct {
    gsize longest, firsts, checkpoints, bounds, values, end;
} WeftRunLayout;

typedef struct {
    WeftRange range;
    guint32 n_intervals;
    guint checkpoint_shift;
    guint states;
    guint n_states;
    const gint64 *totals_before_ns; /* of every state */
    WeftColumn checkpoints;         /* @n_states values each */
    const gint64 *longest;          /* for each stretch, the length of its longest interval with a detail; or NULL */
    const guint32 *firsts;          /* for each checkpoint, the interval that it falls in */
    WeftColumn bounds;              /* each interval's start, then the last one's end */
    WeftColumn values;
} WeftRunView;

/* The last checkpoint at or before @time_ns, in a run that starts at @start_ns. */
static inline gsize
weft_checkpoint_index(gint64 start_ns, guint shift, gint64 time_ns)
{
    return (gsize)((time_ns >> shift) - (start_ns >> shift));
}

static inline gint64
weft_checkpoint_time(gint64 start_ns, guint shift, gsize index)
{
    return index == 0 ? start_ns : (gint64)(((guint64)(start_ns >> shift) + index) << shift);
}

static inline gsize
weft_run_count_checkpoints(const WeftRun *self)
{
    if (self->states == 0)
        return 0;
    return weft_checkpoint_index(self->range.start_ns, self->checkpoint_shift, self->range.end_ns - 1) + 1;
}

static inline guint64
weft_run_get_value_limit(const WeftRun *self)
{
    return self->value_width == 8 ? G_MAXUINT64 : (G_GUINT64_CONSTANT(1) << (8 * self->value_width)) - 1;
}

static inline WeftRunLayout
weft_run_get_layout(const WeftRun *self)
{
    gsize n_checkpoints = weft_run_count_checkpoints(self);
    gsize n_intervals = self->n_intervals;
    guint bound_width = weft_column_width_for((guint64)self->range.start_ns, (guint64)self->range.end_ns);
    WeftRunLayout layout;

    layout.longest = n_checkpoints > 0 ? WEFT_MAX_STATES * sizeof(gint64) : 0;
    layout.firsts = layout.longest + (self->has_longest ? n_intervals / WEFT_RUN_STRETCH * sizeof(gint64) : 0);
    layout.checkpoints = layout.firsts + n_checkpoints * sizeof(guint32);
    layout.bounds = layout.checkpoints + n_checkpoints * (gsize)__builtin_popcount(self->states) * bound_width;
    layout.values = layout.bounds + (n_intervals + 1) * bound_width;
    layout.end = (layout.values + n_intervals * self->value_width + 7) & ~(gsize)7;
    return layout;
}

/* Inlined, so that a caller pays only for the parts that it reads. */
G_ALWAYS_INLINE static inline WeftRunView
weft_run_get_view(const WeftRun *self)
{
    const guint8 *data = (const guint8 *)self + self->data_offset;
    WeftRunLayout layout = weft_run_get_layout(self);

    return (WeftRunView){
        .range = self->range,
        .n_intervals = self->n_intervals,
        .checkpoint_shift = self->checkpoint_shift,
        .states = self->states,
        .n_states = (guint)__builtin_popcount(self->states),
        .totals_before_ns = (const gint64 *)data,
        .checkpoints = weft_column_at(data + layout.checkpoints, 0, (guint64)weft_range_length(self->range)),
        .longest = self->has_longest ? (const gint64 *)(data + layout.longest) : NULL,
        .firsts = (const guint32 *)(data + layout.firsts),
        .bounds = weft_column_at(data + layout.bounds, (guint64)self->range.start_ns, (guint64)self->range.end_ns),
        .values = weft_column_at(data + layout.values, 0, weft_run_get_value_limit(self)),
    };
}

static inline WeftInterval
weft_run_view_get(const WeftRunView *self, gsize index)
{
    return (WeftInterval){
        {weft_column_get_signed(&self->bounds, index), weft_column_get_signed(&self->bounds, index + 1)},
        weft_column_get(&self->values, index),
    };
}

/* The interval that covers @time_ns, which is in the run's range. */
static inline guint32
weft_run_view_find(const WeftRunView *self, gint64 time_ns)
{
    return (guint32)weft_column_lower_bound(&self->bounds, 1, self->n_intervals, time_ns + 1) - 1;
}
