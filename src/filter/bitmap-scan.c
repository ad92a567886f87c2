#include "bitmap-scan.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

/* Calls an inline function with a width that the compiler knows, so that each gets its own loop. */
#define WITH_WIDTH(width, function, ...)                                                                               \
    ((width) == 1   ? function(1, __VA_ARGS__)                                                                         \
     : (width) == 2 ? function(2, __VA_ARGS__)                                                                         \
     : (width) == 3 ? function(3, __VA_ARGS__)                                                                         \
     : (width) == 4 ? function(4, __VA_ARGS__)                                                                         \
     : (width) == 5 ? function(5, __VA_ARGS__)                                                                         \
     : (width) == 6 ? function(6, __VA_ARGS__)                                                                         \
     : (width) == 7 ? function(7, __VA_ARGS__)                                                                         \
     : (width) == 8 ? function(8, __VA_ARGS__)                                                                         \
                    : function(0, __VA_ARGS__))

static gboolean are_vectors_allowed = TRUE;

INLINE guint64
load(guint width, const guint8 *data, gsize row)
{
    guint64 word;

    memcpy(&word, data + row * width, sizeof word);
    return width == 8 ? GUINT64_FROM_LE(word) : GUINT64_FROM_LE(word) & ~(G_MAXUINT64 << 8 * width);
}

INLINE void
mark_range(guint width, guint64 *bits, const guint8 *data, gsize first, gsize end, guint64 low, guint64 high)
{
    for (; first < end; first += 64) {
        guint64 word = 0;

        for (gsize row = MIN(first + 64, end); row > first; row--)
            word = 2 * word + (load(width, data, row - 1) - low <= high - low);
        bits[first / 64] |= word;
    }
}

INLINE void
mark_listed(guint width, guint64 *bits, const guint8 *data, gsize first, gsize end, const guint8 *table)
{
    for (; first < end; first += 64) {
        guint64 word = 0;

        for (gsize row = MIN(first + 64, end); row > first; row--)
            word = 2 * word + table[load(width, data, row - 1)];
        bits[first / 64] |= word;
    }
}

INLINE void
spread_all(guint width, guint64 *bits, const WeftColumn *parts, gsize n_rows, const guint64 *packed, guint32 *starts)
{
    const guint8 *data = parts->data;
    guint32 *next = starts + parts->min;

    for (gsize first = 0; first < n_rows; first += 64) {
        gsize count = MIN(64, n_rows - first);
        guint64 word = 0;

        for (gsize i = 0; i < count; i++) {
            guint32 bit = next[load(width, data, first + i)]++;

            word = word >> 1 | packed[bit / 64] >> (bit % 64) << 63;
        }
        bits[first / 64] |= word >> (64 - count);
    }
}

#ifdef __x86_64__

#define VECTOR __attribute__((target("avx2,bmi2,popcnt")))

static gboolean
has_vectors(void)
{
    return are_vectors_allowed && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

INLINE VECTOR __m256i
broadcast(guint width, guint64 value)
{
    return width == 1   ? _mm256_set1_epi8((char)value)
           : width == 2 ? _mm256_set1_epi16((short)value)
           : width == 4 ? _mm256_set1_epi32((int)value)
                        : _mm256_set1_epi64x((long long)value);
}

/* The width of the lanes that values are compared in. */
INLINE guint
round_width(guint width)
{
    return width > 4 ? 8 : width == 3 ? 4 : MAX(width, 1);
}

/* The shuffle that pads values of @width with zeros to fill their lanes. */
INLINE VECTOR __m256i
make_padding(guint width)
{
    guint lane = round_width(width);
    guint8 order[32];

    for (guint i = 0; i < sizeof order; i++)
        order[i] = (guint8)(i % lane < width ? i % 16 / lane * width + i % lane : 0x80);
    return _mm256_loadu_si256((const __m256i *)order);
}

/* Reads less than WEFT_COLUMN_SLACK bytes too many. */
INLINE VECTOR __m256i
load_lanes(guint width, const guint8 *data, __m256i padding)
{
    if (width == round_width(width))
        return _mm256_loadu_si256((const __m256i *)data);

    const guint8 *half = data + (gsize)16 / round_width(width) * width;

    return _mm256_shuffle_epi8(_mm256_loadu2_m128i((const __m128i *)half, (const __m128i *)data), padding);
}

/* A bit for each of @values that, less @base, is above @limit as a signed number. */
INLINE VECTOR guint32
find_above(guint width, __m256i values, __m256i base, __m256i limit)
{
    if (width == 1)
        return (guint32)_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_sub_epi8(values, base), limit));
    if (width == 2) {
        __m256i above = _mm256_cmpgt_epi16(_mm256_sub_epi16(values, base), limit);

        return (guint32)_mm_movemask_epi8(
            _mm_packs_epi16(_mm256_castsi256_si128(above), _mm256_extracti128_si256(above, 1)));
    }
    if (width == 4)
        return (guint32)_mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(_mm256_sub_epi32(values, base), limit));
    return (guint32)_mm256_movemask_pd((__m256d)_mm256_cmpgt_epi64(_mm256_sub_epi64(values, base), limit));
}

/* There are only signed comparisons; flipping the top bits makes them unsigned. */
INLINE VECTOR void
mark_range_wide(guint width, guint64 *bits, const guint8 *data, gsize n_words, guint64 low, guint64 high)
{
    guint size = round_width(width);
    __m256i padding = make_padding(width);
    guint64 top = G_GUINT64_CONSTANT(1) << (8 * size - 1);
    __m256i base = broadcast(size, low ^ top);
    __m256i limit = broadcast(size, (high - low) ^ top);

    for (gsize i = 0; i < n_words; i++) {
        guint64 outside = 0;

#pragma GCC unroll 16
        for (guint j = 0; j < 2 * size; j++, data += (gsize)32 / size * width)
            outside |= (guint64)find_above(size, load_lanes(width, data, padding), base, limit) << (j * 32 / size);
        bits[i] |= ~outside;
    }
}

static VECTOR void
mark_range_vector(guint64 *bits, const WeftColumn *column, gsize n_words, guint64 low, guint64 high)
{
    WITH_WIDTH(column->width, mark_range_wide, bits, column->data, n_words, low, high);
}

/* The table becomes 32 bytes of bits, which byte shuffles look up by a value's top five bits. */
static VECTOR void
mark_listed_vector(guint64 *bits, const guint8 *data, gsize n_words, const guint8 *table)
{
    guint32 packed[8];

    for (gsize i = 0; i < G_N_ELEMENTS(packed); i++)
        packed[i] = (guint32)_mm256_movemask_epi8(_mm256_slli_epi16(_mm256_loadu_si256((const __m256i *)table + i), 7));

    __m256i lower = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)packed));
    __m256i upper = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)packed + 1));
    __m256i powers = broadcast(8, G_GUINT64_CONSTANT(0x8040201008040201));

    for (gsize i = 0; i < 2 * n_words; i++) {
        __m256i values = _mm256_loadu_si256((const __m256i *)data + i);
        __m256i index = _mm256_and_si256(_mm256_srli_epi16(values, 3), broadcast(1, 15));
        __m256i byte = _mm256_blendv_epi8(_mm256_shuffle_epi8(lower, index), _mm256_shuffle_epi8(upper, index), values);
        __m256i bit = _mm256_shuffle_epi8(powers, _mm256_and_si256(values, broadcast(1, 7)));
        guint32 found = (guint32)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(byte, bit), bit));

        bits[i / 2] |= (guint64)found << (i % 2 * 32);
    }
}

/* Returns the bit of @packed that comes next. */
static VECTOR gsize
spread_one_vector(guint64 *bits, const guint8 *data, gsize n_words, const guint64 *packed, guint64 part, gsize next)
{
    __m256i wanted = broadcast(1, part);

    for (gsize i = 0; i < n_words; i++) {
        const __m256i *values = (const __m256i *)data + 2 * i;
        guint64 low = (guint32)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(values), wanted));
        guint64 high = (guint32)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(values + 1), wanted));
        guint64 rows = high << 32 | low;
        guint64 window = packed[next / 64] >> (next % 64) | packed[next / 64 + 1] << 1 << (63 - next % 64);

        bits[i] |= _pdep_u64(window, rows);
        next += (gsize)__builtin_popcountll(rows);
    }
    return next;
}

#endif

void
weft_bitmap_mark_range(guint64 *bits, const WeftColumn *column, gsize n_rows, guint64 low, guint64 high)
{
    gsize n_done = 0;

#ifdef __x86_64__
    if (column->width > 0 && has_vectors()) {
        mark_range_vector(bits, column, n_rows / 64, low, high);
        n_done = n_rows / 64 * 64;
    }
#endif
    WITH_WIDTH(column->width, mark_range, bits, column->data, n_done, n_rows, low, high);
}

void
weft_bitmap_mark_listed(guint64 *bits, const WeftColumn *column, gsize n_rows, const guint8 *table)
{
    gsize n_done = 0;

#ifdef __x86_64__
    if (column->width == 1 && has_vectors()) {
        mark_listed_vector(bits, column->data, n_rows / 64, table);
        n_done = n_rows / 64 * 64;
    }
#endif
    WITH_WIDTH(column->width, mark_listed, bits, column->data, n_done, n_rows, table);
}

void
weft_bitmap_spread_one(guint64 *bits, const WeftColumn *parts, gsize n_rows, const guint64 *packed, guint part,
                       const guint32 *starts)
{
    gsize next = starts[part];
    gsize row = 0;

#ifdef __x86_64__
    if (parts->width == 1 && has_vectors()) {
        next = spread_one_vector(bits, parts->data, n_rows / 64, packed, part - parts->min, next);
        row = n_rows / 64 * 64;
    }
#endif
    for (; row < n_rows; row++) {
        if (weft_column_get(parts, row) == part)
            bits[row / 64] |= (guint64)weft_bitmap_get(packed, next++) << (row % 64);
    }
}

void
weft_bitmap_spread_all(guint64 *bits, const WeftColumn *parts, gsize n_rows, const guint64 *packed, guint32 *starts)
{
    WITH_WIDTH(parts->width, spread_all, bits, parts, n_rows, packed, starts);
}

guint
weft_bitmap_get_spread_limit(G_GNUC_UNUSED const WeftColumn *parts)
{
#ifdef __x86_64__
    if (parts->width == 1 && has_vectors())
        return 24;
#endif
    return 0;
}

void
weft_bitmap_allow_vectors(gboolean is_allowed)
{
    are_vectors_allowed = is_allowed;
}
