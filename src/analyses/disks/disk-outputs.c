#include "disk-outputs.h"

#include "disk-analysis.h"
#include "segments/segment-outputs.h"

#include <glib/gi18n.h>

#define REQUESTS_ID "disk-requests"

static WeftDistribution *
build_sectors(const WeftOutput *output, WeftExperiment *experiment)
{
    WeftDistribution *plot =
        weft_distribution_new(WEFT_DISTRIBUTION_SCATTER, weft_output_dup_segments(output, experiment));

    plot->field = weft_disk_analysis.segments->fields[WEFT_REQUEST_SECTOR].name;
    return plot;
}

static const WeftAnalysis *const analyses[] = {&weft_disk_analysis, NULL};

#define OF_DISKS .is_on_request = TRUE, .analyses = analyses

static const WeftOutput requests = {REQUESTS_ID, N_("Disk Requests"),
                                    N_("Each block request, with its time in the queue and in the device"), OF_DISKS};

static const WeftOutput outputs[] = {
    {"disk-sectors", N_("Disk Requests: Sectors"), N_("Each request's sector, at its start"), WEFT_OUTPUT_DISTRIBUTION,
     .build_distribution = build_sectors, .family = REQUESTS_ID, .facet = N_("Sectors"), OF_DISKS},
    {"disks", N_("Disks"), N_("The traffic, utilization and latency of each block device"), WEFT_OUTPUT_TABLE,
     .build_table = weft_disks_build_table, OF_DISKS},
    {"disk-queues", N_("Disk Queues"), N_("The requests that wait for each block device, and those in flight"),
     WEFT_OUTPUT_TIMELINE, .build_timeline = weft_disks_build_queues, OF_DISKS},
    {"disk-throughput", N_("Disk Throughput"), N_("The bytes a second that each block device reads and writes"),
     WEFT_OUTPUT_CHART, .build_chart = weft_disks_build_throughput, OF_DISKS},
    {"disk-iops", N_("Disk IOPS"), N_("The reads and writes a second of each block device"), WEFT_OUTPUT_CHART,
     .build_chart = weft_disks_build_iops, OF_DISKS},
    {"disk-depth", N_("Disk Queue Depth"), N_("How many requests wait for each block device, and are in flight"),
     WEFT_OUTPUT_CHART, .build_chart = weft_disks_build_depth, OF_DISKS},
};

void
weft_disk_outputs_add(WeftCatalog *catalog)
{
    weft_segment_outputs_add(catalog, &requests);
    weft_catalog_add_outputs(catalog, outputs, G_N_ELEMENTS(outputs));
}
