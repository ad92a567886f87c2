#include "column.h"

WeftColumn
weft_column_constant(guint64 value)
{
    static const guint8 nothing[WEFT_COLUMN_SLACK];

    return weft_column_at(nothing, value, value);
}

gsize
weft_column_pack(guint8 *restrict out, const guint64 *restrict values, gsize count, guint64 min, guint64 max)
{
    gsize width = weft_column_width_for(min, max);

    if (width == 0)
        return 0;

    /* Each value is one store of a word, whose spare bytes the next overwrites. Only the last few are cut to size. */
    gsize n_whole = count - MIN(count, 7 / width);

#pragma GCC unroll 4
    for (gsize i = 0; i < n_whole; i++)
        memcpy(out + i * width, &(guint64){GUINT64_TO_LE(values[i] - min)}, sizeof(guint64));
    for (gsize i = n_whole; i < count; i++)
        memcpy(out + i * width, &(guint64){GUINT64_TO_LE(values[i] - min)}, width);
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
