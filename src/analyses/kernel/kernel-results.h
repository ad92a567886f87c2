/* kernel-results.h: reads what the kernel analysis wrote. */
#pragma once

#include "containers/containers.h"
#include "experiment.h"
#include "kernel-schema.h"
#include "links.h"
#include "timeline.h"

/* Borrowed from one host's results. */
typedef struct {
    guint host;
    const WeftHistory *history;
    const WeftLinks *links;
    const WeftStrings *strings;
    const WeftThreadRecord *threads;
    WeftThreadNumber end_thread; /* one more than the last */
    const WeftCpuRecord *cpus;
    guint n_cpus;
    const WeftLaneRecord *lanes;
    guint n_lanes;
    const WeftKernelReport *report;
    WeftContainers containers;
} WeftKernelResults;

WeftKernelResults weft_kernel_results_of(const WeftResults *results);

/* Of WeftKernelResults: one for each host that has them. Borrowed from @experiment. */
GArray *weft_kernel_results_list(const WeftExperiment *experiment);

/* The element of such a list for @host, or NULL. */
const WeftKernelResults *weft_kernel_results_find(const GArray *list, guint host);

/* Whether any host in such a list has one. */
gboolean weft_kernel_results_have_containers(const GArray *list);

/* The names of all those, borrowed and NULL-terminated. */
GPtrArray *weft_kernel_results_dup_container_names(const GArray *list);

static inline WeftThreadId
weft_thread_id_make(const WeftKernelResults *kernel, WeftThreadNumber number)
{
    return number == WEFT_NOBODY ? WEFT_NO_THREAD : (WeftThreadId)kernel->host << 32 | number;
}

/* The results that hold @thread, or NULL. */
const WeftKernelResults *weft_kernel_results_find_thread(const GArray *list, WeftThreadId thread);

static inline WeftThreadNumber
weft_thread_id_get_number(WeftThreadId thread)
{
    return (WeftThreadNumber)thread;
}

/* The value of one of a thread's attributes, at @time_ns or else as near to it as the attribute goes. */
gboolean weft_kernel_results_get_near(const WeftKernelResults *self, WeftThreadNumber thread,
                                      WeftThreadAttribute attribute, gint64 time_ns, gint64 *value);

/* "" for a thread that was never named. */
const char *weft_kernel_results_get_name_at(const WeftKernelResults *self, WeftThreadNumber thread, gint64 time_ns);

/* Printable: "bash (42)". */
char *weft_kernel_results_describe_thread(const WeftKernelResults *self, WeftThreadNumber thread, gint64 time_ns);

/* NULL if nothing is known of a CPU with that @number. */
const WeftCpuRecord *weft_kernel_results_find_cpu(const WeftKernelResults *self, guint number);

/* WEFT_NOBODY if the CPU was idle or that is not known. */
WeftThreadNumber weft_kernel_results_get_occupant(const WeftKernelResults *self, guint cpu, gint64 time_ns);

/* From the first to the last that is known of any CPU. */
static inline WeftRange
weft_kernel_results_get_range(const WeftKernelResults *self)
{
    WeftRange traced = {0};

    for (guint i = 0; i < self->n_cpus; i++)
        traced = weft_range_unite(traced, weft_history_get_extent(self->history, self->cpus[i].occupant));
    return traced;
}

static inline WeftRange
weft_kernel_results_get_life(const WeftKernelResults *self, WeftThreadNumber thread)
{
    return weft_history_get_extent(self->history, self->threads[thread].folder + WEFT_THREAD_STATE);
}
