#include "fonts.h"
#include "ruler-painter.h"
#include "scatter-axes.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS 4096 /* a larger picture has larger dots */
#define MAX_ROWS 2048
#define ZERO_ROWS 16
#define N_SHADES 8
#define MIN_CROWD 16 /* fewer segments in a dot do not reach the last shade */
#define SHADE_WIDTH 4
#define COUNT_WIDTH 46
#define MIN_ELIDED 4 /* bytes */
#define REACH 7
#define MAX_VECTOR_DOTS 40000 /* pixels; with more, a vector file is smaller and quicker with an image */

/* Each cell that has segments is drawn as a dot of three by three, in a shade for how many lie within it. */
typedef struct {
    WeftPlot base;
    WeftScatter *scatter;
    int width, height; /* of the dots, which reach a pixel past the cells all round */
    guint8 *dots;      /* from the top left: 0, or one more than key * N_SHADES + shade */
    guint n_dots;
    guint32 densest;
} ScatterPlot;

/* Returns the number of segments about each pixel, and leaves one more than its key in the dots. */
static guint32 *
spread_cells(ScatterPlot *self)
{
    const WeftScatter *scatter = self->scatter;
    guint32 *sums = g_new0(guint32, (gsize)self->width * (gsize)self->height);

    for (guint column = 0; column < scatter->n_columns; column++) {
        for (guint row = 0; row < scatter->rows->n_steps; row++) {
            gsize cell = weft_scatter_index(scatter, column, row);
            gsize corner = (gsize)(scatter->rows->n_steps - 1 - row) * (gsize)self->width + column;

            for (gsize i = 0; i < 9 && scatter->cells[cell].count > 0; i++) {
                gsize at = corner + i / 3 * (gsize)self->width + i % 3;

                sums[at] += scatter->cells[cell].count;
                self->densest = MAX(self->densest, sums[at]);
                if (i == 4 || self->dots[at] == 0)
                    self->dots[at] = scatter->cell_keys[cell] + 1;
            }
        }
    }
    return sums;
}

static void
shade_dots(ScatterPlot *self)
{
    g_autofree guint32 *sums = spread_cells(self);

    float shades_per_bit = (N_SHADES - 1) / log2f((float)MAX(self->densest, MIN_CROWD));

    for (gsize at = 0; at < (gsize)self->width * (gsize)self->height; at++) {
        if (sums[at] == 0)
            continue;
        self->dots[at] =
            (guint8)(1 + (self->dots[at] - 1) * N_SHADES + lroundf(log2f((float)sums[at]) * shades_per_bit));
        self->n_dots++;
    }
}

/* From a little paler than the key's colour, through it, towards that of text. */
static WeftColour
get_colour(const WeftPalette *palette, guint key, guint shade)
{
    WeftColour colour = key == WEFT_SCATTER_OTHERS ? palette->dim_text
                        : key == 0                 ? palette->accent
                                                   : palette->series[key - 1];

    return shade < 3 ? weft_colour_mix(palette->background, colour, 196 + 20 * shade)
                     : weft_colour_mix(colour, palette->text, 28 * (shade - 3));
}

static void
draw_dots_as_image(const ScatterPlot *self, cairo_t *cr, const WeftColour *colours)
{
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, self->width, self->height);
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(image);

    for (gsize at = 0; pixels != NULL && at < (gsize)self->width * (gsize)self->height; at++)
        pixels[at] = self->dots[at] != 0 ? colours[self->dots[at] - 1] | 0xff000000 : 0;
    cairo_surface_mark_dirty(image);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
}

static void
put_dots(const ScatterPlot *self, WeftCanvas *canvas, const WeftColour *colours, WeftBox area)
{
    for (int x = 0; x < self->width; x++) {
        for (int y = 0, end; y < self->height; y = end) {
            guint8 dot = self->dots[y * self->width + x];

            for (end = y + 1; end < self->height && self->dots[end * self->width + x] == dot;)
                end++;
            if (dot != 0)
                weft_canvas_put(canvas,
                                weft_box_scale((WeftBox){area.x + x - 1, area.y + y - 1, 1, end - y}, canvas->scale),
                                colours[dot - 1]);
        }
    }
    weft_canvas_commit(canvas);
}

static void
paint_dots(const ScatterPlot *self, WeftCanvas *canvas, WeftBox area)
{
    WeftColour colours[(WEFT_SCATTER_OTHERS + 1) * N_SHADES];

    for (guint i = 0; i < G_N_ELEMENTS(colours); i++)
        colours[i] = get_colour(canvas->palette, i / N_SHADES, i % N_SHADES);
    if (self->n_dots <= MAX_VECTOR_DOTS && area.width == self->width - 2 && area.height == self->height - 2) {
        put_dots(self, canvas, colours, area);
        return;
    }
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, area.x, area.y);
    cairo_scale(canvas->cr, area.width / (self->width - 2.0), area.height / (self->height - 2.0));
    cairo_translate(canvas->cr, -1, -1);
    draw_dots_as_image(self, canvas->cr, colours);
    cairo_restore(canvas->cr);
}

static int
get_x(const WeftScatter *scatter, WeftBox area, guint column)
{
    return area.x + (int)((column + 0.5) * area.width / scatter->n_columns);
}

static void
paint_shades(const ScatterPlot *self, WeftCanvas *canvas, WeftBox line)
{
    g_autofree char *count = weft_format_count(self->densest);
    g_autofree char *text = g_strdup_printf(_("1 to %s a dot"), count);

    for (guint shade = 0; shade < N_SHADES; shade++, line.x += SHADE_WIDTH, line.width -= SHADE_WIDTH)
        weft_canvas_fill(
            canvas,
            (WeftBox){line.x, line.y + (line.height - WEFT_PLOT_SWATCH_SIZE) / 2, SHADE_WIDTH, WEFT_PLOT_SWATCH_SIZE},
            get_colour(canvas->palette, 0, shade));
    weft_canvas_draw_text(canvas, (WeftBox){line.x + 5, line.y, line.width - 5, line.height},
                          (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text}, text);
}

/* Where names do not fit, how many bytes to cut from their starts, which are all alike, to spare their ends. */
static gsize
measure_elision(const WeftScatter *scatter, WeftFonts *fonts, int width)
{
    const char *first = NULL;
    gsize n_alike = G_MAXSIZE;
    gboolean all_fit = TRUE;

    for (const WeftScatterKey *key = scatter->keys; key < scatter->keys + WEFT_MAX_SCATTER_NAMES; key++) {
        gsize length = 0;

        if (key->name == NULL)
            continue;
        all_fit &= weft_fonts_measure(fonts, WEFT_FONT_SMALL, key->name) <= width;
        if (first == NULL) {
            first = key->name;
            continue;
        }
        while (first[length] != '\0' && first[length] == key->name[length])
            length++;
        n_alike = MIN(n_alike, length);
    }
    if (all_fit || n_alike == G_MAXSIZE)
        return 0;

    /* Not within a character. */
    while (n_alike > 0 && (first[n_alike] & 0xc0) == 0x80)
        n_alike--;
    return n_alike >= MIN_ELIDED ? n_alike : 0;
}

static void
paint_legend(const ScatterPlot *self, WeftCanvas *canvas, const WeftStrip *strip)
{
    const WeftScatter *scatter = self->scatter;
    WeftBox line = weft_strip_get_note_line(strip);
    int bottom = strip->box.y + strip->box.height, n_left = 0;
    gsize n_elided = measure_elision(scatter, canvas->fonts, line.width - WEFT_PLOT_SWATCH_SIZE - 5 - COUNT_WIDTH);
    g_autofree char *others =
        g_strdup_printf(ngettext("%u other", "%u others", scatter->n_other_names), scatter->n_other_names);

    for (guint key = 0; key <= WEFT_SCATTER_OTHERS; key++)
        n_left += scatter->keys[key].count > 0;
    line.height = CLAMP((bottom - line.y) / MAX(n_left, 1), WEFT_PLOT_LINE_HEIGHT - 3, WEFT_PLOT_LINE_HEIGHT);
    for (guint key = 0; key <= WEFT_SCATTER_OTHERS && line.width > 0; key++) {
        const WeftScatterKey *entry = &scatter->keys[key];

        if (entry->count == 0)
            continue;
        if (--n_left > 0 && line.y + 2 * line.height > bottom) {
            weft_paint_note(canvas, line, "…", "");
            return;
        }

        g_autofree char *name =
            entry->name != NULL ? g_strconcat(n_elided > 0 ? "…" : "", entry->name + n_elided, NULL) : g_strdup(others);
        g_autofree char *count =
            entry->count < 10000 ? weft_format_count(entry->count) : weft_format_quantity(entry->count, "");

        weft_paint_key(canvas, &line, get_colour(canvas->palette, key, 3), name, count);
    }
    if (line.width > 0 && line.y + line.height <= bottom && self->densest >= MIN_CROWD)
        paint_shades(self, canvas, line);
}

static void
paint(const WeftPlot *plot, WeftCanvas *canvas, const WeftStrip *strip)
{
    const ScatterPlot *self = (const ScatterPlot *)plot;

    weft_paint_grid(canvas, strip);
    weft_paint_scatter_levels(canvas, strip, self->scatter);
    paint_legend(self, canvas, strip);
    paint_dots(self, canvas, weft_scatter_get_area(strip));
}

static gboolean
hit(const WeftPlot *plot, const WeftStrip *strip, double x, double y, WeftPlotHit *found)
{
    const WeftScatter *scatter = ((const ScatterPlot *)plot)->scatter;
    WeftBox area = weft_scatter_get_area(strip);
    int n_columns = (int)scatter->n_columns, n_rows = (int)scatter->rows->n_steps, nearest = REACH * REACH + 1;
    int at_column = (int)floor((x - area.x) * n_columns / area.width);
    int at_row = n_rows - 1 - (int)floor((y - area.y) * n_rows / area.height);

    for (int column = MAX(at_column - REACH, 0); column <= MIN(at_column + REACH, n_columns - 1); column++) {
        for (int row = MAX(at_row - REACH, 0); row <= MIN(at_row + REACH, n_rows - 1); row++) {
            WeftSegmentHeap heap = scatter->cells[weft_scatter_index(scatter, (guint)column, (guint)row)];
            int distance = (column - at_column) * (column - at_column) + (row - at_row) * (row - at_row);

            if (heap.count == 0 || distance >= nearest)
                continue;
            nearest = distance;
            *found = (WeftPlotHit){
                {get_x(scatter, area, (guint)column) - 1, weft_scatter_get_y(scatter, area, (guint)row) - 1, 3, 3},
                heap};
        }
    }
    return nearest <= REACH * REACH;
}

static gboolean
enclose(const WeftPlot *plot, const WeftStrip *strip, WeftBox *box, WeftSegmentPick *pick)
{
    return weft_scatter_enclose(((const ScatterPlot *)plot)->scatter, strip, box, pick);
}

static void
clear(WeftPlot *plot)
{
    ScatterPlot *self = (ScatterPlot *)plot;

    weft_scatter_free(self->scatter);
    g_free(self->dots);
}

WeftPlot *
weft_scatter_plot_new(const WeftSegmentSet *set, const char *field, WeftRange range, const WeftStrip *strip)
{
    static const WeftPlotClass class = {clear, paint, hit, enclose};
    WeftBox area = weft_scatter_get_area(strip);
    int n_columns = MIN(area.width, MAX_COLUMNS), n_rows = CLAMP(area.height, 2 * ZERO_ROWS, MAX_ROWS);
    WeftScatter *scatter =
        weft_scatter_new(set, range, strip->model->visible,
                         (WeftScatterSize){(guint)n_columns, (guint)n_rows, field == NULL ? ZERO_ROWS : 0, field});
    ScatterPlot *self = g_new(ScatterPlot, 1);

    *self = (ScatterPlot){{&class, .is_empty = scatter->count == 0}, scatter, n_columns + 2, n_rows + 2};
    self->dots = g_new0(guint8, (gsize)self->width * (gsize)self->height);
    shade_dots(self);
    return &self->base;
}
