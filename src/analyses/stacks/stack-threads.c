#include "kernel/deaths.h"
#include "kernel/placement.h"
#include "slice-lane.h"

static void
thread_free(gpointer data)
{
    WeftStackThread *thread = data;

    weft_frame_stack_free(thread->stack);
    g_clear_pointer(&thread->lane, weft_slice_lane_free);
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
    self->namespaces = g_hash_table_new(NULL, NULL);
}

void
weft_stack_threads_clear(WeftStackPass *self)
{
    g_hash_table_unref(self->processes);
    g_hash_table_unref(self->namespaces);
    g_hash_table_unref(self->latest_threads);
    g_ptr_array_unref(self->threads);
}

/* A child that calls functions before any dump of its own still has its parent's binaries. */
static void
inherit_map(WeftStackPass *self, const WeftStackProcess *process, WeftThreadNumber thread, gint64 time_ns)
{
    gint64 parent = weft_stack_kernel_find_parent(self, thread, process->id);

    if (parent != WEFT_UNKNOWN_ID && parent != process->id && g_hash_table_contains(self->processes, &parent))
        weft_address_map_fork(self->map, parent, process->id, time_ns);
}

WeftStackProcess *
weft_stack_threads_find_process(WeftStackPass *self, const WeftOrigin *origin)
{
    gint64 id = origin->process;
    WeftThreadNumber thread = id != WEFT_UNKNOWN_ID ? WEFT_NOBODY : weft_stack_kernel_find_thread(self, origin);

    if (thread != WEFT_NOBODY)
        id = self->kernel.threads[thread].pid;

    WeftStackProcess *process = g_hash_table_lookup(self->processes, &id);

    if (process == NULL) {
        process = g_memdup2(&(WeftStackProcess){id, .threads = g_ptr_array_new()}, sizeof *process);
        g_hash_table_add(self->processes, process);
        thread = weft_stack_kernel_find_thread(self, origin);
        if (thread != WEFT_NOBODY && id != WEFT_UNKNOWN_ID && !origin->is_dumping)
            inherit_map(self, process, thread, origin->time_ns);
    }
    return process;
}

/* When the kernel saw @thread call exec, after its last event and before @limit_ns; else @limit_ns. */
static gint64
find_exec(const WeftStackPass *self, const WeftStackThread *thread, gint64 limit_ns)
{
    return weft_stack_kernel_find_exec(self, thread->record.kernel_thread,
                                       (WeftRange){weft_frame_stack_get_time(thread->stack), limit_ns});
}

static void
close_thread(WeftStackPass *self, WeftStackThread *thread, gint64 limit_ns)
{
    if (thread->is_closed)
        return;
    if (thread->lane != NULL)
        weft_slice_lane_advance(thread->lane, self, limit_ns);

    gint64 end_ns = find_exec(self, thread, MIN(limit_ns, thread->end_ns));

    weft_frame_stack_close(weft_stack_thread_edit(self, thread, end_ns), end_ns);
    if (thread->record.cycles != WEFT_ATTRIBUTE_ROOT)
        weft_history_writer_close(weft_results_writer_get_history(self->out), thread->record.cycles,
                                  weft_frame_stack_get_time(thread->stack) + 1);
    thread->is_closed = TRUE;
}

gint64
weft_stack_threads_find_process_end(const WeftStackPass *self, const WeftOrigin *origin)
{
    WeftThreadNumber thread = weft_stack_kernel_find_thread(self, origin);

    if (thread == WEFT_NOBODY)
        return G_MAXINT64;
    return MAX(weft_kernel_find_death(&self->kernel, thread),
               weft_kernel_find_death(&self->kernel, weft_kernel_get_leader(&self->kernel, thread)));
}

static void
begin_thread(WeftStackPass *self, WeftStackThread *thread, const char *name, const char *folder, gint64 start_ns)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(self->out);

    thread->record.name = weft_stack_pass_intern(self, name);
    thread->record.folder = weft_history_writer_add_folder(history, WEFT_ATTRIBUTE_ROOT, folder);
    thread->record.group = thread->record.folder;
    thread->new_program_ns = G_MAXINT64;
    thread->stack = weft_frame_stack_new(history, thread->record.folder, start_ns);
    weft_stack_leaves_init(self, thread, start_ns);
    g_ptr_array_add(self->threads, thread);
}

WeftStackThread *
weft_stack_threads_add_apart(WeftStackPass *self, const char *name, gint64 time_ns)
{
    WeftStackThread *thread = g_new(WeftStackThread, 1);
    WeftOrigin nobody = {time_ns, -1, WEFT_UNKNOWN_ID, WEFT_UNKNOWN_ID, ""};

    *thread = (WeftStackThread){WEFT_UNKNOWN_ID,
                                {WEFT_UNKNOWN_ID, WEFT_UNKNOWN_ID},
                                weft_stack_threads_find_process(self, &nobody),
                                .end_ns = G_MAXINT64};
    begin_thread(self, thread, name, name, time_ns);
    return thread;
}

WeftStackThread *
weft_stack_threads_add_beside(WeftStackPass *self, const WeftStackThread *first, guint roles, gint64 time_ns)
{
    g_autofree char *folder =
        g_strdup_printf("%s.%u", (roles & WEFT_STACK_OF_INSTANTS) != 0 ? "instants" : "lane", self->threads->len);
    WeftStackThread *thread = weft_stack_threads_add_apart(self, folder, time_ns);

    thread->record.process = first->record.process;
    thread->record.tid = first->record.tid;
    thread->record.name = first->record.name;
    thread->record.group = first->record.group;
    thread->record.roles = first->record.roles | roles;
    return thread;
}

static WeftStackThread *
add_thread(WeftStackPass *self, gint64 id, const WeftOrigin *origin)
{
    WeftStackThread *thread = g_new(WeftStackThread, 1);
    WeftStackProcess *process = weft_stack_threads_find_process(self, origin);
    WeftThreadNumber number = weft_stack_kernel_find_thread(self, origin);
    const char *name = origin->name;
    gboolean is_first = !g_hash_table_contains(self->latest_threads, &id);
    gint64 start_ns = origin->time_ns;

    *thread = (WeftStackThread){id, {process->id, (gint32)id, .kernel_thread = number}, process, .end_ns = G_MAXINT64};
    if (number != WEFT_NOBODY) {
        gint64 death_ns = weft_kernel_find_death(&self->kernel, number);

        name = weft_kernel_results_get_name_at(&self->kernel, number, origin->time_ns);
        thread->record.tid = self->kernel.threads[number].tid;
        if (origin->time_ns < death_ns)
            thread->end_ns = death_ns;
        if (is_first)
            start_ns =
                CLAMP(weft_kernel_results_get_life(&self->kernel, number).start_ns, self->range.start_ns, start_ns);
    }

    g_autofree char *folder = is_first ? g_strdup_printf("%d", thread->record.tid)
                                       : g_strdup_printf("%d.%u", thread->record.tid, self->threads->len);

    begin_thread(self, thread, name, folder, start_ns);
    if (number != WEFT_NOBODY)
        thread->new_program_ns = weft_stack_kernel_find_new_program(self, number, origin->time_ns);
    if (self->loss_end_ns != G_MAXINT64)
        weft_frame_stack_note_loss(thread->stack, start_ns);
    g_ptr_array_add(process->threads, thread);
    g_hash_table_add(self->latest_threads, thread);
    return thread;
}

/* An XML analysis may tell of a thread before any event of its own says whose it is. */
static void
adopt_thread(WeftStackPass *self, WeftStackThread *thread, const WeftOrigin *origin)
{
    thread->process = weft_stack_threads_find_process(self, origin);
    thread->record.process = thread->process->id;
    if (*origin->name != '\0')
        thread->record.name = weft_stack_pass_intern(self, origin->name);
    g_ptr_array_add(thread->process->threads, thread);
}

/* Threads of two containers may have one vtid. Without the context pid_ns, whoever has the CPU tells them apart. */
static gint64
find_inner_id(const WeftStackPass *self, const WeftOrigin *origin)
{
    const WeftContainers *containers = &self->kernel.containers;
    WeftThreadNumber occupant = weft_stack_kernel_find_occupant(self, origin);
    WeftMemberRecord member = weft_containers_get_member(containers, occupant);
    gpointer vtid = GINT_TO_POINTER(origin->thread);

    if (member.vtid == origin->thread)
        g_hash_table_insert(self->namespaces, vtid, GUINT_TO_POINTER(containers->records[member.container].inode));
    else if (occupant != WEFT_NOBODY && self->kernel.threads[occupant].tid == origin->thread)
        g_hash_table_remove(self->namespaces, vtid);
    return (gint64)((guint64)GPOINTER_TO_UINT(g_hash_table_lookup(self->namespaces, vtid)) << 32) | origin->thread;
}

WeftStackThread *
weft_stack_threads_find(WeftStackPass *self, const WeftOrigin *origin)
{
    WeftOrigin placed;

    if (G_UNLIKELY(self->kernel.containers.end > 0) && origin->thread > 0 && origin->thread <= G_MAXINT32) {
        placed = *origin;
        placed.thread = find_inner_id(self, origin);
        origin = &placed;
    }

    WeftStackThread *thread = self->last_thread;
    gint64 id = origin->thread;

    if (id == WEFT_UNKNOWN_ID) {
        WeftThreadNumber occupant = weft_stack_kernel_find_occupant(self, origin);

        if (occupant == WEFT_NOBODY)
            return NULL;
        id = self->kernel.threads[occupant].tid;
    }
    if (thread == NULL || thread->id != id)
        thread = g_hash_table_lookup(self->latest_threads, &id);
    if (thread != NULL && origin->process != WEFT_UNKNOWN_ID && thread->process->id == WEFT_UNKNOWN_ID)
        adopt_thread(self, thread, origin);
    if (thread != NULL && (origin->time_ns > thread->end_ns ||
                           (origin->process != WEFT_UNKNOWN_ID && origin->process != thread->process->id)))
        close_thread(self, thread, origin->time_ns);
    if (thread == NULL || thread->is_closed)
        thread = add_thread(self, id, origin);
    self->last_thread = thread;
    return thread;
}

WeftStackThread *
weft_stack_threads_find_caller(WeftStackPass *self, const WeftOrigin *origin)
{
    WeftStackThread *thread = weft_stack_threads_find(self, origin);

    if (G_LIKELY(thread == NULL || origin->time_ns <= thread->new_program_ns))
        return thread;
    close_thread(self, thread, thread->new_program_ns);
    return weft_stack_threads_find(self, origin);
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

        if (thread->is_closed || time_ns >= thread->end_ns)
            continue;
        if (!weft_frame_stack_outlasts_loss(thread->stack))
            weft_stack_thread_edit(self, thread, time_ns);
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
    weft_results_writer_set_array(self->out, WEFT_STACK_RECORDS_THREADS, records);
    weft_results_writer_set_array(self->out, WEFT_STACK_RECORDS_LEVELS, levels);
}
