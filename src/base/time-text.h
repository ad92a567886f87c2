/* time-text.h: instants as people read and type them. Dates and times are in the local zone. */
#pragma once

#include "range.h"

typedef enum {
    WEFT_TIME_SECONDS,       /* "12.000345678 s", for a clock that does not count from the epoch */
    WEFT_TIME_OF_DAY,        /* "14:03:07.000345678" */
    WEFT_TIME_DATE_AND_TIME, /* "2026-03-01 14:03:07.000345678" */
} WeftTimeStyle;

void weft_time_append(GString *out, gint64 time_ns, WeftTimeStyle style);
char *weft_format_time(gint64 time_ns, WeftTimeStyle style);

/* How far the local zone is ahead of UTC at @time_ns. */
gint64 weft_time_get_zone_offset(gint64 time_ns);

/* The shortest style in which no two times in @range look the same. */
WeftTimeStyle weft_time_style_for(WeftRange range, gboolean has_wall_clock);

/* Reads any of these, and so all that weft_format_time() writes. Fails with WEFT_ERROR_BAD_USAGE.
 *
 *   1772373787000345678      nanoseconds on the clock; "12.5 s" is the same with a unit
 *   2026-03-01T14:03:07.25   a date and time, with T or a space, and with a zone (Z, +01:00) or in the local one
 *   14:03:07.25              a time of day, on the day that puts it nearest to @range
 *   +1.5s                    after the start of @range, in ns, us, µs, ms, s, min or h
 *   -100ms                   before the end of @range; without a unit, a negative time on the clock */
gboolean weft_time_parse(const char *text, WeftRange range, gint64 *time_ns, GError **error);
