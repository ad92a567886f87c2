/* bitmap-scan.h: the inner loops, from columns to bitmaps. They use AVX2 and BMI2 where the processor has them.
 *
 * A bitmap has a bit a row, the first row in the lowest bit. Bits past the last row are zero. */
#pragma once

#include "column.h"

static inline gsize
weft_bitmap_n_words(gsize n_rows)
{
    return (n_rows + 63) / 64;
}

static inline gboolean
weft_bitmap_get(const guint64 *bits, gsize row)
{
    return (bits[row / 64] >> (row % 64) & 1) != 0;
}

/* Marks the rows whose distance from the column's minimum is from @low to @high, which fit its width. */
void weft_bitmap_mark_range(guint64 *bits, const WeftColumn *column, gsize n_rows, guint64 low, guint64 high);

/* Marks the rows whose distance from the column's minimum has a 1 in @table. That has at least 256 entries. */
void weft_bitmap_mark_listed(guint64 *bits, const WeftColumn *column, gsize n_rows, const guint8 *table);

/* The rows of each part follow each other in @packed from the bit that its element of @starts gives, and a spare word
 * ends it. These mark the same rows in the order of @parts: for one part, or for all, which uses up @starts. */
void weft_bitmap_spread_one(guint64 *bits, const WeftColumn *parts, gsize n_rows, const guint64 *packed, guint part,
                            const guint32 *starts);
void weft_bitmap_spread_all(guint64 *bits, const WeftColumn *parts, gsize n_rows, const guint64 *packed,
                            guint32 *starts);

/* Up to how many parts are quicker to spread one by one. */
guint weft_bitmap_get_spread_limit(const WeftColumn *parts);

/* For tests and benchmarks, while nothing scans: whether to use vector instructions where there are any. */
void weft_bitmap_allow_vectors(gboolean is_allowed);
