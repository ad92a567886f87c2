/* A virtual CPU that is ready to run, while its host runs something else. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "fused/thieves.h"

#include <glib/gi18n.h>

/* Of the time that it wanted a CPU. */
#define MIN_SHARE 0.05

static const char *
say_vcpu(WeftSurvey *survey, const WeftVcpu *vcpu)
{
    return weft_survey_say(survey, _("vCPU %u of %s"), vcpu->number, vcpu->vm->name);
}

static const char *
say_thief(WeftSurvey *survey, const WeftThief *thief)
{
    const WeftRunner *runner = &thief->runner;
    const WeftVcpu *vcpu = weft_machines_find_thread(survey->layers->machines, runner->kernel->host, runner->thread);

    return weft_survey_say(survey, _("%s by %s"), weft_survey_say_time(survey, thief->total_ns),
                           vcpu != NULL ? say_vcpu(survey, vcpu)
                                        : weft_survey_say_thread(survey, weft_runner_get_thread(runner)));
}

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    const WeftKernelResults *kernel = suspect->host->kernel;
    const WeftVcpu *vcpu = weft_machines_find_thread(survey->layers->machines, kernel->host, suspect->number);
    gint64 wanted_ns = weft_suspect_sum(suspect, WEFT_STATES_ON_CPU | WEFT_STATES_RUNNABLE), stolen_ns = 0;

    if (vcpu == NULL || suspect->host->is_patchy)
        return;

    g_autoptr(GArray) list = weft_thieves_list(survey->layers, kernel, suspect->number, suspect->life);
    const WeftThief *thieves = (const WeftThief *)list->data;

    for (guint i = 0; i < list->len; i++)
        stolen_ns += thieves[i].total_ns;
    if (!weft_surveyed_host_is_notable(suspect->host, stolen_ns,
                                       list->len > 0 ? weft_range_length(thieves[0].longest) : 0) ||
        (double)stolen_ns < MIN_SHARE * (double)wanted_ns)
        return;

    gboolean has_second = list->len > 1 && thieves[1].total_ns > stolen_ns / 10;

    weft_survey_add(survey,
                    (WeftFinding){
                        .cost_ns = stolen_ns,
                        .range = thieves[0].longest,
                        .thread = suspect->id,
                        .advice = _("Give the vCPU a host CPU of its own, or move or limit what competes with it."),
                        .parties = {weft_runner_get_thread(&thieves[0].runner)},
                        .context = weft_range_widen(thieves[0].longest, 10),
                    },
                    _("%s had %s stolen, %s of the time that it wanted to run: %s."), say_vcpu(survey, vcpu),
                    weft_survey_say_time(survey, stolen_ns), weft_survey_say_share(survey, stolen_ns, wanted_ns),
                    has_second ? weft_survey_say(survey, _("%s and %s"), say_thief(survey, &thieves[0]),
                                                 say_thief(survey, &thieves[1]))
                               : say_thief(survey, &thieves[0]));
}

const WeftRule weft_stolen_time_rule = {
    "stolen-time", N_("Stolen vCPU time"), "virtual-cpus", "vm-preemption", .look_at_thread = look_at_thread,
};
