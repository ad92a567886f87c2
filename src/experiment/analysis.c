#include "analysis.h"

#include "errors.h"

#include <glib/gi18n.h>

gboolean
weft_analysis_check(const WeftAnalysis *analysis, const WeftExperiment *experiment, GError **error)
{
    if (analysis == NULL)
        return TRUE;
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftStore *store = weft_experiment_get_trace(experiment, i)->store;

        if (weft_store_get_n_chunks(store) > 0 && analysis->rate(store) > 0)
            return TRUE;
    }
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, _(analysis->missing));
    return FALSE;
}
