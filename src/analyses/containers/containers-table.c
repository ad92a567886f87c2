/* Adds up each container's time on CPUs, its calls on files and its requests to disks. */
#include "container-outputs.h"
#include "disks/disk-analysis.h"
#include "files/file-outputs.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-timeline.h"
#include "kernel/thread-choice.h"
#include "tenancy.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"container", N_("Container"), WEFT_COLUMN_TEXT},
    {"pid_ns", N_("PID Namespace"), WEFT_COLUMN_ID},
    {"parent_pid_ns", N_("Outer Namespace"), WEFT_COLUMN_ID, .is_for_programs = TRUE},
    {"level", N_("Level"), WEFT_COLUMN_ID},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"threads", N_("Threads"), WEFT_COLUMN_COUNT},
    {"cpu_share", N_("Of One CPU"), WEFT_COLUMN_SHARE},
    {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    {"total_running_ns", N_("With Nested"), WEFT_COLUMN_DURATION},
    {"runnable_ns", N_("Runnable"), WEFT_COLUMN_DURATION},
    {"unknown_ns", N_("Unknown"), WEFT_COLUMN_DURATION},
    {"read_bytes", N_("Bytes Read"), WEFT_COLUMN_COUNT},
    {"written_bytes", N_("Bytes Written"), WEFT_COLUMN_COUNT},
    {"io_ns", N_("I/O Time"), WEFT_COLUMN_DURATION},
    {"disk_requests", N_("Disk Requests"), WEFT_COLUMN_COUNT},
    {"disk_read_bytes", N_("Read from Disks"), WEFT_COLUMN_COUNT},
    {"disk_written_bytes", N_("Written to Disks"), WEFT_COLUMN_COUNT},
};

/* Sums of what a trace says are unsigned, so that nonsense wraps and does no harm. */
typedef struct {
    gint64 n_threads, running_ns, total_running_ns, runnable_ns, unknown_ns;
    guint64 read_bytes, written_bytes, io_ns;
    guint64 n_requests, disk_read_bytes, disk_written_bytes;
    gboolean is_alive; /* it, or one inside it */
} Sum;

typedef struct {
    const WeftOutput *output;
    WeftExperiment *experiment;
    const WeftKernelResults *kernel;
    WeftRange range;
    WeftTenancy *tenancy;
    Sum *sums; /* by container */
    gint64 traced_ns;
    gboolean has_files, has_disks;
} Tally;

static void
add_threads(const Tally *self)
{
    const WeftKernelResults *kernel = self->kernel;

    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        Sum *sum = &self->sums[weft_containers_get_member(&kernel->containers, thread).container];
        gint64 totals_ns[WEFT_MAX_STATES];

        if (!weft_range_overlaps(weft_kernel_results_get_life(kernel, thread), self->range))
            continue;
        weft_history_sum(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, self->range, totals_ns);
        sum->is_alive = TRUE;
        sum->n_threads++;
        sum->total_running_ns = sum->running_ns += weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
        sum->runnable_ns += weft_sum_states(totals_ns, WEFT_STATES_RUNNABLE);
        sum->unknown_ns += weft_sum_states(totals_ns, WEFT_STATES_UNCERTAIN);
    }
    for (WeftContainerNumber inner = kernel->containers.end; inner-- > 1;) {
        Sum *outer = &self->sums[kernel->containers.records[inner].parent];

        outer->total_running_ns += self->sums[inner].total_running_ns;
        outer->is_alive |= self->sums[inner].is_alive;
    }
}

static void
add_operation(const Tally *self, const WeftFieldWalk *walk)
{
    gint64 operation = weft_field_walk_get(walk, WEFT_OPERATION_FIELD_KIND);
    Sum *sum = &self->sums[weft_tenancy_find(self->tenancy, weft_field_walk_get(walk, WEFT_OPERATION_FIELD_TID),
                                             walk->iter.span.start_ns)];

    if (operation == WEFT_OPERATION_OPEN || operation == WEFT_OPERATION_UNLINK)
        return;
    sum->io_ns += (guint64)weft_range_length(walk->iter.span);
    if ((weft_field_walk_get(walk, WEFT_OPERATION_FIELD_MARKS) & WEFT_MARK_FAILED) == 0 &&
        operation != WEFT_OPERATION_SYNC)
        *(operation == WEFT_OPERATION_READ ? &sum->read_bytes : &sum->written_bytes) +=
            (guint64)weft_field_walk_get(walk, WEFT_OPERATION_FIELD_BYTES);
}

static void
add_request(const Tally *self, const WeftFieldWalk *walk)
{
    const char *operation =
        weft_strings_get(walk->iter.place.part->strings, (guint64)weft_field_walk_get(walk, WEFT_REQUEST_OPERATION));
    guint64 n_bytes = (guint64)weft_field_walk_get(walk, WEFT_REQUEST_BYTES);
    Sum *sum = &self->sums[weft_tenancy_find(self->tenancy, weft_field_walk_get(walk, WEFT_REQUEST_TID),
                                             walk->iter.span.start_ns)];

    sum->n_requests++;
    sum->disk_read_bytes += g_str_equal(operation, "read") ? n_bytes : 0;
    sum->disk_written_bytes += g_str_equal(operation, "write") ? n_bytes : 0;
}

/* FALSE if @analysis has found nothing on this host. */
static gboolean
add_segments(const Tally *self, const WeftAnalysis *analysis, void (*add)(const Tally *, const WeftFieldWalk *))
{
    WeftResults *results = weft_experiment_get_results(self->experiment, analysis, self->kernel->host);
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();

    if (results == NULL)
        return FALSE;
    set->fields = analysis->segments->fields;
    set->n_fields = analysis->segments->n_fields;
    weft_segment_set_add(set, results, "");
    for (WeftFieldWalk walk = weft_field_walk_make(set, self->range, self->output->cancellable);
         weft_field_walk_next(&walk);)
        add(self, &walk);
    return set->n_rows > 0;
}

static WeftTableCell
make_cell(gboolean is_known, guint64 value)
{
    return is_known ? weft_table_integer((gint64)MIN(value, G_MAXINT64)) : weft_table_null();
}

static void
add_row(const Tally *self, WeftTable *table, WeftContainerNumber number)
{
    static const WeftContainerRecord lone_host = {WEFT_HOST_PID_NAMESPACE};
    const WeftKernelResults *kernel = self->kernel;
    const WeftContainerRecord *records = kernel->containers.end > 0 ? kernel->containers.records : &lone_host;
    const WeftContainerRecord *record = &records[number];
    const char *host = weft_experiment_get_host(self->experiment, kernel->host)->name;
    gboolean is_host = number == WEFT_NO_CONTAINER;
    const Sum *sum = &self->sums[number];
    WeftTableCell cells[] = {
        weft_table_text_if_any(host),
        weft_table_text(is_host ? WEFT_HOST_CONTAINER_NAME : weft_containers_get_name(&kernel->containers, number)),
        make_cell(record->inode != 0, record->inode),
        make_cell(!is_host && records[record->parent].inode != 0, records[record->parent].inode),
        weft_table_integer(record->level),
        make_cell(record->init != WEFT_NOBODY, (guint64)kernel->threads[record->init].tid),
        weft_table_integer(sum->n_threads),
        weft_table_real((double)sum->running_ns / (double)self->traced_ns),
        weft_table_integer(sum->running_ns),
        weft_table_integer(sum->total_running_ns),
        weft_table_integer(sum->runnable_ns),
        weft_table_integer(sum->unknown_ns),
        make_cell(self->has_files, sum->read_bytes),
        make_cell(self->has_files, sum->written_bytes),
        make_cell(self->has_files, sum->io_ns),
        make_cell(self->has_disks, sum->n_requests),
        make_cell(self->has_disks, sum->disk_read_bytes),
        make_cell(self->has_disks, sum->disk_written_bytes),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(columns));
    weft_table_append(table, cells);
    if (record->init != WEFT_NOBODY)
        weft_table_set_lead(
            table,
            (WeftLead){WEFT_LEAD_ROW, weft_kernel_row_make(
                                          kernel, kernel->threads[record->init].folder + WEFT_THREAD_STATE, WEFT_NO_ROW)
                                          .key});
}

static void
add_host(Tally *self, WeftTable *table)
{
    WeftContainerNumber end = MAX(self->kernel->containers.end, 1);
    g_autofree Sum *sums = g_new0(Sum, end);
    g_autoptr(WeftTenancy) tenancy = weft_tenancy_new(self->kernel);

    self->traced_ns =
        weft_analysis_measure_cover(&weft_kernel_analysis, self->experiment, self->kernel->host, self->range);
    self->sums = sums;
    self->tenancy = tenancy;
    add_threads(self);
    self->has_files = add_segments(self, &weft_file_operation_analysis, add_operation);
    self->has_disks = add_segments(self, &weft_disk_analysis, add_request);
    for (WeftContainerNumber number = 0; number < end; number++) {
        if (sums[number].is_alive)
            add_row(self, table, number);
    }
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    range = weft_range_intersect(range, weft_experiment_get_range(experiment));
    for (guint i = 0; i < hosts->len; i++)
        add_host(&(Tally){output, experiment, &g_array_index(hosts, WeftKernelResults, i), range}, table);
    return table;
}

const WeftOutput weft_containers_table_output = {
    .id = "containers",
    .title = N_("Containers"),
    .description = N_("Each container's time on CPUs, and its traffic with files and disks"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .helpers = WEFT_ANALYSES(&weft_file_operation_analysis, &weft_disk_analysis),
    WEFT_CONTAINERS_NEEDS,
    .build_table = build_table,
};
