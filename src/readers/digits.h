/* digits.h: decimal numbers of known length, eight digits at a time. A loop's end would be mispredicted. */
#pragma once

#include <glib.h>

/* @length is from 1 to 8. */
static inline gboolean
weft_digits_read_few(const char *text, gsize length, guint64 *value)
{
    const guint64 ones = G_MAXUINT64 / 0xff, zeros = ones * '0';
    const guchar *bytes = (const guchar *)text;
    guint32 first, last;
    guint64 word;

    if (length >= 4) {
        memcpy(&first, text, 4);
        memcpy(&last, text + length - 4, 4);
        word = GUINT32_FROM_LE(first) | (guint64)GUINT32_FROM_LE(last) << 8 * (length - 4);
    } else {
        word =
            bytes[0] | (guint64)bytes[length / 2] << 8 * (length / 2) | (guint64)bytes[length - 1] << 8 * (length - 1);
    }
    word = (word ^ zeros) << 8 * (8 - length);
    if (((word | (word + ones * 6)) & ones * 0xf0) != 0)
        return FALSE;
    word = (word * 10 + (word >> 8)) & G_GUINT64_CONSTANT(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & G_GUINT64_CONSTANT(0x0000ffff0000ffff);
    *value = (word * 10000 + (word >> 32)) & G_MAXUINT32;
    return TRUE;
}

/* FALSE unless @text is 1 to 19 digits and nothing else. */
static inline gboolean
weft_digits_read(const char *text, gsize length, guint64 *value)
{
    gsize done = (length - 1) % 8 + 1;

    if (length == 0 || length > 19 || !weft_digits_read_few(text, done, value))
        return FALSE;
    for (guint64 more; done < length; done += 8) {
        if (!weft_digits_read_few(text + done, 8, &more))
            return FALSE;
        *value = *value * 100000000 + more;
    }
    return TRUE;
}
