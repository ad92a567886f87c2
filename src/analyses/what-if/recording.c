#include "recording.h"

#include <math.h>

#define DEFAULT_EXPONENT 3

typedef struct {
    const WeftCpuRecord *record;
    WeftPowerSpell spell; /* the last that was asked for */
    double power;         /* in that */
    double working_ns;    /* without interrupts */
    double cycles;
} Cpu;

typedef struct {
    WeftRecording *recording;
    const WeftKernelResults *kernel;
    WeftWorkload *workload;
    WeftRange range;
    Cpu *cpus;
} Meter;

static WeftCore *
get_core(const Meter *self, guint index)
{
    return &g_array_index(self->recording->outcome->cores, WeftCore, index);
}

double
weft_recording_get_power(const WeftRecording *self, double khz)
{
    return pow(khz / (double)self->power.top_khz, self->power.exponent);
}

/* Until it has been measured, a core's frequency is the one for times of which the trace tells none: the user's, else
 * its first. */
static WeftCore
describe_cpu(const WeftKernelResults *kernel, guint index, const GArray *given)
{
    WeftCore core = index < given->len ? g_array_index(given, WeftCore, index) : (WeftCore){0};

    core.factor = core.factor > 0 ? core.factor : 1;
    core.top = core.khz;
    for (WeftPowerSpell spell = {{.end_ns = G_MININT64}}; spell.range.end_ns < G_MAXINT64;) {
        spell = weft_power_get_spell(kernel, &kernel->cpus[index], WEFT_POWER_FREQUENCY, spell.range.end_ns);
        core.khz = core.khz > 0 ? core.khz : (double)MAX(spell.number, 0);
        core.top = MAX(core.top, (double)spell.number);
    }
    return core;
}

static GArray *
describe_cpus(WeftRecording *self, const WeftKernelResults *kernel, const GArray *given)
{
    GArray *cores = g_array_new(FALSE, FALSE, sizeof(WeftCore));
    double top_khz = 0;

    for (guint i = 0; i < kernel->n_cpus; i++) {
        WeftCore core = describe_cpu(kernel, i, given);

        top_khz = MAX(top_khz, core.top);
        g_array_append_val(cores, core);
    }
    self->is_frequency_assumed = top_khz == 0;
    top_khz = top_khz > 0 ? top_khz : WEFT_ASSUMED_KHZ;
    for (guint i = 0; i < cores->len; i++) {
        WeftCore *core = &g_array_index(cores, WeftCore, i);

        core->khz = core->khz > 0 ? core->khz : top_khz * (core->share > 0 ? core->share : 1);
        core->top = MAX(core->top, core->khz) * core->factor;
    }
    self->power = (WeftPowerModel){(gint64)MIN(top_khz, G_MAXUINT32), DEFAULT_EXPONENT};
    return cores;
}

/* Returns the work in @range, which is none if it @is_interrupted. */
static double
weigh(Meter *self, guint index, WeftRange range, gboolean is_interrupted)
{
    Cpu *cpu = &self->cpus[index];
    double cycles = 0;

    for (WeftRange rest = range; !weft_range_is_empty(rest); rest.start_ns = cpu->spell.range.end_ns) {
        gboolean is_new = !weft_range_contains(cpu->spell.range, rest.start_ns);

        if (is_new)
            cpu->spell = weft_power_get_spell(self->kernel, cpu->record, WEFT_POWER_FREQUENCY, rest.start_ns);

        double khz = cpu->spell.number > 0 ? (double)cpu->spell.number : get_core(self, index)->khz;
        double length_ns = (double)weft_range_length(weft_range_intersect(rest, cpu->spell.range));

        cpu->power = is_new ? weft_recording_get_power(self->recording, khz) : cpu->power;
        self->recording->outcome->energies[index] += length_ns * cpu->power;
        cycles += length_ns * khz / 1e6;
    }
    if (is_interrupted)
        return 0;
    cpu->cycles += cycles;
    cpu->working_ns += (double)weft_range_length(range);
    return cycles * get_core(self, index)->factor;
}

static void
measure_worker(Meter *self, guint32 index)
{
    const WeftKernelResults *kernel = self->kernel;
    WeftWorker *worker = weft_workload_get_worker(self->workload, index);
    const gint64 *ends_ns = (const gint64 *)self->workload->ends_ns->data;
    gint64 start_ns = self->workload->start_ns;
    WeftAttribute folder = kernel->threads[worker->number].folder;
    WeftInterval interval, place = {0};
    guint32 burst = worker->first_burst, core = 0;
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, kernel->history, folder + WEFT_THREAD_STATE, self->range);
    while (weft_interval_iter_next(&iter, &interval)) {
        WeftRange rest = weft_range_intersect(interval.range, self->range);
        guint state = 1u << weft_state_of(interval.value);

        if ((state & WEFT_STATES_ON_CPU) == 0)
            continue;
        if (!weft_range_contains(place.range, rest.start_ns) &&
            weft_history_get_at(kernel->history, folder + WEFT_THREAD_CPU, rest.start_ns, &place)) {
            const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(kernel, (guint)place.value);

            core = cpu != NULL ? (guint32)(cpu - kernel->cpus) : core;
        }
        weft_outcome_add_turn(self->recording->outcome, (WeftCoreTurn){weft_range_shift(rest, -start_ns), core, index});

        /* The last burst ends no earlier than the last turn. */
        for (; !weft_range_is_empty(rest); rest.start_ns = ends_ns[burst]) {
            while (ends_ns[burst] <= rest.start_ns)
                burst++;

            double work = weigh(self, core, (WeftRange){rest.start_ns, MIN(rest.end_ns, ends_ns[burst])},
                                (state & WEFT_STATES_INTERRUPTED) != 0);

            weft_workload_get_burst(self->workload, burst)->work += work;
            worker->work += work;
        }
    }
}

static void
take_means(Meter *self)
{
    WeftRecording *recording = self->recording;
    double working_ns = 0, busy_ns = 0, cycles = 0, work = 0;

    for (guint i = 0; i < self->kernel->n_cpus; i++) {
        const Cpu *cpu = &self->cpus[i];

        if (cpu->working_ns > 0)
            get_core(self, i)->khz = round(cpu->cycles / cpu->working_ns * 1e6);
        working_ns += cpu->working_ns;
        busy_ns += (double)recording->outcome->busy_ns[i];
        cycles += cpu->cycles;
        work += cpu->cycles * get_core(self, i)->factor;
    }
    recording->mean =
        working_ns > 0 ? (WeftCore){round(cycles / working_ns * 1e6), .factor = work / cycles} : *get_core(self, 0);
    recording->interrupt_share = working_ns > 0 ? CLAMP(1 - working_ns / busy_ns, 0, 0.99) : 0;
}

WeftRecording
weft_recording_measure(const WeftExperiment *experiment, const WeftKernelResults *kernel, const GArray *given,
                       WeftWorkload *workload, WeftRange range, GCancellable *cancellable)
{
    WeftRecording self = {0};
    g_autoptr(GArray) cores = describe_cpus(&self, kernel, given);
    g_autofree Cpu *cpus = g_new0(Cpu, kernel->n_cpus);
    Meter meter = {&self, kernel, workload, range, cpus};
    WeftPowerModel power;

    if (weft_power_find_model(experiment, kernel->host, &power) && power.top_khz > 0)
        self.power = power;
    self.outcome = weft_outcome_new(cores);
    for (guint i = 0; i < kernel->n_cpus; i++)
        cpus[i].record = &kernel->cpus[i];
    for (guint32 i = 0; i < workload->workers->len && !g_cancellable_is_cancelled(cancellable); i++)
        measure_worker(&meter, i);
    take_means(&meter);
    return self;
}
