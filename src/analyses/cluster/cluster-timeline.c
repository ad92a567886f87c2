/* Each node and the clients, with a lane for each request that they have at one time. */
#include "cluster-findings.h"
#include "cluster-outputs.h"
#include "disks/disk-results.h"
#include "node-figures.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define DISK_LANE (WEFT_NO_LANE + 1)
#define MAX_ARROWS 250 /* more would bury the states */
#define BUSY_DISK ((WeftSwatch){0x7d8fa6, WEFT_OPAQUE})

typedef struct {
    WeftTimeline base;
    WeftCluster *cluster; /* NULL if it was cancelled */
    guint *node_rows;
    GMutex lock; /* for the captions */
    GStringChunk *captions;
} ClusterTimeline;

static guint
get_lane(const WeftRow *row)
{
    return row->key & G_MAXUINT8;
}

/* NULL outside a lane's visits. */
static const WeftVisit *
find_visit(const ClusterTimeline *self, const WeftRow *row, WeftInterval interval)
{
    guint64 detail = weft_detail_of(interval.value);

    return get_lane(row) < WEFT_NO_LANE && detail > 0 ? weft_cluster_get_visit(self->cluster, detail - 1) : NULL;
}

static char *
name_visit(const WeftCluster *cluster, const WeftVisit *visit)
{
    GString *name = g_string_new(weft_cluster_get_word(cluster, visit->operation));

    weft_cluster_append_id(cluster, visit->id, g_string_append(name, name->len > 0 ? " " : ""));
    return g_string_free(name, FALSE);
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    ClusterTimeline *self = (ClusterTimeline *)timeline;
    const WeftVisit *visit = find_visit(self, row, interval);

    if (visit == NULL)
        return (WeftCaption){weft_detail_of(interval.value) > 0 ? _(weft_row_get_state(row, interval.value)->label)
                                                                : ""};

    g_autofree char *name = name_visit(self->cluster, visit);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    return (WeftCaption){g_string_chunk_insert_const(self->captions, name),
                         g_str_hash(weft_cluster_get_word(self->cluster, visit->operation))};
}

static WeftSwatch
get_swatch(G_GNUC_UNUSED const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row, WeftInterval interval)
{
    return weft_state_of(interval.value) > WEFT_DEPTH_EMPTY ? BUSY_DISK : (WeftSwatch){0};
}

static char *
dup_label(G_GNUC_UNUSED const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row, WeftInterval interval)
{
    return g_strdup(weft_state_of(interval.value) > WEFT_DEPTH_EMPTY ? _("Disk busy") : _("Idle"));
}

/* Takes @text, which may be NULL. */
static void
add_text(GArray *facts, const char *title, char *text)
{
    if (text != NULL)
        weft_facts_add(facts, (WeftFact){title, weft_text_dup_printable(text)});
    g_free(text);
}

static void
add_duration(GArray *facts, const char *title, gint64 duration_ns)
{
    if (duration_ns > 0)
        weft_facts_add(facts, (WeftFact){title, weft_format_duration(duration_ns)});
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    static const char *const titles[WEFT_N_PARTS] = {N_("Network"), N_("Queue"), N_("Disk"), N_("Replicas"),
                                                     N_("Other")};
    const ClusterTimeline *self = (const ClusterTimeline *)timeline;
    const WeftCluster *cluster = self->cluster;
    const WeftVisit *visit = find_visit(self, row, interval);
    gint64 parts_ns[WEFT_N_PARTS];

    if (get_lane(row) == WEFT_NO_LANE && weft_detail_of(interval.value) > 0)
        add_text(facts, _("Finding"),
                 weft_cluster_describe_silence(cluster, &cluster->silences[weft_detail_of(interval.value) - 1]));
    if (visit == NULL)
        return;
    weft_visit_split(visit, parts_ns);
    add_text(facts, _("Request"), name_visit(cluster, visit));
    add_text(facts, _("Node"), g_strdup(weft_cluster_get_node_name(cluster, visit->node)));
    add_text(facts, _("From"), g_strdup(weft_cluster_get_node_name(cluster, visit->caller)));
    add_text(facts, _("Outcome"), g_strdup(weft_visit_get_outcome(visit)));
    for (WeftLatencyPart part = 0; part < WEFT_N_PARTS; part++)
        add_duration(facts, _(titles[part]), parts_ns[part]);
    add_duration(facts, _("Straggled by"), visit->gap_ns);
    add_duration(facts, _("Preempted"), weft_cluster_get_costs(self->cluster, visit).preempted_ns);
    if ((visit->flags & WEFT_VISIT_HAS_DISK) != 0)
        add_duration(facts, _("Disk Service"), weft_cluster_get_costs(self->cluster, visit).disk_service_ns);
}

static guint
find_row(const ClusterTimeline *self, guint32 node, guint lane)
{
    return self->node_rows[node] + (lane != WEFT_NO_LANE ? 1 + lane : 0);
}

static void
add_message(GArray *arrows, guint from, guint to, WeftRange flight)
{
    g_array_append_vals(arrows, &(WeftArrow){flight.start_ns, from, to, WEFT_ARROW_PACKET, weft_range_length(flight)},
                        1);
}

static void
add_messages(const ClusterTimeline *self, const WeftVisit *visit, GArray *arrows)
{
    if (visit->caller_lane == WEFT_NO_LANE)
        return;

    guint caller = find_row(self, visit->caller, visit->caller_lane), own = find_row(self, visit->node, visit->lane);

    add_message(arrows, caller, own, (WeftRange){weft_visit_get_range(visit).start_ns, visit->stay.start_ns});
    if ((visit->flags & (WEFT_VISIT_HAS_REPLIED | WEFT_VISIT_HAS_FAILED)) == WEFT_VISIT_HAS_REPLIED)
        add_message(arrows, own, caller, (WeftRange){visit->stay.end_ns, MAX(visit->answered_ns, visit->stay.end_ns)});
}

static void
add_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, G_GNUC_UNUSED WeftThreadId thread,
           G_GNUC_UNUSED guint limit, GArray *arrows)
{
    const ClusterTimeline *self = (const ClusterTimeline *)timeline;

    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);
        const WeftVisit *last = NULL;
        WeftIntervalIter iter;

        if (get_lane(row) >= WEFT_NO_LANE || row->parent == self->node_rows[WEFT_CLIENTS])
            continue;
        weft_interval_iter_init(&iter, row->history, row->attribute, grid->range);
        for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
            const WeftVisit *visit = find_visit(self, row, interval);

            if (visit != NULL && visit != last)
                add_messages(self, last = visit, arrows);
            if (arrows->len > MAX_ARROWS) {
                g_array_set_size(arrows, 0);
                return;
            }
        }
    }
}

static void
clear(WeftTimeline *timeline)
{
    ClusterTimeline *self = (ClusterTimeline *)timeline;

    g_clear_pointer(&self->cluster, weft_cluster_unref);
    g_string_chunk_free(self->captions);
    g_mutex_clear(&self->lock);
    g_free(self->node_rows);
}

static void
add_disk(ClusterTimeline *self, guint32 node, guint host)
{
    WeftDiskResults disks = weft_disk_results_of(self->cluster->experiment, host);
    const char *device = weft_cluster_get_word(self->cluster, self->cluster->nodes[node].device);

    for (guint i = 0; i < disks.n_disks; i++) {
        if (!g_str_equal(weft_strings_get(disks.strings, disks.disks[i].name), device))
            continue;
        weft_timeline_add_row(
            &self->base, (WeftRow){weft_node_get_row_key(node, DISK_LANE), device, "", .parent = self->node_rows[node],
                                   .host = host, .history = disks.history,
                                   .attribute = disks.disks[i].depths[WEFT_QUEUE_IN_FLIGHT], .style = WEFT_ROW_VALUES});
        weft_timeline_add_key(&self->base, _("Disk busy"), BUSY_DISK);
        return;
    }
}

static void
add_node(ClusterTimeline *self, guint32 number, const char *note)
{
    const WeftCluster *cluster = self->cluster;
    const WeftNodeRecord *node = &cluster->nodes[number];
    const WeftHistory *history = weft_results_get_history(cluster->results);
    guint host = node->trace != WEFT_UNTRACED ? weft_experiment_get_trace(cluster->experiment, node->trace)->host : 0;
    gboolean is_clients = number == WEFT_CLIENTS;

    self->node_rows[number] = weft_timeline_add_row(
        &self->base,
        (WeftRow){weft_node_get_row_key(number, WEFT_NO_LANE),
                  is_clients ? _("Clients") : weft_cluster_get_node_name(cluster, number), note, .parent = WEFT_NO_ROW,
                  .host = host, .history = is_clients ? NULL : history, .attribute = node->health});
    for (guint lane = 0; lane < node->n_lanes; lane++) {
        g_autofree char *name = g_strdup_printf(_("Lane %u"), lane + 1);

        weft_timeline_add_row(&self->base, (WeftRow){weft_node_get_row_key(number, lane), name, "",
                                                     .parent = self->node_rows[number], .host = host,
                                                     .history = history, .attribute = node->lanes[lane]});
    }
    if (node->device != 0)
        add_disk(self, number, host);
}

static const char *
get_note(const WeftNodeFigures *figures)
{
    if (figures->silence != NULL)
        return _(weft_cluster_types[WEFT_CLUSTER_TYPE_HEALTH].states[figures->silence->state].label);
    return figures->flaw != WEFT_N_MEASURES ? _("Slow") : "";
}

static void
add_nodes(ClusterTimeline *self, GCancellable *cancellable)
{
    const WeftCluster *cluster = self->cluster;
    g_autoptr(GArray) order = weft_cluster_dup_node_order(cluster);
    g_autofree WeftNodeFigures *figures =
        weft_cluster_measure_nodes(cluster, weft_experiment_get_range(cluster->experiment), cancellable);

    self->node_rows = g_new(guint, cluster->n_nodes);
    self->node_rows[WEFT_CLIENTS] = WEFT_NO_ROW;
    for (guint i = 0; i < order->len; i++)
        add_node(self, g_array_index(order, guint32, i), get_note(&figures[g_array_index(order, guint32, i)]));
    if (cluster->nodes[WEFT_CLIENTS].n_lanes > 0)
        add_node(self, WEFT_CLIENTS, "");
}

WeftTimeline *
weft_cluster_build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {clear, add_facts, get_caption, get_swatch, dup_label, add_arrows};
    static const WeftAttributeType *const legend[] = {&weft_cluster_types[WEFT_CLUSTER_TYPE_LANE],
                                                      &weft_cluster_types[WEFT_CLUSTER_TYPE_HEALTH], NULL};
    ClusterTimeline *self = (ClusterTimeline *)weft_timeline_new(&class, sizeof *self);

    self->base.legend = legend;
    self->base.can_hide_idle_rows = TRUE;
    self->cluster = weft_cluster_new(output, experiment, NULL);
    self->captions = g_string_chunk_new(4096);
    g_mutex_init(&self->lock);
    if (self->cluster != NULL)
        add_nodes(self, output->cancellable);
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}
