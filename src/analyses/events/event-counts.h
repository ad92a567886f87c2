/* event-counts.h: the table of how many events have each name. */
#pragma once

#include "output.h"

extern const WeftOutput weft_event_counts_output;
