/* fused-outputs.h: the views and tables that see through virtual machines. */
#pragma once

#include "output.h"

#define WEFT_FUSED_ID "fused"

extern const WeftOutput weft_fused_output;
extern const WeftOutput weft_fused_table_output;
extern const WeftOutput weft_vm_preemption_output;
