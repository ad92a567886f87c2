#include "segment-outputs.h"

#include "containers/container-groups.h"
#include "containers/containers.h"
#include "errors.h"
#include "histogram.h"
#include "output-settings.h"
#include "segment-groups.h"
#include "segment-tables.h"

#include <glib/gi18n.h>

static const WeftOutputParameter by_parameter = {{WEFT_BY_KEY, N_("Grouped by this column")}};

WeftSegmentSet *
weft_output_dup_segments(const WeftOutput *output, WeftExperiment *experiment)
{
    if (output->dup_segments != NULL)
        return output->dup_segments(output, experiment);

    WeftSegmentSet *set = weft_segment_set_new();
    const WeftAnalysis *analysis = output->analyses[0];

    if (analysis->segments != NULL) {
        set->fields = analysis->segments->fields;
        set->n_fields = analysis->segments->n_fields;
        set->speller = analysis->segments->new_speller != NULL ? analysis->segments->new_speller(experiment) : NULL;
    }
    for (guint part = 0; part < weft_analysis_count_parts(analysis, experiment); part++) {
        WeftResults *results = weft_experiment_get_results(experiment, analysis, part);

        if (results != NULL)
            weft_segment_set_add(set, results, weft_analysis_get_part_name(analysis, experiment, part));
    }
    return set;
}

static WeftTableColumn
get_part_column(const WeftOutput *output)
{
    static const WeftTableColumn host = {"host", N_("Host"), WEFT_COLUMN_TEXT};
    static const WeftTableColumn trace = {"trace", N_("Trace"), WEFT_COLUMN_TEXT};

    return output->analyses == NULL || output->analyses[0]->scope == WEFT_PER_HOST ? host : trace;
}

static const char *
get_grouping(const WeftOutput *output)
{
    const char *by = weft_output_get_setting(output, &by_parameter);

    return *by != '\0' ? by : "name";
}

GStrv
weft_output_dup_groupings(const WeftOutput *output, WeftExperiment *experiment)
{
    if (weft_output_find_parameter(output, WEFT_BY_KEY) != &by_parameter)
        return NULL;

    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);
    g_auto(GStrv) own = weft_segment_groups_dup_choices(set, get_part_column(output).name);
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();

    g_strv_builder_addv(choices, (const char **)own);
    if (weft_segment_set_has_tenants(set, experiment))
        g_strv_builder_add(choices, WEFT_CONTAINER_KEY);
    return g_strv_builder_end(choices);
}

static gboolean
check_grouping(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    const WeftOutput *head = weft_catalog_find_table(weft_experiment_get_catalog(experiment), output->family);

    if (output->dup_segments != NULL && head->check_settings != NULL &&
        !head->check_settings(output, experiment, error))
        return FALSE;

    g_auto(GStrv) choices = weft_output_dup_groupings(output, experiment);
    g_autofree char *list = g_strjoinv(", ", choices);
    const char *by = get_grouping(output);

    if (g_strv_contains((const char *const *)choices, by) || g_str_equal(by, get_part_column(output).name))
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("%s cannot be “%s”; choose from: %s"), WEFT_BY_KEY, by,
                list);
    return FALSE;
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

/* It has no rows if there is no memory for the containers. */
static WeftTable *
summarize(const WeftOutput *output, const WeftExperiment *experiment, const WeftSegmentSet *set, WeftRange range)
{
    const char *by = get_grouping(output);

    if (!g_str_equal(by, WEFT_CONTAINER_KEY) || !weft_segment_set_has_tenants(set, experiment))
        return weft_segment_set_summarize(set, range, get_part_column(output), by);

    g_autoptr(GError) error = NULL;
    g_autoptr(WeftSegmentSet) copy = weft_segment_set_dup_with_containers(set, experiment, &error);

    if (copy == NULL) {
        g_warning("%s", error->message);
        copy = weft_segment_set_new();
    }
    return weft_segment_set_summarize(copy, range, get_part_column(output), by);
}

WeftTable *
weft_output_tabulate_segments(const WeftOutput *output, const WeftExperiment *experiment, WeftSegmentSet *set,
                              WeftRange range)
{
    range = weft_segment_range_open(range, weft_experiment_get_range(experiment));
    if (g_str_equal(output->id, output->family))
        return weft_segment_set_list(set, range, get_part_column(output));
    if (output->check_settings == check_grouping)
        return summarize(output, experiment, set, range);

    g_autoptr(WeftSegmentSet) complete = weft_segment_set_dup_complete(set);
    g_autoptr(WeftHistogram) histogram = weft_histogram_new(complete, range);

    return weft_histogram_tabulate(histogram, complete);
}

static WeftDistribution *
build_plot(WeftDistributionShape shape, const WeftOutput *output, WeftExperiment *experiment)
{
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);

    return weft_distribution_new(shape, weft_segment_set_dup_complete(set));
}

static WeftDistribution *
build_histogram(const WeftOutput *output, WeftExperiment *experiment)
{
    return build_plot(WEFT_DISTRIBUTION_HISTOGRAM, output, experiment);
}

static WeftDistribution *
build_scatter(const WeftOutput *output, WeftExperiment *experiment)
{
    return build_plot(WEFT_DISTRIBUTION_SCATTER, output, experiment);
}

static WeftDistribution *
build_heat_map(const WeftOutput *output, WeftExperiment *experiment)
{
    return build_plot(WEFT_DISTRIBUTION_HEAT_MAP, output, experiment);
}

/* Ids and titles are formats. */
static const WeftOutput family[] = {
    {"%s", "%s", N_("Every segment, in order of start"), WEFT_OUTPUT_TABLE, .build_table = build_table,
     .facet = N_("List")},
    {"%s-stats", N_("%s: Statistics"), N_("The segments' durations, by name"), WEFT_OUTPUT_TABLE,
     .build_table = build_table, .facet = N_("Statistics"), .parameters = WEFT_PARAMETERS(&by_parameter),
     .check_settings = check_grouping},
    {"%s-histogram", N_("%s: Histogram"), N_("How many segments last how long"), WEFT_OUTPUT_TABLE,
     .build_table = build_table},
    {"%s-histogram", N_("%s: Histogram"), N_("How many segments last how long"), WEFT_OUTPUT_DISTRIBUTION,
     .build_distribution = build_histogram, .facet = N_("Histogram")},
    {"%s-scatter", N_("%s: Scatter Plot"), N_("Each segment's duration, at its start"), WEFT_OUTPUT_DISTRIBUTION,
     .build_distribution = build_scatter, .facet = N_("Scatter")},
    {"%s-heatmap", N_("%s: Heat Map"), N_("How many segments last how long, over time"), WEFT_OUTPUT_DISTRIBUTION,
     .build_distribution = build_heat_map, .facet = N_("Heat Map")},
};

static const char *
fill_in(WeftCatalog *catalog, const char *format, const char *text)
{
    g_autoptr(GString) filled = g_string_new(format);

    g_string_replace(filled, "%s", text, 1);
    return weft_catalog_copy(catalog, filled->str, filled->len + 1);
}

/* @parameters, which may be NULL, and then the grouping. */
static const WeftOutputParameter *const *
add_grouping(WeftCatalog *catalog, const WeftOutputParameter *const *parameters)
{
    GPtrArray *all =
        weft_catalog_keep(catalog, g_ptr_array_new_null_terminated(1, NULL, TRUE), (GDestroyNotify)g_ptr_array_unref);

    for (; parameters != NULL && *parameters != NULL; parameters++)
        g_ptr_array_add(all, (gpointer)*parameters);
    g_ptr_array_add(all, (gpointer)&by_parameter);
    return (const WeftOutputParameter *const *)all->pdata;
}

static void
share_question(WeftCatalog *catalog, WeftOutput *output, const WeftOutput *like)
{
    gboolean is_grouped = output->check_settings == check_grouping;

    output->dup_segments = like->dup_segments;
    output->helpers = like->helpers;
    output->has_events = like->has_events;
    output->missing = like->missing;
    output->events = like->events;
    output->prompt = like->prompt;
    output->add_warnings = like->add_warnings;
    output->parameters = is_grouped ? add_grouping(catalog, like->parameters) : like->parameters;
    output->check_settings = is_grouped ? check_grouping : like->check_settings;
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
        if (like->dup_segments != NULL)
            share_question(catalog, &output, like);
        weft_catalog_offer(catalog, &output);
    }
}
