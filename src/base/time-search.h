/* time-search.h: finds a time among records that are in order of time. */
#pragma once

#include "order.h"
#include "range.h"

/* For sorting an array of gint64. */
static inline int
weft_compare_times(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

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

/* How many of @items have ended by @time_ns. Each has a WeftRange at @offset, and their ends never fall. */
static inline guint
weft_ranges_count_ended(GArray *items, gsize offset, gint64 time_ns)
{
    if (items->len == 0 || time_ns == G_MAXINT64)
        return items->len;
    return (guint)weft_times_count_before(&((const WeftRange *)(items->data + offset))->end_ns, items->len,
                                          g_array_get_element_size(items), time_ns + 1);
}
