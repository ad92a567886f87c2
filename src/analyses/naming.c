#include "naming.h"

#include "experiment-symbols.h"
#include "heap/heap-analysis.h"
#include "heap/heap-results.h"
#include "sites/site-analysis.h"
#include "stacks/stack-analysis.h"

WeftSymbolizer *
weft_naming_new_symbolizer_take(WeftSymbolPlaces *places, const WeftExperiment *experiment)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++)
        weft_symbol_places_add_beside(places, weft_experiment_get_trace(experiment, i)->disk_path);
    return weft_symbolizer_new_take(places);
}

void
weft_naming_set_symbolizer(WeftExperiment *experiment, WeftSymbolizer *symbolizer)
{
    weft_experiment_take_symbolizer(experiment, weft_symbolizer_ref(symbolizer), weft_symbolizer_unref);
}

WeftSymbolizer *
weft_naming_dup_symbolizer(const WeftExperiment *experiment)
{
    WeftSymbolizer *own = weft_experiment_get_symbolizer(experiment);

    return own != NULL ? weft_symbolizer_ref(own)
                       : weft_naming_new_symbolizer_take(weft_symbol_places_new(), experiment);
}

static void
look_up_functions(WeftSymbolizer *symbolizer, WeftStackResults stacks)
{
    for (guint i = 1; i < stacks.n_functions; i++) {
        if (stacks.functions[i].name == 0)
            weft_stack_results_resolve(&stacks, &stacks.functions[i], symbolizer, WEFT_ADDRESS_EXACT);
    }
}

static void
look_up_leaks(WeftSymbolizer *symbolizer, WeftHeapResults heaps)
{
    g_autofree guint8 *is_done = g_new0(guint8, heaps.sites.n_functions);

    for (gsize i = 0; i < heaps.n_leaks; i++) {
        guint32 site = heaps.leaks[i].site;

        if (site != 0 && !is_done[site]) {
            is_done[site] = TRUE;
            weft_stack_results_resolve(&heaps.sites, &heaps.sites.functions[site], symbolizer, WEFT_ADDRESS_RETURN);
        }
    }
}

static void
look_up_sites(WeftSymbolizer *symbolizer, WeftStackResults sites)
{
    for (guint i = 1; i < sites.n_functions; i++)
        weft_stack_results_describe_site(&sites, i, symbolizer);
}

void
weft_naming_look_up_all(const WeftExperiment *experiment)
{
    WeftSymbolizer *symbolizer = weft_experiment_get_symbolizer(experiment);

    g_return_if_fail(symbolizer != NULL);
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftResults *stacks = weft_experiment_get_results(experiment, &weft_stack_analysis, i);
        const WeftResults *heaps = weft_experiment_get_results(experiment, &weft_heap_analysis, i);
        const WeftResults *sites = weft_experiment_get_results(experiment, &weft_site_analysis, i);

        if (stacks != NULL)
            look_up_functions(symbolizer, weft_stack_results_of(stacks));
        if (heaps != NULL)
            look_up_leaks(symbolizer, weft_heap_results_of(heaps));
        if (sites != NULL)
            look_up_sites(symbolizer, weft_stack_results_of(sites));
    }
}

GPtrArray *
weft_naming_dup_problems(WeftSymbolizer *symbolizer)
{
    GPtrArray *problems = weft_symbolizer_dup_problems(symbolizer);

    for (guint i = problems->len; i-- > 0;) {
        if (strstr(((const WeftModuleProblem *)problems->pdata[i])->path, "/liblttng-ust") != NULL)
            g_ptr_array_remove_index(problems, i);
    }
    return problems;
}
