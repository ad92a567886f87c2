#include "curves.h"
#include "fonts.h"
#include "plot-private.h"
#include "units.h"

#include <glib/gi18n.h>

#define LABEL_WIDTH 52
#define AXIS_HEIGHT 22
#define GAP 22
#define KEY_WIDTH 16
#define TICK_SPACING 58
#define LEVEL_SPACING 18
#define N_KEY_LINES 2
#define MAX_INDEX 100 /* near-ties send an estimate far higher, and would flatten the rest */

typedef struct {
    WeftPlot base;
    GArray *panels;
} CurvePlot;

/* From one power of a base to another. */
typedef struct {
    double base;
    int low, high;
} Axis;

typedef struct {
    const WeftCurvePanel *panel;
    WeftBox area;
    Axis across, up;
} Frame;

static Axis
make_axis(double base, double low, double high)
{
    Axis axis = {base, (int)floor(log(low) / log(base) + 1e-9), (int)ceil(log(high) / log(base) - 1e-9)};

    axis.high = MAX(axis.high, axis.low + 1);
    return axis;
}

static double
get_share(Axis axis, double value)
{
    return (log(value) / log(axis.base) - axis.low) / (axis.high - axis.low);
}

static double
get_x(const Frame *frame, double x)
{
    return frame->area.x + frame->area.width * get_share(frame->across, x);
}

static double
get_y(const Frame *frame, double y)
{
    return frame->area.y + frame->area.height * (1 - get_share(frame->up, y));
}

static Frame
make_frame(const WeftCurvePanel *panel, WeftBox area)
{
    double mark = panel->threshold > 0 ? panel->threshold : 1;
    WeftCurvePoint low = {G_MAXDOUBLE, panel->is_survival ? 0.1 : mark}, high = {1, mark};

    for (guint i = 0; i < panel->curves->len; i++) {
        const GArray *points = g_array_index(panel->curves, WeftCurve, i).points;

        for (guint j = 0; j < points->len; j++) {
            WeftCurvePoint point = g_array_index(points, WeftCurvePoint, j);

            low = (WeftCurvePoint){MIN(low.x, point.x), MIN(low.y, point.y)};
            high = (WeftCurvePoint){MAX(high.x, point.x), MAX(high.y, MIN(point.y, MAX_INDEX))};
        }
    }
    return (Frame){panel, area, make_axis(g_str_equal(panel->unit, "B") ? 4 : 10, low.x, high.x),
                   make_axis(10, low.y, high.y)};
}

static int
get_stride(Axis axis, int length, int spacing)
{
    return ((axis.high - axis.low) * spacing + length - 1) / length;
}

static void
paint_axes(WeftCanvas *canvas, const Frame *frame)
{
    const WeftPalette *palette = canvas->palette;
    WeftBox area = frame->area;

    for (int power = frame->up.high; power >= frame->up.low;
         power -= get_stride(frame->up, area.height, LEVEL_SPACING)) {
        double level = pow(10, power);
        int y = (int)lround(get_y(frame, level));
        g_autofree char *label = frame->panel->is_survival ? g_strdup_printf("%.*f%%", MAX(-2 - power, 0), level * 100)
                                                           : weft_format_quantity(level, "");

        weft_canvas_fill(canvas, (WeftBox){area.x, y, area.width, 1}, palette->grid);
        weft_canvas_draw_text(
            canvas,
            (WeftBox){area.x - LABEL_WIDTH - 5, y - WEFT_PLOT_LINE_HEIGHT / 2, LABEL_WIDTH, WEFT_PLOT_LINE_HEIGHT},
            (WeftTextStyle){WEFT_FONT_SMALL, palette->dim_text, 1}, label);
    }
    for (int power = frame->across.low; power <= frame->across.high;
         power += get_stride(frame->across, area.width, TICK_SPACING)) {
        double tick = pow(frame->across.base, power);
        int x = (int)lround(get_x(frame, tick));
        g_autofree char *label = weft_format_quantity(tick, frame->panel->unit);

        weft_canvas_fill(canvas, (WeftBox){x, area.y, 1, area.height}, palette->grid);
        weft_canvas_fill(canvas, (WeftBox){x, area.y + area.height, 1, 5}, palette->border);
        weft_canvas_draw_text(
            canvas, (WeftBox){x - TICK_SPACING / 2, area.y + area.height + 4, TICK_SPACING, WEFT_PLOT_LINE_HEIGHT},
            (WeftTextStyle){WEFT_FONT_SMALL, palette->text, 0.5}, label);
    }
    weft_canvas_fill(canvas, (WeftBox){area.x, area.y, 1, area.height}, palette->border);
    weft_canvas_fill(canvas, (WeftBox){area.x, area.y + area.height, area.width + 1, 1}, palette->border);
}

static void
stroke(WeftCanvas *canvas, WeftColour colour, double width, gboolean is_dashed)
{
    static const double dashes[] = {4, 3};

    cairo_save(canvas->cr);
    weft_canvas_use_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, width);
    cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_dash(canvas->cr, dashes, is_dashed ? G_N_ELEMENTS(dashes) : 0, 0);
    cairo_stroke(canvas->cr);
    cairo_restore(canvas->cr);
}

static void
stroke_curve(WeftCanvas *canvas, const WeftCurve *curve)
{
    const WeftPalette *palette = canvas->palette;

    stroke(canvas, curve->colour == 0 ? palette->accent : palette->series[(curve->colour - 1) % WEFT_N_SERIES_COLOURS],
           curve->is_dashed ? 1.25 : 1.75, curve->is_dashed);
}

static void
paint_curve(WeftCanvas *canvas, const Frame *frame, const WeftCurve *curve)
{
    double x = frame->area.x;

    cairo_new_path(canvas->cr);
    for (guint i = 0; i < curve->points->len; i++) {
        WeftCurvePoint point = g_array_index(curve->points, WeftCurvePoint, i);
        double y = MAX(get_y(frame, point.y), frame->area.y);

        if (frame->panel->is_survival)
            cairo_line_to(canvas->cr, x, y);
        x = get_x(frame, point.x);
        cairo_line_to(canvas->cr, x, y);
    }
    if (frame->panel->is_survival)
        cairo_line_to(canvas->cr, x, frame->area.y + frame->area.height);
    stroke_curve(canvas, curve);
}

/* Keys fill one column after another. */
static void
paint_keys(WeftCanvas *canvas, const WeftCurvePanel *panel, WeftBox room)
{
    for (guint i = 0, width = 0; i < panel->curves->len; i++) {
        const WeftCurve *curve = &g_array_index(panel->curves, WeftCurve, i);

        if (i % N_KEY_LINES == 0) {
            room.x += (int)width;
            room.width -= (int)width;
            width = 0;
        }

        WeftBox line = {room.x + KEY_WIDTH + 5, room.y + (int)(i % N_KEY_LINES) * WEFT_PLOT_LINE_HEIGHT,
                        room.width - KEY_WIDTH - 5, WEFT_PLOT_LINE_HEIGHT};
        g_autofree char *text = g_strjoin(", ", _(curve->name), curve->note, NULL);

        if (line.width <= 0)
            return;
        cairo_move_to(canvas->cr, room.x, line.y + line.height / 2.0);
        cairo_rel_line_to(canvas->cr, KEY_WIDTH, 0);
        stroke_curve(canvas, curve);

        int used = weft_canvas_draw_text(canvas, line, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->text}, text);

        width = MAX(width, (guint)(used + KEY_WIDTH + 5 + WEFT_MARGIN));
    }
}

static void
paint_panel(WeftCanvas *canvas, const WeftCurvePanel *panel, WeftBox box)
{
    int top = (N_KEY_LINES + 1) * WEFT_PLOT_LINE_HEIGHT + 16;
    WeftBox title = {box.x + WEFT_MARGIN, box.y + 4, box.width - WEFT_MARGIN, WEFT_PLOT_LINE_HEIGHT + 2};
    WeftBox area = {box.x + LABEL_WIDTH + 5, box.y + top, MAX(box.width - LABEL_WIDTH - 5 - GAP, 1),
                    MAX(box.height - top - AXIS_HEIGHT, 1)};
    int used =
        WEFT_MARGIN +
        weft_canvas_draw_text(canvas, title, (WeftTextStyle){WEFT_FONT_BOLD, canvas->palette->text}, _(panel->title));

    weft_canvas_draw_text(canvas, (WeftBox){title.x + used, title.y, MAX(title.width - used, 0), title.height},
                          (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text}, _(panel->caption));
    if (panel->curves->len == 0) {
        weft_canvas_draw_text(canvas, area, (WeftTextStyle){WEFT_FONT_NORMAL, canvas->palette->dim_text, 0.5},
                              _(panel->absence));
        return;
    }

    Frame frame = make_frame(panel, area);

    paint_axes(canvas, &frame);
    paint_keys(canvas, panel, (WeftBox){title.x, title.y + title.height, title.width, 0});
    if (panel->threshold > 0) {
        cairo_move_to(canvas->cr, area.x, round(get_y(&frame, panel->threshold)) + 0.5);
        cairo_rel_line_to(canvas->cr, area.width, 0);
        stroke(canvas, canvas->palette->dim_text, 1, TRUE);
    }
    for (guint i = 0; i < panel->curves->len; i++)
        paint_curve(canvas, &frame, &g_array_index(panel->curves, WeftCurve, i));
}

static void
paint(const WeftPlot *plot, WeftCanvas *canvas, const WeftStrip *strip)
{
    const GArray *panels = ((const CurvePlot *)plot)->panels;
    WeftBox box = strip->box;

    box.width = (box.width - WEFT_MARGIN) / (int)panels->len;
    for (guint i = 0; i < panels->len; i++, box.x += box.width)
        paint_panel(canvas, &g_array_index(panels, WeftCurvePanel, i), box);
}

static void
clear(WeftPlot *plot)
{
    g_array_unref(((CurvePlot *)plot)->panels);
}

WeftPlot *
weft_curve_plot_new(const WeftCurves *curves, WeftRange range)
{
    static const WeftPlotClass class = {clear, paint};
    CurvePlot *self = g_new(CurvePlot, 1);

    *self = (CurvePlot){{&class}, weft_curves_dup_panels(curves, range)};
    self->base.is_empty = self->panels->len == 0;
    return &self->base;
}
