/* segment-outputs.h: what every analysis that finds segments offers of them. */
#pragma once

#include "catalog.h"
#include "segment-set.h"

#define WEFT_BY_KEY "by"

/* What a built-in analysis says of its segments' fields, beyond what their values show. */
struct WeftSegmentLayout {
    const WeftTableColumn *fields; /* a flag called WEFT_INCOMPLETE keeps a segment out of statistics and plots */
    guint n_fields;
    WeftSegmentSpeller *(*new_speller)(const WeftExperiment *experiment); /* or NULL */
};

/* Adds the table @id and the tables and views that go with it, such as "ID-stats", but none whose id is taken. @like
 * has the title, the analysis and whether they are on request. With dup_segments, they also share its parameters,
 * checks, helpers and warnings. */
void weft_segment_outputs_add(WeftCatalog *catalog, const WeftOutput *like);

/* Those that @output works out, or else those of all parts of its first analysis. */
WeftSegmentSet *weft_output_dup_segments(const WeftOutput *output, WeftExperiment *experiment);

/* Whether it is a table of such a family. If so, the second builds it from only some of its segments. */
gboolean weft_output_tabulates_segments(const WeftOutput *output);
WeftTable *weft_output_tabulate_segments(const WeftOutput *output, const WeftExperiment *experiment,
                                         WeftSegmentSet *set, WeftRange range);

/* What its setting WEFT_BY_KEY may be; NULL if it has none. */
GStrv weft_output_dup_groupings(const WeftOutput *output, WeftExperiment *experiment);
