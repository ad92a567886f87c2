/* Segments counted into cells of time and duration. Unlike dots, cells show where the bulk lies, and how it moves. */
#include "fonts.h"
#include "ruler-painter.h"
#include "scatter-axes.h"
#include "units.h"

#include <glib/gi18n.h>

#define CELL_WIDTH 10
#define CELL_HEIGHT 7
#define MIN_ROWS 4
#define N_SHADES 12
#define SHADE_WIDTH 6

typedef struct {
    WeftPlot base;
    WeftScatter *scatter;
    guint32 densest;
} HeatPlot;

/* Lightness carries the count, so that it reads without hue. Even one segment stands out from the background. */
static WeftColour
get_colour(const WeftPalette *palette, guint shade)
{
    const guint half = N_SHADES / 2;

    return shade <= half
               ? weft_colour_mix(palette->background, palette->accent, 64 + 192 * shade / half)
               : weft_colour_mix(palette->accent, palette->text, 210 * (shade - half) / (N_SHADES - 1 - half));
}

static guint
get_shade(const HeatPlot *self, guint32 count)
{
    return (guint)lround((N_SHADES - 1) * log(count) / log(MAX(self->densest, N_SHADES)));
}

static WeftBox
get_cell_box(const WeftScatter *scatter, WeftBox area, guint column, guint row)
{
    int n_columns = (int)scatter->n_columns, n_rows = (int)scatter->rows->n_steps;
    int left = area.width * (int)column / n_columns, right = area.width * ((int)column + 1) / n_columns;
    int bottom = area.height * (int)row / n_rows, top = area.height * ((int)row + 1) / n_rows;

    return (WeftBox){area.x + left, area.y + area.height - top, right - left, top - bottom};
}

static void
paint_legend(const HeatPlot *self, WeftCanvas *canvas, WeftBox line)
{
    g_autofree char *total = weft_format_count(self->scatter->count);
    g_autofree char *count = weft_format_count(self->densest);
    g_autofree char *text = g_strdup_printf(_("1 to %s a cell"), count);

    weft_paint_note(canvas, line, _("Count"), total);
    line.y += line.height;
    for (guint shade = 0; shade <= get_shade(self, self->densest); shade++)
        weft_canvas_fill(canvas,
                         (WeftBox){line.x + (int)shade * SHADE_WIDTH,
                                   line.y + (line.height - WEFT_PLOT_SWATCH_SIZE) / 2, SHADE_WIDTH,
                                   WEFT_PLOT_SWATCH_SIZE},
                         get_colour(canvas->palette, shade));
    line.y += line.height;
    weft_canvas_draw_text(canvas, line, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text}, text);
}

static void
paint(const WeftPlot *plot, WeftCanvas *canvas, const WeftStrip *strip)
{
    const HeatPlot *self = (const HeatPlot *)plot;
    const WeftScatter *scatter = self->scatter;
    WeftBox area = weft_scatter_get_area(strip);

    weft_paint_grid(canvas, strip);
    weft_paint_scatter_levels(canvas, strip, scatter);
    if (weft_strip_get_note_line(strip).width > 0)
        paint_legend(self, canvas, weft_strip_get_note_line(strip));
    for (guint column = 0; column < scatter->n_columns; column++) {
        for (guint row = 0; row < scatter->rows->n_steps; row++) {
            guint32 count = scatter->cells[weft_scatter_index(scatter, column, row)].count;

            if (count > 0)
                weft_canvas_put(canvas, weft_box_scale(get_cell_box(scatter, area, column, row), canvas->scale),
                                get_colour(canvas->palette, get_shade(self, count)));
        }
    }
    weft_canvas_commit(canvas);
}

static gboolean
hit(const WeftPlot *plot, const WeftStrip *strip, double x, double y, WeftPlotHit *found)
{
    const WeftScatter *scatter = ((const HeatPlot *)plot)->scatter;
    WeftBox area = weft_scatter_get_area(strip);
    WeftScatterCell cell = weft_scatter_find_cell(scatter, area, x, y);
    WeftRange durations = weft_ladder_get_step(scatter->rows, cell.row);

    *found = (WeftPlotHit){get_cell_box(scatter, area, cell.column, cell.row),
                           scatter->cells[weft_scatter_index(scatter, cell.column, cell.row)]};
    found->bin = (WeftRange){durations.start_ns,
                             MIN(durations.end_ns, MAX(scatter->durations.end_ns, found->heap.longest_ns + 1))};
    return weft_box_contains(area, x, y) && found->heap.count > 0;
}

static gboolean
enclose(const WeftPlot *plot, const WeftStrip *strip, WeftBox *box, WeftSegmentPick *pick)
{
    return weft_scatter_enclose(((const HeatPlot *)plot)->scatter, strip, box, pick);
}

static void
clear(WeftPlot *plot)
{
    weft_scatter_free(((HeatPlot *)plot)->scatter);
}

WeftPlot *
weft_heat_plot_new(const WeftSegmentSet *set, WeftRange range, const WeftStrip *strip)
{
    static const WeftPlotClass class = {clear, paint, hit, enclose};
    WeftBox area = weft_scatter_get_area(strip);
    WeftScatterSize size = {(guint)MAX(area.width / CELL_WIDTH, 1), (guint)MAX(area.height / CELL_HEIGHT, MIN_ROWS), 2};
    WeftScatter *scatter = weft_scatter_new(set, range, strip->model->visible, size);
    HeatPlot *self = g_new(HeatPlot, 1);

    *self = (HeatPlot){{&class, .is_empty = scatter->count == 0}, scatter};
    for (gsize i = 0; i < (gsize)size.n_columns * size.n_rows; i++)
        self->densest = MAX(self->densest, scatter->cells[i].count);
    return &self->base;
}
