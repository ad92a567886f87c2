#include "fonts.h"
#include "plot-private.h"
#include "units.h"

#include <glib/gi18n.h>

#define STEP_PITCH 3 /* well within the reach of a hit */
#define MIN_NOTE_WIDTH 70

static WeftPlot *
make_shape(const WeftDistribution *distribution, WeftRange range, const WeftStrip *strip)
{
    switch (distribution->shape) {
    case WEFT_DISTRIBUTION_HISTOGRAM:
        return weft_histogram_plot_new(distribution->set, range);
    case WEFT_DISTRIBUTION_SCATTER:
        return weft_scatter_plot_new(distribution->set, distribution->field, range, strip);
    case WEFT_DISTRIBUTION_HEAT_MAP:
        return weft_heat_plot_new(distribution->set, range, strip);
    default:
        return weft_stack_plot_new(distribution, range, strip);
    }
}

WeftPlot *
weft_plot_new(const WeftDistribution *distribution, const WeftStrip *strip)
{
    if (distribution->hulls != NULL)
        return weft_hull_plot_new(distribution->hulls, strip);
    if (distribution->curves != NULL)
        return weft_curve_plot_new(distribution->curves,
                                   weft_segment_range_open(strip->model->visible, strip->model->extent));

    WeftPlot *self =
        make_shape(distribution, weft_segment_range_open(strip->model->visible, strip->model->extent), strip);

    self->set = weft_segment_set_ref(distribution->set);
    self->field = distribution->field;
    return self;
}

void
weft_plot_free(WeftPlot *self)
{
    self->class->clear(self);
    g_clear_pointer(&self->set, weft_segment_set_unref);
    g_free(self);
}

void
weft_paint_plot(WeftCanvas *canvas, const WeftStrip *strip, const WeftPlot *plot)
{
    weft_canvas_clip(canvas, strip->box);
    if (plot->is_empty)
        weft_canvas_draw_text(canvas, strip->box, (WeftTextStyle){WEFT_FONT_NORMAL, canvas->palette->dim_text, 0.5},
                              _("Nothing in this range"));
    else
        plot->class->paint(plot, canvas, strip);
    weft_canvas_unclip(canvas);
}

gboolean
weft_plot_hit(const WeftPlot *self, const WeftStrip *strip, double x, double y, WeftPlotHit *hit)
{
    return !self->is_empty && self->set != NULL && weft_box_contains(strip->box, x, y) &&
           self->class->hit(self, strip, x, y, hit);
}

gboolean
weft_plot_enclose(const WeftPlot *self, const WeftStrip *strip, WeftBox *box, WeftSegmentPick *pick)
{
    return !self->is_empty && self->class->enclose != NULL && self->class->enclose(self, strip, box, pick);
}

GArray *
weft_log_axis_dup_ticks(gint64 low, gint64 high, int length, int spacing)
{
    /* Each with the least ratio between its neighbours. */
    static const struct {
        double ratio;
        gint64 multiples[10];
    } choices[] = {{10 / 9.0, {1, 2, 3, 4, 5, 6, 7, 8, 9}}, {2, {1, 2, 5}}, {10, {1}}};
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(gint64));
    double least_decades = log10((double)high / (double)low) * spacing / MAX(length, 1);
    guint choice = 0, stride = (guint)MAX(ceil(least_decades), 1);
    guint64 power = 1;

    while (choice + 1 < G_N_ELEMENTS(choices) && log10(choices[choice].ratio) < least_decades)
        choice++;
    for (guint decade = 0; power <= (guint64)high; decade++, power *= 10) {
        for (const gint64 *multiple = choices[choice].multiples; *multiple != 0 && decade % stride == 0; multiple++) {
            gint64 tick = *multiple * (gint64)power;

            if (tick >= low && tick <= high)
                g_array_append_val(ticks, tick);
        }
    }
    return ticks;
}

char *
weft_format_round_duration(gint64 duration_ns)
{
    return duration_ns == 0 ? g_strdup("0") : weft_format_quantity((double)duration_ns, "ns");
}

void
weft_paint_level(WeftCanvas *canvas, const WeftStrip *strip, int y, const char *label)
{
    WeftBox plot = weft_strip_get_plot(strip);
    WeftBox room = {plot.x - WEFT_PLOT_LABEL_WIDTH - 7, y - WEFT_PLOT_LINE_HEIGHT / 2, WEFT_PLOT_LABEL_WIDTH,
                    WEFT_PLOT_LINE_HEIGHT};

    weft_canvas_fill(canvas, (WeftBox){plot.x, y, plot.width, 1}, canvas->palette->grid);
    weft_canvas_fill(canvas, (WeftBox){plot.x - 4, y, 4, 1}, canvas->palette->border);
    weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text, 1}, label);
}

WeftBox
weft_strip_get_note_line(const WeftStrip *self)
{
    int width = self->name_width - WEFT_PLOT_LABEL_WIDTH - WEFT_MARGIN - 4;

    return (WeftBox){self->box.x + WEFT_MARGIN, self->box.y + 4, width >= MIN_NOTE_WIDTH ? width : 0,
                     WEFT_PLOT_LINE_HEIGHT};
}

void
weft_paint_note(WeftCanvas *canvas, WeftBox line, const char *name, const char *value)
{
    WeftTextStyle style = {WEFT_FONT_SMALL, canvas->palette->dim_text, 1};

    line.width -= weft_canvas_draw_text(canvas, line, style, value) + 6;
    weft_canvas_draw_text(canvas, line, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->text}, name);
}

void
weft_paint_key(WeftCanvas *canvas, WeftBox *line, WeftColour colour, const char *name, const char *value)
{
    const int size = WEFT_PLOT_SWATCH_SIZE;

    weft_canvas_fill(canvas, (WeftBox){line->x, line->y + (line->height - size) / 2, size, size}, colour);
    weft_paint_note(canvas, (WeftBox){line->x + size + 5, line->y, line->width - size - 5, line->height}, name, value);
    line->y += line->height;
}

gboolean
weft_plot_step(const WeftPlot *self, const WeftStrip *strip, int direction, WeftPlotHit *hit)
{
    if (self->class->step != NULL)
        return !self->is_empty && self->class->step(self, strip, direction, hit);

    WeftBox from = hit->box, area = strip->box;
    int x = from.width > 0 ? from.x + from.width / 2 : direction > 0 ? area.x : area.x + area.width;

    for (; x >= area.x && x <= area.x + area.width; x += direction * STEP_PITCH) {
        for (int y = area.y; y < area.y + area.height; y += STEP_PITCH) {
            WeftPlotHit found;

            if (!weft_plot_hit(self, strip, x, y, &found))
                continue;
            if (from.width > 0 && (found.box.x - from.x) * direction < MIN(from.width, found.box.width))
                break;
            *hit = found;
            return TRUE;
        }
    }
    return FALSE;
}
