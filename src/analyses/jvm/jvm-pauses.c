#include "jvm-analysis.h"
#include "jvm-results.h"
#include "kernel/kernel-analysis.h"
#include "segment-set.h"
#include "time-search.h"

#include <glib/gi18n.h>

enum {
    START,
    DURATION,
    KIND,
    DETAIL,
    CAUSE,
    HEAP_BEFORE,
    HEAP_AFTER,
    WORKERS,
    RUNNING,
    PREEMPTED,
    BLOCKED,
    EFFICIENCY,
    GC_ID,
    PID,
    LOG,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [START] = {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    [DURATION] = {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    [KIND] = {"kind", N_("Kind"), WEFT_COLUMN_TEXT},
    [DETAIL] = {"detail", N_("Detail"), WEFT_COLUMN_TEXT},
    [CAUSE] = {"cause", N_("Cause"), WEFT_COLUMN_TEXT},
    [HEAP_BEFORE] = {"heap_before_bytes", N_("Bytes Before"), WEFT_COLUMN_COUNT},
    [HEAP_AFTER] = {"heap_after_bytes", N_("Bytes After"), WEFT_COLUMN_COUNT},
    [WORKERS] = {"workers", N_("Workers"), WEFT_COLUMN_COUNT},
    [RUNNING] = {"gc_running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    [PREEMPTED] = {"gc_preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
    [BLOCKED] = {"gc_blocked_ns", N_("Blocked"), WEFT_COLUMN_DURATION},
    [EFFICIENCY] = {"efficiency", N_("Efficiency"), WEFT_COLUMN_SHARE},
    [GC_ID] = {"gc_id", N_("GC"), WEFT_COLUMN_ID},
    [PID] = {"pid", N_("PID"), WEFT_COLUMN_ID},
    [LOG] = {"log", N_("Log"), WEFT_COLUMN_TEXT},
};

/* Summed over the threads that took part in a pause. */
typedef struct {
    gint64 n_workers;
    gint64 running_ns;
    gint64 preempted_ns;
    gint64 blocked_ns;
    gboolean is_uncertain;
} Work;

static void
add_thread(Work *self, const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange pause)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, pause, totals_ns);
    self->is_uncertain |= totals_ns[WEFT_STATE_LOST] > 0;
    if (weft_sum_states(totals_ns, WEFT_STATES_ON_CPU | WEFT_STATES_RUNNABLE) == 0)
        return;
    self->n_workers++;
    self->running_ns += weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
    self->preempted_ns += weft_sum_states(totals_ns, WEFT_STATES_RUNNABLE);
    self->blocked_ns += weft_sum_states(totals_ns, WEFT_STATES_BLOCKED);
}

/* With no workers unless the kernel trace tells of the whole pause. */
static Work
measure_work(const WeftJvm *jvm, WeftRange pause)
{
    Work work = {0};

    if (jvm->vm_thread == WEFT_NOBODY)
        return work;

    WeftRange traced = weft_kernel_results_get_life(&jvm->kernel, jvm->vm_thread);

    if (!weft_range_equal(weft_range_intersect(traced, pause), pause))
        return work;
    for (guint i = 0; i < jvm->threads->len; i++) {
        const WeftJvmThread *thread = &g_array_index(jvm->threads, WeftJvmThread, i);

        if (thread->is_worker)
            add_thread(&work, &jvm->kernel, thread->number, pause);
    }
    if (work.n_workers == 0)
        add_thread(&work, &jvm->kernel, jvm->vm_thread, pause);
    return work.is_uncertain ? (Work){0} : work;
}

/* A row is a mark, counting through those of all JVMs. Its cells are worked out when they are asked for. */
typedef struct {
    WeftTableSource base;
    WeftExperiment *experiment;
    GArray *jvms;
    gint64 *first_rows; /* by JVM */
    const WeftJvmMark *measured;
    Work work; /* in that */
} Source;

static const WeftJvmMark *
find_row(const Source *self, guint32 row, const WeftJvm **jvm)
{
    gsize number = weft_times_count_before(self->first_rows, self->jvms->len, sizeof(gint64), (gint64)row + 1) - 1;

    *jvm = &g_array_index(self->jvms, WeftJvm, number);
    return weft_jvm_marks_get(&(*jvm)->marks, (guint64)(row - self->first_rows[number]));
}

static WeftTableCell
get_work_cell(Source *self, const WeftJvm *jvm, const WeftJvmMark *pause, guint column)
{
    if (pause != self->measured)
        self->work = measure_work(jvm, weft_jvm_mark_get_range(pause));
    self->measured = pause;

    Work work = self->work;
    const gint64 amounts[] = {work.n_workers, work.running_ns, work.preempted_ns, work.blocked_ns};

    if (work.n_workers == 0)
        return weft_table_null();
    return column == EFFICIENCY
               ? weft_table_real((double)work.running_ns / (double)work.n_workers / (double)pause->duration_ns)
               : weft_table_integer(amounts[column - WORKERS]);
}

static WeftTableCell
make_number(gint64 number)
{
    return weft_table_integer_if(number != WEFT_JVM_UNTOLD, number);
}

static WeftTableCell
make_text(const WeftJvm *jvm, guint32 text)
{
    return weft_table_text(text != 0 ? weft_jvm_get_text(jvm, text) : NULL);
}

static WeftTableCell
get_cell(WeftTableSource *source, guint32 row, guint column)
{
    const WeftJvm *jvm;
    const WeftJvmMark *pause = find_row((Source *)source, row, &jvm);

    switch (column) {
    case START:
        return weft_table_integer(weft_jvm_mark_get_range(pause).start_ns);
    case DURATION:
        return weft_table_integer(pause->duration_ns);
    case KIND:
        return make_text(jvm, pause->name);
    case DETAIL:
        return make_text(jvm, pause->detail);
    case CAUSE:
        return make_text(jvm, pause->cause);
    case HEAP_BEFORE:
        return make_number(pause->heap_before_bytes);
    case HEAP_AFTER:
        return make_number(pause->heap_after_bytes);
    case GC_ID:
        return make_number(pause->id);
    case PID:
        return make_number(jvm->pid);
    case LOG:
        return weft_table_text(jvm->log->name);
    default:
        return get_work_cell((Source *)source, jvm, pause, column);
    }
}

static WeftLead
get_lead(WeftTableSource *source, guint32 row)
{
    const WeftJvm *jvm;

    return (WeftLead){WEFT_LEAD_RANGE, .range = weft_jvm_mark_get_range(find_row((Source *)source, row, &jvm))};
}

static void
source_free(WeftTableSource *source)
{
    Source *self = (Source *)source;

    g_free(self->first_rows);
    g_array_unref(self->jvms);
    weft_experiment_unref(self->experiment);
    g_free(self);
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange asked)
{
    WeftRange range = weft_jvm_open_range(experiment, asked);
    GArray *jvms = weft_jvm_list(experiment), *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    Source *self = g_new(Source, 1);
    gboolean is_sorted = TRUE;
    gint64 last_ns = G_MININT64;

    *self = (Source){
        {get_cell, get_lead, source_free}, weft_experiment_ref(experiment), jvms, g_new0(gint64, jvms->len + 1)};
    for (guint number = 0; number < jvms->len; number++) {
        const WeftJvm *jvm = &g_array_index(jvms, WeftJvm, number);
        const WeftJvmMark *mark;

        for (guint32 i = 0; (mark = weft_jvm_find_pause(jvm, &i)) != NULL; i++) {
            WeftRange pause = weft_jvm_mark_get_range(mark);

            if (!weft_segment_overlaps(pause, range))
                continue;
            g_array_append_vals(rows, &(guint32){(guint32)self->first_rows[number] + i}, 1);
            is_sorted &= pause.start_ns >= last_ns;
            last_ns = pause.start_ns;
        }
        self->first_rows[number + 1] = self->first_rows[number] + (gint64)jvm->marks.count;
    }

    WeftTable *table = weft_table_new_for_source(columns, N_COLUMNS, &self->base, rows);

    if (!is_sorted)
        weft_table_sort(table, START, FALSE);
    return table;
}

const WeftOutput weft_jvm_pauses_output = {
    .id = "jvm-pauses",
    .title = N_("JVM Pauses"),
    .description = N_("Each pause for garbage collection, and how its threads spent it"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_jvm_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_table,
};
