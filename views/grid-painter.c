#include "grid-painter.h"

#include "fonts.h"
#include "layout.h"

#define PADDING 8
#define ARROW_WIDTH 10
#define MAX_COLUMN_WIDTH 340
#define MIN_REST_WIDTH 240
#define FADED_OPACITY 110

static int
measure_column(const WeftGridFrame *self, WeftFonts *fonts, guint column)
{
    int width = weft_fonts_measure(fonts, WEFT_FONT_BOLD, self->columns[column].title) +
                (self->sorted_column == (int)column ? ARROW_WIDTH : 0);

    for (guint i = column; i < self->cells->len; i += self->n_columns) {
        int cell_width = weft_fonts_measure(fonts, WEFT_FONT_NORMAL, self->cells->pdata[i]);

        width = MAX(width, cell_width);
    }
    return MIN(width + 2 * PADDING, MAX_COLUMN_WIDTH);
}

int
weft_grid_frame_fit(WeftGridFrame *self, WeftFonts *fonts, int width)
{
    int sum = WEFT_GUTTER_WIDTH;

    for (guint i = 0; i < self->n_columns; i++) {
        WeftGridColumn *column = &self->columns[i];
        int needed = column->takes_rest ? MAX(width - sum, MIN_REST_WIDTH) : measure_column(self, fonts, i);

        column->width = column->takes_rest ? needed : MAX(column->width, needed);
        sum += column->width;
    }
    return sum;
}

int
weft_grid_frame_find_column(const WeftGridFrame *self, double x)
{
    int right = -self->scroll_x;

    for (guint i = 0; i < self->n_columns; i++) {
        right += self->columns[i].width;
        if (x < right)
            return (int)i;
    }
    return -1;
}

static void
paint_header(WeftCanvas *canvas, const WeftGridFrame *frame)
{
    const WeftPalette *palette = canvas->palette;
    WeftBox box = {-frame->scroll_x, 0, 0, WEFT_GRID_HEADER_HEIGHT - 1};

    weft_canvas_fill(canvas, (WeftBox){0, box.height, canvas->width, 1}, palette->border);
    for (guint i = 0; i < frame->n_columns; i++, box.x += box.width) {
        const WeftGridColumn *column = &frame->columns[i];
        gboolean is_sorted = frame->sorted_column == (int)i;
        WeftTextStyle style = {WEFT_FONT_BOLD, is_sorted ? palette->text : palette->dim_text, column->is_number};

        box.width = column->width;

        WeftBox room = {box.x + PADDING, box.y, box.width - 2 * PADDING, box.height};
        int used = weft_canvas_draw_text(canvas, room, style, column->title) + ARROW_WIDTH * 3 / 4;

        if (is_sorted)
            weft_canvas_draw_chevron(canvas, column->is_number ? room.x + room.width - used : room.x + used,
                                     box.height / 2.0, 0, frame->is_descending ? 1 : -1, palette->text);
    }
}

static void
paint_row(WeftCanvas *canvas, const WeftGridFrame *frame, guint index)
{
    const WeftPalette *palette = canvas->palette;
    guint64 row = frame->first_row + index;
    WeftBox box = {0, WEFT_GRID_HEADER_HEIGHT + (int)index * WEFT_GRID_ROW_HEIGHT, canvas->width, WEFT_GRID_ROW_HEIGHT};
    WeftColour stripe = row % 2 == 1 ? palette->panel : palette->background;
    gboolean is_current = row == frame->current_row;
    gboolean is_marked = row >= frame->first_marked && row < frame->end_marked;
    gboolean is_faded =
        frame->faded != NULL && index < frame->faded->len && g_array_index(frame->faded, gboolean, index);

    weft_canvas_fill(canvas, box, weft_colour_mix(stripe, palette->accent, is_current ? 64 : is_marked ? 20 : 0));
    box.x = -frame->scroll_x;
    for (guint i = 0; i < frame->n_columns; box.x += frame->columns[i++].width) {
        const WeftGridColumn *column = &frame->columns[i];
        WeftColour colour = column->is_dim && !is_current ? palette->dim_text : palette->text;

        if (is_faded)
            colour = weft_colour_mix(stripe, palette->text, FADED_OPACITY);
        weft_canvas_draw_text(canvas, (WeftBox){box.x + PADDING, box.y, column->width - 2 * PADDING, box.height},
                              (WeftTextStyle){WEFT_FONT_NORMAL, colour, column->is_number},
                              frame->cells->pdata[index * frame->n_columns + i]);
    }
}

void
weft_paint_table(WeftCanvas *canvas, const WeftGridFrame *frame)
{
    paint_header(canvas, frame);
    for (guint i = 0; i * frame->n_columns < frame->cells->len; i++)
        paint_row(canvas, frame, i);
}
