#include "catalog.h"

#include "events/event-counts.h"
#include "kernel/kernel-analysis.h"

static const WeftAnalysis *const analyses[] = {&weft_kernel_analysis, NULL};

static const WeftOutput *const outputs[] = {
    &weft_resources_output,
    &weft_control_flow_output,
    &weft_cpu_usage_output,
    &weft_threads_output,
    &weft_cpus_output,
    &weft_event_counts_output,
    NULL,
};

const WeftAnalysis *const *
weft_catalog_get_analyses(void)
{
    return analyses;
}

const WeftOutput *const *
weft_catalog_get_outputs(void)
{
    return outputs;
}

const WeftAnalysis *
weft_catalog_find_analysis(const char *id)
{
    const WeftAnalysis *const *at = analyses;

    while (*at != NULL && !g_str_equal((*at)->id, id))
        at++;
    return *at;
}

const WeftOutput *
weft_catalog_find_output(const char *id)
{
    const WeftOutput *const *at = outputs;

    while (*at != NULL && !g_str_equal((*at)->id, id))
        at++;
    return *at;
}
