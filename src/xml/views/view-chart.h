/* view-chart.h: an `xyView`. */
#pragma once

#include "view-rows.h"

/* @output is a WeftViewOutput. */
WeftChart *weft_view_build_chart(const WeftOutput *output, WeftExperiment *experiment);

/* NULL for a chart of any other kind. */
const WeftViewRows *weft_view_chart_get_rows(const WeftChart *chart);
