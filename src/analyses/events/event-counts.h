/* event-counts.h: the table of how many events have each name. */
#pragma once

#include "event-subset.h"
#include "output.h"

extern const WeftOutput weft_event_counts_output;

/* That table, of only some events. */
WeftTable *weft_event_subset_count_names(const WeftEventSubset *subset, WeftRange range);
