#include "analysis.h"

#include "contribution.h"
#include "cover.h"
#include "errors.h"
#include "event-needs.h"
#include "experiment-private.h"
#include "range-set.h"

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
    return weft_event_needs_fail(&self->events, self->needs, experiment, self->id, _(self->missing), error);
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

GPtrArray *
weft_analysis_dup_traces(const WeftAnalysis *self, const WeftExperiment *experiment)
{
    GPtrArray *traces = g_ptr_array_new();

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (self->rate(self, trace->store) > 0)
            g_ptr_array_add(traces, (gpointer)trace);
    }
    return traces;
}

GArray *
weft_analysis_dup_cover(const WeftAnalysis *self, const WeftExperiment *experiment, guint host, WeftRange range)
{
    GArray *cover = g_array_new(FALSE, FALSE, sizeof(WeftRange));

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        WeftRange own = weft_trace_get_range(trace);

        if (trace->host == host && weft_range_overlaps(own, range) && self->rate(self, trace->store) > 0)
            g_array_append_vals(cover, (WeftRange[]){weft_range_intersect(own, range)}, 1);
    }
    weft_range_set_join(cover);
    return cover;
}

gint64
weft_analysis_measure_cover(const WeftAnalysis *self, const WeftExperiment *experiment, guint host, WeftRange range)
{
    g_autoptr(GArray) cover = weft_analysis_dup_cover(self, experiment, host, range);
    gint64 total_ns = 0;

    for (guint i = 0; i < cover->len; i++)
        total_ns += weft_range_length(g_array_index(cover, WeftRange, i));
    return MAX(total_ns, 1);
}

guint
weft_analysis_count_results(const WeftAnalysis *self, const WeftExperiment *experiment)
{
    guint count = 0;

    for (guint part = 0; part < weft_analysis_count_parts(self, experiment); part++)
        count += weft_experiment_get_results(experiment, self, part) != NULL;
    return count;
}
