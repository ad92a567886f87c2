/* flows.h: packets, counted by the connection and the direction that they went in. */
#pragma once

#include "packets.h"

#define WEFT_UNKNOWN_HOST G_MAXUINT

/* It has no padding, so keys are compared as bytes. */
typedef struct {
    WeftFlow flow;
    guint32 protocol;
    guint32 hosts[2]; /* only where addresses do not tell them: within one host, or if they were not recorded */
} WeftFlowKey;

WeftFlowKey weft_flow_key_of(const WeftPacketJourney *journey);

/* One key for both directions. */
WeftFlowKey weft_flow_key_get_connection(WeftFlowKey self);

/* What some packets add up to. Latencies are of those that were seen at both ends. */
typedef struct {
    guint64 n_packets;
    guint64 n_bytes;
    guint64 n_matched;
    double total_latency_ns;
    gint64 min_latency_ns;
    gint64 max_latency_ns;
} WeftTraffic;

/* A repeat adds nothing. */
WeftTraffic weft_traffic_of(const WeftPacketJourney *journey);
void weft_traffic_add(WeftTraffic *self, const WeftTraffic *other);

typedef struct {
    WeftFlowKey key;
    guint hosts[2]; /* at the key's source and destination; or WEFT_UNKNOWN_HOST */
    WeftTraffic traffic;
    WeftRange range; /* from its first packet to its last */
} WeftFlowTally;

/* Of WeftFlowTally, for the packets of @range, from the most bytes down. It ends early if it is cancelled. */
GPtrArray *weft_flows_tally(const WeftPackets *packets, WeftRange range, gboolean joins_directions,
                            GCancellable *cancellable);
