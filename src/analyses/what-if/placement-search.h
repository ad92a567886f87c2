/* placement-search.h: a core for each worker to stay on, so that the workload ends soon. */
#pragma once

#include "simulation.h"

/* The heaviest first, each on the core that would be through with its load soonest. */
guint32 *weft_placement_new_greedy(const WeftSimulation *simulation);

/* By cohort intelligence. One candidate starts as @greedy, so the result is no worse. It is always the same. */
guint32 *weft_placement_new_by_cohort(const WeftSimulation *simulation, const guint32 *greedy);
