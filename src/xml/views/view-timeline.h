/* view-timeline.h: a `timeGraphView`. */
#pragma once

#include "view-rows.h"

/* @output is a WeftViewOutput. */
WeftTimeline *weft_view_build_timeline(const WeftOutput *output, WeftExperiment *experiment);
