/* A real-time thread that waits for another, which a less urgent third keeps from its CPU. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "kernel-names.h"
#include "tasks/jobs.h"

#include <glib/gi18n.h>

#define MIN_INVERSION_NS (500 * WEFT_NS_PER_US)

/* The holder of a lock does little. A longer path is that of a thread that merely has nothing to do. */
#define MAX_STEPS 256

typedef struct {
    WeftRange wait;
    gint64 total_ns;
    WeftPathStep longest;
} Inversion;

static gboolean
may_be_for_lock(const WeftSuspect *suspect, WeftInterval wait)
{
    static const char *const calls[] = {"futex", "futex_time64", "flock", "fcntl", "semop", "semtimedop", NULL};
    const char *call = weft_suspect_get_call(suspect, wait);

    return weft_state_of(wait.value) == WEFT_THREAD_UNINTERRUPTIBLE ||
           (weft_state_of(wait.value) == WEFT_THREAD_BLOCKED &&
            (*call == '\0' ? !suspect->is_of_kernel : g_strv_contains(calls, call)));
}

/* Where interrupts were not recorded, whoever one of them hit seems to have ended a wait for a device. */
static gboolean
may_be_holder(const WeftSuspect *suspect, WeftInterval wait, const WeftSuspect *other)
{
    return other != suspect && other != NULL &&
           (suspect->host->kernel->report->has_interrupts ||
            weft_suspect_get_process(other) == weft_suspect_get_process(suspect) ||
            (weft_state_of(wait.value) == WEFT_THREAD_BLOCKED && *weft_suspect_get_call(suspect, wait) != '\0'));
}

/* Without system calls, a wait for work looks like one for a lock. But whoever holds a lock is at work, and does not
 * sleep meanwhile. */
static gboolean
may_be_idle(const WeftSurvey *survey, const WeftSuspect *suspect, WeftInterval wait)
{
    if (weft_state_of(wait.value) != WEFT_THREAD_BLOCKED || *weft_suspect_get_call(suspect, wait) != '\0')
        return FALSE;

    const WeftSuspect *waker = weft_survey_get_thread(survey, weft_survey_find_cause(survey, suspect, wait).thread);

    return waker == NULL ||
           weft_suspect_sum_in(waker, 1u << WEFT_THREAD_BLOCKED | WEFT_STATES_UNCERTAIN, wait.range) > 0;
}

static Inversion
measure(const WeftSurvey *survey, const WeftSuspect *suspect, WeftInterval wait, gint64 priority)
{
    Inversion self = {wait.range};
    guint n_steps = 0;

    weft_path_walk_start(survey->walk, suspect->id, wait.range);
    for (WeftPathStep step; n_steps++ < MAX_STEPS && weft_path_walk_next(survey->walk, &step);) {
        const WeftSuspect *rival = weft_survey_get_thread(survey, step.other);

        if ((step.state != WEFT_PATH_PREEMPTED && step.state != WEFT_PATH_WAITING) ||
            !may_be_holder(suspect, wait, weft_survey_get_thread(survey, step.thread)) || rival == NULL ||
            rival->host != suspect->host || weft_suspect_get_priority(rival, step.range.start_ns) <= priority)
            continue;
        self.total_ns += weft_range_length(step.range);
        if (weft_range_length(step.range) > weft_range_length(self.longest.range))
            self.longest = step;
    }
    return self;
}

/* Without timers and system calls, a job that starts as the one before ends is taken for part of that. */
static gint64
find_hidden_late_start(const GArray *jobs, guint next)
{
    if (next == 0 || next == jobs->len)
        return 0;

    const WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, next - 1);
    gint64 usual_ns = weft_range_length(weft_task_job_get_response(&g_array_index(jobs, WeftTaskJob, job->typical)));

    if (job->period_ns == 0 || job[1].release_ns - job->release_ns < job->period_ns * 3 / 2)
        return 0;
    return MAX(weft_range_length(weft_task_job_get_response(job)) - usual_ns - job->period_ns, 0);
}

/* How much the later jobs of a periodic thread started late, because the one with @inversion ran into them. */
static gint64
sum_late_starts(const GArray *jobs, guint *next, const Inversion *inversion)
{
    guint first = *next;

    while (*next < jobs->len && g_array_index(jobs, WeftTaskJob, *next).range.start_ns < inversion->wait.end_ns)
        (*next)++;

    gint64 late_ns = *next > first ? MIN(find_hidden_late_start(jobs, *next), inversion->total_ns) : 0;

    for (; *next < jobs->len; (*next)++) {
        const WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, *next);

        if (job->previous_end_ns <= job->release_ns)
            break;
        late_ns += MIN(job->previous_end_ns - job->release_ns, inversion->total_ns);
    }
    return late_ns;
}

static void
report(WeftSurvey *survey, const WeftSuspect *suspect, const Inversion *worst, const WeftOccurrences *all,
       gint64 late_ns)
{
    const char *times = all->count == 1 ? ""
                                        : weft_survey_say(survey, _("; %s such inversions took %s in all"),
                                                          weft_survey_say_count(survey, all->count),
                                                          weft_survey_say_time(survey, all->total_ns));
    const char *sequel = late_ns == 0
                             ? ""
                             : weft_survey_say(survey, _("; the jobs that followed started %s late, which makes %s"),
                                               weft_survey_say_time(survey, late_ns),
                                               weft_survey_say_time(survey, all->total_ns + late_ns));

    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = all->total_ns + late_ns,
            .range = worst->wait,
            .thread = suspect->id,
            .advice = _("Let the lock lend its waiter’s priority (PTHREAD_PRIO_INHERIT), or share no lock with "
                        "less urgent threads."),
            .parties = {worst->longest.other, worst->longest.thread},
            .context = weft_range_widen(worst->wait, 0.25),
        },
        /* Translators: the last two are clauses that start with a semicolon, or are empty. */
        _("The real-time thread %s waited %s for %s, which lost its CPU to %s, a thread less urgent than the "
          "waiter, for %s%s%s."),
        weft_survey_say_thread(survey, suspect->id), weft_survey_say_time(survey, weft_range_length(worst->wait)),
        weft_survey_say_thread(survey, worst->longest.thread), weft_survey_say_thread(survey, worst->longest.other),
        weft_survey_say_time(survey, worst->total_ns), times, sequel);
}

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    const GArray *waits = weft_survey_get_waits(survey);
    WeftOccurrences all = {0};
    Inversion worst = {0};
    gint64 late_ns = 0;
    guint next_job = 0;

    for (guint i = 0; i < waits->len; i++) {
        WeftInterval wait = g_array_index(waits, WeftInterval, i);

        if (weft_range_length(wait.range) < MIN_INVERSION_NS || !may_be_for_lock(suspect, wait))
            continue;

        gint64 priority = weft_suspect_get_priority(suspect, wait.range.start_ns);

        if (priority >= WEFT_FIRST_NORMAL_PRIORITY || !weft_surveyed_host_is_sure(suspect->host, wait.range) ||
            may_be_idle(survey, suspect, wait))
            continue;

        Inversion one = measure(survey, suspect, wait, priority);

        if (one.total_ns < MAX(MIN_INVERSION_NS, weft_range_length(wait.range) / 3))
            continue;
        late_ns += sum_late_starts(weft_survey_get_jobs(survey, suspect), &next_job, &one);
        if (weft_occurrences_add(&all, (WeftRange){0, one.total_ns}))
            worst = one;
    }
    if (all.count > 0)
        report(survey, suspect, &worst, &all, late_ns);
}

const WeftRule weft_priority_inversion_rule = {
    "priority-inversion", N_("Priority inversion"), "critical-path", "critical-path", .look_at_thread = look_at_thread,
};
