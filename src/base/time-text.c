#include "time-text.h"

#include "errors.h"
#include "units.h"

#include <glib/gi18n.h>
#include <time.h>

#define NS_PER_DAY (86400 * WEFT_NS_PER_S)

static gint64
whole_seconds(gint64 time_ns)
{
    return time_ns / WEFT_NS_PER_S - (time_ns % WEFT_NS_PER_S < 0);
}

static struct tm
local_calendar(gint64 time_ns)
{
    time_t seconds = (time_t)whole_seconds(time_ns);
    struct tm calendar = {0};

    localtime_r(&seconds, &calendar);
    return calendar;
}

/* Listing events writes a time a line, for which printf is too slow. */
static void
append_digits(GString *out, guint64 value, guint n_digits, char suffix)
{
    char digits[16];

    for (guint i = n_digits; i > 0; i--, value /= 10)
        digits[i - 1] = (char)('0' + value % 10);
    digits[n_digits] = suffix;
    g_string_append_len(out, digits, n_digits + (suffix != '\0'));
}

void
weft_time_append(GString *out, gint64 time_ns, WeftTimeStyle style)
{
    if (style == WEFT_TIME_SECONDS) {
        guint64 size_ns = time_ns < 0 ? -(guint64)time_ns : (guint64)time_ns;

        g_string_append_printf(out, "%s%" G_GUINT64_FORMAT ".%09u s", time_ns < 0 ? "-" : "", size_ns / WEFT_NS_PER_S,
                               (guint)(size_ns % WEFT_NS_PER_S));
        return;
    }

    struct tm calendar = local_calendar(time_ns);

    if (style == WEFT_TIME_DATE_AND_TIME) {
        append_digits(out, (guint64)calendar.tm_year + 1900, 4, '-');
        append_digits(out, (guint64)calendar.tm_mon + 1, 2, '-');
        append_digits(out, (guint64)calendar.tm_mday, 2, ' ');
    }
    append_digits(out, (guint64)calendar.tm_hour, 2, ':');
    append_digits(out, (guint64)calendar.tm_min, 2, ':');
    append_digits(out, (guint64)calendar.tm_sec, 2, '.');
    append_digits(out, (guint64)((time_ns % WEFT_NS_PER_S + WEFT_NS_PER_S) % WEFT_NS_PER_S), 9, '\0');
}

char *
weft_format_time(gint64 time_ns, WeftTimeStyle style)
{
    GString *text = g_string_new(NULL);

    weft_time_append(text, time_ns, style);
    return g_string_free(text, FALSE);
}

gint64
weft_time_get_zone_offset(gint64 time_ns)
{
    return local_calendar(time_ns).tm_gmtoff * WEFT_NS_PER_S;
}

WeftTimeStyle
weft_time_style_for(WeftRange range, gboolean has_wall_clock)
{
    if (!has_wall_clock)
        return WEFT_TIME_SECONDS;
    return weft_range_length(range) < NS_PER_DAY ? WEFT_TIME_OF_DAY : WEFT_TIME_DATE_AND_TIME;
}

/* Whether @match has the group called @name, which is then read as a decimal number. */
static gboolean
fetch_number(const GMatchInfo *match, const char *name, gint64 *value)
{
    g_autofree char *digits = g_match_info_fetch_named(match, name);

    *value = digits != NULL ? g_ascii_strtoll(digits, NULL, 10) : 0;
    return digits != NULL && *digits != '\0';
}

static int
fetch_int(const GMatchInfo *match, const char *name)
{
    gint64 value;

    fetch_number(match, name, &value);
    return (int)value;
}

/* The group "fraction" as a part of @unit_ns. Digits finer than a nanosecond are dropped. */
static gint64
fetch_fraction(const GMatchInfo *match, gint64 unit_ns)
{
    g_autofree char *digits = g_match_info_fetch_named(match, "fraction");
    gint64 part_ns = 0;

    for (gsize i = digits != NULL ? strlen(digits) : 0; i > 0; i--)
        part_ns = (part_ns + (digits[i - 1] - '0') * unit_ns) / 10;
    return part_ns;
}

static gboolean
has_text(const GMatchInfo *match, const char *name, const char *text)
{
    g_autofree char *found = g_match_info_fetch_named(match, name);

    return g_str_equal(found != NULL ? found : "", text);
}

/* A time before zero is written "-1.500000000 s", and must read back where the trace has such times. */
static gboolean
counts_from_end(const GMatchInfo *match, WeftRange range)
{
    return has_text(match, "sign", "-") && !has_text(match, "unit", "") &&
           !(range.start_ns < 0 && g_str_has_suffix(g_match_info_get_string(match), " s"));
}

static gboolean
read_quantity(const GMatchInfo *match, WeftRange range, gint64 *time_ns)
{
    static const struct {
        const char *name;
        gint64 length_ns;
    } units[] = {
        {"", 1},
        {"ns", 1},
        {"us", WEFT_NS_PER_US},
        {"\u00b5s", WEFT_NS_PER_US},
        {"\u03bcs", WEFT_NS_PER_US},
        {"ms", WEFT_NS_PER_MS},
        {"s", WEFT_NS_PER_S},
        {"min", 60 * WEFT_NS_PER_S},
        {"h", 3600 * WEFT_NS_PER_S},
    };
    gint64 whole;
    gint64 size_ns;
    gint64 unused;
    gboolean has_fraction = fetch_number(match, "fraction", &unused);

    /* "1.5" might be meant as seconds, but would be read as nanoseconds. */
    if ((!fetch_number(match, "whole", &whole) && !has_fraction) || (has_fraction && has_text(match, "unit", "")))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        if (!has_text(match, "unit", units[i].name))
            continue;
        if (__builtin_mul_overflow(whole, units[i].length_ns, &size_ns) || size_ns > WEFT_MAX_TIME_NS)
            size_ns = WEFT_MAX_TIME_NS;
        else
            size_ns = MIN(size_ns + fetch_fraction(match, units[i].length_ns), WEFT_MAX_TIME_NS);
        *time_ns = has_text(match, "sign", "+")    ? MIN(range.start_ns + size_ns, WEFT_MAX_TIME_NS)
                   : counts_from_end(match, range) ? MAX(range.end_ns - size_ns, -WEFT_MAX_TIME_NS)
                   : has_text(match, "sign", "-")  ? -size_ns
                                                   : size_ns;
        return TRUE;
    }
    return FALSE;
}

/* The time of day in @match on the date in @calendar, whose day may lie outside its month. */
static gint64
time_on_date(const GMatchInfo *match, struct tm calendar)
{
    gint64 zone_s = fetch_int(match, "zone_hour") * 3600 + fetch_int(match, "zone_minute") * 60;

    calendar.tm_hour = fetch_int(match, "hour");
    calendar.tm_min = fetch_int(match, "minute");
    calendar.tm_sec = fetch_int(match, "second");
    calendar.tm_isdst = -1;

    gint64 seconds = has_text(match, "zone", "")
                         ? mktime(&calendar)
                         : timegm(&calendar) + (has_text(match, "zone_sign", "-") ? zone_s : -zone_s);
    gint64 limit_s = WEFT_MAX_TIME_NS / WEFT_NS_PER_S - 1;

    return CLAMP(seconds, -limit_s, limit_s) * WEFT_NS_PER_S + fetch_fraction(match, WEFT_NS_PER_S);
}

static gint64
distance_from(WeftRange range, gint64 time_ns)
{
    return time_ns < range.start_ns ? range.start_ns - time_ns : MAX(time_ns - range.end_ns, 0);
}

static gboolean
read_calendar_time(const GMatchInfo *match, WeftRange range, gint64 *time_ns)
{
    if (!has_text(match, "year", "")) {
        int year = fetch_int(match, "year");
        int month = fetch_int(match, "month");
        int day = fetch_int(match, "day");

        *time_ns = time_on_date(match, (struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day});
        return g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year);
    }

    struct tm calendar = local_calendar(range.start_ns);

    calendar.tm_mday -= 2;
    for (int i = 0; i < 5; i++, calendar.tm_mday++) {
        gint64 candidate_ns = time_on_date(match, calendar);

        if (i == 0 || distance_from(range, candidate_ns) < distance_from(range, *time_ns))
            *time_ns = candidate_ns;
    }
    return !has_text(match, "hour", "");
}

gboolean
weft_time_parse(const char *text, WeftRange range, gint64 *time_ns, GError **error)
{
    static const struct {
        const char *pattern;
        gboolean (*read)(const GMatchInfo *match, WeftRange range, gint64 *time_ns);
    } forms[] = {
        {"^ *(?<sign>[-+]?)(?<whole>[0-9]*)(?:\\.(?<fraction>[0-9]+))? *(?<unit>[^ 0-9]*) *$", read_quantity},
        {"^ *(?:(?<year>[0-9]{4})-(?<month>0[1-9]|1[0-2])-(?<day>[0-9]{2})(?:[Tt ]|$))?"
         "(?:(?<hour>[01]?[0-9]|2[0-3]):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9])(?:[.,](?<fraction>[0-9]+))?)?"
         " *(?<zone>[Zz]|UTC|(?<zone_sign>[-+])(?<zone_hour>[01][0-9])(?::?(?<zone_minute>[0-5][0-9]))?)?)? *$",
         read_calendar_time},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(forms) && g_utf8_validate(text, -1, NULL); i++) {
        g_autoptr(GRegex) regex = g_regex_new(forms[i].pattern, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
        g_autoptr(GMatchInfo) match = NULL;

        if (g_regex_match(regex, text, G_REGEX_MATCH_DEFAULT, &match) && forms[i].read(match, range, time_ns))
            return TRUE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("“%s” is not a time; give whole nanoseconds, a date and time (2026-03-01 14:03:07.25), a time of "
                  "day, or an offset with a unit from the start (+1.5s) or the end (-100ms)"),
                text);
    return FALSE;
}
