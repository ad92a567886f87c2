/* band-painter.h: the states of one row.
 *
 * In a pixel that holds several states they are stacked, each as tall as its share of its own shape and at least one
 * device pixel. So a state has as much ink at one zoom as at another, and none is ever lost. */
#pragma once

#include "canvas.h"
#include "timeline.h"

/* @grid has a pixel for each device pixel across @box. Where @focus is the holder, it is underlined. */
void weft_paint_band(WeftCanvas *canvas, WeftBox box, const WeftTimeline *timeline, const WeftRow *row,
                     const WeftPixelGrid *grid, WeftThreadId focus);

/* One interval's shape, as in a legend. */
void weft_paint_look(WeftCanvas *canvas, WeftBox box, WeftLook look);
void weft_paint_state(WeftCanvas *canvas, WeftBox box, const WeftState *state);

/* The height of @look's shape in a band of @band_px. */
int weft_look_get_height(WeftLook look, int band_px, int scale);

/* The shares of one mixed pixel, from the top. */
typedef struct {
    WeftStroke strokes[WEFT_MAX_STATES + 2]; /* the first and the last are what the shares leave */
    guint n_shares;
    WeftColour main_colour;
    gint64 longest_ns;
} WeftBlend;

static inline void
weft_blend_init(WeftBlend *self)
{
    self->n_shares = 0;
    self->main_colour = 0;
    self->longest_ns = 0;
}

/* The one with the greatest @weight_ns, unless that is 0, tints the rest of the pixel. */
static inline void
weft_blend_add(WeftBlend *self, WeftColour colour, float height_px, gint64 weight_ns)
{
    self->strokes[++self->n_shares] = (WeftStroke){colour, MAX((int)(height_px + 0.5f), 1)};
    self->main_colour = weight_ns > self->longest_ns ? colour : self->main_colour;
    self->longest_ns = MAX(self->longest_ns, weight_ns);
}

/* In pixel @x of @band_px, with weft_canvas_put_column(). */
void weft_paint_blend(WeftCanvas *canvas, WeftBox band_px, guint x, WeftBlend *blend);
