/* tail.h: the figures that describe a heavy-tailed quantity, exactly, without keeping its values.
 *
 * Add all values, end the pass, and start again for as long as that asks: two or three times. Memory grows with the
 * square root of their number. */
#pragma once

#include "curves.h"

typedef struct WeftTail WeftTail;

typedef struct {
    guint64 count;
    double mean;
    gint64 p50, p90, p99, max; /* by nearest rank */
    double top_share;          /* of the total, in the largest hundredth and at least one; NAN with a total of 0 */

    /* Hill's estimate from the @k largest. NAN where they are all equal, or too few. */
    guint k;
    double index;
    double index_error;
    gboolean is_judged; /* there are enough to tell whether it @is_heavy */
    gboolean is_heavy;
} WeftTailFigures;

/* Under this index the variance does not settle. */
#define WEFT_HEAVY_TAIL_INDEX 2.0

WeftTail *weft_tail_new(void);
void weft_tail_free(WeftTail *self);

/* @value is not negative. */
void weft_tail_add(WeftTail *self, gint64 value);

/* TRUE if it needs the same values once more. Once it does not, it ignores them. */
gboolean weft_tail_end_pass(WeftTail *self);

WeftTailFigures weft_tail_get_figures(const WeftTail *self);

/* Of WeftCurvePoint: the share of the values, or @by_weight of their total, that is at least so large. */
GArray *weft_tail_dup_survival(const WeftTail *self, gboolean by_weight);

/* Likewise: Hill's estimate against how many values it is made from. */
GArray *weft_tail_dup_indices(const WeftTail *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTail, weft_tail_free)
