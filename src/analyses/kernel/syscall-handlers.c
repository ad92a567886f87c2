#include "handlers.h"

#include "kernel-names.h"

/* The numbers of calls differ between architectures and ABIs, and the event tells neither. */
static guint32
name_call(WeftKernelModel *model, const WeftKernelEvent *event)
{
    if (G_LIKELY(event->subject != 0))
        return event->subject;

    gint64 number = weft_kernel_event_get(event, WEFT_ARG_NUMBER);
    char name[32];

    if (number < 0 || number > G_MAXUINT16)
        return 0;
    g_snprintf(name, sizeof name, "syscall_%d", (int)number);
    return weft_model_intern(model, name);
}

/* The thread that makes a system call on @cpu, or NULL if that is not known. */
static inline WeftThread *
find_caller(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    if (G_UNLIKELY(event->tells_recorder))
        weft_cpu_confirm_thread(cpu, model, weft_kernel_event_get(event, WEFT_ARG_RECORDER_TID));
    if (G_UNLIKELY(cpu->thread == NULL)) {
        if (cpu->is_known)
            weft_cpu_repair(cpu, model, WEFT_REPAIR_WRONG_THREAD);
        return NULL;
    }
    if (G_UNLIKELY(cpu->n_frames > 0)) {
        if (cpu->frames[cpu->n_frames - 1].shown != 0 && !cpu->is_losing)
            model->report.repairs[WEFT_REPAIR_OPEN_INTERRUPT]++;
        weft_cpu_pop_frames(cpu, model, 0);
    }
    return cpu->thread;
}

static gboolean
is_newborn(const WeftThread *thread)
{
    return !thread->has_called && thread->record.is_born_in_trace;
}

/* The thread enters a call while it seems to be in another. Some exits are never recorded: that of `rt_sigreturn`,
 * which may also go unnamed; on ARM a child's from the call that made it; and before kernel 5.18 there an exec's. */
static void
settle_open_call(WeftThread *thread, WeftKernelModel *model)
{
    const char *name = weft_thread_get_call(thread, model);

    if (is_newborn(thread) && weft_thread_may_be_forking(thread, model)) {
        model->hides_child_returns = TRUE;
        thread->mode = WEFT_STATE_USER;
        weft_cpu_show(thread->cpu, model, thread->cpu->shown_ns);
    } else if (!g_str_has_suffix(name, "sigreturn") && !g_str_has_prefix(name, "syscall_") &&
               !g_str_has_prefix(name, "execve")) {
        model->report.repairs[WEFT_REPAIR_OPEN_CALL]++;
    }
}

void
weft_handle_syscall_entry(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftThread *thread = find_caller(model, cpu, event);

    if (thread == NULL)
        return;

    gint64 raw_number = weft_kernel_event_get(event, WEFT_ARG_RAW_NUMBER);
    gboolean is_twin = weft_call_edge_is_twin(&thread->last_edge, event->meaning, raw_number);

    if (G_UNLIKELY(is_twin && raw_number != WEFT_ARG_ABSENT))
        return;
    if (G_UNLIKELY(weft_state_of(thread->mode) == WEFT_STATE_SYSCALL) && !is_twin && !cpu->is_losing)
        settle_open_call(thread, model);
    thread->has_called = TRUE;

    gboolean goes_on = event->is_restart && thread->interrupted_call != 0;

    thread->mode = weft_state_value(WEFT_STATE_SYSCALL, goes_on ? thread->interrupted_call : name_call(model, event));
    if (event->tells_address)
        thread->futex_address = (guint64)weft_kernel_event_get(event, WEFT_ARG_ADDRESS);
    weft_cpu_show(cpu, model, model->now_ns);
}

void
weft_handle_syscall_exit(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftThread *thread = find_caller(model, cpu, event);

    if (thread == NULL ||
        weft_call_edge_is_twin(&thread->last_edge, event->meaning, weft_kernel_event_get(event, WEFT_ARG_RAW_NUMBER)))
        return;

    if (G_UNLIKELY(model->hides_child_returns) && is_newborn(thread))
        model->hides_child_returns = FALSE;

    /* With no entry seen, this shows where the thread has been since it last changed state. */
    if (G_UNLIKELY(thread->mode == WEFT_STATE_RUNNING)) {
        thread->mode = weft_state_value(WEFT_STATE_SYSCALL, name_call(model, event));
        weft_cpu_show(cpu, model, cpu->shown_ns);
    }

    if (G_UNLIKELY(thread->doubt.awaited != WEFT_AWAITS_OTHER))
        weft_thread_weigh_call(thread, model, weft_kernel_event_get(event, WEFT_ARG_RESULT));

    /* Truncating makes a 32-bit program's result right too. */
    gboolean will_restart = (gint32)weft_kernel_event_get(event, WEFT_ARG_RESULT) == WEFT_ERESTART_RESTARTBLOCK;

    thread->interrupted_call = will_restart ? (guint32)weft_detail_of(thread->mode) : 0;
    thread->mode = WEFT_STATE_USER;
    weft_cpu_show(cpu, model, model->now_ns);
}
