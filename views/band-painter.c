#include "band-painter.h"

#include "fonts.h"
#include "units.h"

#define MIN_CAPTION_WIDTH 26
#define MIN_CAPTION_HEIGHT 11
#define CAPTION_PADDING 4
#define CAPTION_GAP 8
#define DURATION_WIDTH 120 /* the room that an interval needs, beyond its caption, to say how long it is */
#define TINT_OPACITY 56

typedef struct {
    guint state;
    WeftLook look;
    WeftColour colour;
    float height_px;
    gboolean is_quiet;
} Layer;

/* A stretch with room for a caption. */
typedef struct {
    int x_px, width_px;
    WeftInterval interval;
    gboolean is_several; /* intervals of one value, of which that is the last, whose name is the newest */
} Wide;

typedef struct {
    WeftCanvas *canvas;
    WeftBox box_px;
    const WeftTimeline *timeline;
    const WeftRow *row;
    const WeftAttributeType *type;
    WeftThreadId focus;
    gboolean has_captions;
    GArray *wides;
    Wide spell;                    /* of the latest holder */
    Layer layers[WEFT_MAX_STATES]; /* of a mixed pixel, from the top */
    guint n_layers;
    guint64 holder; /* the last value that was given a colour */
    WeftColour holder_colour;
    WeftThreadId holder_thread;
} Band;

int
weft_look_get_height(WeftLook look, int band_px, int scale)
{
    /* Shapes about the middle leave as much above as below. */
    switch (weft_look_get_shape(look)) {
    case WEFT_SHAPE_NONE:
        return 0;
    case WEFT_SHAPE_NOTCH_ABOVE:
    case WEFT_SHAPE_NOTCH_BELOW:
        return band_px - band_px / 5;
    case WEFT_SHAPE_HALF:
    case WEFT_SHAPE_HOLLOW_HALF:
        return band_px - band_px / 4 * 2;
    case WEFT_SHAPE_THIRD:
        return band_px - (band_px + 1) / 3 * 2;
    case WEFT_SHAPE_LINE:
        return band_px >= 8 * scale ? 2 * scale : 1;
    default:
        return band_px;
    }
}

static WeftBox
get_shape_box(WeftBox band_px, WeftLook look, int scale)
{
    int height = weft_look_get_height(look, band_px.height, scale);
    WeftShape shape = weft_look_get_shape(look);
    int spare = band_px.height - height;
    int above = shape == WEFT_SHAPE_NOTCH_ABOVE ? spare : shape == WEFT_SHAPE_NOTCH_BELOW ? 0 : spare / 2;

    return (WeftBox){band_px.x, band_px.y + above, band_px.width, height};
}

static WeftColour
get_tint(const WeftCanvas *canvas, WeftColour colour)
{
    return weft_colour_mix(canvas->palette->background, colour, TINT_OPACITY);
}

static void
put_shape(WeftCanvas *canvas, WeftBox band_px, WeftLook look, WeftColour colour)
{
    WeftBox box = get_shape_box(band_px, look, canvas->scale);
    WeftShape shape = weft_look_get_shape(look);
    int edge = MAX(box.height / 4, 1);

    if (shape == WEFT_SHAPE_HOLLOW_HALF && box.width > 2 * canvas->scale && box.height > 2) {
        weft_canvas_put(canvas, (WeftBox){box.x, box.y, box.width, edge}, colour);
        weft_canvas_put(canvas, (WeftBox){box.x, box.y + box.height - edge, box.width, edge}, colour);
        box = (WeftBox){box.x, box.y + edge, box.width, box.height - 2 * edge};
        colour = get_tint(canvas, colour);
    } else if (look == WEFT_LOOK_HOLDER && box.width > 6 * canvas->scale) {
        /* A seam, since neighbours may be threads of one process. */
        weft_canvas_put(canvas, (WeftBox){box.x, box.y, 1, box.height}, get_tint(canvas, colour));
        box.x++;
        box.width--;
    }
    weft_canvas_put(canvas, box, shape == WEFT_SHAPE_HATCH ? colour | WEFT_HATCHED : colour);
}

/* Not for holders. */
static WeftColour
get_state_colour(const WeftPalette *palette, const WeftState *state)
{
    if (state->pattern == WEFT_GUEST_PATTERN_STOLEN)
        return palette->looks[WEFT_LOOK_PREEMPTED] | WEFT_HATCHED;
    if (state->pattern == WEFT_GUEST_PATTERN_UNTRACED &&
        palette == weft_palette_get(FALSE)) /* paler, since captions cross it */
        return weft_colour_mix(palette->background, palette->looks[WEFT_LOOK_GUEST], WEFT_OPAQUE / 2) | WEFT_HATCHED;
    return palette->looks[state->look] |
           (state->look == WEFT_LOOK_UNKNOWN || state->pattern == WEFT_GUEST_PATTERN_UNTRACED ? WEFT_HATCHED : 0);
}

static void
put_guest(WeftCanvas *canvas, WeftBox box_px, const WeftState *state)
{
    WeftColour colour = get_state_colour(canvas->palette, state);
    int edge = box_px.height / 4;

    if (colour & WEFT_HATCHED) {
        weft_canvas_put(canvas, box_px, get_tint(canvas, colour & ~WEFT_HATCHED));
    } else if (state->pattern == WEFT_GUEST_PATTERN_NESTED && edge > 0) {
        WeftColour outer = canvas->palette->looks[WEFT_LOOK_USER];

        weft_canvas_put(canvas, (WeftBox){box_px.x, box_px.y, box_px.width, edge}, outer);
        weft_canvas_put(canvas, (WeftBox){box_px.x, box_px.y + box_px.height - edge, box_px.width, edge}, outer);
        box_px.y += edge;
        box_px.height -= 2 * edge;
    }
    weft_canvas_put(canvas, box_px, colour);
}

void
weft_paint_state(WeftCanvas *canvas, WeftBox box, const WeftState *state)
{
    if (state->look == WEFT_LOOK_GUEST) {
        put_guest(canvas, weft_box_scale(box, canvas->scale), state);
        weft_canvas_commit(canvas);
    } else {
        weft_paint_look(canvas, box, state->look);
    }
}

void
weft_paint_look(WeftCanvas *canvas, WeftBox box, WeftLook look)
{
    WeftBox box_px = weft_box_scale(box, canvas->scale);

    if (look == WEFT_LOOK_HOLDER) {
        for (int i = 0, width = box_px.width / 3; i < 3; i++)
            weft_canvas_put(canvas, (WeftBox){box_px.x + i * width, box_px.y, width, box_px.height},
                            canvas->palette->holders[i]);
    } else {
        put_shape(canvas, box_px, look, canvas->palette->looks[look]);
    }
    weft_canvas_commit(canvas);
}

static WeftColour
get_colour(Band *band, WeftLook look, WeftInterval interval)
{
    if (look == WEFT_LOOK_GUEST) {
        WeftColour colour = get_state_colour(band->canvas->palette, weft_row_get_state(band->row, interval.value));

        /* What a caption is written on. */
        return colour & WEFT_HATCHED ? get_tint(band->canvas, colour & ~WEFT_HATCHED) : colour;
    }
    if (look != WEFT_LOOK_HOLDER || interval.value == 0)
        return band->canvas->palette->looks[look];
    if (interval.value != band->holder) {
        WeftCaption caption = weft_timeline_get_caption(band->timeline, band->row, interval);

        band->holder = interval.value;
        band->holder_thread = caption.thread;
        band->holder_colour = weft_palette_get_holder(band->canvas->palette, caption.colour_key);
    }
    return band->holder_colour;
}

static void
order_layers(Band *band)
{
    static const WeftLook order[] = {
        WEFT_LOOK_IRQ,     WEFT_LOOK_SOFTIRQ,         WEFT_LOOK_HOLDER,   WEFT_LOOK_GUEST,
        WEFT_LOOK_USER,    WEFT_LOOK_RUNNING,         WEFT_LOOK_KERNEL,   WEFT_LOOK_PREEMPTED,
        WEFT_LOOK_WAITING, WEFT_LOOK_UNINTERRUPTIBLE, WEFT_LOOK_SLEEPING, WEFT_LOOK_UNKNOWN,
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(order) == WEFT_N_LOOKS - 1);
    for (guint i = 0; i < G_N_ELEMENTS(order); i++) {
        for (guint state = 0; state < band->type->n_states; state++) {
            if (band->type->states[state].look != order[i])
                continue;

            int height_px = weft_look_get_height(order[i], band->box_px.height, band->canvas->scale);
            WeftColour colour = get_state_colour(band->canvas->palette, &band->type->states[state]);

            /* A hatch one pixel wide would hide busy time. */
            if (order[i] == WEFT_LOOK_GUEST && (colour & WEFT_HATCHED) != 0)
                colour =
                    weft_colour_mix(band->canvas->palette->background, colour & ~WEFT_HATCHED, WEFT_OPAQUE * 2 / 3);
            band->layers[band->n_layers++] =
                (Layer){state, order[i], colour, (float)height_px, weft_look_is_quiet(order[i])};
        }
    }
}

/* The tallest pay for the floors of the rare ones. Returns the height that is left. */
static int
fit_strokes(WeftStroke *strokes, guint n_strokes, int spare_px)
{
    for (guint i = 0; i < n_strokes; i++)
        spare_px -= strokes[i].height_px;
    for (; spare_px < 0 && n_strokes > 0; spare_px++) {
        guint tallest = 0;

        for (guint i = 1; i < n_strokes; i++)
            tallest = strokes[i].height_px > strokes[tallest].height_px ? i : tallest;
        strokes[tallest].height_px--;
    }
    return spare_px;
}

void
weft_paint_blend(WeftCanvas *canvas, WeftBox band_px, guint x, WeftBlend *blend)
{
    int spare_px = fit_strokes(blend->strokes + 1, blend->n_shares, band_px.height);

    if (blend->longest_ns == 0) {
        weft_canvas_put_column(canvas, band_px.x + (int)x, band_px.y + spare_px / 2, blend->strokes + 1,
                               blend->n_shares);
        return;
    }

    /* One dot is easily missed, so the rest of the pixel takes a tint. */
    blend->strokes[0] = (WeftStroke){get_tint(canvas, blend->main_colour), spare_px / 2};
    blend->strokes[blend->n_shares + 1] = (WeftStroke){blend->strokes[0].colour, spare_px - spare_px / 2};
    weft_canvas_put_column(canvas, band_px.x + (int)x, band_px.y, blend->strokes, blend->n_shares + 2);
}

static void
put_mixed(Band *band, const WeftCell *cell, gint64 pixel_ns)
{
    float per_ns = 1.0f / (float)MAX(pixel_ns, 1);
    WeftBlend blend;

    weft_blend_init(&blend);
    for (const Layer *layer = band->layers; layer < band->layers + band->n_layers; layer++) {
        gint64 total_ns = cell->totals_ns[layer->state];

        if (total_ns <= 0)
            continue;

        WeftColour colour =
            layer->look == WEFT_LOOK_HOLDER ? get_colour(band, layer->look, cell->interval) : layer->colour;

        weft_blend_add(&blend, colour, (float)total_ns * per_ns * layer->height_px, layer->is_quiet ? 0 : total_ns);
    }
    weft_paint_blend(band->canvas, band->box_px, cell->x, &blend);
}

/* On a shape as tall as the text: at the left, with the duration where there is room. */
static void
write_inside(WeftCanvas *canvas, WeftBox box, WeftColour colour, const char *text, gint64 duration_ns)
{
    WeftTextStyle style = {WEFT_FONT_SMALL, weft_colour_get_ink(colour)};
    WeftBox room = {box.x + CAPTION_PADDING, box.y, box.width - CAPTION_PADDING - 2, box.height};
    int used = weft_canvas_draw_text(canvas, room, style, text);

    if (room.width - used >= DURATION_WIDTH && duration_ns > 0) {
        g_autofree char *duration = weft_format_duration(duration_ns);

        used += used > 0 ? CAPTION_GAP : 0;
        style.colour = weft_colour_mix(colour, style.colour, 200);
        weft_canvas_draw_text(canvas, (WeftBox){room.x + used, room.y, room.width - used, room.height}, style,
                              duration);
    }
}

/* On a thin shape: whole or not at all, on a plate in the middle, like a dimension on a drawing. */
static void
write_across(WeftCanvas *canvas, WeftBox box, WeftLook look, const char *text, gint64 duration_ns)
{
    const WeftPalette *palette = canvas->palette;
    int spare = box.width - weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, text);
    gboolean has_duration = spare >= DURATION_WIDTH;

    if (!has_duration && (*text == '\0' || spare < 8 * CAPTION_PADDING))
        return;

    g_autofree char *duration = has_duration ? weft_format_duration(duration_ns) : NULL;
    g_autofree char *label = g_strconcat(text, *text != '\0' && has_duration ? "  " : "", duration, NULL);
    int width = weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, label) + 3 * CAPTION_PADDING;
    WeftBox plate = {box.x + (box.width - width) / 2, box.y, width, box.height};
    gboolean is_quiet = weft_look_is_quiet(look);

    weft_canvas_fill(canvas, plate, is_quiet ? palette->background : get_tint(canvas, palette->looks[look]));
    weft_canvas_draw_text(canvas, plate,
                          (WeftTextStyle){WEFT_FONT_SMALL, is_quiet ? palette->dim_text : palette->text, 0.5}, label);
}

static void
write_caption(Band *band, const Wide *wide)
{
    int scale = band->canvas->scale;
    WeftLook look = weft_row_get_state(band->row, wide->interval.value)->look;
    WeftShape shape = weft_look_get_shape(look);

    if (shape == WEFT_SHAPE_NONE || shape == WEFT_SHAPE_HATCH)
        return;

    const char *text = weft_timeline_get_caption(band->timeline, band->row, wide->interval).text;
    WeftBox box = {(wide->x_px + scale - 1) / scale, band->box_px.y / scale, wide->width_px / scale,
                   band->box_px.height / scale};
    gint64 duration_ns = wide->is_several ? 0 : weft_range_length(wide->interval.range);

    if (shape == WEFT_SHAPE_FULL || shape == WEFT_SHAPE_NOTCH_ABOVE || shape == WEFT_SHAPE_NOTCH_BELOW)
        write_inside(band->canvas, get_shape_box(box, look, 1), get_colour(band, look, wide->interval), text,
                     duration_ns);
    else if (*text != '\0' || !weft_look_is_quiet(look))
        write_across(band->canvas, box, look, text, duration_ns);
}

static void
end_spell(Band *band)
{
    if (band->spell.width_px >= MIN_CAPTION_WIDTH * band->canvas->scale && band->has_captions)
        g_array_append_val(band->wides, band->spell);
    band->spell = (Wide){0};
}

/* A holder that comes back again and again, keeping most of each pixel, is named once over all of that. */
static void
follow_holder(Band *band, WeftBox run, WeftInterval interval, gboolean is_kept)
{
    int scale = band->canvas->scale;

    if (band->holder_thread == band->focus && band->focus != WEFT_NO_THREAD)
        weft_canvas_put(band->canvas,
                        (WeftBox){run.x, run.y + run.height, run.width, (band->has_captions ? 2 : 1) * scale},
                        band->canvas->palette->text);
    if (!is_kept || run.width >= DURATION_WIDTH * scale || band->spell.interval.value != interval.value ||
        band->spell.x_px + band->spell.width_px != run.x ||
        (band->spell.width_px >= DURATION_WIDTH * scale && !band->spell.is_several))
        end_spell(band);
    if (!is_kept)
        return;
    if (band->spell.width_px == 0) {
        band->spell = (Wide){run.x, run.width, interval};
    } else {
        band->spell.width_px += run.width;
        band->spell.interval = interval;
        band->spell.is_several = TRUE;
    }
}

/* A stem with a head, in its own pixel and those beside it. It may overlap the last. */
static void
put_mark(Band *band, WeftBox run, WeftInterval interval)
{
    WeftColour colour = get_colour(band, WEFT_LOOK_HOLDER, interval);
    int reach = MIN(3 * band->canvas->scale, run.height / 3);

    for (int i = 0; i <= reach; i++) {
        WeftBox step = {run.x - reach + i, run.y + 2 * i, 2 * (reach - i) + band->canvas->scale,
                        i < reach ? 2 : run.height - 2 * i};

        weft_canvas_put(band->canvas, weft_box_intersect(step, band->box_px), colour);
    }
    weft_canvas_commit(band->canvas);
}

static void
put_cell(Band *band, const WeftCell *cell, gint64 pixel_ns)
{
    WeftBox run = {band->box_px.x + (int)cell->x, band->box_px.y, (int)cell->width, band->box_px.height};
    guint state = weft_state_of(cell->interval.value);
    gboolean has_interval = !cell->is_mixed || band->type->summary == WEFT_SUMMARY_HOLDER;
    WeftLook look = has_interval ? weft_row_get_state(band->row, cell->interval.value)->look : WEFT_LOOK_NONE;

    if (band->row->is_of_instants && look == WEFT_LOOK_HOLDER) {
        put_mark(band, run, cell->interval);
        return;
    }
    if (cell->is_mixed)
        put_mixed(band, cell, pixel_ns);
    else if (look == WEFT_LOOK_GUEST)
        put_guest(band->canvas, run, weft_row_get_state(band->row, cell->interval.value));
    else
        put_shape(band->canvas, run, look, get_colour(band, look, cell->interval));
    if (look == WEFT_LOOK_HOLDER)
        follow_holder(band, run, cell->interval, !cell->is_mixed || cell->totals_ns[state] >= pixel_ns - pixel_ns / 4);
    else if (run.width >= MIN_CAPTION_WIDTH * band->canvas->scale && band->has_captions)
        g_array_append_vals(band->wides, &(Wide){run.x, run.width, cell->interval}, 1);
}

void
weft_paint_band(WeftCanvas *canvas, WeftBox box, const WeftTimeline *timeline, const WeftRow *row,
                const WeftPixelGrid *grid, WeftThreadId focus)
{
    g_autoptr(WeftSweep) sweep = weft_sweep_new(row->history, row->attribute, grid);
    g_autoptr(GArray) wides = g_array_new(FALSE, FALSE, sizeof(Wide));
    Band band = {
        canvas, weft_box_scale(box, canvas->scale), timeline, row, weft_history_get_type(row->history, row->attribute),
        focus,  box.height >= MIN_CAPTION_HEIGHT,   wides};

    order_layers(&band);
    for (const WeftCell *cell; (cell = weft_sweep_next(sweep)) != NULL;)
        put_cell(&band, cell, grid->edges_ns[cell->x + 1] - grid->edges_ns[cell->x]);
    end_spell(&band);
    weft_canvas_commit(canvas);
    for (guint i = 0; i < wides->len; i++)
        write_caption(&band, &g_array_index(wides, Wide, i));
}
