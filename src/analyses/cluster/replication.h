/* replication.h: the steps of one request, read as a tree of visits for each time that it was tried. */
#pragma once

#include "open-requests.h"
#include "roster.h"

#define WEFT_NO_BRANCH G_MAXUINT

typedef struct {
    WeftVisit visit;
    WeftVisitCosts costs;
    guint parent;    /* or WEFT_NO_BRANCH */
    guint straggler; /* among its children, or itself; or WEFT_NO_BRANCH */
    WeftClusterWitness worker;
    guint32 caller_trace;

    /* For reading the steps. */
    guint kinds; /* a bit for each that it has had */
    gint32 last_tid;
    gint64 last_forward_ns;
    gboolean is_called;
} WeftReplicaBranch;

/* A message as its sender saw it. */
typedef struct {
    const WeftClusterStep *sent;   /* or NULL */
    const WeftClusterStep *answer; /* likewise, but not both */
    guint from;                    /* WEFT_NO_BRANCH for a client */
} WeftReplicaCall;

/* Each step makes at most one branch and one call. */
typedef struct {
    const WeftClusterScheme *scheme;
    WeftRoster *roster;
    guint n_branches;
    guint n_calls;
    WeftReplicaBranch branches[2 * WEFT_MAX_REQUEST_STEPS];
    WeftReplicaCall calls[WEFT_MAX_REQUEST_STEPS];
} WeftReplication;

/* Forgets the last request, sorts @steps into branches and calls, and tells the roster what they show of its peers. */
void weft_replication_read(WeftReplication *self, const WeftClusterStep *steps, guint n_steps);

/* Then, while the steps last: joins the calls to the branches, and finds whom each branch waited for. */
void weft_replication_link(WeftReplication *self);
