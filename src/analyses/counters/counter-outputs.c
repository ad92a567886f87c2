/* The chart and the table of counters. */
#include "counter-analysis.h"
#include "errors.h"
#include "order.h"
#include "output-settings.h"
#include "track-chart.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

/* Beyond this ratio of peaks, the lower curve would be lost on a common scale. */
#define MAX_PEAK_RATIO 20

typedef struct {
    WeftNumberSource source;
    const WeftCounterRecord *record;
    const char *name;
    const char *process;
} Counter;

static const WeftOutputParameter counter_parameter = {{"counter", N_("Only the counters with this in their names")}};

static double
read_value(const WeftNumberSource *source, WeftInterval interval)
{
    return weft_history_get_datum(source->history, source->attribute, interval.value).real;
}

static int
compare_changes(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const Counter *)a)->record->n_changes, second = ((const Counter *)b)->record->n_changes;

    return WEFT_COMPARE(second, first);
}

/* Of Counter, the liveliest first. */
static GArray *
dup_counters(const WeftOutput *output, const WeftExperiment *experiment)
{
    GArray *counters = g_array_new(FALSE, FALSE, sizeof(Counter));

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_counter_analysis, trace);
        gsize size = 0;
        const WeftCounterRecord *records =
            results != NULL ? (const WeftCounterRecord *)weft_results_get_records(results, WEFT_COUNTER_RECORDS, &size)
                            : NULL;

        for (gsize i = 0; i < size / sizeof *records; i++) {
            Counter counter = {{weft_results_get_history(results), records[i].attribute, read_value},
                               &records[i],
                               weft_strings_get(weft_results_get_strings(results), records[i].name),
                               weft_strings_get(weft_results_get_strings(results), records[i].process_name)};

            if (strstr(counter.name, weft_output_get_setting(output, &counter_parameter)) != NULL)
                g_array_append_val(counters, counter);
        }
    }
    g_array_sort(counters, compare_changes);
    return counters;
}

static gboolean
check_settings(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(GArray) counters = dup_counters(output, experiment);
    const char *part = weft_output_get_setting(output, &counter_parameter);

    if (counters->len > 0 || *part == '\0')
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("no counter has “%s” in its name"), part);
    return FALSE;
}

/* 0 for one that is never anything else. */
static double
get_peak(const WeftTrackCurve *curve)
{
    WeftExtremes extremes = weft_number_track_get_extremes(curve->track);

    return MAX(MAX(extremes.high, -extremes.low), 0);
}

static char *
dup_name(const GArray *counters, const Counter *counter)
{
    guint n_bearers = 0;

    for (guint i = 0; i < counters->len; i++)
        n_bearers += g_str_equal(g_array_index(counters, Counter, i).name, counter->name);
    return n_bearers > 1 && counter->record->pid >= 0 ? g_strdup_printf("%s [%d]", counter->name, counter->record->pid)
                                                      : g_strdup(counter->name);
}

/* Shows each curve as a share of its own peak. */
static void
make_relative(WeftTrackChart *self)
{
    for (WeftTrackCurve *curve = self->curves; curve < self->curves + self->n_curves; curve++) {
        double peak = get_peak(curve);
        g_autofree char *whole = g_strchomp(weft_format_quantity(peak, ""));
        GString *name = g_string_new(curve->name);

        g_string_append_printf(name, _(", of %s"), whole);
        g_free(curve->name);
        curve->name = g_string_free(name, FALSE);
        curve->scale = isfinite(100 / peak) ? 100 / peak : 1;
    }
    self->base.unit = "%";
}

static WeftChart *
build_chart(const WeftOutput *output, WeftExperiment *experiment)
{
    g_autoptr(GArray) counters = dup_counters(output, experiment);
    WeftTrackChart *self = weft_track_chart_new(experiment, "", counters->len);
    WeftExtremes peaks = WEFT_NO_EXTREMES;

    for (guint i = 0; i < self->n_curves; i++) {
        const Counter *counter = &g_array_index(counters, Counter, i);

        weft_track_chart_set(self, i, counter->source, dup_name(counters, counter));

        double peak = get_peak(&self->curves[i]);

        if (peak > 0)
            peaks = weft_extremes_unite(peaks, (WeftExtremes){peak, peak});
    }
    if (peaks.high / MAX_PEAK_RATIO > peaks.low)
        make_relative(self);
    return &self->base;
}

static const WeftTableColumn columns[] = {
    {"counter", N_("Counter"), WEFT_COLUMN_TEXT}, {"process", N_("Process"), WEFT_COLUMN_TEXT},
    {"pid", N_("PID"), WEFT_COLUMN_ID},           {"changes", N_("Changes"), WEFT_COLUMN_COUNT},
    {"min", N_("Least"), WEFT_COLUMN_REAL},       {"max", N_("Most"), WEFT_COLUMN_REAL},
    {"mean", N_("Mean"), WEFT_COLUMN_REAL},       {"last", N_("Last"), WEFT_COLUMN_REAL},
};

static void
append_row(WeftTable *table, const Counter *counter, WeftRange range)
{
    WeftExtremes extremes = WEFT_NO_EXTREMES;
    double value = 0, area = 0;
    gint64 n_changes = 0, length_ns = 0;
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, counter->source.history, counter->source.attribute, range);
    for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
        gint64 held_ns = weft_range_length(weft_range_intersect(interval.range, range));

        value = read_value(&counter->source, interval);
        extremes = weft_extremes_unite(extremes, (WeftExtremes){value, value});
        area += value * (double)held_ns;
        length_ns += held_ns;
        n_changes += interval.range.start_ns >= range.start_ns;
    }
    if (length_ns == 0)
        return;

    const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text(counter->name),
        weft_table_text_if_any(counter->process),
        counter->record->pid >= 0 ? weft_table_integer(counter->record->pid) : weft_table_null(),
        weft_table_integer(n_changes),
        weft_table_real(extremes.low),
        weft_table_real(extremes.high),
        weft_table_real(CLAMP(area / (double)length_ns, extremes.low, extremes.high)),
        weft_table_real(value),
    };

    weft_table_append(table, cells);
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(GArray) counters = dup_counters(output, experiment);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < counters->len && !g_cancellable_is_cancelled(output->cancellable); i++)
        append_row(table, &g_array_index(counters, Counter, i), range);
    return table;
}

const WeftOutput weft_counters_chart_output = {
    .id = "counters",
    .title = N_("Counters"),
    .description = N_("The quantities that programs reported"),
    .kind = WEFT_OUTPUT_CHART,
    .analyses = WEFT_ANALYSES(&weft_counter_analysis),
    .build_chart = build_chart,
    .parameters = WEFT_PARAMETERS(&counter_parameter),
    .check_settings = check_settings,
};

const WeftOutput weft_counters_table_output = {
    .id = "counters",
    .title = N_("Counters"),
    .description = N_("The range and the mean of each quantity that a program reported"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_counter_analysis),
    .build_table = build_table,
    .parameters = WEFT_PARAMETERS(&counter_parameter),
    .check_settings = check_settings,
};
