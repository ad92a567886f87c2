/* radix-sort.h: a stable sort of millions of numbers, each with a tag that goes along. */
#pragma once

#include <glib.h>

typedef struct __attribute__((packed, aligned(4))) {
    guint64 key;
    guint32 tag;
} WeftSortItem;

/* Room for @count, to be freed with g_free(). */
WeftSortItem *weft_sort_items_new(gsize count);

/* Rising. The cost follows the bits in which keys differ. */
void weft_radix_sort(WeftSortItem *items, gsize count);

static inline guint64
weft_sort_key_of_signed(gint64 number)
{
    return (guint64)number ^ G_GUINT64_CONSTANT(1) << 63;
}
