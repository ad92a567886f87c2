#include "match-painter.h"

#include "band-painter.h"
#include "fonts.h"

#include <glib/gi18n.h>

#define DIM_OPACITY 196
#define MARK_WIDTH 5
#define MAX_NARROW_WIDTH 6 /* of a match that needs a mark to be seen */
#define MARK_HEIGHT 2
#define NAME_ROOM 76 /* that the name of a CPU takes */
#define KEY_WIDTH 9
#define MIN_TEXT_HEIGHT 9
#define MAX_FOLDED_ROWS 64 /* with matches; beyond that, a frame would be slow */

/* Moves to the next run of pixels that are marked, or that are not. */
static gboolean
find_run(const guint8 *marks, int n_pixels, gboolean is_marked, int *start, int *end)
{
    for (*start = *end; *start < n_pixels && marks[*start] != is_marked;)
        ++*start;
    for (*end = *start; *end < n_pixels && marks[*end] == is_marked;)
        ++*end;
    return *start < *end;
}

/* Returns whether there are any. */
static gboolean
mark_folded(const WeftRowList *rows, guint row, const WeftPixelGrid *grid, guint8 *marks)
{
    const WeftMatches *matches = weft_row_list_get_matches(rows);
    guint end = row + 1 + weft_timeline_get_row(weft_row_list_get_timeline(rows), row)->n_descendants, count = 0;

    for (guint i = row + 1; i < end && count < MAX_FOLDED_ROWS && weft_row_list_is_collapsed(rows, row); i++) {
        if (weft_matches_overlap(matches, i, grid->range)) {
            weft_matches_mark_pixels(matches, i, grid, marks);
            count++;
        }
    }
    return count > 0;
}

static void
cover(WeftCanvas *canvas, WeftBox box, gboolean erases)
{
    if (erases)
        weft_canvas_fill(canvas, box, canvas->palette->background);
    else
        weft_canvas_tint(canvas, box, canvas->palette->background, DIM_OPACITY);
}

/* Above and below the band, like the ends of a pin. */
static void
draw_marks(WeftCanvas *canvas, WeftBox band, const guint8 *marks, int widest)
{
    for (int start, end = 0; find_run(marks, band.width, TRUE, &start, &end);) {
        WeftBox mark = {band.x + start - MARK_WIDTH / 2, band.y - 1, end - start + MARK_WIDTH - 1, MARK_HEIGHT};

        if (end - start > widest)
            continue;
        weft_canvas_fill(canvas, mark, canvas->palette->text);
        mark.y += band.height;
        weft_canvas_fill(canvas, mark, canvas->palette->text);
    }
}

/* A logical pixel is marked if any of its device pixels is. */
static void
shrink(guint8 *marks, int width, int scale)
{
    for (int x = 0; x < width && scale > 1; x++)
        marks[x] = memchr(marks + (gsize)x * (gsize)scale, TRUE, (gsize)scale) != NULL;
}

/* The focused thread's underline lies just below the band. */
static WeftBox
add_underline(WeftBox band)
{
    return (WeftBox){band.x, band.y, band.width, band.height + (band.height > 8 ? 2 : 1)};
}

static void
pick_out(WeftCanvas *canvas, WeftBox band, const guint8 *marks, gboolean erases)
{
    for (int start, end = 0; find_run(marks, band.width, FALSE, &start, &end);)
        cover(canvas, add_underline((WeftBox){band.x + start, band.y, end - start, band.height}), erases);
    draw_marks(canvas, band, marks, MAX_NARROW_WIDTH);
}

void
weft_paint_matches(WeftCanvas *canvas, WeftBox band, const WeftRowList *rows, guint row, const WeftPixelGrid *grid)
{
    const WeftMatches *matches = weft_row_list_get_matches(rows);

    if (matches == NULL)
        return;

    g_autofree guint8 *marks = g_malloc0(grid->n_pixels);
    gboolean has_states = weft_timeline_get_row(weft_row_list_get_timeline(rows), row)->history != NULL;

    weft_matches_mark_pixels(matches, row, grid, marks);
    shrink(marks, band.width, canvas->scale);
    if (weft_matches_are_events(matches) && has_states) {
        /* An event means little without the states about it, so those are never erased. */
        cover(canvas, add_underline(band), FALSE);
        for (int start, end = 0; find_run(marks, band.width, TRUE, &start, &end);)
            weft_canvas_fill(canvas, (WeftBox){band.x + start, band.y, end - start, band.height},
                             canvas->palette->text);
    } else if (has_states) {
        pick_out(canvas, band, marks, weft_row_list_hides_unmatched(rows));
    }
    if (mark_folded(rows, row, grid, memset(marks, 0, grid->n_pixels))) {
        shrink(marks, band.width, canvas->scale);
        draw_marks(canvas, band, marks, band.width);
    }
}

/* No legend has them, so they are explained beside the name. */
static void
draw_missed_turns(WeftCanvas *canvas, const WeftStrip *strip, WeftBox band, const guint8 *marks)
{
    WeftBox room = {strip->box.x + NAME_ROOM + KEY_WIDTH, band.y, strip->name_width - NAME_ROOM - KEY_WIDTH - 6,
                    band.height};
    WeftTextStyle style = {WEFT_FONT_SMALL, canvas->palette->dim_text, 1};

    if (memchr(marks, TRUE, (gsize)band.width) == NULL)
        return;
    for (int start, end = 0; find_run(marks, band.width, TRUE, &start, &end);)
        weft_paint_look(canvas, (WeftBox){band.x + start, band.y, end - start, band.height}, WEFT_LOOK_PREEMPTED);

    /* Translators: this CPU was idle while the selected thread waited for another. There is little room. */
    int used =
        band.height >= MIN_TEXT_HEIGHT ? weft_canvas_draw_text(canvas, room, style, _("could have run here")) : 0;

    if (used > 0)
        weft_paint_look(canvas, (WeftBox){room.x + room.width - used - KEY_WIDTH - 3, band.y, KEY_WIDTH, band.height},
                        WEFT_LOOK_PREEMPTED);
}

void
weft_paint_turns(WeftCanvas *canvas, const WeftTimelineFrame *frame, guint position, const WeftPixelGrid *grid)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(frame->rows);
    const WeftRow *row = weft_timeline_get_row(timeline, weft_row_list_get_row(frame->rows, position));
    WeftCpuTurns turns =
        frame->lit.thread != WEFT_NO_THREAD ? frame->lit : (WeftCpuTurns){frame->strip.model->focus, WEFT_TURNS_MISSED};

    if (timeline->class->mark_turns == NULL || turns.thread == WEFT_NO_THREAD || row->history == NULL)
        return;

    g_autofree guint8 *marks = g_malloc0(grid->n_pixels);
    WeftBox band = weft_timeline_frame_get_band(frame, position);

    if (!timeline->class->mark_turns(timeline, row, grid, turns, marks))
        return;
    shrink(marks, band.width, canvas->scale);
    if (turns.kind == WEFT_TURNS_MISSED)
        draw_missed_turns(canvas, &frame->strip, band, marks);
    else
        pick_out(canvas, band, marks, FALSE);
}
