/* A curve of time on CPUs for each outermost container. */
#include "container-outputs.h"
#include "kernel/kernel-analysis.h"
#include "kernel/thread-choice.h"
#include "order.h"
#include "text.h"

#include <glib/gi18n.h>

#define ONE_CPU 100.0
#define MAX_CURVES 12

typedef struct {
    const WeftKernelResults *kernel;
    WeftContainerNumber container;
    gint64 running_ns;
    GArray *threads; /* of WeftThreadNumber: those that ran, nested ones too */
} Curve;

typedef struct {
    WeftChart base;
    WeftExperiment *experiment;
    GArray *hosts;  /* of WeftKernelResults */
    GArray *curves; /* the busiest first */
} Usage;

static void
curve_clear(gpointer data)
{
    g_array_unref(((Curve *)data)->threads);
}

static void
clear(WeftChart *chart)
{
    Usage *self = (Usage *)chart;

    g_array_unref(self->curves);
    g_array_unref(self->hosts);
    weft_experiment_unref(self->experiment);
}

static char *
name_curve(const Usage *self, const Curve *curve)
{
    const char *host =
        self->hosts->len > 1 ? weft_experiment_get_host(self->experiment, curve->kernel->host)->name : "";
    g_autofree char *name = g_strconcat(host, *host != '\0' ? ": " : "",
                                        weft_containers_get_name(&curve->kernel->containers, curve->container), NULL);

    return weft_text_dup_printable(name);
}

static void
add_series(const WeftChart *chart, const WeftPixelGrid *grid, G_GNUC_UNUSED const WeftThreadId *threads,
           G_GNUC_UNUSED guint n_threads, GArray *all_series)
{
    const Usage *self = (const Usage *)chart;

    for (guint i = 0; i < self->curves->len; i++) {
        const Curve *curve = &g_array_index(self->curves, Curve, i);
        WeftSeries *series = weft_series_add(all_series, grid, name_curve(self, curve));

        series->is_total = TRUE;
        for (guint k = 0; k < curve->threads->len; k++) {
            WeftThreadNumber thread = g_array_index(curve->threads, WeftThreadNumber, k);

            if (weft_range_overlaps(weft_kernel_results_get_life(curve->kernel, thread), grid->range))
                weft_series_add_shares(series, grid, curve->kernel->history,
                                       curve->kernel->threads[thread].folder + WEFT_THREAD_STATE,
                                       (WeftStateFilter){WEFT_STATES_ON_CPU}, ONE_CPU);
        }
    }
}

static void
add_curves(Usage *self, const WeftKernelResults *kernel)
{
    const WeftContainers *containers = &kernel->containers;
    g_autofree guint *places = g_new(guint, containers->end);

    for (WeftContainerNumber number = 1; number < containers->end; number++) {
        WeftContainerNumber outer = containers->records[number].parent;

        places[number] = outer != WEFT_NO_CONTAINER ? places[outer] : self->curves->len;
        if (outer == WEFT_NO_CONTAINER)
            g_array_append_val(self->curves,
                               ((Curve){kernel, number, 0, g_array_new(FALSE, FALSE, sizeof(WeftThreadNumber))}));
    }
    for (WeftThreadNumber thread = 1; thread < containers->end_member; thread++) {
        gint64 totals_ns[WEFT_MAX_STATES];

        if (containers->members[thread].container == WEFT_NO_CONTAINER)
            continue;

        Curve *curve = &g_array_index(self->curves, Curve, places[containers->members[thread].container]);

        weft_history_sum(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                         weft_kernel_results_get_life(kernel, thread), totals_ns);
        curve->running_ns += weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
        if (weft_sum_states(totals_ns, WEFT_STATES_ON_CPU) > 0)
            g_array_append_val(curve->threads, thread);
    }
    self->base.maximum = MAX(self->base.maximum, ONE_CPU * kernel->n_cpus);
}

static int
compare_curves(gconstpointer one, gconstpointer other)
{
    const Curve *a = one, *b = other;

    return WEFT_COMPARE(b->running_ns, a->running_ns);
}

static WeftChart *
build_chart(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftChartClass class = {clear, add_series};
    Usage *self = (Usage *)weft_chart_new(&class, sizeof *self);

    self->experiment = weft_experiment_ref(experiment);
    self->hosts = weft_kernel_results_list(experiment);
    self->curves = g_array_new(FALSE, FALSE, sizeof(Curve));
    g_array_set_clear_func(self->curves, curve_clear);
    self->base.unit = "%";
    self->base.step = self->base.maximum = ONE_CPU;
    for (guint i = 0; i < self->hosts->len; i++)
        add_curves(self, &g_array_index(self->hosts, WeftKernelResults, i));
    g_array_sort(self->curves, compare_curves);
    self->base.n_left_out = self->curves->len - MIN(self->curves->len, MAX_CURVES);
    g_array_set_size(self->curves, self->curves->len - self->base.n_left_out);
    return &self->base;
}

const WeftOutput weft_container_usage_output = {
    .id = "container-usage",
    .title = N_("CPU Usage by Container"),
    /* xgettext:no-c-format */
    .description = N_("Time on CPUs of each container, with those inside it; 100% is one CPU"),
    .kind = WEFT_OUTPUT_CHART,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    WEFT_CONTAINERS_NEEDS,
    .check_settings = weft_container_view_check,
    .build_chart = build_chart,
};
