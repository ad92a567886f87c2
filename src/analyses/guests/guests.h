/* guests.h: reads the processes that were inferred on all hosts. Immutable; it holds its experiment. */
#pragma once

#include "guest-schema.h"
#include "kernel/kernel-results.h"
#include "machines/machines.h"

typedef struct WeftGuestProcess WeftGuestProcess;

typedef struct {
    WeftKernelResults kernel;
    const WeftResults *results;
    const WeftHistory *history;
    const WeftGuestVcpuRecord *vcpus;
    guint n_vcpus;
    WeftGuestProcess *processes;
    guint n_processes;
} WeftGuestHost;

struct WeftGuestProcess {
    const WeftGuestHost *host;
    const WeftGuestProcessRecord *record;
    const WeftMachine *vm;
    const char *name;
    guint64 key; /* of its rows */
    gint64 running_ns;
};

typedef struct {
    WeftExperiment *experiment;
    WeftMachines *machines;
    WeftGuestHost *hosts; /* as the experiment's; zeros for one that ran no guests */
    guint n_hosts;
    GPtrArray *processes; /* of WeftGuestProcess: by VM, then the busiest first */
} WeftGuests;

WeftGuests *weft_guests_new(WeftExperiment *experiment);
void weft_guests_free(WeftGuests *self);

/* NULL for 0. */
const WeftGuestProcess *weft_guest_host_get_process(const WeftGuestHost *self, guint64 number);

/* The process that had a vCPU last, as of @time_ns; NULL if @thread is no vCPU. */
const WeftGuestProcess *weft_guests_find_holder(const WeftGuests *self, WeftThreadId thread, gint64 time_ns);

/* A stretch of one state of one process. */
typedef struct {
    WeftRange range;
    const WeftGuestProcess *process;
    WeftGuestValue value;
} WeftGuestStep;

/* The process that it waits for or that has displaced it; or NULL. */
const WeftGuestProcess *weft_guest_step_get_other(const WeftGuestStep *self);

/* The host's thread that has the CPU that it wants, or that raises the interrupt that it waits for; or WEFT_NOBODY. */
WeftThreadNumber weft_guest_step_get_thread(const WeftGuestStep *self);

/* Printable: whichever of those two there is; or NULL. */
char *weft_guest_step_describe_other(const WeftGuestStep *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftGuests, weft_guests_free)
