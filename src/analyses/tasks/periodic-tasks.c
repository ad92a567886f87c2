/* The tables that suggest task models. */
#include "jobs.h"
#include "kernel-names.h"
#include "task-outputs.h"
#include "thread-patterns.h"

#include <glib/gi18n.h>

/* Of a thread's own events, to find its patterns in. */
#define EVENTS_AT_A_GLANCE 256
#define EVENTS_IN_DEPTH 4096

enum {
    HOST,
    TID,
    NAME,
    PERIOD,
    JITTER,
    POLICY,
    PRIORITY,
    NICE,
    JOBS,
    TYPICAL,
    WORST,
    CALL,
    PATTERN,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [HOST] = {"host", N_("Host"), WEFT_COLUMN_TEXT},
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [NAME] = {"name", N_("Thread"), WEFT_COLUMN_TEXT},
    [PERIOD] = {"period_ns", N_("Period"), WEFT_COLUMN_DURATION},
    [JITTER] = {"jitter_ns", N_("Jitter"), WEFT_COLUMN_DURATION},
    [POLICY] = {"policy", N_("Policy"), WEFT_COLUMN_TEXT},
    [PRIORITY] = {"priority", N_("Priority"), WEFT_COLUMN_ID},
    [NICE] = {"nice", N_("Nice"), WEFT_COLUMN_ID},
    [JOBS] = {"jobs", N_("Jobs"), WEFT_COLUMN_COUNT},
    [TYPICAL] = {"p50_response_ns", N_("Median Response"), WEFT_COLUMN_DURATION},
    [WORST] = {"max_response_ns", N_("Worst"), WEFT_COLUMN_DURATION},
    [CALL] = {"call", N_("Waits in"), WEFT_COLUMN_TEXT},
    [PATTERN] = {"pattern", N_("Pattern"), WEFT_COLUMN_TEXT},
};

/* No event tells SCHED_FIFO from SCHED_RR. The priority is the one that chrt takes. */
static void
fill_scheduling(const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns, WeftTableCell *cells)
{
    gint64 priority;

    cells[POLICY] = cells[PRIORITY] = cells[NICE] = weft_table_null();
    if (!weft_kernel_results_get_near(kernel, thread, WEFT_THREAD_PRIORITY, time_ns, &priority))
        return;
    if (priority < 0) {
        cells[POLICY] = weft_table_text("deadline");
    } else if (priority < WEFT_FIRST_NORMAL_PRIORITY) {
        cells[POLICY] = weft_table_text("fifo/rr");
        cells[PRIORITY] = weft_table_integer(WEFT_FIRST_NORMAL_PRIORITY - 1 - priority);
    } else {
        cells[POLICY] = weft_table_text("other");
        cells[PRIORITY] = weft_table_integer(0);
        cells[NICE] = weft_table_integer(priority - WEFT_NICE_ZERO_PRIORITY);
    }
}

static GArray *
dup_jobs(const WeftTaskModel *model, const WeftReleases *releases, WeftRange range)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    GArray *jobs = weft_jobs_find(model, releases, warnings, NULL);
    guint count = 0;

    for (guint i = 0; i < jobs->len; i++) {
        if (weft_range_contains(range, g_array_index(jobs, WeftTaskJob, i).range.start_ns))
            g_array_index(jobs, WeftTaskJob, count++) = g_array_index(jobs, WeftTaskJob, i);
    }
    return g_array_set_size(jobs, count);
}

static void
add_thread(WeftTable *table, const WeftTaskModel *model, const WeftReleases *releases, const WeftPace *pace,
           WeftRange range)
{
    g_autoptr(GArray) jobs = dup_jobs(model, releases, range);
    WeftJobFigures figures = weft_jobs_measure((const WeftTaskJob *)jobs->data, jobs->len, WEFT_ALL_JOBS);

    if (figures.n_whole < 2)
        return;

    const WeftKernelResults *kernel = model->kernel;
    const WeftTaskJob *typical = &g_array_index(jobs, WeftTaskJob, figures.typical);
    WeftRange later = {g_array_index(jobs, WeftTaskJob, 0).range.end_ns, range.end_ns};
    g_autoptr(GArray) patterns =
        weft_thread_patterns_find(model->experiment, kernel, typical->thread, later, EVENTS_AT_A_GLANCE, NULL);
    WeftTableCell cells[N_COLUMNS] = {
        [HOST] = weft_table_text(weft_experiment_get_host(model->experiment, kernel->host)->name),
        [TID] = weft_table_integer(typical->tid),
        [NAME] = weft_table_text(typical->name),
        [PERIOD] = weft_table_integer(figures.period_ns > 0 ? figures.period_ns : pace->period_ns),
        [JITTER] = weft_table_integer(figures.jitter_ns),
        [JOBS] = weft_table_integer((gint64)figures.n_whole),
        [TYPICAL] = weft_table_integer(figures.p50_ns),
        [WORST] = weft_table_integer(figures.max_ns),
        [CALL] = weft_table_text(pace->call != 0 ? weft_strings_get(kernel->strings, pace->call) : NULL),
        [PATTERN] = weft_table_text(patterns->len > 0 ? g_array_index(patterns, WeftThreadPattern, 0).events : NULL),
    };

    fill_scheduling(kernel, typical->thread, typical->range.start_ns, cells);
    weft_table_append(table, cells);
}

static void
add_host(WeftTable *table, const WeftOutput *output, WeftExperiment *experiment, const WeftKernelResults *kernel,
         WeftRange range)
{
    g_autoptr(WeftReleases) releases = weft_releases_new(experiment, kernel);
    WeftPace pace;

    for (WeftThreadNumber thread = WEFT_NOBODY + 1;
         thread < kernel->end_thread && !g_cancellable_is_cancelled(output->cancellable); thread++) {
        if (!weft_range_overlaps(weft_kernel_results_get_life(kernel, thread), range) ||
            !weft_pace_find(kernel, releases, thread, &pace) || pace.period_ns == 0)
            continue;

        g_autoptr(WeftTaskModel) model =
            weft_task_model_new_for_thread(experiment, weft_thread_id_make(kernel, thread));

        add_thread(table, model, releases, &pace, range);
    }
}

WeftTable *
weft_task_build_periodic(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, N_COLUMNS);
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    for (guint i = 0; i < hosts->len; i++)
        add_host(table, output, experiment, &g_array_index(hosts, WeftKernelResults, i), range);
    weft_table_sort(table, JOBS, TRUE);
    weft_table_sort(table, PRIORITY, TRUE);
    weft_table_sort(table, POLICY, FALSE);
    return table;
}

WeftTable *
weft_task_build_patterns(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn pattern_columns[] = {
        {"count", N_("Count"), WEFT_COLUMN_COUNT},
        {WEFT_START_KEY, N_("Start"), WEFT_COLUMN_TEXT},
        {WEFT_END_KEY, N_("End"), WEFT_COLUMN_TEXT},
        {"pattern", N_("Pattern"), WEFT_COLUMN_TEXT},
    };
    WeftTable *table = weft_table_new(pattern_columns, G_N_ELEMENTS(pattern_columns));
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    g_autoptr(GArray) threads = weft_output_choose_threads(output, experiment, hosts, range, NULL);
    const WeftChosenThread *thread = &g_array_index(threads, WeftChosenThread, 0);
    g_autoptr(GArray) patterns = weft_thread_patterns_find(experiment, thread->kernel, thread->number, range,
                                                           EVENTS_IN_DEPTH, output->cancellable);

    for (guint i = 0; i < patterns->len; i++) {
        const WeftThreadPattern *pattern = &g_array_index(patterns, WeftThreadPattern, i);

        weft_table_append(table,
                          (const WeftTableCell[]){weft_table_integer(pattern->count), weft_table_text(pattern->start),
                                                  weft_table_text(pattern->end), weft_table_text(pattern->events)});
    }
    return table;
}
