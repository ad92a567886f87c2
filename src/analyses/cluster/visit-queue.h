/* visit-queue.h: gathers requests in batches, each of which another thread writes while the next is being gathered. */
#pragma once

#include "cluster-writer.h"

typedef struct WeftVisitQueue WeftVisitQueue;

/* @nodes and the requests have their words in @words, which must not be the strings of @out. It borrows all three,
 * and nobody else may use @out until the finish. */
WeftVisitQueue *weft_visit_queue_new(WeftResultsWriter *out, const WeftStringPool *words, const GArray *nodes);
void weft_visit_queue_free(WeftVisitQueue *self);

void weft_visit_queue_add(WeftVisitQueue *self, const WeftReplication *request);

/* Starts writing what was added. Fails if the batch before could not be written. */
gboolean weft_visit_queue_send(WeftVisitQueue *self, GError **error);

/* Writes all that is left. Returns the writer, which it still owns, or NULL. */
WeftClusterWriter *weft_visit_queue_finish(WeftVisitQueue *self, GError **error);

/* Then: the nodes as the results have them. */
GArray *weft_visit_queue_get_nodes(const WeftVisitQueue *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftVisitQueue, weft_visit_queue_free)
