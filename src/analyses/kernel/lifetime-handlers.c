#include "handlers.h"

#include "kernel-names.h"

#define KTHREADD_TID 2
#define CLONE_THREAD_FLAG 0x10000

static void
inherit(WeftThread *child, WeftKernelModel *model, const WeftThread *parent)
{
    child->mode =
        model->hides_child_returns && weft_thread_may_be_forking(parent, model) ? WEFT_STATE_USER : parent->mode;
    weft_thread_set_name(child, model, parent->record.name);
    weft_thread_set_priority(
        child, model, parent->unboosted_priority != WEFT_NO_PRIORITY ? parent->unboosted_priority : parent->priority);
}

static void
link_to_child(const WeftThread *parent, WeftKernelModel *model, const WeftThread *child)
{
    guint16 cpu = parent->cpu != NULL ? (guint16)parent->cpu->record.number : 0;

    weft_links_writer_add(
        model->links, (WeftLink){model->now_ns, parent->number, child->number, WEFT_LINK_FORK, WEFT_CAUSE_THREAD, cpu});
}

/* The kernel tells of a child twice: by `task_newtask`, and then by `sched_process_fork`. */
static gboolean
is_told_again(const WeftKernelModel *model, const WeftThread *parent, const WeftKernelEvent *event)
{
    const WeftThread *child = weft_model_find_thread(model, weft_kernel_event_get(event, WEFT_ARG_OTHER_TID));

    return parent != NULL && child != NULL && child->record.parent == parent->number &&
           child->run == WEFT_RUN_RUNNABLE && child->off_cpu_since_ns == child->life.start_ns;
}

static gint64
find_process_of_child(const WeftThread *parent, const WeftKernelEvent *event)
{
    gint64 flags = weft_kernel_event_get(event, WEFT_ARG_NUMBER);

    if (flags == WEFT_ARG_ABSENT)
        return weft_kernel_event_get(event, WEFT_ARG_OTHER_PID);
    if ((flags & CLONE_THREAD_FLAG) == 0)
        return weft_kernel_event_get(event, WEFT_ARG_OTHER_TID);
    return parent != NULL ? parent->record.pid : WEFT_ARG_ABSENT;
}

void
weft_handle_fork(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    gint64 tid = weft_kernel_event_get(event, WEFT_ARG_TID);
    WeftThread *parent = weft_model_ensure_thread(
        model, tid != WEFT_ARG_ABSENT ? tid : weft_kernel_event_get(event, WEFT_ARG_RECORDER_TID));
    WeftThread *child = is_told_again(model, parent, event)
                            ? NULL
                            : weft_model_start_thread(model, weft_kernel_event_get(event, WEFT_ARG_OTHER_TID));

    if (child == NULL)
        return;
    if (parent != NULL) {
        weft_thread_set_name(parent, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));
        weft_thread_set_process(parent, model, weft_kernel_event_get(event, WEFT_ARG_PID));
        weft_thread_set_process(parent, model, weft_kernel_event_get(event, WEFT_ARG_RECORDER_PID));
        inherit(child, model, parent);
        if (parent->record.tid == KTHREADD_TID &&
            (g_str_equal(weft_kernel_event_get_text(event, WEFT_ARG_COMM), "kthreadd") ||
             g_str_equal(weft_kernel_event_get_text(event, WEFT_ARG_OTHER_COMM), "kthreadd")))
            child->mode = WEFT_STATE_KERNEL;
        child->record.parent = parent->number;
        parent->doubt.awaited = WEFT_AWAITS_OTHER;
        link_to_child(parent, model, child);
    }
    weft_thread_set_name(child, model, weft_kernel_event_intern(event, model, WEFT_ARG_OTHER_COMM));
    weft_thread_set_process(child, model, find_process_of_child(parent, event));
    weft_thread_set_off_cpu(child, model, WEFT_RUN_RUNNABLE, WEFT_THREAD_WAITING, model->now_ns);
    weft_thread_set_cpu(child, model, cpu);
}

WeftThread *
weft_thread_take_over_process(WeftThread *self, WeftKernelModel *model, gint64 pid)
{
    const WeftThread *leader = weft_model_find_thread(model, pid);
    WeftCpu *cpu = self->run == WEFT_RUN_RUNNING ? self->cpu : NULL;
    WeftThread *heir = weft_model_start_thread(model, pid);

    if (heir == NULL)
        return NULL;
    inherit(heir, model, self);
    heir->record.pid = heir->record.tid;
    heir->record.ppid = weft_thread_get_record(leader != NULL ? leader : self, model).ppid;
    heir->record.parent = leader != NULL ? leader->record.parent : WEFT_NOBODY;
    link_to_child(self, model, heir);
    if (cpu != NULL) {
        weft_cpu_forget(cpu, model, model->now_ns);
        weft_cpu_occupy(cpu, model, heir);
    }
    weft_thread_end(self, model);
    return heir;
}

void
weft_handle_exec(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    gint64 tid = weft_kernel_event_get(event, WEFT_ARG_TID);
    WeftThread *caller = weft_model_find_thread(model, weft_kernel_event_get(event, WEFT_ARG_OTHER_TID));
    WeftThread *thread = caller != NULL && caller->run != WEFT_RUN_DEAD && caller->record.tid != tid
                             ? weft_thread_take_over_process(caller, model, tid)
                             : weft_model_ensure_thread(model, tid);
    const char *path = weft_kernel_event_get_text(event, WEFT_ARG_NAME);
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;

    if (thread == NULL)
        return;
    weft_thread_set_name(thread, model, weft_string_pool_add(model->strings, name, strnlen(name, WEFT_COMM_LENGTH)));
    weft_thread_set_process(thread, model, tid);

    /* The kernel starts its helper programs from kernel threads. */
    if (thread->mode == WEFT_STATE_KERNEL) {
        thread->mode = WEFT_STATE_RUNNING;
        if (thread->run == WEFT_RUN_RUNNING)
            weft_cpu_show(thread->cpu, model, model->now_ns);
    }
}

void
weft_handle_rename(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftThread *thread = weft_model_find_thread(model, weft_kernel_event_get(event, WEFT_ARG_TID));

    if (thread != NULL && thread->run != WEFT_RUN_DEAD)
        weft_thread_set_name(thread, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));
}

/* This is not the end: the thread still runs, and may block, until a switch says that it is dead. */
void
weft_handle_exit(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftThread *thread = weft_model_ensure_thread(model, weft_kernel_event_get(event, WEFT_ARG_TID));

    if (thread != NULL) {
        thread->is_exiting = TRUE;
        weft_thread_set_name(thread, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));
    }
}

/* This may come after the tid was reused, or on older kernels before the thread's last switch. So it only stands in
 * for a last switch that never comes. */
void
weft_handle_free(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftThread *thread = weft_model_find_thread(model, weft_kernel_event_get(event, WEFT_ARG_TID));

    if (thread == NULL)
        return;
    if (thread->follows_unfreed && thread->run != WEFT_RUN_DEAD) {
        thread->follows_unfreed = FALSE;
    } else if (thread->is_exiting || thread->run == WEFT_RUN_DEAD) {
        thread->is_freed = TRUE;
        thread->gone_ns = model->now_ns;
    }
}

static void
learn_parent(WeftThread *thread, WeftKernelModel *model, gint64 ppid)
{
    if (thread->record.ppid != WEFT_UNKNOWN_ID || thread->record.parent != WEFT_NOBODY || ppid < 0 || ppid > G_MAXINT32)
        return;

    WeftThread *parent = weft_model_find_thread(model, ppid);

    parent = parent != NULL ? parent : weft_model_ensure_thread(model, ppid);
    thread->record.ppid = (gint32)ppid;
    thread->record.parent = parent != NULL ? parent->number : WEFT_NOBODY;
}

static void
learn_state(WeftThread *thread, WeftKernelModel *model, WeftDumpedState state)
{
    /* On a CPU whose thread is not known, a runnable thread may be that very one. */
    gboolean may_be_running = thread->cpu != NULL && !thread->cpu->is_known;

    weft_thread_settle(thread, model, TRUE);
    if (state == WEFT_DUMPED_SLEEPING)
        weft_thread_set_off_cpu(thread, model, WEFT_RUN_BLOCKED, WEFT_THREAD_BLOCKED, model->now_ns);
    else if (state == WEFT_DUMPED_RUNNABLE && !may_be_running)
        weft_thread_set_off_cpu(thread, model, WEFT_RUN_RUNNABLE, WEFT_THREAD_WAITING, model->now_ns);
    else if (state == WEFT_DUMPED_DEAD)
        thread->gone_ns = model->now_ns;
}

/* The statedump is neither first nor atomic, so it only fills in what is still unknown. */
void
weft_handle_dump_thread(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    gint64 tid = weft_kernel_event_get(event, WEFT_ARG_TID);
    WeftDumpedState state = weft_dumped_state_decode(weft_kernel_event_get(event, WEFT_ARG_STATE));
    WeftThread *thread = weft_model_find_thread(model, tid);

    /* A thread that has just died may still be listed. One that died in an earlier trace has passed its tid on. */
    if (thread == NULL || (thread->life.end_ns < model->trace_start_ns && state != WEFT_DUMPED_DEAD))
        thread = weft_model_ensure_thread(model, tid);
    if (thread == NULL)
        return;
    if (weft_kernel_event_get(event, WEFT_ARG_OTHER_TID) != WEFT_ARG_ABSENT) {
        weft_thread_take_kin(thread, model, event);
        return;
    }
    weft_thread_set_process(thread, model, weft_kernel_event_get(event, WEFT_ARG_PID));
    learn_parent(thread, model, weft_kernel_event_get(event, WEFT_ARG_OTHER_PID));
    if (thread->record.name == 0)
        weft_thread_set_name(thread, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));

    /* The tracer takes any task with no memory map for a kernel thread, dying ones too. */
    if (weft_kernel_event_get(event, WEFT_ARG_NUMBER) == 1 && thread->mode == WEFT_STATE_RUNNING &&
        !thread->is_exiting && state != WEFT_DUMPED_DEAD) {
        thread->mode = WEFT_STATE_KERNEL;
        if (thread->run == WEFT_RUN_RUNNING)
            weft_cpu_show(thread->cpu, model, thread->cpu->shown_ns);
    }
    if (thread->run == WEFT_RUN_UNKNOWN) {
        weft_thread_set_cpu(thread, model, weft_model_ensure_cpu(model, weft_kernel_event_get(event, WEFT_ARG_CPU)));
        learn_state(thread, model, state);
    }
}
