#include "node-figures.h"

#include "disks/disk-results.h"
#include "ladder.h"
#include "time-search.h"

/* A node is slow at something if its median is this many times its peers', of at least that many visits. */
#define SLOW_FACTOR 3
#define MIN_VISITS 5

#define N_BINS ((64 - WEFT_LADDER_KEY_BITS) << WEFT_LADDER_KEY_BITS)

/* Durations, in bins that widen with them. */
typedef struct {
    guint64 count;
    gint64 longest_ns;
    const WeftVisit *slowest;
    struct {
        guint64 count;
        gint64 last_ns;
    } bins[N_BINS];
} Spread;

typedef struct {
    Spread *spreads[WEFT_N_MEASURES]; /* NULL while empty */
} Spreads;

static void
add_duration(Spreads *self, WeftMeasure measure, gint64 duration_ns, const WeftVisit *visit)
{
    guint bin = weft_ladder_key(duration_ns);

    if (self->spreads[measure] == NULL)
        self->spreads[measure] = g_new0(Spread, 1);

    Spread *spread = self->spreads[measure];

    spread->count++;
    spread->bins[bin].count++;
    spread->bins[bin].last_ns = duration_ns;
    if (duration_ns >= spread->longest_ns) {
        spread->longest_ns = duration_ns;
        spread->slowest = visit;
    }
}

/* By nearest rank. */
static gint64
find_percentile(const Spread *self, guint percent)
{
    guint64 count = 0;

    for (guint bin = 0; self != NULL && bin < N_BINS; bin++) {
        count += self->bins[bin].count;
        if (count * 100 >= self->count * percent)
            return self->bins[bin].last_ns;
    }
    return WEFT_NO_FIGURE;
}

static void
add_visit(WeftNodeFigures *self, Spreads *spreads, const WeftCluster *cluster, const WeftVisit *visit)
{
    gboolean is_copy = (visit->flags & WEFT_VISIT_IS_COPY) != 0;
    gboolean has_committed = (visit->flags & WEFT_VISIT_HAS_COMMITTED) != 0;
    gint64 parts_ns[WEFT_N_PARTS];

    self->n_requests += !is_copy;
    self->n_copies += is_copy != FALSE;
    self->n_commits += has_committed != FALSE;
    self->n_unanswered += !weft_visit_is_answered(visit);
    self->n_races += (visit->flags & WEFT_VISIT_HAS_RIVALS) != 0;
    self->n_lost_races += (visit->flags & WEFT_VISIT_IS_STRAGGLER) != 0;
    self->gap_ns += MIN(visit->gap_ns, G_MAXINT64 - self->gap_ns);
    if (!is_copy && has_committed)
        self->stored_bytes += MIN(visit->size, G_MAXINT64 - self->stored_bytes);
    if ((visit->flags & (WEFT_VISIT_HAS_REPLIED | WEFT_VISIT_HAS_FAILED | WEFT_VISIT_IS_CUT)) != WEFT_VISIT_HAS_REPLIED)
        return;
    weft_visit_split(visit, parts_ns);
    add_duration(spreads, WEFT_MEASURE_QUEUE, parts_ns[WEFT_PART_QUEUE], visit);
    add_duration(spreads, WEFT_MEASURE_WORK, parts_ns[WEFT_PART_OTHER], visit);
    add_duration(spreads, WEFT_MEASURE_TOTAL,
                 weft_range_length(weft_visit_get_range(visit)) - parts_ns[WEFT_PART_REPLICAS], visit);
    if (is_copy && visit->sent_ns != WEFT_NO_MOMENT)
        add_duration(spreads, WEFT_MEASURE_NETWORK, parts_ns[WEFT_PART_NETWORK], visit);
    if (weft_range_is_empty(visit->commit))
        return;
    add_duration(spreads, WEFT_MEASURE_DISK, parts_ns[WEFT_PART_DISK], visit);
    self->commit_ns += MIN(parts_ns[WEFT_PART_DISK], G_MAXINT64 - self->commit_ns);
    self->preempted_ns += MIN(weft_cluster_get_costs(cluster, visit).preempted_ns, G_MAXINT64 - self->preempted_ns);
}

static void
add_disk(WeftNodeFigures *self, Spreads *spreads, const WeftCluster *cluster, const WeftNodeRecord *node,
         WeftRange range)
{
    WeftDiskResults disks =
        weft_disk_results_of(cluster->experiment, weft_experiment_get_trace(cluster->experiment, node->trace)->host);
    const char *device = weft_cluster_get_word(cluster, node->device);
    guint64 end = weft_disk_results_count_before(&disks, range.end_ns);

    self->written_bytes = 0;
    for (guint64 row = weft_disk_results_count_before(&disks, range.start_ns); row < end; row++) {
        WeftDiskRequest request = weft_disk_results_get_request(&disks, row);

        if (!g_str_equal(request.device, device) || request.issue_ns >= request.range.end_ns)
            continue;
        add_duration(spreads, WEFT_MEASURE_SERVICE, request.range.end_ns - request.issue_ns, NULL);
        self->written_bytes += g_str_equal(request.operation, "write") ? request.n_bytes : 0;
    }
}

static gboolean
is_telling(const Spreads *self, WeftMeasure measure)
{
    return self->spreads[measure] != NULL && self->spreads[measure]->count >= MIN_VISITS;
}

/* The lower median of the others, so that two slow nodes of three do not excuse each other. */
static void
compare_with_peers(WeftNodeFigures *figures, const Spreads *spreads, guint n_nodes, WeftMeasure measure)
{
    g_autoptr(GArray) medians = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint node = WEFT_CLIENTS + 1; node < n_nodes; node++) {
        if (is_telling(&spreads[node], measure))
            g_array_append_val(medians, figures[node].medians_ns[measure]);
    }
    g_array_sort(medians, weft_compare_times);
    for (guint node = WEFT_CLIENTS + 1; node < n_nodes; node++) {
        figures[node].usual_ns[measure] = WEFT_NO_FIGURE;
        if (!is_telling(&spreads[node], measure) || medians->len < 2)
            continue;

        const gint64 *middle = &g_array_index(medians, gint64, (medians->len - 2) / 2);

        figures[node].usual_ns[measure] = middle[figures[node].medians_ns[measure] <= *middle];
    }
}

/* What would not add half to a usual visit is no flaw, whatever the ratio. Measures are tried in order, since a slow
 * disk also fills the queue. */
static void
find_flaw(WeftNodeFigures *self, const Spreads *spreads)
{
    for (self->flaw = 0; self->flaw < WEFT_MEASURE_TOTAL; self->flaw++) {
        gint64 own_ns = self->medians_ns[self->flaw], usual_ns = self->usual_ns[self->flaw];

        if (usual_ns != WEFT_NO_FIGURE && own_ns / SLOW_FACTOR > usual_ns &&
            own_ns - usual_ns > self->usual_ns[WEFT_MEASURE_TOTAL] / 2) {
            self->slowest = spreads->spreads[self->flaw]->slowest;
            return;
        }
    }
    self->flaw = WEFT_N_MEASURES;
}

static void
add_silences(WeftNodeFigures *figures, const WeftCluster *cluster, WeftRange range)
{
    for (const WeftSilence *each = cluster->silences; each < cluster->silences + cluster->n_silences; each++) {
        const WeftSilence **gravest = &figures[each->node].silence;

        if (weft_range_overlaps(weft_silence_get_outage(each), range) &&
            (*gravest == NULL || each->state > (*gravest)->state))
            *gravest = each;
    }
}

WeftNodeFigures *
weft_cluster_measure_nodes(const WeftCluster *cluster, WeftRange range, GCancellable *cancellable)
{
    WeftNodeFigures *figures = g_new0(WeftNodeFigures, cluster->n_nodes);
    g_autofree Spreads *spreads = g_new0(Spreads, cluster->n_nodes);

    for (guint64 i = 0; i < cluster->visits.count && !g_cancellable_is_cancelled(cancellable); i++) {
        const WeftVisit *visit = weft_cluster_get_visit(cluster, i);

        if (visit->node != WEFT_CLIENTS && weft_segment_overlaps(weft_visit_get_range(visit), range))
            add_visit(&figures[visit->node], &spreads[visit->node], cluster, visit);
    }
    for (guint node = WEFT_CLIENTS + 1; node < cluster->n_nodes; node++) {
        figures[node].written_bytes = WEFT_NO_FIGURE;
        if (cluster->nodes[node].device != 0)
            add_disk(&figures[node], &spreads[node], cluster, &cluster->nodes[node], range);
        for (WeftMeasure measure = 0; measure < WEFT_N_MEASURES; measure++)
            figures[node].medians_ns[measure] = find_percentile(spreads[node].spreads[measure], 50);
        figures[node].p99_disk_ns = find_percentile(spreads[node].spreads[WEFT_MEASURE_DISK], 99);
    }
    for (WeftMeasure measure = 0; measure < WEFT_N_MEASURES; measure++)
        compare_with_peers(figures, spreads, cluster->n_nodes, measure);
    for (guint node = WEFT_CLIENTS + 1; node < cluster->n_nodes; node++) {
        find_flaw(&figures[node], &spreads[node]);
        for (WeftMeasure measure = 0; measure < WEFT_N_MEASURES; measure++)
            g_free(spreads[node].spreads[measure]);
    }
    if (cluster->n_silences > 0)
        add_silences(figures, cluster, range);
    return figures;
}

const char *
weft_node_figures_get_cause(const WeftNodeFigures *self)
{
    static const char *const causes[WEFT_N_MEASURES + 1] = {"disk", "queue", "network", "work"};

    return self->flaw == WEFT_MEASURE_DISK && self->preempted_ns > self->commit_ns / 2 ? "cpu" : causes[self->flaw];
}
