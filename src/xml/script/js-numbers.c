/* The functions that make, round and print numbers. */
#include "js-tree.h"

#include <math.h>

#define MAX_RADIX 36
#define MAX_FIXED_DIGITS 20
#define MAX_FRACTION_DIGITS 52

#define FUNCTION(name)                                                                                                 \
    static WeftJsValue name(WeftJs *js, G_GNUC_UNUSED WeftJsValue self, const WeftJsValue *arguments,                  \
                            G_GNUC_UNUSED guint count)

static const char digit_characters[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static WeftJsValue
format_in_radix(WeftJs *js, WeftJsValue number, guint radix)
{
    char text[2 + 64 + 1 + MAX_FRACTION_DIGITS + 1] = {0};
    char *start = text + 2 + 64, *end = start;
    double real = weft_js_to_real(js, number), fraction = fabs(real - trunc(real));

    if (number.kind == WEFT_JS_REAL && !(fabs(real) < (double)G_MAXUINT64))
        return weft_js_to_string(js, number);

    guint64 whole = number.kind == WEFT_JS_REAL ? (guint64)fabs(real)
                    : number.integer < 0        ? -(guint64)number.integer
                                                : (guint64)number.integer;

    do {
        *--start = digit_characters[whole % radix];
        whole /= radix;
    } while (whole != 0);
    if (real < 0)
        *--start = '-';
    if (fraction > 0)
        *end++ = '.';
    for (guint i = 0; fraction > 0 && i < MAX_FRACTION_DIGITS; i++) {
        double digit = 0;

        fraction = modf(fraction * radix, &digit);
        *end++ = digit_characters[(guint)digit];
    }
    return weft_js_copy(js, start);
}

static gboolean
is_number(WeftJsValue value)
{
    return value.kind == WEFT_JS_INTEGER || value.kind == WEFT_JS_REAL;
}

FUNCTION(to_string)
{
    guint32 radix = arguments[0].kind == WEFT_JS_UNDEFINED ? 10 : weft_js_to_bits(js, arguments[0]);

    if (!is_number(self) || radix == 10)
        return weft_js_to_string(js, self);
    if (radix < 2 || radix > MAX_RADIX)
        return weft_js_fail(js, WEFT_XML_SCRIPT_BAD_OPERAND);
    return format_in_radix(js, self, radix);
}

FUNCTION(to_fixed)
{
    guint32 n_digits = weft_js_to_bits(js, arguments[0]);
    char format[8], text[64];

    if (!is_number(self) || n_digits > MAX_FIXED_DIGITS)
        return weft_js_fail(js, WEFT_XML_SCRIPT_BAD_OPERAND);
    if (self.kind == WEFT_JS_INTEGER) {
        g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT "%.*s", self.integer, n_digits > 0 ? (int)n_digits + 1 : 0,
                   ".00000000000000000000");
        return weft_js_copy(js, text);
    }
    if (!(fabs(self.real) < 1e21))
        return weft_js_to_string(js, self);

    /* An exact tie rounds away from zero here, but to even in C. */
    gboolean is_tie = fmod(ldexp(fabs(self.real), (int)n_digits), 1) == 0.5;

    g_snprintf(format, sizeof format, "%%.%uf", n_digits);
    return weft_js_copy(
        js, g_ascii_formatd(text, sizeof text, format, is_tie ? nextafter(self.real, self.real * 2) : self.real));
}

static const char *
get_trimmed_text(WeftJs *js, WeftJsValue value)
{
    WeftJsValue trimmed = weft_js_trim(weft_js_to_string(js, value));

    return weft_js_join(js, &trimmed, 1).text;
}

FUNCTION(parse_int)
{
    const char *text = get_trimmed_text(js, arguments[0]), *end = NULL;
    const char *body = text + (*text == '-' || *text == '+');
    guint32 radix = weft_js_to_bits(js, arguments[1]);

    if ((radix == 0 || radix == 16) && g_ascii_strncasecmp(body, "0x", 2) == 0) {
        radix = 16;
        body += 2;
    }
    if (radix == 1 || radix > MAX_RADIX)
        return weft_js_real(NAN);

    WeftJsValue number = weft_js_read_digits(body, radix != 0 ? radix : 10, &end);

    if (*text != '-')
        return number;
    return number.kind == WEFT_JS_REAL ? weft_js_real(-number.real) : weft_js_of(WEFT_JS_INTEGER, -number.integer);
}

FUNCTION(parse_float)
{
    const char *end = NULL;

    return weft_js_read_decimal(get_trimmed_text(js, arguments[0]), &end);
}

FUNCTION(make_number)
{
    return count > 0 ? weft_js_to_number(js, arguments[0]) : weft_js_of(WEFT_JS_INTEGER, 0);
}

FUNCTION(make_string)
{
    return count > 0 ? weft_js_to_string(js, arguments[0]) : weft_js_string("", 0);
}

static WeftJsValue
round_with(WeftJs *js, WeftJsValue value, double (*function)(double))
{
    WeftJsValue number = weft_js_to_number(js, value);

    return number.kind == WEFT_JS_INTEGER ? number : weft_js_number(function(number.real));
}

static double
round_half_up(double real)
{
    return real - floor(real) >= 0.5 ? ceil(real) : floor(real);
}

FUNCTION(math_floor)
{
    return round_with(js, arguments[0], floor);
}

FUNCTION(math_ceil)
{
    return round_with(js, arguments[0], ceil);
}

FUNCTION(math_round)
{
    return round_with(js, arguments[0], round_half_up);
}

FUNCTION(math_abs)
{
    WeftJsValue number = weft_js_to_number(js, arguments[0]);

    if (number.kind == WEFT_JS_INTEGER && number.integer != G_MININT64)
        return weft_js_of(WEFT_JS_INTEGER, ABS(number.integer));
    return weft_js_real(fabs(weft_js_to_real(js, number)));
}

static WeftJsValue
find_extreme(WeftJs *js, const WeftJsValue *arguments, guint count, WeftJsOrder wanted)
{
    WeftJsValue best = weft_js_real(wanted == WEFT_JS_LESS ? INFINITY : -INFINITY);

    for (guint i = 0; i < count; i++) {
        WeftJsValue number = weft_js_to_number(js, arguments[i]);
        WeftJsOrder order = weft_js_order_numbers(number, best);

        if (order == WEFT_JS_UNORDERED)
            return weft_js_real(NAN);
        if (order == wanted)
            best = number;
    }
    return best;
}

FUNCTION(math_min)
{
    return find_extreme(js, arguments, count, WEFT_JS_LESS);
}

FUNCTION(math_max)
{
    return find_extreme(js, arguments, count, WEFT_JS_GREATER);
}

FUNCTION(math_pow)
{
    return weft_js_number(pow(weft_js_to_real(js, arguments[0]), weft_js_to_real(js, arguments[1])));
}

const WeftJsBuiltin weft_js_number_builtins[] = {
    {".toString", to_string},   {".toFixed", to_fixed},
    {"parseInt", parse_int},    {"parseFloat", parse_float},
    {"Number", make_number},    {"String", make_string},
    {"Math.floor", math_floor}, {"Math.ceil", math_ceil},
    {"Math.round", math_round}, {"Math.abs", math_abs},
    {"Math.min", math_min},     {"Math.max", math_max},
    {"Math.pow", math_pow},     {NULL},
};
