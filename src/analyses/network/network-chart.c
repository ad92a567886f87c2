#include "clock-outputs.h"
#include "flows.h"
#include "network-outputs.h"
#include "text.h"

#include <glib/gi18n.h>

#define MAX_NAMED 6
#define MAX_CURVES (MAX_NAMED + 1)

/* A frame adds up whole blocks, and reads packets only at the edges of its pixels. */
#define MIN_BLOCK_LENGTH 128
#define MAX_BLOCKS 32768

/* The busiest connections have a curve each, and the others share the last. */
typedef struct {
    WeftChart base;
    gboolean is_latency;
    WeftPackets *packets;
    WeftFlowKey keys[MAX_NAMED];
    guint n_named;
    GPtrArray *names; /* one a curve */
    guint64 block_length;
    WeftTraffic *blocks; /* for each whole block of packets, one a curve */
} Chart;

static void
chart_clear(WeftChart *chart)
{
    Chart *self = (Chart *)chart;

    weft_packets_free(self->packets);
    g_ptr_array_unref(self->names);
    g_free(self->blocks);
}

/* @sums has one a curve. */
static void
add_packet(const Chart *self, guint64 index, WeftTraffic *sums)
{
    WeftPacketJourney journey = weft_packets_get(self->packets, index);
    WeftFlowKey key = weft_flow_key_get_connection(weft_flow_key_of(&journey));
    WeftTraffic traffic = weft_traffic_of(&journey);
    guint curve = 0;

    while (curve < self->n_named && memcmp(&key, &self->keys[curve], sizeof key) != 0)
        curve++;
    if (curve < self->names->len)
        weft_traffic_add(&sums[curve], &traffic);
}

static void
add_packets(const Chart *self, guint64 index, guint64 end, WeftTraffic *sums)
{
    guint n_curves = self->names->len;

    while (index < end) {
        if (index % self->block_length != 0 || end - index < self->block_length) {
            add_packet(self, index++, sums);
            continue;
        }
        for (guint curve = 0; curve < n_curves; curve++)
            weft_traffic_add(&sums[curve], &self->blocks[index / self->block_length * n_curves + curve]);
        index += self->block_length;
    }
}

static void
set_pixel(const Chart *self, WeftSeries *series, guint x, const WeftTraffic *sum, gint64 length_ns)
{
    if (!self->is_latency) {
        series->values[x] = (double)sum->n_bytes * 1e9 / (double)MAX(length_ns, 1);
    } else if (sum->n_matched > 0) {
        series->values[x] = sum->total_latency_ns / (double)sum->n_matched;
        series->extremes[x] = (WeftExtremes){(double)sum->min_latency_ns, (double)sum->max_latency_ns};
    }
}

static void
add_series(const WeftChart *chart, const WeftPixelGrid *grid, G_GNUC_UNUSED const WeftThreadId *threads,
           G_GNUC_UNUSED guint n_threads, GArray *all)
{
    const Chart *self = (const Chart *)chart;
    guint n_curves = self->names->len;
    guint64 first = weft_packets_count_before(self->packets, grid->edges_ns[0]);

    /* The busiest comes last, where it is drawn on top and keeps its key however low the chart. */
    for (guint curve = n_curves; curve-- > 0;) {
        WeftSeries *series = weft_series_add(all, grid, g_strdup(self->names->pdata[curve]));

        series->is_total = TRUE;
        series->extremes = self->is_latency ? g_new0(WeftExtremes, grid->n_pixels) : NULL;
    }
    for (guint x = 0; x < grid->n_pixels; x++) {
        guint64 end = weft_packets_count_before(self->packets, grid->edges_ns[x + 1]);
        WeftTraffic sums[MAX_CURVES] = {0};

        add_packets(self, first, end, sums);
        for (guint curve = 0; curve < n_curves; curve++)
            set_pixel(self, &g_array_index(all, WeftSeries, all->len - 1 - curve), x, &sums[curve],
                      grid->edges_ns[x + 1] - grid->edges_ns[x]);
        first = end;
    }
}

/* A host's name is shorter than its address, and says more. */
static char *
dup_end_name(const Chart *self, const WeftExperiment *experiment, const WeftFlowTally *connection, guint end)
{
    guint host = connection->hosts[end], port = connection->key.flow.ports[end];
    const char *name = host != WEFT_UNKNOWN_HOST ? weft_experiment_get_host(experiment, host)->name : "";
    char *address = *name == '\0' ? weft_packets_dup_address(self->packets, connection->key.flow, end) : NULL;

    if (*name == '\0')
        return address != NULL ? address : g_strdup("?");
    return port != 0 ? g_strdup_printf("%s:%u", name, port) : g_strdup(name);
}

static void
choose_curves(Chart *self, const WeftExperiment *experiment, GCancellable *cancellable)
{
    g_autoptr(GPtrArray) connections =
        weft_flows_tally(self->packets, weft_experiment_get_range(experiment), TRUE, cancellable);

    for (guint i = 0; i < connections->len && self->names->len < MAX_CURVES; i++) {
        const WeftFlowTally *connection = connections->pdata[i];

        if (self->is_latency && connection->traffic.n_matched == 0)
            continue;
        if (self->n_named == MAX_NAMED) {
            g_ptr_array_add(self->names, g_strdup(_("Other connections")));
            break;
        }

        g_autofree char *from = dup_end_name(self, experiment, connection, 0);
        g_autofree char *to = dup_end_name(self, experiment, connection, 1);
        g_autofree char *name = g_strdup_printf("%s ↔ %s", from, to);

        self->keys[self->n_named++] = connection->key;
        g_ptr_array_add(self->names, weft_text_dup_printable(name));
    }
}

static WeftChart *
new_chart(const WeftOutput *output, const WeftExperiment *experiment, gboolean is_latency)
{
    static const WeftChartClass class = {chart_clear, add_series};
    Chart *self = (Chart *)weft_chart_new(&class, sizeof *self);

    self->base.unit = is_latency ? "ns" : "B/s";
    self->base.maximum = G_MAXDOUBLE;
    self->is_latency = is_latency;
    self->packets = weft_packets_new(experiment);
    self->names = g_ptr_array_new_with_free_func(g_free);
    choose_curves(self, experiment, output->cancellable);

    guint64 count = weft_packets_count_before(self->packets, G_MAXINT64);

    self->block_length = MAX(count / MAX_BLOCKS, MIN_BLOCK_LENGTH);
    self->blocks = g_new0(WeftTraffic, count / self->block_length * self->names->len + 1);
    for (guint64 i = 0; i < count - count % self->block_length && !g_cancellable_is_cancelled(output->cancellable); i++)
        add_packet(self, i, &self->blocks[i / self->block_length * self->names->len]);
    return &self->base;
}

static WeftChart *
build_throughput(const WeftOutput *output, WeftExperiment *experiment)
{
    return new_chart(output, experiment, FALSE);
}

static WeftChart *
build_latency(const WeftOutput *output, WeftExperiment *experiment)
{
    return new_chart(output, experiment, TRUE);
}

const WeftOutput weft_network_chart_output = {
    .id = "network",
    .title = N_("Network Throughput"),
    .description = N_("The bytes a second of the busiest connections"),
    .kind = WEFT_OUTPUT_CHART,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_packet_analysis),
    .build_chart = build_throughput,
};

const WeftOutput weft_network_latency_output = {
    .id = "network-latency",
    .title = N_("Packet Latency"),
    .description = N_("How long the packets of the busiest connections took to arrive"),
    .kind = WEFT_OUTPUT_CHART,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_packet_analysis),
    .helpers = WEFT_ANALYSES(&weft_clock_analysis),
    .build_chart = build_latency,
    .add_warnings = weft_network_add_warnings,
};
