#include "track-chart.h"

#include "text.h"

static void
clear(WeftChart *chart)
{
    WeftTrackChart *self = (WeftTrackChart *)chart;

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
    const WeftTrackChart *self = (const WeftTrackChart *)chart;

    for (const WeftTrackCurve *curve = self->curves; curve < self->curves + self->n_curves; curve++) {
        WeftSeries *series = weft_series_add(all, grid, weft_text_dup_printable(curve->name));

        series->is_total = TRUE;
        weft_series_measure_track(series, grid, curve->track);
        for (guint x = 0; x < grid->n_pixels; x++) {
            series->values[x] *= curve->scale;
            series->extremes[x].low *= curve->scale;
            series->extremes[x].high *= curve->scale;
        }
    }
}

WeftTrackChart *
weft_track_chart_new(WeftExperiment *experiment, const char *unit, guint n_wanted)
{
    static const WeftChartClass class = {clear, add_series};
    WeftTrackChart *self = (WeftTrackChart *)weft_chart_new(&class, sizeof *self);

    self->experiment = weft_experiment_ref(experiment);
    self->n_curves = MIN(n_wanted, WEFT_MAX_TRACK_CURVES);
    self->base.n_left_out = n_wanted - self->n_curves;
    self->base.unit = unit;
    self->base.maximum = G_MAXDOUBLE;
    return self;
}

void
weft_track_chart_set(WeftTrackChart *self, guint index, WeftNumberSource source, char *name)
{
    WeftTrackCurve *curve = &self->curves[index];

    *curve = (WeftTrackCurve){source, .scale = 1};
    curve->name = name;
    curve->track = weft_number_track_new(&curve->source);
}
