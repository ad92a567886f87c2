/* time-search.h: finds a time among records that are in order of time. */
#pragma once

#include <glib.h>

/* How many of @count times, which start at @first and lie @stride bytes apart, are before @time_ns. */
static inline gsize
weft_times_count_before(const gint64 *first, gsize count, gsize stride, gint64 time_ns)
{
    gsize low = 0, high = count;

    while (low < high) {
        gsize middle = low + (high - low) / 2;

        if (first[middle * (stride / sizeof *first)] < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
