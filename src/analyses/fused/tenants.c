#include "tenants.h"

#include <glib/gi18n.h>

const WeftState weft_fused_states[WEFT_N_FUSED_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_RUNNER_UNKNOWN] = {"unknown", N_("Unknown"), WEFT_LOOK_UNKNOWN},
    [WEFT_RUNNER_IDLE] = {"idle", N_("Idle"), WEFT_LOOK_SLEEPING},
    [WEFT_RUNNER_THREAD] = {"thread", N_("Thread"), WEFT_LOOK_HOLDER},
    [WEFT_RUNNER_HYPERVISOR] = {"hypervisor", N_("Hypervisor"), WEFT_LOOK_KERNEL},
    [WEFT_RUNNER_UNTRACED] = {"untraced", N_("Untraced guest"), WEFT_LOOK_GUEST, WEFT_GUEST_PATTERN_UNTRACED},
    [WEFT_FUSED_GUEST_IDLE] = {"guest-idle", N_("Idle guest"), WEFT_LOOK_WAITING},
};

static guint
hash_tenant(gconstpointer key)
{
    const WeftRunner *runner = &((const WeftTenant *)key)->runner;

    return ((runner->thread * 31 + runner->kernel->host) * 31 + runner->cpu) * WEFT_N_RUNNER_KINDS + runner->kind;
}

/* Names are interned. */
static gboolean
are_same(gconstpointer one, gconstpointer other)
{
    const WeftTenant *a = one, *b = other;

    return a->runner.kind == b->runner.kind && a->runner.kernel == b->runner.kernel && a->runner.cpu == b->runner.cpu &&
           a->runner.thread == b->runner.thread && a->comm == b->comm && a->outer_vcpu == b->outer_vcpu;
}

WeftTenants *
weft_tenants_new(const WeftExperiment *experiment)
{
    WeftTenants *self = g_new(WeftTenants, 1);

    *self = (WeftTenants){weft_layers_new(experiment), g_ptr_array_new_with_free_func(g_free),
                          g_hash_table_new(hash_tenant, are_same)};
    return self;
}

void
weft_tenants_free(WeftTenants *self)
{
    g_hash_table_unref(self->places);
    g_ptr_array_unref(self->list);
    weft_layers_free(self->layers);
    g_free(self);
}

static guint
add_tenant(WeftTenants *self, WeftTenant tenant)
{
    const WeftMachines *machines = self->layers->machines;
    const WeftRunner *runner = &tenant.runner;
    guint host = runner->kernel->host;
    WeftContainers containers = runner->kernel->containers;

    tenant.state = runner->kind == WEFT_RUNNER_IDLE && weft_layers_is_guest(self->layers, host) ? WEFT_FUSED_GUEST_IDLE
                                                                                                : runner->kind;
    tenant.vcpu = runner->kind >= WEFT_RUNNER_HYPERVISOR ? weft_machines_find_thread(machines, host, runner->thread)
                                                         : weft_machines_find_cpu(machines, host, runner->cpu);
    tenant.machine =
        runner->kind == WEFT_RUNNER_UNTRACED ? tenant.vcpu->vm : weft_machines_get_for_host(machines, host);
    tenant.container = weft_containers_get_member(&containers, runner->thread).container;
    g_ptr_array_add(self->list, g_memdup2(&tenant, sizeof tenant));
    g_hash_table_insert(self->places, self->list->pdata[self->list->len - 1], GUINT_TO_POINTER(self->list->len));
    return self->list->len;
}

guint
weft_tenants_take_turn(WeftTenants *self, const WeftKernelResults *kernel, guint cpu, WeftRange *left)
{
    WeftTenant found = {weft_layers_find_runner(self->layers, kernel, cpu, left->start_ns), .comm = ""};
    WeftRange turn = {left->start_ns, MIN(left->end_ns, found.runner.end_ns)};

    if (found.runner.thread != WEFT_NOBODY)
        found.comm = weft_kernel_results_get_name_at(found.runner.kernel, found.runner.thread, turn.end_ns - 1);
    if (weft_machines_get_for_host(self->layers->machines, found.runner.kernel->host)->depth > 1)
        found.outer_vcpu = weft_machines_find_thread(self->layers->machines, kernel->host,
                                                     weft_kernel_results_get_occupant(kernel, cpu, turn.start_ns));

    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(self->places, &found));
    guint index = (place != 0 ? place : add_tenant(self, found)) - 1;
    WeftTenant *tenant = weft_tenants_get(self, index);

    tenant->total_ns += weft_range_length(turn);
    if (weft_range_length(turn) > weft_range_length(tenant->longest))
        tenant->longest = turn;
    left->start_ns = turn.end_ns;
    return index;
}

WeftThreadId
weft_tenant_get_process(const WeftTenant *self)
{
    const WeftThreadRecord *thread = weft_tenant_get_thread(self);

    return weft_thread_id_make(self->runner.kernel,
                               thread != NULL && thread->leader != WEFT_NOBODY ? thread->leader : self->runner.thread);
}

void
weft_tenant_list_vcpus(const WeftTenant *self, const WeftTenants *tenants,
                       const WeftVcpu *vcpus[WEFT_MAX_TENANT_VCPUS + 1])
{
    const WeftVcpu *under =
        weft_machines_find_cpu(tenants->layers->machines, self->runner.kernel->host, self->runner.cpu);

    if (self->vcpu != NULL)
        *vcpus++ = self->vcpu;
    if (under != NULL && under != self->vcpu)
        *vcpus++ = under;
    if (self->outer_vcpu != NULL)
        *vcpus++ = self->outer_vcpu;
    *vcpus = NULL;
}
