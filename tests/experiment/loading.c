#include "loading.h"

WeftExperiment *
load(const char *path, const WeftAnalysis *analysis)
{
    g_autoptr(GError) error = NULL;
    WeftLoadRequest request = {(const char *[]){path, NULL}, (const WeftAnalysis *[]){analysis, NULL}};
    WeftExperiment *experiment = weft_experiment_load(&request, NULL, &error);

    g_assert_no_error(error);
    return experiment;
}

void
write_ticks(const char *parent, const char *name, WeftTickTrace trace)
{
    g_free(weft_tick_trace_write(&trace, parent, name));
}

guint
count_warnings(const WeftExperiment *experiment, const char *text)
{
    guint count = 0;

    for (const char *const *warning = weft_experiment_get_warnings(experiment); *warning != NULL; warning++)
        count += strstr(*warning, text) != NULL;
    return count;
}

const WeftTrace *
get_trace_named(const WeftExperiment *experiment, const char *name)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        if (g_str_equal(weft_experiment_get_trace(experiment, i)->name, name))
            return weft_experiment_get_trace(experiment, i);
    }
    g_error("there is no trace called %s", name);
}
