/* A thread that queues for a busy CPU while another has nothing to do. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

/* The scheduler does not move a thread for less. */
#define MIN_WAIT_NS (2 * WEFT_NS_PER_MS)
#define MIN_SHARE 0.1

/* The CPU that is idle in the middle of @wait and for the most of it; or NULL. */
static const WeftCpuRecord *
find_idle_cpu(const WeftKernelResults *kernel, WeftRange wait, gint64 *idle_ns)
{
    const WeftCpuRecord *idlest = NULL;
    gint64 totals_ns[WEFT_MAX_STATES];
    WeftInterval middle;

    *idle_ns = 0;
    for (const WeftCpuRecord *cpu = kernel->cpus;
         cpu < kernel->cpus + kernel->n_cpus && *idle_ns < weft_range_length(wait); cpu++) {
        if (!weft_history_get_at(kernel->history, cpu->occupant, wait.start_ns + weft_range_length(wait) / 2,
                                 &middle) ||
            weft_state_of(middle.value) != WEFT_OCCUPANT_IDLE)
            continue;
        weft_history_sum(kernel->history, cpu->occupant, wait, totals_ns);
        if (totals_ns[WEFT_OCCUPANT_IDLE] > *idle_ns) {
            *idle_ns = totals_ns[WEFT_OCCUPANT_IDLE];
            idlest = cpu;
        }
    }
    return idlest;
}

/* Where a virtual CPU has a part in it, stolen time tells the story. A real-time thread is moved at once if it may be.
 */
static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    const WeftKernelResults *kernel = suspect->host->kernel;
    const GArray *waits = weft_survey_get_waits(survey);
    WeftRange worst = {0};
    WeftThreadNumber rival = WEFT_NOBODY;
    gint64 cost_ns = 0, worst_ns = 0, own_cpu = 0, idle_cpu = 0;

    if (weft_suspect_sum(suspect, WEFT_STATES_RUNNABLE) < WEFT_NOTABLE_NS || suspect->is_of_kernel ||
        suspect->is_vcpu || weft_suspect_is_real_time(suspect))
        return;
    for (guint i = 0; i < waits->len; i++) {
        WeftInterval state = g_array_index(waits, WeftInterval, i);
        WeftRange wait = weft_range_intersect(state.range, suspect->life);
        gint64 middle_ns = wait.start_ns + weft_range_length(wait) / 2, idle_ns, cpu;

        if (!weft_interval_is_in(state, WEFT_STATES_RUNNABLE) || weft_range_length(wait) < MIN_WAIT_NS)
            continue;

        const WeftCpuRecord *idle = find_idle_cpu(kernel, wait, &idle_ns);

        if (idle == NULL || !weft_kernel_results_get_near(kernel, suspect->number, WEFT_THREAD_CPU, middle_ns, &cpu))
            continue;

        WeftThreadNumber occupant = weft_kernel_results_get_occupant(kernel, (guint)cpu, middle_ns);

        if (occupant == WEFT_NOBODY || suspect->host->threads[occupant].is_vcpu)
            continue;
        cost_ns += idle_ns;
        if (idle_ns > worst_ns) {
            worst = wait;
            worst_ns = idle_ns;
            rival = occupant;
            own_cpu = cpu;
            idle_cpu = idle->number;
        }
    }
    if (!weft_surveyed_host_is_notable(suspect->host, cost_ns, worst_ns) ||
        (double)cost_ns < MIN_SHARE * (double)weft_suspect_sum(suspect, WEFT_STATES_ON_CPU | WEFT_STATES_RUNNABLE))
        return;
    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = cost_ns,
            .range = worst,
            .thread = suspect->id,
            .advice =
                _("See whether affinity, a cpuset or isolcpus keeps it from the idle CPU, and pin the two apart."),
            .parties = {weft_thread_id_make(kernel, rival)},
            .context = weft_range_widen(worst, 2),
            .filter = g_strdup_printf("tid == %d || tid == %d", suspect->record->tid, kernel->threads[rival].tid),
        },
        _("%s waited %s for a CPU while another was idle; at worst %s behind %s, for CPU %u, with CPU %u idle."),
        weft_survey_say_thread(survey, suspect->id), weft_survey_say_time(survey, cost_ns),
        weft_survey_say_time(survey, worst_ns), weft_survey_say_thread(survey, weft_thread_id_make(kernel, rival)),
        (guint)own_cpu, (guint)idle_cpu);
}

const WeftRule weft_idle_cpu_wait_rule = {
    "idle-cpu-wait", N_("Waiting beside an idle CPU"), "resources", "threads", .look_at_thread = look_at_thread,
};
