/* mpi-stays.h: the MPI analysis's segments, joined to what the kernel saw of the same threads. */
#pragma once

#include "kernel/kernel-results.h"

/* One rank in one cycle. */
typedef struct {
    gsize cycle;
    gint64 step;
    gint64 rank;
    const char *op;
    WeftRange work; /* until it arrives at the collective */
    WeftRange wait;
    gboolean has_compute;
    gint64 compute_ns; /* what its markers enclose of @work */
    gint64 tid;        /* or WEFT_UNKNOWN_ID */
    int cpu;           /* at its arrival; or WEFT_NO_CPU */
    guint trace;       /* among those that the analysis reads */
} WeftMpiStay;

/* Times that stay 0, and @is_known FALSE, until a kernel trace tells them. */
typedef struct {
    gboolean is_known;
    gint64 busy_wait_ns; /* on a CPU while it waited */
    gint64 noise_ns;     /* runnable or interrupted while it worked */
} WeftMpiKernelTimes;

/* Borrows from the experiment. */
typedef struct WeftMpiStays WeftMpiStays;

WeftMpiStays *weft_mpi_stays_new(const WeftExperiment *experiment);
void weft_mpi_stays_free(WeftMpiStays *self);

/* In the order that they end. After the last it returns FALSE once, and starts over. */
gboolean weft_mpi_stays_next(WeftMpiStays *self, WeftMpiStay *stay);

void weft_mpi_stays_add_kernel_times(const WeftMpiStays *self, const WeftMpiStay *stay, WeftMpiKernelTimes *times);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMpiStays, weft_mpi_stays_free)
