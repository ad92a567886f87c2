/* scanning.h: steps over terminated text. Each returns the place after what it read, or NULL if that is not there. */
#pragma once

#include <glib.h>

static inline gboolean
weft_is_digit(char c)
{
    return (guint)(c - '0') < 10;
}

static inline const char *
weft_scan_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static inline const char *
weft_scan_word(const char *at)
{
    while (*at != ' ' && *at != '\0')
        at++;
    return at;
}

static inline const char *
weft_scan_literal(const char *at, const char *literal)
{
    while (*literal != '\0') {
        if (*at++ != *literal++)
            return NULL;
    }
    return at;
}

/* A name in C. */
static inline const char *
weft_scan_identifier(const char *at)
{
    if (!g_ascii_isalpha(*at) && *at != '_')
        return NULL;
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at;
}

static inline const char *
weft_scan_decimal(const char *at, guint64 *value)
{
    guint64 sum = 0;

    if (!weft_is_digit(*at))
        return NULL;
    for (; weft_is_digit(*at); at++) {
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, (guint)(*at - '0'), &sum))
            return NULL;
    }
    *value = sum;
    return at;
}

/* With or without "0x". */
static inline const char *
weft_scan_hexadecimal(const char *at, guint64 *value)
{
    const char *start = at + (at[0] == '0' && at[1] == 'x' ? 2 : 0);
    guint64 sum = 0;

    for (at = start; g_ascii_isxdigit(*at); at++)
        sum = sum << 4 | (guint)((*at & 15) + (*at > '9' ? 9 : 0));
    *value = sum;
    return at > start && at - start <= 16 ? at : NULL;
}

/* Decimal with or without a minus, or hexadecimal with "0x". */
static inline const char *
weft_scan_integer(const char *at, guint64 *value)
{
    if (at[0] == '0' && at[1] == 'x')
        return weft_scan_hexadecimal(at, value);

    const char *end = weft_scan_decimal(at + (*at == '-'), value);

    if (end != NULL && *at == '-')
        *value = -*value;
    return end;
}

/* "12.5" of a unit of @unit_ns, which is a power of ten. */
static inline const char *
weft_scan_time(const char *at, gint64 unit_ns, gint64 *time_ns)
{
    guint64 whole = 0;

    at = weft_scan_decimal(at, &whole);
    if (at == NULL || __builtin_mul_overflow(whole, unit_ns, time_ns) || *time_ns > G_MAXINT64 / 4)
        return NULL;
    if (*at == '.') {
        gint64 fraction = 0;
        gint64 scale = 1;

        for (at++; weft_is_digit(*at) && scale < unit_ns; at++, scale *= 10)
            fraction = 10 * fraction + (*at - '0');
        for (; scale < unit_ns; scale *= 10)
            fraction *= 10;
        while (weft_is_digit(*at))
            at++;
        *time_ns += fraction;
    }
    return at;
}
