/* faults.h: page faults, and the kernel's allocations of pages. */
#pragma once

#include "catalog.h"

/* A segment for each fault, named for its kind. */
extern const WeftAnalysis weft_page_fault_analysis;

enum {
    WEFT_FAULT_FIELD_TID,
    WEFT_FAULT_FIELD_PID,
    WEFT_FAULT_FIELD_PROCESS,
    WEFT_FAULT_FIELD_KIND,
    WEFT_FAULT_FIELD_ADDRESS,
    WEFT_FAULT_FIELD_ADDRESS_TEXT,
    WEFT_FAULT_FIELD_ACCESS,
    WEFT_FAULT_FIELD_IS_PRESENT,
    WEFT_FAULT_FIELD_IN_KERNEL,
    WEFT_FAULT_FIELD_CPU_NS,
    WEFT_FAULT_FIELD_DISK_NS,
    WEFT_FAULT_FIELD_BLOCKED_NS,
    WEFT_FAULT_FIELD_RUNNABLE_NS,
    WEFT_FAULT_FIELD_READ_BYTES,
    WEFT_FAULT_FIELD_READ_AHEAD,
    WEFT_FAULT_FIELD_WEIGHT,
    WEFT_FAULT_FIELD_IS_TIMED,
    WEFT_FAULT_FIELD_INCOMPLETE,
    WEFT_N_FAULT_FIELDS
};

typedef enum {
    WEFT_FAULT_UNKNOWN,
    WEFT_FAULT_MINOR,
    WEFT_FAULT_MAJOR,
    WEFT_N_FAULT_KINDS
} WeftFaultKind;

extern const char *const weft_fault_kind_names[WEFT_N_FAULT_KINDS];

/* Its history has two attributes a process, which hold data, and its records one of these. */
extern const WeftAnalysis weft_page_allocation_analysis;

typedef struct {
    gint32 pid;
    guint32 name;
    WeftAttribute allocated; /* pages so far */
    WeftAttribute held;      /* those less the pages that it freed */
    gint64 n_allocated;
} WeftAllocatorRecord;

#define WEFT_RECORDS_ALLOCATORS 2

extern const WeftOutput weft_page_chart_output;
extern const WeftOutput weft_page_table_output;

void weft_fault_outputs_add(WeftCatalog *catalog);
