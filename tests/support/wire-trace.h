/* wire-trace.h: a kernel trace on disk of TCP segments leaving and arriving, laid out as LTTng 2.13 does. */
#pragma once

#include <glib.h>

#define WEFT_WIRE_ACK 0x10
#define WEFT_WIRE_PUSH 0x08

/* Pairs are the source, then the destination. Node n has the address 10.0.0.n, or 2001:db8::n. */
typedef struct {
    guint8 nodes[2];
    guint16 ports[2];
    guint32 seq;
    guint32 ack;
    guint16 payload_size;
    guint16 flags;
    guint16 ip_id; /* IPv6 has none */
    gboolean is_ipv6;
} WeftWireSegment;

typedef struct WeftWireTrace WeftWireTrace;

/* In @parent/@host/kernel. A big-endian machine also has pointers of 32 bits. Times count from @boot_ns. */
WeftWireTrace *weft_wire_trace_new(const char *parent, const char *host, gint64 boot_ns, gboolean is_big_endian);

/* In order of time. */
void weft_wire_trace_add(WeftWireTrace *self, gint64 time_ns, gboolean is_outgoing, const WeftWireSegment *segment);

/* Writes what is left. */
void weft_wire_trace_free(WeftWireTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftWireTrace, weft_wire_trace_free)
