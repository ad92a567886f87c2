/* packet-format.h: what the packet analysis writes. */
#pragma once

#include "sighting.h"

enum {
    WEFT_PACKET_RECORDS_HOSTS,     /* the id of each, as a guint32 in the strings */
    WEFT_PACKET_RECORDS_ADDRESSES, /* WeftAddress */
    WEFT_PACKET_RECORDS_LANES,     /* a guint32 for each CPU that received something; see weft_packet_lane_key() */
};

enum {
    WEFT_PACKET_LIST_ALL,   /* WeftPacketRecord, in order of time */
    WEFT_PACKET_LIST_LANES, /* and up: the guint64 index there of each packet that a lane received */
};

typedef struct {
    gint64 time_ns; /* of its arrival; of its sending if that is all that is known */
    gint64 sent_ns;
    WeftFlow flow;
    guint32 size;
    guint16 hosts[2]; /* the sender's, then the receiver's */
    guint16 cpus[2];
    guint8 protocol;
    guint8 is_sent;
    guint8 is_received;
    guint8 is_repeat;
} WeftPacketRecord;

static inline guint32
weft_packet_lane_key(guint host, guint cpu)
{
    return host << 16 | cpu;
}
