/* chart-filter.h: what a filter does to a chart. One about threads adds a line for those that match, if the chart knows
 * threads. One about `name` or `row` picks among the chart's own series, if it fits some and not others. */
#pragma once

#include "chart.h"
#include "palette.h"
#include "sifting.h"

/* It holds references, so it may outlast the sifting. With zeros it does nothing. */
typedef struct {
    WeftFilter *filter;
    GArray *threads; /* as in a WeftSifting */
    gboolean hides_unmatched;
} WeftChartFilter;

/* @sifting may be NULL. */
WeftChartFilter weft_chart_filter_make(const WeftSifting *sifting, gboolean hides_unmatched);
void weft_chart_filter_clear(WeftChartFilter *self);

/* @series are of @chart and @grid, and have their colours. Returns whether it changed them. */
gboolean weft_chart_filter_apply(const WeftChartFilter *self, const WeftChart *chart, const WeftPixelGrid *grid,
                                 const WeftPalette *palette, GArray *series);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftChartFilter, weft_chart_filter_clear)
