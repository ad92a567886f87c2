/* run.h: the intervals that one attribute closed during one slice, as they lie in the file.
 *
 * A run with a summary has checkpoints: the time spent in each state since the attribute began, at the run's start
 * and at every multiple of a power of two within it. The power is chosen to leave a few dozen intervals between
 * them. Pixel edges are such multiples too, so a dense row is read off checkpoints without touching its intervals. */
#pragma once

#include "attribute.h"
#include "column.h"

#define WEFT_RUN_STRETCH 32 /* intervals to an entry of the longest-interval index */

typedef struct {
    WeftRange range;
    WeftAttribute attribute;
    guint32 n_intervals;
    guint32 data_offset; /* from this structure */
    guint8 value_width;
    guint8 checkpoint_shift;
    guint8 n_totals; /* in a checkpoint; 0 if the run has no summary */
    guint8 has_longest;
} WeftRun;

/* Where each part of a run's data starts, and where the data ends. */
typedef struct {
    gsize longest, firsts, bounds, values, end;
} WeftRunLayout;

typedef struct {
    WeftRange range;
    guint32 n_intervals;
    guint checkpoint_shift;
    guint n_totals;
    const gint64 *checkpoints;
    const gint64 *longest; /* for each stretch, the length of its longest interval with a detail; or NULL */
    const guint32 *firsts; /* for each checkpoint, the interval that it falls in */
    WeftColumn bounds;     /* each interval's start, then the last one's end */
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
    if (self->n_totals == 0)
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

    layout.longest = n_checkpoints * self->n_totals * sizeof(gint64);
    layout.firsts = layout.longest + (self->has_longest ? n_intervals / WEFT_RUN_STRETCH * sizeof(gint64) : 0);
    layout.bounds = layout.firsts + n_checkpoints * sizeof(guint32);
    layout.values = layout.bounds + (n_intervals + 1) * bound_width;
    layout.end = (layout.values + n_intervals * self->value_width + 7) & ~(gsize)7;
    return layout;
}

static inline WeftRunView
weft_run_get_view(const WeftRun *self)
{
    const guint8 *data = (const guint8 *)self + self->data_offset;
    WeftRunLayout layout = weft_run_get_layout(self);

    return (WeftRunView){
        .range = self->range,
        .n_intervals = self->n_intervals,
        .checkpoint_shift = self->checkpoint_shift,
        .n_totals = self->n_totals,
        .checkpoints = (const gint64 *)data,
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
