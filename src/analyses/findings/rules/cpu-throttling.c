/* A thread that is taken off a CPU which then has nothing to do, as a quota does it. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

#define MIN_IDLE_SHARE 0.8

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    const WeftKernelResults *kernel = suspect->host->kernel;
    const GArray *waits = weft_survey_get_waits(survey);
    WeftOccurrences all = {0};

    for (guint i = 0; i < waits->len && suspect->totals_ns[WEFT_THREAD_PREEMPTED] >= WEFT_NOTABLE_NS; i++) {
        WeftInterval wait = g_array_index(waits, WeftInterval, i);
        gint64 number, totals_ns[WEFT_MAX_STATES];

        wait.range = weft_range_intersect(wait.range, suspect->life);
        if (weft_state_of(wait.value) != WEFT_THREAD_PREEMPTED || weft_range_length(wait.range) < WEFT_NOTABLE_NS ||
            !weft_surveyed_host_is_sure(suspect->host, wait.range) ||
            !weft_kernel_results_get_near(kernel, suspect->number, WEFT_THREAD_CPU, wait.range.start_ns, &number))
            continue;

        const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(kernel, (guint)number);

        if (cpu == NULL)
            continue;
        weft_history_sum(kernel->history, cpu->occupant, wait.range, totals_ns);
        if ((double)totals_ns[WEFT_OCCUPANT_IDLE] >= MIN_IDLE_SHARE * (double)weft_range_length(wait.range))
            weft_occurrences_add(&all, wait.range);
    }

    /* Once could be a switch that went unrecorded; and it may have run on a CPU that did. */
    if (all.count < 2 || kernel->report->n_unrecorded_cpus > 0)
        return;

    const char *who = weft_survey_say_thread(survey, suspect->id);
    const char *container = weft_containers_name_home(&kernel->containers, suspect->number);

    if (*container != '\0')
        who = weft_survey_say(survey, _("%s in the container %s"), who, container);
    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = all.total_ns,
            .range = all.longest,
            .thread = suspect->id,
            .advice = _("Raise its control group’s cpu.max, or for a real-time thread sched_rt_runtime_us."),
            .context = weft_range_widen(all.longest, 3),
            .filter = g_strdup_printf("tid == %d", suspect->record->tid),
        },
        _("%s was kept off its own idle CPU %s times, for %s in all, as a CPU quota would do."), who,
        weft_survey_say_count(survey, all.count), weft_survey_say_time(survey, all.total_ns));
}

const WeftRule weft_cpu_throttling_rule = {
    "cpu-throttling", N_("Throttling"), "control-flow", "threads", .look_at_thread = look_at_thread,
};
