/* speed-facts.h: says in words how fast the CPUs were that a thread ran on. */
#pragma once

#include "kernel/kernel-results.h"

/* Adds to an array of WeftFact the mean frequency over its time on CPUs in @range, if the trace has frequencies. It is
 * quick enough for the main thread: with thousands of changes in @range it adds nothing. */
void weft_speed_facts_add_frequency(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                    WeftRange range);

/* Likewise the idle state that its CPU was last in, if the thread is on one at @time_ns. */
void weft_speed_facts_add_idle_state(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                     gint64 time_ns);
