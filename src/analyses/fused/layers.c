#include "layers.h"

#include <glib/gi18n.h>

/* Between a vCPU getting its CPU and its guest handling the interrupt, it exits a few times at most. */
#define MAX_STATES_BEFORE_HANDLER 16

WeftLayers *
weft_layers_new(const WeftExperiment *experiment)
{
    WeftLayers *self = g_new(WeftLayers, 1);

    *self = (WeftLayers){experiment, weft_machines_new(experiment), weft_kernel_results_list(experiment)};
    for (guint i = 0; i < weft_machines_get_count(self->machines); i++)
        self->has_vms |= weft_machines_get(self->machines, i)->parent != NULL;
    return self;
}

void
weft_layers_free(WeftLayers *self)
{
    weft_machines_free(self->machines);
    g_array_unref(self->hosts);
    g_free(self);
}

gboolean
weft_layers_is_guest(const WeftLayers *self, guint host)
{
    return self->has_vms && weft_machines_get_for_host(self->machines, host)->parent != NULL;
}

/* Brings @end_ns forward to the next change. FALSE outside the attribute's extent. */
static gboolean
read_at(const WeftHistory *history, WeftAttribute attribute, gint64 time_ns, gint64 *end_ns, guint64 *value)
{
    WeftInterval interval;

    if (weft_history_get_at(history, attribute, time_ns, &interval)) {
        *end_ns = MIN(*end_ns, interval.range.end_ns);
        *value = interval.value;
        return TRUE;
    }

    gint64 start_ns = weft_history_get_extent(history, attribute).start_ns;

    if (start_ns > time_ns)
        *end_ns = MIN(*end_ns, start_ns);
    *value = WEFT_STATE_NONE;
    return FALSE;
}

static guint64
read_value(const WeftHistory *history, WeftAttribute attribute, gint64 time_ns, gint64 *end_ns)
{
    guint64 value;

    read_at(history, attribute, time_ns, end_ns, &value);
    return value;
}

/* G_MAXUINT if that is not known. */
static guint
read_cpu(const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns, gint64 *end_ns)
{
    guint64 cpu;

    return read_at(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_CPU, time_ns, end_ns, &cpu)
               ? (guint)cpu
               : G_MAXUINT;
}

static gboolean
is_interrupted(const WeftKernelResults *kernel, guint number, gint64 time_ns, gint64 *end_ns)
{
    const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(kernel, number);

    return cpu != NULL &&
           weft_state_is_among(read_value(kernel->history, cpu->state, time_ns, end_ns), WEFT_STATES_INTERRUPTED);
}

static WeftRunner
find_occupant(const WeftKernelResults *kernel, guint number, gint64 time_ns, gint64 end_ns)
{
    const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(kernel, number);
    WeftRunner runner = {WEFT_RUNNER_UNKNOWN, kernel, number, WEFT_NOBODY, end_ns};
    guint64 value = cpu != NULL ? read_value(kernel->history, cpu->occupant, time_ns, &runner.end_ns) : 0;

    if (weft_state_of(value) == WEFT_OCCUPANT_IDLE)
        runner.kind = WEFT_RUNNER_IDLE;
    if (weft_state_of(value) == WEFT_OCCUPANT_THREAD) {
        runner.kind = WEFT_RUNNER_THREAD;
        runner.thread = (WeftThreadNumber)weft_detail_of(value);
    }
    return runner;
}

/* The outermost machine knows best whether a guest of its guest runs: it handles some exits without telling. */
static WeftRunner
go_inwards(const WeftLayers *self, WeftRunner runner, gint64 time_ns)
{
    WeftVcpuState outer_word = WEFT_VCPU_UNKNOWN;

    while (runner.kind == WEFT_RUNNER_THREAD) {
        const WeftVcpu *vcpu = weft_machines_find_thread(self->machines, runner.kernel->host, runner.thread);

        if (vcpu == NULL)
            break;

        WeftVcpuState state = weft_state_of(read_value(vcpu->history, vcpu->state, time_ns, &runner.end_ns));
        gboolean is_inside = outer_word == WEFT_VCPU_NESTED ||
                             (outer_word == WEFT_VCPU_UNKNOWN && (WEFT_VCPU_STATES_IN_GUEST >> state & 1) != 0 &&
                              !is_interrupted(runner.kernel, runner.cpu, time_ns, &runner.end_ns));

        if (!is_inside) {
            runner.kind = state > WEFT_VCPU_UNKNOWN ? WEFT_RUNNER_HYPERVISOR : WEFT_RUNNER_THREAD;
            break;
        }

        const WeftKernelResults *guest =
            vcpu->vm->is_synchronized ? weft_kernel_results_find(self->hosts, vcpu->vm->host) : NULL;
        WeftRunner inner = guest != NULL ? find_occupant(guest, vcpu->number, time_ns, runner.end_ns) : runner;

        if (guest == NULL || inner.kind == WEFT_RUNNER_UNKNOWN) {
            runner.kind = WEFT_RUNNER_UNTRACED;
            runner.end_ns = inner.end_ns;
            break;
        }
        outer_word = vcpu->has_nested ? state : WEFT_VCPU_UNKNOWN;
        runner = inner;
    }
    return runner;
}

WeftRunner
weft_layers_find_runner(const WeftLayers *self, const WeftKernelResults *kernel, guint cpu, gint64 time_ns)
{
    return go_inwards(self, find_occupant(kernel, cpu, time_ns, G_MAXINT64), time_ns);
}

/* NULL unless its states can be laid beside those of the guest. */
static const WeftVcpu *
find_vcpu(const WeftLayers *self, const WeftKernelResults *kernel, guint cpu)
{
    const WeftVcpu *vcpu = weft_machines_find_cpu(self->machines, kernel->host, cpu);

    return vcpu != NULL && vcpu->vm->is_synchronized && vcpu->thread != WEFT_NOBODY ? vcpu : NULL;
}

static WeftFateKind
judge_vcpu(WeftVcpuState state)
{
    switch (state) {
    case WEFT_VCPU_HYPERVISOR:
        return WEFT_FATE_HYPERVISOR;
    case WEFT_VCPU_PREEMPTED:
        return WEFT_FATE_PREEMPTED;
    case WEFT_VCPU_WAITING:
        return WEFT_FATE_WAITING;
    case WEFT_VCPU_IDLE:
    case WEFT_VCPU_BLOCKED:
        return WEFT_FATE_ASLEEP;
    default:
        return WEFT_FATE_RUNS;
    }
}

/* Goes outwards as far as traces tell, and from that CPU inwards again. The outermost trouble counts, but a theft is
 * one whatever the hypervisor does for the thief. */
WeftFate
weft_layers_find_fate(const WeftLayers *self, const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    WeftFate fate = {WEFT_FATE_RUNS};
    gint64 end_ns = G_MAXINT64;
    guint cpu = read_cpu(kernel, thread, time_ns, &end_ns);

    for (const WeftVcpu *vcpu; (vcpu = find_vcpu(self, kernel, cpu)) != NULL;) {
        const WeftKernelResults *outer = weft_kernel_results_find(self->hosts, vcpu->host);
        guint64 value = read_value(vcpu->history, vcpu->state, time_ns, &end_ns);
        WeftFateKind kind = judge_vcpu(weft_state_of(value));

        if (outer == NULL || weft_state_of(value) <= WEFT_VCPU_UNKNOWN)
            break;
        kernel = outer;
        cpu = read_cpu(kernel, vcpu->thread, time_ns, &end_ns);
        if (kind == WEFT_FATE_ASLEEP)
            return (WeftFate){kind, {WEFT_RUNNER_ASLEEP, kernel, cpu, vcpu->thread, end_ns}};
        if (kind == WEFT_FATE_RUNS && is_interrupted(kernel, cpu, time_ns, &end_ns))
            kind = WEFT_FATE_HYPERVISOR;
        if (kind != WEFT_FATE_RUNS && (kind != WEFT_FATE_HYPERVISOR || !weft_fate_is_theft(&fate)))
            fate.kind = kind;
    }
    fate.runner = go_inwards(self, find_occupant(kernel, cpu, time_ns, end_ns), time_ns);
    return fate;
}

WeftRunner
weft_layers_find_rival(const WeftLayers *self, const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    WeftFate fate = weft_layers_find_fate(self, kernel, thread, time_ns);
    gint64 end_ns = fate.runner.end_ns;

    if (fate.kind != WEFT_FATE_HYPERVISOR && fate.kind != WEFT_FATE_ASLEEP)
        return fate.runner;

    guint cpu = read_cpu(kernel, thread, time_ns, &end_ns);

    return find_occupant(kernel, cpu, time_ns, end_ns);
}

WeftRange
weft_layers_find_late_start(const WeftLayers *self, const WeftKernelResults *kernel, WeftThreadNumber thread,
                            gint64 time_ns)
{
    gint64 end_ns = G_MAXINT64;
    guint cpu = read_cpu(kernel, thread, time_ns - 1, &end_ns);
    const WeftVcpu *vcpu = find_vcpu(self, kernel, cpu);
    WeftInterval state = {.range.start_ns = time_ns};

    if (vcpu == NULL || !is_interrupted(kernel, cpu, time_ns - 1, &end_ns) ||
        find_occupant(kernel, cpu, time_ns - 1, end_ns).kind != WEFT_RUNNER_IDLE)
        return (WeftRange){0};
    for (guint i = 0; i < MAX_STATES_BEFORE_HANDLER; i++) {
        WeftVcpuState earlier = weft_vcpu_get_state(vcpu, state.range.start_ns - 1, &state);

        if (earlier == WEFT_VCPU_WAITING)
            return state.range;
        if (earlier != WEFT_VCPU_GUEST && earlier != WEFT_VCPU_HYPERVISOR)
            break;
    }
    return (WeftRange){0};
}

void
weft_layers_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_autoptr(WeftMachines) machines = weft_machines_new(experiment);

    weft_machines_doubt_setting(output, experiment, warnings);
    for (guint i = 0; i < weft_machines_get_count(machines); i++) {
        const WeftMachine *vm = weft_machines_get(machines, i);

        if (vm->parent != NULL && vm->host != WEFT_NOT_TRACED && !vm->is_synchronized)
            g_ptr_array_add(warnings, g_strdup_printf(_("The clock of %s is not synchronized with that of its host, so "
                                                        "its threads cannot be placed on physical CPUs."),
                                                      vm->name));
    }
}

char *
weft_runner_dup_name(const WeftRunner *self, gint64 time_ns)
{
    if (self->kind == WEFT_RUNNER_IDLE)
        return g_strdup_printf("swapper/%u", self->cpu);
    return self->thread != WEFT_NOBODY ? g_strdup(weft_kernel_results_get_name_at(self->kernel, self->thread, time_ns))
                                       : NULL;
}
