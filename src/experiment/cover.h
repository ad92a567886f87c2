/* cover.h: when a host was traced, as far as one analysis can tell. */
#pragma once

#include "analysis.h"

/* Of WeftRange, in order and not overlapping: the parts of @range that weft_analysis_measure_cover() adds up. */
GArray *weft_analysis_dup_cover(const WeftAnalysis *self, const WeftExperiment *experiment, guint host,
                                WeftRange range);
