/* cluster-outputs.h: the tables and the timeline of a storage cluster. */
#pragma once

#include "catalog.h"
#include "timeline.h"

#define WEFT_CLUSTER_ID "storage-cluster"
#define WEFT_CLUSTER_FINDINGS_ID "storage-findings"

void weft_cluster_outputs_add(WeftCatalog *catalog);

WeftTable *weft_cluster_build_findings(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_cluster_build_nodes(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTable *weft_cluster_build_copies(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
WeftTimeline *weft_cluster_build_timeline(const WeftOutput *output, WeftExperiment *experiment);
