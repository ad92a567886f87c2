#include "periods.h"

#include "radix-sort.h"

#define MIN_PERIODS 5
#define MAX_BURST 32
#define MIN_REGULAR_SHARE 0.75

/* Jitter does not add up: times that keep to a grid are this near to it however many periods apart they are. */
#define GRID_STRIDE 8
#define GRID_TOLERANCE_DIVISOR 3

/* Judges the gaps between times that are @stride apart. */
static gint64
find_period(const GArray *times, guint stride, gint64 tolerance_divisor)
{
    if (times->len <= MIN_PERIODS * stride)
        return 0;

    const gint64 *times_ns = &g_array_index(times, gint64, 0);
    guint n_gaps = times->len - stride, n_regular = 0;
    g_autofree WeftSortItem *gaps = weft_sort_items_new(n_gaps);

    for (guint i = 0; i < n_gaps; i++)
        gaps[i] = (WeftSortItem){(guint64)MAX(times_ns[i + stride] - times_ns[i], 0)};
    weft_radix_sort(gaps, n_gaps);

    gint64 median_ns = (gint64)gaps[(n_gaps - 1) / 2].key, period_ns = median_ns / stride;

    for (guint i = 0; i < n_gaps; i++)
        n_regular += ABS((gint64)gaps[i].key - median_ns) <= period_ns / tolerance_divisor;

    /* A few even gaps beside a long one are a burst. */
    gboolean is_burst =
        n_regular < MAX_BURST && period_ns < (times_ns[times->len - 1] - times_ns[0]) / 2 / MAX(n_regular + stride, 1);

    return n_regular >= MIN_REGULAR_SHARE * n_gaps && !is_burst ? period_ns : 0;
}

/* Times that come in pairs also keep to a grid of half their period, but far from its points. */
static gboolean
are_spread(const GArray *times, gint64 period_ns)
{
    guint n_near = 0;

    for (guint i = 1; i < times->len; i++)
        n_near += ABS(g_array_index(times, gint64, i) - g_array_index(times, gint64, i - 1) - period_ns) <=
                  period_ns / GRID_TOLERANCE_DIVISOR;
    return n_near >= MIN_REGULAR_SHARE * (times->len - 1);
}

gint64
weft_times_find_period(const GArray *times)
{
    gint64 period_ns = find_period(times, 1, WEFT_PERIOD_TOLERANCE_DIVISOR);

    if (period_ns > 0)
        return period_ns;
    period_ns = find_period(times, GRID_STRIDE, GRID_TOLERANCE_DIVISOR);
    return period_ns > 0 && are_spread(times, period_ns) ? period_ns : 0;
}
