#include "fused-outputs.h"
#include "tenants.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    {"machine", N_("Machine"), WEFT_COLUMN_TEXT},
    {"vcpu", N_("vCPU"), WEFT_COLUMN_TEXT},
    {"container", N_("Container"), WEFT_COLUMN_TEXT},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"state", N_("State"), WEFT_COLUMN_TEXT},
    {"duration_ns", N_("Time"), WEFT_COLUMN_DURATION},
    {"share", N_("Share"), WEFT_COLUMN_SHARE},
};

#define DURATION_COLUMN 9

static void
add_row(WeftTable *table, const WeftTenant *tenant, const char *host, guint cpu, WeftRange range)
{
    const WeftThreadRecord *thread = weft_tenant_get_thread(tenant);
    WeftContainers containers = tenant->runner.kernel->containers;
    const WeftTableCell cells[] = {
        weft_table_text(host),
        weft_table_integer(cpu),
        weft_table_text(tenant->machine->name),
        weft_table_text(tenant->vcpu != NULL ? tenant->vcpu->name : NULL),
        weft_table_text(
            tenant->container != WEFT_NO_CONTAINER ? weft_containers_get_name(&containers, tenant->container) : NULL),
        thread != NULL && thread->pid != WEFT_UNKNOWN_ID ? weft_table_integer(thread->pid) : weft_table_null(),
        thread != NULL ? weft_table_integer(thread->tid) : weft_table_null(),
        weft_table_text(thread != NULL ? tenant->comm : NULL),
        weft_table_text(weft_fused_states[tenant->state].id),
        weft_table_integer(tenant->total_ns),
        weft_table_real((double)tenant->total_ns / (double)weft_range_length(range)),
    };

    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = tenant->longest});
}

static void
add_cpu(WeftTable *table, WeftTenants *tenants, const WeftKernelResults *kernel, const WeftCpuRecord *cpu,
        WeftRange range)
{
    const char *host = weft_experiment_get_host(tenants->layers->experiment, kernel->host)->name;

    range = weft_range_intersect(range, weft_history_get_extent(kernel->history, cpu->occupant));
    for (WeftRange left = range; !weft_range_is_empty(left);)
        weft_tenants_take_turn(tenants, kernel, cpu->number, &left);
    for (guint i = 0; i < tenants->list->len; i++) {
        WeftTenant *tenant = weft_tenants_get(tenants, i);

        if (tenant->total_ns > 0)
            add_row(table, tenant, host, cpu->number, range);
        tenant->total_ns = 0;
        tenant->longest = (WeftRange){0};
    }
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftTenants) tenants = weft_tenants_new(experiment);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < tenants->layers->hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(tenants->layers->hosts, WeftKernelResults, i);

        if (weft_layers_is_guest(tenants->layers, kernel->host))
            continue;
        for (guint k = 0; k < kernel->n_cpus && !g_cancellable_is_cancelled(output->cancellable); k++)
            add_cpu(table, tenants, kernel, &kernel->cpus[k], range);
    }
    weft_table_sort(table, DURATION_COLUMN, TRUE);
    return table;
}

const WeftOutput weft_fused_table_output = {
    .id = WEFT_FUSED_ID,
    .title = N_("Physical CPU Time"),
    .description = N_("How long each thread really had each physical CPU, whichever machine it is in"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .build_table = build_table,
    .add_warnings = weft_layers_add_warnings,
};
