#include "pixel-grid.h"

#include "time-search.h"

WeftPixelGrid *
weft_pixel_grid_new(WeftRange range, guint n_pixels)
{
    g_return_val_if_fail(!weft_range_is_empty(range) && n_pixels > 0, NULL);

    WeftPixelGrid *self = g_malloc(sizeof *self + ((gsize)n_pixels + 1) * sizeof self->edges_ns[0]);
    guint64 length_ns = (guint64)range.end_ns - (guint64)range.start_ns;
    guint64 pixel_ns = length_ns / n_pixels;
    guint64 spare_ns = length_ns % n_pixels;
    guint64 quantum_ns = 1;

    while (quantum_ns <= pixel_ns / 4)
        quantum_ns *= 2;
    self->range = range;
    self->n_pixels = n_pixels;
    for (guint x = 0; x <= n_pixels; x++) {
        guint64 exact_ns = (guint64)range.start_ns + x * pixel_ns + x * spare_ns / n_pixels;

        /* The outer edges stay put, so that a frame holds all of its range and no more. */
        if (x > 0 && x < n_pixels)
            exact_ns = (exact_ns + quantum_ns / 2) & ~(quantum_ns - 1);
        self->edges_ns[x] = (gint64)exact_ns;
    }
    return self;
}

guint
weft_pixel_grid_find_edge(const WeftPixelGrid *self, gint64 time_ns)
{
    return (guint)weft_times_count_before(self->edges_ns, self->n_pixels + 1, sizeof *self->edges_ns, time_ns);
}
