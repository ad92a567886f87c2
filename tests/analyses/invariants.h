/* invariants.h: what must hold of the kernel analysis on any trace. */
#pragma once

#include "results.h"

/* Every CPU's rows tile the same range, and a thread runs exactly while some one CPU has it. */
void assert_invariants(const WeftResults *results);
