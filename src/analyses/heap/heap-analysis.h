/* heap-analysis.h: what each process has allocated and not freed, from the events of LTTng's libc wrapper. */
#pragma once

#include "output.h"

extern const WeftAnalysis weft_heap_analysis;

extern const WeftOutput weft_heap_use_output;
extern const WeftOutput weft_heap_leaks_output;
