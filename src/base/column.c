#include "column.h"

WeftColumn
weft_column_constant(guint64 value)
{
    static const guint8 nothing[WEFT_COLUMN_SLACK];

    return weft_column_at(nothing, value, value);
}

/* Inlined with a constant @width, this is a plain store a value. */
G_ALWAYS_INLINE static inline void
pack(guint8 *restrict out, const guint64 *restrict values, gsize count, guint64 min, guint width)
{
    for (gsize i = 0; i < count; i++) {
        guint64 word = GUINT64_TO_LE(values[i] - min);

        memcpy(out + i * width, &word, width);
    }
}

gsize
weft_column_pack(guint8 *out, const guint64 *values, gsize count, guint64 min, guint64 max)
{
    guint width = weft_column_width_for(min, max);

    if (width == 1)
        pack(out, values, count, min, 1);
    else if (width == 2)
        pack(out, values, count, min, 2);
    else if (width == 4)
        pack(out, values, count, min, 4);
    else if (width == 8)
        pack(out, values, count, min, 8);
    return count * width;
}

gsize
weft_column_lower_bound(const WeftColumn *self, gsize low, gsize high, gint64 value)
{
    while (low < high) {
        gsize middle = low + (high - low) / 2;

        if (weft_column_get_signed(self, middle) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
