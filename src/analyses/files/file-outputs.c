#include "file-outputs.h"

#include <glib/gi18n.h>

static const WeftOutputParameter under_parameter = {{"under", N_("Only the files in this folder")}};

WeftSegmentSet *
weft_files_dup_segments(const WeftAnalysis *analysis, WeftExperiment *experiment)
{
    return weft_output_dup_segments(&(WeftOutput){.analyses = WEFT_ANALYSES(analysis)}, experiment);
}

const char *
weft_files_get_folder(const WeftOutput *output)
{
    return weft_output_get_setting(output, &under_parameter);
}

gboolean
weft_files_is_under(const WeftFieldWalk *walk, const char *folder)
{
    const char *path = weft_segment_place_get_name(walk->iter.place);
    gsize length = strlen(folder);

    return length == 0 || (strncmp(path, folder, length) == 0 &&
                           (folder[length - 1] == '/' || path[length] == '/' || path[length] == '\0'));
}

static const WeftAnalysis *const operations[] = {&weft_file_operation_analysis, NULL};
static const WeftAnalysis *const sessions[] = {&weft_file_session_analysis, NULL};
static const WeftOutputParameter *const usage_parameters[] = {&under_parameter, NULL};

#define OF_FILES WEFT_OUTPUT_TABLE, .is_on_request = TRUE, .analyses = operations, .family = "files"
#define OF_USAGE .is_on_request = TRUE, .family = "file-usage", .parameters = usage_parameters
#define OF_BOTH OF_USAGE, .analyses = operations, .helpers = sessions

static const WeftOutput outputs[] = {
    {"files", N_("Files"), N_("What was read from and written to each file, pipe and socket"), OF_FILES,
     .build_table = weft_files_build_by_file, .facet = N_("Files")},
    {"process-io", N_("Files: Processes"), N_("What each process read and wrote in all"), OF_FILES,
     .build_table = weft_files_build_by_process, .facet = N_("Processes")},
    {"process-files", N_("Files: By Process"), N_("What each process did with each of its files"), OF_FILES,
     .build_table = weft_files_build_by_both, .facet = N_("By Process")},
    {"file-usage", N_("File Usage"),
     N_("How long files stay open, how often they are opened, and the sizes of requests"), WEFT_OUTPUT_TABLE, OF_BOTH,
     .build_table = weft_files_build_usage, .facet = N_("Statistics")},
    {"file-usage-tails", N_("File Usage: Tails"), N_("The share that reaches each length or size, on log-log axes"),
     WEFT_OUTPUT_DISTRIBUTION, OF_BOTH, .build_distribution = weft_files_build_tails, .facet = N_("Tails")},
    {"file-usage-hill", N_("File Usage: Tail Index"),
     N_("The tail index, against how many of the largest values give it"), WEFT_OUTPUT_DISTRIBUTION, OF_BOTH,
     .build_distribution = weft_files_build_indices, .facet = N_("Tail Index")},
    {"file-patterns", N_("File Usage: Patterns"), N_("How many sessions read or write, in sequence or at random"),
     WEFT_OUTPUT_TABLE, OF_USAGE, .analyses = sessions, .build_table = weft_files_build_patterns,
     .facet = N_("Patterns")},
    {"file-bursts", N_("File Usage: Bursts"), N_("How unevenly opens come, at each scale of time"), WEFT_OUTPUT_TABLE,
     OF_USAGE, .analyses = operations, .build_table = weft_files_build_bursts, .facet = N_("Bursts")},
};

static const WeftOutput session_family = {"file-sessions", N_("File Sessions"),
                                          N_("Each use of a file, from its open to its last close"),
                                          .is_on_request = TRUE, .analyses = sessions};

void
weft_file_outputs_add(WeftCatalog *catalog)
{
    weft_catalog_add_outputs(catalog, outputs, G_N_ELEMENTS(outputs));
    weft_segment_outputs_add(catalog, &session_family);
}
