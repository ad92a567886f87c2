#include "legend-painter.h"

#include "band-painter.h"
#include "fonts.h"
#include "value-painter.h"

#include <glib/gi18n.h>

#define SWATCH_SIZE 12
#define SWATCH_GAP 5
#define ITEM_GAP 13

typedef struct {
    const WeftState *state; /* the first of those that look alike; NULL for a key */
    const char *first_label;
    GString *labels;
    WeftSwatch swatch; /* of a key */
} Entry;

struct WeftLegend {
    guint n_entries;
    Entry entries[];
};

static gboolean
look_alike(WeftLook one, WeftLook other)
{
    const WeftColour *colours = weft_palette_get(FALSE)->looks;

    return colours[one] == colours[other] && weft_look_get_shape(one) == weft_look_get_shape(other);
}

static void
add_state(WeftLegend *self, guint n_keys, const WeftState *state)
{
    Entry *entry = self->entries + n_keys;

    while (entry < self->entries + self->n_entries && !look_alike(entry->state->look, state->look))
        entry++;
    if (entry == self->entries + self->n_entries)
        self->entries[self->n_entries++] = (Entry){state, _(state->label), g_string_new(_(state->label))};
    else
        g_string_append_printf(entry->labels, " / %s", _(state->label));
}

WeftLegend *
weft_legend_new(const WeftTimeline *timeline)
{
    WeftLegend *self = g_malloc0(sizeof *self + (WEFT_N_LOOKS + timeline->keys->len) * sizeof(Entry));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    /* Its own colours come first, since a legend may be cut short and other views explain the states too. */
    for (guint i = 0; i < timeline->keys->len; i++) {
        const WeftKey *key = &g_array_index(timeline->keys, WeftKey, i);
        GString *label = g_string_new(key->label);

        self->entries[self->n_entries++] = (Entry){NULL, label->str, label, key->swatch};
    }
    for (WeftLook look = WEFT_LOOK_NONE + 1; look < WEFT_N_LOOKS; look++) {
        for (const WeftAttributeType *const *type = timeline->legend; type != NULL && *type != NULL; type++) {
            for (const WeftState *state = (*type)->states; state < (*type)->states + (*type)->n_states; state++) {
                if (state->look == look && g_hash_table_add(seen, (gpointer)state->label))
                    add_state(self, timeline->keys->len, state);
            }
        }
    }
    return self;
}

void
weft_legend_free(WeftLegend *self)
{
    for (guint i = 0; i < self->n_entries; i++)
        g_string_free(self->entries[i].labels, TRUE);
    g_free(self);
}

static int
measure_item(WeftFonts *fonts, const char *label)
{
    return SWATCH_SIZE + SWATCH_GAP + weft_fonts_measure(fonts, WEFT_FONT_SMALL, label);
}

int
weft_legend_count_lines(const WeftLegend *self, WeftFonts *fonts, int width)
{
    int n_lines = 1, x = 0;

    for (guint i = 0; i < self->n_entries; i++) {
        int item_width = measure_item(fonts, self->entries[i].labels->str);

        if (x > 0 && x + item_width > width) {
            n_lines++;
            x = 0;
        }
        x += item_width + ITEM_GAP;
    }
    return n_lines;
}

void
weft_paint_legend(WeftCanvas *canvas, WeftBox box, const WeftLegend *legend)
{
    WeftTextStyle style = {WEFT_FONT_SMALL, canvas->palette->dim_text};
    WeftBox item = {box.x, box.y, 0, WEFT_LEGEND_LINE_HEIGHT};
    gboolean has_room = weft_legend_count_lines(legend, canvas->fonts, box.width) * item.height <= box.height;

    for (guint i = 0; i < legend->n_entries; i++, item.x += item.width + ITEM_GAP) {
        const Entry *entry = &legend->entries[i];
        const char *label = has_room ? entry->labels->str : entry->first_label;

        item.width = measure_item(canvas->fonts, label);
        if (item.x > box.x && item.x + item.width > box.x + box.width) {
            if (item.y + 2 * item.height > box.y + box.height) {
                weft_canvas_draw_text(canvas, (WeftBox){item.x - 4, item.y, ITEM_GAP, item.height}, style, "…");
                return;
            }
            item.x = box.x;
            item.y += item.height;
        }

        WeftBox swatch = (WeftBox){item.x, item.y + (item.height - SWATCH_SIZE) / 2, SWATCH_SIZE, SWATCH_SIZE};

        if (entry->state != NULL)
            weft_paint_state(canvas, swatch, entry->state);
        else
            weft_canvas_fill(canvas, swatch, weft_swatch_get_colour(entry->swatch, canvas->palette));
        weft_canvas_draw_text(canvas, (WeftBox){item.x + SWATCH_SIZE + SWATCH_GAP, item.y, item.width, item.height},
                              style, label);
    }
}
