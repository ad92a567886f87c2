#include "fonts.h"
#include "plot-private.h"
#include "ruler-painter.h"
#include "scatter-axes.h"
#include "units.h"

#include <glib/gi18n.h>

#define MIN_PANEL_HEIGHT 56
#define DOT_SIZE 3
#define MAX_CELLS 2048 /* either way; a larger picture has them further apart */
#define CORRIDOR_OPACITY 40

/* The axis reaches so many times the quickest message, to show some of the cloud behind its hull. */
#define CLOUD_DEPTH 8

typedef struct {
    gint64 reach_ns; /* of the axis, either way */
    guint8 *cells;   /* from the top left: a bit for each side that has points there */
    guint64 n_beyond;
} Panel;

typedef struct {
    WeftPlot base;
    WeftHulls *hulls;
    int n_columns, n_rows;
    guint n_panels; /* that fit */
    Panel panels[];
} HullPlot;

static const WeftHullPanel *
get_source(const HullPlot *self, guint index)
{
    return &g_array_index(self->hulls->panels, WeftHullPanel, index);
}

/* The last line tells of the panels that do not fit. */
static WeftStrip
get_part(const HullPlot *self, const WeftStrip *strip, guint index)
{
    WeftStrip part = *strip;
    int height = strip->box.height - (self->n_panels < self->hulls->panels->len ? WEFT_PLOT_LINE_HEIGHT : 0);

    part.box.height = MAX(height / (int)MAX(self->n_panels, 1), 1);
    part.box.y += (int)index * part.box.height;
    return part;
}

/* One, two or five times a power of ten. */
static gint64
choose_reach(const WeftHullPanel *panel)
{
    double least = 1;

    for (WeftHullSide side = 0; side < WEFT_N_HULL_SIDES; side++) {
        const WeftCloud *cloud = &panel->sides[side];
        double nearest = INFINITY, furthest = 0;

        for (guint i = 0; i < cloud->hull->len; i++) {
            double height = (double)g_array_index(cloud->hull, WeftHullPoint, i).height_ns;

            nearest = MIN(nearest, side == WEFT_HULL_ABOVE ? height : -height);
            furthest = MAX(furthest, fabs(height));
        }
        if (cloud->hull->len > 0)
            least = MAX(least, nearest > 0 && cloud->bound->len > 0 ? CLOUD_DEPTH * nearest : furthest);
    }
    return weft_round_up_to_step((gint64)MIN(least, (double)WEFT_MAX_TIME_NS / 4));
}

static double
get_y(const Panel *panel, WeftBox area, gint64 height_ns)
{
    return area.y + area.height * (1 - (double)height_ns / (double)panel->reach_ns) / 2;
}

static void
fill_panel(HullPlot *self, guint index, WeftRange visible)
{
    Panel *panel = &self->panels[index];
    WeftBox area = {0, 0, self->n_columns, self->n_rows};

    *panel = (Panel){choose_reach(get_source(self, index)), g_new0(guint8, (gsize)area.width * (gsize)area.height)};
    for (WeftHullSide side = 0; side < WEFT_N_HULL_SIDES; side++) {
        for (guint64 i = 0; i < get_source(self, index)->sides[side].n_points; i++) {
            WeftHullPoint point = self->hulls->class->get_point(self->hulls, index, side, i);

            if (!weft_range_contains(visible, point.time_ns))
                continue;
            if (ABS(point.height_ns) > panel->reach_ns) {
                panel->n_beyond++;
                continue;
            }

            int x = MIN((int)weft_time_to_x(visible, area.width, point.time_ns), area.width - 1);
            int y = MIN((int)get_y(panel, area, point.height_ns), area.height - 1);

            panel->cells[y * area.width + x] |= (guint8)(1u << side);
        }
    }
}

static WeftColour
get_colour(const WeftPalette *palette, WeftHullSide side)
{
    return side == WEFT_HULL_ABOVE ? palette->accent : palette->series[0];
}

/* Cairo's coordinates are narrow, so a point far out of sight is brought nearer along the line from @near. */
static void
line_towards(cairo_t *cr, WeftBox area, const double near[2], const double far[2])
{
    double share = 1, centre[] = {area.x + area.width / 2.0, area.y + area.height / 2.0}, limit = 1 << 20;

    for (guint axis = 0; axis < 2; axis++) {
        if (fabs(far[axis] - centre[axis]) > limit && far[axis] != near[axis])
            share = MIN(share, (centre[axis] + copysign(limit, far[axis] - centre[axis]) - near[axis]) /
                                   (far[axis] - near[axis]));
    }
    share = MAX(share, 0);
    cairo_line_to(cr, CLAMP(near[0] + share * (far[0] - near[0]), -2 * limit, 2 * limit),
                  CLAMP(near[1] + share * (far[1] - near[1]), -2 * limit, 2 * limit));
}

static void
trace_line(cairo_t *cr, const Panel *panel, const WeftStrip *part, const GArray *points, gboolean is_reversed)
{
    WeftBox area = weft_scatter_get_area(part);
    WeftRange visible = part->model->visible;
    double ends[2][2] = {0};

    for (guint i = 0; i < points->len; i++) {
        WeftHullPoint point = g_array_index(points, WeftHullPoint, is_reversed ? points->len - 1 - i : i);
        double *here = ends[i % 2], *last = ends[1 - i % 2];

        here[0] = area.x + area.width * (double)(point.time_ns - visible.start_ns) / (double)weft_range_length(visible);
        here[1] = get_y(panel, area, point.height_ns);
        if (i > 0) {
            line_towards(cr, area, here, last);
            line_towards(cr, area, last, here);
        }
    }
}

static void
paint_lines(const Panel *panel, const WeftHullPanel *source, WeftCanvas *canvas, const WeftStrip *part)
{
    WeftBox area = weft_scatter_get_area(part);
    cairo_t *cr = canvas->cr;

    cairo_save(cr);
    cairo_rectangle(cr, area.x, area.y, area.width, area.height);
    cairo_clip(cr);
    for (WeftHullSide side = 0; side < WEFT_N_HULL_SIDES; side++) {
        trace_line(cr, panel, part, source->sides[side].hull, FALSE);
        weft_canvas_use_colour(canvas, get_colour(canvas->palette, side));
        cairo_set_line_width(cr, 1.25);
        cairo_stroke(cr);
    }
    trace_line(cr, panel, part, source->sides[WEFT_HULL_ABOVE].bound, FALSE);
    trace_line(cr, panel, part, source->sides[WEFT_HULL_BELOW].bound, TRUE);
    cairo_clip(cr);
    weft_canvas_use_colour(canvas, canvas->palette->text);
    cairo_paint_with_alpha(cr, (double)CORRIDOR_OPACITY / WEFT_OPAQUE);
    cairo_restore(cr);
}

/* A column's neighbouring cells are drawn as one. */
static void
paint_dots(const HullPlot *self, const Panel *panel, WeftCanvas *canvas, WeftBox area)
{
    for (int x = 0; x < self->n_columns; x++) {
        for (int y = 0, end; y < self->n_rows; y = end) {
            guint8 cell = panel->cells[y * self->n_columns + x];

            for (end = y + 1; end < self->n_rows && panel->cells[end * self->n_columns + x] == cell;)
                end++;
            if (cell != 0)
                weft_canvas_fill(canvas,
                                 (WeftBox){area.x + x * area.width / self->n_columns - 1,
                                           area.y + y * area.height / self->n_rows - 1, DOT_SIZE,
                                           (end - 1 - y) * area.height / self->n_rows + DOT_SIZE},
                                 get_colour(canvas->palette, cell & 1 ? WEFT_HULL_ABOVE : WEFT_HULL_BELOW));
        }
    }
}

static void
paint_legend(const Panel *panel, const WeftHullPanel *source, WeftCanvas *canvas, const WeftStrip *part)
{
    const WeftPalette *palette = canvas->palette;
    WeftBox line = weft_strip_get_note_line(part);
    g_autofree char *beyond = weft_format_count(panel->n_beyond);

    if (line.width == 0)
        return;
    for (WeftHullSide side = 0; side < WEFT_N_HULL_SIDES; side++) {
        g_autofree char *count = weft_format_count(source->sides[side].n_points);

        weft_paint_key(canvas, &line, get_colour(palette, side), source->sides[side].name, count);
    }
    if (source->sides[WEFT_HULL_ABOVE].bound->len > 0)
        weft_paint_key(canvas, &line, weft_colour_mix(palette->background, palette->text, CORRIDOR_OPACITY),
                       _("Possible error"), "");
    if (panel->n_beyond > 0 && line.y + line.height <= part->box.y + part->box.height)
        weft_paint_key(canvas, &line, palette->background, _("Slower"), beyond);
}

static void
paint(const WeftPlot *plot, WeftCanvas *canvas, const WeftStrip *strip)
{
    const HullPlot *self = (const HullPlot *)plot;
    guint n_left_out = self->hulls->panels->len - self->n_panels;

    weft_paint_grid(canvas, strip);
    for (guint i = 0; i < self->n_panels; i++) {
        const Panel *panel = &self->panels[i];
        WeftStrip part = get_part(self, strip, i);

        for (gint64 level_ns = -panel->reach_ns; level_ns <= panel->reach_ns; level_ns += panel->reach_ns) {
            g_autofree char *label = weft_format_round_duration(ABS(level_ns));

            weft_paint_level(canvas, &part, (int)get_y(panel, weft_scatter_get_area(&part), level_ns), label);
        }
        paint_lines(panel, get_source(self, i), canvas, &part);
        paint_dots(self, panel, canvas, weft_scatter_get_area(&part));
        paint_legend(panel, get_source(self, i), canvas, &part);
        if (i > 0)
            weft_canvas_fill(canvas, (WeftBox){part.box.x, part.box.y, part.box.width, 1}, canvas->palette->border);
    }
    if (n_left_out > 0) {
        g_autofree char *text = g_strdup_printf(
            ngettext("%u more pair needs more room", "%u more pairs need more room", n_left_out), n_left_out);
        WeftBox line = {strip->box.x + WEFT_MARGIN, strip->box.y + strip->box.height - WEFT_PLOT_LINE_HEIGHT,
                        strip->box.width - WEFT_MARGIN, WEFT_PLOT_LINE_HEIGHT};

        weft_canvas_draw_text(canvas, line, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text}, text);
    }
}

static void
clear(WeftPlot *plot)
{
    HullPlot *self = (HullPlot *)plot;

    for (guint i = 0; i < self->n_panels; i++)
        g_free(self->panels[i].cells);
    weft_hulls_unref(self->hulls);
}

WeftPlot *
weft_hull_plot_new(WeftHulls *hulls, const WeftStrip *strip)
{
    static const WeftPlotClass class = {clear, paint};
    guint n_panels = MIN(hulls->panels->len, (guint)MAX(strip->box.height / MIN_PANEL_HEIGHT, 1));
    HullPlot *self = g_malloc0(sizeof *self + n_panels * sizeof self->panels[0]);

    *self = (HullPlot){{&class, .is_empty = n_panels == 0}, weft_hulls_ref(hulls), .n_panels = n_panels};

    WeftStrip part = get_part(self, strip, 0);

    self->n_columns = MIN(weft_scatter_get_area(&part).width, MAX_CELLS);
    self->n_rows = MIN(weft_scatter_get_area(&part).height, MAX_CELLS);
    for (guint i = 0; i < n_panels; i++)
        fill_panel(self, i, strip->model->visible);
    return &self->base;
}
