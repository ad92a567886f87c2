#include "segment-outputs.h"

#include "histogram.h"
#include "segment-tables.h"

#include <glib/gi18n.h>

WeftSegmentSet *
weft_output_dup_segments(const WeftOutput *output, const WeftExperiment *experiment)
{
    WeftSegmentSet *set = weft_segment_set_new();
    const WeftAnalysis *analysis = output->analyses[0];

    for (guint part = 0; part < weft_analysis_count_parts(analysis, experiment); part++) {
        WeftResults *results = weft_experiment_get_results(experiment, analysis, part);

        if (results != NULL)
            weft_segment_set_add(set, results, weft_analysis_get_part_name(analysis, experiment, part));
    }
    return set;
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);

    return weft_output_tabulate_segments(output, experiment, set, range);
}

gboolean
weft_output_tabulates_segments(const WeftOutput *output)
{
    return output->kind == WEFT_OUTPUT_TABLE && output->build_table == build_table;
}

WeftTable *
weft_output_tabulate_segments(const WeftOutput *output, const WeftExperiment *experiment, WeftSegmentSet *set,
                              WeftRange range)
{
    static const WeftTableColumn host = {"host", N_("Host"), WEFT_COLUMN_TEXT};
    static const WeftTableColumn trace = {"trace", N_("Trace"), WEFT_COLUMN_TEXT};

    range = weft_segment_range_open(range, weft_experiment_get_range(experiment));
    if (g_str_equal(output->id, output->family))
        return weft_segment_set_list(set, range, output->analyses[0]->scope == WEFT_PER_HOST ? host : trace);
    if (g_str_has_suffix(output->id, "-stats"))
        return weft_segment_set_summarize(set, range);

    g_autoptr(WeftHistogram) histogram = weft_histogram_new(set, range);

    return weft_histogram_tabulate(histogram, set);
}

static WeftDistribution *
build_histogram(const WeftOutput *output, WeftExperiment *experiment)
{
    return weft_distribution_new(WEFT_DISTRIBUTION_HISTOGRAM, weft_output_dup_segments(output, experiment));
}

static WeftDistribution *
build_scatter(const WeftOutput *output, WeftExperiment *experiment)
{
    return weft_distribution_new(WEFT_DISTRIBUTION_SCATTER, weft_output_dup_segments(output, experiment));
}

/* Ids and titles are formats. */
static const WeftOutput family[] = {
    {"%s", "%s", N_("Every segment, in order of start"), WEFT_OUTPUT_TABLE, .build_table = build_table,
     .facet = N_("List")},
    {"%s-stats", N_("%s: Statistics"), N_("The segments' durations, by name"), WEFT_OUTPUT_TABLE,
     .build_table = build_table, .facet = N_("Statistics")},
    {"%s-histogram", N_("%s: Histogram"), N_("How many segments last how long"), WEFT_OUTPUT_TABLE,
     .build_table = build_table},
    {"%s-histogram", N_("%s: Histogram"), N_("How many segments last how long"), WEFT_OUTPUT_DISTRIBUTION,
     .build_distribution = build_histogram, .facet = N_("Histogram")},
    {"%s-scatter", N_("%s: Scatter Plot"), N_("Each segment's duration, at its start"), WEFT_OUTPUT_DISTRIBUTION,
     .build_distribution = build_scatter, .facet = N_("Scatter")},
};

static const char *
fill_in(WeftCatalog *catalog, const char *format, const char *text)
{
    g_autoptr(GString) filled = g_string_new(format);

    g_string_replace(filled, "%s", text, 1);
    return weft_catalog_copy(catalog, filled->str, filled->len + 1);
}

void
weft_segment_outputs_add(WeftCatalog *catalog, const WeftOutput *like)
{
    const char *id = fill_in(catalog, "%s", like->id);

    for (gsize i = 0; i < G_N_ELEMENTS(family); i++) {
        WeftOutput output = family[i];

        output.id = fill_in(catalog, output.id, like->id);
        output.title = fill_in(catalog, _(output.title), _(like->title));
        output.family = id;
        if (i == 0 && like->description != NULL)
            output.description = like->description;
        output.is_on_request = like->is_on_request;
        output.analyses = like->analyses;
        weft_catalog_offer(catalog, &output);
    }
}
