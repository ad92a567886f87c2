/* segment-outputs.h: what every analysis that finds segments offers of them. */
#pragma once

#include "catalog.h"
#include "segment-set.h"

/* Adds the table @id and the tables and views that go with it, such as "ID-stats", but none whose id is taken. @like
 * has the title, the analysis and whether they are on request. */
void weft_segment_outputs_add(WeftCatalog *catalog, const WeftOutput *like);

/* The segments of all parts of the first analysis of @output. */
WeftSegmentSet *weft_output_dup_segments(const WeftOutput *output, const WeftExperiment *experiment);

/* Whether it is a table of such a family. If so, the second builds it from only some of its segments. */
gboolean weft_output_tabulates_segments(const WeftOutput *output);
WeftTable *weft_output_tabulate_segments(const WeftOutput *output, const WeftExperiment *experiment,
                                         WeftSegmentSet *set, WeftRange range);
