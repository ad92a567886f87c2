/* call-outputs.h: the answers to questions about the calls in a range. */
#pragma once

#include "catalog.h"

extern const WeftOutput weft_flame_graph_output;
extern const WeftOutput weft_flame_table_output;

/* These are about the function that their settings name. */
extern const WeftOutput weft_callers_output;
extern const WeftOutput weft_callees_output;

/* Adds all of the above, and the list and the plots of that function's calls. */
void weft_call_outputs_add(WeftCatalog *catalog);
