#include "flows.h"

#include "order.h"

WeftFlowKey
weft_flow_key_of(const WeftPacketJourney *journey)
{
    WeftFlowKey key = {journey->flow, journey->protocol, {WEFT_UNKNOWN_HOST, WEFT_UNKNOWN_HOST}};
    gboolean is_local = journey->is_sent && journey->is_received && journey->sender.host == journey->receiver.host;

    if (!is_local && key.flow.addresses[0] != key.flow.addresses[1])
        return key;
    if (journey->is_sent)
        key.hosts[0] = journey->sender.host;
    if (journey->is_received)
        key.hosts[1] = journey->receiver.host;
    return key;
}

static guint64
pack_end(const WeftFlowKey *key, guint end)
{
    return (guint64)key->hosts[end] << 32 | (guint64)key->flow.ports[end] << 16 | key->flow.addresses[end];
}

/* A client's port is the higher as a rule, so a connection reads from client to server. */
static gboolean
is_backwards(const WeftFlowKey *key)
{
    return pack_end(key, 0) < pack_end(key, 1);
}

WeftFlowKey
weft_flow_key_get_connection(WeftFlowKey self)
{
    const WeftFlow *flow = &self.flow;

    if (!is_backwards(&self))
        return self;
    return (WeftFlowKey){{{flow->addresses[1], flow->addresses[0]}, {flow->ports[1], flow->ports[0]}},
                         self.protocol,
                         {self.hosts[1], self.hosts[0]}};
}

WeftTraffic
weft_traffic_of(const WeftPacketJourney *journey)
{
    gint64 latency_ns = journey->received_ns - journey->sent_ns;

    if (journey->is_repeat)
        return (WeftTraffic){0};
    if (!journey->is_sent || !journey->is_received)
        return (WeftTraffic){1, journey->size};
    return (WeftTraffic){1, journey->size, 1, (double)latency_ns, latency_ns, latency_ns};
}

void
weft_traffic_add(WeftTraffic *self, const WeftTraffic *other)
{
    if (other->n_matched > 0) {
        gboolean is_first = self->n_matched == 0;

        self->min_latency_ns = is_first ? other->min_latency_ns : MIN(self->min_latency_ns, other->min_latency_ns);
        self->max_latency_ns = is_first ? other->max_latency_ns : MAX(self->max_latency_ns, other->max_latency_ns);
    }
    self->n_packets += other->n_packets;
    self->n_bytes += other->n_bytes;
    self->n_matched += other->n_matched;
    self->total_latency_ns += other->total_latency_ns;
}

static guint
hash_key(gconstpointer key)
{
    const guint64 odd = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);

    return (guint)((pack_end(key, 0) * odd + pack_end(key, 1)) * odd >> 32);
}

static gboolean
are_keys_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(WeftFlowKey)) == 0;
}

static int
compare_bytes(gconstpointer a, gconstpointer b)
{
    guint64 first = (*(WeftFlowTally *const *)a)->traffic.n_bytes,
            second = (*(WeftFlowTally *const *)b)->traffic.n_bytes;

    return WEFT_COMPARE(second, first);
}

GPtrArray *
weft_flows_tally(const WeftPackets *packets, WeftRange range, gboolean joins_directions, GCancellable *cancellable)
{
    GPtrArray *tallies = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(hash_key, are_keys_equal);
    guint64 end = weft_packets_count_before(packets, range.end_ns);

    for (guint64 i = weft_packets_count_before(packets, range.start_ns);
         i < end && !g_cancellable_is_cancelled(cancellable); i++) {
        WeftPacketJourney journey = weft_packets_get(packets, i);

        if (journey.is_repeat)
            continue;

        WeftTraffic traffic = weft_traffic_of(&journey);
        WeftFlowKey key = weft_flow_key_of(&journey);
        guint source = joins_directions && is_backwards(&key);
        gint64 time_ns = weft_packet_journey_get_time(&journey);

        if (joins_directions)
            key = weft_flow_key_get_connection(key);

        WeftFlowTally *tally = g_hash_table_lookup(by_key, &key);

        if (tally == NULL) {
            tally = g_new(WeftFlowTally, 1);
            *tally = (WeftFlowTally){key, {WEFT_UNKNOWN_HOST, WEFT_UNKNOWN_HOST}, .range = {time_ns}};
            g_ptr_array_add(tallies, tally);
            g_hash_table_add(by_key, tally);
        }
        if (journey.is_sent)
            tally->hosts[source] = journey.sender.host;
        if (journey.is_received)
            tally->hosts[!source] = journey.receiver.host;
        tally->range.end_ns = time_ns + 1;
        weft_traffic_add(&tally->traffic, &traffic);
    }
    g_ptr_array_sort(tallies, compare_bytes);
    return tallies;
}
