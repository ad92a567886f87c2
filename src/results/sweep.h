/* sweep.h: what each pixel of one attribute holds, exactly, at a cost that follows pixels and not intervals. */
#pragma once

#include "history.h"
#include "pixel-grid.h"

/* Either pixels that lie wholly in one interval, or one pixel that does not. */
typedef struct {
    guint x;
    guint width;
    gboolean is_mixed;

    /* The whole interval. In a mixed pixel of a WEFT_SUMMARY_HOLDER it is the one with a detail that has most of the
     * pixel, or has the value 0 if there is none; in other mixed pixels it is not set. */
    WeftInterval interval;

    /* Only when mixed: as weft_history_sum() gives for the pixel. Less than the pixel at the ends of the extent. */
    gint64 totals_ns[WEFT_MAX_STATES];
} WeftCell;

typedef struct WeftSweep WeftSweep;

WeftSweep *weft_sweep_new(const WeftHistory *history, WeftAttribute attribute, const WeftPixelGrid *grid);

/* Quicker, for those who only want the totals of mixed pixels. */
void weft_sweep_skip_holders(WeftSweep *self);
void weft_sweep_free(WeftSweep *self);

/* From left to right, over the pixels that the attribute's extent touches. Borrowed until the next call. */
const WeftCell *weft_sweep_next(WeftSweep *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSweep, weft_sweep_free)
