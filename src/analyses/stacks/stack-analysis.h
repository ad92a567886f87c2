/* stack-analysis.h: which functions each thread was in, and the view and table of that. */
#pragma once

#include "output.h"

extern const WeftAnalysis weft_stack_analysis;

extern const WeftOutput weft_call_stack_output;
extern const WeftOutput weft_functions_output;
