/* deaths.h: tells a thread that ended from one that outlived the trace, whose life ends with that. */
#pragma once

#include "kernel-results.h"

/* The time of the host's last event, just before which all states end. */
static inline gint64
weft_kernel_get_end(const WeftKernelResults *kernel)
{
    gint64 end_ns = G_MININT64;

    for (guint i = 0; i < kernel->n_cpus; i++) {
        WeftRange extent = weft_history_get_extent(kernel->history, kernel->cpus[i].occupant);

        if (!weft_range_is_empty(extent))
            end_ns = MAX(end_ns, extent.end_ns);
    }
    return end_ns;
}

/* G_MAXINT64 if the trace does not show it. */
static inline gint64
weft_kernel_find_death(const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    gint64 end_ns = weft_kernel_results_get_life(kernel, thread).end_ns;

    return end_ns < weft_kernel_get_end(kernel) ? end_ns : G_MAXINT64;
}
