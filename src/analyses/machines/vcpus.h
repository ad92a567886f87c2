/* vcpus.h: what each virtual CPU was doing, from the trace of the machine that ran it. */
#pragma once

#include "kernel/kernel-schema.h"
#include "output.h"

/* The `nr` of the hypercall by which guests let their clocks be compared; `a0` counts, and `a1` names the VM. */
#define WEFT_SYNC_HYPERCALL 101

/* KVM has no more. LTTng 2.13 on Linux 6 records half a pointer as the `vcpu_id` of an entry. */
#define WEFT_MAX_VCPUS 4096

/* Once a host. It needs the kernel analysis. */
extern const WeftAnalysis weft_vcpu_analysis;

/* From WEFT_VCPU_HYPERVISOR on, the detail is the reason for the last exit: a string of the results, or 0. */
typedef enum {
    WEFT_VCPU_UNKNOWN = WEFT_STATE_NONE + 1,
    WEFT_VCPU_GUEST,      /* from entry to exit, with the host's interrupts that come before the exit is recorded */
    WEFT_VCPU_NESTED,     /* likewise, but in a guest of the guest */
    WEFT_VCPU_HYPERVISOR, /* its thread runs outside the guest */
    WEFT_VCPU_PREEMPTED,
    WEFT_VCPU_WAITING, /* for a CPU, after a wake-up */
    WEFT_VCPU_IDLE,    /* asleep after the guest halted */
    WEFT_VCPU_BLOCKED, /* asleep after any other exit */
    WEFT_N_VCPU_STATES,
} WeftVcpuState;

#define WEFT_VCPU_STATES_IN_GUEST (1u << WEFT_VCPU_GUEST | 1u << WEFT_VCPU_NESTED)
#define WEFT_VCPU_STATES_RUNNABLE (1u << WEFT_VCPU_PREEMPTED | 1u << WEFT_VCPU_WAITING)

/* The records of the analysis: a thread that entered a guest. */
typedef struct {
    gint64 vm_uid;           /* as its hypercalls give it, or WEFT_UNKNOWN_ID */
    WeftThreadNumber thread; /* WEFT_NOBODY without the scheduler's events */
    gint32 tid;
    gint32 pid;    /* or WEFT_UNKNOWN_ID */
    gint32 number; /* likewise */
    WeftAttribute state;
    guint32 has_nested;
} WeftVcpuRecord;

/* Its segments go from each exit to the next entry, and are named by the reason. These are their fields. */
typedef enum {
    WEFT_EXIT_FIELD_STATE, /* the attribute of its vCPU */
    WEFT_EXIT_FIELD_CODE,
    WEFT_EXIT_FIELD_HYPERVISOR, /* the nanoseconds of it on a CPU */
    WEFT_N_EXIT_FIELDS,
} WeftExitField;

extern const WeftAttributeType weft_vcpu_state_type;

const WeftVcpuRecord *weft_vcpu_records_get(const WeftResults *results, guint *n_records);
