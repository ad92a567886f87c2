#include "kernel-model.h"

static void
set_attribute(const WeftThread *self, WeftKernelModel *model, WeftThreadAttribute attribute, gint64 time_ns,
              guint64 value)
{
    weft_history_writer_set(model->history, self->record.folder + attribute, time_ns, value);
}

static WeftAttribute
add_attributes(WeftKernelModel *self, gint32 tid, guint32 incarnation)
{
    static const struct {
        const char *name;
        WeftKernelType type;
    } attributes[WEFT_N_THREAD_ATTRIBUTES] = {
        [WEFT_THREAD_STATE] = {"state", WEFT_TYPE_THREAD_STATE},  [WEFT_THREAD_NAME] = {"name", WEFT_TYPE_STRING},
        [WEFT_THREAD_PID] = {"pid", WEFT_TYPE_INTEGER},           [WEFT_THREAD_PPID] = {"ppid", WEFT_TYPE_INTEGER},
        [WEFT_THREAD_PRIORITY] = {"priority", WEFT_TYPE_INTEGER}, [WEFT_THREAD_CPU] = {"cpu", WEFT_TYPE_INTEGER},
        [WEFT_THREAD_SWITCHES] = {"switches", WEFT_TYPE_INTEGER},
    };
    char name[32];

    if (incarnation == 1)
        g_snprintf(name, sizeof name, "%d", tid);
    else
        g_snprintf(name, sizeof name, "%d#%u", tid, incarnation);

    WeftAttribute folder = weft_history_writer_add_folder(self->history, self->threads_folder, name);

    for (guint i = WEFT_THREAD_FOLDER + 1; i < WEFT_N_THREAD_ATTRIBUTES; i++)
        weft_history_writer_add(self->history, folder, attributes[i].name, attributes[i].type);
    return folder;
}

static WeftThread *
add_thread(WeftKernelModel *self, gint32 tid, const WeftThread *earlier, gint64 start_ns)
{
    WeftThread *thread = g_new(WeftThread, 1);
    guint32 incarnation = earlier != NULL ? earlier->incarnation + 1 : 1;

    *thread = (WeftThread){
        .number = self->threads->len,
        .record = {tid, WEFT_UNKNOWN_ID, WEFT_UNKNOWN_ID, .folder = add_attributes(self, tid, incarnation)},
        .mode = WEFT_STATE_RUNNING,
        .priority = WEFT_NO_PRIORITY,
        .unboosted_priority = WEFT_NO_PRIORITY,
        .incarnation = incarnation,
        .life = {start_ns, WEFT_NEVER},
        .follows_unfreed = earlier != NULL && !earlier->is_freed,
        .gone_ns = WEFT_NEVER,
    };
    g_ptr_array_add(self->threads, thread);
    g_hash_table_insert(self->threads_by_tid, GINT_TO_POINTER(tid), thread);
    weft_thread_set_off_cpu(thread, self, WEFT_RUN_UNKNOWN, WEFT_STATE_UNKNOWN, start_ns);
    set_attribute(thread, self, WEFT_THREAD_SWITCHES, start_ns, 0);
    return thread;
}

static gboolean
is_thread_id(gint64 id)
{
    return id > 0 && id <= G_MAXINT32;
}

WeftThread *
weft_model_find_thread(const WeftKernelModel *self, gint64 tid)
{
    return is_thread_id(tid) ? g_hash_table_lookup(self->threads_by_tid, GINT_TO_POINTER((int)tid)) : NULL;
}

WeftThread *
weft_model_ensure_thread(WeftKernelModel *self, gint64 tid)
{
    WeftThread *thread = weft_model_find_thread(self, tid);

    if (!is_thread_id(tid) || (thread != NULL && thread->run != WEFT_RUN_DEAD))
        return thread;
    return add_thread(self, (gint32)tid, thread, thread != NULL ? self->now_ns : self->trace_start_ns);
}

WeftThread *
weft_model_start_thread(WeftKernelModel *self, gint64 tid)
{
    WeftThread *earlier = weft_model_find_thread(self, tid);

    if (!is_thread_id(tid))
        return NULL;
    if (earlier != NULL)
        weft_thread_end(earlier, self);

    WeftThread *thread = add_thread(self, (gint32)tid, earlier, self->now_ns);

    thread->record.is_born_in_trace = TRUE;
    return thread;
}

static void
close_attributes(WeftThread *self, WeftKernelModel *model, gint64 end_ns)
{
    self->run = WEFT_RUN_DEAD;
    self->life.end_ns = end_ns;
    for (guint i = WEFT_THREAD_FOLDER + 1; i < WEFT_N_THREAD_ATTRIBUTES; i++)
        weft_history_writer_close(model->history, self->record.folder + i, end_ns + (i == WEFT_THREAD_SWITCHES));
}

void
weft_thread_end(WeftThread *self, WeftKernelModel *model)
{
    if (self->run == WEFT_RUN_DEAD)
        return;
    if (self->run == WEFT_RUN_RUNNING)
        weft_cpu_repair(self->cpu, model, WEFT_REPAIR_WRONG_THREAD);

    gint64 end_ns = MAX(MIN(self->gone_ns, model->now_ns), self->off_cpu_since_ns);

    if (self->cpu != NULL)
        weft_thread_mark_losses(self, model, end_ns, TRUE);
    close_attributes(self, model, end_ns);
}

void
weft_thread_set_off_cpu(WeftThread *self, WeftKernelModel *model, WeftRunState run, guint state, gint64 time_ns)
{
    gboolean names_call = run == WEFT_RUN_BLOCKED && weft_state_of(self->mode) == WEFT_STATE_SYSCALL;

    self->run = run;
    self->off_cpu_value = weft_state_value(state, names_call ? weft_detail_of(self->mode) : 0);
    self->off_cpu_since_ns = time_ns;
    set_attribute(self, model, WEFT_THREAD_STATE, time_ns, self->off_cpu_value);
}

void
weft_thread_set_name(WeftThread *self, WeftKernelModel *model, guint32 name)
{
    if (name == 0 || name == self->record.name)
        return;
    if (self->run != WEFT_RUN_DEAD)
        set_attribute(self, model, WEFT_THREAD_NAME, self->record.name == 0 ? self->life.start_ns : model->now_ns,
                      name);
    self->record.name = name;
}

void
weft_thread_set_priority(WeftThread *self, WeftKernelModel *model, gint64 priority)
{
    if (priority == self->priority || priority <= G_MININT32 || priority > G_MAXINT32)
        return;
    self->priority = (gint32)priority;
    if (priority >= self->unboosted_priority)
        self->unboosted_priority = WEFT_NO_PRIORITY;
    set_attribute(self, model, WEFT_THREAD_PRIORITY, model->now_ns, (guint64)priority);
}

void
weft_thread_set_process(WeftThread *self, WeftKernelModel *model, gint64 pid)
{
    if (self->record.pid != WEFT_UNKNOWN_ID || !is_thread_id(pid))
        return;
    self->record.pid = (gint32)pid;
    if (pid == self->record.tid)
        return;

    /* A leader may have exited before the rest of its process. */
    WeftThread *leader = weft_model_find_thread(model, pid);

    leader = leader != NULL ? leader : weft_model_ensure_thread(model, pid);
    self->record.leader = leader->number;
    if (leader->record.pid == WEFT_UNKNOWN_ID)
        leader->record.pid = (gint32)pid;
}

void
weft_thread_set_cpu(WeftThread *self, WeftKernelModel *model, WeftCpu *cpu)
{
    if (cpu == NULL || cpu == self->cpu)
        return;

    /* Losses on the CPU that it leaves end here for it, and those on the other begin. */
    if (self->run != WEFT_RUN_RUNNING && (cpu->losses->len > 0 || (self->cpu != NULL && self->cpu->losses->len > 0))) {
        weft_thread_settle(self, model, TRUE);
        set_attribute(self, model, WEFT_THREAD_STATE, model->now_ns, self->off_cpu_value);
        self->off_cpu_since_ns = model->now_ns;
    }
    if (self->cpu != NULL && self->cpu->is_losing)
        weft_thread_forget_mode(self);
    self->cpu = cpu;
    set_attribute(self, model, WEFT_THREAD_CPU, model->now_ns, cpu->record.number);
}

const char *
weft_thread_get_call(const WeftThread *self, const WeftKernelModel *model)
{
    if (weft_state_of(self->mode) != WEFT_STATE_SYSCALL)
        return "";
    return weft_string_pool_get(model->strings, (guint32)weft_detail_of(self->mode));
}

gboolean
weft_thread_may_be_forking(const WeftThread *self, const WeftKernelModel *model)
{
    static const char *const forks[] = {"clone", "clone3", "fork", "vfork", NULL};
    const char *name = weft_thread_get_call(self, model);

    return g_strv_contains(forks, name) || g_str_has_prefix(name, "syscall_");
}

void
weft_thread_forget_mode(WeftThread *self)
{
    if (self->mode != WEFT_STATE_KERNEL)
        self->mode = WEFT_STATE_RUNNING;
    self->interrupted_call = 0;
    self->preempted_softirq.lane = NULL;
}

WeftThreadRecord
weft_thread_get_record(const WeftThread *self, const WeftKernelModel *model)
{
    WeftThreadRecord record = self->record;
    const WeftThread *leader = record.leader != WEFT_NOBODY ? model->threads->pdata[record.leader] : self;
    const WeftThread *parent = model->threads->pdata[leader->record.parent];

    if (record.ppid == WEFT_UNKNOWN_ID)
        record.ppid = leader->record.ppid;
    if (record.ppid == WEFT_UNKNOWN_ID && record.pid != WEFT_UNKNOWN_ID && parent != NULL)
        record.ppid = parent->record.pid;
    return record;
}

void
weft_thread_finish(WeftThread *self, WeftKernelModel *model)
{
    WeftThreadRecord record = weft_thread_get_record(self, model);
    const gint32 ids[] = {record.pid, record.ppid};

    weft_thread_end(self, model);
    for (guint i = 0; i < G_N_ELEMENTS(ids); i++) {
        if (ids[i] != WEFT_UNKNOWN_ID) {
            set_attribute(self, model, WEFT_THREAD_PID + i, self->life.start_ns, (guint64)ids[i]);
            weft_history_writer_close(model->history, record.folder + WEFT_THREAD_PID + i, self->life.end_ns);
        }
    }
}
