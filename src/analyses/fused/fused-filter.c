#include "fused-filter.h"

/* A tenant is in every VM and container around its own. */
void
weft_fused_filter_add_values(const WeftFusedTimeline *timeline, const WeftRow *row, guint64 value,
                             WeftIntervalValues *values)
{
    const WeftTenant *tenant = weft_fused_timeline_get_tenant(timeline, value);
    const WeftVcpu *vcpus[WEFT_MAX_TENANT_VCPUS + 1];

    weft_interval_values_add_number(
        values, WEFT_INTERVAL_CPU,
        g_array_index(timeline->cpus, guint, row - weft_timeline_get_row(&timeline->base, 0)));
    if (tenant == NULL)
        return;

    const WeftContainers *containers = &tenant->runner.kernel->containers;

    weft_interval_values_add_text(values, WEFT_INTERVAL_MACHINE, tenant->machine->name);
    for (const WeftMachine *vm = tenant->vcpu != NULL ? tenant->vcpu->vm : tenant->machine; vm->parent != NULL;
         vm = vm->parent)
        weft_interval_values_add_text(values, WEFT_INTERVAL_VM, vm->name);
    weft_tenant_list_vcpus(tenant, timeline->tenants, vcpus);
    for (guint i = 0; vcpus[i] != NULL; i++)
        weft_interval_values_add_text(values, WEFT_INTERVAL_VCPU, vcpus[i]->name);
    if (tenant->runner.thread != WEFT_NOBODY)
        weft_interval_values_add_thread(values, tenant->runner.kernel, tenant->runner.thread, tenant->comm);
    for (WeftContainerNumber in = tenant->container; in != WEFT_NO_CONTAINER;) {
        in = containers->records[in].parent;
        weft_interval_values_add_text(values, WEFT_INTERVAL_CONTAINER, weft_containers_get_name(containers, in));
    }
}
