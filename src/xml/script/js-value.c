#include "js-value.h"

#include <math.h>

#define MAX_EXACT_REAL 9007199254740992.0
#define TWO_TO_THE_32 4294967296.0

WeftJsValue
weft_js_fail(WeftJs *js, WeftXmlScriptStatus status)
{
    if (js->status == WEFT_XML_SCRIPT_OK)
        js->status = status;
    return weft_js_string("", 0);
}

gpointer
weft_js_alloc(WeftJs *js, gsize size)
{
    gpointer memory = weft_xml_scratch_alloc(js->scratch, size);

    if (memory == NULL)
        weft_js_fail(js, WEFT_XML_SCRIPT_NO_ROOM);
    return memory;
}

WeftJsValue
weft_js_join(WeftJs *js, const WeftJsValue *parts, guint count)
{
    gsize length = 0;

    for (guint i = 0; i < count; i++)
        length += parts[i].length;

    char *text = weft_js_alloc(js, length + 1), *end = text;

    if (text == NULL)
        return weft_js_string("", 0);
    for (guint i = 0; i < count; i++)
        end = mempcpy(end, parts[i].text, parts[i].length);
    *end = '\0';
    return weft_js_string(text, length);
}

WeftJsValue
weft_js_copy(WeftJs *js, const char *text)
{
    WeftJsValue string = weft_js_string(text, strlen(text));

    return weft_js_join(js, &string, 1);
}

WeftJsValue
weft_js_number(double real)
{
    return fabs(real) <= MAX_EXACT_REAL && real == trunc(real) ? weft_js_of(WEFT_JS_INTEGER, (gint64)real)
                                                               : weft_js_real(real);
}

WeftJsValue
weft_js_read_flag(WeftJsValue value)
{
    if (value.input_kind != WEFT_XML_OTHER || !(g_str_equal(value.text, "true") || g_str_equal(value.text, "false")))
        return value;
    return weft_js_of(WEFT_JS_BOOLEAN, value.text[0] == 't');
}

gboolean
weft_js_is_truthy(WeftJsValue value)
{
    value = weft_js_read_flag(value);
    switch (value.kind) {
    case WEFT_JS_REAL:
        return value.real != 0 && !isnan(value.real);
    case WEFT_JS_STRING:
        return value.length > 0;
    default:
        return value.kind == WEFT_JS_ARRAY || (!weft_js_is_nullish(value) && value.integer != 0);
    }
}

WeftJsValue
weft_js_trim(WeftJsValue string)
{
    const char *start = string.text, *end = start + string.length;

    while (start < end && (g_ascii_isspace(*start) || *start == '\v'))
        start++;
    while (start < end && (g_ascii_isspace(end[-1]) || end[-1] == '\v'))
        end--;
    return weft_js_string(start, (gsize)(end - start));
}

WeftJsValue
weft_js_read_digits(const char *text, guint radix, const char **end)
{
    gint64 integer = 0;
    double real = 0;
    gboolean overflows = FALSE;

    for (*end = text; g_ascii_isalnum(**end); ++*end) {
        guint digit = (guint)(g_ascii_isdigit(**end) ? **end - '0' : g_ascii_tolower(**end) - 'a' + 10);

        if (digit >= radix)
            break;
        overflows |=
            __builtin_mul_overflow(integer, radix, &integer) || __builtin_add_overflow(integer, digit, &integer);
        real = real * radix + digit;
    }
    return *end == text ? weft_js_real(NAN) : overflows ? weft_js_real(real) : weft_js_of(WEFT_JS_INTEGER, integer);
}

WeftJsValue
weft_js_read_decimal(const char *text, const char **end)
{
    const char *body = text + (*text == '-' || *text == '+');
    WeftJsValue whole = weft_js_read_digits(body, 10, end);

    if (whole.kind == WEFT_JS_INTEGER && **end != '.' && g_ascii_tolower(**end) != 'e')
        return weft_js_of(WEFT_JS_INTEGER, *text == '-' ? -whole.integer : whole.integer);
    if (g_ascii_isdigit(body[*body == '.']) || g_str_has_prefix(body, "Infinity"))
        return weft_js_number(g_ascii_strtod(text, (char **)end));
    *end = text;
    return weft_js_real(NAN);
}

static WeftJsValue
parse_number(WeftJs *js, WeftJsValue string)
{
    WeftJsValue trimmed = weft_js_trim(string);
    const char *text = weft_js_join(js, &trimmed, 1).text, *end = text;
    WeftJsValue number = weft_js_of(WEFT_JS_INTEGER, 0);

    if (g_ascii_strncasecmp(text, "0x", 2) == 0)
        number = weft_js_read_digits(text + 2, 16, &end);
    else if (*text != '\0')
        number = weft_js_read_decimal(text, &end);
    return *end == '\0' ? number : weft_js_real(NAN);
}

WeftJsValue
weft_js_to_number(WeftJs *js, WeftJsValue value)
{
    value = weft_js_read_flag(value);
    switch (value.kind) {
    case WEFT_JS_UNDEFINED:
        return weft_js_real(NAN);
    case WEFT_JS_REAL:
        return weft_js_real(value.real);
    case WEFT_JS_STRING:
    case WEFT_JS_ARRAY:
        return parse_number(js, weft_js_to_string(js, value));
    default:
        return weft_js_of(WEFT_JS_INTEGER, value.integer);
    }
}

double
weft_js_to_real(WeftJs *js, WeftJsValue value)
{
    WeftJsValue number = weft_js_to_number(js, value);

    return number.kind == WEFT_JS_REAL ? number.real : (double)number.integer;
}

guint32
weft_js_to_bits(WeftJs *js, WeftJsValue value)
{
    WeftJsValue number = weft_js_to_number(js, value);

    if (number.kind == WEFT_JS_INTEGER)
        return (guint32)number.integer;
    return isfinite(number.real) ? (guint32)(gint64)fmod(number.real, TWO_TO_THE_32) : 0;
}

static WeftJsValue
format_real(WeftJs *js, double real)
{
    static const char zeros[] = "000000000000000000000";
    const char *sign = real < 0 ? "-" : "";
    char digits[WEFT_XML_NUMBER_TEXT_SIZE], text[2 * WEFT_XML_NUMBER_TEXT_SIZE];

    if (!isfinite(real) || real == 0)
        return weft_js_copy(js, real == 0 ? "0" : weft_xml_format(weft_xml_double(real), digits));

    int power = weft_xml_find_digits(fabs(real), digits);
    int length = (int)strlen(digits);

    if (power < -6 || power >= 21)
        g_snprintf(text, sizeof text, "%s%c%s%se%+d", sign, digits[0], length > 1 ? "." : "", digits + 1, power);
    else if (power < 0)
        g_snprintf(text, sizeof text, "%s0.%.*s%s", sign, -power - 1, zeros, digits);
    else if (length > power + 1)
        g_snprintf(text, sizeof text, "%s%.*s.%s", sign, power + 1, digits, digits + power + 1);
    else
        g_snprintf(text, sizeof text, "%s%s%.*s", sign, digits, power + 1 - length, zeros);
    return weft_js_copy(js, text);
}

static WeftJsValue
format_array(WeftJs *js, WeftJsValue array)
{
    WeftJsValue *parts = weft_js_alloc(js, 2 * sizeof *parts * array.length);

    if (parts == NULL || array.length == 0)
        return weft_js_string("", 0);
    for (gsize i = 0; i < array.length; i++) {
        parts[2 * i] = array.items[i];
        parts[2 * i + 1] = weft_js_string(",", 1);
    }
    return weft_js_join(js, parts, 2 * array.length - 1);
}

WeftJsValue
weft_js_to_string(WeftJs *js, WeftJsValue value)
{
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];

    switch (value.kind) {
    case WEFT_JS_STRING:
        return weft_js_string(value.text, value.length);
    case WEFT_JS_INTEGER:
        return weft_js_copy(js, weft_xml_format(weft_xml_value_of(WEFT_XML_LONG, value.integer), buffer));
    case WEFT_JS_REAL:
        return format_real(js, value.real);
    case WEFT_JS_ARRAY:
        return format_array(js, value);
    case WEFT_JS_BOOLEAN:
        return weft_js_copy(js, value.integer != 0 ? "true" : "false");
    default:
        return weft_js_copy(js, value.kind == WEFT_JS_NULL ? "null" : "undefined");
    }
}

#define ORDER(a, b)                                                                                                    \
    ((a) < (b) ? WEFT_JS_LESS : (a) > (b) ? WEFT_JS_GREATER : (a) == (b) ? WEFT_JS_EQUAL : WEFT_JS_UNORDERED)

WeftJsOrder
weft_js_order_numbers(WeftJsValue a, WeftJsValue b)
{
    if (a.kind == WEFT_JS_INTEGER && b.kind == WEFT_JS_INTEGER)
        return ORDER(a.integer, b.integer);

    long double left = a.kind == WEFT_JS_REAL ? (long double)a.real : (long double)a.integer;
    long double right = b.kind == WEFT_JS_REAL ? (long double)b.real : (long double)b.integer;

    return ORDER(left, right);
}
