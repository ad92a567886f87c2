#include "cluster.h"

#include "answers.h"
#include "cache.h"
#include "node-kernels.h"
#include "step-queue.h"
#include "synchronization.h"
#include "units.h"
#include "visit-queue.h"

#include <glib/gi18n.h>

/* These are read twice: first only to learn which node each peer is. */
#define STEPS_TO_LEARN_FROM 100000

#define STEPS_FETCHED_AHEAD 16

enum {
    RECORDS_NODES,
    RECORDS_SILENCES,
    RECORDS_WARNINGS, /* numbers in the strings */
};

typedef struct {
    WeftRequestSink sink;
    const WeftExperiment *experiment;
    const WeftClusterScheme *scheme;
    GCancellable *cancellable;
    WeftResultsWriter *out;
    WeftStringPool *words; /* of the steps, the roster and the kernels */
    WeftRoster *roster;
    WeftReplication *request;
    WeftNodeKernels *kernels;
    WeftVisitQueue *queue;
    GPtrArray *warnings;
    WeftRange extent;
} Pass;

static void
learn_request(WeftRequestSink *sink, const WeftClusterStep *steps, guint n_steps)
{
    weft_replication_read(((Pass *)sink)->request, steps, n_steps);
}

static gboolean
has_lost_steps(const Pass *self, const WeftReplicaBranch *branch)
{
    guint64 n_events, n_packets;

    if (weft_experiment_get_losses(self->experiment)->len == 0 || (branch->visit.flags & WEFT_VISIT_IS_SEEN) == 0)
        return FALSE;
    weft_trace_count_losses(weft_experiment_get_trace(self->experiment, branch->worker.trace),
                            weft_visit_get_range(&branch->visit), &n_events, &n_packets);
    return n_events + n_packets > 0;
}

static void
write_request(WeftRequestSink *sink, const WeftClusterStep *steps, guint n_steps)
{
    Pass *self = (Pass *)sink;

    weft_replication_read(self->request, steps, n_steps);
    weft_replication_link(self->request);
    for (guint i = 0; i < self->request->n_branches; i++) {
        WeftReplicaBranch *branch = &self->request->branches[i];
        WeftVisit *visit = &branch->visit;

        visit->flags |= has_lost_steps(self, branch) ? WEFT_VISIT_IS_CUT : 0;
        if ((visit->flags & (WEFT_VISIT_IS_SEEN | WEFT_VISIT_HAS_REPLIED | WEFT_VISIT_IS_CUT)) == WEFT_VISIT_IS_SEEN &&
            !weft_visit_is_answered(visit))
            weft_roster_note_debt(self->roster, visit->node, visit->stay.end_ns);
        weft_node_kernels_measure(self->kernels, branch);
    }
    weft_visit_queue_add(self->queue, self->request);
}

static void
learn(Pass *self)
{
    g_autoptr(WeftStepReader) reader = weft_step_reader_new(self->experiment, self->scheme, self->words);
    g_autoptr(WeftOpenRequests) open = weft_open_requests_new(self->scheme, &self->sink);
    WeftClusterStep step;

    self->sink.take = learn_request;
    for (guint count = 0; count < STEPS_TO_LEARN_FROM && weft_step_reader_read(reader, &step, 1) > 0; count++) {
        step.node = weft_roster_enrol(self->roster, &step);
        if (step.kind != WEFT_STEP_PEER_DOWN)
            weft_open_requests_add(open, &step);
    }
    weft_open_requests_finish(open);
}

static void
warn_of_count(Pass *self, const char *text, guint64 count)
{
    g_autofree char *number = weft_format_count(count);

    if (count > 0)
        g_ptr_array_add(self->warnings, g_strconcat(text, " ", number, NULL));
}

static void
follow_batch(Pass *self, WeftOpenRequests *open, WeftClusterStep *steps, guint count)
{
    for (WeftClusterStep *step = steps; step < steps + count; step++) {
        /* Another core has written them. */
        __builtin_prefetch(step + MIN(steps + count - step, STEPS_FETCHED_AHEAD));
        weft_roster_watch(self->roster, step);
        if (step->kind != WEFT_STEP_PEER_DOWN)
            weft_open_requests_add(open, step);
    }
}

static gboolean
follow(Pass *self, GError **error)
{
    g_autoptr(WeftStepQueue) queue = weft_step_queue_new(self->experiment, self->scheme, self->words);
    g_autoptr(WeftOpenRequests) open = weft_open_requests_new(self->scheme, &self->sink);
    gboolean is_first = TRUE;
    guint count;

    self->sink.take = write_request;
    for (WeftClusterStep *steps; (steps = weft_step_queue_next(queue, &count)) != NULL; is_first = FALSE) {
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) ||
            !weft_visit_queue_send(self->queue, error))
            return FALSE;
        self->extent = (WeftRange){is_first ? steps[0].time_ns : self->extent.start_ns, steps[count - 1].time_ns + 1};
        follow_batch(self, open, steps, count);
    }
    warn_of_count(self, _("Requests that were cut short, because too many were open or one id had too many steps:"),
                  weft_open_requests_finish(open));
    return TRUE;
}

static void
warn_of_clocks(Pass *self, const GArray *nodes)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(self->experiment);
    gboolean has_several_hosts = FALSE, is_synchronized = synchronization != NULL && synchronization->is_applied;
    const WeftTrace *last = NULL;

    for (guint i = 0; i < nodes->len; i++) {
        guint32 number = g_array_index(nodes, WeftNodeRecord, i).trace;

        if (number == WEFT_UNTRACED)
            continue;

        const WeftTrace *trace = weft_experiment_get_trace(self->experiment, number);

        has_several_hosts |= last != NULL && trace->host != last->host;
        is_synchronized = is_synchronized && synchronization->clocks[trace->host].kind != WEFT_FIT_NONE;
        last = trace;
    }
    if (has_several_hosts && !is_synchronized)
        g_ptr_array_add(self->warnings, g_strdup(_("The nodes’ clocks are not synchronized, so times on different "
                                                   "nodes may not compare, and a copy may lose its request")));
}

static WeftResults *
finish(Pass *self, GError **error)
{
    WeftClusterWriter *writer = weft_visit_queue_finish(self->queue, error);

    if (writer == NULL)
        return NULL;

    GArray *nodes = weft_roster_get_nodes(self->roster);
    g_autoptr(GArray) silences = weft_roster_dup_silences(self->roster);
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(WeftWord));

    for (guint i = 0; i < silences->len; i++) {
        WeftSilence *silence = &g_array_index(silences, WeftSilence, i);

        if (g_cancellable_set_error_if_cancelled(self->cancellable, error))
            return NULL;
        weft_node_kernels_judge(self->kernels, &g_array_index(nodes, WeftNodeRecord, silence->node),
                                self->scheme->silence_ns, silence);
    }
    if (weft_string_pool_get_count(self->words) >= WEFT_MAX_WORDS)
        g_ptr_array_add(self->warnings, g_strdup(_("The fields for the operation, the peer and the node have too many "
                                                   "values; the later ones were not read")));
    warn_of_clocks(self, nodes);
    weft_node_kernels_add_warnings(self->kernels, nodes, self->warnings);
    warn_of_count(self, _("Requests that are in the tables but not in the timeline, whose rows were full:"),
                  weft_cluster_writer_finish(writer, silences, self->extent));
    for (guint i = 0; i < self->warnings->len; i++) {
        const char *text = self->warnings->pdata[i];
        WeftWord word = weft_string_pool_add(weft_results_writer_get_strings(self->out), text, strlen(text));

        g_array_append_val(texts, word);
    }
    weft_results_writer_set_array(self->out, RECORDS_NODES, weft_visit_queue_get_nodes(self->queue));
    weft_results_writer_set_array(self->out, RECORDS_SILENCES, silences);
    weft_results_writer_set_array(self->out, RECORDS_WARNINGS, texts);
    return weft_results_writer_finish(self->out, error);
}

/* The results grow with the trace, so they go to a file, which is never given a name. */
static WeftResults *
work_out(const WeftExperiment *experiment, const WeftClusterScheme *scheme, GCancellable *cancellable, GError **error)
{
    static const WeftSchema schema = {weft_cluster_types, WEFT_N_CLUSTER_TYPES};
    g_autoptr(WeftCache) cache = weft_cache_new(error);
    g_autoptr(WeftCacheDraft) draft = cache != NULL ? weft_cache_new_draft(cache, error) : NULL;

    if (draft == NULL)
        return NULL;

    g_autoptr(WeftBlockWriter) file = weft_block_writer_new(draft->fd, draft->folder);
    g_autoptr(WeftResultsWriter) out = weft_results_writer_new(file, &schema);
    g_autoptr(WeftStringPool) words = weft_string_pool_new();
    g_autoptr(WeftRoster) roster = weft_roster_new(words, scheme->silence_ns);
    g_autoptr(WeftNodeKernels) kernels = weft_node_kernels_new(experiment, words);
    g_autoptr(WeftVisitQueue) queue = weft_visit_queue_new(out, words, weft_roster_get_nodes(roster));
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autofree WeftReplication *request = g_new(WeftReplication, 1);
    Pass pass = {{NULL}, experiment, scheme, cancellable, out, words, roster, request, kernels, queue, warnings};

    request->scheme = scheme;
    request->roster = roster;
    learn(&pass);
    return follow(&pass, error) ? finish(&pass, error) : NULL;
}

WeftCluster *
weft_cluster_new(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftClusterScheme) scheme = weft_cluster_scheme_new(output, experiment, error);
    WeftAnswers *answers = weft_experiment_get_answers(experiment);
    WeftResults *results = scheme != NULL ? weft_answers_dup(answers, scheme->question) : NULL;
    gsize size;

    if (scheme != NULL && results == NULL) {
        results = work_out(experiment, scheme, output->cancellable, error);
        if (results != NULL)
            weft_answers_keep(answers, scheme->question, results);
    }
    if (results == NULL)
        return NULL;

    WeftCluster *self = g_atomic_rc_box_new(WeftCluster);

    *self = (WeftCluster){weft_experiment_ref(experiment), g_steal_pointer(&scheme), results,
                          weft_results_get_list(results, WEFT_CLUSTER_VISITS, sizeof(WeftVisit)),
                          weft_results_get_list(results, WEFT_CLUSTER_COSTS, sizeof(WeftVisitCosts))};
    self->nodes = (const WeftNodeRecord *)weft_results_get_records(results, RECORDS_NODES, &size);
    self->n_nodes = (guint)(size / sizeof *self->nodes);
    self->silences = (const WeftSilence *)weft_results_get_records(results, RECORDS_SILENCES, &size);
    self->n_silences = (guint)(size / sizeof *self->silences);
    return self;
}

WeftCluster *
weft_cluster_ref(WeftCluster *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
clear(gpointer data)
{
    WeftCluster *self = data;

    weft_results_unref(self->results);
    weft_cluster_scheme_free(self->scheme);
    weft_experiment_unref(self->experiment);
}

void
weft_cluster_unref(WeftCluster *self)
{
    g_atomic_rc_box_release_full(self, clear);
}

void
weft_cluster_append_id(const WeftCluster *self, guint64 id, GString *out)
{
    if (self->scheme->has_plain_ids)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, (gint64)id);
    else
        weft_step_append_id(self->experiment, self->scheme, id, out);
}

typedef struct {
    WeftSegmentSpeller base;
    WeftCluster *cluster;
} Speller;

static void
spell_id(const WeftSegmentSpeller *self, G_GNUC_UNUSED guint part, gint64 value, GString *out)
{
    weft_cluster_append_id(((const Speller *)self)->cluster, (guint64)value, out);
}

static void
clear_speller(gpointer self)
{
    weft_cluster_unref(((Speller *)self)->cluster);
}

WeftSegmentSet *
weft_cluster_dup_segments(WeftCluster *self, gboolean has_row_keys)
{
    WeftSegmentSet *set = weft_segment_set_new();

    set->fields = weft_cluster_get_fields(self == NULL || self->scheme->has_plain_ids, &set->n_fields);
    if (self == NULL)
        return set;
    weft_segment_set_add(set, self->results, "");
    if (!self->scheme->has_plain_ids) {
        Speller speller = {{WEFT_CLUSTER_ID_FIELD, spell_id, clear_speller}, weft_cluster_ref(self)};

        set->speller = g_atomic_rc_box_dup(sizeof speller, &speller.base);
    }
    if (has_row_keys) {
        WeftRecordList keys = weft_results_get_list(self->results, WEFT_CLUSTER_ROW_KEYS, sizeof(guint64));

        set->row_keys = g_array_sized_new(FALSE, FALSE, sizeof(guint64), set->n_rows);
        for (guint64 i = 0; i < keys.count; i += WEFT_RECORDS_PER_BLOCK)
            g_array_append_vals(set->row_keys, weft_record_list_get(&keys, i),
                                (guint)MIN(keys.count - i, WEFT_RECORDS_PER_BLOCK));
    }
    return set;
}

void
weft_cluster_add_warnings(const WeftCluster *self, GPtrArray *warnings)
{
    gsize size;
    const WeftWord *texts = (const WeftWord *)weft_results_get_records(self->results, RECORDS_WARNINGS, &size);

    for (guint i = 0; i < self->scheme->warnings->len; i++)
        g_ptr_array_add(warnings, g_strdup(self->scheme->warnings->pdata[i]));
    for (gsize i = 0; i < size / sizeof *texts; i++)
        g_ptr_array_add(warnings, g_strdup(weft_cluster_get_word(self, texts[i])));
}

/* So that "node2" comes before "node10". */
static int
compare_nodes(gconstpointer one, gconstpointer other, gpointer self)
{
    const char *a = weft_cluster_get_node_name(self, *(const guint32 *)one);
    const char *b = weft_cluster_get_node_name(self, *(const guint32 *)other);

    return strverscmp(a, b);
}

GArray *
weft_cluster_dup_node_order(const WeftCluster *self)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 node = WEFT_CLIENTS + 1; node < self->n_nodes; node++)
        g_array_append_val(order, node);
    g_array_sort_with_data(order, compare_nodes, (gpointer)self);
    return order;
}
