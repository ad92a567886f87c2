/* A stretch in which every CPU is busy, and more threads queue than run. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

#define N_WINDOWS 256
#define MIN_STRETCH_NS (200 * WEFT_NS_PER_MS)
#define MIN_BUSY_SHARE 0.9

static gboolean
is_full(const WeftKernelResults *kernel, WeftRange window)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    for (guint i = 0; i < kernel->n_cpus; i++) {
        weft_history_sum(kernel->history, kernel->cpus[i].occupant, window, totals_ns);
        if ((double)totals_ns[WEFT_OCCUPANT_THREAD] < MIN_BUSY_SHARE * (double)weft_range_length(window))
            return FALSE;
    }
    return TRUE;
}

static WeftRange
find_longest_stretch(const WeftSurveyedHost *host)
{
    gint64 step_ns = MAX(weft_range_length(host->range) / N_WINDOWS, MIN_STRETCH_NS / 4),
           start_ns = host->range.start_ns;
    WeftOccurrences stretches = {0};

    for (gint64 end_ns = start_ns + step_ns; end_ns <= host->range.end_ns; end_ns += step_ns) {
        if (is_full(host->kernel, (WeftRange){end_ns - step_ns, end_ns}))
            weft_occurrences_add(&stretches, (WeftRange){start_ns, end_ns});
        else
            start_ns = end_ns;
    }
    return stretches.longest;
}

static void
look_at_host(WeftSurvey *survey, const WeftSurveyedHost *host)
{
    WeftRange stretch = find_longest_stretch(host);
    double length_ns = (double)weft_range_length(stretch), running_ns = 0, queued_ns = 0;

    if (length_ns < MIN_STRETCH_NS || host->is_patchy)
        return;
    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < host->kernel->end_thread; number++) {
        running_ns += (double)weft_suspect_sum_in(&host->threads[number], WEFT_STATES_ON_CPU, stretch);
        queued_ns += (double)weft_suspect_sum_in(&host->threads[number], WEFT_STATES_RUNNABLE, stretch);
    }
    if (queued_ns <= running_ns)
        return;

    /* The cost is how much sooner the same work would be done with a CPU for each thread. */
    weft_survey_add(survey,
                    (WeftFinding){
                        .cost_ns = (gint64)(length_ns * queued_ns / (queued_ns + running_ns)),
                        .range = stretch,
                        .advice = _("Run fewer threads at once, make the busiest cheaper, or add CPUs."),
                        .host = g_strdup(weft_experiment_get_host(survey->experiment, host->kernel->host)->name),
                    },
                    _("For %s, %s was busy, and %.1f more threads on average were waiting for one."),
                    weft_survey_say_time(survey, weft_range_length(stretch)),
                    weft_survey_say_on_host(survey, _("every CPU"), host->kernel), queued_ns / length_ns);
}

const WeftRule weft_cpu_saturation_rule = {
    "cpu-saturation", N_("Too few CPUs"), "resources", "processes", "running_ns", .look_at_host = look_at_host,
};
