/* clock-fit.h: the line that takes one host's clock to another's so that no message arrives before it is sent. */
#pragma once

#include "channel.h"

/* From the best to the worst. */
typedef enum {
    WEFT_FIT_EXACT,
    WEFT_FIT_OFFSET_ONLY, /* the messages are too few or too close together to tell the drift */
    WEFT_FIT_APPROXIMATE, /* no line suits them all */
    WEFT_FIT_ONE_SIDED,   /* they all go one way */
    WEFT_FIT_NONE,
} WeftFitKind;

typedef struct {
    WeftFitKind kind;
    WeftClockMap map;
    GArray *limits; /* of WeftClockMap: any line that suits the messages lies among these. Empty if nothing is sure. */
} WeftClockFit;

/* From the hulls of the messages that the host @sent to the other, and @received from it. Either may be NULL. */
WeftClockFit weft_clock_fit_make(const GArray *sent, const GArray *received);
void weft_clock_fit_clear(WeftClockFit *self);

/* The earliest and the latest that the other clock may read while the host's reads from @bounds[0] to @bounds[1].
 * FALSE if there is no telling. */
gboolean weft_clock_fit_map_bounds(const WeftClockFit *self, gint64 bounds_ns[2]);

/* Where no line suits two opposite channels, and one would without a few of their messages, leaves those out. */
void weft_clock_fit_drop_outliers(WeftChannel *there, WeftChannel *back);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftClockFit, weft_clock_fit_clear)
