#include "output.h"

#include "catalog.h"
#include "errors.h"
#include "event-needs.h"

#include <glib/gi18n.h>

/* Outputs that lack the same thing say so in the same words, and are then listed together. */
static const char *
find_spokesman(const WeftOutput *self, const WeftExperiment *experiment)
{
    const WeftOutput *const *output = weft_catalog_get_outputs(weft_experiment_get_catalog(experiment));

    while (*output != NULL && g_strcmp0((*output)->missing, self->missing) != 0)
        output++;
    return *output != NULL ? (*output)->id : self->id;
}

static gboolean
check_events(const WeftOutput *self, const WeftExperiment *experiment, GError **error)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        if (self->has_events(weft_experiment_get_trace(experiment, i)->store))
            return TRUE;
    }
    return weft_event_needs_fail(&self->events, self->analyses != NULL ? self->analyses[0] : NULL, experiment,
                                 find_spokesman(self, experiment), _(self->missing), error);
}

gboolean
weft_output_check(const WeftOutput *self, const WeftExperiment *experiment, GError **error)
{
    g_autoptr(GError) first = NULL;
    gboolean is_offered = self->analyses == NULL;

    if (self->has_events != NULL && !check_events(self, experiment, error))
        return FALSE;
    for (const WeftAnalysis *const *analysis = self->analyses; analysis != NULL && *analysis != NULL; analysis++) {
        g_autoptr(GError) cause = NULL;

        is_offered |= weft_analysis_check(*analysis, experiment, &cause);
        if (g_error_matches(cause, WEFT_ERROR, WEFT_ERROR_BAD_INPUT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        if (first == NULL)
            first = g_steal_pointer(&cause);
    }
    if (!is_offered)
        g_propagate_error(error, g_steal_pointer(&first));
    return is_offered;
}

static void
add_missing(const WeftAnalysis *const *wanted, GPtrArray *analyses)
{
    for (; wanted != NULL && *wanted != NULL; wanted++) {
        if (!g_ptr_array_find(analyses, *wanted, NULL))
            g_ptr_array_add(analyses, (gpointer)*wanted);
    }
}

void
weft_output_add_analyses(const WeftOutput *self, GPtrArray *analyses)
{
    add_missing(self->analyses, analyses);
    add_missing(self->helpers, analyses);
}
