/* canvas.h: boxes of colour on any Cairo surface. On an image they are written straight into the pixels. */
#pragma once

#include "palette.h"

#include <cairo.h>

typedef struct WeftFonts WeftFonts;

typedef struct {
    int x, y, width, height;
} WeftBox;

/* Added to a colour: diagonal lines of it, with gaps that show what is beneath. */
#define WEFT_HATCHED 0x1000000u

/* Places are in logical pixels, but for names that end in _px: those are device pixels, @scale to a logical one. */
typedef struct {
    cairo_t *cr;
    const WeftPalette *palette;
    WeftFonts *fonts;
    int width, height, scale;
    WeftBox clip_px;

    guint32 *pixels; /* NULL on a vector surface */
    gsize stride;    /* in pixels */
    GArray *batch;
} WeftCanvas;

/* Fills @surface with the background. An image must be 32 bits deep and as large as @fonts' scale asks. */
WeftCanvas *weft_canvas_new(cairo_surface_t *surface, int width, int height, const WeftPalette *palette,
                            WeftFonts *fonts);
void weft_canvas_free(WeftCanvas *self);

/* Replaces the clip. */
void weft_canvas_clip(WeftCanvas *self, WeftBox box);
void weft_canvas_unclip(WeftCanvas *self);

/* For dense work. Boxes must not overlap, and nothing else may be drawn, until weft_canvas_commit(). */
void weft_canvas_put(WeftCanvas *self, WeftBox box_px, WeftColour colour);

typedef struct {
    WeftColour colour;
    int height_px;
} WeftStroke;

/* Puts boxes one pixel wide, each under the last. Dense frames are made of these. */
void weft_canvas_put_column(WeftCanvas *self, int x_px, int y_px, const WeftStroke *strokes, guint n_strokes);
void weft_canvas_commit(WeftCanvas *self);

void weft_canvas_fill(WeftCanvas *self, WeftBox box, WeftColour colour);

/* @opacity runs from 0 to 256. */
void weft_canvas_tint(WeftCanvas *self, WeftBox box, WeftColour colour, guint opacity);
void weft_canvas_fill_rounded(WeftCanvas *self, WeftBox box, double radius, WeftColour colour);

/* A small arrowhead about (@x, @y) that points along (@dx, @dy), of which one is 0 and the other 1 or -1. */
void weft_canvas_draw_chevron(WeftCanvas *self, double x, double y, int dx, int dy, WeftColour colour);

/* Sets the source of the Cairo context. */
void weft_canvas_use_colour(WeftCanvas *self, WeftColour colour);

static inline WeftBox
weft_box_scale(WeftBox box, int scale)
{
    return (WeftBox){box.x * scale, box.y * scale, box.width * scale, box.height * scale};
}

static inline gboolean
weft_box_contains(WeftBox box, double x, double y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

static inline gboolean
weft_box_holds(WeftBox box, WeftBox part)
{
    return part.x >= box.x && part.y >= box.y && part.x + part.width <= box.x + box.width &&
           part.y + part.height <= box.y + box.height;
}

/* Its width or height is not positive if they do not overlap. */
static inline WeftBox
weft_box_intersect(WeftBox a, WeftBox b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);

    return (WeftBox){x, y, MIN(a.x + a.width, b.x + b.width) - x, MIN(a.y + a.height, b.y + b.height) - y};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCanvas, weft_canvas_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)
