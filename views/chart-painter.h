/* chart-painter.h: a chart's totals as areas, and the focused and chosen threads as lines. */
#pragma once

#include "chart-filter.h"
#include "layout.h"

/* Of WeftSeries, for the threads of @model. Each one's colour_key is replaced by its colour in @palette. */
GArray *weft_chart_dup_model_series(const WeftChart *chart, const WeftViewModel *model, const WeftPixelGrid *grid,
                                    const WeftPalette *palette);

/* @series are the model's for @grid. That may be for another range or width, while the right ones are on their way. */
void weft_paint_series(WeftCanvas *canvas, const WeftStrip *strip, const WeftChart *chart, const WeftPixelGrid *grid,
                       const GArray *series);

/* Queries, then paints. */
void weft_paint_chart(WeftCanvas *canvas, const WeftStrip *strip, const WeftChart *chart,
                      const WeftChartFilter *filter);
