#include "view-chart.h"

#include "row-readings.h"
#include "text.h"

/* More curves than this cannot be told apart, so those that reach furthest are kept. */
#define MAX_CURVES 48

typedef struct {
    WeftRowReadings numbers;
    WeftNumberTrack *track;
} Curve;

typedef struct {
    WeftChart base;
    WeftExperiment *experiment; /* whose catalog keeps the view alive */
    WeftViewRows *rows;
    GPtrArray *curves;
    gboolean has_several_traces;
} ViewChart;

static void
curve_free(gpointer data)
{
    weft_number_track_free(((Curve *)data)->track);
    g_free(data);
}

static void
chart_clear(WeftChart *chart)
{
    ViewChart *self = (ViewChart *)chart;

    g_ptr_array_unref(self->curves);
    weft_view_rows_free(self->rows);
    weft_experiment_unref(self->experiment);
}

/* How much the value changes across each pixel. */
static void
measure_deltas(const Curve *curve, const WeftPixelGrid *grid, double *deltas)
{
    WeftRange extent = weft_history_get_extent(curve->numbers.base.history, curve->numbers.base.attribute);
    double before = 0;

    for (guint edge = 0; edge <= grid->n_pixels; edge++) {
        /* The history's end is no fall to zero. */
        double now = weft_number_track_get_at(curve->track, MIN(grid->edges_ns[edge], extent.end_ns - 1));

        if (edge > 0)
            deltas[edge - 1] = now - before;
        before = now;
    }
}

static void
add_series(const WeftChart *chart, const WeftPixelGrid *grid, G_GNUC_UNUSED const WeftThreadId *threads,
           G_GNUC_UNUSED guint n_threads, GArray *all)
{
    const ViewChart *self = (const ViewChart *)chart;

    for (guint i = 0; i < self->curves->len; i++) {
        const Curve *curve = self->curves->pdata[i];
        const WeftViewRow *row = curve->numbers.row;
        g_autofree char *name =
            self->has_several_traces
                ? g_strconcat(weft_view_rows_get(self->rows, row->parent)->name, ": ", row->name, NULL)
                : g_strdup(row->name);
        WeftSeries *series = weft_series_add(all, grid, weft_text_dup_printable(name));

        series->is_total = TRUE;
        if (row->entry->is_delta) {
            measure_deltas(curve, grid, series->values);
        } else {
            weft_series_measure_track(series, grid, curve->track);
        }
    }
}

static const WeftChartClass chart_class = {chart_clear, add_series};

static double
get_reach(const Curve *curve)
{
    WeftExtremes extremes = weft_number_track_get_extremes(curve->track);

    return extremes.low > extremes.high ? -1 : MAX(ABS(extremes.low), ABS(extremes.high));
}

static void
drop_least(ViewChart *self)
{
    guint least = 0;

    for (guint i = 1; i < self->curves->len; i++)
        least = get_reach(self->curves->pdata[i]) <= get_reach(self->curves->pdata[least]) ? i : least;
    g_ptr_array_remove_index(self->curves, least);
    self->base.n_left_out++;
}

WeftChart *
weft_view_build_chart(const WeftOutput *output, WeftExperiment *experiment)
{
    ViewChart *self = (ViewChart *)weft_chart_new(&chart_class, sizeof *self);

    self->base.unit = "";
    self->base.maximum = G_MAXDOUBLE;
    self->experiment = weft_experiment_ref(experiment);
    self->rows = weft_view_rows_new((const WeftViewOutput *)output, experiment, NULL);
    self->curves = g_ptr_array_new_with_free_func(curve_free);
    for (guint i = 0; i < self->rows->rows->len; i++) {
        const WeftViewRow *row = weft_view_rows_get(self->rows, i);

        self->has_several_traces |= i > 0 && row->entry == NULL;
        if (row->entry == NULL || !weft_view_row_has_values(row))
            continue;

        Curve *curve = g_new(Curve, 1);

        curve->numbers = weft_row_readings_of(row);
        curve->track = weft_number_track_new(&curve->numbers.base);
        g_ptr_array_add(self->curves, curve);
        self->base.unit = row->entry->unit != NULL ? row->entry->unit : "";
        if (self->curves->len > MAX_CURVES)
            drop_least(self);
    }
    return &self->base;
}

const WeftViewRows *
weft_view_chart_get_rows(const WeftChart *chart)
{
    return chart->class == &chart_class ? ((const ViewChart *)chart)->rows : NULL;
}
