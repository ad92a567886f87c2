/* network-outputs.h: the throughput and the packet latency of each connection. */
#pragma once

#include "catalog.h"

/* These, and the plot that goes with the table of clocks. */
void weft_network_outputs_add(WeftCatalog *catalog);

extern const WeftOutput weft_network_chart_output;
extern const WeftOutput weft_network_latency_output;

/* For those of them that give latencies. */
void weft_network_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings);
