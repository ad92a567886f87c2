#include "radix-sort.h"

#include <string.h>
#include <sys/mman.h>

#define MAX_DIGIT_BITS 12
#define HUGE_PAGE_SIZE (2 << 20)

/* In small pages, faults and misses of the TLB would take a third of the time. */
WeftSortItem *
weft_sort_items_new(gsize count)
{
    WeftSortItem *items = g_new(WeftSortItem, count);
    gsize size = count * sizeof *items, skipped = -GPOINTER_TO_SIZE(items) % HUGE_PAGE_SIZE;

    if (size >= skipped + HUGE_PAGE_SIZE)
        madvise((guint8 *)items + skipped, (size - skipped) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    return items;
}

typedef struct {
    guint64 least;
    guint shift, bits;
} Digit;

/* @counts are those of @digit, and become those of the next, which saves reading the items twice. */
static void
scatter(const WeftSortItem *restrict from, WeftSortItem *restrict to, gsize count, Digit digit, gsize *counts)
{
    gsize places[1 << MAX_DIGIT_BITS] = {0}, mask = ((gsize)1 << digit.bits) - 1;

    for (gsize value = 0, place = 0; value <= mask; counts[value++] = 0) {
        places[value] = place;
        place += counts[value];
    }
    for (gsize i = 0; i < count; i++) {
        guint64 rest = (from[i].key - digit.least) >> digit.shift;
        WeftSortItem *target = &to[places[rest & mask]++];

        __builtin_prefetch((guint8 *)target + 64, 1);
        *target = from[i];
        counts[rest >> digit.bits & mask]++;
    }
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

    g_autofree WeftSortItem *spare = weft_sort_items_new(count);
    guint n_bits = g_bit_storage(most - least), n_passes = (n_bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
    Digit digit = {least, 0, (n_bits + n_passes - 1) / n_passes};
    gsize counts[1 << MAX_DIGIT_BITS] = {0};
    gboolean is_in_spare = FALSE;

    for (gsize i = 0; i < count; i++)
        counts[(items[i].key - least) & ((1u << digit.bits) - 1)]++;
    for (; digit.shift < n_bits; digit.shift += digit.bits) {
        scatter(is_in_spare ? spare : items, is_in_spare ? items : spare, count, digit, counts);
        is_in_spare = !is_in_spare;
    }
    if (is_in_spare)
        memcpy(items, spare, count * sizeof *items);
}
