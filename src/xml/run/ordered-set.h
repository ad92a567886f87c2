/* ordered-set.h: items in order of two numbers, with their links inside them. A set is a pointer to its root. */
#pragma once

#include <glib.h>

typedef struct WeftOrdered WeftOrdered;

/* No two items of a set have the same @order. */
struct WeftOrdered {
    guint64 key;
    guint64 order;
    WeftOrdered *left, *right;
};

void weft_ordered_insert(WeftOrdered **set, WeftOrdered *item);
void weft_ordered_remove(WeftOrdered **set, WeftOrdered *item);

/* These give NULL if there is none. */
WeftOrdered *weft_ordered_get_first(WeftOrdered *set);
WeftOrdered *weft_ordered_find_after(WeftOrdered *set, guint64 key, guint64 order); /* with that same key */

/* A key that sorts as the signed @number does. */
static inline guint64
weft_ordered_key_of(gint64 number)
{
    return (guint64)number ^ (guint64)G_MININT64;
}
