#include "stack-pass.h"

static void
thread_free(gpointer data)
{
    WeftStackThread *thread = data;

    weft_frame_stack_free(thread->stack);
    g_free(thread);
}

static void
process_free(gpointer data)
{
    WeftStackProcess *process = data;

    g_ptr_array_unref(process->threads);
    g_free(process);
}

void
weft_stack_threads_init(WeftStackPass *self)
{
    self->threads = g_ptr_array_new_with_free_func(thread_free);
    self->latest_threads = g_hash_table_new(g_int64_hash, g_int64_equal);
    self->processes = g_hash_table_new_full(g_int64_hash, g_int64_equal, process_free, NULL);
}

void
weft_stack_threads_clear(WeftStackPass *self)
{
    g_hash_table_unref(self->processes);
    g_hash_table_unref(self->latest_threads);
    g_ptr_array_unref(self->threads);
}

static WeftThreadNumber
find_occupant(const WeftStackPass *self, const WeftStackEvent *event)
{
    gint64 cpu = weft_column_get_signed(&event->chunk->cpus, event->index);

    return cpu >= 0 ? weft_kernel_results_get_occupant(&self->kernel, (guint)cpu, event->time_ns) : WEFT_NOBODY;
}

static WeftRange
get_life(const WeftStackPass *self, WeftThreadNumber thread)
{
    return weft_history_get_extent(self->kernel.history, self->kernel.threads[thread].folder + WEFT_THREAD_STATE);
}

/* A vtid is not the kernel's tid in a container, and a CPU tells nothing where the kernel trace has a gap. */
static WeftThreadNumber
find_kernel_thread(const WeftStackPass *self, const WeftStackEvent *event)
{
    WeftThreadNumber occupant = find_occupant(self, event);
    gint32 vtid = (gint32)weft_stack_event_get(event, WEFT_STACK_FIELD_VTID);

    if (!weft_stack_event_has(event, WEFT_STACK_FIELD_VTID) ||
        (occupant != WEFT_NOBODY && self->kernel.threads[occupant].tid == vtid))
        return occupant;
    for (WeftThreadNumber thread = 1; thread < self->kernel.end_thread; thread++) {
        if (self->kernel.threads[thread].tid == vtid && event->time_ns < get_life(self, thread).end_ns &&
            (occupant == WEFT_NOBODY ||
             g_str_equal(weft_kernel_results_get_name_at(&self->kernel, thread, event->time_ns),
                         weft_stack_event_get_text(event, WEFT_STACK_FIELD_PROCNAME))))
            return thread;
    }
    return occupant;
}

/* A child that calls functions before any dump of its own still has its parent's binaries. */
static void
inherit_map(WeftStackPass *self, const WeftStackProcess *process, WeftThreadNumber thread, gint64 time_ns)
{
    const WeftThreadRecord *record = &self->kernel.threads[thread];

    if (record->leader != WEFT_NOBODY)
        record = &self->kernel.threads[record->leader];

    gint64 parent = process->id - record->pid + record->ppid;

    if (record->is_born_in_trace && record->pid == (gint32)process->id && record->ppid != WEFT_UNKNOWN_ID &&
        g_hash_table_contains(self->processes, &parent))
        weft_address_map_fork(self->map, parent, process->id, time_ns);
}

WeftStackProcess *
weft_stack_threads_find_process(WeftStackPass *self, const WeftStackEvent *event)
{
    gboolean has_vpid = weft_stack_event_has(event, WEFT_STACK_FIELD_VPID);
    gint64 id = has_vpid ? weft_stack_event_get_id(event, WEFT_STACK_FIELD_VPID) : WEFT_UNKNOWN_ID;
    WeftThreadNumber thread = has_vpid ? WEFT_NOBODY : find_kernel_thread(self, event);

    if (thread != WEFT_NOBODY)
        id = self->kernel.threads[thread].pid;

    WeftStackProcess *process = g_hash_table_lookup(self->processes, &id);

    if (process == NULL) {
        process = g_memdup2(&(WeftStackProcess){id, .threads = g_ptr_array_new()}, sizeof *process);
        g_hash_table_add(self->processes, process);
        thread = find_kernel_thread(self, event);
        if (thread != WEFT_NOBODY && id != WEFT_UNKNOWN_ID && weft_stack_meaning_is_call(&event->meaning))
            inherit_map(self, process, thread, event->time_ns);
    }
    return process;
}

/* When the kernel saw @thread call exec, after its last event and before @limit_ns; else @limit_ns. */
static gint64
find_exec(const WeftStackPass *self, const WeftStackThread *thread, gint64 limit_ns)
{
    WeftRange range = {weft_frame_stack_get_time(thread->stack), limit_ns};
    WeftIntervalIter iter;
    WeftInterval interval;

    if (thread->record.kernel_thread == WEFT_NOBODY || weft_range_is_empty(range))
        return limit_ns;
    weft_interval_iter_init(&iter, self->kernel.history,
                            self->kernel.threads[thread->record.kernel_thread].folder + WEFT_THREAD_STATE, range);
    while (weft_interval_iter_next(&iter, &interval)) {
        if (weft_state_of(interval.value) == WEFT_STATE_SYSCALL &&
            g_str_has_prefix(weft_strings_get(self->kernel.strings, weft_detail_of(interval.value)), "execve"))
            return interval.range.start_ns;
    }
    return limit_ns;
}

static void
close_thread(const WeftStackPass *self, WeftStackThread *thread, gint64 limit_ns)
{
    if (!thread->is_closed)
        weft_frame_stack_close(thread->stack, find_exec(self, thread, MIN(limit_ns, thread->end_ns)));
    thread->is_closed = TRUE;
}

/* G_MAXINT64 for a thread that outlived the kernel trace. */
static gint64
find_death(const WeftStackPass *self, WeftThreadNumber thread)
{
    gint64 end_ns = get_life(self, thread).end_ns;

    for (guint i = 0; i < self->kernel.n_cpus; i++) {
        if (end_ns < weft_history_get_extent(self->kernel.history, self->kernel.cpus[i].occupant).end_ns)
            return end_ns;
    }
    return G_MAXINT64;
}

static WeftStackThread *
add_thread(WeftStackPass *self, gint64 id, const WeftStackEvent *event)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(self->out);
    WeftStackThread *thread = g_new(WeftStackThread, 1);
    WeftStackProcess *process = weft_stack_threads_find_process(self, event);
    WeftThreadNumber number = find_kernel_thread(self, event);
    const char *name = weft_stack_event_get_text(event, WEFT_STACK_FIELD_PROCNAME);
    gboolean is_first = !g_hash_table_contains(self->latest_threads, &id);
    gint64 start_ns = event->time_ns;

    *thread = (WeftStackThread){id, {process->id, (gint32)id, .kernel_thread = number}, process, .end_ns = G_MAXINT64};
    if (number != WEFT_NOBODY) {
        name = weft_kernel_results_get_name_at(&self->kernel, number, event->time_ns);
        thread->record.tid = self->kernel.threads[number].tid;
        if (event->time_ns < find_death(self, number))
            thread->end_ns = find_death(self, number);
        if (is_first)
            start_ns = CLAMP(get_life(self, number).start_ns, self->range.start_ns, start_ns);
    }

    g_autofree char *folder = is_first ? g_strdup_printf("%d", thread->record.tid)
                                       : g_strdup_printf("%d.%u", thread->record.tid, self->threads->len);

    thread->record.name = weft_stack_pass_intern(self, name);
    thread->record.folder = weft_history_writer_add_folder(history, WEFT_ATTRIBUTE_ROOT, folder);
    thread->stack = weft_frame_stack_new(history, thread->record.folder, start_ns);
    if (self->loss_end_ns != G_MAXINT64)
        weft_frame_stack_note_loss(thread->stack, start_ns);
    g_ptr_array_add(self->threads, thread);
    g_ptr_array_add(process->threads, thread);
    g_hash_table_add(self->latest_threads, thread);
    return thread;
}

WeftStackThread *
weft_stack_threads_find(WeftStackPass *self, const WeftStackEvent *event)
{
    WeftStackThread *thread = self->last_thread;
    gint64 id = weft_stack_event_get_id(event, WEFT_STACK_FIELD_VTID);

    if (!weft_stack_event_has(event, WEFT_STACK_FIELD_VTID)) {
        WeftThreadNumber occupant = find_occupant(self, event);

        if (occupant == WEFT_NOBODY)
            return NULL;
        id = self->kernel.threads[occupant].tid;
    }
    if (thread == NULL || thread->id != id)
        thread = g_hash_table_lookup(self->latest_threads, &id);
    if (thread != NULL && (event->time_ns > thread->end_ns ||
                           (weft_stack_event_has(event, WEFT_STACK_FIELD_VPID) &&
                            weft_stack_event_get_id(event, WEFT_STACK_FIELD_VPID) != thread->process->id)))
        close_thread(self, thread, event->time_ns);
    if (thread == NULL || thread->is_closed)
        thread = add_thread(self, id, event);
    self->last_thread = thread;
    return thread;
}

/* One thread of the tracer writes all of a program's dumps, so another writer means another program. */
gboolean
weft_stack_threads_check_exec(WeftStackPass *self, WeftStackProcess *process, const WeftStackEvent *dump)
{
    guint64 dumper = weft_stack_event_get(dump, WEFT_STACK_FIELD_VTID);
    gboolean is_exec = process->dumper != 0 && dumper != process->dumper;

    process->dumper = dumper;
    for (guint i = 0; i < process->threads->len && !is_exec; i++)
        is_exec = find_exec(self, process->threads->pdata[i], dump->time_ns) < dump->time_ns;
    if (!is_exec)
        return FALSE;
    for (guint i = 0; i < process->threads->len; i++)
        close_thread(self, process->threads->pdata[i], dump->time_ns);
    g_ptr_array_set_size(process->threads, 0);
    return TRUE;
}

/* Whichever CPU lost them, any thread may have been there. */
void
weft_stack_threads_note_loss(WeftStackPass *self, gint64 time_ns)
{
    for (guint i = 0; i < self->threads->len; i++) {
        WeftStackThread *thread = self->threads->pdata[i];

        if (!thread->is_closed && time_ns < thread->end_ns)
            weft_frame_stack_note_loss(thread->stack, time_ns);
    }
}

void
weft_stack_threads_close(WeftStackPass *self)
{
    for (guint i = 0; i < self->threads->len; i++)
        close_thread(self, self->threads->pdata[i], self->range.end_ns);
}

void
weft_stack_threads_publish(WeftStackPass *self)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WeftStackThreadRecord));
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(WeftAttribute));

    for (guint i = 0; i < self->threads->len; i++) {
        const WeftStackThread *thread = self->threads->pdata[i];
        const GArray *own = weft_frame_stack_get_levels(thread->stack);
        WeftStackThreadRecord record = thread->record;

        /* Threads tend to name themselves after their first call. */
        if (record.kernel_thread != WEFT_NOBODY)
            record.name = weft_stack_pass_intern(
                self, weft_kernel_results_get_name_at(&self->kernel, record.kernel_thread,
                                                      weft_frame_stack_get_time(thread->stack) - 1));
        record.first_level = levels->len;
        record.n_levels = own->len;
        g_array_append_vals(levels, own->data, own->len);
        if (own->len > 0)
            g_array_append_val(records, record);
    }
    weft_stack_pass_set_records(self, WEFT_STACK_RECORDS_THREADS, records);
    weft_stack_pass_set_records(self, WEFT_STACK_RECORDS_LEVELS, levels);
}
