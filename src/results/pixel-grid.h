/* pixel-grid.h: which nanoseconds each pixel of a frame stands for. Every row of the frame shares it. */
#pragma once

#include "range.h"

/* Pixel x covers [edges_ns[x], edges_ns[x + 1]). Edges are rounded, by at most a quarter of a pixel, to multiples of
 * a power of two, where histories keep their summaries. Past one nanosecond a pixel, neighbouring edges are equal,
 * and a pixel shows the instant at its edge. */
typedef struct {
    WeftRange range; /* as asked for */
    guint n_pixels;
    gint64 edges_ns[];
} WeftPixelGrid;

/* Neither may be empty. */
WeftPixelGrid *weft_pixel_grid_new(WeftRange range, guint n_pixels);

/* The first pixel whose left edge is at or after @time_ns; n_pixels + 1 if not even the last edge is. */
guint weft_pixel_grid_find_edge(const WeftPixelGrid *self, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPixelGrid, g_free)
