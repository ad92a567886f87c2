/* view-timeline.h: a `timeGraphView`. */
#pragma once

#include "view-rows.h"

/* @output is a WeftViewOutput. */
WeftTimeline *weft_view_build_timeline(const WeftOutput *output, WeftExperiment *experiment);

/* NULL for a timeline of any other kind. */
const WeftViewRows *weft_view_timeline_get_rows(const WeftTimeline *timeline);
