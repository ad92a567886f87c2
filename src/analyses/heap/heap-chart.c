#include "heap-analysis.h"
#include "heap-results.h"
#include "order.h"
#include "text.h"

#include <glib/gi18n.h>

#define MAX_CURVES 8

typedef struct {
    WeftNumberSource source;
    WeftNumberTrack *track;
    char *name;
} Curve;

typedef struct {
    WeftChart base;
    WeftExperiment *experiment;
    Curve curves[MAX_CURVES];
    guint n_curves;
} Chart;

typedef struct {
    const WeftHeapRecord *record;
    guint trace;
} Candidate;

static void
chart_clear(WeftChart *chart)
{
    Chart *self = (Chart *)chart;

    for (guint i = 0; i < self->n_curves; i++) {
        weft_number_track_free(self->curves[i].track);
        g_free(self->curves[i].name);
    }
    weft_experiment_unref(self->experiment);
}

static void
add_series(const WeftChart *chart, const WeftPixelGrid *grid, G_GNUC_UNUSED const WeftThreadId *threads,
           G_GNUC_UNUSED guint n_threads, GArray *all)
{
    const Chart *self = (const Chart *)chart;

    for (guint i = 0; i < self->n_curves; i++) {
        WeftSeries *series = weft_series_add(all, grid, g_strdup(self->curves[i].name));

        series->is_total = TRUE;
        weft_series_measure_track(series, grid, self->curves[i].track);
    }
}

static double
read_bytes(G_GNUC_UNUSED const WeftNumberSource *source, WeftInterval interval)
{
    return (double)interval.value;
}

static void
add_curve(Chart *self, Candidate heap)
{
    const WeftResults *results = weft_experiment_get_results(self->experiment, &weft_heap_analysis, heap.trace);
    const char *process = weft_strings_get(weft_results_get_strings(results), heap.record->name);
    g_autoptr(GString) name = g_string_new(NULL);
    Curve *curve = &self->curves[self->n_curves++];

    if (weft_analysis_count_results(&weft_heap_analysis, self->experiment) > 1)
        g_string_printf(name, "%s: ", weft_analysis_get_part_name(&weft_heap_analysis, self->experiment, heap.trace));
    if (heap.record->process == WEFT_UNKNOWN_ID)
        g_string_append(name, _("All processes"));
    else
        g_string_append_printf(name, "%s %d", *process != '\0' ? process : _("Process"), (gint32)heap.record->process);
    curve->name = weft_text_dup_printable(name->str);
    curve->source = (WeftNumberSource){weft_results_get_history(results), heap.record->bytes, read_bytes};
    curve->track = weft_number_track_new(&curve->source);
}

static int
compare_peaks(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const Candidate *)a)->record->peak_bytes, second = ((const Candidate *)b)->record->peak_bytes;

    return WEFT_COMPARE(second, first);
}

static WeftChart *
build_chart(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftChartClass class = {chart_clear, add_series};
    Chart *self = (Chart *)weft_chart_new(&class, sizeof *self);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));

    self->experiment = weft_experiment_ref(experiment);
    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_heap_analysis, trace);
        WeftHeapResults part = results != NULL ? weft_heap_results_of(results) : (WeftHeapResults){0};

        for (gsize i = 0; i < part.n_heaps; i++)
            g_array_append_vals(candidates, &(Candidate){&part.heaps[i], trace}, 1);
    }
    g_array_sort(candidates, compare_peaks);
    for (guint i = 0; i < MIN(candidates->len, MAX_CURVES); i++)
        add_curve(self, g_array_index(candidates, Candidate, i));
    self->base.n_left_out = candidates->len - self->n_curves;
    self->base.unit = "B";
    self->base.maximum = G_MAXDOUBLE;
    return &self->base;
}

const WeftOutput weft_heap_use_output = {
    .id = "heap-use",
    .title = N_("Heap Use"),
    .description = N_("The bytes that each process has allocated in the trace and not yet freed"),
    .kind = WEFT_OUTPUT_CHART,
    .analyses = WEFT_ANALYSES(&weft_heap_analysis),
    .build_chart = build_chart,
};
