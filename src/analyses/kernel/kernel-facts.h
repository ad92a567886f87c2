/* kernel-facts.h: says in words what a thread or CPU was doing, and why. Each adds to an array of WeftFact. */
#pragma once

#include "kernel-results.h"

/* The system call or interrupt in a thread's or a CPU's state, if it has one. */
void weft_kernel_facts_add_activity(GArray *facts, const WeftKernelResults *kernel, guint64 value);

/* Its name, process, container and priority at @time_ns. */
void weft_kernel_facts_add_identity(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                    gint64 time_ns);

/* Its CPU, who woke or preempted it, and what ran while it waited, for one interval of its state. */
void weft_kernel_facts_add_scheduling(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                      WeftInterval interval);

/* Its migrations in @range, and how long it waited beside an idle CPU. */
void weft_kernel_facts_add_placement(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                     WeftRange range);

/* The wake-up, fork or hand-over that began @wait, an interval in which @thread was runnable; or NULL. */
const WeftLink *weft_kernel_find_wait_cause(const WeftKernelResults *kernel, WeftThreadNumber thread,
                                            WeftInterval wait);
