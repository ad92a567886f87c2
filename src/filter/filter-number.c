#include "filter-number.h"

#include "order.h"
#include "units.h"

#include <math.h>

/* Digits beyond this only tell that there is a fraction. Times the largest unit, it still fits. */
#define MAX_MANTISSA ((WeftWide)1 << 80)
#define MAX_EXPONENT 9999

#define KIBI G_GINT64_CONSTANT(1024)
#define KILO G_GINT64_CONSTANT(1000)

/* mantissa × 10^exponent */
typedef struct {
    WeftWide mantissa;
    int exponent;
    gboolean has_dropped_digits;
} Decimal;

WeftNumber
weft_number_of_integer(WeftWide integer)
{
    double nearest = (double)integer;

    return (WeftNumber){
        integer,
        integer,
        (WeftWide)nearest > integer ? nextafter(nearest, -INFINITY) : nearest,
        (WeftWide)nearest < integer ? nextafter(nearest, INFINITY) : nearest,
    };
}

/* 0 if @name is no unit. */
static gint64
find_unit(const char *name)
{
    static const struct {
        const char *names[4];
        gint64 size;
    } units[] = {
        {{"", "ns", "B"}, 1},
        {{"us", "\u00b5s", "\u03bcs"}, WEFT_NS_PER_US},
        {{"ms"}, WEFT_NS_PER_MS},
        {{"s"}, WEFT_NS_PER_S},
        {{"min"}, 60 * WEFT_NS_PER_S},
        {{"h"}, 3600 * WEFT_NS_PER_S},
        {{"k", "K", "kB", "KB"}, KILO},
        {{"M", "MB"}, KILO * KILO},
        {{"G", "GB"}, KILO * KILO * KILO},
        {{"T", "TB"}, KILO * KILO * KILO * KILO},
        {{"Ki", "KiB"}, KIBI},
        {{"Mi", "MiB"}, KIBI << 10},
        {{"Gi", "GiB"}, KIBI << 20},
        {{"Ti", "TiB"}, KIBI << 30},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(units[i].names) && units[i].names[j] != NULL; j++) {
            if (g_str_equal(name, units[i].names[j]))
                return units[i].size;
        }
    }
    return 0;
}

static gboolean
parse_in_base(const char *digits, int base, WeftNumber *number)
{
    WeftWide value = 0;

    for (const char *at = digits; *at != '\0'; at++) {
        int digit = g_ascii_xdigit_value(*at);

        if (digit < 0 || digit >= base)
            return FALSE;
        value = MIN(value * base + digit, WEFT_WIDE_LIMIT);
    }
    *number = weft_number_of_integer(value);
    return *digits != '\0';
}

static const char *
read_digits(const char *at, gboolean is_fraction, Decimal *decimal)
{
    for (; g_ascii_isdigit(*at); at++) {
        if (decimal->mantissa < MAX_MANTISSA) {
            decimal->mantissa = decimal->mantissa * 10 + (*at - '0');
            decimal->exponent -= is_fraction;
        } else {
            decimal->has_dropped_digits |= *at != '0';
            decimal->exponent += !is_fraction;
        }
    }
    return at;
}

static const char *
read_exponent(const char *at, Decimal *decimal)
{
    if (*at != 'e' && *at != 'E')
        return at;

    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    int exponent = 0;

    if (!g_ascii_isdigit(*digit))
        return at;
    for (; g_ascii_isdigit(*digit); digit++)
        exponent = MIN(exponent * 10 + (*digit - '0'), MAX_EXPONENT);
    decimal->exponent += at[1] == '-' ? -exponent : exponent;
    return digit;
}

static gboolean
parse_decimal(const char *text, WeftNumber *number)
{
    Decimal decimal = {0};
    const char *point = read_digits(text, FALSE, &decimal);
    const char *end = *point == '.' && g_ascii_isdigit(point[1]) ? read_digits(point + 1, TRUE, &decimal) : point;
    const char *unit_name = read_exponent(end, &decimal);
    gint64 unit = end > text ? find_unit(unit_name) : 0;
    WeftWide whole = decimal.mantissa * unit;
    gboolean has_fraction = decimal.has_dropped_digits;

    if (unit == 0)
        return FALSE;
    for (int i = decimal.exponent; i > 0 && whole != 0 && whole < WEFT_WIDE_LIMIT; i--)
        whole *= 10;
    for (int i = decimal.exponent; i < 0 && whole != 0; i++, whole /= 10)
        has_fraction |= whole % 10 != 0;
    *number = weft_number_of_integer(MIN(whole, WEFT_WIDE_LIMIT));
    number->ceiling += has_fraction;

    /* What is written as a float stands for the nearest double, as it does when one is printed. */
    if (has_fraction || unit_name > end || whole >= WEFT_WIDE_LIMIT)
        number->below = number->above = g_ascii_strtod(text, NULL) * (double)unit;
    return TRUE;
}

static gboolean
parse_magnitude(const char *text, WeftNumber *number)
{
    if (text[0] != '0')
        return parse_decimal(text, number);
    if (g_ascii_tolower(text[1]) == 'x')
        return parse_in_base(text + 2, 16, number);
    return (text[1] == 'b' && parse_in_base(text + 2, 2, number)) || parse_in_base(text + 1, 8, number) ||
           parse_decimal(text, number);
}

gboolean
weft_number_parse(const char *text, WeftNumber *number)
{
    if (!parse_magnitude(text + (*text == '-' || *text == '+'), number))
        return FALSE;
    if (*text == '-')
        *number = (WeftNumber){-number->ceiling, -number->floor, -number->above, -number->below};
    return TRUE;
}

int
weft_number_compare(const WeftNumber *a, const WeftNumber *b)
{
    WeftWide twice_a = a->floor + a->ceiling;
    WeftWide twice_b = b->floor + b->ceiling;

    if (twice_a != twice_b)
        return WEFT_COMPARE(twice_a, twice_b);
    if (a->floor == a->ceiling && ABS(a->floor) < WEFT_WIDE_LIMIT)
        return 0;
    return WEFT_COMPARE(a->below, b->below);
}
