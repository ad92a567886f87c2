#include "what-if.h"

#include "application.h"
#include "errors.h"
#include "placement-search.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>

#define DEFAULT_SLICE "4ms"
#define MIN_SLICE_NS (100 * WEFT_NS_PER_US)

static const WeftOutputParameter cores_parameter = {{"cores", N_("Cores")}, .placeholder = N_("as recorded")};
static const WeftOutputParameter frequency_parameter = {{"frequency", N_("Frequency")}, .placeholder = "100%"};
static const WeftOutputParameter program_parameter = {{"program", N_("Program")}};
static const WeftOutputParameter recorded_parameter = {{"recorded", N_("Recorded on")}};
static const WeftOutputParameter slice_parameter = {{"slice", N_("Time slice")}, .placeholder = DEFAULT_SLICE};

const WeftOutputParameter *const weft_what_if_parameters[] = {
    &cores_parameter, &frequency_parameter, &program_parameter, &recorded_parameter, &slice_parameter, NULL};

typedef struct {
    GArray *cores; /* both of WeftCore */
    GArray *recorded;
    WeftCore frequency;
    gint64 slice_ns;
    const char *programs;
} Settings;

static void
settings_clear(Settings *self)
{
    g_clear_pointer(&self->cores, g_array_unref);
    g_clear_pointer(&self->recorded, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)

static GArray *
read_cores(const WeftOutput *output, const WeftOutputParameter *parameter, GError **error)
{
    return weft_cores_parse(parameter->base.key, weft_output_get_setting(output, parameter), error);
}

static gboolean
read_settings(const WeftOutput *output, Settings *self, GError **error)
{
    const char *slice = weft_output_get_setting(output, &slice_parameter);

    self->programs = weft_output_get_setting(output, &program_parameter);
    if ((self->cores = read_cores(output, &cores_parameter, error)) == NULL ||
        (self->recorded = read_cores(output, &recorded_parameter, error)) == NULL ||
        !weft_core_parse_frequency(&self->frequency, frequency_parameter.base.key,
                                   weft_output_get_setting(output, &frequency_parameter), error))
        return FALSE;
    if (weft_time_parse(*slice != '\0' ? slice : DEFAULT_SLICE, (WeftRange){0}, &self->slice_ns, NULL) &&
        (self->slice_ns == 0 || (self->slice_ns >= MIN_SLICE_NS && self->slice_ns <= 10 * WEFT_NS_PER_S)))
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("slice cannot be “%s”; give a time from 100us to 10s, or 0 for no preemption"), slice);
    return FALSE;
}

static gboolean
runs_on(const WeftKernelResults *kernel, const char *programs, WeftRange range)
{
    g_auto(WeftModelledThreads) application = weft_application_choose(kernel, programs, range);

    return application.threads->len > 0;
}

static gboolean
runs_anywhere(const GArray *hosts, const char *program, WeftRange range)
{
    for (guint i = 0; i < hosts->len; i++) {
        if (runs_on(&g_array_index(hosts, WeftKernelResults, i), program, range))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_what_if_check(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_auto(Settings) settings = {0};
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    if (!read_settings(output, &settings, error))
        return FALSE;

    g_auto(GStrv) programs = g_strsplit(settings.programs, ",", -1);

    for (char **program = programs; *program != NULL; program++) {
        if (!runs_anywhere(hosts, *program, weft_experiment_get_range(experiment))) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("no program called “%s” ran"), *program);
            return FALSE;
        }
    }
    for (guint i = 0; i < hosts->len && settings.recorded->len > 0; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);

        if (kernel->n_cpus != settings.recorded->len &&
            runs_on(kernel, settings.programs, weft_experiment_get_range(experiment))) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                        _("recorded must list every CPU of the trace, in order: %u, not %u"), kernel->n_cpus,
                        settings.recorded->len);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean
has_frequency(const GArray *cores)
{
    for (guint i = 0; i < cores->len; i++) {
        if (g_array_index(cores, WeftCore, i).khz > 0)
            return TRUE;
    }
    return FALSE;
}

static void
warn_once(GPtrArray *warnings, gboolean applies, const char *sentence)
{
    if (applies && !g_ptr_array_find_with_equal_func(warnings, sentence, g_str_equal, NULL))
        g_ptr_array_add(warnings, g_strdup(sentence));
}

static gboolean
replay_strays(const WeftOutput *output, const WeftExperiment *experiment, const WeftKernelResults *kernel)
{
    g_autoptr(WeftWhatIf) self =
        weft_what_if_new(output, experiment, kernel, weft_experiment_get_range(experiment), WEFT_SCENARIO_REPLAYED);
    gint64 recorded_ns = self != NULL ? self->outcomes[WEFT_SCENARIO_RECORDED]->run_time_ns : 0;

    return self != NULL && ABS(self->outcomes[WEFT_SCENARIO_REPLAYED]->run_time_ns - recorded_ns) > recorded_ns / 10;
}

void
weft_what_if_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_auto(Settings) settings = {0};
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    if (!read_settings(output, &settings, NULL))
        return;
    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);
        g_auto(WeftModelledThreads) application =
            weft_application_choose(kernel, settings.programs, weft_experiment_get_range(experiment));
        WeftPowerModel power;

        if (application.threads->len == 0)
            continue;
        warn_once(warnings,
                  (settings.frequency.khz > 0 || has_frequency(settings.cores)) && !has_frequency(settings.recorded) &&
                      !weft_power_find_model(experiment, kernel->host, &power),
                  _("The trace tells no frequency, so 1 GHz is assumed. Set the real one, as in recorded=4@2.4GHz."));
        warn_once(warnings, !kernel->report->has_wake_ups,
                  _("The trace has no wake-ups, so every wait keeps its length, whatever it was for."));
        warn_once(warnings, replay_strays(output, experiment, kernel),
                  _("Replaying the whole trace on its own machine misses its run time by over a tenth, so doubt the "
                    "rest. CPU quotas, pinned threads and other programs are not replayed."));
        warn_once(warnings, application.others_ns > application.running_ns / 4,
                  _("Other programs also kept the CPUs busy, and are not replayed. Set program=* to include them."));
    }
    warn_once(warnings, weft_experiment_get_losses(experiment)->len > 0,
              _("Where events were lost, threads are taken to have waited."));
}

/* A core without a frequency of its own is as the workload had it on average. */
static GArray *
complete_cores(const Settings *settings, const WeftRecording *recording)
{
    gboolean is_new = settings->cores->len > 0;
    GArray *cores = g_array_copy(is_new ? settings->cores : recording->outcome->cores);

    for (guint i = 0; i < cores->len; i++) {
        WeftCore *core = &g_array_index(cores, WeftCore, i);
        const WeftCore *like = is_new ? &recording->mean : core;
        const WeftCore *clock = is_new && core->khz + core->share > 0 ? core : &settings->frequency;

        core->factor = core->factor > 0 ? core->factor : core->khz > 0 ? 1 : like->factor;
        core->khz = clock->khz > 0 ? clock->khz : like->khz * (clock->share > 0 ? clock->share : 1);
        core->top = is_new || clock->khz > 0 ? core->khz * core->factor : core->top;
    }
    return cores;
}

static void
simulate(WeftWhatIf *self, const WeftSimulation *simulation, WeftScenario scenario)
{
    WeftOutcome *outcome = self->outcomes[scenario] = weft_outcome_new(simulation->cores);

    if (scenario == WEFT_SCENARIO_GREEDY)
        self->placements[scenario] = weft_placement_new_greedy(simulation);
    else if (scenario == WEFT_SCENARIO_COHORT)
        self->placements[scenario] = weft_placement_new_by_cohort(simulation, self->placements[WEFT_SCENARIO_GREEDY]);
    weft_simulation_run(simulation, self->placements[scenario], outcome);
    for (guint i = 0; i < outcome->cores->len; i++)
        outcome->energies[i] =
            (double)outcome->busy_ns[i] *
            weft_recording_get_power(&self->recording, g_array_index(outcome->cores, WeftCore, i).khz);
}

WeftWhatIf *
weft_what_if_new(const WeftOutput *output, const WeftExperiment *experiment, const WeftKernelResults *kernel,
                 WeftRange range, WeftScenario last)
{
    g_auto(Settings) settings = {0};

    range = weft_range_intersect(range, weft_experiment_get_range(experiment));
    if (!read_settings(output, &settings, NULL) || weft_range_is_empty(range) || kernel->n_cpus == 0)
        return NULL;

    g_auto(WeftModelledThreads) application = weft_application_choose(kernel, settings.programs, range);
    g_autoptr(WeftWhatIf) self = g_new0(WeftWhatIf, 1);

    self->workload = weft_workload_new(experiment, kernel, application.threads, range, output->cancellable);
    if (self->workload->workers->len == 0)
        return NULL;
    self->recording =
        weft_recording_measure(experiment, kernel, settings.recorded, self->workload, range, output->cancellable);
    self->outcomes[WEFT_SCENARIO_RECORDED] = self->recording.outcome;

    g_autoptr(GArray) cores = complete_cores(&settings, &self->recording);
    WeftSimulation simulation = {self->workload, NULL, self->recording.interrupt_share, settings.slice_ns,
                                 output->cancellable};

    self->recording.is_frequency_assumed &= settings.frequency.khz == 0 && !has_frequency(settings.cores);
    for (WeftScenario scenario = WEFT_SCENARIO_REPLAYED; scenario <= last; scenario++) {
        simulation.cores = scenario == WEFT_SCENARIO_REPLAYED ? self->recording.outcome->cores : cores;
        simulate(self, &simulation, scenario);
    }
    return g_cancellable_is_cancelled(output->cancellable) ? NULL : g_steal_pointer(&self);
}

void
weft_what_if_free(WeftWhatIf *self)
{
    for (WeftScenario scenario = 0; scenario < WEFT_N_SCENARIOS; scenario++) {
        g_clear_pointer(&self->outcomes[scenario], weft_outcome_free);
        g_free(self->placements[scenario]);
    }
    weft_workload_free(self->workload);
    g_free(self);
}
