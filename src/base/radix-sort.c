#include "radix-sort.h"

#include <string.h>

#define DIGIT_BITS 11
#define DIGIT_MASK ((1u << DIGIT_BITS) - 1)

static void
scatter(const WeftSortItem *restrict from, WeftSortItem *restrict to, gsize count, guint64 least, guint shift)
{
    gsize places[DIGIT_MASK + 2] = {0};

    for (gsize i = 0; i < count; i++)
        places[((from[i].key - least) >> shift & DIGIT_MASK) + 1]++;
    for (guint digit = 0; digit < DIGIT_MASK; digit++)
        places[digit + 1] += places[digit];
    for (gsize i = 0; i < count; i++)
        to[places[(from[i].key - least) >> shift & DIGIT_MASK]++] = from[i];
}

void
weft_radix_sort(WeftSortItem *items, gsize count)
{
    guint64 least = G_MAXUINT64, most = 0;
    gboolean is_sorted = TRUE;

    for (gsize i = 0; i < count; i++) {
        is_sorted &= items[i].key >= most;
        least = MIN(least, items[i].key);
        most = MAX(most, items[i].key);
    }
    if (is_sorted)
        return;

    g_autofree WeftSortItem *spare = g_new(WeftSortItem, count);
    gboolean is_in_spare = FALSE;

    for (guint shift = 0; shift < 64 && (most - least) >> shift != 0; shift += DIGIT_BITS) {
        scatter(is_in_spare ? spare : items, is_in_spare ? items : spare, count, least, shift);
        is_in_spare = !is_in_spare;
    }
    if (is_in_spare)
        memcpy(items, spare, count * sizeof *items);
}
