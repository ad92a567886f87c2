/* cluster-writer.h: writes a cluster's visits, a segment for each request, and the rows of its timeline. */
#pragma once

#include "record-list.h"
#include "replication.h"

#define WEFT_CLUSTER_ID_FIELD "request"

/* The first has the WeftVisit. The second has a guint64 for each segment: the key of its row. The third
 * has the WeftVisitCosts. */
enum {
    WEFT_CLUSTER_VISITS,
    WEFT_CLUSTER_ROW_KEYS,
    WEFT_CLUSTER_COSTS
};

/* The fields of a segment. */
const WeftTableColumn *weft_cluster_get_fields(gboolean has_plain_ids, guint *n_fields);

typedef struct WeftClusterWriter WeftClusterWriter;

/* It gives @nodes, of WeftNodeRecord, their attributes. It borrows both. */
WeftClusterWriter *weft_cluster_writer_new(WeftResultsWriter *out, GArray *nodes);
void weft_cluster_writer_free(WeftClusterWriter *self);

/* The branches of one request. */
void weft_cluster_writer_add(WeftClusterWriter *self, WeftReplicaBranch *branches, guint n_branches);

/* @extent is that of all steps. Returns how many visits found no free lane. */
guint64 weft_cluster_writer_finish(WeftClusterWriter *self, const GArray *silences, WeftRange extent);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftClusterWriter, weft_cluster_writer_free)
