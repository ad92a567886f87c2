/* jvm-analysis.h: pauses, phases, safepoints, compilations and the heap, from JVM logs. */
#pragma once

#include "output.h"

extern const WeftAnalysis weft_jvm_analysis;

extern const WeftOutput weft_jvm_output;
extern const WeftOutput weft_jvm_heap_output;
extern const WeftOutput weft_jvm_pauses_output;
extern const WeftOutput weft_jvm_utilization_output;
