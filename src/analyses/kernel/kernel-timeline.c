#include "kernel-timeline.h"

#include <glib/gi18n.h>

WeftRow
weft_kernel_row_make(const WeftKernelResults *kernel, WeftAttribute attribute, guint parent)
{
    return (WeftRow){
        .key = (guint64)kernel->host << 32 | attribute,
        .parent = parent,
        .host = kernel->host,
        .history = attribute != WEFT_ATTRIBUTE_ROOT ? kernel->history : NULL,
        .attribute = attribute,
    };
}

guint
weft_kernel_timeline_add_thread(WeftTimeline *timeline, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                guint parent, gboolean starts_collapsed)
{
    const WeftThreadRecord *record = &kernel->threads[thread];
    WeftRow row = weft_kernel_row_make(kernel, record->folder + WEFT_THREAD_STATE, parent);
    g_autofree char *ids = weft_containers_describe_ids(&kernel->containers, thread, record->tid);

    row.name = record->name != 0 ? weft_strings_get(kernel->strings, record->name) : _("(unnamed)");
    row.note = ids;
    row.starts_collapsed = starts_collapsed;
    row.thread = weft_thread_id_make(kernel, thread);
    return weft_timeline_add_row(timeline, row);
}

guint
weft_kernel_row_find(const WeftTimeline *timeline, const WeftKernelResults *kernel, WeftAttribute attribute)
{
    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (row->history == kernel->history && row->attribute == attribute)
            return i;
    }
    return WEFT_NO_ROW;
}

void
weft_kernel_timeline_init(WeftKernelTimeline *self, WeftExperiment *experiment)
{
    self->experiment = weft_experiment_ref(experiment);
    self->ranks = g_ptr_array_new_with_free_func(g_free);
    self->hosts = weft_kernel_results_list(experiment);
}

WeftTimeline *
weft_kernel_timeline_new(const WeftTimelineClass *class, WeftExperiment *experiment, WeftRowsFunc add_rows)
{
    WeftKernelTimeline *self = (WeftKernelTimeline *)weft_timeline_new(class, sizeof *self);

    weft_kernel_timeline_init(self, experiment);
    for (guint i = 0; i < self->hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(self->hosts, WeftKernelResults, i);
        WeftRow heading = weft_kernel_row_make(kernel, WEFT_ATTRIBUTE_ROOT, WEFT_NO_ROW);

        heading.name = weft_experiment_get_host(experiment, kernel->host)->name;
        add_rows(&self->base, kernel, self->hosts->len > 1 ? weft_timeline_add_row(&self->base, heading) : WEFT_NO_ROW);
    }
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

void
weft_kernel_timeline_clear(WeftTimeline *timeline)
{
    WeftKernelTimeline *self = (WeftKernelTimeline *)timeline;

    g_ptr_array_unref(self->ranks);
    g_array_unref(self->hosts);
    weft_experiment_unref(self->experiment);
}

const WeftKernelResults *
weft_kernel_timeline_get_host(const WeftTimeline *timeline, const WeftRow *row)
{
    return weft_kernel_results_find(((const WeftKernelTimeline *)timeline)->hosts, row->host);
}

WeftThreadId
weft_kernel_timeline_get_running_thread(const WeftTimeline *timeline, guint host, int cpu, gint64 time_ns)
{
    const WeftKernelResults *kernel = weft_kernel_results_find(((const WeftKernelTimeline *)timeline)->hosts, host);

    if (kernel == NULL)
        return WEFT_NO_THREAD;
    return weft_thread_id_make(kernel, weft_kernel_results_get_occupant(kernel, (guint)MAX(cpu, 0), time_ns - 1));
}
