/* Where the time of each vCPU went. */
#include "kernel/kernel-results.h"
#include "machine-outputs.h"

#include <glib/gi18n.h>

enum {
    VM,
    VCPU,
    GUEST,
    HYPERVISOR,
    PREEMPTED,
    IDLE,
    NESTED,
    WAITING,
    BLOCKED,
    UNKNOWN,
    HOST,
    TID,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [VM] = {"vm", N_("VM"), WEFT_COLUMN_TEXT},
    [VCPU] = {"vcpu", N_("vCPU"), WEFT_COLUMN_ID},
    [GUEST] = {"guest_ns", N_("Guest code"), WEFT_COLUMN_DURATION},
    [HYPERVISOR] = {"hypervisor_ns", N_("Hypervisor"), WEFT_COLUMN_DURATION},
    [PREEMPTED] = {"preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
    [IDLE] = {"idle_ns", N_("Idle"), WEFT_COLUMN_DURATION},
    [NESTED] = {"nested_ns", N_("Guest: nested"), WEFT_COLUMN_DURATION},
    [WAITING] = {"waiting_ns", N_("Preempted: on waking"), WEFT_COLUMN_DURATION},
    [BLOCKED] = {"blocked_ns", N_("Idle: blocked"), WEFT_COLUMN_DURATION},
    [UNKNOWN] = {"unknown_ns", N_("Unknown"), WEFT_COLUMN_DURATION},
    [HOST] = {"host", N_("Host"), WEFT_COLUMN_TEXT},
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
};

/* A VM takes its guest to run from its own entry to its own exit. The machine around it knows better. */
static void
correct_by_outer(const WeftMachines *machines, const WeftKernelResults *kernel, const WeftVcpu *vcpu, WeftRange range,
                 gint64 totals_ns[WEFT_MAX_STATES])
{
    WeftIntervalIter iter;
    WeftInterval interval;

    for (weft_interval_iter_init(&iter, vcpu->history, vcpu->state, range);
         weft_interval_iter_next(&iter, &interval);) {
        guint state = weft_state_of(interval.value);
        gint64 cpu, outer_ns[WEFT_MAX_STATES];

        if ((state != WEFT_VCPU_GUEST && state != WEFT_VCPU_HYPERVISOR) ||
            !weft_kernel_results_get_near(kernel, vcpu->thread, WEFT_THREAD_CPU, interval.range.start_ns, &cpu))
            continue;

        const WeftVcpu *outer = weft_machines_find_cpu(machines, vcpu->host, (guint)cpu);

        if (outer == NULL)
            continue;
        weft_history_sum(outer->history, outer->state, weft_range_intersect(interval.range, range), outer_ns);

        gint64 stolen_ns = weft_sum_states(outer_ns, WEFT_VCPU_STATES_RUNNABLE);
        gint64 served_ns = outer_ns[WEFT_VCPU_HYPERVISOR] + (outer->has_nested ? outer_ns[WEFT_VCPU_GUEST] : 0);

        totals_ns[state] -= stolen_ns + served_ns;
        totals_ns[WEFT_VCPU_PREEMPTED] += stolen_ns;
        totals_ns[WEFT_VCPU_HYPERVISOR] += served_ns;
    }
}

static void
add_vcpu(WeftTable *table, const WeftVcpu *vcpu, const gint64 totals_ns[WEFT_MAX_STATES])
{
    WeftTableCell cells[N_COLUMNS] = {
        [VM] = weft_table_text(vcpu->vm->name),
        [VCPU] = weft_table_integer(vcpu->number),
        [GUEST] = weft_table_integer(weft_sum_states(totals_ns, WEFT_VCPU_STATES_IN_GUEST)),
        [HYPERVISOR] = weft_table_integer(totals_ns[WEFT_VCPU_HYPERVISOR]),
        [PREEMPTED] = weft_table_integer(weft_sum_states(totals_ns, WEFT_VCPU_STATES_RUNNABLE)),
        [IDLE] = weft_table_integer(totals_ns[WEFT_VCPU_IDLE] + totals_ns[WEFT_VCPU_BLOCKED]),
        [NESTED] = weft_table_integer(totals_ns[WEFT_VCPU_NESTED]),
        [WAITING] = weft_table_integer(totals_ns[WEFT_VCPU_WAITING]),
        [BLOCKED] = weft_table_integer(totals_ns[WEFT_VCPU_BLOCKED]),
        [UNKNOWN] = weft_table_integer(totals_ns[WEFT_VCPU_UNKNOWN]),
        [HOST] = weft_table_text(vcpu->vm->parent->name),
        [TID] = weft_table_integer(vcpu->tid),
    };

    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_ROW, weft_vcpu_get_row_key(vcpu)});
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftMachines) machines = weft_machines_new(experiment);
    g_autoptr(GArray) kernels = weft_kernel_results_list(experiment);
    WeftTable *table = weft_table_new(columns, N_COLUMNS);

    for (guint i = 0; i < weft_machines_get_count(machines); i++) {
        const WeftMachine *vm = weft_machines_get(machines, i);

        for (const WeftVcpu *vcpu = vm->vcpus; vcpu != NULL && vcpu < vm->vcpus + vm->n_vcpus; vcpu++) {
            gint64 totals_ns[WEFT_MAX_STATES];

            weft_history_sum(vcpu->history, vcpu->state, range, totals_ns);
            if (vm->parent->is_synchronized && vcpu->thread != WEFT_NOBODY)
                correct_by_outer(machines, weft_kernel_results_find(kernels, vcpu->host), vcpu, range, totals_ns);
            add_vcpu(table, vcpu, totals_ns);
        }
    }
    return table;
}

const WeftOutput weft_vcpu_table_output = {
    .id = "virtual-cpus",
    .title = N_("Virtual CPUs"),
    .description = N_("How long each virtual CPU ran its guest, was in the hypervisor, was preempted or was idle"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_vcpu_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .build_table = build_table,
    .add_warnings = weft_machines_add_warnings,
    .family = "virtual-cpus",
    .facet = N_("Time"),
};
