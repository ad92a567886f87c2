/* machines.h: who is whose guest, and which thread is which virtual CPU. Immutable; borrows from its experiment.
 *
 * Whoever asks must have WEFT_MACHINE_ANALYSES among its analyses or helpers. */
#pragma once

#include "kernel/kernel-analysis.h"
#include "network/clock-outputs.h"
#include "vcpus.h"

#define WEFT_MACHINE_ANALYSES &weft_vcpu_analysis, &weft_kernel_analysis, &weft_clock_analysis
#define WEFT_NOT_TRACED G_MAXUINT

typedef struct WeftMachine WeftMachine;

typedef struct {
    const WeftMachine *vm;
    guint number; /* the CPU that it is in the guest's own trace */
    char *name;   /* as filters have it: "vm1/0" */

    /* Its thread, in the kernel results of @host, which is that of the VM's parent. */
    guint host;
    WeftThreadNumber thread;
    gint32 tid;

    /* Values are of WeftVcpuState, on the experiment's clock. */
    const WeftResults *results;
    const WeftHistory *history;
    WeftAttribute state;
    gboolean has_nested; /* it was seen to run a guest of its guest */
} WeftVcpu;

struct WeftMachine {
    char *name;                /* that of its host in the experiment; if it has no trace, as "qemu (208)" */
    guint host;                /* in the experiment, or WEFT_NOT_TRACED */
    const WeftMachine *parent; /* NULL for one that is not known to be a guest */
    guint depth;               /* 0 without a parent, 1 for a VM, 2 for a VM in a VM */
    gint32 pid;                /* of its process in its parent, or WEFT_UNKNOWN_ID */
    const char *evidence;      /* what ties its trace to that process: "hypercalls", "setting", ...; or NULL */
    guint found_host;          /* the one that the traces take it for, whatever the user said; or WEFT_NOT_TRACED */
    WeftVcpu *vcpus;           /* in order of number; none without a parent */
    guint n_vcpus;
    gboolean is_synchronized; /* its trace is on the clock of its parent's; if not, their times cannot be compared */
};

/* What the setting `guests` calls one that has vCPUs. */
static inline gint32
weft_vm_get_id(const WeftMachine *self)
{
    return self->pid != WEFT_UNKNOWN_ID ? self->pid : self->vcpus[0].tid;
}

typedef struct WeftMachines WeftMachines;

/* Quick. It has every host of @experiment, and every VM that one of them ran. */
WeftMachines *weft_machines_new(const WeftExperiment *experiment);
void weft_machines_free(WeftMachines *self);

/* Each is directly followed by its descendants. */
guint weft_machines_get_count(const WeftMachines *self);
const WeftMachine *weft_machines_get(const WeftMachines *self, guint index);

/* The one whose traces are those of @host. */
const WeftMachine *weft_machines_get_for_host(const WeftMachines *self, guint host);

/* The vCPU that @thread of @host is, or NULL. */
const WeftVcpu *weft_machines_find_thread(const WeftMachines *self, guint host, WeftThreadNumber thread);

/* The vCPU that @cpu in the trace of @host is, or NULL. */
const WeftVcpu *weft_machines_find_cpu(const WeftMachines *self, guint host, guint cpu);

/* WEFT_VCPU_UNKNOWN outside its host's trace. @interval may be NULL. */
WeftVcpuState weft_vcpu_get_state(const WeftVcpu *self, gint64 time_ns, WeftInterval *interval);

/* The last exit as of a @value of its state, by the kernel's name for it: "hlt", "EPT_VIOLATION". Or "". */
const char *weft_vcpu_get_exit_reason(const WeftVcpu *self, guint64 value);

/* For a WeftOutput: tells where the traces speak against what the user said of who is whose guest. */
void weft_machines_doubt_setting(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMachines, weft_machines_free)
