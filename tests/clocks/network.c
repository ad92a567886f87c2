#include "network.h"

#include "units.h"

#include <math.h>

#define N_REQUESTS 40
#define PERIOD_NS (50 * WEFT_NS_PER_MS)
#define LEAST_DELAY_NS 50000
#define RETRY_NS (5 * WEFT_NS_PER_MS)
#define PIECE_SIZE 1400
#define BOOT_NS (1000 * WEFT_NS_PER_S) /* before true time 0 */

typedef struct {
    gint64 true_ns;
    gboolean is_outgoing;
    WeftWireSegment segment;
} Event;

struct Network {
    GRand *dice;
    Node nodes[MAX_NODES];
    GArray *events[MAX_NODES];
    guint16 n_connections;
};

/* One direction of a connection, and its next segment. */
typedef struct {
    guint from, to;
    Trait traits;
    WeftWireSegment segment;
} Way;

Network *
network_new(guint seed, const Node *nodes)
{
    Network *self = g_new0(Network, 1);

    self->dice = g_rand_new_with_seed(seed);
    for (guint i = 0; nodes[i].name != NULL; i++)
        self->nodes[i] = nodes[i];
    for (guint i = 0; i < MAX_NODES; i++)
        self->events[i] = g_array_new(FALSE, FALSE, sizeof(Event));
    return self;
}

void
network_free(Network *self)
{
    for (guint i = 0; i < MAX_NODES; i++)
        g_array_unref(self->events[i]);
    g_rand_free(self->dice);
    g_free(self);
}

static void
depart(Network *self, Way *way, gint64 true_ns)
{
    way->segment.ip_id += 4;
    g_array_append_vals(self->events[way->from], &(Event){true_ns, TRUE, way->segment}, 1);
}

/* Returns when it arrives. */
static gint64
arrive(Network *self, const Way *way, gint64 sent_ns, WeftWireSegment segment)
{
    gint64 true_ns = sent_ns + (gint64)(LEAST_DELAY_NS * pow(40, g_rand_double(self->dice)));
    guint client_end = segment.ports[0] < segment.ports[1];

    if ((way->traits & HAS_NAT) != 0) {
        segment.nodes[client_end] ^= 0x80;
        segment.ports[client_end] ^= 0x100;
    }
    g_array_append_vals(self->events[way->to], &(Event){true_ns, FALSE, segment}, 1);
    return true_ns;
}

static void
send_split(Network *self, Way *way, gint64 true_ns)
{
    way->segment.payload_size = 3 * PIECE_SIZE;
    depart(self, way, true_ns);
    for (guint i = 0; i < 3; i++) {
        WeftWireSegment piece = way->segment;

        piece.seq += i * PIECE_SIZE;
        piece.ip_id += (guint16)i;
        piece.payload_size = PIECE_SIZE;
        piece.flags = i < 2 ? WEFT_WIRE_ACK : piece.flags;
        true_ns = arrive(self, way, true_ns, piece);
    }
}

static void
send_joined(Network *self, Way *way, gint64 true_ns)
{
    depart(self, way, true_ns);

    WeftWireSegment whole = way->segment;

    whole.payload_size *= 2;
    way->segment.seq += way->segment.payload_size;
    depart(self, way, true_ns + 10000);
    arrive(self, way, true_ns + 10000, whole);
}

static void
send_data(Network *self, Way *way, gint64 true_ns)
{
    Trait fate = way->traits & 1u << g_rand_int_range(self->dice, 1, 7);

    way->segment.payload_size = PIECE_SIZE;
    if (fate == HAS_SPLITS) {
        send_split(self, way, true_ns);
    } else if (fate == HAS_JOINS) {
        send_joined(self, way, true_ns);
    } else {
        if (fate == HAS_LOSSES || fate == HAS_REPEATS) {
            depart(self, way, true_ns);
            if (fate == HAS_REPEATS)
                arrive(self, way, true_ns + RETRY_NS, way->segment);
            true_ns += RETRY_NS;
        }
        depart(self, way, true_ns);
        arrive(self, way, true_ns, way->segment);
    }
    way->segment.seq += way->segment.payload_size;
}

void
network_connect(Network *self, guint client, guint server, Trait traits)
{
    guint16 port = 40000 + self->n_connections++;
    gboolean is_ipv6 = (traits & HAS_IPV6) != 0, has_nat = (traits & HAS_NAT) != 0;
    guint8 client_node = (guint8)(client + 1), server_node = (guint8)(server + 1);
    WeftWireSegment request = {
        {client_node, server_node}, {port, 80}, -(guint32)g_rand_int_range(self->dice, 1, 50000)};
    WeftWireSegment reply = {{server_node, has_nat ? client_node ^ 0x80 : client_node},
                             {80, has_nat ? port ^ 0x100 : port},
                             g_rand_int(self->dice)};
    Way ways[] = {{client, server, traits, request}, {server, client, traits, reply}};

    for (guint i = 0; i < 2 * N_REQUESTS; i += (traits & HAS_NO_REPLIES) != 0 ? 2 : 1) {
        Way *way = &ways[i % 2];

        way->segment.ack = ways[1 - i % 2].segment.seq;
        way->segment.flags = WEFT_WIRE_ACK | WEFT_WIRE_PUSH;
        way->segment.is_ipv6 = is_ipv6;
        send_data(self, way, i * PERIOD_NS / 2);
    }
}

gint64
network_read_clock(const Network *self, guint node, gint64 true_ns)
{
    return ORIGIN_NS + self->nodes[node].offset_ns + true_ns +
           llround((double)true_ns * self->nodes[node].drift_ppm / 1e6);
}

static int
compare_times(gconstpointer a, gconstpointer b)
{
    gint64 first_ns = ((const Event *)a)->true_ns, second_ns = ((const Event *)b)->true_ns;

    return (first_ns > second_ns) - (first_ns < second_ns);
}

void
network_write(Network *self, const char *folder)
{
    for (guint node = 0; node < MAX_NODES; node++) {
        GArray *events = self->events[node];

        if (events->len == 0)
            continue;

        gint64 boot_ns = network_read_clock(self, node, -BOOT_NS);
        g_autoptr(WeftWireTrace) trace =
            weft_wire_trace_new(folder, self->nodes[node].name, boot_ns, self->nodes[node].is_big_endian);

        g_array_sort(events, compare_times);
        for (guint i = 0; i < events->len; i++) {
            const Event *event = &g_array_index(events, Event, i);

            weft_wire_trace_add(trace, network_read_clock(self, node, event->true_ns) - boot_ns, event->is_outgoing,
                                &event->segment);
        }
    }
}

gint64
network_get_end(const Network *self, guint node, gboolean is_last)
{
    return g_array_index(self->events[node], Event, is_last ? self->events[node]->len - 1 : 0).true_ns;
}
