/* network.h: simulated hosts with clocks of their own, which exchange TCP segments and are traced. */
#pragma once

#include "wire-trace.h"

#define MAX_NODES 5

/* When true time is 0, a clock with no offset reads this. */
#define ORIGIN_NS G_GINT64_CONSTANT(1800000000000000000)

typedef struct {
    const char *name; /* NULL ends the list */
    gint64 offset_ns;
    double drift_ppm;
    gboolean is_big_endian;
} Node;

/* What happens to a share of a connection's segments. */
typedef enum {
    HAS_IPV6 = 1 << 0,
    HAS_LOSSES = 1 << 1,  /* it is lost, and sent again */
    HAS_REPEATS = 1 << 2, /* it is slow, and sent again; the copy may overtake it */
    HAS_SPLITS = 1 << 3,  /* the card cuts it up */
    HAS_JOINS = 1 << 4,   /* it arrives as one with the next */
    HAS_NO_REPLIES = 1 << 5,
    HAS_NAT = 1 << 6, /* the server sees another address and port */
} Trait;

typedef struct Network Network;

Network *network_new(guint seed, const Node *nodes);
void network_free(Network *self);

/* Forty requests in two seconds, each with its reply. A segment takes from 50 µs to 2 ms. The sequence numbers wrap
 * round on the way. */
void network_connect(Network *self, guint client, guint server, Trait traits);

/* A folder for each node that sent or received anything. */
void network_write(Network *self, const char *folder);

gint64 network_read_clock(const Network *self, guint node, gint64 true_ns);

/* The true time of the first event of @node, or of its last. */
gint64 network_get_end(const Network *self, guint node, gboolean is_last);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)
