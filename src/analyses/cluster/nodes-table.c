#include "cluster-outputs.h"
#include "node-figures.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"node", N_("Node"), WEFT_COLUMN_TEXT},
    {"status", N_("Status"), WEFT_COLUMN_TEXT},
    {"slow", N_("Slow At"), WEFT_COLUMN_TEXT},
    {"failed_ns", N_("Failed At"), WEFT_COLUMN_TIME},
    {"requests", N_("Requests"), WEFT_COLUMN_COUNT},
    {"copies", N_("Copies"), WEFT_COLUMN_COUNT},
    {"commits", N_("Commits"), WEFT_COLUMN_COUNT},
    {"unanswered", N_("Unanswered"), WEFT_COLUMN_COUNT},
    {"straggled", N_("Straggled"), WEFT_COLUMN_COUNT},
    {"p50_disk_ns", N_("Median Commit"), WEFT_COLUMN_DURATION},
    {"p99_disk_ns", N_("99th Percentile"), WEFT_COLUMN_DURATION},
    {"p50_queue_ns", N_("Median Queue"), WEFT_COLUMN_DURATION},
    {"p50_network_ns", N_("Median Network"), WEFT_COLUMN_DURATION},
    {"straggler_gap_ns", N_("Total Gap"), WEFT_COLUMN_DURATION},
    {"device", N_("Device"), WEFT_COLUMN_TEXT},
    {"p50_service_ns", N_("Median Service"), WEFT_COLUMN_DURATION},
    {"written_bytes", N_("Bytes Written"), WEFT_COLUMN_COUNT},
    {"last_seen_ns", N_("Last Seen"), WEFT_COLUMN_TIME},
    {"noticed_ns", N_("Missed At"), WEFT_COLUMN_TIME},
};

static WeftTableCell
figure_cell(gint64 figure)
{
    return figure != WEFT_NO_FIGURE ? weft_table_integer(figure) : weft_table_null();
}

static WeftTableCell
moment_cell(gint64 time_ns)
{
    return time_ns != WEFT_NO_MOMENT ? weft_table_integer(time_ns) : weft_table_null();
}

static const char *
get_status(const WeftNodeRecord *node, const WeftNodeFigures *figures)
{
    WeftNodeState state = figures->silence != NULL       ? figures->silence->state
                          : node->trace == WEFT_UNTRACED ? WEFT_NODE_HAS_NO_DATA
                                                         : WEFT_NODE_IS_UP;

    if (state < WEFT_NODE_IS_SILENT && figures->flaw != WEFT_N_MEASURES)
        return "slow";
    return weft_cluster_types[WEFT_CLUSTER_TYPE_HEALTH].states[state].id;
}

static void
add_node(WeftTable *table, const WeftCluster *cluster, guint32 number, const WeftNodeFigures *figures)
{
    const WeftNodeRecord *node = &cluster->nodes[number];
    const WeftSilence *silence = figures->silence;
    WeftLead lead = {WEFT_LEAD_RANGE, weft_node_get_row_key(number, WEFT_NO_LANE)};
    const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text(weft_cluster_get_node_name(cluster, number)),
        weft_table_text(get_status(node, figures)),
        weft_table_text(weft_node_figures_get_cause(figures)),
        moment_cell(silence != NULL && silence->state >= WEFT_NODE_IS_SILENT ? silence->failed_ns : WEFT_NO_MOMENT),
        weft_table_integer((gint64)figures->n_requests),
        weft_table_integer((gint64)figures->n_copies),
        weft_table_integer((gint64)figures->n_commits),
        weft_table_integer((gint64)figures->n_unanswered),
        weft_table_integer((gint64)figures->n_lost_races),
        figure_cell(figures->medians_ns[WEFT_MEASURE_DISK]),
        figure_cell(figures->p99_disk_ns),
        figure_cell(figures->medians_ns[WEFT_MEASURE_QUEUE]),
        figure_cell(figures->medians_ns[WEFT_MEASURE_NETWORK]),
        weft_table_integer(figures->gap_ns),
        weft_table_text(node->device != 0 ? weft_cluster_get_word(cluster, node->device) : NULL),
        figure_cell(figures->medians_ns[WEFT_MEASURE_SERVICE]),
        figure_cell(figures->written_bytes),
        moment_cell(silence != NULL ? silence->last.time_ns : WEFT_NO_MOMENT),
        moment_cell(silence != NULL ? silence->range.start_ns : WEFT_NO_MOMENT),
    };

    lead.range = silence != NULL ? weft_silence_get_outage(silence)
                                 : weft_history_get_extent(weft_results_get_history(cluster->results), node->health);
    weft_table_append(table, cells);
    weft_table_set_lead(table, lead);
}

WeftTable *
weft_cluster_build_nodes(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftCluster) cluster = weft_cluster_new(output, experiment, NULL);

    if (cluster == NULL)
        return table;

    g_autofree WeftNodeFigures *figures = weft_cluster_measure_nodes(cluster, range, output->cancellable);
    g_autoptr(GArray) order = weft_cluster_dup_node_order(cluster);

    for (guint i = 0; i < order->len; i++)
        add_node(table, cluster, g_array_index(order, guint32, i), &figures[g_array_index(order, guint32, i)]);
    return table;
}
