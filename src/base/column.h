/* column.h: integers stored as their distance from the smallest, in as few bytes as that needs. */
#pragma once

#include <glib.h>
#include <string.h>

/* Values are read and written eight bytes at a time, so this many bytes must be addressable after the last one. */
#define WEFT_COLUMN_SLACK 8

/* A signed column holds two's complement; @min and @max are then to be read as signed. */
typedef struct {
    const guint8 *data; /* little-endian; readable even when @width is 0 */
    guint64 min;
    guint64 max;
    guint64 mask;
    guint width; /* from 0 (all values equal) to 8 */
} WeftColumn;

static inline guint
weft_column_width_for(guint64 min, guint64 max)
{
    guint64 spread = max - min;

    return spread == 0 ? 0 : 8 - (guint)__builtin_clzll(spread) / 8;
}

static inline WeftColumn
weft_column_at(const guint8 *data, guint64 min, guint64 max)
{
    guint width = weft_column_width_for(min, max);

    return (WeftColumn){data, min, max, width == 8 ? G_MAXUINT64 : (G_GUINT64_CONSTANT(1) << (8 * width)) - 1, width};
}

static inline guint64
weft_column_get(const WeftColumn *self, gsize row)
{
    guint64 word;

    memcpy(&word, self->data + row * self->width, sizeof word);
    return self->min + (GUINT64_FROM_LE(word) & self->mask);
}

static inline gint64
weft_column_get_signed(const WeftColumn *self, gsize row)
{
    return (gint64)weft_column_get(self, row);
}

/* A column that reads @value in every row. */
WeftColumn weft_column_constant(guint64 value);

/* Writes @values, all within @min and @max, to @out. Returns their size in bytes. */
gsize weft_column_pack(guint8 *out, const guint64 *values, gsize count, guint64 min, guint64 max);

/* In signed values that never fall: the first row in [@low, @high) that is at least @value, else @high. */
gsize weft_column_lower_bound(const WeftColumn *self, gsize low, gsize high, gint64 value);
