/* tenants.h: all that has had a physical CPU, each with its place among machines and containers. */
#pragma once

#include "layers.h"

/* The states of a physical CPU. A guest's idle task does not let it rest. */
enum {
    WEFT_FUSED_GUEST_IDLE = WEFT_RUNNER_ASLEEP,
    WEFT_N_FUSED_STATES,
};

extern const WeftState weft_fused_states[WEFT_N_FUSED_STATES];

typedef struct {
    WeftRunner runner;
    guint state;
    const char *comm;              /* of its thread, or "" */
    const WeftMachine *machine;    /* whose code runs */
    const WeftVcpu *vcpu;          /* the innermost that it runs on or works for, or NULL */
    const WeftVcpu *outer_vcpu;    /* for one in a nested VM: that of the outermost VM around it; else NULL */
    WeftContainerNumber container; /* of its thread, on the runner's host */

    gint64 total_ns;
    WeftRange longest;
} WeftTenant;

typedef struct {
    WeftLayers *layers;
    GPtrArray *list; /* of WeftTenant */
    GHashTable *places;
} WeftTenants;

/* None yet. It borrows @experiment. */
WeftTenants *weft_tenants_new(const WeftExperiment *experiment);
void weft_tenants_free(WeftTenants *self);

/* Takes the first tenant's time from what is @left of a CPU's, and counts it. Returns the tenant's index. */
guint weft_tenants_take_turn(WeftTenants *self, const WeftKernelResults *kernel, guint cpu, WeftRange *left);

static inline WeftTenant *
weft_tenants_get(const WeftTenants *self, guint index)
{
    return self->list->pdata[index];
}

/* NULL if it has no thread. */
static inline const WeftThreadRecord *
weft_tenant_get_thread(const WeftTenant *self)
{
    return self->runner.thread != WEFT_NOBODY ? &self->runner.kernel->threads[self->runner.thread] : NULL;
}

/* The first thread of its process, or WEFT_NO_THREAD. */
WeftThreadId weft_tenant_get_process(const WeftTenant *self);

/* The vCPUs that it runs on or works for, from the inside out, and then NULL. */
#define WEFT_MAX_TENANT_VCPUS 3
void weft_tenant_list_vcpus(const WeftTenant *self, const WeftTenants *tenants,
                            const WeftVcpu *vcpus[WEFT_MAX_TENANT_VCPUS + 1]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTenants, weft_tenants_free)
