#include "arrow-painter.h"

#include "overlay-painter.h"
#include "unfolding.h"

#define MERGE_WIDTH 10 /* arrows closer than this are one */
#define FEW_ARROWS 120
#define HEAD_LENGTH 5
#define HEAD_SPREAD 3
#define DASH 3

static void
draw_shaft(WeftCanvas *canvas, WeftBox shaft, gboolean is_dashed, guint opacity)
{
    if (!is_dashed) {
        weft_canvas_tint(canvas, shaft, canvas->palette->text, opacity);
        return;
    }
    for (int y = shaft.y; y < shaft.y + shaft.height; y += 2 * DASH)
        weft_canvas_tint(canvas, (WeftBox){shaft.x, y, 1, MIN(DASH, shaft.y + shaft.height - y)}, canvas->palette->text,
                         opacity);
}

/* A device pixel at a time: sharp, and far quicker than a path. */
static void
draw_head(WeftCanvas *canvas, int x, int tip_y, int direction, WeftColour colour)
{
    int scale = canvas->scale;

    for (int step = 0; step < HEAD_LENGTH * scale; step++) {
        int spread = step * HEAD_SPREAD / HEAD_LENGTH;
        int y = direction > 0 ? tip_y * scale - 1 - step : tip_y * scale + step;

        weft_canvas_put(canvas, (WeftBox){x * scale - spread, y, scale + 2 * spread, 1}, colour);
    }
    weft_canvas_commit(canvas);
}

static double
get_x(const WeftStrip *strip, gint64 time_ns)
{
    WeftBox plot = weft_strip_get_plot(strip);

    return plot.x + weft_time_to_x(strip->model->visible, plot.width, time_ns);
}

/* For an arrow that takes time. Cairo's coordinates are narrow, so the line is cut to the plot first. */
static void
draw_slanted(WeftCanvas *canvas, const WeftStrip *strip, const WeftArrow *arrow, int tail_y, int tip_y, guint opacity)
{
    WeftBox plot = weft_strip_get_plot(strip);
    double tail_x = get_x(strip, arrow->time_ns), tip_x = get_x(strip, arrow->time_ns + arrow->flight_ns);
    double from_x = CLAMP(tail_x, plot.x, plot.x + plot.width), to_x = CLAMP(tip_x, plot.x, plot.x + plot.width);
    double slope = (tip_y - tail_y) / (tip_x - tail_x);
    cairo_t *cr = canvas->cr;

    if (from_x == to_x)
        return;
    cairo_save(cr);
    weft_canvas_use_colour(
        canvas, weft_colour_mix(canvas->palette->background, canvas->palette->text, MIN(opacity + 40, WEFT_OPAQUE)));
    cairo_set_line_width(cr, 1);
    cairo_move_to(cr, from_x, tail_y + (from_x - tail_x) * slope);
    cairo_line_to(cr, to_x, tail_y + (to_x - tail_x) * slope);
    cairo_stroke(cr);
    if (from_x == tail_x)
        cairo_rectangle(cr, floor(tail_x) - 1, tail_y - 1, 3, 3);
    if (to_x == tip_x) {
        cairo_translate(cr, tip_x, tip_y);
        cairo_rotate(cr, atan2(tip_y - tail_y, tip_x - tail_x));
        cairo_move_to(cr, 0, 0);
        cairo_line_to(cr, -HEAD_LENGTH - 1, -HEAD_SPREAD);
        cairo_line_to(cr, -HEAD_LENGTH - 1, HEAD_SPREAD);
    }
    cairo_fill(cr);
    cairo_restore(cr);
}

static void
draw_arrow(WeftCanvas *canvas, const WeftTimelineFrame *frame, const WeftArrow *arrow, guint opacity)
{
    WeftBox plot = weft_strip_get_plot(&frame->strip);
    WeftColour colour = weft_colour_mix(canvas->palette->background, canvas->palette->text, MIN(opacity + 70, 256));
    int x = weft_strip_get_x(&frame->strip, arrow->time_ns);
    WeftBox to = weft_timeline_frame_get_band(frame, weft_row_list_locate(frame->rows, arrow->to_row));

    if (arrow->from_row == WEFT_NO_ROW) {
        draw_head(canvas, x, to.y + HEAD_LENGTH - 2, 1, colour);
        return;
    }

    WeftBox from = weft_timeline_frame_get_band(frame, weft_row_list_locate(frame->rows, arrow->from_row));
    int direction = to.y > from.y ? 1 : -1;
    int tail_y = from.y + from.height / 2;
    int tip_y = to.y + to.height / 2 - direction * to.height / 4;
    WeftBox shaft = weft_box_intersect((WeftBox){x, MIN(tail_y, tip_y), 1, ABS(tip_y - tail_y)}, plot);

    if (ABS(get_x(&frame->strip, arrow->time_ns + arrow->flight_ns) - get_x(&frame->strip, arrow->time_ns)) >= 1) {
        draw_slanted(canvas, &frame->strip, arrow, tail_y, from.y != to.y ? tip_y : tail_y, opacity);
        return;
    }
    if (from.y == to.y || shaft.height <= 0)
        return;
    draw_shaft(canvas, shaft, arrow->kind == WEFT_ARROW_HAND_OVER, opacity);
    weft_canvas_fill(canvas, (WeftBox){x - 1, tail_y - 1, 3, 3}, colour);
    draw_head(canvas, x, tip_y, direction, colour);
}

/* A row that is collapsed away is stood in for by its ancestor. One that is hidden as idle has no place. */
static gboolean
has_place(const WeftRowList *rows, guint row)
{
    guint shown = weft_row_list_get_row(rows, weft_row_list_locate(rows, row));

    return shown == row ||
           (shown < row && weft_row_list_is_collapsed(rows, shown) &&
            row - shown <= weft_timeline_get_row(weft_row_list_get_timeline(rows), shown)->n_descendants);
}

/* Where there are too many arrows to draw, those that start the threads in sight still show who ran whom. */
static void
add_forks(GArray *arrows, const WeftTimelineFrame *frame)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(frame->rows);
    guint first, end;

    weft_timeline_frame_get_positions(frame, &first, &end);
    for (guint position = first; position < end; position++) {
        guint index = weft_row_list_get_row(frame->rows, position);
        const WeftRow *row = weft_timeline_get_row(timeline, index);

        if (row->thread == WEFT_NO_THREAD || row->history == NULL || weft_row_is_lent(row, timeline))
            continue;

        gint64 start_ns = weft_history_get_extent(row->history, row->attribute).start_ns;
        g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){start_ns, start_ns + 1}, 1);
        g_autoptr(GArray) first_arrows = weft_range_contains(frame->strip.model->visible, start_ns)
                                             ? weft_timeline_dup_arrows(timeline, grid, row->thread, 0)
                                             : NULL;

        for (guint i = 0; first_arrows != NULL && i < first_arrows->len; i++) {
            const WeftArrow *arrow = &g_array_index(first_arrows, WeftArrow, i);

            if (arrow->kind == WEFT_ARROW_FORK && arrow->to_row == index)
                g_array_append_vals(arrows, arrow, 1);
        }
    }
}

void
weft_paint_arrows(WeftCanvas *canvas, const WeftTimelineFrame *frame)
{
    if (frame->arrow_kinds == 0)
        return;

    const WeftViewModel *model = frame->strip.model;
    guint n_places = (guint)MAX(weft_strip_get_plot(&frame->strip).width / MERGE_WIDTH, 1);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(model->visible, n_places);
    const WeftTimeline *timeline = weft_row_list_get_timeline(frame->rows);
    g_autoptr(GArray) arrows = timeline->overlay != NULL
                                   ? weft_overlay_dup_arrows(timeline, grid, FEW_ARROWS)
                                   : weft_timeline_dup_arrows(timeline, grid, model->focus, FEW_ARROWS);
    guint n_packets = 0;

    for (guint i = 0; i < arrows->len; i++)
        n_packets += g_array_index(arrows, WeftArrow, i).kind == WEFT_ARROW_PACKET;

    gboolean shows_only_forks = arrows->len == n_packets && timeline->overlay == NULL && model->focus == WEFT_NO_THREAD;

    if (shows_only_forks)
        add_forks(arrows, frame);

    /* The more there are, the fainter, so that they never bury the states. */
    guint opacity = arrows->len > n_places || shows_only_forks ? 50 : arrows->len > n_places / 3 ? 90 : 170;
    guint packet_opacity = n_packets > n_places ? 30 : n_packets > n_places / 3 ? 80 : 150;

    /* A packet wakes its receiver, and most migrations happen at a wake-up, so they come and go with wake-ups. */
    guint kinds = frame->arrow_kinds |
                  ((frame->arrow_kinds & WEFT_ARROW_WAKE_UP) != 0 ? WEFT_ARROW_PACKET | WEFT_ARROW_MIGRATION : 0);

    for (guint i = 0; i < arrows->len; i++) {
        const WeftArrow *arrow = &g_array_index(arrows, WeftArrow, i);

        if ((arrow->kind & kinds) != 0 && arrow->to_row != WEFT_NO_ROW && has_place(frame->rows, arrow->to_row) &&
            (arrow->from_row == WEFT_NO_ROW || has_place(frame->rows, arrow->from_row)))
            draw_arrow(canvas, frame, arrow, arrow->kind == WEFT_ARROW_PACKET ? packet_opacity : opacity);
    }
}
