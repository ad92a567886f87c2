/* node-figures.h: how each node of a cluster fared in a range, and which are slow beside their peers. */
#pragma once

#include "cluster.h"

/* Each is taken of the visits that it applies to. */
typedef enum {
    WEFT_MEASURE_DISK,
    WEFT_MEASURE_QUEUE,
    WEFT_MEASURE_NETWORK, /* of copies, since clients may be anywhere */
    WEFT_MEASURE_WORK,
    WEFT_MEASURE_TOTAL,   /* all but the wait for other nodes */
    WEFT_MEASURE_SERVICE, /* of the block requests of its disk, whoever made them */
    WEFT_N_MEASURES,
} WeftMeasure;

#define WEFT_NO_FIGURE (-1)

typedef struct {
    guint64 n_requests, n_copies, n_commits, n_unanswered;
    guint64 n_races, n_lost_races; /* in which it had rivals, and in which it was the straggler */
    gint64 gap_ns;                 /* of the latter together */
    gint64 commit_ns, preempted_ns;
    gint64 stored_bytes;  /* of the clients' requests that it committed as their first node */
    gint64 written_bytes; /* to its disk; or WEFT_NO_FIGURE */

    /* To within 1%. Each may be WEFT_NO_FIGURE. */
    gint64 medians_ns[WEFT_N_MEASURES];
    gint64 usual_ns[WEFT_N_MEASURES]; /* the median of the other nodes' */
    gint64 p99_disk_ns;

    WeftMeasure flaw;           /* what it is slow at; WEFT_N_MEASURES if it is not slow */
    const WeftSilence *silence; /* the gravest, or NULL */
    const WeftVisit *slowest;   /* by its flaw, or NULL */
} WeftNodeFigures;

/* One for each node, to be freed with g_free(). Once @cancellable is cancelled, they leave visits out. */
WeftNodeFigures *weft_cluster_measure_nodes(const WeftCluster *cluster, WeftRange range, GCancellable *cancellable);

/* For programs: "disk", "cpu", "queue", "network" or "work"; NULL if it is not slow. */
const char *weft_node_figures_get_cause(const WeftNodeFigures *self);

/* From its failure to its end. */
static inline WeftRange
weft_silence_get_outage(const WeftSilence *self)
{
    return (WeftRange){self->failed_ns, MAX(self->range.end_ns, self->failed_ns + 1)};
}
