#include "jvm-line.h"

#include "units.h"

#define JULIAN_DAY_OF_EPOCH 719163

static gboolean
take_part(WeftJvmText *text, const char *before, gint64 max, gint64 *value)
{
    return weft_jvm_text_take(text, before) && weft_jvm_text_take_integer(text, value) && *value <= max;
}

static gboolean
parse_zone(WeftJvmText text, gint64 *offset_s)
{
    gint64 sign = weft_jvm_text_starts_with(text, "-") ? -1 : 1;
    gint64 digits;
    gint64 minutes;

    *offset_s = 0;
    if (weft_jvm_text_is(text, "Z"))
        return TRUE;
    if (!take_part(&text, sign < 0 ? "-" : "+", 2400, &digits))
        return FALSE;
    if (take_part(&text, ":", 59, &minutes))
        digits = digits * 100 + minutes;
    *offset_s = sign * (digits / 100 * 3600 + digits % 100 * 60);
    return text.start == text.end;
}

/* "2026-03-01T14:03:07.250+0100" */
static gboolean
parse_date(WeftJvmText text, gint64 *time_ns)
{
    gint64 year, month, day, hour, minute, second_ns, zone_s;
    GDate date;

    if (!take_part(&text, "", 2100, &year) || year < 1970 || !take_part(&text, "-", 12, &month) ||
        !take_part(&text, "-", 31, &day) || !take_part(&text, "T", 23, &hour) || !take_part(&text, ":", 59, &minute) ||
        !weft_jvm_text_take(&text, ":") || !weft_jvm_text_take_decimal(&text, WEFT_NS_PER_S, &second_ns) ||
        second_ns > 61 * WEFT_NS_PER_S || !parse_zone(text, &zone_s) ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return FALSE;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);

    gint64 days = (gint64)g_date_get_julian(&date) - JULIAN_DAY_OF_EPOCH;

    *time_ns = (((days * 24 + hour) * 60 + minute) * 60 - zone_s) * WEFT_NS_PER_S + second_ns;
    return *time_ns >= 0;
}

static gboolean
add_number(WeftJvmLine *self, WeftJvmText text)
{
    WeftJvmText rest = text;
    gint64 value;

    if (!weft_jvm_text_take_integer(&rest, &value))
        return FALSE;
    if (rest.start == rest.end)
        self->ids[self->ids[0] != WEFT_JVM_ABSENT] = value;
    else if (weft_jvm_text_is(rest, "ns"))
        *(self->nanos == WEFT_JVM_ABSENT ? &self->nanos : &self->uptime_ns) = value;
    else if (weft_jvm_text_is(rest, "ms") && value <= WEFT_MAX_TIME_NS / WEFT_NS_PER_MS)
        *(value * WEFT_NS_PER_MS >= WEFT_EARLIEST_WALL_CLOCK_NS ? &self->wall_ns : &self->uptime_ns) =
            value * WEFT_NS_PER_MS;
    else if (parse_date(text, &value))
        self->wall_ns = value;
    else if (weft_jvm_text_take_decimal(&text, WEFT_NS_PER_S, &value) && weft_jvm_text_is(text, "s"))
        self->uptime_ns = value;
    else
        return FALSE;
    return TRUE;
}

/* With no level between them, only their spelling tells tags from a host name. */
static gboolean
looks_like_tags(WeftJvmText text)
{
    static const char *const tags[] = {"gc",         "safepoint", "jit",       "os",        "class",     "compilation",
                                       "exceptions", "vmthread",  "codecache", "metaspace", "handshake", "vmoperation",
                                       "cds",        "pagesize",  "logging",   NULL};

    return memchr(text.start, ',', weft_jvm_text_length(text)) != NULL || weft_jvm_text_is_one_of(text, tags);
}

static gboolean
add_word(WeftJvmLine *self, WeftJvmText text)
{
    static const char *const levels[] = {"info", "debug", "trace", "warning", "error", NULL};

    if (self->tags.start != NULL)
        return FALSE;
    for (const char *at = text.start; at < text.end; at++) {
        if (!g_ascii_isalnum(*at) && *at != ',' && *at != '.' && *at != '-' && *at != '_')
            return FALSE;
    }
    if (self->level.start == NULL && weft_jvm_text_is_one_of(text, levels))
        self->level = text;
    else if (self->level.start != NULL || self->host.start != NULL || self->ids[0] != WEFT_JVM_ABSENT ||
             looks_like_tags(text))
        self->tags = text;
    else
        self->host = text;
    return TRUE;
}

static gboolean
parse_decorators(WeftJvmLine *self, WeftJvmText text)
{
    while (weft_jvm_text_take(&text, "[")) {
        const char *end = memchr(text.start, ']', weft_jvm_text_length(text));

        if (end == NULL)
            return FALSE;

        /* Blank brackets start the further lines of a message since Java 25. */
        WeftJvmText inside = weft_jvm_text_trim((WeftJvmText){text.start, end});

        if (inside.start != inside.end && !add_number(self, inside) && !add_word(self, inside))
            return FALSE;
        text.start = end + 1;
    }
    if (text.start != text.end && !weft_jvm_text_take(&text, " ") && !weft_jvm_text_take(&text, "\t"))
        return FALSE;
    self->message = text;
    return TRUE;
}

gboolean
weft_jvm_line_parse(WeftJvmLine *self, WeftJvmText text)
{
    const WeftJvmLine bare = {
        WEFT_JVM_ABSENT, WEFT_JVM_ABSENT, WEFT_JVM_ABSENT, {WEFT_JVM_ABSENT, WEFT_JVM_ABSENT}, .message = text};

    *self = bare;
    text = weft_jvm_text_trim(text);
    if (weft_jvm_text_starts_with(text, "[") && parse_decorators(self, text) &&
        (weft_jvm_line_has_time(self) || self->level.start != NULL))
        return TRUE;
    *self = bare;
    return FALSE;
}

WeftJvmText
weft_jvm_line_get_collector(const WeftJvmLine *self)
{
    static const char *const names[] = {
        "G1", "Parallel", "Serial", "Shenandoah", "Concurrent Mark Sweep", "The Z Garbage Collector", "Epsilon", NULL};
    WeftJvmText name = weft_jvm_text_trim(self->message);

    return weft_jvm_text_take(&name, "Using ") && weft_jvm_text_is_one_of(name, names) ? name : (WeftJvmText){0};
}
