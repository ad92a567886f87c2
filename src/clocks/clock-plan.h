/* clock-plan.h: puts any number of hosts on one clock, each through the neighbours that tell its time best. */
#pragma once

#include "clock-fit.h"

#define WEFT_ANY_HOST G_MAXUINT
#define WEFT_NO_ACCURACY (-1)

typedef struct {
    /* Given. */
    const char *name;
    WeftRange range;   /* of its events, on its own clock */
    gboolean is_guest; /* of another, which is then a better reference */

    guint reference;    /* whose clock it is on; hosts that no messages join have different ones */
    guint neighbour;    /* through which; itself if it is a reference */
    WeftFitKind kind;   /* the worst on the way there */
    WeftClockFit fit;   /* to its neighbour */
    WeftClockMap map;   /* to its reference, with the origin at its first event */
    gint64 accuracy_ns; /* no time in @range is further from the truth */

    /* Of all that it sent and received. */
    guint64 n_matches;
    guint64 n_inversions;
    gint64 worst_inversion_ns;
} WeftHostClock;

/* Fills in @hosts, which are zeroed but for what is given. @channels (of WeftChannel) may lose their outliers. The
 * hosts that are joined to @reference go on its clock; others on that of the one in their midst. */
void weft_clock_plan_solve(WeftHostClock *hosts, guint n_hosts, GArray *channels, guint reference);

/* Likewise, but every clock stays as it is. */
void weft_clock_plan_leave(WeftHostClock *hosts, guint n_hosts, const GArray *channels);
