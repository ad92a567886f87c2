/* clock-map.h: takes times from one clock to another that is set differently and runs at another rate. */
#pragma once

#include "range.h"

#define WEFT_DRIFT_BITS 62

/* t becomes t + offset + (t − origin) × drift. All zeros changes nothing. */
typedef struct {
    gint64 origin_ns;
    gint64 offset_ns;
    gint64 drift; /* fixed point, since a double cannot hold nanoseconds since the epoch; within ±1/2 */
} WeftClockMap;

static inline gint64
weft_time_clamp(__int128 time_ns)
{
    return (gint64)CLAMP(time_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
}

/* Rounds to the nearest, keeps the order of times, and stays within WEFT_MAX_TIME_NS. */
static inline gint64
weft_clock_map_apply(const WeftClockMap *self, gint64 time_ns)
{
    __int128 gain = ((__int128)time_ns - self->origin_ns) * self->drift + ((__int128)1 << (WEFT_DRIFT_BITS - 1));

    return weft_time_clamp((gain >> WEFT_DRIFT_BITS) + time_ns + self->offset_ns);
}

static inline gboolean
weft_clock_map_is_identity(const WeftClockMap *self)
{
    return self->offset_ns == 0 && self->drift == 0;
}

/* Nanoseconds gained per nanosecond. */
static inline double
weft_clock_map_get_drift(const WeftClockMap *self)
{
    return (double)self->drift / (double)(G_GINT64_CONSTANT(1) << WEFT_DRIFT_BITS);
}

/* The map that takes @from_ns to @to_ns, and from there gains @drift. */
static inline WeftClockMap
weft_clock_map_make(gint64 from_ns, gint64 to_ns, double drift)
{
    return (WeftClockMap){from_ns, to_ns - from_ns,
                          (gint64)(CLAMP(drift, -0.5, 0.5) * (double)(G_GINT64_CONSTANT(1) << WEFT_DRIFT_BITS))};
}
