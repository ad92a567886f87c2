#include "analysis.h"

#include "contribution.h"
#include "errors.h"
#include "event-needs.h"
#include "experiment-private.h"

#include <glib/gi18n.h>

gboolean
weft_analysis_check(const WeftAnalysis *self, const WeftExperiment *experiment, GError **error)
{
    const char *failure = weft_experiment_get_failure(experiment, self);

    if (failure != NULL) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, failure);
        return FALSE;
    }
    if (weft_experiment_can_feed(experiment, self))
        return TRUE;

    g_autoptr(GPtrArray) contributions = weft_catalog_dup_contributions(weft_experiment_get_catalog(experiment), self);

    for (guint i = 0; i < contributions->len; i++) {
        if (weft_experiment_can_feed(experiment, ((const WeftContribution *)contributions->pdata[i])->from))
            return TRUE;
    }
    return weft_event_needs_fail(&self->events, self->id, _(self->missing), error);
}

guint
weft_analysis_count_parts(const WeftAnalysis *self, const WeftExperiment *experiment)
{
    if (self->scope == WEFT_PER_EXPERIMENT)
        return 1;
    return self->scope == WEFT_PER_HOST ? weft_experiment_get_n_hosts(experiment)
                                        : weft_experiment_get_n_traces(experiment);
}

const char *
weft_analysis_get_part_name(const WeftAnalysis *self, const WeftExperiment *experiment, guint part)
{
    if (self->scope == WEFT_PER_EXPERIMENT)
        return "";
    return self->scope == WEFT_PER_HOST ? weft_experiment_get_host(experiment, part)->name
                                        : weft_experiment_get_trace(experiment, part)->name;
}

guint
weft_analysis_get_part_host(const WeftAnalysis *self, const WeftExperiment *experiment, guint part)
{
    return self->scope == WEFT_PER_HOST ? part : weft_experiment_get_trace(experiment, part)->host;
}

guint
weft_analysis_count_results(const WeftAnalysis *self, const WeftExperiment *experiment)
{
    guint count = 0;

    for (guint part = 0; part < weft_analysis_count_parts(self, experiment); part++)
        count += weft_experiment_get_results(experiment, self, part) != NULL;
    return count;
}
