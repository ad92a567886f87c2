#include "value-painter.h"

#include "band-painter.h"
#include "fonts.h"

#define MIN_LABEL_WIDTH 22
#define MIN_CUT_LABEL_WIDTH 40 /* less of a label than this says nothing */
#define MIN_LABEL_HEIGHT 11
#define LABEL_PADDING 4
#define MIN_SEAMED_WIDTH 6
#define N_REMEMBERED 64

typedef struct {
    guint64 value;
    gboolean is_known;
    gboolean is_blank;
    WeftColour colour;
} Paint;

typedef struct {
    WeftBox box_px;
    WeftInterval interval;
    WeftColour colour;
} Wide;

typedef struct {
    WeftCanvas *canvas;
    WeftBox box_px;
    const WeftTimeline *timeline;
    const WeftRow *row;
    const WeftAttributeType *type;
    Paint remembered[N_REMEMBERED];
} Band;

WeftColour
weft_swatch_get_colour(WeftSwatch swatch, const WeftPalette *palette)
{
    return weft_colour_mix(palette->background,
                           swatch.is_keyed ? weft_palette_get_holder(palette, swatch.colour) : swatch.colour,
                           swatch.opacity);
}

/* What a state stands for may depend on its neighbours, so only other values, and states in general, are remembered. */
static Paint
get_paint(Band *band, WeftInterval interval)
{
    Paint *paint = &band->remembered[(interval.value ^ interval.value >> 7) % N_REMEMBERED];
    gboolean is_general = band->type->value_kind != WEFT_VALUE_STATE || weft_range_is_empty(interval.range);

    if (is_general && paint->is_known && paint->value == interval.value)
        return *paint;

    WeftSwatch swatch = band->timeline->class->get_swatch(band->timeline, band->row, interval);
    Paint found = {interval.value, TRUE, swatch.opacity == 0, weft_swatch_get_colour(swatch, band->canvas->palette)};

    return is_general ? *paint = found : found;
}

static void
put_mixed(Band *band, const WeftCell *cell, gint64 pixel_ns)
{
    WeftBlend blend;

    weft_blend_init(&blend);
    for (guint state = 0; state < WEFT_MAX_STATES; state++) {
        gint64 total_ns = cell->totals_ns[state];

        if (total_ns <= 0)
            continue;

        gboolean has_holder =
            band->type->summary == WEFT_SUMMARY_HOLDER && weft_state_of(cell->interval.value) == state;
        Paint paint = get_paint(band, has_holder ? cell->interval : (WeftInterval){.value = state});

        if (!paint.is_blank)
            weft_blend_add(&blend, paint.colour, (float)total_ns / (float)pixel_ns * (float)band->box_px.height,
                           total_ns);
    }
    weft_paint_blend(band->canvas, band->box_px, cell->x, &blend);
}

static void
put_whole(Band *band, const WeftCell *cell, GArray *wides)
{
    WeftBox run = {band->box_px.x + (int)cell->x, band->box_px.y, (int)cell->width, band->box_px.height};
    Paint paint = get_paint(band, cell->interval);

    if (paint.is_blank)
        return;
    if (wides != NULL && run.width >= MIN_LABEL_WIDTH * band->canvas->scale)
        g_array_append_vals(wides, &(Wide){run, cell->interval, paint.colour}, 1);

    /* Labelled neighbours may have one colour. */
    if (wides != NULL && run.width > MIN_SEAMED_WIDTH * band->canvas->scale && cell->x > 0) {
        weft_canvas_put(band->canvas, (WeftBox){run.x, run.y, 1, run.height},
                        weft_colour_mix(band->canvas->palette->background, paint.colour, WEFT_OPAQUE / 2));
        run = (WeftBox){run.x + 1, run.y, run.width - 1, run.height};
    }
    weft_canvas_put(band->canvas, run, paint.colour);
}

static void
write_label(const Band *band, const Wide *wide)
{
    int scale = band->canvas->scale;
    g_autofree char *label = weft_timeline_dup_label(band->timeline, band->row, wide->interval);
    WeftBox room = {(wide->box_px.x + scale - 1) / scale + LABEL_PADDING, wide->box_px.y / scale,
                    wide->box_px.width / scale - LABEL_PADDING - 2, wide->box_px.height / scale};

    if (room.width >= MIN_CUT_LABEL_WIDTH ||
        weft_fonts_measure(band->canvas->fonts, WEFT_FONT_SMALL, label) <= room.width)
        weft_canvas_draw_text(band->canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, weft_colour_get_ink(wide->colour)},
                              label);
}

void
weft_paint_values(WeftCanvas *canvas, WeftBox box, const WeftTimeline *timeline, const WeftRow *row,
                  const WeftPixelGrid *grid)
{
    Band band = {canvas, weft_box_scale(box, canvas->scale), timeline, row,
                 weft_history_get_type(row->history, row->attribute)};
    g_autoptr(WeftSweep) sweep = weft_sweep_new(row->history, row->attribute, grid);
    g_autoptr(GArray) wides = row->style == WEFT_ROW_LABELLED_VALUES && box.height >= MIN_LABEL_HEIGHT
                                  ? g_array_new(FALSE, FALSE, sizeof(Wide))
                                  : NULL;

    for (const WeftCell *cell; (cell = weft_sweep_next(sweep)) != NULL;) {
        if (cell->is_mixed && band.type->summary != WEFT_SUMMARY_NONE)
            put_mixed(&band, cell, MAX(grid->edges_ns[cell->x + 1] - grid->edges_ns[cell->x], 1));
        else
            put_whole(&band, cell, wides);
    }
    weft_canvas_commit(canvas);
    for (guint i = 0; wides != NULL && i < wides->len; i++)
        write_label(&band, &g_array_index(wides, Wide, i));
}
