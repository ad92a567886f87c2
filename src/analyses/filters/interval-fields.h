/* interval-fields.h: what a filter may ask of an interval, and the answers for one. */
#pragma once

#include "filter-source.h"
#include "kernel/kernel-results.h"

typedef enum {
    /* Of any interval. */
    WEFT_INTERVAL_START,
    WEFT_INTERVAL_END,
    WEFT_INTERVAL_DURATION,
    WEFT_INTERVAL_ROW,
    WEFT_INTERVAL_STATE,
    WEFT_INTERVAL_NAME,

    /* Of its thread. */
    WEFT_INTERVAL_TID,
    WEFT_INTERVAL_PID,
    WEFT_INTERVAL_COMM,
    WEFT_INTERVAL_CONTAINER,
    WEFT_INTERVAL_VTID,
    WEFT_INTERVAL_VPID,
    WEFT_INTERVAL_PID_NS,

    /* In the kernel analysis's own rows; the first also in the fused view. */
    WEFT_INTERVAL_CPU,
    WEFT_INTERVAL_SYSCALL,
    WEFT_INTERVAL_IRQ,
    WEFT_INTERVAL_SOFTIRQ,

    /* In the fused view. */
    WEFT_INTERVAL_MACHINE,
    WEFT_INTERVAL_VM,
    WEFT_INTERVAL_VCPU,
    WEFT_N_INTERVAL_FIELDS,
} WeftIntervalField;

extern const WeftFilterField weft_interval_fields[WEFT_N_INTERVAL_FIELDS];

/* A thread may be in 32 containers, and in a few VMs. */
#define WEFT_MAX_INTERVAL_VALUES 80

typedef struct {
    guint wanted; /* a bit for each field to keep */
    guint count;
    WeftFilterValue items[WEFT_MAX_INTERVAL_VALUES];
} WeftIntervalValues;

/* These pass over what is not wanted, and over WEFT_UNKNOWN_ID and empty texts. They borrow texts. */
void weft_interval_values_add_number(WeftIntervalValues *self, WeftIntervalField field, gint64 number);
void weft_interval_values_add_text(WeftIntervalValues *self, WeftIntervalField field, const char *text);
void weft_interval_values_add_thread(WeftIntervalValues *self, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                     const char *comm);
