/* value-list.h: the values of a column before it is narrowed. Starts zeroed, and keeps its memory when emptied. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 *values;
    gsize count;
    gsize capacity;
} WeftValueList;

/* Room for @count values in all. Those that it has stay. */
static inline guint64 *
weft_value_list_reserve(WeftValueList *self, gsize count)
{
    if (G_UNLIKELY(count > self->capacity || self->values == NULL)) {
        self->capacity = MAX(count, MAX(2 * self->capacity, 8));
        self->values = g_renew(guint64, self->values, self->capacity);
    }
    return self->values;
}

static inline void
weft_value_list_add(WeftValueList *self, guint64 value)
{
    weft_value_list_reserve(self, self->count + 1)[self->count] = value;
    self->count++;
}

static inline void
weft_value_list_free_all(WeftValueList *lists, gsize n_lists)
{
    for (gsize i = 0; i < n_lists; i++)
        g_free(lists[i].values);
    g_free(lists);
}

/* What the column of a WEFT_FIELD_FLOAT holds. */
static inline guint64
weft_bits_of_double(double value)
{
    union {
        double value;
        guint64 bits;
    } both = {value};

    return both.bits;
}
