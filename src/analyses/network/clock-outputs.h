/* clock-outputs.h: the packets from which hosts' clocks are set, and what shows the outcome. */
#pragma once

#include "output.h"

/* It finds messages; see messages.h. */
extern const WeftAnalysis weft_clock_analysis;

extern const WeftOutput weft_clock_sync_output;
extern const WeftOutput weft_clock_hulls_output;
