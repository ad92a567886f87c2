/* range-set.h: stretches of time, as an array of WeftRange that lie apart and in order. */
#pragma once

#include "range.h"

/* Makes a set of any @ranges: sorts them, and joins those that overlap or touch. */
void weft_range_set_join(GArray *ranges);

gboolean weft_range_set_overlaps(const GArray *self, WeftRange range);
