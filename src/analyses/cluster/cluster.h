/* cluster.h: the requests and nodes of a storage cluster, as an output's settings describe it. Immutable. */
#pragma once

#include "cluster-records.h"
#include "record-list.h"

typedef struct {
    WeftExperiment *experiment;
    WeftClusterScheme *scheme;
    WeftResults *results;
    WeftRecordList visits; /* those of one request lie together */
    WeftRecordList costs;
    const WeftNodeRecord *nodes;
    guint n_nodes; /* with the record of the clients */
    const WeftSilence *silences;
    guint n_silences;
} WeftCluster;

/* It may take a while; the experiment then remembers the answer. */
WeftCluster *weft_cluster_new(const WeftOutput *output, WeftExperiment *experiment, GError **error);
WeftCluster *weft_cluster_ref(WeftCluster *self);
void weft_cluster_unref(WeftCluster *self);

/* Its requests; none if @self is NULL. @has_row_keys lets them lead to the timeline. */
WeftSegmentSet *weft_cluster_dup_segments(WeftCluster *self, gboolean has_row_keys);

void weft_cluster_add_warnings(const WeftCluster *self, GPtrArray *warnings);

/* Texts are not yet printable; see text.h. */
void weft_cluster_append_id(const WeftCluster *self, guint64 id, GString *out);

static inline const char *
weft_cluster_get_word(const WeftCluster *self, WeftWord word)
{
    return weft_strings_get(weft_results_get_strings(self->results), word);
}

/* NULL for WEFT_CLIENTS. */
static inline const char *
weft_cluster_get_node_name(const WeftCluster *self, guint32 node)
{
    return node != WEFT_CLIENTS ? weft_cluster_get_word(self, self->nodes[node].name) : NULL;
}

static inline const WeftVisit *
weft_cluster_get_visit(const WeftCluster *self, guint64 index)
{
    return weft_record_list_get(&self->visits, index);
}

/* Zeros where no kernel trace tells of it. */
static inline WeftVisitCosts
weft_cluster_get_costs(const WeftCluster *self, const WeftVisit *visit)
{
    return visit->costs > 0 ? *(const WeftVisitCosts *)weft_record_list_get(&self->costs, visit->costs - 1)
                            : (WeftVisitCosts){0};
}

/* Of guint32: its nodes, without the clients, in the order of their names. */
GArray *weft_cluster_dup_node_order(const WeftCluster *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCluster, weft_cluster_unref)
