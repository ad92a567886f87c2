/* fault-waits.h: what a thread waited for after a fault, by its states. */
#pragma once

#include "kernel/kernel-results.h"

/* Where system calls are not recorded, what comes longer than this after a fault may be a call's doing. */
#define WEFT_FAULT_REACH_NS 200000

typedef struct {
    WeftRange window;  /* from the fault to whatever shows that it is over */
    gint64 read_ns;    /* when the thread first asked a disk to read; G_MAXINT64 if it did not */
    gboolean is_bound; /* a system call would have closed the window */
} WeftFaultQuestion;

typedef struct {
    gint64 end_ns; /* when it ran again after its last wait; the start of the window if it had none */
    gint64 disk_ns, blocked_ns, runnable_ns;
    gboolean is_cut;   /* it was still waiting as the window closed */
    gboolean is_vague; /* its first wait was out of reach */
} WeftFaultWaits;

WeftFaultWaits weft_fault_waits_measure(const WeftKernelResults *kernel, WeftThreadNumber thread,
                                        WeftFaultQuestion question);
