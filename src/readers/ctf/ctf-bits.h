/* ctf-bits.h: numbers at any bit of a packet. Reading may touch up to nine bytes from the first. */
#pragma once

#include <glib.h>
#include <string.h>

static inline guint64
weft_ctf_align(guint64 bit, guint64 align)
{
    return (bit + align - 1) & -align;
}

static inline guint64
weft_ctf_mask(guint bits)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the parsers refuse 0 bits */
    return G_MAXUINT64 >> (64 - bits);
}

static inline guint64
weft_ctf_load(const guint8 *at)
{
    guint64 word;

    memcpy(&word, at, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* @bits is from 1 to 64. */
static inline guint64
weft_ctf_read_bits(const guint8 *data, guint64 bit, guint bits, gboolean is_big_endian)
{
    const guint8 *at = data + bit / 8;
    guint shift = bit % 8;
    guint64 word = weft_ctf_load(at);

    if (is_big_endian) {
        word = GUINT64_SWAP_LE_BE(word) << shift;
        if (G_UNLIKELY(shift + bits > 64))
            word |= (guint64)at[8] >> (8 - shift);
        return word >> (64 - bits);
    }
    word >>= shift;
    if (G_UNLIKELY(shift + bits > 64))
        word |= (guint64)at[8] << (64 - shift);
    return word & weft_ctf_mask(bits);
}

static inline guint64
weft_ctf_extend_sign(guint64 value, guint bits)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the parsers refuse 0 bits */
    guint64 sign = G_GUINT64_CONSTANT(1) << (bits - 1);

    return (value ^ sign) - sign;
}

/* A timestamp gives the low @bits of the clock. If they went down, the clock has wrapped once. */
static inline guint64
weft_ctf_advance_clock(guint64 clock, guint64 low, guint bits)
{
    return clock + ((low - clock) & weft_ctf_mask(bits));
}
