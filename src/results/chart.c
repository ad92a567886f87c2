#include "chart.h"

WeftChart *
weft_chart_new(const WeftChartClass *class, gsize size)
{
    WeftChart *self = g_atomic_rc_box_alloc0(size);

    self->class = class;
    return self;
}

static void
chart_clear(gpointer data)
{
    WeftChart *self = data;

    self->class->clear(self);
}

WeftChart *
weft_chart_ref(WeftChart *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_chart_unref(WeftChart *self)
{
    g_atomic_rc_box_release_full(self, chart_clear);
}

static void
series_clear(gpointer data)
{
    WeftSeries *series = data;

    g_free(series->name);
    g_free(series->values);
    g_free(series->unknown);
    g_free(series->extremes);
}

GArray *
weft_chart_dup_series(const WeftChart *self, const WeftPixelGrid *grid, const WeftThreadId *threads, guint n_threads)
{
    GArray *series = g_array_new(FALSE, FALSE, sizeof(WeftSeries));

    g_array_set_clear_func(series, series_clear);
    self->class->add_series(self, grid, threads, n_threads, series);
    return series;
}

WeftSeries *
weft_series_add(GArray *series, const WeftPixelGrid *grid, char *name)
{
    WeftSeries added = {
        .name = name, .values = g_new0(double, grid->n_pixels), .unknown = g_new0(double, grid->n_pixels)};

    g_array_append_val(series, added);
    return &g_array_index(series, WeftSeries, series->len - 1);
}

void
weft_series_measure_track(WeftSeries *self, const WeftPixelGrid *grid, const WeftNumberTrack *track)
{
    self->extremes = g_new0(WeftExtremes, grid->n_pixels);
    weft_number_track_measure(track, grid, self->values, self->extremes);
}

static void
add_to_pixels(double *values, guint x, guint end_x, double amount)
{
    for (; x < end_x; x++)
        values[x] += amount;
}

void
weft_series_add_shares(WeftSeries *self, const WeftPixelGrid *grid, const WeftHistory *history, WeftAttribute attribute,
                       WeftStateFilter filter, double scale)
{
    g_autoptr(WeftSweep) sweep = weft_sweep_new(history, attribute, grid);

    weft_sweep_skip_holders(sweep);
    for (const WeftCell *cell; (cell = weft_sweep_next(sweep)) != NULL;) {
        guint state_bit = 1u << weft_state_of(cell->interval.value);

        if (cell->is_mixed) {
            double per_ns = scale / (double)(grid->edges_ns[cell->x + 1] - grid->edges_ns[cell->x]);

            self->values[cell->x] += per_ns * (double)weft_sum_states(cell->totals_ns, filter.counted);
            self->unknown[cell->x] += per_ns * (double)weft_sum_states(cell->totals_ns, filter.unknown);
        } else if (filter.counted & state_bit) {
            add_to_pixels(self->values, cell->x, cell->x + cell->width, scale);
        } else if (filter.unknown & state_bit) {
            add_to_pixels(self->unknown, cell->x, cell->x + cell->width, scale);
        }
    }
}
