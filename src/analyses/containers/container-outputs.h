/* container-outputs.h: the views and the table of containers. */
#pragma once

#include "kernel/kernel-results.h"
#include "output.h"

extern const WeftOutput weft_containers_view_output;
extern const WeftOutput weft_container_usage_output;
extern const WeftOutput weft_containers_table_output;

#define WEFT_CONTAINERS_NEEDS                                                                                          \
    .has_events = weft_store_tells_of_containers, .missing = N_("It needs events that tell of PID namespaces."),       \
    .events = {.kernel = "sched_process_fork,lttng_statedump_process_*", .syscalls = "sethostname"}

/* Whether it has events that tell of PID namespaces, be it only of the host's. */
gboolean weft_store_tells_of_containers(const WeftStore *store);

/* A view's check_settings, which fails where there is no container to show. */
gboolean weft_container_view_check(const WeftOutput *output, WeftExperiment *experiment, GError **error);

/* What stands for WEFT_NO_CONTAINER where it needs a name. No container can have it. */
#define WEFT_HOST_CONTAINER_NAME "(host)"

/* The key of a container's heading in the view. Attributes, which key its other rows, never count so high. */
static inline guint64
weft_container_make_row_key(const WeftKernelResults *kernel, WeftContainerNumber container)
{
    return (guint64)kernel->host << 32 | (G_MAXUINT32 - container);
}
