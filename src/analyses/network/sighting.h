/* sighting.h: a packet as one event saw it, and what came of matching such sightings. */
#pragma once

#include "packet-class.h"

/* One direction of a connection. Pairs are the source, then the destination. */
typedef struct {
    guint16 addresses[2]; /* numbers in the pass's list; 0 if unknown */
    guint16 ports[2];
} WeftFlow;

typedef struct {
    gint64 time_ns;
    WeftFlow flow;
    guint32 size;
    guint32 payload_size;
    guint32 interface; /* a hash of its name */
    guint16 host;      /* counts the hosts of the pass */
    guint16 cpu;
    guint16 flags; /* only those that offloading keeps */
    guint16 ip_id;
    guint8 protocol; /* a WeftProtocol */
    guint8 is_outgoing;
    guint8 is_wrapped; /* not an event: the part of a segment beyond the end of the sequence numbers */
} WeftSighting;

/* A packet's way from a sender to a receiver. Either may be unknown, and they may be one host. */
typedef struct {
    const WeftSighting *sent;     /* where it set out; or NULL */
    const WeftSighting *received; /* the last that its receiver saw of it; or NULL */
    gint64 left_ns;               /* the last that the sender saw of it */
    gint64 arrived_ns;            /* the first that the receiver did */
    gboolean is_certain;          /* these two belong together, whatever the clocks say */
    gboolean is_ambiguous;        /* it was sent or received more than once */
    gboolean is_repeat; /* another match has the same bytes: this is a further piece, copy or stop on the way */
} WeftMatch;

typedef struct WeftMatchSink WeftMatchSink;

/* A member of its owner's structure. */
struct WeftMatchSink {
    void (*take)(WeftMatchSink *self, const WeftMatch *match);
};
