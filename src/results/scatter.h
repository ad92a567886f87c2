/* scatter.h: segments counted into a grid, by start across and by the logarithm of duration, or a field, upwards. */
#pragma once

#include "ladder.h"
#include "segment-set.h"

#define WEFT_MAX_SCATTER_NAMES 8
#define WEFT_SCATTER_OTHERS WEFT_MAX_SCATTER_NAMES

typedef struct {
    guint n_columns, n_rows;
    guint n_zero_rows; /* of those, for segments of no duration if there are any; fewer than all */
    const char *field; /* to go by instead, which holds integers; segments without one are left out. Or NULL. */
} WeftScatterSize;

typedef struct {
    const char *name; /* borrowed from the set; NULL for the others */
    guint32 count;    /* 0 where the key is not in use */
} WeftScatterKey;

typedef struct {
    WeftRange times; /* a segment that starts outside is in the nearest column */
    guint n_columns;

    /* Over @durations. Segments of no duration, if there are any, have the lowest of some rows below those. */
    WeftLadder *rows;
    WeftRange durations;
    guint n_zero_rows;
    gint64 step; /* 0, unless those are the values of a field: a round number of which both ends are multiples */

    /* The commonest names. One that is among the commonest of the whole set has the same key in every range. */
    WeftScatterKey keys[WEFT_MAX_SCATTER_NAMES + 1];
    guint n_other_names;
    guint32 count;

    WeftSegmentHeap *cells; /* a column after another */
    guint8 *cell_keys;      /* likewise: that of the longest segment */
} WeftScatter;

/* Of the segments that overlap @range. @times is not empty. */
WeftScatter *weft_scatter_new(const WeftSegmentSet *set, WeftRange range, WeftRange times, WeftScatterSize size);
void weft_scatter_free(WeftScatter *self);

static inline gsize
weft_scatter_index(const WeftScatter *self, guint column, guint row)
{
    return (gsize)column * self->rows->n_steps + row;
}

/* The segments in the cells from the first column and row to the last. Its durations are the values of any field. */
WeftSegmentPick weft_scatter_pick(const WeftScatter *self, guint first_column, guint last_column, guint first_row,
                                  guint last_row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScatter, weft_scatter_free)
