#include "ruler-painter.h"

#include "fonts.h"
#include "ladder.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>

#define MIN_TICK_SPACING 84
#define MIN_CLOCK_TICK_SPACING 124
#define PILL_HEIGHT 16

gint64
weft_round_up_to_step(gint64 least)
{
    return least <= 1 ? 1 : weft_durations_round_out(0, least - 1).end_ns;
}

static gint64
choose_step(gint64 least_ns, gboolean is_of_day)
{
    static const gint64 seconds[] = {15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400};

    for (gsize i = 0; is_of_day && least_ns > 10 * WEFT_NS_PER_S && i < G_N_ELEMENTS(seconds); i++) {
        if (seconds[i] * WEFT_NS_PER_S >= least_ns)
            return seconds[i] * WEFT_NS_PER_S;
    }
    return weft_round_up_to_step(least_ns);
}

static gint64
round_down(gint64 number, gint64 step)
{
    return number - (number % step + step) % step;
}

WeftTicks
weft_ticks_choose(const WeftViewModel *model, int width)
{
    WeftTicks ticks = {.origin_ns = weft_view_model_get_origin(model),
                       .is_of_day = weft_time_format_is_of_day(model->time_format)};
    gint64 length_ns = weft_range_length(model->visible);
    gint64 start_ns = model->visible.start_ns - ticks.origin_ns;
    int spacing = model->time_format == WEFT_TIMES_RELATIVE ? MIN_TICK_SPACING : MIN_CLOCK_TICK_SPACING;

    ticks.step_ns = choose_step(length_ns / MAX(width / spacing, 2), ticks.is_of_day);
    ticks.first_ns = round_down(start_ns, ticks.step_ns);
    for (ticks.unit_ns = 1; ticks.unit_ns < WEFT_NS_PER_S && ticks.unit_ns * 100 <= ticks.step_ns;)
        ticks.unit_ns *= 1000;
    if (ticks.step_ns >= WEFT_NS_PER_MS && (start_ns + length_ns > WEFT_NS_PER_S || ticks.is_of_day))
        ticks.unit_ns = WEFT_NS_PER_S;

    /* Just before the zero, labels are better negative than counted from an earlier base. */
    if (ticks.unit_ns < WEFT_NS_PER_S && ABS(ticks.first_ns) >= ticks.unit_ns * 1000)
        ticks.base_ns = round_down(ticks.first_ns, ticks.unit_ns * 1000);
    return ticks;
}

char *
weft_ticks_dup_label(const WeftTicks *self, gint64 offset_ns)
{
    gint64 value_ns = ABS(offset_ns - self->base_ns);
    gboolean is_of_day = self->is_of_day && self->unit_ns == WEFT_NS_PER_S;
    GString *text = g_string_new(self->base_ns != 0 ? "+" : offset_ns < 0 ? "-" : "");

    if (is_of_day)
        weft_append_time_of_day(text, value_ns);
    else
        g_string_append_printf(text, "%" G_GINT64_FORMAT, value_ns / self->unit_ns);
    if (self->step_ns < self->unit_ns)
        g_string_append_c(text, '.');
    for (gint64 place_ns = self->unit_ns / 10; place_ns > 0 && place_ns * 10 > self->step_ns; place_ns /= 10)
        g_string_append_c(text, (char)('0' + value_ns / place_ns % 10));
    g_string_append(text, is_of_day                         ? ""
                          : self->unit_ns == 1              ? " ns"
                          : self->unit_ns == WEFT_NS_PER_US ? " µs"
                          : self->unit_ns == WEFT_NS_PER_MS ? " ms"
                                                            : " s");
    return g_string_free(text, FALSE);
}

/* How many ticks there are from the first, which may lie just out of sight, to the end of the view. */
static gint64
count_ticks(const WeftTicks *ticks, const WeftViewModel *model)
{
    return (model->visible.end_ns - ticks->origin_ns - ticks->first_ns) / ticks->step_ns + 1;
}

static gboolean
has_any_clock(const WeftExperiment *experiment)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        if (weft_store_get_info(weft_experiment_get_trace(experiment, i)->store)->has_clock)
            return TRUE;
    }
    return FALSE;
}

static char *
dup_corner_text(const WeftTicks *ticks, const WeftViewModel *model, const WeftExperiment *experiment)
{
    if (ticks->base_ns != 0)
        return weft_view_model_format_time(model, ticks->origin_ns + ticks->base_ns, ticks->unit_ns * 1000);
    if (ticks->is_of_day)
        return weft_view_model_format_date(model, model->visible.start_ns);
    if (!has_any_clock(experiment))
        return g_strdup(_("No clock: 1 ns an event"));

    if (!weft_experiment_has_wall_clock(experiment) || model->time_format != WEFT_TIMES_RELATIVE)
        return g_strdup("");

    char *start = weft_format_time(weft_view_model_get_zero(model), WEFT_TIME_DATE_AND_TIME);

    /* There is room for microseconds. */
    start[strlen(start) - strlen("789")] = '\0';
    return start;
}

/* Returns the box of the duration, which labels keep clear of. */
static WeftBox
paint_selection(WeftCanvas *canvas, const WeftStrip *strip)
{
    const WeftViewModel *model = strip->model;
    WeftBox plot = weft_strip_get_plot(strip);
    int left = weft_strip_get_x(strip, model->selection.start_ns);
    int right = weft_strip_get_x(strip, model->selection.end_ns);
    WeftColour accent = canvas->palette->accent;

    if (!model->has_selection || right < plot.x || left > plot.x + plot.width)
        return (WeftBox){0};
    weft_canvas_fill(canvas, (WeftBox){left, plot.y + 4, 1, plot.height - 4}, accent);
    weft_canvas_fill(canvas, (WeftBox){right, plot.y + 4, 1, plot.height - 4}, accent);
    if (!weft_view_model_has_range(model))
        return (WeftBox){0};

    g_autofree char *text = weft_format_duration(weft_range_length(model->selection));
    WeftBox span = weft_box_intersect((WeftBox){left, plot.y, right - left, plot.height}, plot);
    WeftBox pill = {0, plot.y + 4, weft_fonts_measure(canvas->fonts, WEFT_FONT_BOLD, text) + 14, PILL_HEIGHT};

    if (pill.width + 8 <= span.width)
        pill.x = span.x + (span.width - pill.width) / 2;
    else
        pill.x = right + 4 + pill.width <= plot.x + plot.width ? right + 4 : left - 4 - pill.width;

    /* Above the labels, which stay readable within the selection. */
    weft_canvas_fill(canvas, (WeftBox){span.x, pill.y, span.width, 1}, accent);
    weft_canvas_fill_rounded(canvas, pill, PILL_HEIGHT / 2.0, accent);
    weft_canvas_draw_text(canvas, pill, (WeftTextStyle){WEFT_FONT_BOLD, weft_colour_get_ink(accent), 0.5}, text);
    return (WeftBox){pill.x - 2, plot.y, pill.width + 4, plot.height};
}

void
weft_paint_ruler(WeftCanvas *canvas, const WeftStrip *strip, const WeftExperiment *experiment)
{
    const WeftPalette *palette = canvas->palette;
    WeftBox box = strip->box, plot = weft_strip_get_plot(strip);
    WeftTicks ticks = weft_ticks_choose(strip->model, plot.width);
    g_autofree char *corner = dup_corner_text(&ticks, strip->model, experiment);
    WeftTextStyle corner_style = {WEFT_FONT_SMALL, palette->dim_text, 1};
    double spacing = (double)ticks.step_ns * plot.width / (double)weft_range_length(strip->model->visible);

    if (ticks.base_ns != 0)
        corner_style = (WeftTextStyle){WEFT_FONT_BOLD, palette->text, 1};
    weft_canvas_draw_text(canvas, (WeftBox){box.x + 2, box.y, strip->name_width - WEFT_MARGIN - 2, box.height},
                          corner_style, corner);
    weft_canvas_fill(canvas, (WeftBox){plot.x - 1, box.y, 1, box.height}, palette->border);
    weft_canvas_clip(canvas, (WeftBox){plot.x, plot.y, plot.width + WEFT_GUTTER_WIDTH, plot.height});

    WeftBox taken = paint_selection(canvas, strip);

    for (gint64 i = 0; i < count_ticks(&ticks, strip->model); i++) {
        gint64 offset_ns = ticks.first_ns + i * ticks.step_ns;
        int x = weft_strip_get_x(strip, ticks.origin_ns + offset_ns);
        g_autofree char *label = weft_ticks_dup_label(&ticks, offset_ns);
        WeftBox room = {x + 5, box.y, weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, label), box.height};

        weft_canvas_fill(canvas, (WeftBox){x, box.y + 7, 1, box.height - 7}, palette->border);
        for (int minor = 1; minor < 5 && ticks.step_ns >= 5; minor++)
            weft_canvas_fill(canvas, (WeftBox){x + (int)(spacing * minor / 5), box.y + box.height - 3, 1, 3},
                             palette->border);
        if (x >= plot.x && room.x + room.width <= box.x + box.width && weft_box_intersect(room, taken).width <= 0)
            weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, palette->text}, label);
    }
    paint_selection(canvas, strip);
    weft_canvas_unclip(canvas);
}

void
weft_paint_grid(WeftCanvas *canvas, const WeftStrip *strip)
{
    WeftBox plot = weft_strip_get_plot(strip);
    WeftTicks ticks = weft_ticks_choose(strip->model, plot.width);

    for (gint64 i = 0; i < count_ticks(&ticks, strip->model); i++) {
        int x = weft_strip_get_x(strip, ticks.origin_ns + ticks.first_ns + i * ticks.step_ns);

        if (x > plot.x)
            weft_canvas_fill(canvas, (WeftBox){x, plot.y, 1, plot.height}, canvas->palette->grid);
    }
    weft_canvas_fill(canvas, (WeftBox){plot.x - 1, plot.y, 1, plot.height}, canvas->palette->border);
}

void
weft_paint_unread(WeftCanvas *canvas, const WeftStrip *strip, WeftRange range)
{
    if (strip->ready_ns >= range.end_ns)
        return;

    WeftBox plot = weft_strip_get_plot(strip);
    int read = (int)weft_time_to_x(range, plot.width, MAX(strip->ready_ns, range.start_ns));

    weft_canvas_tint(canvas, (WeftBox){plot.x + read, plot.y, plot.width - read, plot.height},
                     canvas->palette->dim_text, 44);
}
