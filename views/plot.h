/* plot.h: a distribution worked out for a range and a size, ready to paint and to point at. Immutable. */
#pragma once

#include "distribution.h"
#include "layout.h"

#define WEFT_PLOT_HEIGHT 200 /* where nothing else decides */

typedef struct WeftPlot WeftPlot;

/* A bin or a point. */
typedef struct {
    WeftBox box;
    WeftSegmentHeap heap;
    WeftRange bin; /* its durations; empty for a point */
} WeftPlotHit;

typedef struct {
    void (*clear)(WeftPlot *self);
    void (*paint)(const WeftPlot *self, WeftCanvas *canvas, const WeftStrip *strip);
    gboolean (*hit)(const WeftPlot *self, const WeftStrip *strip, double x, double y, WeftPlotHit *hit);
    gboolean (*enclose)(const WeftPlot *self, const WeftStrip *strip, WeftBox *box,
                        WeftSegmentPick *pick); /* or NULL */
    gboolean (*step)(const WeftPlot *self, const WeftStrip *strip, int direction,
                     WeftPlotHit *hit); /* NULL to go across */
} WeftPlotClass;

/* The first member of each shape's own structure. */
struct WeftPlot {
    const WeftPlotClass *class;
    WeftSegmentSet *set; /* NULL if it is not of segments; nothing can then be hit */
    gboolean is_empty;
    const char *field; /* whose values a pick has in place of durations; or NULL */
};

/* Of the segments that overlap the visible range of @strip. It reads them all: not on the main thread. */
WeftPlot *weft_plot_new(const WeftDistribution *distribution, const WeftStrip *strip);
void weft_plot_free(WeftPlot *self);

/* @strip may have another size by now. */
void weft_paint_plot(WeftCanvas *canvas, const WeftStrip *strip, const WeftPlot *plot);

/* The bin or the point at or near a place, unless it has no segments. */
gboolean weft_plot_hit(const WeftPlot *self, const WeftStrip *strip, double x, double y, WeftPlotHit *hit);

/* What a drag over @box picks. @box becomes the outline to show. FALSE if it can pick nothing. */
gboolean weft_plot_enclose(const WeftPlot *self, const WeftStrip *strip, WeftBox *box, WeftSegmentPick *pick);

/* Moves @hit to the next bin in @direction (1 or -1), or to the longest point of the next stretch of time that has any.
 * From a box with no width it starts at the edge. */
gboolean weft_plot_step(const WeftPlot *self, const WeftStrip *strip, int direction, WeftPlotHit *hit);

/* Whether time runs across it, under a ruler. */
static inline gboolean
weft_distribution_has_time(const WeftDistribution *self)
{
    return self->shape == WEFT_DISTRIBUTION_SCATTER || self->shape == WEFT_DISTRIBUTION_HEAT_MAP ||
           self->shape == WEFT_DISTRIBUTION_HULLS;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPlot, weft_plot_free)
