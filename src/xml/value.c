#include "value.h"

#include <math.h>
#include <stdlib.h>

#define MAX_DOUBLE_DIGITS 17

static gint64
saturate(double real, gint64 min, gint64 max)
{
    return isnan(real) ? 0 : real <= (double)min ? min : real >= (double)max ? max : (gint64)real;
}

WeftXmlValue
weft_xml_convert_number(WeftXmlValue number, WeftXmlKind kind)
{
    gboolean is_real = number.kind == WEFT_XML_DOUBLE;

    if (kind == WEFT_XML_DOUBLE)
        return is_real ? number : weft_xml_double((double)number.integer);
    if (kind == WEFT_XML_INT)
        return weft_xml_value_of(kind, is_real ? saturate(number.real, G_MININT32, G_MAXINT32) : (gint32)number.bits);
    return weft_xml_value_of(kind, is_real ? saturate(number.real, G_MININT64, G_MAXINT64) : number.integer);
}

static gboolean
parse_integer(const char *text, gint64 *integer)
{
    gboolean is_negative = text[0] == '-';
    const char *digit = text + (is_negative || text[0] == '+');

    *integer = 0;
    do {
        if (!g_ascii_isdigit(*digit) || __builtin_mul_overflow(*integer, 10, integer) ||
            __builtin_add_overflow(*integer, is_negative ? '0' - *digit : *digit - '0', integer))
            return FALSE;
    } while (*++digit != '\0');
    return TRUE;
}

/* Java's way: blanks around it and a suffix such as "f" are allowed, and the two words have one spelling. */
static gboolean
parse_double(const char *text, double *real)
{
    char *end = NULL;

    text += strspn(text, " \t\r\n");

    const char *body = text + (text[0] == '-' || text[0] == '+');

    if (g_ascii_isalpha(body[0]) && !g_str_has_prefix(body, "NaN") && !g_str_has_prefix(body, "Infinity"))
        return FALSE;
    if (g_ascii_strncasecmp(body, "0x", 2) == 0 && strpbrk(body, "pP") == NULL)
        return FALSE;
    *real = g_ascii_strtod(text, &end);
    if (end == text)
        return FALSE;
    end += *end != '\0' && strchr("fFdD", *end) != NULL;
    return end[strspn(end, " \t\r\n")] == '\0';
}

gboolean
weft_xml_parse_number(const char *text, WeftXmlKind kind, WeftXmlValue *number)
{
    *number = weft_xml_value_of(kind, 0);
    if (kind == WEFT_XML_DOUBLE)
        return parse_double(text, &number->real);
    return parse_integer(text, &number->integer) && (kind == WEFT_XML_LONG || number->integer == (gint32)number->bits);
}

gboolean
weft_xml_is_integer_text(const char *text, gint64 *integer)
{
    const char *first = text + (text[0] == '-');

    return g_ascii_isdigit(*first) && (*first != '0' || text[1] == '\0') && parse_integer(text, integer);
}

int
weft_xml_find_digits(double real, char digits[WEFT_XML_NUMBER_TEXT_SIZE])
{
    char text[WEFT_XML_NUMBER_TEXT_SIZE], format[8];
    gsize length = 0;
    const char *cursor = text;

    for (int n_decimals = 0; n_decimals < MAX_DOUBLE_DIGITS; n_decimals++) {
        g_snprintf(format, sizeof format, "%%.%de", n_decimals);
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, real), NULL) == real)
            break;
    }
    for (; *cursor != 'e'; cursor++) {
        if (*cursor != '.')
            digits[length++] = *cursor;
    }
    digits[length] = '\0';
    return (int)strtol(cursor + 1, NULL, 10);
}

static const char *
format_double(double real, char buffer[WEFT_XML_NUMBER_TEXT_SIZE])
{
    const char *sign = signbit(real) ? "-" : "";
    char digits[WEFT_XML_NUMBER_TEXT_SIZE] = "0";

    if (!isfinite(real))
        return isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity";

    int power = real != 0 ? weft_xml_find_digits(fabs(real), digits) : 0;
    int length = (int)strlen(digits);
    const gulong size = WEFT_XML_NUMBER_TEXT_SIZE;

    if (power < -3 || power >= 7)
        g_snprintf(buffer, size, "%s%c.%sE%d", sign, digits[0], length > 1 ? digits + 1 : "0", power);
    else if (power < 0)
        g_snprintf(buffer, size, "%s0.%.*s%s", sign, -power - 1, "00", digits);
    else if (length > power + 1)
        g_snprintf(buffer, size, "%s%.*s.%s", sign, power + 1, digits, digits + power + 1);
    else
        g_snprintf(buffer, size, "%s%s%.*s.0", sign, digits, power + 1 - length, "000000");
    return buffer;
}

const char *
weft_xml_format(WeftXmlValue value, char buffer[WEFT_XML_NUMBER_TEXT_SIZE])
{
    if (value.kind == WEFT_XML_DOUBLE)
        return format_double(value.real, buffer);
    if (!weft_xml_is_integer(value))
        return "null";

    char *start = buffer + WEFT_XML_NUMBER_TEXT_SIZE - 1;
    guint64 rest = value.integer < 0 ? -value.bits : value.bits;

    *start = '\0';
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    if (value.integer < 0)
        *--start = '-';
    return start;
}

/* Bytes order as code points do. Only U+E000 to U+FFFF must move, to after the characters that take two units. */
static int
rank_byte(guint8 byte)
{
    return byte == 0xee || byte == 0xef ? byte + 0x100 : byte;
}

int
weft_xml_compare_texts(const char *a, const char *b)
{
    for (; *a == *b && *a != '\0'; a++)
        b++;
    return rank_byte((guint8)*a) - rank_byte((guint8)*b);
}
