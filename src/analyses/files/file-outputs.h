/* file-outputs.h: what builds the tables and plots of files. */
#pragma once

#include "files.h"
#include "output-settings.h"
#include "segments/field-walk.h"

/* file-tables.c */
WeftTable *weft_files_build_by_file(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_files_build_by_process(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_files_build_by_both(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* file-usage.c */
WeftTable *weft_files_build_usage(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftDistribution *weft_files_build_tails(const WeftOutput *output, WeftExperiment *experiment);
WeftDistribution *weft_files_build_indices(const WeftOutput *output, WeftExperiment *experiment);

/* usage-patterns.c */
WeftTable *weft_files_build_patterns(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_files_build_bursts(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* file-outputs.c */

WeftSegmentSet *weft_files_dup_segments(const WeftAnalysis *analysis, WeftExperiment *experiment);

/* The setting that narrows the usage to one folder; "" for all. */
const char *weft_files_get_folder(const WeftOutput *output);

/* Whether the present session or operation is of a file in @folder. */
gboolean weft_files_is_under(const WeftFieldWalk *walk, const char *folder);

/* Likewise, and whether the operation succeeded and its file has a path. */
static inline gboolean
weft_files_counts_as_usage(const WeftFieldWalk *walk, const char *folder)
{
    return weft_field_walk_get(walk, WEFT_OPERATION_FIELD_TYPE) == WEFT_FILE_WITH_PATH &&
           (weft_field_walk_get(walk, WEFT_OPERATION_FIELD_MARKS) & WEFT_MARK_FAILED) == 0 &&
           (*folder == '\0' || weft_files_is_under(walk, folder));
}
