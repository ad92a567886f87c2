/* handlers.h: what each kind of kernel event does to the model. */
#pragma once

#include "kernel-class.h"
#include "kernel-model.h"

/* Brings a chunk's strings into the results, each at most once. */
typedef struct {
    const WeftStrings *chunk_strings;
    guint32 *interned; /* 0 until asked for */
} WeftStringMap;

typedef struct WeftKernelEvent WeftKernelEvent;
typedef void (*WeftHandler)(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);

/* The events of one class in one chunk, standing at one of them. It happens at the model's present. */
struct WeftKernelEvent {
    WeftHandler handler;
    guint row;
    guint32 subject; /* interned */
    gboolean is_restart;
    gboolean tells_recorder;
    gboolean tells_address;
    WeftKernelMeaning meaning;
    WeftStringMap *strings;
    WeftColumn args[WEFT_N_ARGS];
};

/* Stands at the first event of @group. The handler is NULL for a class that means nothing here. */
void weft_kernel_event_bind(WeftKernelEvent *self, WeftKernelModel *model, const WeftKernelClass *class,
                            const WeftChunk *chunk, const WeftGroup *group);

static inline gint64
weft_kernel_event_get(const WeftKernelEvent *self, WeftKernelArg arg)
{
    return weft_column_get_signed(&self->args[arg], self->row);
}

static inline const char *
weft_kernel_event_get_text(const WeftKernelEvent *self, WeftKernelArg arg)
{
    return weft_strings_get(self->strings->chunk_strings, weft_column_get(&self->args[arg], self->row));
}

static inline guint32
weft_kernel_event_intern(const WeftKernelEvent *self, WeftKernelModel *model, WeftKernelArg arg)
{
    guint32 *interned = &self->strings->interned[weft_column_get(&self->args[arg], self->row)];

    if (G_UNLIKELY(*interned == 0))
        *interned = weft_model_intern(model, weft_kernel_event_get_text(self, arg));
    return *interned;
}

/* scheduler-handlers.c */

/* The CPU is found to be running @tid. If it seemed to run another, that is put right. */
void weft_cpu_confirm_thread(WeftCpu *self, WeftKernelModel *model, gint64 tid);

void weft_handle_switch(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_wake(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_migrate(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_boost(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);

/* lifetime-handlers.c */

/* A thread that calls exec goes on under its process's id, as a new thread in place of the leader. */
WeftThread *weft_thread_take_over_process(WeftThread *self, WeftKernelModel *model, gint64 pid);

void weft_handle_fork(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_exec(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_rename(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_exit(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_free(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_dump_thread(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);

/* cut-handlers.c */

void weft_handle_cut(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);

/* From the state dump of an excerpt, which also names the thread's parent. */
void weft_thread_take_kin(WeftThread *self, WeftKernelModel *model, const WeftKernelEvent *event);

/* syscall-handlers.c */

void weft_handle_syscall_entry(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_syscall_exit(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);

/* power-handlers.c */

void weft_handle_power(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);

/* interrupt-handlers.c */

void weft_handle_softirq_raise(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_interrupt_entry(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_interrupt_exit(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_request_done(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
void weft_handle_guest(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event);
