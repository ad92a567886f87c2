/* The calls of one function, as segments, for the lists and plots that those have. */
#include "call-outputs.h"
#include "call-scope.h"
#include "histogram.h"
#include "scratch-results.h"
#include "segment-tables.h"
#include "segments-writer.h"

#include <glib/gi18n.h>

static gboolean
write_thread(WeftResultsWriter *out, const WeftCallScope *scope, WeftCallingThread thread, WeftWalkSetup setup,
             GError **error)
{
    g_autoptr(WeftCallWalk) walk = weft_call_walk_new(thread, setup);
    WeftSegmentsWriter *segments = weft_results_writer_get_segments(out);
    guint tid_field = weft_segments_writer_add_field(segments, "tid");
    const WeftFunction *named = NULL;
    const WeftCall *call = NULL;
    guint32 name = 0;
    guint16 n_written = 0; /* wraps round */

    for (WeftWalkStep step; (step = weft_call_walk_next(walk, &call)) != WEFT_WALK_END;) {
        if (step != WEFT_WALK_LEAVE || !weft_call_scope_has_chosen(scope, call) || !weft_call_has_both_ends(call))
            continue;
        if (call->function != named) {
            named = call->function;
            name = weft_string_pool_add(weft_results_writer_get_strings(out), named->name, strlen(named->name));
        }
        weft_segments_writer_add(segments, call->range, name);
        weft_segments_writer_set(segments, tid_field,
                                 thread.record->tid != WEFT_UNKNOWN_ID ? weft_datum_int(thread.record->tid)
                                                                       : weft_datum_null());
        if (++n_written == 0 && !weft_results_writer_flush(out, error))
            return FALSE;
    }
    return weft_results_writer_flush(out, error);
}

static WeftResults *
write_calls(const WeftCallScope *scope, WeftWalkSetup setup, GError **error)
{
    static const WeftSchema schema = {0};
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("a list of calls"), &schema, error);

    if (scratch == NULL)
        return NULL;
    for (guint i = 0; i < scope->threads->len; i++) {
        if (!write_thread(scratch->out, scope, g_array_index(scope->threads, WeftCallingThread, i), setup, error))
            return NULL;
    }
    return weft_results_writer_finish(scratch->out, error);
}

/* Those that overlap @range, and were seen to begin and end. */
static WeftSegmentSet *
dup_calls(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftCallScope) scope = weft_call_scope_new(output, experiment);
    g_autoptr(GError) error = NULL;
    WeftSegmentSet *set = weft_segment_set_new();
    g_autoptr(WeftResults) results =
        write_calls(scope, (WeftWalkSetup){range, .cancellable = output->cancellable}, &error);

    if (results != NULL)
        weft_segment_set_add(set, results, "");
    else
        g_warning("%s", error->message);
    return set;
}

static WeftTable *
build_list(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftSegmentSet) set = dup_calls(output, experiment, range);

    return weft_segment_set_list(set, range, (WeftTableColumn){0});
}

static WeftTable *
build_bins(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftSegmentSet) set = dup_calls(output, experiment, range);
    g_autoptr(WeftHistogram) histogram = weft_histogram_new(set, range);

    return weft_histogram_tabulate(histogram, set);
}

static WeftDistribution *
build_histogram(const WeftOutput *output, WeftExperiment *experiment)
{
    return weft_distribution_new(WEFT_DISTRIBUTION_HISTOGRAM,
                                 dup_calls(output, experiment, weft_experiment_get_range(experiment)));
}

static WeftDistribution *
build_scatter(const WeftOutput *output, WeftExperiment *experiment)
{
    return weft_distribution_new(WEFT_DISTRIBUTION_SCATTER,
                                 dup_calls(output, experiment, weft_experiment_get_range(experiment)));
}

static const WeftOutput outputs[] = {
    {"function-histogram", N_("Durations"), N_("How many calls of one function last how long"), WEFT_OUTPUT_TABLE,
     .build_table = build_bins},
    {"function-histogram", N_("Durations"), N_("How many calls of one function last how long"),
     WEFT_OUTPUT_DISTRIBUTION, .build_distribution = build_histogram, .facet = N_("Histogram")},
    {"function-scatter", N_("Durations"), N_("How long each call of one function took, at its start"),
     WEFT_OUTPUT_DISTRIBUTION, .build_distribution = build_scatter, .facet = N_("Scatter")},
    {"function-calls", N_("Calls"), N_("Every call of one function, in order of start"), WEFT_OUTPUT_TABLE,
     .build_table = build_list, .facet = N_("Calls")},
};

void
weft_call_outputs_add(WeftCatalog *catalog)
{
    weft_catalog_add_output(catalog, &weft_flame_graph_output);
    weft_catalog_add_output(catalog, &weft_flame_table_output);
    weft_catalog_add_output(catalog, &weft_callers_output);
    weft_catalog_add_output(catalog, &weft_callees_output);
    for (gsize i = 0; i < G_N_ELEMENTS(outputs); i++) {
        WeftOutput output = outputs[i];

        output.analyses = weft_callers_output.analyses;
        output.family = weft_callers_output.family;
        output.parameters = weft_callers_output.parameters;
        output.prompt = weft_callers_output.prompt;
        output.check_settings = weft_callers_output.check_settings;
        weft_catalog_offer(catalog, &output);
    }
}
