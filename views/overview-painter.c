#include "overview-painter.h"

#include "fonts.h"
#include "ruler-painter.h"
#include "units.h"

#include <glib/gi18n.h>

#define MIN_WINDOW_WIDTH 3

static guint
find_bin(const WeftDensity *self, gint64 time_ns)
{
    double x = weft_time_to_x(self->range, self->n_bins, time_ns);

    return (guint)CLAMP(x, 0, self->n_bins - 1);
}

static void
count_trace(WeftDensity *self, const WeftTrace *trace)
{
    guint64 before = 0, n_events = weft_store_get_n_events(trace->store);
    guint first = find_bin(self, weft_store_get_range(trace->store).start_ns + trace->shift_ns);

    for (guint i = first; i < self->n_bins && before < n_events; i++) {
        gint64 end_ns = weft_x_to_time(self->range, self->n_bins, i + 1);
        guint64 count = weft_store_count_before(trace->store, end_ns - trace->shift_ns);

        self->bins[i].n_events += count - before;
        self->most_events = MAX(self->most_events, self->bins[i].n_events);
        before = count;
    }
}

WeftDensity *
weft_density_new(const WeftExperiment *experiment, WeftRange range, guint n_bins)
{
    const GArray *losses = weft_experiment_get_losses(experiment);
    WeftDensity *self = g_malloc0(sizeof *self + n_bins * sizeof self->bins[0]);

    self->range = range;
    self->n_bins = (guint)MIN(n_bins, weft_range_length(range));
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++)
        count_trace(self, weft_experiment_get_trace(experiment, i));
    for (guint i = 0, next = 0; i < losses->len; i++) {
        WeftRange lost = g_array_index(losses, WeftLoss, i).range;

        if (!weft_range_overlaps(lost, range))
            continue;
        for (next = MAX(next, find_bin(self, lost.start_ns)); next <= find_bin(self, lost.end_ns - 1); next++)
            self->bins[next].has_loss = TRUE;
    }
    return self;
}

static const WeftDensityBin *
get_bin(const WeftDensity *density, WeftRange extent, int width_px, int x_px)
{
    static const WeftDensityBin nothing;
    gint64 time_ns = weft_x_to_time(extent, width_px, x_px + 0.5);

    if (extent.start_ns == density->range.start_ns && extent.end_ns == density->range.end_ns)
        return &density->bins[(guint64)x_px * density->n_bins / (guint)width_px];
    return weft_range_contains(density->range, time_ns) ? &density->bins[find_bin(density, time_ns)] : &nothing;
}

static void
paint_density(WeftCanvas *canvas, WeftBox plot, WeftBox window, WeftRange extent, const WeftDensity *density)
{
    const WeftPalette *palette = canvas->palette;
    WeftBox box = weft_box_scale(plot, canvas->scale);
    WeftColour inside = weft_colour_mix(palette->background, palette->accent, 170);
    WeftColour outside = weft_colour_mix(palette->background, palette->dim_text, 110);
    WeftColour loss = weft_colour_mix(palette->background, palette->loss, 170) | WEFT_HATCHED;

    for (int x = 0; x < box.width; x++) {
        guint64 count = get_bin(density, extent, box.width, x)->n_events;
        int logical_x = (box.x + x) / canvas->scale;

        /* The root keeps quiet stretches in sight beside bursts. */
        double level = sqrt((double)count / (double)MAX(density->most_events, 1));
        int height = (int)ceil(level * (box.height - 4 * canvas->scale));

        weft_canvas_put(canvas, (WeftBox){box.x + x, box.y + box.height - height, 1, height},
                        logical_x >= window.x && logical_x < window.x + window.width ? inside : outside);
    }
    weft_canvas_commit(canvas);
    for (int x = 0; x < box.width; x++) {
        if (!get_bin(density, extent, box.width, x)->has_loss)
            continue;
        weft_canvas_put(canvas, (WeftBox){box.x + x, box.y, 1, 2 * canvas->scale}, palette->loss);
        weft_canvas_put(canvas, (WeftBox){box.x + x, box.y + 2 * canvas->scale, 1, box.height - 2 * canvas->scale},
                        loss);
    }
    weft_canvas_commit(canvas);
}

/* Where @range is on the overview. */
static WeftBox
locate(WeftBox plot, WeftRange extent, WeftRange range, int min_width)
{
    int left = (int)weft_time_to_x(extent, plot.width, range.start_ns);
    int width = MAX((int)weft_time_to_x(extent, plot.width, range.end_ns) - left, min_width);

    return (WeftBox){plot.x + MIN(left, plot.width - width), plot.y, width, plot.height};
}

WeftBox
weft_overview_get_window(const WeftStrip *strip)
{
    return locate(weft_strip_get_plot(strip), strip->model->extent, strip->model->visible, MIN_WINDOW_WIDTH);
}

static void
write_totals(WeftCanvas *canvas, const WeftStrip *strip, const WeftExperiment *experiment)
{
    guint64 n_events = weft_experiment_get_n_events(experiment);
    g_autofree char *count = weft_format_count(n_events);
    g_autofree char *duration =
        weft_format_duration(MAX(weft_range_length(weft_experiment_get_range(experiment)) - 1, 0));
    g_autofree char *text = g_strdup_printf(ngettext("%s event in %s", "%s events in %s", n_events), count, duration);
    WeftBox room = {strip->box.x + 2, strip->box.y, strip->name_width - WEFT_MARGIN - 2, strip->box.height};

    weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text, 1}, text);
}

void
weft_paint_overview(WeftCanvas *canvas, const WeftStrip *strip, const WeftExperiment *experiment,
                    const WeftDensity *density)
{
    const WeftPalette *palette = canvas->palette;
    const WeftViewModel *model = strip->model;
    WeftBox box = strip->box, plot = weft_strip_get_plot(strip);

    plot.height--;

    WeftBox window = weft_overview_get_window(strip);
    gboolean is_zoomed = weft_range_length(model->visible) < weft_range_length(model->extent);

    write_totals(canvas, strip, experiment);
    if (is_zoomed)
        weft_canvas_tint(canvas, window, palette->accent, 28);
    if (density != NULL)
        paint_density(canvas, plot, window, model->extent, density);
    weft_paint_unread(canvas, strip, model->extent);
    if (is_zoomed) {
        weft_canvas_fill(canvas, (WeftBox){window.x, window.y, 1, window.height}, palette->accent);
        weft_canvas_fill(canvas, (WeftBox){window.x + window.width - 1, window.y, 1, window.height}, palette->accent);
    }
    if (model->has_selection) {
        WeftBox mark = locate(plot, model->extent, model->selection, 2);

        weft_canvas_fill(canvas, (WeftBox){mark.x, mark.y + mark.height - 2, mark.width, 2}, palette->text);
    }
    weft_canvas_fill(canvas, (WeftBox){plot.x - 1, box.y, 1, box.height}, palette->border);
    weft_canvas_fill(canvas, (WeftBox){box.x, box.y + box.height - 1, box.width, 1}, palette->border);
}
