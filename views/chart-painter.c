#include "chart-painter.h"

#include "fonts.h"
#include "ruler-painter.h"
#include "units.h"

#include <glib/gi18n.h>

#define TOP_PADDING 8
#define BOTTOM_PADDING 3
#define MIN_LINE_SPACING 18
#define AXIS_WIDTH 58
#define KEY_HEIGHT 14

G_STATIC_ASSERT(WEFT_N_SERIES_COLOURS > WEFT_MAX_CHOSEN_THREADS);

GArray *
weft_chart_dup_model_series(const WeftChart *chart, const WeftViewModel *model, const WeftPixelGrid *grid,
                            const WeftPalette *palette)
{
    WeftThreadId threads[WEFT_MAX_CHOSEN_THREADS + 1];
    guint n_threads = model->n_chosen, n_totals = 0, n_lines = 0;

    for (guint i = 0; i < model->n_chosen; i++)
        threads[i] = model->chosen[i];
    if (model->focus != WEFT_NO_THREAD && !weft_view_model_is_chosen(model, model->focus))
        threads[n_threads++] = model->focus;

    GArray *all = weft_chart_dup_series(chart, grid, threads, n_threads);

    for (guint i = 0; i < all->len; i++) {
        WeftSeries *series = &g_array_index(all, WeftSeries, i);

        if (series->is_total)
            series->colour_key = weft_palette_get_holder(palette, n_totals++);
        else
            series->colour_key = palette->series[n_lines < model->n_chosen ? ++n_lines : 0];
    }
    return all;
}

/* The ends are multiples of the step. */
typedef struct {
    double bottom, top, step;
} Axis;

static WeftExtremes
find_extremes(const GArray *all, guint n_pixels)
{
    WeftExtremes found = {0, 0};

    for (guint i = 0; i < all->len; i++) {
        const WeftSeries *series = &g_array_index(all, WeftSeries, i);

        for (guint x = 0; x < n_pixels; x++) {
            WeftExtremes own = {series->values[x],
                                series->values[x] + (series->unknown != NULL ? series->unknown[x] : 0)};

            found = weft_extremes_unite(found, series->extremes != NULL ? series->extremes[x] : own);
        }
    }
    return found;
}

/* One, two or five times a power of ten, so that a few span @length. */
static double
choose_step(double length)
{
    double power = length > 1e-30 ? pow(10, floor(log10(length / 4))) : 1;

    return length / power <= 5    ? power
           : length / power <= 10 ? 2 * power
           : length / power <= 25 ? 5 * power
                                  : 10 * power;
}

/* Bytes are labelled in multiples of 1024, and their steps must be round in those. */
static double
choose_step_in(const char *unit, double length)
{
    gboolean is_binary = g_str_equal(unit, "B") || g_str_equal(unit, "B/s") || g_str_has_suffix(unit, "iB");

    return is_binary && length > 1000 ? exp2(ceil(log2(length / 5))) : choose_step(length);
}

/* It takes in zero and all that is in sight. */
static Axis
choose_axis(const WeftChart *chart, const GArray *all, guint n_pixels)
{
    WeftExtremes reach = find_extremes(all, n_pixels);
    double low = MAX(reach.low, -1e300), high = MIN(MIN(reach.high, chart->maximum), 1e300);
    double step = chart->step > 0 ? chart->step : choose_step_in(chart->unit, high - low);
    double bottom = floor(low / step + 1e-6) * step;

    return (Axis){bottom, MAX(ceil(high / step - 1e-6) * step, bottom + step), step};
}

static void
paint_axis(WeftCanvas *canvas, const WeftChart *chart, WeftBox area, Axis axis)
{
    int n_steps = (int)lround((axis.top - axis.bottom) / axis.step);
    int least_stride = (n_steps * MIN_LINE_SPACING + area.height - 1) / area.height;
    int stride = (int)weft_round_up_to_step(least_stride);

    /* The top, then round multiples that keep clear of it. */
    for (int i = n_steps; i > 0; i = MAX(i - least_stride, 0) / stride * stride) {
        int y = area.y + area.height - area.height * i / n_steps;
        g_autofree char *label = weft_format_quantity((round(axis.bottom / axis.step) + i) * axis.step, chart->unit);

        weft_canvas_fill(canvas, (WeftBox){area.x, y, area.width, 1}, canvas->palette->grid);
        weft_canvas_draw_text(canvas, (WeftBox){area.x - AXIS_WIDTH - 6, y - KEY_HEIGHT / 2, AXIS_WIDTH, KEY_HEIGHT},
                              (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text, 1}, label);
    }

    int zero = (int)lround(area.height * axis.top / (axis.top - axis.bottom));

    weft_canvas_fill(canvas, (WeftBox){area.x, area.y + zero, area.width, 1}, canvas->palette->border);
}

/* Where values go on the canvas. */
typedef struct {
    WeftBox box_px;
    Axis axis;
    int *sources; /* for each pixel across, which of a series' values it shows; or -1 */
} Plot;

/* Above the plot's bottom. Anything above that shows. */
static int
get_level(const Plot *plot, double value)
{
    double share = (value - plot->axis.bottom) / (plot->axis.top - plot->axis.bottom);

    return share > 0 ? (int)CLAMP(share * plot->box_px.height + 0.5, 1, plot->box_px.height) : 0;
}

static int *
map_pixels(WeftRange visible, int width_px, const WeftPixelGrid *grid)
{
    int *sources = g_new0(int, (guint)width_px);
    double first = weft_time_to_x(grid->range, grid->n_pixels, visible.start_ns);
    double step = (weft_time_to_x(grid->range, grid->n_pixels, visible.end_ns) - first) / width_px;

    for (int x = 0; x < width_px; x++) {
        double source = first + (x + 0.5) * step;

        sources[x] = source >= 0 && source < grid->n_pixels ? (int)source : -1;
    }
    return sources;
}

static int
get_level_at(const Plot *plot, const double *values, int x)
{
    return values != NULL && plot->sources[x] >= 0 ? get_level(plot, values[plot->sources[x]]) : 0;
}

static void
paint_area(WeftCanvas *canvas, const Plot *plot, const WeftSeries *series)
{
    WeftColour fill = weft_colour_mix(canvas->palette->background, series->colour_key, 190);
    WeftBox box = plot->box_px;

    for (int x = 0, width; x < box.width; x += width) {
        int level = get_level_at(plot, series->values, x), unknown = get_level_at(plot, series->unknown, x);
        int most = MIN(level + unknown, box.height);

        for (width = 1; x + width < box.width && get_level_at(plot, series->values, x + width) == level &&
                        get_level_at(plot, series->unknown, x + width) == unknown;)
            width++;
        weft_canvas_put(canvas, (WeftBox){box.x + x, box.y + box.height - level, width, level}, fill);
        weft_canvas_put(canvas, (WeftBox){box.x + x, box.y + box.height - most, width, most - level},
                        canvas->palette->looks[WEFT_LOOK_UNKNOWN] | WEFT_HATCHED);
    }
    weft_canvas_commit(canvas);
}

/* However short a spike, its pixel shows how far it went. */
static void
paint_extremes(WeftCanvas *canvas, const Plot *plot, const WeftSeries *series)
{
    WeftColour tint = weft_colour_mix(canvas->palette->background, series->colour_key, 110);
    WeftBox box = plot->box_px;

    for (int x = 0; x < box.width && series->extremes != NULL; x++) {
        WeftExtremes reach = plot->sources[x] >= 0 ? series->extremes[plot->sources[x]] : (WeftExtremes){0};
        int high = get_level(plot, reach.high);

        weft_canvas_put(canvas, (WeftBox){box.x + x, box.y + box.height - high, 1, high - get_level(plot, reach.low)},
                        tint);
    }
    weft_canvas_commit(canvas);
}

static void
paint_line(WeftCanvas *canvas, const Plot *plot, const WeftSeries *series)
{
    WeftBox box = plot->box_px;

    for (int x = 0, before = get_level_at(plot, series->values, 0); x < box.width; x++) {
        int level = get_level_at(plot, series->values, x);
        int high = MAX(level, before), low = MIN(level, before);

        if (high > 0)
            weft_canvas_put(canvas, (WeftBox){box.x + x, box.y + box.height - high, 1, high - low + canvas->scale},
                            series->colour_key);
        before = level;
    }
    weft_canvas_commit(canvas);
}

static void
write_keys(WeftCanvas *canvas, const WeftStrip *strip, const WeftChart *chart, const GArray *all)
{
    guint n_fitting = (guint)MAX((strip->box.height - 2) / KEY_HEIGHT, 1);
    WeftBox line = {strip->box.x + WEFT_MARGIN + 12, strip->box.y + 2,
                    strip->name_width - AXIS_WIDTH - WEFT_MARGIN - 12, KEY_HEIGHT};

    gboolean tells_rest = n_fitting > 1 && (all->len > n_fitting || chart->n_left_out > 0);

    n_fitting -= (guint)tells_rest;

    /* If some must go, it is the first: totals explain themselves. */
    for (guint i = all->len - MIN(all->len, n_fitting); i < all->len; i++, line.y += KEY_HEIGHT) {
        const WeftSeries *series = &g_array_index(all, WeftSeries, i);
        int height = series->is_total ? 8 : 2;

        weft_canvas_fill(canvas, (WeftBox){line.x - 13, line.y + (KEY_HEIGHT - height) / 2, 8, height},
                         series->colour_key);
        weft_canvas_draw_text(canvas, line, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->text}, series->name);
    }
    if (tells_rest) {
        g_autofree char *rest =
            chart->n_left_out > 0
                ? g_strdup_printf(_("%u more, %u not drawn"), all->len - MIN(all->len, n_fitting), chart->n_left_out)
                : g_strdup_printf(_("%u more"), all->len - n_fitting);

        weft_canvas_draw_text(canvas, line, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text}, rest);
    }
}

void
weft_paint_series(WeftCanvas *canvas, const WeftStrip *strip, const WeftChart *chart, const WeftPixelGrid *grid,
                  const GArray *series)
{
    WeftBox box = weft_strip_get_plot(strip);
    WeftBox area = {box.x, box.y + TOP_PADDING, box.width, MAX(box.height - TOP_PADDING - BOTTOM_PADDING, 1)};
    g_autofree int *sources = map_pixels(strip->model->visible, area.width * canvas->scale, grid);
    Plot plot = {weft_box_scale(area, canvas->scale), choose_axis(chart, series, grid->n_pixels), sources};

    weft_canvas_clip(canvas, strip->box);
    weft_paint_grid(canvas, strip);
    paint_axis(canvas, chart, area, plot.axis);
    for (guint i = 0; i < series->len; i++)
        paint_extremes(canvas, &plot, &g_array_index(series, WeftSeries, i));
    for (guint i = 0; i < series->len; i++) {
        const WeftSeries *one = &g_array_index(series, WeftSeries, i);

        /* Areas would hide each other, so of several totals only the first is one. */
        if (one->is_total && i == 0 && plot.axis.bottom == 0 && (chart->step > 0 || series->len == 1))
            paint_area(canvas, &plot, one);
        else
            paint_line(canvas, &plot, one);
    }
    write_keys(canvas, strip, chart, series);
    weft_paint_unread(canvas, strip, strip->model->visible);
    weft_canvas_unclip(canvas);
}

void
weft_paint_chart(WeftCanvas *canvas, const WeftStrip *strip, const WeftChart *chart, const WeftChartFilter *filter)
{
    guint n_pixels = (guint)(weft_strip_get_plot(strip).width * canvas->scale);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(strip->model->visible, n_pixels);
    g_autoptr(GArray) series = weft_chart_dup_model_series(chart, strip->model, grid, canvas->palette);

    weft_chart_filter_apply(filter, chart, grid, canvas->palette, series);
    weft_paint_series(canvas, strip, chart, grid, series);
}
