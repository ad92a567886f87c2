/* wait-outputs.h: what threads were blocked on, and the futexes among that. */
#pragma once

#include "output.h"

extern const WeftOutput weft_waits_output;
extern const WeftOutput weft_lock_table_output;
extern const WeftOutput weft_lock_timeline_output;
