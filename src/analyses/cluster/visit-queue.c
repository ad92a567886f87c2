#include "visit-queue.h"

typedef struct {
    GArray *branches; /* of WeftReplicaBranch */
    GArray *counts;   /* of guint: how many of those each request has */
} Batch;

struct WeftVisitQueue {
    const WeftStringPool *words;
    const GArray *known_nodes;
    Batch open;

    /* While there is a @helper, the rest of these are its alone. */
    GThread *helper;
    Batch full;
    GArray *translations; /* of WeftWord: for each of @words, its number in the results */
    GArray *nodes;
    WeftResultsWriter *out;
    WeftClusterWriter *writer;
};

static Batch
make_batch(void)
{
    return (Batch){g_array_new(FALSE, FALSE, sizeof(WeftReplicaBranch)), g_array_new(FALSE, FALSE, sizeof(guint))};
}

static void
clear_batch(Batch *self)
{
    g_array_unref(self->branches);
    g_array_unref(self->counts);
}

WeftVisitQueue *
weft_visit_queue_new(WeftResultsWriter *out, const WeftStringPool *words, const GArray *nodes)
{
    WeftVisitQueue *self = g_new(WeftVisitQueue, 1);

    *self = (WeftVisitQueue){words, nodes, make_batch(), .full = make_batch(), .out = out};
    self->translations = g_array_new(FALSE, FALSE, sizeof(WeftWord));
    self->nodes = g_array_new(FALSE, FALSE, sizeof(WeftNodeRecord));
    self->writer = weft_cluster_writer_new(out, self->nodes);
    return self;
}

static gboolean
pass_on(GError *failure, GError **error)
{
    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure == NULL;
}

static gboolean
await_helper(WeftVisitQueue *self, GError **error)
{
    return self->helper == NULL || pass_on(g_thread_join(g_steal_pointer(&self->helper)), error);
}

void
weft_visit_queue_free(WeftVisitQueue *self)
{
    await_helper(self, NULL);
    weft_cluster_writer_free(self->writer);
    clear_batch(&self->open);
    clear_batch(&self->full);
    g_array_unref(self->translations);
    g_array_unref(self->nodes);
    g_free(self);
}

void
weft_visit_queue_add(WeftVisitQueue *self, const WeftReplication *request)
{
    if (request->n_branches == 0)
        return;
    g_array_append_vals(self->open.branches, request->branches, request->n_branches);
    g_array_append_val(self->open.counts, request->n_branches);
}

static WeftWord
translate(const WeftVisitQueue *self, WeftWord word)
{
    return g_array_index(self->translations, WeftWord, word);
}

static void
adopt_new_words_and_nodes(WeftVisitQueue *self)
{
    weft_words_translate_new(self->translations, self->words, weft_results_writer_get_strings(self->out));
    while (self->nodes->len < self->known_nodes->len) {
        WeftNodeRecord node = g_array_index(self->known_nodes, WeftNodeRecord, self->nodes->len);

        node.name = translate(self, node.name);
        g_array_append_val(self->nodes, node);
    }
}

/* Returns the error, or NULL. */
static gpointer
write_batch(gpointer data)
{
    WeftVisitQueue *self = data;
    GError *error = NULL;

    for (guint i = 0, first = 0; i < self->full.counts->len; i++) {
        guint count = g_array_index(self->full.counts, guint, i);
        WeftReplicaBranch *branches = &g_array_index(self->full.branches, WeftReplicaBranch, first);

        for (WeftReplicaBranch *branch = branches; branch < branches + count; branch++) {
            branch->visit.operation = translate(self, branch->visit.operation);
            branch->costs.device = translate(self, branch->costs.device);
        }
        weft_cluster_writer_add(self->writer, branches, count);
        first += count;
    }
    g_array_set_size(self->full.branches, 0);
    g_array_set_size(self->full.counts, 0);
    weft_results_writer_flush(self->out, &error);
    return error;
}

gboolean
weft_visit_queue_send(WeftVisitQueue *self, GError **error)
{
    if (!await_helper(self, error))
        return FALSE;

    Batch empty = self->full;

    self->full = self->open;
    self->open = empty;
    adopt_new_words_and_nodes(self);
    self->helper = g_thread_try_new("visits", write_batch, self, NULL);
    return self->helper != NULL || pass_on(write_batch(self), error);
}

WeftClusterWriter *
weft_visit_queue_finish(WeftVisitQueue *self, GError **error)
{
    return weft_visit_queue_send(self, error) && await_helper(self, error) ? self->writer : NULL;
}

GArray *
weft_visit_queue_get_nodes(const WeftVisitQueue *self)
{
    return self->nodes;
}
