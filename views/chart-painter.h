/* chart-painter.h: a chart's totals as areas, and the focused and chosen threads as lines. */
#pragma once

#include "chart.h"
#include "layout.h"

/* Of WeftSeries, for the threads of @model. Each one's colour_key is replaced by its colour in @palette. */
GArray *weft_chart_dup_model_series(const WeftChart *chart, const WeftViewModel *model, const WeftPixelGrid *grid,
                                    const WeftPalette *palette);

void weft_paint_chart(WeftCanvas *canvas, const WeftStrip *strip, const WeftChart *chart);
