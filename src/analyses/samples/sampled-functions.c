/* The table of the functions in the samples of a range. */
#include "sample-analysis.h"
#include "stacks/call-scope.h"

#include <glib/gi18n.h>

#define SELF_COLUMN 1

#define COLUMNS(suffix, kind)                                                                                          \
    {                                                                                                                  \
        {"function", N_("Function"), WEFT_COLUMN_TEXT}, {"self" suffix, N_("Self"), kind},                             \
            {"self_share", N_("Self share"), WEFT_COLUMN_SHARE}, {"total" suffix, N_("Total"), kind},                  \
            {"total_share", N_("Total share"), WEFT_COLUMN_SHARE}, {"library", N_("Binary"), WEFT_COLUMN_TEXT},        \
    }

typedef struct {
    gint64 own;
    gint64 total;
    guint32 counted_end; /* frames before this are under one that is in the total */
} Totals;

static const WeftOutputParameter source_parameter = {
    {WEFT_SOURCE_KEY, N_("The event whose samples count")},
    .dup_offers = weft_samples_dup_events,
};

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn durations[] = COLUMNS("_ns", WEFT_COLUMN_DURATION);
    static const WeftTableColumn counts[] = COLUMNS("", WEFT_COLUMN_COUNT);
    g_auto(GStrv) events = weft_samples_dup_events(experiment);
    const char *event = weft_output_get_setting(output, &source_parameter);
    g_autoptr(WeftFlameGraph) graph = weft_samples_add_up(
        &(WeftSampleQuestion){output, experiment, *event != '\0' || events[0] == NULL ? event : events[0], range});
    g_autofree Totals *totals = g_new0(Totals, graph->labels->len);
    WeftTable *table = weft_table_new(graph->unit == WEFT_FLAME_DURATION ? durations : counts, G_N_ELEMENTS(counts));

    for (guint32 i = 1; i < graph->n_frames; i++) {
        const WeftFlameFrame *frame = &graph->frames[i];
        Totals *own = &totals[frame->label];

        own->own += frame->own;
        if (i >= own->counted_end) {
            own->total += frame->total;
            own->counted_end = frame->end;
        }
    }
    for (guint i = 0; i < graph->labels->len; i++) {
        const WeftFlameLabel *label = &g_array_index(graph->labels, WeftFlameLabel, i);
        const WeftTableCell cells[G_N_ELEMENTS(counts)] = {
            weft_table_text(label->name),
            weft_table_integer(totals[i].own),
            weft_table_real(weft_flame_graph_get_share(graph, totals[i].own)),
            weft_table_integer(totals[i].total),
            weft_table_real(weft_flame_graph_get_share(graph, totals[i].total)),
            weft_table_text(label->place),
        };

        if (totals[i].total > 0)
            weft_table_append(table, cells);
    }
    weft_table_sort(table, SELF_COLUMN, TRUE);
    return table;
}

static gboolean
check_settings(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    return weft_output_check_offer(output, &source_parameter, experiment, error) &&
           weft_samples_check(output, experiment, error);
}

const WeftOutput weft_sampled_functions_output = {
    .id = "sampled-functions",
    .title = N_("Sampled Functions"),
    .description = N_("The weight of the samples in each function, and under it"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_sample_analysis),
    .build_table = build_table,
    .parameters = WEFT_PARAMETERS(&source_parameter, &weft_thread_parameter),
    .check_settings = check_settings,
    .add_warnings = weft_samples_add_warnings,
};
