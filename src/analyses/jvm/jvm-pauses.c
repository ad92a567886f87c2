#include "jvm-analysis.h"
#include "jvm-results.h"
#include "kernel/kernel-analysis.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    {"kind", N_("Kind"), WEFT_COLUMN_TEXT},
    {"detail", N_("Detail"), WEFT_COLUMN_TEXT},
    {"cause", N_("Cause"), WEFT_COLUMN_TEXT},
    {"heap_before_bytes", N_("Bytes Before"), WEFT_COLUMN_COUNT},
    {"heap_after_bytes", N_("Bytes After"), WEFT_COLUMN_COUNT},
    {"workers", N_("Workers"), WEFT_COLUMN_COUNT},
    {"gc_running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    {"gc_preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
    {"gc_blocked_ns", N_("Blocked"), WEFT_COLUMN_DURATION},
    {"efficiency", N_("Efficiency"), WEFT_COLUMN_SHARE},
    {"gc_id", N_("GC"), WEFT_COLUMN_ID},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"log", N_("Log"), WEFT_COLUMN_TEXT},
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

static WeftTableCell
make_number(gint64 number)
{
    return number != WEFT_JVM_UNTOLD ? weft_table_integer(number) : weft_table_null();
}

static WeftTableCell
make_text(const WeftJvm *jvm, guint32 text)
{
    return weft_table_text(text != 0 ? weft_jvm_get_text(jvm, text) : NULL);
}

static void
append_pause(WeftTable *table, const WeftJvm *jvm, const WeftJvmMark *pause)
{
    WeftRange range = weft_jvm_mark_get_range(pause);
    Work work = measure_work(jvm, range);
    gboolean is_known = work.n_workers > 0;
    WeftTableCell cells[] = {
        weft_table_integer(range.start_ns),
        weft_table_integer(pause->duration_ns),
        make_text(jvm, pause->name),
        make_text(jvm, pause->detail),
        make_text(jvm, pause->cause),
        make_number(pause->heap_before_bytes),
        make_number(pause->heap_after_bytes),
        make_number(is_known ? work.n_workers : WEFT_JVM_UNTOLD),
        make_number(is_known ? work.running_ns : WEFT_JVM_UNTOLD),
        make_number(is_known ? work.preempted_ns : WEFT_JVM_UNTOLD),
        make_number(is_known ? work.blocked_ns : WEFT_JVM_UNTOLD),
        is_known ? weft_table_real((double)work.running_ns / (double)work.n_workers / (double)pause->duration_ns)
                 : weft_table_null(),
        make_number(pause->id),
        make_number(jvm->pid),
        weft_table_text(jvm->log->name),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(columns));
    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = range});
}

static gboolean
touches(WeftRange pause, WeftRange range)
{
    return weft_range_overlaps(pause, range) || weft_range_contains(range, pause.start_ns);
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange asked)
{
    WeftRange range = weft_jvm_open_range(experiment, asked);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) jvms = weft_jvm_list(experiment);

    for (guint i = 0; i < jvms->len; i++) {
        const WeftJvm *jvm = &g_array_index(jvms, WeftJvm, i);

        for (const WeftJvmMark *mark = jvm->marks; mark < jvm->marks + jvm->record->n_marks; mark++) {
            if (mark->topic == WEFT_TOPIC_PAUSE && touches(weft_jvm_mark_get_range(mark), range))
                append_pause(table, jvm, mark);
        }
    }
    weft_table_sort(table, 0, FALSE);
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
