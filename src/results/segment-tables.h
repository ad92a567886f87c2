/* segment-tables.h: the segments that overlap a range, listed or summed up. */
#pragma once

#include "segment-set.h"
#include "table.h"

/* A row each, in order of start, read from @set as it is asked for. With several parts, @part_column comes first. */
WeftTable *weft_segment_set_list(WeftSegmentSet *set, WeftRange range, WeftTableColumn part_column);

/* A row for each value in the column @by, with the largest total first; see segment-groups.h. Percentiles are by
 * nearest rank. */
WeftTable *weft_segment_set_summarize(const WeftSegmentSet *set, WeftRange range, WeftTableColumn part_column,
                                      const char *by);
