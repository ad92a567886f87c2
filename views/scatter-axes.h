/* scatter-axes.h: where the cells of a scatter lie in a strip, for the plots that draw them as dots or as shades. */
#pragma once

#include "plot-private.h"
#include "scatter.h"

typedef struct {
    guint column, row;
} WeftScatterCell;

WeftBox weft_scatter_get_area(const WeftStrip *strip);

/* The middle of a row. */
int weft_scatter_get_y(const WeftScatter *self, WeftBox area, guint row);

/* The nearest to a place. */
WeftScatterCell weft_scatter_find_cell(const WeftScatter *self, WeftBox area, double x, double y);

/* As weft_plot_enclose(). */
gboolean weft_scatter_enclose(const WeftScatter *self, const WeftStrip *strip, WeftBox *box, WeftSegmentPick *pick);

void weft_paint_scatter_levels(WeftCanvas *canvas, const WeftStrip *strip, const WeftScatter *scatter);
