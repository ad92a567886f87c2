#include "task-outputs.h"

#include "latency/latency.h"
#include "machines/machines.h"
#include "network/packets.h"
#include "segments/segment-outputs.h"
#include "task.h"

#include <glib/gi18n.h>

static gboolean
check_settings(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftTask) task = weft_task_new(self, experiment, error);

    return task != NULL;
}

static gboolean
check_thread(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    g_autoptr(GArray) threads =
        weft_output_choose_threads(self, experiment, hosts, weft_experiment_get_range(experiment), error);

    return threads != NULL;
}

static void
add_warnings(const WeftOutput *self, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_autoptr(WeftTask) task = weft_task_new(self, experiment, NULL);

    if (task != NULL)
        weft_task_add_warnings(task, warnings);
}

static WeftSegmentSet *
dup_segments(const WeftOutput *self, WeftExperiment *experiment)
{
    g_autoptr(WeftTask) task = weft_task_new(self, experiment, NULL);

    return weft_task_dup_segments(task);
}

static WeftDistribution *
build_comparison(const WeftOutput *self, WeftExperiment *experiment)
{
    g_autoptr(WeftTask) task = weft_task_new(self, experiment, NULL);
    g_autoptr(WeftSegmentSet) set = weft_task_dup_segments(task);
    WeftDistribution *stack = weft_distribution_new(WEFT_DISTRIBUTION_STACK, weft_segment_set_dup_complete(set));

    if (task != NULL) {
        stack->lanes = weft_task_dup_lanes(task);
        stack->history = task->model->kernel != NULL ? task->model->kernel->history : NULL;
        stack->deadline_ns = task->figures->deadline_ns;
    }
    return stack;
}

static WeftTable *
build_summary(const WeftOutput *self, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"name", N_("Name"), WEFT_COLUMN_TEXT},
        {"jobs", N_("Jobs"), WEFT_COLUMN_COUNT},
        {"missed", N_("Missed"), WEFT_COLUMN_COUNT},
        {WEFT_INCOMPLETE, N_("Left Out"), WEFT_COLUMN_COUNT},
        {"period_ns", N_("Period"), WEFT_COLUMN_DURATION},
        {"deadline_ns", N_("Deadline"), WEFT_COLUMN_DURATION},
        {"jitter_ns", N_("Jitter"), WEFT_COLUMN_DURATION},
        {"min_response_ns", N_("Best Response"), WEFT_COLUMN_DURATION},
        {"p50_response_ns", N_("Median"), WEFT_COLUMN_DURATION},
        {"p99_response_ns", N_("99th Percentile"), WEFT_COLUMN_DURATION},
        {"max_response_ns", N_("Worst"), WEFT_COLUMN_DURATION},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftTask) task = weft_task_new(self, experiment, NULL);
    WeftJobFigures figures = task != NULL ? weft_jobs_measure(task->jobs, task->n_jobs, range) : (WeftJobFigures){0};

    if (figures.n_jobs == 0)
        return table;

    gboolean has_whole = figures.n_whole > 0;
    const WeftTableCell cells[] = {
        weft_table_text(task->jobs[figures.typical].name),
        weft_table_integer((gint64)figures.n_whole),
        weft_table_integer_if(figures.has_deadlines, (gint64)figures.n_missed),
        weft_table_integer((gint64)(figures.n_jobs - figures.n_whole)),
        weft_table_integer_if(figures.period_ns > 0, figures.period_ns),
        weft_table_integer_if(figures.deadline_ns > 0, figures.deadline_ns),
        weft_table_integer_if(has_whole, figures.jitter_ns),
        weft_table_integer_if(has_whole, figures.min_ns),
        weft_table_integer_if(has_whole, figures.p50_ns),
        weft_table_integer_if(has_whole, figures.p99_ns),
        weft_table_integer_if(has_whole, figures.max_ns),
    };

    weft_table_append(table, cells);
    return table;
}

static const WeftAnalysis *const kernel[] = {&weft_kernel_analysis, NULL};
static const WeftAnalysis *const helpers[] = {WEFT_MACHINE_ANALYSES, &weft_timer_latency_analysis,
                                              &weft_packet_analysis, NULL};

#define OF_TASK                                                                                                        \
    .is_on_request = TRUE, .helpers = helpers, .family = WEFT_JOBS_ID, .parameters = weft_task_parameters,             \
    .prompt = N_("Select a thread and press J, or define a task"), .add_warnings = add_warnings,                       \
    .events = {.kernel = "timer_hrtimer_start,timer_hrtimer_cancel,x86_exceptions_page_fault_*", .syscalls = "*"}

/* Jobs between two of a program's own events need no analysis at all. */
static const WeftOutput jobs = {WEFT_JOBS_ID,
                                N_("Jobs"),
                                N_("Each job of a task: its response, whether it missed its deadline, and why"),
                                OF_TASK,
                                .check_settings = check_settings,
                                .dup_segments = dup_segments};

static const WeftOutput periodic = {WEFT_PERIODIC_TASKS_ID,
                                    N_("Periodic Tasks"),
                                    N_("The threads that wake at regular times, with their periods and jitter"),
                                    WEFT_OUTPUT_TABLE,
                                    .is_on_request = TRUE,
                                    .analyses = kernel,
                                    .helpers = WEFT_ANALYSES(&weft_timer_latency_analysis),
                                    .build_table = weft_task_build_periodic};

static const WeftOutput others[] = {
    {WEFT_JOBS_COMPARISON_ID, N_("Jobs: Comparison"),
     N_("The jobs one under another from their releases, the worst first"), WEFT_OUTPUT_DISTRIBUTION, OF_TASK,
     .check_settings = check_settings, .build_distribution = build_comparison, .facet = N_("Comparison")},
    {WEFT_JOBS_DIFFERENCE_ID, N_("Jobs: Against a Typical One"),
     N_("What a slow job spent more time on than a typical one"), WEFT_OUTPUT_TABLE, OF_TASK, .analyses = kernel,
     .check_settings = weft_task_check_difference, .build_table = weft_task_build_difference,
     .facet = N_("Difference")},
    {WEFT_JOBS_SUMMARY_ID, N_("Jobs: Summary"), N_("A task's period, jitter, misses and responses"), WEFT_OUTPUT_TABLE,
     OF_TASK, .check_settings = check_settings, .build_table = build_summary},
    {WEFT_PRIORITIES_ID, N_("Priorities"), N_("A task's jobs, and the threads that competed with them, by priority"),
     WEFT_OUTPUT_TIMELINE, OF_TASK, .analyses = kernel, .check_settings = check_settings,
     .build_timeline = weft_task_build_priorities},
    {WEFT_TASK_PATTERNS_ID, N_("Task Patterns"), N_("The runs of events that repeat in a thread"), WEFT_OUTPUT_TABLE,
     .is_on_request = TRUE, .analyses = kernel, .family = WEFT_JOBS_ID,
     .parameters = WEFT_PARAMETERS(&weft_thread_name_parameter, &weft_tid_parameter, &weft_host_parameter),
     .check_settings = check_thread, .build_table = weft_task_build_patterns},
};

void
weft_task_outputs_add(WeftCatalog *catalog)
{
    weft_catalog_add_output(catalog, &periodic);
    weft_catalog_add_outputs(catalog, others, G_N_ELEMENTS(others));
    weft_segment_outputs_add(catalog, &jobs);
}
