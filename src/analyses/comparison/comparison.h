/* comparison.h: what one table or flame graph says of two runs. All of it may take a while: not on the main thread. */
#pragma once

#include "catalog.h"
#include "filters/output-filter.h"
#include "table-difference.h"

/* One side. Its output's settings have passed their check. */
typedef struct {
    const WeftOutput *output;
    WeftExperiment *experiment;
    WeftRange range;
    WeftFilter *filter; /* or NULL */
} WeftComparedRun;

/* The table that is compared when @table is asked for: for a list of segments, their statistics. It is quick. */
const WeftOutput *weft_comparison_choose_table(const WeftCatalog *catalog, const WeftOutput *table);

/* A filter narrows each side as it would that table; one that does not fit them may be about the columns of the
 * outcome. If it is neither, it is left out and @misfit says why. @measure is as in WeftDifferenceRules. */
WeftTableDifference *weft_compare_tables(const WeftComparedRun runs[WEFT_N_SIDES], const char *measure,
                                         WeftMisfit *misfit, GError **error);

WeftFlameGraph *weft_compare_flames(const WeftComparedRun runs[WEFT_N_SIDES], WeftMisfit *misfit, GError **error);

/* "before" and "after". */
extern const char *const weft_side_ids[WEFT_N_SIDES];

/* "Before: @text" */
char *weft_side_dup_remark(WeftSide side, const char *text);
