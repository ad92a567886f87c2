/* range.h: half-open ranges of nanoseconds. */
#pragma once

#include <glib.h>

/* Readers keep every time within this distance of zero (146 years), so that no difference overflows. */
#define WEFT_MAX_TIME_NS (G_MAXINT64 / 2 - 1)

typedef struct {
    gint64 start_ns;
    gint64 end_ns; /* exclusive */
} WeftRange;

static inline gboolean
weft_range_is_empty(WeftRange range)
{
    return range.end_ns <= range.start_ns;
}

static inline gint64
weft_range_length(WeftRange range)
{
    return weft_range_is_empty(range) ? 0 : range.end_ns - range.start_ns;
}

static inline gboolean
weft_range_contains(WeftRange range, gint64 time_ns)
{
    return time_ns >= range.start_ns && time_ns < range.end_ns;
}

static inline gboolean
weft_range_equal(WeftRange a, WeftRange b)
{
    return a.start_ns == b.start_ns && a.end_ns == b.end_ns;
}

/* Empty when they do not overlap. */
static inline WeftRange
weft_range_intersect(WeftRange a, WeftRange b)
{
    return (WeftRange){MAX(a.start_ns, b.start_ns), MIN(a.end_ns, b.end_ns)};
}

static inline gboolean
weft_range_overlaps(WeftRange a, WeftRange b)
{
    return !weft_range_is_empty(weft_range_intersect(a, b));
}

/* The least that covers both. An empty one covers nothing. */
static inline WeftRange
weft_range_unite(WeftRange a, WeftRange b)
{
    if (weft_range_is_empty(a) || weft_range_is_empty(b))
        return weft_range_is_empty(b) ? a : b;
    return (WeftRange){MIN(a.start_ns, b.start_ns), MAX(a.end_ns, b.end_ns)};
}

static inline WeftRange
weft_range_shift(WeftRange range, gint64 shift_ns)
{
    return (WeftRange){range.start_ns + shift_ns, range.end_ns + shift_ns};
}
