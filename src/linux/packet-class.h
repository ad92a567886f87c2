/* packet-class.h: the events of network packets leaving and arriving, whichever tracer wrote them. */
#pragma once

#include "chunk.h"

#define WEFT_TCP_SYN 0x02
#define WEFT_TCP_RST 0x04
#define WEFT_TCP_ACK 0x10

typedef enum {
    WEFT_PROTOCOL_OTHER, /* or not recorded */
    WEFT_PROTOCOL_UDP,
    WEFT_PROTOCOL_TCP,
    WEFT_PROTOCOL_BARE_TCP, /* from an add-on: only seq, ack and flags, which may be compared but not decoded */
} WeftProtocol;

/* IPv6, or IPv4 as ::ffff:a.b.c.d. All zeros if it was not recorded. */
typedef struct {
    guint8 bytes[16];
} WeftAddress;

/* What was not recorded is 0, or "". Pairs are the source, then the destination. */
typedef struct {
    WeftProtocol protocol;
    const char *interface;
    guint64 buffer; /* its address in the kernel */
    guint32 size;   /* from the IP header on, where there is one */
    guint32 payload_size;
    guint32 seq;
    guint32 ack;
    guint16 flags;
    guint16 ip_id;
    guint16 ports[2];
    WeftAddress addresses[2];
} WeftPacketEvent;

gboolean weft_packet_class_is_packet(const WeftEventClass *class);

/* Whether it is one, and records enough of TCP for another host's trace to recognize the packet. */
gboolean weft_packet_class_has_tcp(const WeftEventClass *class);

typedef struct WeftPacketColumns WeftPacketColumns;

/* For a group of @chunk whose @class is a packet's. Free it with g_free(). */
WeftPacketColumns *weft_packet_columns_new(const WeftEventClass *class, const WeftChunk *chunk, const WeftGroup *group);

gboolean weft_packet_columns_are_outgoing(const WeftPacketColumns *self);
void weft_packet_columns_read(const WeftPacketColumns *self, gsize row, WeftPacketEvent *packet);

/* "10.0.0.1:80" or "[::1]:80"; without the port if that is 0. */
char *weft_address_format(const WeftAddress *self, guint16 port);
