/* Two curves for each of the busiest devices: reads and writes, or requests that wait and that are in flight. */
#include "disk-outputs.h"
#include "disk-results.h"
#include "order.h"
#include "text.h"

#include <glib/gi18n.h>

#define MAX_CURVES 8

typedef enum {
    MEASURE_BYTES,
    MEASURE_REQUESTS,
    MEASURE_DEPTH,
} Measure;

typedef struct {
    WeftNumberSource source;
    char *name;
    guint64 n_requests;     /* of its device */
    WeftNumberTrack *track; /* of a depth; the others are running totals */
} Curve;

typedef struct {
    WeftChart base;
    WeftExperiment *experiment;
    GArray *curves; /* the busiest first */
} Chart;

static void
curve_clear(gpointer data)
{
    Curve *curve = data;

    g_free(curve->name);
    g_clear_pointer(&curve->track, weft_number_track_free);
}

static void
chart_clear(WeftChart *chart)
{
    Chart *self = (Chart *)chart;

    g_array_unref(self->curves);
    weft_experiment_unref(self->experiment);
}

static guint64
get_total_before(const WeftHistory *history, WeftAttribute total, gint64 time_ns)
{
    WeftInterval interval = {0};

    time_ns = MIN(time_ns, weft_history_get_extent(history, total).end_ns);
    return weft_history_get_at(history, total, time_ns - 1, &interval) ? interval.value : 0;
}

static void
measure_rates(const WeftNumberSource *source, const WeftPixelGrid *grid, double *rates)
{
    guint64 before = get_total_before(source->history, source->attribute, grid->edges_ns[0]);

    for (guint x = 0; x < grid->n_pixels; x++) {
        guint64 after = get_total_before(source->history, source->attribute, grid->edges_ns[x + 1]);

        rates[x] = (double)(after - before) * 1e9 / (double)MAX(grid->edges_ns[x + 1] - grid->edges_ns[x], 1);
        before = after;
    }
}

/* The busiest comes last, where it is drawn on top and keeps its key however low the chart. */
static void
add_series(const WeftChart *chart, const WeftPixelGrid *grid, G_GNUC_UNUSED const WeftThreadId *threads,
           G_GNUC_UNUSED guint n_threads, GArray *all)
{
    const GArray *curves = ((const Chart *)chart)->curves;

    for (guint i = curves->len; i-- > 0;) {
        const Curve *curve = &g_array_index(curves, Curve, i);
        WeftSeries *series = weft_series_add(all, grid, g_strdup(curve->name));

        series->is_total = TRUE;
        if (curve->track == NULL) {
            measure_rates(&curve->source, grid, series->values);
            continue;
        }
        weft_series_measure_track(series, grid, curve->track);
    }
}

static double
read_depth(G_GNUC_UNUSED const WeftNumberSource *source, WeftInterval interval)
{
    return (double)weft_detail_of(interval.value);
}

static char *
name_curve(const char *device, Measure measure, guint which)
{
    if (measure == MEASURE_DEPTH)
        return g_strdup_printf(which == WEFT_QUEUE_WAITING ? _("%s waiting") : _("%s in flight"), device);
    return g_strdup_printf(which == 0 ? _("%s reads") : _("%s writes"), device);
}

/* None that would be zero throughout. */
static void
add_curves(Chart *self, const WeftDiskResults *results, const WeftDiskRecord *disk, Measure measure)
{
    const char *name = weft_strings_get(results->strings, disk->name);
    const char *host = weft_experiment_get_host(self->experiment, results->host)->name;
    g_autofree char *full =
        weft_experiment_get_n_hosts(self->experiment) > 1 ? g_strjoin(" ", host, name, NULL) : g_strdup(name);
    g_autofree char *device = weft_text_dup_printable(full);
    const WeftAttribute *attributes = measure == MEASURE_DEPTH   ? disk->depths
                                      : measure == MEASURE_BYTES ? disk->bytes
                                                                 : disk->counts;
    guint64 n_requests = get_total_before(results->history, disk->counts[0], WEFT_MAX_TIME_NS) +
                         get_total_before(results->history, disk->counts[1], WEFT_MAX_TIME_NS);

    for (guint which = 2; which-- > 0;) {
        Curve curve = {{results->history, attributes[which], read_depth}, .n_requests = n_requests};

        if (measure == MEASURE_DEPTH ? disk->slots[which][0] == WEFT_ATTRIBUTE_ROOT
                                     : get_total_before(results->history, attributes[which], WEFT_MAX_TIME_NS) == 0)
            continue;
        curve.name = name_curve(device, measure, which);
        g_array_append_val(self->curves, curve);
    }
}

static int
compare_curves(gconstpointer one, gconstpointer other)
{
    const Curve *a = one, *b = other;

    return WEFT_COMPARE(b->n_requests, a->n_requests);
}

static WeftChart *
new_chart(WeftExperiment *experiment, Measure measure, const char *unit)
{
    static const WeftChartClass class = {chart_clear, add_series};
    Chart *self = (Chart *)weft_chart_new(&class, sizeof *self);

    self->base.unit = unit;
    self->base.maximum = G_MAXDOUBLE;
    self->experiment = weft_experiment_ref(experiment);
    self->curves = g_array_new(FALSE, FALSE, sizeof(Curve));
    g_array_set_clear_func(self->curves, curve_clear);
    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        WeftDiskResults results = weft_disk_results_of(experiment, host);

        for (guint i = 0; i < results.n_disks; i++)
            add_curves(self, &results, &results.disks[i], measure);
    }
    g_array_sort(self->curves, compare_curves);
    self->base.n_left_out = self->curves->len - MIN(self->curves->len, MAX_CURVES);
    g_array_set_size(self->curves, self->curves->len - self->base.n_left_out);
    for (guint i = 0; i < self->curves->len && measure == MEASURE_DEPTH; i++) {
        Curve *curve = &g_array_index(self->curves, Curve, i);

        curve->track = weft_number_track_new(&curve->source);
    }
    return &self->base;
}

WeftChart *
weft_disks_build_throughput(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    return new_chart(experiment, MEASURE_BYTES, "B/s");
}

WeftChart *
weft_disks_build_iops(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    return new_chart(experiment, MEASURE_REQUESTS, "");
}

WeftChart *
weft_disks_build_depth(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    return new_chart(experiment, MEASURE_DEPTH, "");
}
