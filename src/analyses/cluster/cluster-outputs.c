#include "cluster-outputs.h"

#include "cluster.h"
#include "disks/disk-analysis.h"
#include "kernel/kernel-analysis.h"
#include "network/packets.h"
#include "segments/segment-outputs.h"
#include "shared-events.h"

#include <glib/gi18n.h>

static gboolean
check_settings(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftCluster) cluster = weft_cluster_new(self, experiment, error);

    return cluster != NULL;
}

static void
add_warnings(const WeftOutput *self, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_autoptr(WeftCluster) cluster = weft_cluster_new(self, experiment, NULL);

    if (cluster != NULL)
        weft_cluster_add_warnings(cluster, warnings);
}

static WeftSegmentSet *
dup_segments(const WeftOutput *self, WeftExperiment *experiment)
{
    g_autoptr(WeftCluster) cluster = weft_cluster_new(self, experiment, NULL);

    return weft_cluster_dup_segments(cluster, self->kind != WEFT_OUTPUT_TABLE || g_str_equal(self->id, self->family));
}

static const WeftAnalysis *const helpers[] = {&weft_kernel_analysis, &weft_disk_analysis, &weft_packet_analysis, NULL};

#define OF_CLUSTER                                                                                                     \
    .is_on_request = TRUE, .helpers = helpers, .family = WEFT_CLUSTER_ID, .parameters = weft_cluster_parameters,       \
    .check_settings = check_settings, .add_warnings = add_warnings,                                                    \
    .events = {.kernel = "signal_generate," WEFT_DISK_EVENTS "," WEFT_PACKET_EVENTS, .user = "*"}

static const WeftOutput requests = {WEFT_CLUSTER_ID, N_("Storage Cluster"),
                                    N_("Each request’s time in the network, in a queue, on disk and with replicas"),
                                    OF_CLUSTER, .dup_segments = dup_segments};

static const WeftOutput others[] = {
    {WEFT_CLUSTER_ID, N_("Storage Cluster"), N_("Each node of a storage cluster, and each request’s replication"),
     WEFT_OUTPUT_TIMELINE, OF_CLUSTER, .build_timeline = weft_cluster_build_timeline},
    {WEFT_CLUSTER_FINDINGS_ID, N_("Storage Cluster: Findings"), N_("Which node is slow and which failed, in words"),
     WEFT_OUTPUT_TABLE, OF_CLUSTER, .build_table = weft_cluster_build_findings, .facet = N_("Findings"),
     .is_prose = TRUE},
    {"storage-nodes", N_("Storage Cluster: Nodes"), N_("How each node fared beside its peers"), WEFT_OUTPUT_TABLE,
     OF_CLUSTER, .build_table = weft_cluster_build_nodes, .facet = N_("Nodes")},
    {"storage-copies", N_("Storage Cluster: Copies"),
     N_("Each request on each node, with its packets, its thread and its block requests"), WEFT_OUTPUT_TABLE,
     OF_CLUSTER, .build_table = weft_cluster_build_copies, .facet = N_("Copies")},
};

void
weft_cluster_outputs_add(WeftCatalog *catalog)
{
    weft_catalog_add_outputs(catalog, others, G_N_ELEMENTS(others));
    weft_segment_outputs_add(catalog, &requests);
}
