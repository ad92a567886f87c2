/* call-search.h: the way back from the frames of a flame graph to single calls. */
#pragma once

#include "call-scope.h"
#include "flame-graph.h"

/* Takes @scope. The keys of the graph's labels are the indexes of functions and of the scope's threads. */
WeftFlameSource *weft_call_source_new(WeftCallScope *scope, WeftRange range);
