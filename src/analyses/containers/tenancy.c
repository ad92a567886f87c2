#include "tenancy.h"

#include "kernel/thread-index.h"

struct WeftTenancy {
    GArray *kernels; /* just the one */
    WeftThreadIndex *threads;
    guint tid_field;
};

static const WeftKernelResults *
get_kernel(const WeftTenancy *self)
{
    return &g_array_index(self->kernels, WeftKernelResults, 0);
}

WeftTenancy *
weft_tenancy_new(const WeftKernelResults *kernel)
{
    WeftTenancy *self = g_new0(WeftTenancy, 1);

    self->kernels = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *kernel), kernel, 1);
    if (kernel->containers.end > 0)
        self->threads = weft_thread_index_new(self->kernels);
    return self;
}

/* A part is named for its host or its trace. */
static const WeftKernelResults *
find_kernel(const WeftExperiment *experiment, const GArray *kernels, const char *part)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (weft_experiment_get_n_hosts(experiment) == 1 || g_str_equal(trace->name, part) ||
            g_str_equal(weft_experiment_get_host(experiment, trace->host)->name, part))
            return weft_kernel_results_find(kernels, trace->host);
    }
    return NULL;
}

WeftTenancy *
weft_tenancy_new_for_part(const WeftExperiment *experiment, const WeftSegmentPart *part)
{
    guint tid_field = weft_segments_find_field(part->segments, "tid");

    if (experiment == NULL || tid_field == WEFT_NO_FIELD ||
        weft_segments_find_field(part->segments, WEFT_CONTAINER_KEY) != WEFT_NO_FIELD)
        return NULL;

    g_autoptr(GArray) kernels = weft_kernel_results_list(experiment);
    const WeftKernelResults *kernel = find_kernel(experiment, kernels, part->name);

    /* Segments of several hosts together, as the spans are, would all pass for being in no container. */
    if (!weft_kernel_results_have_containers(kernels) || (kernel == NULL && *part->name == '\0'))
        return NULL;

    WeftTenancy *self = weft_tenancy_new(kernel != NULL ? kernel : &(WeftKernelResults){0});

    self->tid_field = tid_field;
    return self;
}

void
weft_tenancy_free(WeftTenancy *self)
{
    g_clear_pointer(&self->threads, weft_thread_index_free);
    g_array_unref(self->kernels);
    g_free(self);
}

const WeftContainers *
weft_tenancy_get_containers(const WeftTenancy *self)
{
    return &get_kernel(self)->containers;
}

WeftContainerNumber
weft_tenancy_find(const WeftTenancy *self, gint64 tid, gint64 time_ns)
{
    if (self->threads == NULL || tid <= 0 || tid > G_MAXINT32)
        return WEFT_NO_CONTAINER;

    WeftThreadId thread = weft_thread_index_find(self->threads, get_kernel(self)->host, (gint32)tid, time_ns);

    return weft_containers_get_member(&get_kernel(self)->containers, weft_thread_id_get_number(thread)).container;
}

void
weft_tenancy_fill(const WeftTenancy *self, const WeftSegmentSlice *slice, WeftContainerNumber *containers)
{
    WeftSegmentField tids = weft_segment_slice_get_field(slice, self->tid_field);

    for (guint i = 0; i < slice->n_rows; i++) {
        WeftDatum tid = weft_segment_field_get(&tids, i);

        containers[i] = tid.kind == WEFT_DATUM_INT || tid.kind == WEFT_DATUM_LONG
                            ? weft_tenancy_find(self, tid.integer, weft_column_get_signed(&slice->starts, i))
                            : WEFT_NO_CONTAINER;
    }
}
