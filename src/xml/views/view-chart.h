/* view-chart.h: an `xyView`. */
#pragma once

#include "view-rows.h"

/* @output is a WeftViewOutput. */
WeftChart *weft_view_build_chart(const WeftOutput *output, WeftExperiment *experiment);
