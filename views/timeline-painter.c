#include "timeline-painter.h"

#include "arrow-painter.h"
#include "band-painter.h"
#include "fonts.h"
#include "line-painter.h"
#include "match-painter.h"
#include "overlay-painter.h"
#include "ruler-painter.h"
#include "stacks/stack-analysis.h"
#include "unfolding.h"
#include "value-painter.h"
#include "views/view-timeline.h"

#define INDENT 10
#define EXPANDER_WIDTH 14
#define MIN_NAME_ROOM 110
#define MIN_NAMED_ROW_HEIGHT 11
#define NOTE_GAP 6
#define BUTTON_WIDTH 20

void
weft_timeline_frame_get_positions(const WeftTimelineFrame *self, guint *first, guint *end)
{
    *first = (guint)(self->scroll / self->row_height);
    *end = (guint)((self->scroll + self->strip.box.height + self->row_height - 1) / self->row_height);
    *end = MIN(*end, weft_row_list_get_length(self->rows));
}

WeftBox
weft_timeline_frame_get_band(const WeftTimelineFrame *self, guint position)
{
    WeftBox plot = weft_strip_get_plot(&self->strip);
    int padding = self->row_height >= 16 ? 2 : 1;

    return (WeftBox){plot.x, plot.y + (int)position * self->row_height - self->scroll + padding, plot.width,
                     self->row_height - 2 * padding};
}

int
weft_timeline_frame_get_name_x(const WeftTimelineFrame *self, const WeftRow *row)
{
    int most =
        weft_row_list_is_of_pins(self->rows) ? 0 : MAX(self->strip.name_width - MIN_NAME_ROOM - EXPANDER_WIDTH, 0);

    return self->strip.box.x + 6 + EXPANDER_WIDTH + MIN((int)MIN(row->depth, 1000) * INDENT, most);
}

gboolean
weft_timeline_frame_is_on_stack_button(const WeftTimelineFrame *self, const WeftRow *row, double x)
{
    int right = self->strip.box.x + self->strip.name_width;

    return weft_row_has_stack(row, weft_row_list_get_timeline(self->rows), self->stacks) &&
           x >= right - NOTE_GAP - BUTTON_WIDTH && x < right;
}

/* A small flame chart. It is lopsided, since three centred bars are the sign for a filter. */
static void
draw_stack_button(WeftCanvas *canvas, int x, int y, gboolean is_unfolded)
{
    static const WeftBox frames[] = {{0, -5, 14, 3}, {0, -1, 8, 3}, {9, -1, 5, 3}, {0, 3, 4, 3}};

    for (const WeftBox *frame = frames; frame < frames + G_N_ELEMENTS(frames); frame++)
        weft_canvas_fill(canvas, (WeftBox){x + frame->x, y + frame->y, frame->width, frame->height},
                         is_unfolded ? canvas->palette->accent : canvas->palette->dim_text);
}

static void
draw_pin(WeftCanvas *canvas, int x, int y)
{
    weft_canvas_fill(canvas, (WeftBox){x - 1, y - 5, 3, 5}, canvas->palette->accent);
    weft_canvas_fill(canvas, (WeftBox){x - 2, y - 5, 5, 1}, canvas->palette->accent);
    weft_canvas_fill(canvas, (WeftBox){x - 3, y - 1, 7, 2}, canvas->palette->accent);
    weft_canvas_fill(canvas, (WeftBox){x, y + 1, 1, 4}, canvas->palette->accent);
}

/* A pinned row has left its parent, without which "State" or "0" says nothing. */
static const char *
get_note(const WeftRowList *rows, const WeftRow *row)
{
    if (!weft_row_list_is_of_pins(rows) || *row->note != '\0' || row->parent == WEFT_NO_ROW)
        return row->note;
    return weft_timeline_get_row(weft_row_list_get_timeline(rows), row->parent)->name;
}

static void
write_name(WeftCanvas *canvas, const WeftTimelineFrame *frame, guint index, WeftBox line, gboolean is_marked)
{
    const WeftPalette *palette = canvas->palette;
    const WeftRow *row = weft_timeline_get_row(weft_row_list_get_timeline(frame->rows), index);
    int x = weft_timeline_frame_get_name_x(frame, row);
    const char *note = get_note(frame->rows, row);
    gboolean has_button = weft_row_has_stack(row, weft_row_list_get_timeline(frame->rows), frame->stacks);
    int right = line.x + frame->strip.name_width - NOTE_GAP - (has_button ? BUTTON_WIDTH : 0);
    int note_width = MIN(weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, note), (right - x) / 2);
    WeftFont font = is_marked || row->history == NULL ? WEFT_FONT_BOLD : WEFT_FONT_NORMAL;

    if (weft_row_list_is_of_pins(frame->rows)) {
        draw_pin(canvas, x - EXPANDER_WIDTH / 2 - 2, line.y + line.height / 2);
    } else if (row->n_descendants > 0) {
        gboolean is_collapsed = weft_row_list_is_collapsed(frame->rows, index);

        weft_canvas_draw_chevron(canvas, x - EXPANDER_WIDTH / 2.0 - 1, line.y + line.height / 2.0, is_collapsed,
                                 !is_collapsed, palette->dim_text);
    }
    if (has_button)
        draw_stack_button(canvas, right + NOTE_GAP, line.y + line.height / 2,
                          weft_rows_find_unfolded(weft_row_list_get_timeline(frame->rows), index,
                                                  &weft_call_stack_output) != WEFT_NO_ROW);

    /* The note is short and tells rows of one name apart, so it is the name that gives way. */
    x += weft_canvas_draw_text(canvas, (WeftBox){x, line.y, right - x - note_width - NOTE_GAP, line.height},
                               (WeftTextStyle){font, palette->text}, row->name);
    weft_canvas_draw_text(canvas, (WeftBox){x + NOTE_GAP, line.y, right - x - NOTE_GAP, line.height},
                          (WeftTextStyle){WEFT_FONT_SMALL, palette->dim_text}, note);
}

/* @position may be past either end. */
static gboolean
has_focus(const WeftTimelineFrame *frame, guint position)
{
    WeftThreadId focus = frame->strip.model->focus;

    if (focus == WEFT_NO_THREAD || position >= weft_row_list_get_length(frame->rows))
        return FALSE;

    const WeftRow *row =
        weft_timeline_get_row(weft_row_list_get_timeline(frame->rows), weft_row_list_get_row(frame->rows, position));

    return row->thread == focus && !weft_row_is_lent(row, weft_row_list_get_timeline(frame->rows));
}

/* A line needs all the height that it can have. */
static WeftBox
get_tall_band(const WeftTimelineFrame *frame, guint position)
{
    WeftBox band = weft_timeline_frame_get_band(frame, position);

    return (WeftBox){band.x, band.y - (frame->row_height - band.height) / 2, band.width, frame->row_height};
}

static void
paint_row(WeftCanvas *canvas, const WeftTimelineFrame *frame, guint position, const WeftPixelGrid *grid)
{
    const WeftViewModel *model = frame->strip.model;
    const WeftTimeline *timeline = weft_row_list_get_timeline(frame->rows);
    guint index = weft_row_list_get_row(frame->rows, position);
    const WeftRow *row = weft_timeline_get_row(timeline, index);
    WeftBox line = frame->strip.box;
    gboolean is_marked = index == frame->current_row || has_focus(frame, position);

    line.y += (int)position * frame->row_height - frame->scroll;
    line.height = frame->row_height;
    if (weft_row_is_lent(row, timeline))
        weft_canvas_fill(canvas, (WeftBox){line.x, line.y, frame->strip.name_width, line.height},
                         canvas->palette->panel);
    if (row->history == NULL)
        weft_canvas_fill(canvas, line, canvas->palette->panel);
    else if (weft_view_timeline_get_line(timeline, row) != NULL)
        weft_paint_line(canvas, get_tall_band(frame, position), timeline, row, grid);
    else if (row->style != WEFT_ROW_STATES)
        weft_paint_values(canvas, weft_timeline_frame_get_band(frame, position), timeline, row, grid);
    else
        weft_paint_band(canvas, weft_timeline_frame_get_band(frame, position), timeline, row, grid,
                        weft_row_is_lent(row, timeline) ? WEFT_NO_THREAD : model->focus);
    weft_paint_overlay(canvas, weft_timeline_frame_get_band(frame, position), timeline, row, grid);
    weft_paint_matches(canvas, weft_timeline_frame_get_band(frame, position), frame->rows, index, grid);
    weft_paint_turns(canvas, frame, position, grid);
    if (is_marked) {
        WeftColour edge = weft_colour_mix(canvas->palette->background, canvas->palette->accent, 110);

        weft_canvas_tint(canvas, (WeftBox){line.x, line.y, frame->strip.name_width, line.height},
                         canvas->palette->accent, 40);
        if (index == frame->current_row || !has_focus(frame, position - 1))
            weft_canvas_fill(canvas, (WeftBox){line.x, line.y, line.width, 1}, edge);
        if (index == frame->current_row || !has_focus(frame, position + 1))
            weft_canvas_fill(canvas, (WeftBox){line.x, line.y + line.height - 1, line.width, 1}, edge);
    }
    for (guint i = 0; i < model->n_chosen; i++) {
        if (model->chosen[i] == row->thread)
            weft_canvas_fill(canvas, (WeftBox){line.x, line.y + 1, 3, line.height - 2}, canvas->palette->series[i + 1]);
    }
    if (frame->row_height >= MIN_NAMED_ROW_HEIGHT)
        write_name(canvas, frame, index, line, is_marked);
}

void
weft_paint_timeline(WeftCanvas *canvas, const WeftTimelineFrame *frame)
{
    const WeftStrip *strip = &frame->strip;
    WeftBox plot = weft_strip_get_plot(strip);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(strip->model->visible, (guint)(plot.width * canvas->scale));
    guint first, end;

    weft_timeline_frame_get_positions(frame, &first, &end);
    weft_canvas_clip(canvas, strip->box);
    weft_paint_grid(canvas, strip);
    for (guint position = first; position < end; position++)
        paint_row(canvas, frame, position, grid);
    weft_canvas_clip(canvas, plot);
    if (weft_row_list_get_matches(frame->rows) == NULL ||
        (strip->model->focus != WEFT_NO_THREAD && !weft_row_list_hides_unmatched(frame->rows)))
        weft_paint_arrows(canvas, frame);
    weft_paint_unread(canvas, strip, strip->model->visible);
    weft_canvas_unclip(canvas);
}
