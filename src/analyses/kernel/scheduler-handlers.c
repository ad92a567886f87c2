#include "handlers.h"

/* In the flags that ftrace and perf give each event. */
#define IN_HARD_OR_SOFT_IRQ 0x18

static gboolean
is_in_exec(const WeftThread *thread, const WeftKernelModel *model)
{
    return g_str_has_prefix(weft_thread_get_call(thread, model), "execve");
}

/* During an exec the caller and its leader swap tids, before any event says so. */
static gboolean
follow_tid_swap(WeftThread *thread, WeftKernelModel *model, gint64 tid)
{
    const WeftThread *named = weft_model_find_thread(model, tid);

    if (named == NULL)
        return FALSE;
    if (thread->record.leader == named->number && (is_in_exec(thread, model) || named->is_exiting)) {
        weft_thread_take_over_process(thread, model, tid);
        return TRUE;
    }
    return thread->is_exiting && named->record.leader == thread->number && is_in_exec(named, model);
}

void
weft_cpu_confirm_thread(WeftCpu *self, WeftKernelModel *model, gint64 tid)
{
    WeftThread *thread = self->thread;

    if (G_LIKELY(self->is_known && tid == (thread != NULL ? thread->record.tid : 0)) || tid < 0)
        return;
    if (thread != NULL && follow_tid_swap(thread, model, tid))
        return;
    if (self->is_known)
        weft_cpu_repair(self, model, WEFT_REPAIR_WRONG_THREAD);
    weft_cpu_occupy(self, model, weft_model_ensure_thread(model, tid));
}

static void
leave_cpu(WeftThread *thread, WeftKernelModel *model, gint64 prev_state)
{
    static const WeftKernelState blocked_states[] = {
        [WEFT_TASK_SLEEPING] = WEFT_THREAD_BLOCKED,
        [WEFT_TASK_UNINTERRUPTIBLE] = WEFT_THREAD_UNINTERRUPTIBLE,
        [WEFT_TASK_IDLE] = WEFT_THREAD_IDLE,
        [WEFT_TASK_STOPPED] = WEFT_THREAD_STOPPED,
    };
    WeftTaskState state = weft_task_state_decode(model->report.encoding, prev_state);

    weft_history_writer_set(model->history, thread->record.folder + WEFT_THREAD_SWITCHES, model->now_ns,
                            ++thread->n_switches);
    if (state == WEFT_TASK_RUNNABLE) {
        weft_thread_set_off_cpu(thread, model, WEFT_RUN_RUNNABLE, WEFT_THREAD_PREEMPTED, model->now_ns);
    } else if (state != WEFT_TASK_DEAD && state != WEFT_TASK_UNRECOGNIZED) {
        if (G_UNLIKELY(thread->doubt.awaited != WEFT_AWAITS_OTHER))
            weft_thread_settle_doubt(thread, model);
        weft_thread_set_off_cpu(thread, model, WEFT_RUN_BLOCKED, blocked_states[state], model->now_ns);
    } else {
        weft_thread_set_off_cpu(thread, model, WEFT_RUN_UNKNOWN, WEFT_STATE_UNKNOWN, model->now_ns);
        if (state == WEFT_TASK_DEAD)
            weft_thread_end(thread, model);
        else if (prev_state != WEFT_ARG_ABSENT && model->report.n_odd_states++ == 0)
            model->report.odd_state = prev_state;
    }
}

/* Nothing has woken the thread since it blocked, so the wake-up that came just before did: it never slept. */
static void
use_early_wake(WeftThread *thread, WeftKernelModel *model)
{
    thread->has_early_wake = FALSE;
    weft_thread_set_off_cpu(thread, model, WEFT_RUN_RUNNABLE, WEFT_THREAD_WAITING, thread->off_cpu_since_ns);
    weft_links_writer_add(model->links, thread->early_wake);
}

static gboolean
can_use_early_wake(const WeftThread *thread)
{
    return thread->run == WEFT_RUN_BLOCKED && thread->has_early_wake;
}

void
weft_handle_switch(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    weft_cpu_confirm_thread(cpu, model, weft_kernel_event_get(event, WEFT_ARG_TID));

    WeftThread *prev = cpu->thread;

    weft_cpu_vacate(cpu, model);
    if (prev != NULL) {
        weft_thread_set_name(prev, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));
        weft_thread_set_priority(prev, model, weft_kernel_event_get(event, WEFT_ARG_PRIORITY));
        weft_thread_set_process(prev, model, weft_kernel_event_get(event, WEFT_ARG_RECORDER_PID));
        leave_cpu(prev, model, weft_kernel_event_get(event, WEFT_ARG_STATE));
    }

    WeftThread *next = weft_model_ensure_thread(model, weft_kernel_event_get(event, WEFT_ARG_OTHER_TID));

    if (next != NULL) {
        if (can_use_early_wake(next))
            use_early_wake(next, model);
        weft_thread_set_name(next, model, weft_kernel_event_intern(event, model, WEFT_ARG_OTHER_COMM));
        weft_thread_set_priority(next, model, weft_kernel_event_get(event, WEFT_ARG_OTHER_PRIORITY));
    }
    weft_cpu_occupy(cpu, model, next);
    if (prev != NULL && next != NULL) {
        weft_links_writer_add(model->links, (WeftLink){model->now_ns, prev->number, next->number, WEFT_LINK_HAND_OVER,
                                                       .cpu = (guint16)cpu->record.number});
    }
}

/* Inside an interrupt the CPU's thread is a bystander, and gets no credit. */
static WeftLink
describe_wake(const WeftKernelModel *model, const WeftCpu *cpu, const WeftThread *woken, const WeftKernelEvent *event)
{
    WeftLink link = {model->now_ns, WEFT_NOBODY, woken->number, WEFT_LINK_WAKE_UP, .cpu = (guint16)cpu->record.number};
    const WeftFrame *top = cpu->n_frames > 0 ? &cpu->frames[cpu->n_frames - 1] : NULL;
    gint64 flags = weft_kernel_event_get(event, WEFT_ARG_NUMBER);

    if (top != NULL && top->shown != 0) {
        link.cause = (guint8)(top->has_completed_request ? WEFT_CAUSE_DISK : top->cause);
        link.detail = top->name;
    } else if ((flags & IN_HARD_OR_SOFT_IRQ) != 0) {
        link.cause = WEFT_CAUSE_UNRECORDED_HANDLER;
    } else if (cpu->thread != NULL) {
        link.cause = WEFT_CAUSE_THREAD;
        link.from = cpu->thread->number;
    } else {
        link.cause = cpu->is_known ? WEFT_CAUSE_IDLE : WEFT_CAUSE_UNKNOWN;
    }
    if (event->meaning != WEFT_KERNEL_WAKING || cpu->is_losing)
        link.cause |= WEFT_CAUSE_IS_UNCERTAIN;
    return link;
}

void
weft_handle_wake(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    gboolean is_waking = event->meaning == WEFT_KERNEL_WAKING;
    WeftThread *thread = weft_model_ensure_thread(model, weft_kernel_event_get(event, WEFT_ARG_TID));

    if (thread == NULL)
        return;
    weft_thread_set_name(thread, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));
    weft_thread_set_priority(thread, model, weft_kernel_event_get(event, WEFT_ARG_PRIORITY));
    if (thread->run == WEFT_RUN_RUNNING) {
        thread->has_early_wake = is_waking;
        thread->early_wake = describe_wake(model, cpu, thread, event);
        return;
    }
    if (weft_kernel_event_get(event, WEFT_ARG_RESULT) == 0)
        return;

    WeftCpu *target = weft_model_ensure_queue(model, weft_kernel_event_get(event, WEFT_ARG_CPU), !is_waking);

    if (is_waking)
        weft_thread_find_on(thread, model, target);
    else if (can_use_early_wake(thread))
        use_early_wake(thread, model);
    thread->has_early_wake = FALSE;
    thread->gone_ns = WEFT_NEVER;
    weft_thread_settle(thread, model, thread->run == WEFT_RUN_BLOCKED || !is_waking);
    if (thread->run != WEFT_RUN_RUNNABLE) {
        WeftLink wake = describe_wake(model, cpu, thread, event);

        weft_thread_doubt_wake(thread, model, &wake);
        weft_thread_set_off_cpu(thread, model, WEFT_RUN_RUNNABLE, WEFT_THREAD_WAITING, model->now_ns);
        weft_links_writer_add(model->links, wake);
    }
    if (!is_waking || thread->cpu == NULL)
        weft_thread_set_cpu(thread, model, target);
}

void
weft_handle_migrate(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    gint64 tid = weft_kernel_event_get(event, WEFT_ARG_TID);
    WeftThread *thread = weft_model_find_thread(model, tid);

    /* A child may migrate before the event of its fork, so this must not be what starts a thread. */
    if (thread == NULL || thread->run == WEFT_RUN_RUNNING || thread->run == WEFT_RUN_DEAD)
        return;
    weft_thread_find_on(thread, model,
                        weft_model_ensure_queue(model, weft_kernel_event_get(event, WEFT_ARG_NUMBER), FALSE));
    weft_thread_set_cpu(thread, model,
                        weft_model_ensure_queue(model, weft_kernel_event_get(event, WEFT_ARG_CPU), TRUE));
}

void
weft_handle_boost(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftThread *thread = weft_model_ensure_thread(model, weft_kernel_event_get(event, WEFT_ARG_TID));
    gint64 from = weft_kernel_event_get(event, WEFT_ARG_OTHER_PRIORITY);
    gint64 to = weft_kernel_event_get(event, WEFT_ARG_PRIORITY);

    if (thread == NULL)
        return;
    weft_thread_set_name(thread, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));

    /* Since kernel 4.12, LTTng repeats the boosted value when a boost ends. */
    if (to == from && thread->unboosted_priority != WEFT_NO_PRIORITY)
        to = thread->unboosted_priority;
    weft_thread_set_priority(thread, model, to);
    if (to < from && thread->unboosted_priority == WEFT_NO_PRIORITY)
        thread->unboosted_priority = (gint32)from;
}
