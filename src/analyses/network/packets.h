/* packets.h: the packets of an experiment, each linked to its sending where a trace has that. Immutable. */
#pragma once

#include "analysis.h"
#include "sighting.h"

extern const WeftAnalysis weft_packet_analysis;

typedef struct {
    guint host;
    guint cpu;
} WeftPacketEnd;

/* Times are on the experiment's clock. Where clocks are not synchronized, a packet may arrive before it is sent. */
typedef struct {
    gboolean is_sent; /* whether these two are known */
    WeftPacketEnd sender;
    gint64 sent_ns;

    gboolean is_received; /* likewise */
    WeftPacketEnd receiver;
    gint64 received_ns;

    WeftProtocol protocol;
    WeftFlow flow;
    guint32 size;       /* as it was sent, if that is known */
    gboolean is_repeat; /* another journey has the same bytes: this is a further piece, copy or stop on the way */
} WeftPacketJourney;

typedef struct WeftPackets WeftPackets;

/* Empty if the analysis has not run, or has not finished. */
WeftPackets *weft_packets_new(const WeftExperiment *experiment);
void weft_packets_free(WeftPackets *self);

/* The last that @cpu of @host received in @range. */
gboolean weft_packets_find_received(const WeftPackets *self, guint host, guint cpu, WeftRange range,
                                    WeftPacketJourney *journey);

/* Journeys are numbered in order of arrival, or of sending where that is all that is known. */
guint64 weft_packets_count_before(const WeftPackets *self, gint64 time_ns);
WeftPacketJourney weft_packets_get(const WeftPackets *self, guint64 index);

static inline gint64
weft_packet_journey_get_time(const WeftPacketJourney *self)
{
    return self->is_received ? self->received_ns : self->sent_ns;
}

/* The address and port of the source (@end 0) or the destination (1) of @flow; NULL if they were not recorded. */
char *weft_packets_dup_address(const WeftPackets *self, WeftFlow flow, guint end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPackets, weft_packets_free)
