#include "cluster-outputs.h"
#include "cluster.h"
#include "radix-sort.h"

#include <glib/gi18n.h>

enum {
    START,
    DURATION,
    REQUEST,
    NAME,
    NODE,
    FROM,
    OUTCOME,
    STRAGGLER,
    PARTS,
    WIRE = PARTS + WEFT_N_PARTS,
    RUNNING,
    PREEMPTED,
    DISK_WAIT,
    DISK_SERVICE,
    DISK_REQUESTS,
    DISK_BYTES,
    THREAD,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    {"request", N_("Request"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"node", N_("Node"), WEFT_COLUMN_TEXT},
    {"from", N_("From"), WEFT_COLUMN_TEXT},
    {"outcome", N_("Outcome"), WEFT_COLUMN_TEXT},
    {"straggler", N_("Straggler"), WEFT_COLUMN_FLAG},
    {"network_ns", N_("Network"), WEFT_COLUMN_DURATION},
    {"queue_ns", N_("Queue"), WEFT_COLUMN_DURATION},
    {"disk_ns", N_("Disk"), WEFT_COLUMN_DURATION},
    {"replicas_ns", N_("Replicas"), WEFT_COLUMN_DURATION},
    {"other_ns", N_("Other"), WEFT_COLUMN_DURATION},
    {"wire_ns", N_("On the Wire"), WEFT_COLUMN_DURATION},
    {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    {"preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
    {"disk_wait_ns", N_("Disk Wait"), WEFT_COLUMN_DURATION},
    {"disk_service_ns", N_("Disk Service"), WEFT_COLUMN_DURATION},
    {"disk_requests", N_("Block Requests"), WEFT_COLUMN_COUNT},
    {"disk_bytes", N_("Bytes"), WEFT_COLUMN_COUNT},
    {"thread", N_("TID"), WEFT_COLUMN_ID},
};

typedef struct {
    WeftTableSource base;
    WeftCluster *cluster;
    GStringChunk *ids;
    WeftTableColumn columns[N_COLUMNS];
} Copies;

static WeftTableCell
get_id_cell(const Copies *self, const WeftVisit *visit)
{
    if (self->cluster->scheme->has_plain_ids)
        return weft_table_integer((gint64)visit->id);

    g_autoptr(GString) id = g_string_new(NULL);

    weft_cluster_append_id(self->cluster, visit->id, id);
    return weft_table_text(g_string_chunk_insert_const(self->ids, id->str));
}

static WeftTableCell
get_kernel_cell(const WeftCluster *cluster, const WeftVisit *visit, guint column)
{
    WeftVisitCosts costs = weft_cluster_get_costs(cluster, visit);
    const gint64 values[] = {costs.wire_ns,         costs.running_ns,      costs.preempted_ns, costs.disk_wait_ns,
                             costs.disk_service_ns, costs.n_disk_requests, costs.disk_bytes};
    guint need = column == WIRE       ? WEFT_VISIT_HAS_WIRE
                 : column < DISK_WAIT ? WEFT_VISIT_HAS_STATES
                                      : WEFT_VISIT_HAS_DISK;

    return (visit->flags & need) != 0 ? weft_table_integer(values[column - WIRE]) : weft_table_null();
}

static WeftTableCell
get_cell(WeftTableSource *source, guint32 row, guint column)
{
    const Copies *self = (const Copies *)source;
    const WeftVisit *visit = weft_cluster_get_visit(self->cluster, row);
    gint64 parts_ns[WEFT_N_PARTS];

    switch (column) {
    case START:
        return weft_table_integer(weft_visit_get_range(visit).start_ns);
    case DURATION:
        return weft_table_integer(weft_range_length(weft_visit_get_range(visit)));
    case REQUEST:
        return get_id_cell(self, visit);
    case NAME:
        return weft_table_text(weft_cluster_get_word(self->cluster, visit->operation));
    case NODE:
    case FROM:
        return weft_table_text(weft_cluster_get_node_name(self->cluster, column == NODE ? visit->node : visit->caller));
    case OUTCOME:
        return weft_table_text(weft_visit_get_outcome(visit));
    case STRAGGLER:
        return weft_table_integer((visit->flags & WEFT_VISIT_IS_STRAGGLER) != 0);
    case THREAD:
        return visit->tid > 0 ? weft_table_integer(visit->tid) : weft_table_null();
    default:
        if (column >= WIRE)
            return get_kernel_cell(self->cluster, visit, column);
        weft_visit_split(visit, parts_ns);
        return weft_table_integer(parts_ns[column - PARTS]);
    }
}

static WeftLead
get_lead(WeftTableSource *source, guint32 row)
{
    const WeftVisit *visit = weft_cluster_get_visit(((const Copies *)source)->cluster, row);

    return (WeftLead){WEFT_LEAD_RANGE, weft_visit_get_row_key(visit), weft_visit_get_range(visit)};
}

static void
free_copies(WeftTableSource *source)
{
    Copies *self = (Copies *)source;

    weft_cluster_unref(self->cluster);
    g_string_chunk_free(self->ids);
    g_free(self);
}

static GArray *
list_rows(const WeftCluster *cluster, WeftRange range)
{
    guint32 n_visits = (guint32)MIN(cluster->visits.count, G_MAXUINT32), count = 0;
    g_autofree WeftSortItem *items = weft_sort_items_new(n_visits);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 row = 0; row < n_visits; row++) {
        WeftRange span = weft_visit_get_range(weft_cluster_get_visit(cluster, row));

        if (weft_segment_overlaps(span, range))
            items[count++] = (WeftSortItem){weft_sort_key_of_signed(span.start_ns), row};
    }
    weft_radix_sort(items, count);
    g_array_set_size(rows, count);
    while (count-- > 0)
        g_array_index(rows, guint32, count) = items[count].tag;
    return rows;
}

WeftTable *
weft_cluster_build_copies(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftCluster *cluster = weft_cluster_new(output, experiment, NULL);

    if (cluster == NULL)
        return weft_table_new(columns, N_COLUMNS);

    Copies *self = g_new(Copies, 1);

    *self = (Copies){{get_cell, get_lead, free_copies}, cluster, g_string_chunk_new(4096)};
    memcpy(self->columns, columns, sizeof columns);
    self->columns[REQUEST].kind = cluster->scheme->has_plain_ids ? WEFT_COLUMN_ID : WEFT_COLUMN_TEXT;
    return weft_table_new_for_source(self->columns, N_COLUMNS, &self->base, list_rows(cluster, range));
}
