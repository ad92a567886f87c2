/* kernel-facts.h: says in words what a thread or CPU was doing, and why. Each adds to an array of WeftFact. */
#pragma once

#include "kernel-results.h"

/* The system call or interrupt in a thread's or a CPU's state, if it has one. */
void weft_kernel_facts_add_activity(GArray *facts, const WeftKernelResults *kernel, guint64 value);

/* Its name, process and priority at @time_ns. */
void weft_kernel_facts_add_identity(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                    gint64 time_ns);

/* Its CPU, and who woke or preempted it, for one interval of its state. */
void weft_kernel_facts_add_scheduling(GArray *facts, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                      WeftInterval interval);
