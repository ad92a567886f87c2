#include "handlers.h"

#include "kernel-names.h"

static const WeftHandler handlers[WEFT_N_KERNEL_MEANINGS] = {
    [WEFT_KERNEL_SWITCH] = weft_handle_switch,
    [WEFT_KERNEL_WAKING] = weft_handle_wake,
    [WEFT_KERNEL_WAKEUP] = weft_handle_wake,
    [WEFT_KERNEL_FORK] = weft_handle_fork,
    [WEFT_KERNEL_EXEC] = weft_handle_exec,
    [WEFT_KERNEL_RENAME] = weft_handle_rename,
    [WEFT_KERNEL_EXIT] = weft_handle_exit,
    [WEFT_KERNEL_FREE] = weft_handle_free,
    [WEFT_KERNEL_MIGRATE] = weft_handle_migrate,
    [WEFT_KERNEL_BOOST] = weft_handle_boost,
    [WEFT_KERNEL_DUMP_THREAD] = weft_handle_dump_thread,
    [WEFT_KERNEL_CUT] = weft_handle_cut,
    [WEFT_KERNEL_SOFTIRQ_RAISE] = weft_handle_softirq_raise,
    [WEFT_KERNEL_FREQUENCY] = weft_handle_power,
    [WEFT_KERNEL_IDLE_STATE] = weft_handle_power,
    [WEFT_KERNEL_REQUEST_DONE] = weft_handle_request_done,
    [WEFT_KERNEL_SYSCALL_ENTRY] = weft_handle_syscall_entry,
    [WEFT_KERNEL_SYSCALL_EXIT] = weft_handle_syscall_exit,
    [WEFT_KERNEL_IRQ_ENTRY] = weft_handle_interrupt_entry,
    [WEFT_KERNEL_IRQ_EXIT] = weft_handle_interrupt_exit,
    [WEFT_KERNEL_VECTOR_ENTRY] = weft_handle_interrupt_entry,
    [WEFT_KERNEL_VECTOR_EXIT] = weft_handle_interrupt_exit,
    [WEFT_KERNEL_SOFTIRQ_ENTRY] = weft_handle_interrupt_entry,
    [WEFT_KERNEL_SOFTIRQ_EXIT] = weft_handle_interrupt_exit,
    [WEFT_KERNEL_TIMER_ENTRY] = weft_handle_interrupt_entry,
    [WEFT_KERNEL_TIMER_EXIT] = weft_handle_interrupt_exit,
    [WEFT_KERNEL_RECEPTION_ENTRY] = weft_handle_interrupt_entry,
    [WEFT_KERNEL_RECEPTION_EXIT] = weft_handle_interrupt_exit,
    [WEFT_KERNEL_GUEST_ENTRY] = weft_handle_guest,
    [WEFT_KERNEL_GUEST_EXIT] = weft_handle_guest,
};

void
weft_kernel_event_bind(WeftKernelEvent *self, WeftKernelModel *model, const WeftKernelClass *class,
                       const WeftChunk *chunk, const WeftGroup *group)
{
    self->handler = handlers[class->meaning];
    self->meaning = class->meaning;
    self->row = 0;
    if (self->handler == NULL)
        return;
    self->subject = weft_model_intern(model, weft_syscall_fold_name(class->subject));
    self->is_restart = g_str_equal(class->subject, "restart_syscall");
    self->tells_recorder = class->fields[WEFT_ARG_RECORDER_TID] != NULL;
    self->tells_address = class->fields[WEFT_ARG_ADDRESS] != NULL;
    weft_kernel_class_bind(class, chunk, group, self->args);
}
