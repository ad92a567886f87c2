#include "json-value.h"

#include <stdlib.h>
#include <string.h>

#define MAX_EXPONENT 400
#define MAX_SAFE_DIGITS 18 /* and one more if the first is no 9 */

static inline const char *
skip_digits(const char *text)
{
    while ((guchar)(*text - '0') < 10)
        text++;
    return text;
}

/* The usual number: digits, and no more after a point than @power, which are too few to overflow. */
static inline gboolean
scale_plain(const char *text, int power, gint64 *value)
{
    const char *at = text;
    guint64 sum = 0;

    for (; (guchar)(*at - '0') < 10; at++)
        sum = 10 * sum + (guchar)(*at - '0');
    if (at == text || power < 0 || at - text + power > MAX_SAFE_DIGITS + (*text < '9'))
        return FALSE;
    for (at += *at == '.'; power > 0; power--)
        sum = 10 * sum + ((guchar)(*at - '0') < 10 ? (guchar)(*at++ - '0') : 0);
    if (*at == '\0')
        *value = (gint64)sum;
    return *at == '\0';
}

gboolean
weft_json_to_scaled(const WeftJson *self, int power, gint64 *value)
{
    const char *text = weft_json_get_text(self);

    if (scale_plain(text, power, value))
        return TRUE;

    const char *digit = text + (*text == '-');
    const char *point = skip_digits(digit);
    const char *end = *point == '.' ? skip_digits(point + 1) : point;
    char *rest = (char *)end;
    long exponent = (*end | 0x20) == 'e' ? strtol(end + 1, &rest, 10) : 0;
    gint64 sum = 0;

    if (point == digit || *rest != '\0')
        return FALSE;

    gint64 n_whole = point - digit + power + CLAMP(exponent, -MAX_EXPONENT, MAX_EXPONENT);

    for (gint64 i = 0; i < n_whole; i++) {
        digit += digit == point && digit < end;
        if (__builtin_mul_overflow(sum, 10, &sum) || (digit < end && __builtin_add_overflow(sum, *digit++ - '0', &sum)))
            return FALSE;
    }
    digit += digit == point && digit < end;
    if (n_whole >= 0 && digit < end && *digit >= '5' && __builtin_add_overflow(sum, 1, &sum))
        return FALSE;
    *value = *text == '-' ? -sum : sum;
    return TRUE;
}

gboolean
weft_json_to_integer(const WeftJson *self, gint64 *value)
{
    const char *text = weft_json_get_text(self);

    return *skip_digits(text + (*text == '-')) == '\0' && weft_json_to_scaled(self, 0, value);
}

gboolean
weft_json_to_double(const WeftJson *self, double *value)
{
    const char *text = weft_json_get_text(self);
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);

    if (end == text || *end != '\0')
        return FALSE;
    *value = number;
    return TRUE;
}

/* Appends @length bytes as a JSON string, with its quotes. */
static void
append_quoted(const char *text, gsize length, GString *out)
{
    const char *end = text + length;

    g_string_append_c(out, '"');
    while (text < end) {
        const char *plain = text;

        while (text < end && (guchar)*text >= ' ' && *text != '"' && *text != '\\')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (text == end)
            break;
        if ((guchar)*text >= ' ' || *text == '\n')
            g_string_append_len(out, (char[]){'\\', *text == '\n' ? 'n' : *text}, 2);
        else
            g_string_append_printf(out, "\\u%04x", (guint)*text);
        text++;
    }
    g_string_append_c(out, '"');
}

void
weft_json_append(const WeftJson *self, GString *out)
{
    if (self == NULL || self->kind == WEFT_JSON_NULL) {
        g_string_append(out, "null");
    } else if (self->kind == WEFT_JSON_STRING) {
        append_quoted(self->text, strlen(self->text), out);
    } else if (self->kind != WEFT_JSON_ARRAY && self->kind != WEFT_JSON_OBJECT) {
        g_string_append(out, self->text);
    } else {
        g_string_append_c(out, self->kind == WEFT_JSON_OBJECT ? '{' : '[');
        for (const WeftJson *child = self->first; child != NULL; child = child->next) {
            if (self->kind == WEFT_JSON_OBJECT) {
                append_quoted(child->key, strlen(child->key), out);
                g_string_append_c(out, ':');
            }
            weft_json_append(child, out);
            if (child->next != NULL)
                g_string_append_c(out, ',');
        }
        g_string_append_c(out, self->kind == WEFT_JSON_OBJECT ? '}' : ']');
    }
}
