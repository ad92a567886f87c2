/* kernel-analysis.h: what every thread and CPU was doing, and the views and tables of that. */
#pragma once

#include "output.h"

extern const WeftAnalysis weft_kernel_analysis;

extern const WeftOutput weft_control_flow_output;
extern const WeftOutput weft_resources_output;
extern const WeftOutput weft_cpu_usage_output;
extern const WeftOutput weft_processes_output;
extern const WeftOutput weft_threads_output;
extern const WeftOutput weft_cpus_output;
