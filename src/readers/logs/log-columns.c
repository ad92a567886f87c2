#include "log-columns.h"

#include "json-value.h"
#include "log-settings.h"
#include "log-time.h"
#include "reader.h"
#include "units.h"

/* A number that falls in these years, in some unit, counts from the epoch in that unit. */
#define YEAR_2001_NS (G_GINT64_CONSTANT(1000000000) * WEFT_NS_PER_S)
#define YEAR_2040_NS (G_GINT64_CONSTANT(2209000000) * WEFT_NS_PER_S)

/* The same years as a spreadsheet counts them. */
#define DAY_2001 36892
#define DAY_2040 51136

#define TIME_OF_DAY "%T"
#define MAX_CPUS 4096

/* The stems of each role's usual names, best first. */
static const char *const usual_stems[WEFT_N_ROLES] = {
    [WEFT_ROLE_TIME] =
        "timestamp time ts nsecs datetime realtimetimestamp evtrawtime evttime eventtime timeunix t "
        "elapsed uptime monotonic start starttime begin begintime date when ns us ms millis micros seconds",
    [WEFT_ROLE_DATE] = "date day",
    [WEFT_ROLE_NAME] =
        "eventname event eventtype evt ev rule name probe type kind fn func function op operation action "
        "syscall evttype state level severity lvl",
    [WEFT_ROLE_THREAD] = "hostthreadid tid threadid threadtid workloadprocessthreadhosttid contexttid vtid lwp thread "
                         "threadname task",
    [WEFT_ROLE_PROCESS] = "hostprocessid pid processid procpid workloadprocesshostpid tgid vpid",
    [WEFT_ROLE_COMMAND] = "comm pcomm procname processname workloadprocessthreadname threadname",
    [WEFT_ROLE_CPU] = "cpu cpuid processorid evtcpu",
};

static const char *const calendar_formats[] = {
    "%F %T",          "%Y/%m/%d %T",     "%Y.%m.%d %T",    "%Y%m%d %T",   "%Y%m%dT%H%M%S", "%b %d %T",
    "%a %b %d %T %Y", "%a, %d %b %Y %T", "%d %b %Y %T",    "%d-%b-%Y %T", "%d/%b/%Y:%T",   "%b %d, %Y %T",
    "%d.%m.%Y %T",    "%F %H:%M",        "%F %I:%M:%S %p", TIME_OF_DAY,   "%I:%M:%S %p",   "%F",
};

/* Only a day above 12 tells these apart. */
static const char *const twin_formats[][2] = {
    {"%d/%m/%Y %T", "%m/%d/%Y %T"},       {"%d-%m-%Y %T", "%m-%d-%Y %T"},
    {"%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"}, {"%d/%m/%Y %I:%M:%S %p", "%m/%d/%Y %I:%M:%S %p"},
    {"%d/%m/%y %T", "%m/%d/%y %T"},
};

/* How a format does on some values. */
typedef struct {
    const char *format;
    guint n_read;
    guint n_dated; /* between 2001 and 2040 */
    guint n_rises;
    guint n_falls;
    const char *rival; /* a format that does as well, and gives other times */
    gboolean is_doubtful;
} Fit;

static Fit
try_format(const GPtrArray *values, const char *format)
{
    g_autoptr(WeftLogTime) times = weft_log_time_new(format, g_get_real_time() / G_USEC_PER_SEC, NULL);
    Fit fit = {format};
    gint64 time_ns, last_ns = 0;

    for (guint i = 0; times != NULL && i < values->len; i++) {
        if (!weft_log_time_parse(times, weft_slice_trim(weft_slice_of(values->pdata[i])), &time_ns))
            continue;
        fit.n_rises += fit.n_read > 0 && time_ns > last_ns;
        fit.n_falls += fit.n_read > 0 && time_ns < last_ns;
        fit.n_dated += time_ns >= YEAR_2001_NS && time_ns < YEAR_2040_NS;
        fit.n_read++;
        last_ns = time_ns;
    }
    return fit;
}

static gboolean
is_good(Fit fit, const GPtrArray *values)
{
    return fit.n_read > 0 && 2 * fit.n_read >= values->len;
}

static Fit
fit_calendar(const GPtrArray *values)
{
    Fit best = {0};

    for (gsize i = 0; i < G_N_ELEMENTS(calendar_formats); i++) {
        Fit fit = try_format(values, calendar_formats[i]);

        best = fit.n_read > best.n_read ? fit : best;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(twin_formats); i++) {
        Fit fit = try_format(values, twin_formats[i][0]), twin = try_format(values, twin_formats[i][1]);

        fit.rival = twin.n_read == fit.n_read ? twin.format : NULL;
        fit = twin.n_read > fit.n_read ? twin : fit;
        best = fit.n_read > best.n_read ? fit : best;
    }
    return best;
}

static gboolean
has_fractions(const GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++) {
        if (strpbrk(values->pdata[i], ".,") != NULL || strstr(values->pdata[i], "\uff0e") != NULL)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_units(const GPtrArray *values)
{
    WeftTypedNumber number;

    return weft_typed_number_read(weft_slice_of(values->pdata[0]), &number) && *number.unit != '\0';
}

/* A spreadsheet saves a date that has lost its format as 45365.4166782407. That could be half a day of uptime, but no
 * clock has ten decimals, or makes whole milliseconds of every value when it is taken as days. */
static gboolean
are_days(const WeftSurveyedColumn *column)
{
    const gint64 day = G_GINT64_CONSTANT(100000000000);
    gboolean is_telling = g_str_has_prefix(column->stem, "date");

    for (guint i = 0; i < column->values->len; i++) {
        const char *text = column->values->pdata[i];
        gint64 days = 0;

        if (!weft_json_to_scaled(&(WeftJson){.text = text}, 11, &days) || days < DAY_2001 * day ||
            days >= DAY_2040 * day || (days % day * 864 / 1000 + 10) % 1000 > 20)
            return FALSE;
        is_telling |= strlen(text) >= strlen("45365.4166782407");
    }
    return is_telling;
}

static Fit
fit_numbers(const WeftSurveyedColumn *column, const char *habit)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    gboolean is_whole = !has_fractions(column->values);

    if (column->unit != NULL || (habit != NULL && is_whole))
        return try_format(column->values, column->unit != NULL ? column->unit : habit);
    if (are_days(column))
        return try_format(column->values, WEFT_LOG_TIME_DAYS);
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        Fit fit = try_format(column->values, units[i]);

        if (2 * fit.n_dated > column->values->len)
            return fit;
    }

    Fit fit = try_format(column->values, is_whole ? "ns" : "s");

    fit.is_doubtful = is_whole && !has_units(column->values);
    return fit;
}

typedef struct {
    WeftLogColumns *columns;
    const WeftColumnSurvey *survey;
    const WeftLogScanner *scanner;
    const char *const *settings;
} Guesser;

static Fit
fit_column(const Guesser *self, const WeftSurveyedColumn *column)
{
    const char *format = weft_log_settings_get(self->settings, WEFT_LOG_TIME_FORMAT);

    if (format != NULL)
        return try_format(column->values, format);

    Fit fit = fit_numbers(column, self->scanner->number_unit);

    return is_good(fit, column->values) ? fit : fit_calendar(column->values);
}

static gboolean
are_integers(const GPtrArray *values, guint64 limit)
{
    for (guint i = 0; i < values->len; i++) {
        if (!g_ascii_string_to_unsigned(values->pdata[i], 10, 0, limit, NULL, NULL))
            return FALSE;
    }
    return TRUE;
}

static gboolean
suits(const Guesser *self, const WeftSurveyedColumn *column, WeftRole role)
{
    if (g_strcmp0(column->name, self->columns->names[WEFT_ROLE_TIME]) == 0 ||
        g_strcmp0(column->name, self->columns->names[WEFT_ROLE_NAME]) == 0)
        return FALSE;
    if (role == WEFT_ROLE_TIME)
        return is_good(fit_column(self, column), column->values);

    /* In a table of measurements it would be a load. */
    if (role == WEFT_ROLE_CPU)
        return self->columns->names[WEFT_ROLE_NAME] != NULL && are_integers(column->values, MAX_CPUS - 1);
    return column->unit == NULL;
}

/* A column that most records have goes before one with a better name. */
static const WeftSurveyedColumn *
find_usual(const Guesser *self, WeftRole role)
{
    g_auto(GStrv) stems = g_strsplit(usual_stems[role], " ", -1);
    const WeftSurveyedColumn *rare = NULL;

    for (char **stem = stems; *stem != NULL; stem++) {
        for (guint i = 0; i < self->survey->columns->len; i++) {
            const WeftSurveyedColumn *column = self->survey->columns->pdata[i];

            if (!g_str_equal(column->stem, *stem) || !suits(self, column, role))
                continue;
            if (2 * column->values->len >= self->survey->n_records)
                return column;
            rare = rare != NULL ? rare : column;
        }
    }
    return rare;
}

/* Dates speak for themselves. Numbers must rise, and have a name that does not say otherwise. */
static const WeftSurveyedColumn *
find_time_by_values(const Guesser *self)
{
    for (guint i = 0; i < self->survey->columns->len; i++) {
        const WeftSurveyedColumn *column = self->survey->columns->pdata[i];
        Fit fit = fit_column(self, column);
        gboolean is_plausible =
            strstr(column->stem, "time") != NULL || g_str_has_prefix(column->stem, "column") || fit.n_dated > 0;

        if (is_good(fit, column->values) && 2 * column->values->len >= self->survey->n_records &&
            (*fit.format == '%' || (is_plausible && fit.n_rises > 3 * fit.n_falls)))
            return column;
    }
    return NULL;
}

/* Its values are not understood, which is the thing to tell the user. */
static const WeftSurveyedColumn *
find_time_by_name(const Guesser *self)
{
    for (guint i = 0; i < self->survey->columns->len; i++) {
        const WeftSurveyedColumn *column = self->survey->columns->pdata[i];

        if (g_str_equal(column->stem, "time") || g_str_equal(column->stem, "timestamp"))
            return column;
    }
    return NULL;
}

static GPtrArray *
join_values(const GPtrArray *dates, const GPtrArray *times)
{
    GPtrArray *joined = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < MIN(dates->len, times->len); i++)
        g_ptr_array_add(joined, g_strconcat(dates->pdata[i], " ", times->pdata[i], NULL));
    return joined;
}

/* With the date's column in front, if that makes sense. */
static Fit
fit_with_date(const Guesser *self, const WeftSurveyedColumn *column)
{
    const char *format = weft_log_settings_get(self->settings, WEFT_LOG_TIME_FORMAT);
    const WeftSurveyedColumn *date = find_usual(self, WEFT_ROLE_DATE);

    if (date != NULL) {
        g_autoptr(GPtrArray) joined = join_values(date->values, column->values);
        Fit fit = format != NULL ? try_format(joined, format) : fit_calendar(joined);

        if (is_good(fit, joined)) {
            self->columns->names[WEFT_ROLE_DATE] = g_strdup(date->name);
            return fit;
        }
    }
    return fit_column(self, column);
}

static gboolean
choose_time_format(const Guesser *self, const WeftSurveyedColumn *column, GError **error)
{
    Fit fit = fit_with_date(self, column);
    const char *example = column->values->pdata[0];

    if (fit.n_read == 0)
        return weft_reader_fail(error, _("“%s”, in the column %s, is not understood as a time; set %s or %s"), example,
                                column->name, WEFT_LOG_TIME_FORMAT, WEFT_LOG_TIME_COLUMN);
    if (fit.rival != NULL)
        return weft_reader_fail(error, _("day and month could be in either order in %s; set %s to “%s” or to “%s”"),
                                self->columns->names[WEFT_ROLE_DATE] != NULL ? self->columns->names[WEFT_ROLE_DATE]
                                                                             : example,
                                WEFT_LOG_TIME_FORMAT, fit.format, fit.rival);
    if (fit.is_doubtful)
        g_ptr_array_add(self->columns->doubts,
                        g_strdup_printf(_("nothing tells the unit of %s, which is taken to be nanoseconds; set %s to "
                                          "s, ms, us or ns"),
                                        column->name, WEFT_LOG_TIME_FORMAT));
    self->columns->time_format = g_strdup(fit.format);
    self->columns->clock = g_str_equal(column->stem, "nsecs")          ? WEFT_CLOCK_KIND_BOOT
                           : strstr(column->stem, "monotonic") != NULL ? WEFT_CLOCK_KIND_MONOTONIC
                                                                       : WEFT_CLOCK_KIND_UNKNOWN;
    return TRUE;
}

static gboolean
choose_time(const Guesser *self, GError **error)
{
    const char *format = weft_log_settings_get(self->settings, WEFT_LOG_TIME_FORMAT);
    const char *name = weft_log_settings_get(self->settings, WEFT_LOG_TIME_COLUMN);
    g_autoptr(WeftLogTime) checked = format != NULL ? weft_log_time_new(format, 0, error) : NULL;

    name = name != NULL ? name : self->scanner->time_column;
    if (format != NULL && checked == NULL)
        return FALSE;
    if (g_strcmp0(name, WEFT_LOG_NO_COLUMN) == 0)
        return TRUE;

    const WeftSurveyedColumn *column =
        name != NULL ? weft_column_survey_find(self->survey, name) : find_usual(self, WEFT_ROLE_TIME);

    if (column == NULL && name != NULL)
        return weft_reader_fail(error, _("there is no column “%s”; choose from: %s"), name, self->columns->all);
    column = column != NULL ? column : find_time_by_values(self);
    column = column != NULL ? column : find_time_by_name(self);
    if (column == NULL)
        return weft_reader_fail(error, _("no column seems to hold the time; set %s to “%s” or to one of: %s"),
                                WEFT_LOG_TIME_COLUMN, WEFT_LOG_NO_COLUMN, self->columns->all);
    self->columns->names[WEFT_ROLE_TIME] = g_strdup(column->name);
    return (self->survey->has_own_formats && format == NULL) || choose_time_format(self, column, error);
}

/* A name that is set need not be among the first records. */
static void
choose_other(const Guesser *self, WeftRole role, const char *key)
{
    const char *set = key != NULL ? weft_log_settings_get(self->settings, key) : NULL;
    const char *name = set == NULL && role == WEFT_ROLE_NAME ? self->scanner->name_column : set;
    const WeftSurveyedColumn *column =
        name != NULL ? weft_column_survey_find(self->survey, name) : find_usual(self, role);

    if (g_strcmp0(name, WEFT_LOG_NO_COLUMN) == 0)
        return;
    if (column == NULL && set != NULL)
        g_ptr_array_add(self->columns->doubts,
                        g_strdup_printf(_("there is no column “%s”; choose from: %s"), set, self->columns->all));
    if (column == NULL && name == NULL && role == WEFT_ROLE_THREAD)
        column = find_usual(self, WEFT_ROLE_PROCESS);
    self->columns->names[role] = g_strdup(column != NULL ? column->name : name);
}

WeftLogColumns *
weft_log_columns_new(WeftLogScanner *scanner, WeftLineReader *lines, const char *const *settings, GError **error)
{
    g_autoptr(WeftColumnSurvey) survey = weft_column_survey_new(scanner, lines);
    g_autoptr(WeftLogColumns) self = g_new0(WeftLogColumns, 1);
    Guesser guesser = {self, survey, scanner, settings};
    GString *all = g_string_new(NULL);

    for (guint i = 0; i < survey->columns->len; i++)
        g_string_append_printf(all, "%s%s", i > 0 ? ", " : "", ((WeftSurveyedColumn *)survey->columns->pdata[i])->name);
    self->all = g_string_free(all, FALSE);
    self->doubts = g_ptr_array_new_with_free_func(g_free);
    self->typed = weft_typed_columns_new(survey);
    if (survey->n_records == 0)
        return g_steal_pointer(&self);
    if (!choose_time(&guesser, error))
        return NULL;
    choose_other(&guesser, WEFT_ROLE_NAME, WEFT_LOG_NAME_COLUMN);
    choose_other(&guesser, WEFT_ROLE_THREAD, WEFT_LOG_THREAD_COLUMN);
    for (WeftRole role = WEFT_ROLE_PROCESS; role < WEFT_N_ROLES; role++)
        choose_other(&guesser, role, NULL);
    return g_steal_pointer(&self);
}

void
weft_log_columns_free(WeftLogColumns *self)
{
    for (guint role = 0; role < WEFT_N_ROLES; role++)
        g_free(self->names[role]);
    g_free(self->time_format);
    g_free(self->all);
    weft_typed_columns_free(self->typed);
    g_ptr_array_unref(self->doubts);
    g_free(self);
}
