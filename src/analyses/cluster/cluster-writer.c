#include "cluster-writer.h"

#include "history-writer.h"
#include "segments-writer.h"

#include <glib/gi18n.h>

enum {
    REQUEST,
    NODE,
    OUTCOME,
    MOSTLY,
    PARTS,
    STRAGGLER = PARTS + WEFT_N_PARTS,
    GAP,
    REPLICA_NETWORK,
    REPLICA_QUEUE,
    REPLICA_DISK,
    INCOMPLETE,
    N_FIELDS
};

#define FIELDS(id_kind)                                                                                                \
    {                                                                                                                  \
        {WEFT_CLUSTER_ID_FIELD, N_("Request"), id_kind}, {"node", N_("Node"), WEFT_COLUMN_TEXT},                       \
            {"outcome", N_("Outcome"), WEFT_COLUMN_TEXT}, {"mostly", N_("Mostly"), WEFT_COLUMN_TEXT},                  \
            {"network_ns", N_("Network"), WEFT_COLUMN_DURATION}, {"queue_ns", N_("Queue"), WEFT_COLUMN_DURATION},      \
            {"disk_ns", N_("Disk"), WEFT_COLUMN_DURATION}, {"replicas_ns", N_("Replicas"), WEFT_COLUMN_DURATION},      \
            {"other_ns", N_("Other"), WEFT_COLUMN_DURATION}, {"straggler", N_("Straggler"), WEFT_COLUMN_TEXT},         \
            {"straggler_gap_ns", N_("Its Gap"), WEFT_COLUMN_DURATION},                                                 \
            {"replica_network_ns", N_("Its Network"), WEFT_COLUMN_DURATION},                                           \
            {"replica_queue_ns", N_("Its Queue"), WEFT_COLUMN_DURATION},                                               \
            {"replica_disk_ns", N_("Its Disk"), WEFT_COLUMN_DURATION},                                                 \
            {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},                                                     \
    }

static const WeftTableColumn fields[][N_FIELDS] = {FIELDS(WEFT_COLUMN_TEXT), FIELDS(WEFT_COLUMN_ID)};

typedef struct {
    gint64 ends_ns[WEFT_MAX_NODE_LANES];
} Lanes;

struct WeftClusterWriter {
    WeftResultsWriter *out;
    WeftHistoryWriter *history;
    WeftSegmentsWriter *segments;
    GArray *nodes;
    GArray *lanes; /* one a node */
    guint64 n_visits;
    guint64 n_undrawn;
    guint32 n_costs;
    WeftWord part_names[WEFT_N_PARTS];
    WeftWord done;
    WeftWord unnamed;
};

const WeftTableColumn *
weft_cluster_get_fields(gboolean has_plain_ids, guint *n_fields)
{
    *n_fields = N_FIELDS;
    return fields[has_plain_ids];
}

static WeftWord
intern(const WeftClusterWriter *self, const char *text)
{
    return weft_string_pool_add(weft_results_writer_get_strings(self->out), text, strlen(text));
}

WeftClusterWriter *
weft_cluster_writer_new(WeftResultsWriter *out, GArray *nodes)
{
    WeftClusterWriter *self = g_new(WeftClusterWriter, 1);

    *self = (WeftClusterWriter){out, weft_results_writer_get_history(out), weft_results_writer_get_segments(out), nodes,
                                g_array_new(FALSE, TRUE, sizeof(Lanes))};
    for (guint i = 0; i < N_FIELDS; i++)
        weft_segments_writer_add_field(self->segments, fields[0][i].name);
    for (WeftLatencyPart part = 0; part < WEFT_N_PARTS; part++)
        self->part_names[part] = intern(self, weft_latency_parts[part]);
    self->done = intern(self, "done");
    self->unnamed = intern(self, "request");
    return self;
}

void
weft_cluster_writer_free(WeftClusterWriter *self)
{
    g_array_unref(self->lanes);
    g_free(self);
}

static WeftNodeRecord *
get_node(const WeftClusterWriter *self, guint32 node)
{
    return &g_array_index(self->nodes, WeftNodeRecord, node);
}

/* The first that is free for all of @range, which is not empty. */
static guint8
take_lane(WeftClusterWriter *self, guint32 number, WeftRange range)
{
    WeftNodeRecord *node = get_node(self, number);
    gint64 *ends_ns = g_array_index(self->lanes, Lanes, number).ends_ns;
    guint8 lane = 0;

    while (lane < node->n_lanes && ends_ns[lane] > range.start_ns)
        lane++;
    if (lane == WEFT_NO_LANE) {
        self->n_undrawn++;
        return lane;
    }
    if (lane == node->n_lanes)
        node->lanes[node->n_lanes++] =
            weft_history_writer_add(self->history, WEFT_ATTRIBUTE_ROOT, "lane", WEFT_CLUSTER_TYPE_LANE);
    ends_ns[lane] = range.end_ns;
    return lane;
}

static WeftRange
widen(WeftRange range)
{
    return (WeftRange){range.start_ns, MAX(range.end_ns, range.start_ns + 1)};
}

static void
draw_call(WeftClusterWriter *self, WeftVisit *visit, guint64 detail)
{
    WeftRange range = widen(weft_visit_get_range(visit));

    visit->caller_lane = take_lane(self, WEFT_CLIENTS, range);
    if (visit->caller_lane == WEFT_NO_LANE)
        return;

    WeftAttribute lane = get_node(self, WEFT_CLIENTS)->lanes[visit->caller_lane];
    WeftDoing doing = (visit->flags & WEFT_VISIT_HAS_FAILED) != 0 ? WEFT_DOING_IN_VAIN : WEFT_DOING_REQUEST;

    weft_history_writer_set(self->history, lane, range.start_ns, weft_state_value(doing, detail));
    weft_history_writer_set(self->history, lane, range.end_ns, WEFT_STATE_NONE);
}

static void
draw_stay(WeftClusterWriter *self, WeftVisit *visit, guint64 detail)
{
    WeftRange range = widen(visit->stay);

    visit->lane = take_lane(self, visit->node, range);
    if (visit->lane == WEFT_NO_LANE)
        return;

    WeftAttribute lane = get_node(self, visit->node)->lanes[visit->lane];
    WeftInterval commit = {visit->commit, WEFT_DOING_COMMIT}, wait = {visit->wait, WEFT_DOING_WAIT};
    gboolean waits_first = wait.range.start_ns < commit.range.start_ns;
    const WeftInterval phases[] = {
        {{range.start_ns, visit->dequeued_ns}, WEFT_DOING_QUEUED},
        waits_first ? wait : commit,
        waits_first ? commit : wait,
    };
    gint64 now_ns = range.start_ns;

    for (gsize i = 0; i < G_N_ELEMENTS(phases); i++) {
        if (weft_range_is_empty(phases[i].range))
            continue;
        if (now_ns < phases[i].range.start_ns)
            weft_history_writer_set(self->history, lane, now_ns, weft_state_value(WEFT_DOING_WORK, detail));
        weft_history_writer_set(self->history, lane, phases[i].range.start_ns,
                                weft_state_value((guint)phases[i].value, detail));
        now_ns = phases[i].range.end_ns;
    }
    if (now_ns < range.end_ns)
        weft_history_writer_set(self->history, lane, now_ns, weft_state_value(WEFT_DOING_WORK, detail));
    weft_history_writer_set(self->history, lane, range.end_ns, WEFT_STATE_NONE);
}

static gint64
measure_overlap(WeftRange a, WeftRange b)
{
    return weft_range_length(weft_range_intersect(a, b));
}

/* What the straggler, and in a chain its own, did while the request waited. */
static void
add_straggler(const WeftClusterWriter *self, const WeftReplicaBranch *branches, const WeftReplicaBranch *branch,
              WeftDatum *values)
{
    WeftRange wait = branch->visit.wait;
    gint64 network_ns = 0, queue_ns = 0, disk_ns = 0;

    values[GAP] = weft_datum_long(branches[branch->straggler].visit.gap_ns);
    while (branch->straggler != WEFT_NO_BRANCH && &branches[branch->straggler] != branch) {
        branch = &branches[branch->straggler];

        const WeftVisit *copy = &branch->visit;
        WeftRange whole = weft_range_intersect(wait, weft_visit_get_range(copy));

        if ((copy->flags & WEFT_VISIT_IS_SEEN) != 0)
            network_ns += weft_range_length(whole) - measure_overlap(whole, copy->stay);
        queue_ns += measure_overlap(wait, (WeftRange){copy->stay.start_ns, copy->dequeued_ns});
        disk_ns += measure_overlap(wait, copy->commit);
        wait = weft_range_intersect(wait, copy->wait);
    }
    if (branch->visit.node != WEFT_CLIENTS)
        values[STRAGGLER] = weft_datum_string(get_node(self, branch->visit.node)->name);
    values[REPLICA_NETWORK] = weft_datum_long(network_ns);
    values[REPLICA_QUEUE] = weft_datum_long(queue_ns);
    values[REPLICA_DISK] = weft_datum_long(disk_ns);
}

static void
write_segment(WeftClusterWriter *self, const WeftReplicaBranch *branches, const WeftReplicaBranch *branch)
{
    const WeftVisit *visit = &branch->visit;
    gboolean is_answered = weft_visit_is_answered(visit);
    gboolean has_end = visit->sent_ns != WEFT_NO_MOMENT ? visit->answered_ns != WEFT_NO_MOMENT : is_answered;
    guint64 row_key = visit->sent_ns != WEFT_NO_MOMENT ? weft_node_get_row_key(WEFT_CLIENTS, visit->caller_lane)
                                                       : weft_visit_get_row_key(visit);
    WeftDatum values[N_FIELDS] = {
        [REQUEST] = weft_datum_long((gint64)visit->id),
        [NODE] = visit->node != WEFT_CLIENTS ? weft_datum_string(get_node(self, visit->node)->name) : weft_datum_null(),
        [OUTCOME] = weft_datum_string(is_answered ? self->done : intern(self, weft_visit_get_outcome(visit))),
        [INCOMPLETE] = weft_datum_int(!has_end || (visit->flags & WEFT_VISIT_IS_CUT) != 0),
    };
    gint64 parts_ns[WEFT_N_PARTS];
    WeftLatencyPart largest = 0;

    weft_visit_split(visit, parts_ns);
    for (WeftLatencyPart part = 0; part < WEFT_N_PARTS; part++) {
        values[PARTS + part] = weft_datum_long(parts_ns[part]);
        largest = parts_ns[part] > parts_ns[largest] ? part : largest;
    }
    if (is_answered)
        values[MOSTLY] = weft_datum_string(self->part_names[largest]);
    if (branch->straggler != WEFT_NO_BRANCH)
        add_straggler(self, branches, branch, values);
    weft_segments_writer_add(self->segments, weft_visit_get_range(visit),
                             visit->operation != 0 ? visit->operation : self->unnamed);
    for (guint i = 0; i < N_FIELDS; i++)
        weft_segments_writer_set(self->segments, i, values[i]);
    weft_results_writer_append(self->out, WEFT_CLUSTER_ROW_KEYS, &row_key, sizeof row_key);
}

static void
write_costs(WeftClusterWriter *self, WeftReplicaBranch *branch)
{
    weft_results_writer_append(self->out, WEFT_CLUSTER_COSTS, &branch->costs, sizeof branch->costs);
    branch->visit.costs = ++self->n_costs;
    if (branch->costs.device != 0)
        get_node(self, branch->visit.node)->device = branch->costs.device;
}

void
weft_cluster_writer_add(WeftClusterWriter *self, WeftReplicaBranch *branches, guint n_branches)
{
    if (self->lanes->len < self->nodes->len)
        g_array_set_size(self->lanes, self->nodes->len);
    for (guint i = 0; i < n_branches; i++) {
        WeftVisit *visit = &branches[i].visit;

        visit->lane = visit->caller_lane = WEFT_NO_LANE;
        if ((visit->flags & WEFT_VISIT_IS_SEEN) != 0)
            draw_stay(self, visit, self->n_visits + i + 1);
        if ((visit->flags & WEFT_VISIT_IS_COPY) == 0 && visit->sent_ns != WEFT_NO_MOMENT)
            draw_call(self, visit, self->n_visits + i + 1);
        if ((visit->flags & (WEFT_VISIT_HAS_STATES | WEFT_VISIT_HAS_DISK | WEFT_VISIT_HAS_WIRE)) != 0)
            write_costs(self, &branches[i]);
    }
    for (WeftReplicaBranch *branch = branches; branch < branches + n_branches; branch++) {
        if (branch->parent != WEFT_NO_BRANCH)
            branch->visit.caller_lane = branches[branch->parent].visit.lane;
        else
            write_segment(self, branches, branch);
        weft_results_writer_append(self->out, WEFT_CLUSTER_VISITS, &branch->visit, sizeof branch->visit);
    }
    self->n_visits += n_branches;
}

static void
draw_health(WeftClusterWriter *self, const GArray *silences, WeftRange extent)
{
    for (guint32 i = WEFT_CLIENTS + 1; i < self->nodes->len; i++) {
        WeftNodeRecord *node = get_node(self, i);

        node->health = weft_history_writer_add(self->history, WEFT_ATTRIBUTE_ROOT, "health", WEFT_CLUSTER_TYPE_HEALTH);
        weft_history_writer_set(self->history, node->health, extent.start_ns, WEFT_NODE_IS_UP);
    }
    for (guint i = 0; i < silences->len; i++) {
        const WeftSilence *silence = &g_array_index(silences, WeftSilence, i);
        WeftAttribute health = get_node(self, silence->node)->health;

        weft_history_writer_set(self->history, health, silence->failed_ns, weft_state_value(silence->state, i + 1));
        if (silence->is_over)
            weft_history_writer_set(self->history, health, silence->range.end_ns, WEFT_NODE_IS_UP);
    }
}

guint64
weft_cluster_writer_finish(WeftClusterWriter *self, const GArray *silences, WeftRange extent)
{
    draw_health(self, silences, extent);
    for (guint32 i = 0; i < self->nodes->len; i++) {
        const WeftNodeRecord *node = get_node(self, i);

        if (i != WEFT_CLIENTS)
            weft_history_writer_close(self->history, node->health, extent.end_ns);
        for (guint lane = 0; lane < node->n_lanes; lane++)
            weft_history_writer_close(self->history, node->lanes[lane],
                                      g_array_index(self->lanes, Lanes, i).ends_ns[lane]);
    }
    return self->n_undrawn;
}
