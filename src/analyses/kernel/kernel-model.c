#include "kernel-model.h"

#include "order.h"

void
weft_model_init(WeftKernelModel *self, WeftResultsWriter *out)
{
    self->history = weft_results_writer_get_history(out);
    self->links = weft_results_writer_get_links(out);
    self->strings = weft_results_writer_get_strings(out);
    self->cpus_folder = weft_history_writer_add_folder(self->history, WEFT_ATTRIBUTE_ROOT, "cpus");
    self->threads_folder = weft_history_writer_add_folder(self->history, WEFT_ATTRIBUTE_ROOT, "threads");
    self->threads = g_ptr_array_new_with_free_func(g_free);
    self->threads_by_tid = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(self->threads, NULL);
}

void
weft_model_clear(WeftKernelModel *self)
{
    for (guint i = 0; i < self->end_cpu; i++)
        g_clear_pointer(&self->cpus[i], weft_cpu_free);
    g_ptr_array_unref(self->threads);
    g_hash_table_unref(self->threads_by_tid);
}

void
weft_model_end_trace(WeftKernelModel *self)
{
    for (guint i = 0; i < self->end_cpu; i++) {
        WeftCpu *cpu = self->cpus[i];

        if (cpu != NULL) {
            weft_cpu_end_loss(cpu, self);
            weft_cpu_set_power(cpu, self, WEFT_POWER_FREQUENCY, weft_datum_null());
            cpu->has_events = FALSE;
            cpu->awaits_switch = FALSE;
        }
    }
    for (guint number = 1; number < self->threads->len; number++) {
        WeftThread *thread = self->threads->pdata[number];

        if (thread->gone_ns != WEFT_NEVER)
            weft_thread_end(thread, self);
        if (thread->run == WEFT_RUN_DEAD)
            continue;
        weft_thread_find_if_missing(thread, self);
        weft_thread_settle(thread, self, TRUE);
        weft_thread_forget_mode(thread);
        weft_thread_set_off_cpu(thread, self, WEFT_RUN_UNKNOWN, WEFT_STATE_UNKNOWN, self->now_ns);
    }
}

void
weft_model_finish(WeftKernelModel *self)
{
    for (guint number = 1; number < self->threads->len; number++)
        weft_thread_finish(self->threads->pdata[number], self);
    for (guint i = 0; i < self->end_cpu; i++) {
        if (self->cpus[i] != NULL)
            weft_cpu_finish(self->cpus[i], self);
    }
}

static void
add_lane_record(G_GNUC_UNUSED gpointer key, gpointer lane, gpointer records)
{
    g_array_append_val((GArray *)records, ((const WeftInterruptLane *)lane)->record);
}

static int
compare_lanes(gconstpointer left_lane, gconstpointer right_lane)
{
    const WeftLaneRecord *left = left_lane, *right = right_lane;

    if (left->cpu != right->cpu)
        return WEFT_COMPARE(left->cpu, right->cpu);
    if (left->kind != right->kind)
        return WEFT_COMPARE(left->kind, right->kind);
    if (left->number != right->number)
        return WEFT_COMPARE(left->number, right->number);
    return WEFT_COMPARE(left->name, right->name);
}

void
weft_model_write_records(const WeftKernelModel *self, WeftResultsWriter *out)
{
    g_autoptr(GArray) threads = g_array_new(FALSE, TRUE, sizeof(WeftThreadRecord));
    g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(WeftCpuRecord));
    g_autoptr(GArray) lanes = g_array_new(FALSE, FALSE, sizeof(WeftLaneRecord));

    g_array_set_size(threads, self->threads->len);
    for (guint number = 1; number < self->threads->len; number++)
        g_array_index(threads, WeftThreadRecord, number) = weft_thread_get_record(self->threads->pdata[number], self);
    for (guint i = 0; i < self->end_cpu; i++) {
        if (self->cpus[i] != NULL) {
            g_array_append_val(cpus, self->cpus[i]->record);
            g_hash_table_foreach(self->cpus[i]->lanes, add_lane_record, lanes);
        }
    }
    g_array_sort(lanes, compare_lanes);
    weft_results_writer_set_array(out, WEFT_RECORDS_THREADS, threads);
    weft_results_writer_set_array(out, WEFT_RECORDS_CPUS, cpus);
    weft_results_writer_set_array(out, WEFT_RECORDS_LANES, lanes);
    weft_results_writer_set_records(out, WEFT_RECORDS_REPORT, (const guint8 *)&self->report, sizeof self->report);
}
