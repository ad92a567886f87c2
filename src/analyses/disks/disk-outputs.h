/* disk-outputs.h: the tables and views of block devices. */
#pragma once

#include "catalog.h"

void weft_disk_outputs_add(WeftCatalog *catalog);

/* disks-table.c */
WeftTable *weft_disks_build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* disk-charts.c */
WeftChart *weft_disks_build_throughput(const WeftOutput *output, WeftExperiment *experiment);
WeftChart *weft_disks_build_iops(const WeftOutput *output, WeftExperiment *experiment);
WeftChart *weft_disks_build_depth(const WeftOutput *output, WeftExperiment *experiment);

/* disk-timeline.c */
WeftTimeline *weft_disks_build_queues(const WeftOutput *output, WeftExperiment *experiment);
