#include "what-if.h"

#include "kernel/kernel-analysis.h"
#include "kernel/kernel-timeline.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

#define WINDOW_NS (100 * WEFT_NS_PER_MS)
#define MAX_WINDOWS 1000000
#define MAX_LISTED_CORES 16

static const char *const scenario_ids[WEFT_N_SCENARIOS] = {"recorded", "replayed", "predicted", "greedy", "cohort"};

/* One host's part of a table. */
typedef struct {
    WeftTable *table;
    WeftTableCell host;
    const WeftKernelResults *kernel;
    const WeftWhatIf *what_if;
} Part;

typedef struct {
    const WeftTableColumn *columns;
    guint n_columns;
    WeftScenario last;
    void (*add_rows)(const Part *part);
} Layout;

static WeftTable *
build(const Layout *layout, const WeftOutput *output, const WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(layout->columns, layout->n_columns);
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);
        const char *host = weft_experiment_get_host(experiment, kernel->host)->name;
        g_autoptr(WeftWhatIf) what_if = weft_what_if_new(output, experiment, kernel, range, layout->last);

        if (what_if != NULL)
            layout->add_rows(&(Part){table, weft_table_text_if_any(host), kernel, what_if});
    }
    return table;
}

/* Absent where there is nothing to divide by. */
static WeftTableCell
ratio_cell(double number, double divisor, double precision)
{
    return divisor > 0 ? weft_table_real(round(number / divisor * precision) / precision) : weft_table_null();
}

/* Enough for the longest scenario up to @last. Returns how many. */
static guint
choose_windows(const WeftWhatIf *self, WeftScenario last, gint64 *window_ns)
{
    gint64 longest_ns = 1;

    for (WeftScenario scenario = 0; scenario <= last; scenario++)
        longest_ns = MAX(longest_ns, self->outcomes[scenario]->run_time_ns);
    for (*window_ns = WINDOW_NS; longest_ns / *window_ns >= MAX_WINDOWS;)
        *window_ns *= 10;
    return (guint)((longest_ns - 1) / *window_ns + 1);
}

/* The mean absolute error of the replay's utilization, and Pearson's correlation. */
static void
compare_replay(const WeftWhatIf *self, WeftTableCell cells[2])
{
    gint64 window_ns = 0;
    guint count = choose_windows(self, WEFT_SCENARIO_REPLAYED, &window_ns);
    g_autofree double *xs = weft_outcome_dup_windows(self->outcomes[WEFT_SCENARIO_RECORDED], window_ns, count);
    g_autofree double *ys = weft_outcome_dup_windows(self->outcomes[WEFT_SCENARIO_REPLAYED], window_ns, count);
    double error = 0, mean_x = 0, mean_y = 0, xy = 0, xx = 0, yy = 0;

    for (guint i = 0; i < count; i++) {
        error += fabs(xs[i] - ys[i]);
        mean_x += xs[i] / count;
        mean_y += ys[i] / count;
    }
    for (guint i = 0; i < count; i++) {
        xy += (xs[i] - mean_x) * (ys[i] - mean_y);
        xx += (xs[i] - mean_x) * (xs[i] - mean_x);
        yy += (ys[i] - mean_y) * (ys[i] - mean_y);
    }
    cells[0] = ratio_cell(error, count, 1e6);
    cells[1] = ratio_cell(xy, MIN(xx, yy) > 1e-12 ? sqrt(xx * yy) : 0, 1e3);
}

static char *
list_utilizations(const WeftOutcome *outcome)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(outcome->cores->len, MAX_LISTED_CORES); i++)
        g_string_append_printf(text, "%s%.0f%%", i > 0 ? " " : "",
                               100 * (double)outcome->busy_ns[i] / (double)MAX(outcome->run_time_ns, 1));
    return g_string_free(g_string_append(text, outcome->cores->len > MAX_LISTED_CORES ? " …" : ""), FALSE);
}

static const WeftTableColumn scenario_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"scenario", N_("Scenario"), WEFT_COLUMN_TEXT},
    {"cores", N_("Cores"), WEFT_COLUMN_COUNT},
    {"run_time_ns", N_("Run Time"), WEFT_COLUMN_DURATION},
    {"speedup", N_("Speed-up"), WEFT_COLUMN_REAL},
    {"relative_energy", N_("Relative Energy"), WEFT_COLUMN_REAL},
    {"utilization", N_("Utilization"), WEFT_COLUMN_SHARE},
    {"core_utilization", N_("By Core"), WEFT_COLUMN_TEXT},
    {"parallelism", N_("Parallelism"), WEFT_COLUMN_REAL},
    {"window_error", N_("Error per 100 ms"), WEFT_COLUMN_SHARE},
    {"window_correlation", N_("Correlation"), WEFT_COLUMN_REAL},
    {"cluster_migrations", N_("Cluster Changes"), WEFT_COLUMN_COUNT},
    {"misplaced_ns", N_("Faster Core Idle"), WEFT_COLUMN_DURATION},
};

static void
add_scenarios(const Part *part)
{
    const WeftWhatIf *self = part->what_if;
    double recorded_energy = 0;

    for (WeftScenario scenario = 0; scenario < WEFT_N_SCENARIOS; scenario++) {
        const WeftOutcome *outcome = self->outcomes[scenario];
        WeftOutcomeFigures figures = weft_outcome_measure(outcome, self->workload->workers->len);
        g_autofree char *utilizations = list_utilizations(outcome);
        WeftTableCell fit[2] = {weft_table_null(), weft_table_null()};

        recorded_energy = scenario == WEFT_SCENARIO_RECORDED ? figures.energy : recorded_energy;
        if (scenario == WEFT_SCENARIO_REPLAYED)
            compare_replay(self, fit);
        weft_table_append(part->table, (WeftTableCell[]){
                                           part->host,
                                           weft_table_text(scenario_ids[scenario]),
                                           weft_table_integer(outcome->cores->len),
                                           weft_table_integer(outcome->run_time_ns),
                                           ratio_cell((double)self->recording.outcome->run_time_ns,
                                                      (double)outcome->run_time_ns, 1e3),
                                           ratio_cell(figures.energy, recorded_energy, 1e3),
                                           ratio_cell(figures.utilization, 1, 1e6),
                                           weft_table_text(utilizations),
                                           ratio_cell(figures.parallelism, 1, 1e2),
                                           fit[0],
                                           fit[1],
                                           weft_table_integer((gint64)figures.n_migrations),
                                           weft_table_integer(figures.misplaced_ns),
                                       });
    }
}

static const WeftTableColumn core_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"scenario", N_("Scenario"), WEFT_COLUMN_TEXT},
    {"core", N_("Core"), WEFT_COLUMN_ID},
    {"frequency_khz", N_("Frequency (kHz)"), WEFT_COLUMN_COUNT},
    {"speed", N_("Speed"), WEFT_COLUMN_REAL},
    {"busy_ns", N_("Busy"), WEFT_COLUMN_DURATION},
    {"utilization", N_("Utilization"), WEFT_COLUMN_SHARE},
    {"relative_energy", N_("Relative Energy"), WEFT_COLUMN_REAL},
};

static void
add_cores(const Part *part)
{
    const WeftRecording *recording = &part->what_if->recording;
    double recorded_energy = 0;

    for (guint i = 0; i < recording->outcome->cores->len; i++)
        recorded_energy += recording->outcome->energies[i];
    for (WeftScenario scenario = 0; scenario < WEFT_N_SCENARIOS; scenario++) {
        const WeftOutcome *outcome = part->what_if->outcomes[scenario];

        for (guint i = 0; i < outcome->cores->len; i++) {
            const WeftCore *core = &g_array_index(outcome->cores, WeftCore, i);

            weft_table_append(
                part->table,
                (WeftTableCell[]){
                    part->host,
                    weft_table_text(scenario_ids[scenario]),
                    weft_table_integer(scenario <= WEFT_SCENARIO_REPLAYED ? part->kernel->cpus[i].number : i),
                    recording->is_frequency_assumed ? weft_table_null() : weft_table_integer(llround(core->khz)),
                    ratio_cell(weft_core_get_speed(core), weft_core_get_speed(&recording->mean), 1e3),
                    weft_table_integer(outcome->busy_ns[i]),
                    ratio_cell((double)outcome->busy_ns[i], (double)outcome->run_time_ns, 1e6),
                    ratio_cell(outcome->energies[i], recorded_energy, 1e4),
                });
        }
    }
}

static const WeftTableColumn thread_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"cycles", N_("Cycles"), WEFT_COLUMN_COUNT},
    {"bursts", N_("Bursts"), WEFT_COLUMN_COUNT},
    {"dependencies", N_("Dependencies"), WEFT_COLUMN_COUNT},
    {"delays", N_("Outside Waits"), WEFT_COLUMN_COUNT},
    {"delay_ns", N_("Their Length"), WEFT_COLUMN_DURATION},
    {"instants", N_("Fixed Instants"), WEFT_COLUMN_COUNT},
    {"greedy_core", N_("Greedy Core"), WEFT_COLUMN_ID},
    {"cohort_core", N_("Cohort’s Core"), WEFT_COLUMN_ID},
};

static void
add_threads(const Part *part)
{
    const WeftWhatIf *self = part->what_if;
    const WeftKernelResults *kernel = part->kernel;

    for (guint i = 0; i < self->workload->workers->len; i++) {
        const WeftWorker *worker = weft_workload_get_worker(self->workload, i);
        const WeftThreadRecord *record = &kernel->threads[worker->number];
        gint64 counts[WEFT_AWAITS_INSTANT + 1] = {0}, n_bursts = 0, delay_ns = 0;

        for (guint32 at = worker->first_burst; at < worker->end_burst; at++) {
            const WeftBurst *burst = weft_workload_get_burst(self->workload, at);

            counts[burst->awaits]++;
            n_bursts += burst->work > 0;
            delay_ns += burst->awaits == WEFT_AWAITS_DELAY || burst->awaits == WEFT_AWAITS_SLEEP ? burst->delay_ns : 0;
        }
        weft_table_append(part->table, (WeftTableCell[]){
                                           part->host,
                                           weft_table_integer(record->tid),
                                           weft_table_text(weft_strings_get(kernel->strings, record->name)),
                                           weft_table_integer(llround(MIN(worker->work, (double)WEFT_MAX_TIME_NS))),
                                           weft_table_integer(n_bursts),
                                           weft_table_integer(counts[WEFT_AWAITS_BURST]),
                                           weft_table_integer(counts[WEFT_AWAITS_DELAY] + counts[WEFT_AWAITS_SLEEP]),
                                           weft_table_integer(delay_ns),
                                           weft_table_integer(counts[WEFT_AWAITS_TICK] + counts[WEFT_AWAITS_INSTANT]),
                                           weft_table_integer(self->placements[WEFT_SCENARIO_GREEDY][i]),
                                           weft_table_integer(self->placements[WEFT_SCENARIO_COHORT][i]),
                                       });
        weft_table_set_lead(
            part->table, (WeftLead){WEFT_LEAD_ROW,
                                    weft_kernel_row_make(kernel, record->folder + WEFT_THREAD_STATE, WEFT_NO_ROW).key});
    }
}

static const WeftTableColumn window_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"offset_ns", N_("From the Start"), WEFT_COLUMN_DURATION},
    {"recorded", N_("Recorded"), WEFT_COLUMN_SHARE},
    {"replayed", N_("Replayed"), WEFT_COLUMN_SHARE},
    {"predicted", N_("Predicted"), WEFT_COLUMN_SHARE},
};

static void
add_windows(const Part *part)
{
    gint64 window_ns = 0;
    guint count = choose_windows(part->what_if, WEFT_SCENARIO_PREDICTED, &window_ns);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func(g_free);

    for (WeftScenario scenario = 0; scenario <= WEFT_SCENARIO_PREDICTED; scenario++)
        g_ptr_array_add(series, weft_outcome_dup_windows(part->what_if->outcomes[scenario], window_ns, count));
    for (guint i = 0; i < count; i++) {
        WeftTableCell cells[G_N_ELEMENTS(window_columns)] = {part->host, weft_table_integer(i * window_ns)};

        for (WeftScenario scenario = 0; scenario <= WEFT_SCENARIO_PREDICTED; scenario++)
            cells[2 + scenario] = i * window_ns < part->what_if->outcomes[scenario]->run_time_ns
                                      ? ratio_cell(((const double *)series->pdata[scenario])[i], 1, 1e6)
                                      : weft_table_null();
        weft_table_append(part->table, cells);
    }
}

static WeftTable *build_any(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

static const WeftAnalysis *const analyses[] = {&weft_kernel_analysis, NULL};
static const WeftAnalysis *const helpers[] = {&weft_power_analysis, NULL};

#define OF_WHAT_IF                                                                                                     \
    WEFT_OUTPUT_TABLE, .is_on_request = TRUE, .analyses = analyses, .helpers = helpers, .family = WEFT_WHAT_IF_ID,     \
                       .parameters = weft_what_if_parameters, .check_settings = weft_what_if_check,                    \
                       .add_warnings = weft_what_if_add_warnings, .build_table = build_any

static const struct {
    WeftOutput output;
    Layout layout;
} tables[] = {
    {{WEFT_WHAT_IF_ID, N_("What If"), N_("Run time, utilization and energy on other cores or at other frequencies"),
      OF_WHAT_IF, .events = {.kernel = "power_cpu_frequency", .syscalls = "futex"}, .facet = N_("Scenarios")},
     {scenario_columns, G_N_ELEMENTS(scenario_columns), WEFT_SCENARIO_COHORT, add_scenarios}},
    {{"what-if-cores", N_("What If: Cores"), N_("Each core’s utilization and energy in each scenario"), OF_WHAT_IF,
      .facet = N_("Cores")},
     {core_columns, G_N_ELEMENTS(core_columns), WEFT_SCENARIO_COHORT, add_cores}},
    {{"what-if-threads", N_("What If: Threads"), N_("Each thread’s work and waits, and the core to bind it to"),
      OF_WHAT_IF, .facet = N_("Threads")},
     {thread_columns, G_N_ELEMENTS(thread_columns), WEFT_SCENARIO_COHORT, add_threads}},
    {{"what-if-windows", N_("What If: Over Time"), N_("Utilization in each 100 ms, recorded and predicted"), OF_WHAT_IF,
      .facet = N_("Over Time")},
     {window_columns, G_N_ELEMENTS(window_columns), WEFT_SCENARIO_PREDICTED, add_windows}},
};

static WeftTable *
build_any(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    gsize index = 0;

    while (!g_str_equal(tables[index].output.id, output->id))
        index++;
    return build(&tables[index].layout, output, experiment, range);
}

void
weft_what_if_outputs_add(WeftCatalog *catalog)
{
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        weft_catalog_add_output(catalog, &tables[i].output);
}
