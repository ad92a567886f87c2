#include "clock-outputs.h"
#include "flows.h"
#include "network-outputs.h"
#include "synchronization.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    FROM_HOST,
    SOURCE,
    TO_HOST,
    DESTINATION,
    PROTOCOL,
    PACKETS,
    BYTES,
    THROUGHPUT,
    MATCHED,
    MIN_LATENCY,
    MEAN_LATENCY,
    MAX_LATENCY,
    ACCURACY,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [FROM_HOST] = {"from_host", N_("From"), WEFT_COLUMN_TEXT},
    [SOURCE] = {"source", N_("Source"), WEFT_COLUMN_TEXT},
    [TO_HOST] = {"to_host", N_("To"), WEFT_COLUMN_TEXT},
    [DESTINATION] = {"destination", N_("Destination"), WEFT_COLUMN_TEXT},
    [PROTOCOL] = {"protocol", N_("Protocol"), WEFT_COLUMN_TEXT},
    [PACKETS] = {"packets", N_("Packets"), WEFT_COLUMN_COUNT},
    [BYTES] = {"bytes", N_("Bytes"), WEFT_COLUMN_COUNT},
    [THROUGHPUT] = {"bytes_per_s", N_("Bytes/s"), WEFT_COLUMN_COUNT},
    [MATCHED] = {"matched", N_("Matched"), WEFT_COLUMN_COUNT},
    [MIN_LATENCY] = {"min_latency_ns", N_("Quickest"), WEFT_COLUMN_DURATION},
    [MEAN_LATENCY] = {"mean_latency_ns", N_("Mean Latency"), WEFT_COLUMN_DURATION},
    [MAX_LATENCY] = {"max_latency_ns", N_("Slowest"), WEFT_COLUMN_DURATION},
    [ACCURACY] = {"accuracy_ns", N_("Accuracy (±)"), WEFT_COLUMN_DURATION},
};

static const char *const protocols[] = {
    [WEFT_PROTOCOL_OTHER] = "other",
    [WEFT_PROTOCOL_UDP] = "udp",
    [WEFT_PROTOCOL_TCP] = "tcp",
    [WEFT_PROTOCOL_BARE_TCP] = "tcp",
};

static WeftTableCell
name_host(const WeftExperiment *experiment, guint host)
{
    return weft_table_text(host != WEFT_UNKNOWN_HOST ? weft_experiment_get_host(experiment, host)->name : NULL);
}

/* How far the clocks of two hosts may still be apart. */
static WeftTableCell
find_accuracy(const WeftExperiment *experiment, const guint hosts[2])
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);

    if (hosts[0] == hosts[1])
        return weft_table_integer(0);
    if (synchronization == NULL)
        return weft_table_null();

    const WeftHostClock *from = &synchronization->clocks[hosts[0]], *to = &synchronization->clocks[hosts[1]];

    return from->reference != to->reference || from->accuracy_ns == WEFT_NO_ACCURACY ||
                   to->accuracy_ns == WEFT_NO_ACCURACY
               ? weft_table_null()
               : weft_table_integer(from->accuracy_ns + to->accuracy_ns);
}

static void
add_row(WeftTable *table, const WeftExperiment *experiment, const WeftPackets *packets, const WeftFlowTally *flow,
        gint64 length_ns)
{
    const WeftTraffic *traffic = &flow->traffic;
    g_autofree char *source = weft_packets_dup_address(packets, flow->key.flow, 0);
    g_autofree char *destination = weft_packets_dup_address(packets, flow->key.flow, 1);
    WeftTableCell cells[N_COLUMNS] = {
        [FROM_HOST] = name_host(experiment, flow->hosts[0]),
        [SOURCE] = weft_table_text(source),
        [TO_HOST] = name_host(experiment, flow->hosts[1]),
        [DESTINATION] = weft_table_text(destination),
        [PROTOCOL] = weft_table_text(protocols[flow->key.protocol]),
        [PACKETS] = weft_table_integer((gint64)traffic->n_packets),
        [BYTES] = weft_table_integer((gint64)traffic->n_bytes),
        [THROUGHPUT] = weft_table_integer(llround((double)traffic->n_bytes * 1e9 / (double)length_ns)),
        [MATCHED] = weft_table_integer((gint64)traffic->n_matched),
        [MIN_LATENCY] = weft_table_null(),
        [MEAN_LATENCY] = weft_table_null(),
        [MAX_LATENCY] = weft_table_null(),
        [ACCURACY] = weft_table_null(),
    };

    /* Not every tracer records sizes. */
    if (traffic->n_bytes == 0)
        cells[BYTES] = cells[THROUGHPUT] = weft_table_null();
    if (traffic->n_matched > 0) {
        cells[MIN_LATENCY] = weft_table_integer(traffic->min_latency_ns);
        cells[MEAN_LATENCY] = weft_table_integer(llround(traffic->total_latency_ns / (double)traffic->n_matched));
        cells[MAX_LATENCY] = weft_table_integer(traffic->max_latency_ns);
        cells[ACCURACY] = find_accuracy(experiment, flow->hosts);
    }
    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = flow->range});
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, N_COLUMNS);
    g_autoptr(WeftPackets) packets = weft_packets_new(experiment);
    g_autoptr(GPtrArray) flows = weft_flows_tally(packets, range, FALSE, output->cancellable);
    gint64 length_ns = weft_range_length(weft_range_intersect(range, weft_experiment_get_range(experiment)));

    for (guint i = 0; i < flows->len; i++)
        add_row(table, experiment, packets, flows->pdata[i], MAX(length_ns, 1));
    return table;
}

void
weft_network_add_warnings(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);

    if (synchronization != NULL && !synchronization->is_applied && synchronization->channels->len > 0)
        g_ptr_array_add(warnings, g_strdup(_("the hosts' clocks are not synchronized, so latencies between hosts "
                                             "include their difference")));
}

static const WeftOutput table_output = {
    .id = "network",
    .title = N_("Connections"),
    .description = N_("The packets, bytes and latency of each connection, in each direction"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_packet_analysis),
    .helpers = WEFT_ANALYSES(&weft_clock_analysis),
    .build_table = build_table,
    .add_warnings = weft_network_add_warnings,
};

void
weft_network_outputs_add(WeftCatalog *catalog)
{
    weft_catalog_add_output(catalog, &weft_clock_hulls_output);
    weft_catalog_add_output(catalog, &weft_network_chart_output);
    weft_catalog_add_output(catalog, &weft_network_latency_output);
    weft_catalog_add_output(catalog, &table_output);
}
