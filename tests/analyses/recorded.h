/* recorded.h: the kernel analysis of a real trace. */
#pragma once

#include "cache-scratch.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-results.h"
#include "loader.h"
#include "samples.h"
#include "testing.h"

/* Takes @path. */
static inline WeftExperiment *
analyse_path(char *path)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(GError) error = NULL;
    WeftLoadRequest request = {(const char *[]){path, NULL}, (const WeftAnalysis *[]){&weft_kernel_analysis, NULL}};
    WeftExperiment *experiment = weft_experiment_load(&request, NULL, &error);

    g_assert_no_error(error);
    g_free(path);
    return experiment;
}

static inline const WeftResults *
get_results(const WeftExperiment *experiment)
{
    return weft_experiment_get_results(experiment, &weft_kernel_analysis, 0);
}
