#include "kernel-results.h"

#include "kernel-analysis.h"
#include "text.h"

WeftKernelResults
weft_kernel_results_of(const WeftResults *results)
{
    WeftKernelResults self = {
        .history = weft_results_get_history(results),
        .links = weft_results_get_links(results),
        .strings = weft_results_get_strings(results),
        .containers = weft_containers_of(results),
    };
    gsize size = 0;

    self.threads = (const WeftThreadRecord *)weft_results_get_records(results, WEFT_RECORDS_THREADS, &size);
    self.end_thread = (WeftThreadNumber)(size / sizeof *self.threads);
    self.cpus = (const WeftCpuRecord *)weft_results_get_records(results, WEFT_RECORDS_CPUS, &size);
    self.n_cpus = (guint)(size / sizeof *self.cpus);
    self.lanes = (const WeftLaneRecord *)weft_results_get_records(results, WEFT_RECORDS_LANES, &size);
    self.n_lanes = (guint)(size / sizeof *self.lanes);
    self.report = (const WeftKernelReport *)weft_results_get_records(results, WEFT_RECORDS_REPORT, &size);
    return self;
}

GArray *
weft_kernel_results_list(const WeftExperiment *experiment)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(WeftKernelResults));

    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_kernel_analysis, host);

        if (results != NULL) {
            WeftKernelResults kernel = weft_kernel_results_of(results);

            kernel.host = host;
            g_array_append_val(list, kernel);
        }
    }
    return list;
}

const WeftKernelResults *
weft_kernel_results_find(const GArray *list, guint host)
{
    for (guint i = 0; i < list->len; i++) {
        if (g_array_index(list, WeftKernelResults, i).host == host)
            return &g_array_index(list, WeftKernelResults, i);
    }
    return NULL;
}

gboolean
weft_kernel_results_have_containers(const GArray *list)
{
    for (guint i = 0; i < list->len; i++) {
        if (g_array_index(list, WeftKernelResults, i).containers.end > 0)
            return TRUE;
    }
    return FALSE;
}

GPtrArray *
weft_kernel_results_dup_container_names(const GArray *list)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (guint i = 0; i < list->len; i++) {
        const WeftContainers *containers = &g_array_index(list, WeftKernelResults, i).containers;

        for (WeftContainerNumber number = 1; number < containers->end; number++)
            g_ptr_array_add(names, (char *)weft_containers_get_name(containers, number));
    }
    return names;
}

const WeftKernelResults *
weft_kernel_results_find_thread(const GArray *list, WeftThreadId thread)
{
    const WeftKernelResults *kernel = weft_kernel_results_find(list, (guint)(thread >> 32));
    WeftThreadNumber number = weft_thread_id_get_number(thread);

    return kernel != NULL && number != WEFT_NOBODY && number < kernel->end_thread ? kernel : NULL;
}

gboolean
weft_kernel_results_get_near(const WeftKernelResults *self, WeftThreadNumber thread, WeftThreadAttribute attribute,
                             gint64 time_ns, gint64 *value)
{
    WeftAttribute wanted = self->threads[thread].folder + attribute;
    WeftRange extent = weft_history_get_extent(self->history, wanted);
    WeftInterval interval;

    if (!weft_history_get_at(self->history, wanted, CLAMP(time_ns, extent.start_ns, extent.end_ns - 1), &interval))
        return FALSE;
    *value = (gint64)interval.value;
    return TRUE;
}

const char *
weft_kernel_results_get_name_at(const WeftKernelResults *self, WeftThreadNumber thread, gint64 time_ns)
{
    gint64 name = self->threads[thread].name;

    weft_kernel_results_get_near(self, thread, WEFT_THREAD_NAME, time_ns, &name);
    return weft_strings_get(self->strings, (guint64)name);
}

char *
weft_kernel_results_describe_thread(const WeftKernelResults *self, WeftThreadNumber thread, gint64 time_ns)
{
    GString *text = g_string_new(NULL);

    weft_text_append_printable(text, weft_kernel_results_get_name_at(self, thread, time_ns));
    g_string_append_printf(text, text->len > 0 ? " (%d)" : "%d", self->threads[thread].tid);
    return g_string_free(text, FALSE);
}

const WeftCpuRecord *
weft_kernel_results_find_cpu(const WeftKernelResults *self, guint number)
{
    /* They are in order, and mostly without gaps. */
    for (guint i = MIN(number + 1, self->n_cpus); i > 0; i--) {
        if (self->cpus[i - 1].number == number)
            return &self->cpus[i - 1];
    }
    return NULL;
}

WeftThreadNumber
weft_kernel_results_get_occupant(const WeftKernelResults *self, guint cpu, gint64 time_ns)
{
    const WeftCpuRecord *record = weft_kernel_results_find_cpu(self, cpu);
    WeftInterval interval;

    if (record == NULL || !weft_history_get_at(self->history, record->occupant, time_ns, &interval))
        return WEFT_NOBODY;
    return (WeftThreadNumber)weft_detail_of(interval.value);
}
