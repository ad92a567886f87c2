#include "legend-painter.h"

#include "band-painter.h"
#include "fonts.h"

#include <glib/gi18n.h>

#define SWATCH_SIZE 12
#define SWATCH_GAP 5
#define ITEM_GAP 13

static gboolean
are_alike(gconstpointer a, gconstpointer b)
{
    const WeftState *one = a, *other = b;

    return one->look == other->look && g_str_equal(one->label, other->label);
}

GPtrArray *
weft_legend_dup_states(const WeftTimeline *timeline)
{
    GPtrArray *states = g_ptr_array_new();

    for (const WeftAttributeType *const *type = timeline->legend; type != NULL && *type != NULL; type++) {
        for (const WeftState *state = (*type)->states; state < (*type)->states + (*type)->n_states; state++) {
            if (state->look != WEFT_LOOK_NONE && !g_ptr_array_find_with_equal_func(states, state, are_alike, NULL))
                g_ptr_array_add(states, (gpointer)state);
        }
    }
    return states;
}

static int
measure_item(WeftFonts *fonts, const WeftState *state)
{
    return SWATCH_SIZE + SWATCH_GAP + weft_fonts_measure(fonts, WEFT_FONT_SMALL, _(state->label));
}

int
weft_legend_count_lines(WeftFonts *fonts, const GPtrArray *states, int width)
{
    int n_lines = 1, x = 0;

    for (guint i = 0; i < states->len; i++) {
        int item_width = measure_item(fonts, states->pdata[i]);

        if (x > 0 && x + item_width > width) {
            n_lines++;
            x = 0;
        }
        x += item_width + ITEM_GAP;
    }
    return n_lines;
}

void
weft_paint_legend(WeftCanvas *canvas, WeftBox box, const GPtrArray *states)
{
    WeftTextStyle style = {WEFT_FONT_SMALL, canvas->palette->dim_text};
    WeftBox item = {box.x, box.y, 0, WEFT_LEGEND_LINE_HEIGHT};

    for (guint i = 0; i < states->len; i++, item.x += item.width + ITEM_GAP) {
        const WeftState *state = states->pdata[i];

        item.width = measure_item(canvas->fonts, state);
        if (item.x > box.x && item.x + item.width > box.x + box.width) {
            if (item.y + 2 * item.height > box.y + box.height) {
                weft_canvas_draw_text(canvas, (WeftBox){item.x - 4, item.y, ITEM_GAP, item.height}, style, "…");
                return;
            }
            item.x = box.x;
            item.y += item.height;
        }
        weft_paint_look(canvas, (WeftBox){item.x, item.y + (item.height - SWATCH_SIZE) / 2, SWATCH_SIZE, SWATCH_SIZE},
                        state->look);
        weft_canvas_draw_text(canvas, (WeftBox){item.x + SWATCH_SIZE + SWATCH_GAP, item.y, item.width, item.height},
                              style, _(state->label));
    }
}
