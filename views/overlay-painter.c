#include "overlay-painter.h"

#include "unfolding.h"

#define DIM_OPACITY 190

static gboolean
is_blank(const WeftCell *cell)
{
    if (cell->is_mixed)
        return weft_sum_states(cell->totals_ns, (1u << WEFT_MAX_STATES) - 2) == 0;
    return weft_state_of(cell->interval.value) == WEFT_STATE_NONE;
}

static void
dim(WeftCanvas *canvas, WeftBox band, int start, int end)
{
    if (start < end)
        weft_canvas_tint(canvas, (WeftBox){band.x + start, band.y, end - start, band.height},
                         canvas->palette->background, DIM_OPACITY);
}

static void
underline(WeftCanvas *canvas, WeftBox band, int start, int end)
{
    int height = band.height > 8 ? 2 : 1;

    if (start < end)
        weft_canvas_fill(canvas, (WeftBox){band.x + start, band.y + band.height, end - start, height},
                         canvas->palette->accent);
}

void
weft_paint_overlay(WeftCanvas *canvas, WeftBox band, const WeftTimeline *timeline, const WeftRow *row,
                   const WeftPixelGrid *grid)
{
    if (timeline->overlay == NULL || row->history == NULL || weft_row_is_lent(row, timeline))
        return;

    const WeftRow *over = weft_timeline_get_overlay_row(timeline, row);
    g_autoptr(WeftSweep) sweep = over != NULL ? weft_sweep_new(over->history, over->attribute, grid) : NULL;
    int start = 0, end = 0; /* of the last stretch that it has */

    for (const WeftCell *cell; sweep != NULL && (cell = weft_sweep_next(sweep)) != NULL;) {
        int left = (int)cell->x / canvas->scale;

        if (is_blank(cell))
            continue;
        if (left > end) {
            underline(canvas, band, start, end);
            dim(canvas, band, end, left);
            start = left;
        }
        end = ((int)(cell->x + cell->width) + canvas->scale - 1) / canvas->scale;
    }
    underline(canvas, band, start, end);
    dim(canvas, band, end, band.width);
}

static guint
find_row_under(const WeftTimeline *timeline, guint overlay_row)
{
    if (overlay_row == WEFT_NO_ROW)
        return WEFT_NO_ROW;
    return weft_timeline_find_thread(timeline, weft_timeline_get_row(timeline->overlay, overlay_row)->thread);
}

GArray *
weft_overlay_dup_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, guint limit)
{
    GArray *arrows = weft_timeline_dup_arrows(timeline->overlay, grid, WEFT_NO_THREAD, limit);

    for (guint i = 0; i < arrows->len; i++) {
        WeftArrow *arrow = &g_array_index(arrows, WeftArrow, i);

        arrow->from_row = find_row_under(timeline, arrow->from_row);
        arrow->to_row = find_row_under(timeline, arrow->to_row);
    }
    return arrows;
}
