#include "time-format.h"

#include "errors.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>
#include <time.h>

#define NS_PER_DAY (86400 * WEFT_NS_PER_S)

const char *const weft_time_format_names[] = {"relative", "absolute", "utc", "local", NULL};

static void
append_decimals(GString *text, gint64 size_ns, gint64 precision_ns)
{
    for (gint64 place_ns = WEFT_NS_PER_S; place_ns > MAX(precision_ns, 1); place_ns /= 1000)
        g_string_append_printf(text, "%c%03d", place_ns == WEFT_NS_PER_S ? '.' : ' ',
                               (int)(size_ns % place_ns / (place_ns / 1000)));
}

char *
weft_format_offset(gint64 offset_ns, gint64 precision_ns)
{
    GString *text = g_string_new(offset_ns < 0 ? "-" : "");

    g_string_append_printf(text, "%" G_GINT64_FORMAT, ABS(offset_ns) / WEFT_NS_PER_S);
    append_decimals(text, ABS(offset_ns), precision_ns);
    g_string_append(text, " s");
    return g_string_free(text, FALSE);
}

static gint64
get_time_of_day(const WeftViewModel *self, gint64 time_ns)
{
    gint64 zoned_ns = time_ns + (self->time_format == WEFT_TIMES_LOCAL ? weft_time_get_zone_offset(time_ns) : 0);

    return (zoned_ns % NS_PER_DAY + NS_PER_DAY) % NS_PER_DAY;
}

gint64
weft_view_model_get_origin(const WeftViewModel *self)
{
    if (weft_time_format_is_of_day(self->time_format))
        return self->visible.start_ns - get_time_of_day(self, self->visible.start_ns);
    return self->time_format == WEFT_TIMES_ABSOLUTE ? 0 : weft_view_model_get_zero(self);
}

void
weft_append_time_of_day(GString *out, gint64 offset_ns)
{
    int seconds = (int)(offset_ns % NS_PER_DAY / WEFT_NS_PER_S);

    g_string_append_printf(out, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static char *
format_calendar(const WeftViewModel *self, gint64 time_ns, gboolean names_zone)
{
    time_t seconds = (time_t)(time_ns / WEFT_NS_PER_S - (time_ns % WEFT_NS_PER_S < 0));
    struct tm calendar = {0};

    (self->time_format == WEFT_TIMES_UTC ? gmtime_r : localtime_r)(&seconds, &calendar);

    const char *zone = self->time_format == WEFT_TIMES_UTC ? "UTC" : calendar.tm_zone;

    return g_strdup_printf("%04d-%02d-%02d %s", calendar.tm_year + 1900, calendar.tm_mon + 1, calendar.tm_mday,
                           names_zone && zone != NULL ? zone : "");
}

char *
weft_view_model_format_date(const WeftViewModel *self, gint64 time_ns)
{
    return format_calendar(self, time_ns, TRUE);
}

char *
weft_view_model_format_time(const WeftViewModel *self, gint64 time_ns, gint64 precision_ns)
{
    if (!weft_time_format_is_of_day(self->time_format))
        return weft_format_offset(time_ns - weft_view_model_get_origin(self), precision_ns);

    g_autofree char *date =
        weft_range_length(self->extent) >= NS_PER_DAY ? format_calendar(self, time_ns, FALSE) : NULL;
    GString *text = g_string_new(date);

    weft_append_time_of_day(text, get_time_of_day(self, time_ns));
    append_decimals(text, get_time_of_day(self, time_ns), precision_ns);
    return g_string_free(text, FALSE);
}

/* Without the spaces that set decimals apart. */
static char *
dup_compact(const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    GString *compact = g_string_new(NULL);
    gboolean is_in_decimals = FALSE;

    for (const char *at = stripped; *at != '\0'; at++) {
        is_in_decimals |= *at == '.';
        if (*at != ' ' || !is_in_decimals || !g_ascii_isdigit(at[1]))
            g_string_append_c(compact, *at);
    }
    return g_string_free(compact, FALSE);
}

gboolean
weft_view_model_parse_time(const WeftViewModel *self, const char *text, gint64 *time_ns, GError **error)
{
    g_autofree char *compact = dup_compact(text);
    const char *unit = *compact != '\0' && g_ascii_isdigit(compact[strlen(compact) - 1]) ? "s" : "";
    gboolean is_time = FALSE;

    /* What may have been left out before and after it, likeliest first: "1.5" is "+1.5s". */
    const char *const affixes[][2] = {
        {self->time_format == WEFT_TIMES_RELATIVE ? "+" : "", self->time_format == WEFT_TIMES_UTC ? "Z" : unit},
        {"", unit},
        {"", ""},
        {"+", unit},
        {"", "Z"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(affixes); i++) {
        g_autofree char *whole = g_strconcat(affixes[i][0], compact, affixes[i][1], NULL);

        if (!weft_time_parse(whole, (WeftRange){weft_view_model_get_zero(self), self->extent.end_ns}, time_ns, NULL))
            continue;
        if (*time_ns >= self->extent.start_ns && *time_ns <= self->extent.end_ns)
            return TRUE;
        is_time = TRUE;
    }

    g_autofree char *first = weft_view_model_format_time(self, self->extent.start_ns, WEFT_NS_PER_US);
    g_autofree char *last = weft_view_model_format_time(self, self->extent.end_ns - 1, WEFT_NS_PER_US);

    if (is_time)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("the trace runs from %s to %s"), first, last);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("“%s” is not a time such as 1.5, 250ms, -1s or 14:03:07.25"), compact);
    return FALSE;
}

gboolean
weft_view_model_parse_range(const WeftViewModel *self, const char *text, WeftRange *range, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    gint64 one_ns, other_ns;

    if (!weft_view_model_parse_time(self, ends[0] != NULL ? ends[0] : "", &one_ns, error))
        return FALSE;
    other_ns = one_ns;
    if (ends[0] != NULL && ends[1] != NULL && !weft_view_model_parse_time(self, ends[1], &other_ns, error))
        return FALSE;
    *range = (WeftRange){MIN(one_ns, other_ns), MAX(one_ns, other_ns)};
    return TRUE;
}
