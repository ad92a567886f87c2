#include "kernel-analysis.h"
#include "kernel-timeline.h"
#include "placement.h"

#include <glib/gi18n.h>

#define BIT(state) (1u << (state))
#define RUNNING_COLUMN 5
#define PROCESS_RUNNING_COLUMN 4

/* How many of the last columns are only there if some host has containers. */
#define N_THREAD_CONTAINER_COLUMNS 4
#define N_PROCESS_CONTAINER_COLUMNS 3

static const WeftTableColumn thread_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"ppid", N_("PPID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    [RUNNING_COLUMN] = {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    {"user_ns", N_("User"), WEFT_COLUMN_DURATION},
    {"syscall_ns", N_("System Calls"), WEFT_COLUMN_DURATION},
    {"interrupted_ns", N_("Interrupted"), WEFT_COLUMN_DURATION},
    {"preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
    {"waiting_ns", N_("Waiting"), WEFT_COLUMN_DURATION},
    {"blocked_ns", N_("Blocked"), WEFT_COLUMN_DURATION},
    {"unknown_ns", N_("Unknown"), WEFT_COLUMN_DURATION},
    {"switches", N_("Switches"), WEFT_COLUMN_COUNT},
    {WEFT_CONTAINER_KEY, N_("Container"), WEFT_COLUMN_TEXT},
    {"vtid", N_("TID Inside"), WEFT_COLUMN_ID},
    {"vpid", N_("PID Inside"), WEFT_COLUMN_ID},
    {"pid_ns", N_("PID Namespace"), WEFT_COLUMN_ID},
};

static const WeftTableColumn process_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"cpu_share", N_("Of One CPU"), WEFT_COLUMN_SHARE},
    [PROCESS_RUNNING_COLUMN] = {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    {"runnable_ns", N_("Runnable"), WEFT_COLUMN_DURATION},
    {"unknown_ns", N_("Unknown"), WEFT_COLUMN_DURATION},
    {"threads", N_("Threads"), WEFT_COLUMN_COUNT},
    {"migrations", N_("Migrations"), WEFT_COLUMN_COUNT},
    {WEFT_CONTAINER_KEY, N_("Container"), WEFT_COLUMN_TEXT},
    {"vpid", N_("PID Inside"), WEFT_COLUMN_ID},
    {"pid_ns", N_("PID Namespace"), WEFT_COLUMN_ID},
};

static const WeftTableColumn cpu_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    {"busy_ns", N_("Busy"), WEFT_COLUMN_DURATION},
    {"idle_ns", N_("Idle"), WEFT_COLUMN_DURATION},
    {"irq_ns", N_("IRQ"), WEFT_COLUMN_DURATION},
    {"softirq_ns", N_("Softirq"), WEFT_COLUMN_DURATION},
    {"unknown_ns", N_("Unknown"), WEFT_COLUMN_DURATION},
};

static WeftTableCell
make_id_cell(gint32 id)
{
    return id == WEFT_UNKNOWN_ID ? weft_table_null() : weft_table_integer(id);
}

static WeftTableCell
make_time_cell(const gint64 *totals_ns, guint states)
{
    return weft_table_integer(weft_sum_states(totals_ns, states));
}

static WeftTableCell
make_namespace_cell(const WeftKernelResults *kernel, WeftMemberRecord member)
{
    guint32 inode = member.container != WEFT_NO_CONTAINER ? kernel->containers.records[member.container].inode : 0;

    return inode != 0 ? weft_table_integer(inode) : weft_table_null();
}

static WeftLead
make_lead(const WeftKernelResults *kernel, WeftAttribute attribute)
{
    return (WeftLead){WEFT_LEAD_ROW, weft_kernel_row_make(kernel, attribute, WEFT_NO_ROW).key};
}

static gint64
count_switches_before(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange counted, gint64 time_ns)
{
    gint64 count = 0;

    if (time_ns > counted.start_ns)
        weft_kernel_results_get_near(kernel, thread, WEFT_THREAD_SWITCHES, time_ns - 1, &count);
    return count;
}

static void
add_thread(WeftTable *table, const char *host, const WeftKernelResults *kernel, WeftThreadNumber thread,
           WeftRange range)
{
    const WeftThreadRecord *record = &kernel->threads[thread];
    WeftRange counted = weft_history_get_extent(kernel->history, record->folder + WEFT_THREAD_SWITCHES);
    WeftMemberRecord member = weft_containers_get_member(&kernel->containers, thread);
    gint64 totals_ns[WEFT_MAX_STATES];

    if (!weft_range_overlaps(counted, range))
        return;
    weft_history_sum(kernel->history, record->folder + WEFT_THREAD_STATE, range, totals_ns);

    WeftTableCell cells[] = {
        weft_table_text_if_any(host),
        weft_table_integer(record->tid),
        make_id_cell(record->pid),
        make_id_cell(record->ppid),
        weft_table_text_if_any(weft_kernel_results_get_name_at(kernel, thread, range.end_ns - 1)),
        make_time_cell(totals_ns, WEFT_STATES_ON_CPU),
        make_time_cell(totals_ns, BIT(WEFT_STATE_USER)),
        make_time_cell(totals_ns, BIT(WEFT_STATE_SYSCALL)),
        make_time_cell(totals_ns, WEFT_STATES_INTERRUPTED),
        make_time_cell(totals_ns, BIT(WEFT_THREAD_PREEMPTED)),
        make_time_cell(totals_ns, BIT(WEFT_THREAD_WAITING)),
        make_time_cell(totals_ns, WEFT_STATES_BLOCKED),
        make_time_cell(totals_ns, WEFT_STATES_UNCERTAIN),
        weft_table_integer(count_switches_before(kernel, thread, counted, range.end_ns) -
                           count_switches_before(kernel, thread, counted, range.start_ns)),
        weft_table_text_if_any(weft_containers_get_name(&kernel->containers, member.container)),
        make_id_cell(member.vtid),
        make_id_cell(member.vpid),
        make_namespace_cell(kernel, member),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(thread_columns));
    weft_table_append(table, cells);
    weft_table_set_lead(table, make_lead(kernel, record->folder + WEFT_THREAD_STATE));
}

static WeftTable *
build_threads(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    guint n_spared = weft_kernel_results_have_containers(hosts) ? 0 : N_THREAD_CONTAINER_COLUMNS;
    WeftTable *table = weft_table_new(thread_columns, G_N_ELEMENTS(thread_columns) - n_spared);

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);

        for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++)
            add_thread(table, weft_experiment_get_host(experiment, kernel->host)->name, kernel, thread, range);
    }
    weft_table_sort(table, RUNNING_COLUMN, TRUE);
    return table;
}

/* States end at the last event. */
static WeftRange
cut_to_states(const WeftExperiment *experiment, WeftRange range)
{
    WeftRange traced = weft_experiment_get_range(experiment);

    return weft_range_intersect(range, (WeftRange){traced.start_ns, traced.end_ns - 1});
}

typedef struct {
    gint64 running_ns, runnable_ns, unknown_ns;
    gint64 n_threads, n_migrations;
} Process;

/* By the number of each one's leader. */
static Process *
sum_processes(const WeftKernelResults *kernel, WeftRange range)
{
    Process *processes = g_new0(Process, kernel->end_thread);

    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        Process *process = &processes[weft_kernel_get_leader(kernel, thread)];
        WeftAttribute states = kernel->threads[thread].folder + WEFT_THREAD_STATE;
        gint64 totals_ns[WEFT_MAX_STATES];

        if (!weft_range_overlaps(weft_history_get_extent(kernel->history, states), range))
            continue;
        weft_history_sum(kernel->history, states, range, totals_ns);
        process->running_ns += weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
        process->runnable_ns += weft_sum_states(totals_ns, WEFT_STATES_RUNNABLE);
        process->unknown_ns += weft_sum_states(totals_ns, WEFT_STATES_UNCERTAIN);
        process->n_threads++;
        process->n_migrations += (gint64)weft_kernel_count_migrations(kernel, thread, range);
    }
    return processes;
}

static void
add_processes(WeftTable *table, const WeftExperiment *experiment, const WeftKernelResults *kernel, WeftRange range)
{
    const char *host = weft_experiment_get_host(experiment, kernel->host)->name;
    gint64 traced_ns = weft_analysis_measure_cover(&weft_kernel_analysis, experiment, kernel->host, range);
    g_autofree Process *processes = sum_processes(kernel, range);

    for (WeftThreadNumber leader = 1; leader < kernel->end_thread; leader++) {
        const Process *process = &processes[leader];
        WeftMemberRecord member = weft_containers_get_member(&kernel->containers, leader);

        if (process->n_threads == 0)
            continue;

        WeftTableCell cells[] = {
            weft_table_text_if_any(host),
            weft_table_integer(kernel->threads[leader].tid),
            weft_table_text_if_any(weft_kernel_results_get_name_at(kernel, leader, range.end_ns - 1)),
            weft_table_real((double)process->running_ns / (double)traced_ns),
            weft_table_integer(process->running_ns),
            weft_table_integer(process->runnable_ns),
            weft_table_integer(process->unknown_ns),
            weft_table_integer(process->n_threads),
            weft_table_integer(process->n_migrations),
            weft_table_text_if_any(weft_containers_get_name(&kernel->containers, member.container)),
            make_id_cell(member.vpid),
            make_namespace_cell(kernel, member),
        };

        G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(process_columns));
        weft_table_append(table, cells);
        weft_table_set_lead(table, make_lead(kernel, kernel->threads[leader].folder + WEFT_THREAD_STATE));
    }
}

static WeftTable *
build_processes(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    guint n_spared = weft_kernel_results_have_containers(hosts) ? 0 : N_PROCESS_CONTAINER_COLUMNS;
    WeftTable *table = weft_table_new(process_columns, G_N_ELEMENTS(process_columns) - n_spared);

    range = cut_to_states(experiment, range);
    for (guint i = 0; i < hosts->len; i++)
        add_processes(table, experiment, &g_array_index(hosts, WeftKernelResults, i), range);
    weft_table_sort(table, PROCESS_RUNNING_COLUMN, TRUE);
    return table;
}

static void
add_cpu(WeftTable *table, const char *host, const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftRange range)
{
    gint64 occupants_ns[WEFT_MAX_STATES], states_ns[WEFT_MAX_STATES];

    weft_history_sum(kernel->history, cpu->occupant, range, occupants_ns);
    weft_history_sum(kernel->history, cpu->state, range, states_ns);

    gint64 busy_ns = occupants_ns[WEFT_OCCUPANT_THREAD];
    gint64 idle_ns = occupants_ns[WEFT_OCCUPANT_IDLE];
    WeftTableCell cells[] = {
        weft_table_text_if_any(host),
        weft_table_integer(cpu->number),
        weft_table_integer(busy_ns),
        weft_table_integer(idle_ns),
        weft_table_integer(states_ns[WEFT_STATE_IRQ]),
        weft_table_integer(states_ns[WEFT_STATE_SOFTIRQ]),
        weft_table_integer(weft_range_length(range) - busy_ns - idle_ns),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(cpu_columns));
    weft_table_append(table, cells);
    weft_table_set_lead(table, make_lead(kernel, cpu->occupant));
}

static WeftTable *
build_cpus(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(cpu_columns, G_N_ELEMENTS(cpu_columns));
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    range = cut_to_states(experiment, range);
    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);

        for (guint cpu = 0; cpu < kernel->n_cpus; cpu++)
            add_cpu(table, weft_experiment_get_host(experiment, kernel->host)->name, kernel, &kernel->cpus[cpu], range);
    }
    return table;
}

const WeftOutput weft_processes_output = {
    .id = "processes",
    .title = N_("Processes"),
    .description = N_("Each process's share of the CPUs, and its migrations"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_processes,
};

const WeftOutput weft_threads_output = {
    .id = "threads",
    .title = N_("Threads"),
    .description = N_("Each thread's time in each state"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_threads,
};

const WeftOutput weft_cpus_output = {
    .id = "cpus",
    .title = N_("CPUs"),
    .description = N_("Each CPU's busy, idle and interrupt time"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_cpus,
};
