#include "machines.h"

#include "kernel/placement.h"
#include "synchronization.h"

struct WeftMachines {
    GPtrArray *machines;
    const WeftMachine **by_host;
    guint n_hosts;
};

/* A process that runs a guest. */
typedef struct {
    gint32 pid;
    gint64 uid;
    GArray *vcpus;
} Process;

static const char *const evidences[] = {
    [WEFT_TIE_HYPERCALLS] = "hypercalls",
    [WEFT_TIE_ACTIVITY] = "activity",
    [WEFT_TIE_SETTING] = "setting",
};

static void
machine_free(gpointer data)
{
    WeftMachine *machine = data;

    for (guint i = 0; i < machine->n_vcpus; i++)
        g_free(machine->vcpus[i].name);
    g_free(machine->name);
    g_free(machine->vcpus);
    g_free(machine);
}

static void
process_clear(gpointer data)
{
    g_array_unref(((Process *)data)->vcpus);
}

static int
compare_tids(gconstpointer a, gconstpointer b)
{
    return ((const WeftVcpuRecord *)a)->tid - ((const WeftVcpuRecord *)b)->tid;
}

static int
compare_numbers(gconstpointer a, gconstpointer b)
{
    return (int)((const WeftVcpu *)a)->number - (int)((const WeftVcpu *)b)->number;
}

static gboolean
has_number(const Process *process, gint32 number)
{
    for (guint i = 0; i < process->vcpus->len; i++) {
        if ((gint32)g_array_index(process->vcpus, WeftVcpu, i).number == number)
            return TRUE;
    }
    return FALSE;
}

/* Where the trace tells no processes, a VM's threads are taken to have been made one after another. */
static Process *
find_process(GArray *processes, const WeftVcpuRecord *record)
{
    for (guint i = processes->len; i-- > 0;) {
        Process *process = &g_array_index(processes, Process, i);
        gboolean is_next = i + 1 == processes->len && !has_number(process, record->number);

        if (record->pid != WEFT_UNKNOWN_ID ? process->pid == record->pid
            : record->vm_uid != WEFT_UNKNOWN_ID && process->uid != WEFT_UNKNOWN_ID
                ? process->uid == record->vm_uid
                : is_next && process->pid == WEFT_UNKNOWN_ID)
            return process;
    }
    g_array_append_vals(processes,
                        &(Process){record->pid, WEFT_UNKNOWN_ID, g_array_new(FALSE, FALSE, sizeof(WeftVcpu))}, 1);
    return &g_array_index(processes, Process, processes->len - 1);
}

static GArray *
list_processes(const WeftExperiment *experiment, guint host)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_vcpu_analysis, host);
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(Process));
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WeftVcpuRecord));
    guint n_records = 0;
    const WeftVcpuRecord *unsorted = results != NULL ? weft_vcpu_records_get(results, &n_records) : NULL;

    g_array_set_clear_func(processes, process_clear);
    g_array_sort(g_array_append_vals(records, unsorted, n_records), compare_tids);
    for (guint i = 0; i < n_records; i++) {
        const WeftVcpuRecord *record = &g_array_index(records, WeftVcpuRecord, i);
        Process *process = find_process(processes, record);
        WeftVcpu vcpu = {.number = record->number != WEFT_UNKNOWN_ID ? (guint)record->number : process->vcpus->len,
                         .host = host,
                         .thread = record->thread,
                         .tid = record->tid,
                         .results = results,
                         .history = weft_results_get_history(results),
                         .state = record->state,
                         .has_nested = record->has_nested != 0};

        process->uid = record->vm_uid != WEFT_UNKNOWN_ID ? record->vm_uid : process->uid;
        g_array_append_val(process->vcpus, vcpu);
    }
    return processes;
}

static gboolean
is_tied_to(const WeftGuestTie *tie, const Process *process)
{
    if (tie->kind == WEFT_TIE_HYPERCALLS)
        return tie->id == process->uid;
    for (guint i = 0; i < process->vcpus->len; i++) {
        if (g_array_index(process->vcpus, WeftVcpu, i).tid == tie->id)
            return TRUE;
    }
    return tie->id == process->pid;
}

static WeftGuestTie
get_tie(const WeftExperiment *experiment, guint host)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);

    return synchronization != NULL ? synchronization->parties[host].tie : (WeftGuestTie){WEFT_TIE_NONE};
}

/* The user's word goes first. */
static guint
find_guest(const WeftMachines *self, const WeftExperiment *experiment, guint parent, const Process *process)
{
    guint guest = WEFT_NOT_TRACED;

    for (guint host = 0; host < self->n_hosts; host++) {
        WeftGuestTie tie = get_tie(experiment, host);

        if (tie.kind != WEFT_TIE_NONE && tie.parent == parent && self->by_host[host] == NULL &&
            is_tied_to(&tie, process) && (guest == WEFT_NOT_TRACED || tie.kind == WEFT_TIE_SETTING))
            guest = host;
    }
    return guest;
}

static guint
find_found_guest(const WeftExperiment *experiment, guint parent, const Process *process)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);

    for (guint host = 0; synchronization != NULL && host < synchronization->n_hosts; host++) {
        const WeftGuestTie *tie = &synchronization->found_ties[host];

        if (tie->kind != WEFT_TIE_NONE && tie->parent == parent && is_tied_to(tie, process))
            return host;
    }
    return WEFT_NOT_TRACED;
}

static char *
name_process(const WeftExperiment *experiment, guint host, const Process *process)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_kernel_analysis, host);
    const WeftVcpu *vcpu = &g_array_index(process->vcpus, WeftVcpu, 0);
    const char *name = "";

    if (results != NULL && vcpu->thread != WEFT_NOBODY && process->pid != WEFT_UNKNOWN_ID) {
        WeftKernelResults kernel = weft_kernel_results_of(results);

        name = weft_strings_get(kernel.strings, kernel.threads[weft_kernel_get_leader(&kernel, vcpu->thread)].name);
    }
    return g_strdup_printf("%s (%d)", *name != '\0' ? name : "VM",
                           process->pid != WEFT_UNKNOWN_ID ? process->pid : vcpu->tid);
}

static gboolean
share_clock(const WeftExperiment *experiment, guint guest, guint parent)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);

    return synchronization->is_applied &&
           synchronization->clocks[guest].reference == synchronization->clocks[parent].reference;
}

static void add_guests(WeftMachines *self, const WeftExperiment *experiment, const WeftMachine *parent);

/* It has a trace, or a @parent and a @process there, or all. */
static void
add_machine(WeftMachines *self, const WeftExperiment *experiment, guint host, const WeftMachine *parent,
            Process *process)
{
    WeftMachine *machine = g_new0(WeftMachine, 1);

    *machine = (WeftMachine){.host = host,
                             .parent = parent,
                             .depth = parent != NULL ? parent->depth + 1 : 0,
                             .pid = WEFT_UNKNOWN_ID,
                             .found_host = WEFT_NOT_TRACED};
    g_assert(host != WEFT_NOT_TRACED || (parent != NULL && process != NULL));
    g_ptr_array_add(self->machines, machine);
    if (parent != NULL && process != NULL) {
        g_array_sort(process->vcpus, compare_numbers);
        machine->pid = process->pid;
        machine->found_host = find_found_guest(experiment, parent->host, process);
        machine->n_vcpus = process->vcpus->len;
        machine->vcpus = g_memdup2(process->vcpus->data, machine->n_vcpus * sizeof(WeftVcpu));
    }
    machine->name = host != WEFT_NOT_TRACED ? g_strdup(weft_experiment_get_host(experiment, host)->name)
                                            : name_process(experiment, parent->host, process);
    for (guint i = 0; i < machine->n_vcpus; i++) {
        machine->vcpus[i].vm = machine;
        machine->vcpus[i].name = g_strdup_printf("%s/%u", machine->name, machine->vcpus[i].number);
    }
    if (host == WEFT_NOT_TRACED)
        return;
    if (parent != NULL) {
        machine->evidence = evidences[get_tie(experiment, host).kind];
        machine->is_synchronized = share_clock(experiment, host, parent->host);
    }
    self->by_host[host] = machine;
    add_guests(self, experiment, machine);
}

static void
add_guests(WeftMachines *self, const WeftExperiment *experiment, const WeftMachine *parent)
{
    g_autoptr(GArray) processes = list_processes(experiment, parent->host);

    for (guint i = 0; i < processes->len; i++) {
        Process *process = &g_array_index(processes, Process, i);

        add_machine(self, experiment, find_guest(self, experiment, parent->host, process), parent, process);
    }

    /* Their threads are not known, as when the parent's trace has hypercalls but no entries. */
    for (guint host = 0; host < self->n_hosts; host++) {
        WeftGuestTie tie = get_tie(experiment, host);

        if (tie.kind != WEFT_TIE_NONE && tie.parent == parent->host && self->by_host[host] == NULL)
            add_machine(self, experiment, host, parent, NULL);
    }
}

WeftMachines *
weft_machines_new(const WeftExperiment *experiment)
{
    WeftMachines *self = g_new(WeftMachines, 1);
    guint n_hosts = weft_experiment_get_n_hosts(experiment);

    *self = (WeftMachines){g_ptr_array_new_with_free_func(machine_free), g_new0(const WeftMachine *, n_hosts), n_hosts};
    for (guint host = 0; host < n_hosts; host++) {
        if (get_tie(experiment, host).kind == WEFT_TIE_NONE)
            add_machine(self, experiment, host, NULL, NULL);
    }

    /* Only a circle of ties leaves any. */
    for (guint host = 0; host < n_hosts; host++) {
        if (self->by_host[host] == NULL)
            add_machine(self, experiment, host, NULL, NULL);
    }
    return self;
}

void
weft_machines_free(WeftMachines *self)
{
    g_ptr_array_unref(self->machines);
    g_free(self->by_host);
    g_free(self);
}

guint
weft_machines_get_count(const WeftMachines *self)
{
    return self->machines->len;
}

const WeftMachine *
weft_machines_get(const WeftMachines *self, guint index)
{
    return self->machines->pdata[index];
}

const WeftMachine *
weft_machines_get_for_host(const WeftMachines *self, guint host)
{
    return self->by_host[host];
}

const WeftVcpu *
weft_machines_find_thread(const WeftMachines *self, guint host, WeftThreadNumber thread)
{
    for (guint i = 0; thread != WEFT_NOBODY && i < self->machines->len; i++) {
        const WeftMachine *machine = self->machines->pdata[i];

        for (guint k = 0; k < machine->n_vcpus && machine->parent->host == host; k++) {
            if (machine->vcpus[k].thread == thread)
                return &machine->vcpus[k];
        }
    }
    return NULL;
}

const WeftVcpu *
weft_machines_find_cpu(const WeftMachines *self, guint host, guint cpu)
{
    const WeftMachine *machine = self->by_host[host];

    for (guint i = 0; i < machine->n_vcpus; i++) {
        if (machine->vcpus[i].number == cpu)
            return &machine->vcpus[i];
    }
    return NULL;
}

WeftVcpuState
weft_vcpu_get_state(const WeftVcpu *self, gint64 time_ns, WeftInterval *interval)
{
    WeftInterval found;

    if (!weft_history_get_at(self->history, self->state, time_ns, &found)) {
        WeftRange extent = weft_history_get_extent(self->history, self->state);

        found = (WeftInterval){time_ns < extent.start_ns ? (WeftRange){-WEFT_MAX_TIME_NS, extent.start_ns}
                                                         : (WeftRange){extent.end_ns, WEFT_MAX_TIME_NS},
                               WEFT_VCPU_UNKNOWN};
    }
    if (interval != NULL)
        *interval = found;
    return weft_state_of(found.value);
}

const char *
weft_vcpu_get_exit_reason(const WeftVcpu *self, guint64 value)
{
    return weft_strings_get(weft_results_get_strings(self->results), weft_detail_of(value));
}
