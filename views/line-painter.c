#include "line-painter.h"

#include "band-painter.h"
#include "fonts.h"
#include "views/view-timeline.h"

#include <glib/gi18n.h>
#include <math.h>

#define FILL_OPACITY 56
#define LINE_WIDTH 2
#define MIN_LABEL_HEIGHT 11
#define MIN_LABELLED_WIDTH 40
#define LABEL_PADDING 3
#define LABEL_INSET 5 /* of line that shows on either side */

/* Device pixels with one value, or with none if the interval is empty. */
typedef struct {
    int x, width;
    WeftInterval interval;
} Step;

typedef struct {
    WeftCanvas *canvas;
    WeftBox box_px;
    const WeftStepLine *line;
    int thickness_px;
    WeftColour fill;

    const WeftExtremes *extremes; /* by pixel */
} Plot;

/* Of the line's upper edge. The scale takes in 0, so that heights can be compared. */
static int
get_y(const Plot *plot, double number)
{
    double bottom = MIN(plot->line->scale->low, 0), top = MAX(plot->line->scale->high, 0);
    double share = top > bottom ? (number - bottom) / (top - bottom) : 0;

    return plot->box_px.y +
           (int)lround((share > 0 ? 1 - MIN(share, 1) : 1) * (plot->box_px.height - plot->thickness_px));
}

static void
put_piece(const Plot *plot, int x, int width, int top_y, int bottom_y)
{
    WeftBox stroke = {plot->box_px.x + x, top_y, width, bottom_y - top_y + plot->thickness_px};
    int below_y = stroke.y + stroke.height;

    weft_canvas_put(plot->canvas, stroke, plot->line->colour);
    weft_canvas_put(plot->canvas, (WeftBox){stroke.x, below_y, width, plot->box_px.y + plot->box_px.height - below_y},
                    plot->fill);
}

/* The track counts time with no number as 0, which a pixel that has some must not dip to. */
static WeftExtremes
get_extremes(const Plot *plot, guint x)
{
    WeftExtremes own = weft_number_track_get_extremes(plot->line->track), found = plot->extremes[x];

    if (found.low < own.low)
        found.low = found.high;
    if (found.high > own.high)
        found.high = found.low;
    return found.low >= own.low && found.high <= own.high ? found : WEFT_NO_EXTREMES;
}

/* Returns the steps. */
static GArray *
put_line(const Plot *plot, const WeftRow *row, const WeftPixelGrid *grid)
{
    g_autoptr(WeftSweep) sweep = weft_sweep_new(row->history, row->attribute, grid);
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    int end = 0, last_y = 0;

    for (const WeftCell *cell; (cell = weft_sweep_next(sweep)) != NULL;) {
        WeftExtremes numbers = get_extremes(plot, cell->x);
        int x = (int)cell->x, width = (int)cell->width;

        if (numbers.low > numbers.high ||
            (!cell->is_mixed && weft_row_get_state(row, cell->interval.value)->look == WEFT_LOOK_NONE))
            continue;

        int top_y = get_y(plot, numbers.high), bottom_y = get_y(plot, numbers.low);

        if (x > end)
            g_array_append_vals(steps, &(Step){end, x - end}, 1);
        if (x > end || end == 0)
            last_y = top_y;

        /* Its first pixel has the riser from the last step. */
        put_piece(plot, x, 1, MIN(top_y, last_y), MAX(bottom_y, last_y));
        if (width > 1)
            put_piece(plot, x + 1, width - 1, top_y, bottom_y);
        if (width >= MIN_LABELLED_WIDTH * plot->canvas->scale)
            g_array_append_vals(steps, &(Step){x, width, cell->interval}, 1);
        end = x + width;
        last_y = get_y(plot, weft_number_track_get_at(plot->line->track, grid->edges_ns[end] - 1));
        last_y = CLAMP(last_y, top_y, bottom_y);
    }
    if (end < plot->box_px.width)
        g_array_append_vals(steps, &(Step){end, plot->box_px.width - end}, 1);
    weft_canvas_commit(plot->canvas);
    return steps;
}

/* Whole or not at all: under the line or over it, or else on a plate that breaks it. */
static void
write_label(WeftCanvas *canvas, WeftBox box, WeftBox stroke, const char *label, WeftColour ink)
{
    int width = weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, label) + 2 * LABEL_PADDING;
    WeftBox above = {box.x + 1, box.y, width, stroke.y - box.y};
    WeftBox below = {box.x + 1, stroke.y + stroke.height, width, box.height - above.height - stroke.height};
    WeftBox room = above.height > below.height ? above : below;

    if (box.height < MIN_LABEL_HEIGHT || width + 2 * LABEL_INSET > box.width)
        return;
    if (room.height < MIN_LABEL_HEIGHT) {
        room = (WeftBox){box.x + LABEL_INSET, box.y, width, box.height};
        weft_canvas_fill(canvas, room, canvas->palette->background);
    }
    weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, ink, 0.5}, label);
}

void
weft_paint_line(WeftCanvas *canvas, WeftBox box, const WeftTimeline *timeline, const WeftRow *row,
                const WeftPixelGrid *grid)
{
    const WeftStepLine *line = weft_view_timeline_get_line(timeline, row);
    int scale = canvas->scale;
    g_autofree double *means = g_new(double, grid->n_pixels);
    g_autofree WeftExtremes *extremes = g_new(WeftExtremes, grid->n_pixels);
    Plot plot = {canvas,
                 weft_box_scale(box, scale),
                 line,
                 (box.height >= MIN_LABEL_HEIGHT ? LINE_WIDTH : 1) * scale,
                 weft_colour_mix(canvas->palette->background, line->colour, FILL_OPACITY),
                 extremes};

    weft_number_track_measure(line->track, grid, means, extremes);

    g_autoptr(GArray) steps = put_line(&plot, row, grid);

    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        WeftBox room = {box.x + step->x / scale, box.y, step->width / scale, box.height};

        if (weft_range_is_empty(step->interval.range)) {
            weft_paint_look(canvas, room, WEFT_LOOK_UNKNOWN);
            write_label(canvas, room, room, _("Unknown"), canvas->palette->dim_text);
        } else if (row->style == WEFT_ROW_LABELLED_VALUES) {
            g_autofree char *label = weft_timeline_dup_label(timeline, row, step->interval);
            WeftBox stroke = {.y = get_y(&plot, extremes[step->x].high) / scale, .height = plot.thickness_px / scale};

            write_label(canvas, room, stroke, label, canvas->palette->text);
        }
    }
}
