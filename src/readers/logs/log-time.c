#include "log-time.h"

#include "digits.h"
#include "json-value.h"
#include "reader.h"
#include "typed-values.h"
#include "units.h"

#include <time.h>

#define S_PER_DAY 86400
#define FRACTION_DELIMITERS " .,-_:;/'\""
#define NO_UNIT (-1)
#define IN_DAYS (-2)
#define SPREADSHEET_DAY_OF_EPOCH 25569
#define MAX_SPREADSHEET_DAY 73050 /* the end of 2099 */

typedef struct {
    int year; /* 0 if not given, as are the next two */
    int month;
    int day;
} Date;

/* One time, as far as it has been read. */
typedef struct {
    const char *at;
    const char *end;
    Date date;
    int hour;
    int minute;
    int second;
    gint64 epoch_s; /* or -1 */
    int fraction_ns;
    int digit_ns; /* what the fraction's next digit is worth */
    gboolean has_zone;
    int zone_s;
} Reading;

struct WeftLogTime {
    int power; /* of ten, from the unit to nanoseconds */
    char *steps;
    gint64 saved_s;
    GTimeZone *zone;

    Date date; /* the last, and its midnight as if in UTC */
    gint64 midnight_s;
    gint64 minute; /* the last local one, and the zone's offsets in it: they differ in the hour that comes twice */
    gint32 offsets_s[2];
    gint64 last_s;

    /* Most times differ from the last only from their seconds on. */
    const char *seconds_step; /* or NULL */
    char prefix[48];
    gsize prefix_length;
    Reading at_seconds;
};

static const char *const unit_spellings[][8] = {
    {"ns", "nsec", "nsecs", "nano", "nanos", "nanoseconds"},
    {"us", "µs", "μs", "usec", "usecs", "micros", "microseconds"},
    {"ms", "msec", "msecs", "millis", "milliseconds"},
    {"s", "sec", "secs", "seconds"},
};

int
weft_log_time_find_power(const char *word)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(unit_spellings); i++) {
        if (g_strv_contains(unit_spellings[i], word))
            return 3 * i;
    }
    return NO_UNIT;
}

const char *
weft_log_time_find_unit(const char *word)
{
    int power = weft_log_time_find_power(word);

    return power != NO_UNIT ? unit_spellings[power / 3][0] : NULL;
}

/* A fraction takes its own delimiter, and may be absent. */
static void
append_fraction(GString *steps)
{
    if (steps->len > 0 && strchr(FRACTION_DELIMITERS, steps->str[steps->len - 1]) != NULL)
        g_string_truncate(steps, steps->len - 1);
    g_string_append(steps, "%f");
}

static gboolean
translate_percents(const char *format, GString *steps)
{
    for (const char *at = format; *at != '\0'; at++) {
        if (*at != '%')
            g_string_append_c(steps, *at);
        else if (*++at == 'f' || *at == 'N')
            append_fraction(steps);
        else if (*at == 'F' || *at == 'T')
            g_string_append(steps, *at == 'F' ? "%Y-%m-%d" : "%H:%M:%S");
        else if (*at != '\0' && strchr("YymbBdejaAHIpMSszZ%", *at) != NULL)
            g_string_append_len(steps, at - 1, 2);
        else
            return FALSE;
    }
    return TRUE;
}

static gboolean
translate_letters(const char *format, GString *steps)
{
    static const char letters[] = "yMdDEHkhKamsTzZX", codes[] = "YmdjaHHIIpMSszzz";
    gboolean is_quoted = FALSE;

    for (const char *at = format; *at != '\0';) {
        gsize count = is_quoted || !g_ascii_isalpha(*at) ? 0 : strspn(at, (char[]){*at, '\0'});
        const char *letter = strchr(letters, *at);

        if (*at == '\'' && at[1] != '\'')
            is_quoted = !is_quoted;
        else if (count == 0)
            g_string_append_len(steps, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
        else if (strchr("SCN", *at) != NULL)
            append_fraction(steps);
        else if (letter != NULL)
            g_string_append_printf(steps, "%%%c",
                                   *at == 'y' && count == 2  ? 'y'
                                   : *at == 'M' && count > 2 ? 'b'
                                                             : codes[letter - letters]);
        else
            return FALSE;
        at += *at == '\'' && at[1] == '\'' ? 2 : MAX(count, 1);
    }
    return strchr(steps->str, '%') != NULL;
}

WeftLogTime *
weft_log_time_new(const char *format, gint64 saved_s, GError **error)
{
    g_autoptr(GString) steps = g_string_new(NULL);
    int power = g_str_equal(format, WEFT_LOG_TIME_DAYS)
                    ? IN_DAYS
                    : weft_log_time_find_power(g_str_equal(format, "Tn") ? "ns" : format);

    if (power == NO_UNIT && !(strchr(format, '%') != NULL ? translate_percents : translate_letters)(format, steps)) {
        weft_reader_fail(error, _("“%s” is not a time format; give a unit (s, ms, us, ns) or a format such as %s"),
                         format, "%Y-%m-%d %H:%M:%S");
        return NULL;
    }

    WeftLogTime *self = g_new(WeftLogTime, 1);

    *self = (WeftLogTime){power, g_strdup(steps->str), saved_s, g_time_zone_new_local(), .minute = G_MININT64};
    self->seconds_step = strstr(self->steps, "%M:%S") != NULL && strstr(self->steps, "%%") == NULL
                             ? strstr(self->steps, "%M:%S") + strlen("%M:")
                             : NULL;
    return self;
}

void
weft_log_time_free(WeftLogTime *self)
{
    g_time_zone_unref(self->zone);
    g_free(self->steps);
    g_free(self);
}

static gboolean
parse_number(WeftSlice text, int power, gint64 *time_ns)
{
    char copy[48];
    guint64 whole;

    if (weft_digits_read(text.start, text.length, &whole)) {
        for (; power > 0 && whole < WEFT_MAX_TIME_NS / 1000; power -= 3)
            whole *= 1000;
        *time_ns = (gint64)whole;
        return power == 0 && whole < WEFT_MAX_TIME_NS;
    }
    if (text.length >= sizeof copy)
        return FALSE;
    for (gsize i = 0; i < text.length; i++)
        copy[i] = text.start[i] == ',' ? '.' : text.start[i];
    copy[text.length] = '\0';
    return weft_json_to_scaled(&(WeftJson){.text = copy}, power, time_ns) && ABS(*time_ns) < WEFT_MAX_TIME_NS;
}

/* A unit of its own goes before that of the column. */
static gboolean
parse_typed_number(WeftSlice text, int power, gint64 *time_ns)
{
    WeftTypedNumber number;

    if (!weft_typed_number_read(text, &number) || *text.start == '(' || text.start[text.length - 1] == '-')
        return FALSE;
    power = *number.unit != '\0' ? weft_log_time_find_power(number.unit) : power;
    return power != NO_UNIT && parse_number(weft_slice_of(number.digits), power, time_ns);
}

static inline gboolean
is_at_digit(const Reading *self, gsize ahead)
{
    return (gsize)(self->end - self->at) > ahead && (guchar)(self->at[ahead] - '0') < 10;
}

static inline gboolean
take(Reading *self, char character)
{
    if (self->at == self->end || *self->at != character)
        return FALSE;
    self->at++;
    return TRUE;
}

static inline void
skip_spaces(Reading *self)
{
    while (take(self, ' '))
        continue;
}

static gboolean
take_word(Reading *self, const char *word, gsize length)
{
    if ((gsize)(self->end - self->at) < length || g_ascii_strncasecmp(self->at, word, length) != 0)
        return FALSE;
    self->at += length;
    return TRUE;
}

static void
skip_letters(Reading *self)
{
    while (self->at < self->end && g_ascii_isalpha(*self->at))
        self->at++;
}

static inline gboolean
read_number(Reading *self, guint max_digits, int low, int high, int *value)
{
    guint count = 0;

    for (*value = 0; count < max_digits && is_at_digit(self, 0); count++)
        *value = 10 * *value + *self->at++ - '0';
    return count > 0 && *value >= low && *value <= high;
}

static inline void
read_fraction(Reading *self, const char *delimiters)
{
    if (!is_at_digit(self, 0) && is_at_digit(self, 1) && strchr(delimiters, *self->at) != NULL)
        self->at++;
    for (; is_at_digit(self, 0); self->digit_ns /= 10)
        self->fraction_ns += (*self->at++ - '0') * self->digit_ns;
}

static gboolean
read_month_name(Reading *self)
{
    static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";

    for (gsize i = 0; i < 12; i++) {
        if (take_word(self, names + 3 * i, 3)) {
            self->date.month = (int)i + 1;
            skip_letters(self);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
read_zone(Reading *self)
{
    int hours, minutes = 0;

    self->has_zone = take(self, 'Z') || take(self, 'z') || take_word(self, "UTC", 3) || take_word(self, "GMT", 3);

    int sign = take(self, '+') ? 1 : take(self, '-') ? -1 : 0;

    if (sign == 0)
        return self->has_zone;
    if (!read_number(self, 2, 0, 23, &hours) ||
        ((take(self, ':') || is_at_digit(self, 0)) && !read_number(self, 2, 0, 59, &minutes)))
        return FALSE;
    self->zone_s = sign * (3600 * hours + 60 * minutes);
    return self->has_zone = TRUE;
}

static gboolean
read_half_of_day(Reading *self)
{
    gboolean is_late = take_word(self, "PM", 2);

    self->hour = self->hour % 12 + 12 * is_late;
    return is_late || take_word(self, "AM", 2);
}

static gboolean
read_epoch(Reading *self)
{
    const char *start = self->at;

    for (self->epoch_s = 0; is_at_digit(self, 0) && self->at - start < 18;)
        self->epoch_s = 10 * self->epoch_s + *self->at++ - '0';
    return self->at > start;
}

static inline gboolean
read_step(Reading *self, char code)
{
    Date *date = &self->date;

    switch (code) {
    case 'Y':
        return read_number(self, 4, 1900, 2200, &date->year);
    case 'y':
        return read_number(self, 2, 0, 99, &date->year) && (date->year += date->year < 69 ? 2000 : 1900) > 0;
    case 'm':
        return read_number(self, 2, 1, 12, &date->month);
    case 'b':
    case 'B':
        return read_month_name(self);
    case 'd':
    case 'e':
        return read_number(self, 2, 1, 31, &date->day);
    case 'j':
        return read_number(self, 3, 1, 366, &date->day);
    case 'a':
    case 'A':
        skip_letters(self);
        return TRUE;
    case 'H':
    case 'I':
        return read_number(self, 2, 0, code == 'H' ? 24 : 12, &self->hour);
    case 'p':
        return read_half_of_day(self);
    case 'M':
        return read_number(self, 2, 0, 59, &self->minute);
    case 'S':
    case 's':
        if (!(code == 'S' ? read_number(self, 2, 0, 60, &self->second) : read_epoch(self)))
            return FALSE;
        if (!is_at_digit(self, 0))
            read_fraction(self, ".,");
        return TRUE;
    case 'f':
        read_fraction(self, FRACTION_DELIMITERS);
        return TRUE;
    case 'z':
    case 'Z':
        return read_zone(self);
    default:
        return take(self, code);
    }
}

/* Up to @last, or with NULL to their end. */
static gboolean
read_steps(Reading *self, const char *steps, const char *last)
{
    for (const char *step = steps; step != last && *step != '\0'; step++) {
        if (*step == ' ' && !(is_at_digit(self, 1) && take(self, 'T')))
            skip_spaces(self);
        else if (*step != ' ' && !(*step == '%' ? read_step(self, *++step) : take(self, *step)))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_to_seconds(WeftLogTime *self, Reading *reading)
{
    const char *start = reading->at, *end = reading->end;

    if (self->prefix_length > 0 && (gsize)(end - start) > self->prefix_length &&
        memcmp(start, self->prefix, self->prefix_length) == 0) {
        *reading = self->at_seconds;
        reading->at = start + self->prefix_length;
        reading->end = end;
        return TRUE;
    }
    if (!read_steps(reading, self->steps, self->seconds_step))
        return FALSE;
    self->prefix_length = (gsize)(reading->at - start) <= sizeof self->prefix ? (gsize)(reading->at - start) : 0;
    memcpy(self->prefix, start, self->prefix_length);
    self->at_seconds = *reading;
    return TRUE;
}

/* Any format may be followed by a zone. */
static gboolean
read_all(WeftLogTime *self, Reading *reading)
{
    if (self->seconds_step != NULL ? !read_to_seconds(self, reading) || !read_steps(reading, self->seconds_step, NULL)
                                   : !read_steps(reading, self->steps, NULL))
        return FALSE;
    skip_spaces(reading);
    return reading->at == reading->end || (!reading->has_zone && read_zone(reading) && reading->at == reading->end);
}

/* A day with no month is a day of the year. */
static gboolean
find_midnight(Date date, gint64 *midnight_s)
{
    struct tm calendar = {.tm_year = date.year - 1900, .tm_mon = MAX(date.month, 1) - 1, .tm_mday = MAX(date.day, 1)};

    *midnight_s = timegm(&calendar);
    return date.month == 0 || calendar.tm_mon == date.month - 1;
}

static gboolean
enter_date(WeftLogTime *self, Date date)
{
    Date whole = date;
    struct tm saved = {0};
    gint64 midnight_s;

    if (memcmp(&date, &self->date, sizeof date) == 0)
        return TRUE;
    if (date.year == 0 && gmtime_r(&(time_t){self->saved_s}, &saved) != NULL) {
        whole.year = saved.tm_year + 1900;
        whole.year -= !find_midnight(whole, &midnight_s) || midnight_s > self->saved_s + S_PER_DAY;
    }
    if (!find_midnight(whole, &midnight_s))
        return FALSE;
    self->date = date;
    self->midnight_s = midnight_s;
    return TRUE;
}

static gint64
leave_local_zone(WeftLogTime *self, gint64 local_s)
{
    if (local_s / 60 != self->minute) {
        self->minute = local_s / 60;
        for (guint i = 0; i < 2; i++) {
            GTimeType type = i == 0 ? G_TIME_TYPE_DAYLIGHT : G_TIME_TYPE_STANDARD;

            self->offsets_s[i] =
                g_time_zone_get_offset(self->zone, g_time_zone_adjust_time(self->zone, type, &(gint64){local_s}));
        }
    }

    gint64 first_s = local_s - self->offsets_s[0], second_s = local_s - self->offsets_s[1];

    return ABS(second_s - self->last_s) < ABS(first_s - self->last_s) ? second_s : first_s;
}

/* Times of day count from the first line's midnight. */
static gint64
pass_midnights(const WeftLogTime *self, gint64 of_day_s)
{
    return of_day_s + MAX(self->last_s - of_day_s + S_PER_DAY / 2, 0) / S_PER_DAY * S_PER_DAY;
}

/* A spreadsheet's digits are too few for less than a millisecond. */
static gboolean
parse_days(WeftLogTime *self, WeftSlice text, gint64 *time_ns)
{
    const gint64 day = G_GINT64_CONSTANT(1000000000000);
    gint64 days;

    if (!parse_number(text, 12, &days) || days < 0 || days / day > MAX_SPREADSHEET_DAY)
        return FALSE;

    gint64 time_ms = (days % day / 10 * S_PER_DAY + day / 20000) / (day / 10000);

    self->last_s = leave_local_zone(self, (days / day - SPREADSHEET_DAY_OF_EPOCH) * S_PER_DAY + time_ms / 1000);
    *time_ns = self->last_s * WEFT_NS_PER_S + time_ms % 1000 * WEFT_NS_PER_MS;
    return TRUE;
}

static gboolean
parse_date(WeftLogTime *self, WeftSlice text, gint64 *time_ns)
{
    Reading reading = {text.start, text.start + text.length, .epoch_s = -1, .digit_ns = WEFT_NS_PER_S / 10};

    if (!read_all(self, &reading))
        return FALSE;

    gint64 time_s = 3600 * reading.hour + 60 * reading.minute + reading.second;

    if (reading.epoch_s >= 0)
        time_s = reading.epoch_s;
    else if (reading.date.year == 0 && reading.date.month == 0 && reading.date.day == 0)
        time_s = pass_midnights(self, time_s);
    else if (!enter_date(self, reading.date))
        return FALSE;
    else if (reading.has_zone)
        time_s += self->midnight_s - reading.zone_s;
    else
        time_s = leave_local_zone(self, self->midnight_s + time_s);
    if (ABS(time_s) >= WEFT_MAX_TIME_NS / WEFT_NS_PER_S - 1)
        return FALSE;
    self->last_s = time_s;
    *time_ns = time_s * WEFT_NS_PER_S + reading.fraction_ns;
    return TRUE;
}

gboolean
weft_log_time_parse(WeftLogTime *self, WeftSlice text, gint64 *time_ns)
{
    if (self->power == IN_DAYS)
        return parse_days(self, text, time_ns);
    if (self->power != NO_UNIT)
        return parse_number(text, self->power, time_ns) || parse_typed_number(text, self->power, time_ns);
    if (G_LIKELY(parse_date(self, text, time_ns)))
        return TRUE;

    char buffer[80];
    const char *folded = weft_typed_text_fold(text, buffer, sizeof buffer);

    return folded != NULL && !weft_slice_is(text, folded) && parse_date(self, weft_slice_of(folded), time_ns);
}
