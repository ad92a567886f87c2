#include "kernel-analysis.h"
#include "kernel-results.h"
#include "text.h"

#include <glib/gi18n.h>

#define ONE_CPU 100.0

typedef struct {
    WeftChart base;
    WeftExperiment *experiment;
    GArray *hosts; /* of WeftKernelResults */
} CpuUsage;

static void
clear(WeftChart *chart)
{
    CpuUsage *self = (CpuUsage *)chart;

    g_array_unref(self->hosts);
    weft_experiment_unref(self->experiment);
}

static void
add_total(const CpuUsage *self, const WeftKernelResults *kernel, const WeftPixelGrid *grid, GArray *all_series)
{
    const char *host = weft_experiment_get_host(self->experiment, kernel->host)->name;
    WeftSeries *series =
        weft_series_add(all_series, grid, self->hosts->len > 1 ? weft_text_dup_printable(host) : g_strdup(_("Total")));

    series->is_total = TRUE;
    series->colour_key = kernel->host;
    for (guint i = 0; i < kernel->n_cpus; i++)
        weft_series_add_shares(series, grid, kernel->history, kernel->cpus[i].occupant,
                               (WeftStateFilter){1u << WEFT_OCCUPANT_THREAD, WEFT_STATES_UNCERTAIN}, ONE_CPU);
}

static void
add_series(const WeftChart *chart, const WeftPixelGrid *grid, const WeftThreadId *threads, guint n_threads,
           GArray *all_series)
{
    const CpuUsage *self = (const CpuUsage *)chart;

    for (guint i = 0; i < self->hosts->len; i++)
        add_total(self, &g_array_index(self->hosts, WeftKernelResults, i), grid, all_series);
    for (guint i = 0; i < n_threads; i++) {
        const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->hosts, threads[i]);
        WeftThreadNumber thread = weft_thread_id_get_number(threads[i]);

        if (kernel == NULL)
            continue;

        WeftSeries *series =
            weft_series_add(all_series, grid, weft_kernel_results_describe_thread(kernel, thread, G_MAXINT64));

        series->colour_key = (guint32)kernel->threads[thread].tid;
        weft_series_add_shares(series, grid, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                               (WeftStateFilter){WEFT_STATES_ON_CPU, WEFT_STATES_UNCERTAIN}, ONE_CPU);
    }
}

static WeftChart *
build_chart(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftChartClass class = {clear, add_series};
    CpuUsage *self = (CpuUsage *)weft_chart_new(&class, sizeof *self);

    self->experiment = weft_experiment_ref(experiment);
    self->hosts = weft_kernel_results_list(experiment);
    self->base.unit = "%";
    self->base.step = self->base.maximum = ONE_CPU;
    for (guint i = 0; i < self->hosts->len; i++)
        self->base.maximum = MAX(self->base.maximum, ONE_CPU * g_array_index(self->hosts, WeftKernelResults, i).n_cpus);
    return &self->base;
}

const WeftOutput weft_cpu_usage_output = {
    .id = "cpu-usage",
    .title = N_("CPU Usage"),
    /* xgettext:no-c-format */
    .description = N_("Time on CPUs, in total and for chosen threads; 100% is one CPU"),
    .kind = WEFT_OUTPUT_CHART,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_chart = build_chart,
};
