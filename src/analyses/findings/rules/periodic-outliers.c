/* Jobs of a periodic thread that take far longer than its usual one: a finding for each cause. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "kernel-names.h"
#include "tasks/job-causes.h"

#include <glib/gi18n.h>

#define MIN_JOBS 20

/* The part of its period by which a job must exceed the usual. An ordinary thread was promised less. */
#define MIN_REAL_TIME_EXCESS 0.1
#define MIN_ORDINARY_EXCESS (1.0 / 3)
#define MIN_ORDINARY_EXCESS_NS WEFT_NS_PER_MS

/* For an ordinary thread, a shorter period is that of a loop that polls. */
#define MIN_ORDINARY_PERIOD_NS WEFT_NS_PER_MS

/* Work that lasts this many periods is something else that the thread went on to do. */
#define MAX_WORK_PERIODS 20

/* A real-time thread that is back at its pace within this many periods was held up, and had not left it. */
#define MAX_LOCKED_PERIODS 2

/* A daemon that looks for work at each tick usually runs for less of its period than this, and sometimes finds some. */
#define MIN_STEADY_LOAD 0.05

static const char *const advice[WEFT_N_JOB_CAUSES] = {
    [WEFT_JOB_WORK] = N_("Bound the work of one job, or move the rare part to another thread."),
    [WEFT_JOB_PREEMPTED] = N_("Raise its priority above that thread’s, or give them different CPUs."),
    [WEFT_JOB_INVERSION] = N_(
        "Let the lock lend its waiter’s priority (PTHREAD_PRIO_INHERIT), or share no lock with less urgent threads."),
    [WEFT_JOB_LOCK] = N_("Shorten what is done under the lock, or hand the data over without one."),
    [WEFT_JOB_OVERRUN] = N_("Lengthen the period, or do less in each job."),
    [WEFT_JOB_INTERRUPT] = N_("Move the interrupt to another CPU, or make its handler a thread of lower priority."),
    [WEFT_JOB_LATE_TIMER] = N_("Look for deep idle states, timer slack, and code that runs with interrupts off."),
    [WEFT_JOB_PAGE_FAULT] = N_("Lock its memory with mlockall, and touch it before the first job."),
    [WEFT_JOB_IO] = N_("Keep waits for others out of the job, or see why the other side was slow."),
};

typedef struct {
    guint64 count;
    gint64 cost_ns;
    const WeftTaskJob *worst;
    WeftJobBlame blame; /* of that */
} Outliers;

static gint64
get_response(const WeftTaskJob *job)
{
    return weft_range_length(weft_task_job_get_response(job));
}

static gboolean
is_real_time(const WeftSuspect *suspect, const WeftTaskJob *job)
{
    return weft_suspect_get_priority(suspect, job->range.start_ns) < WEFT_FIRST_NORMAL_PRIORITY;
}

/* What @job cost; 0 unless it stands out. An ordinary thread must expect some delay, so only the rest counts. */
static gint64
measure_cost(const WeftSuspect *suspect, const WeftTaskJob *job, const WeftTaskJob *typical)
{
    gint64 excess_ns = get_response(job) - get_response(typical);

    if (!job->is_outlier || job->period_ns == 0 || !weft_range_contains(suspect->life, job->range.start_ns) ||
        (excess_ns < get_response(typical) && !weft_task_job_has_missed(job)) ||
        !weft_surveyed_host_is_sure(suspect->host, weft_task_job_get_response(job)))
        return 0;
    if (is_real_time(suspect, job))
        return (double)excess_ns >= MIN_REAL_TIME_EXCESS * (double)job->period_ns ? excess_ns : 0;
    if (job->period_ns < MIN_ORDINARY_PERIOD_NS || excess_ns < MIN_ORDINARY_EXCESS_NS)
        return 0;
    return MAX(excess_ns - (gint64)(MIN_ORDINARY_EXCESS * (double)job->period_ns), 0);
}

/* A thread that has nothing to do may wait for work instead of its timer, which makes two jobs look like a long one.
 * Only another system call than that of its rests tells a wait inside a job from that. */
static gboolean
may_have_rested(const WeftSurvey *survey, const WeftSuspect *suspect, const WeftTaskJob *job,
                const WeftTaskJob *typical)
{
    gint64 resting_ns = 0;
    WeftIntervalIter iter;

    if (is_real_time(suspect, job) && get_response(job) <= MAX_LOCKED_PERIODS * job->period_ns)
        return FALSE;
    weft_suspect_walk(suspect, job->range, &iter);
    for (WeftInterval wait; weft_interval_iter_read(&iter, WEFT_STATES_BLOCKED, &wait, 1) > 0;) {
        if (weft_detail_of(wait.value) == survey->pace.call &&
            (weft_state_of(wait.value) != WEFT_THREAD_UNINTERRUPTIBLE ||
             weft_range_length(wait.range) >= job->period_ns / 2))
            resting_ns += weft_range_length(wait.range);
    }
    return resting_ns > (get_response(job) - get_response(typical)) / 2;
}

/* What a daemon finds to do may be input or output, which without system calls passes for a lock. */
static gboolean
is_own_doing(const WeftSuspect *suspect, const WeftJobBlame *blame)
{
    return blame->cause == WEFT_JOB_WORK ||
           (!weft_suspect_is_real_time(suspect) && (blame->cause == WEFT_JOB_IO || blame->cause == WEFT_JOB_LOCK) &&
            blame->culprit == WEFT_NO_THREAD);
}

static gboolean
is_overworked(const WeftSuspect *suspect, const WeftTaskJob *job, const WeftTaskJob *typical)
{
    return get_response(job) <= MAX_WORK_PERIODS * job->period_ns &&
           (weft_suspect_is_real_time(suspect) ||
            (weft_task_job_has_missed(job) &&
             (double)get_response(typical) >= MIN_STEADY_LOAD * (double)job->period_ns));
}

/* A job that is only late because the one before it was goes with that one. */
static void
sort_out(WeftSurvey *survey, const WeftSuspect *suspect, const GArray *jobs, Outliers groups[WEFT_N_JOB_CAUSES])
{
    g_autoptr(WeftTaskModel) model = weft_task_model_new_for_thread(survey->experiment, suspect->id);
    g_autoptr(WeftJobJudge) judge = weft_job_judge_new(model);
    WeftJobBlame before = {WEFT_JOB_OVERRUN, .handler = ""};
    gboolean has_rested = FALSE;

    /* The first and the last may include the thread's start and its end. */
    for (guint i = 1; i + 1 < jobs->len && !g_cancellable_is_cancelled(survey->cancellable); i++) {
        const WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, i);
        const WeftTaskJob *typical = &g_array_index(jobs, WeftTaskJob, job->typical);
        gint64 cost_ns = measure_cost(suspect, job, typical);

        if (cost_ns == 0) {
            before = (WeftJobBlame){WEFT_JOB_OVERRUN, .handler = ""};
            continue;
        }

        if (may_have_rested(survey, suspect, job, typical)) {
            has_rested = TRUE;
            continue;
        }

        WeftJobBlame blame = weft_job_judge_blame(judge, job, typical);

        has_rested &= blame.cause == WEFT_JOB_OVERRUN;
        if (has_rested || (is_own_doing(suspect, &blame) && !is_overworked(suspect, job, typical)))
            continue;
        before = blame.cause == WEFT_JOB_OVERRUN ? before : blame;

        Outliers *group = &groups[before.cause];

        group->count++;
        group->cost_ns += cost_ns;
        if (group->worst == NULL || get_response(job) > get_response(group->worst)) {
            group->worst = job;
            group->blame = before;
        }
    }
}

static const char *
say_reason(WeftSurvey *survey, const WeftJobBlame *blame)
{
    const char *culprit =
        blame->culprit != WEFT_NO_THREAD ? weft_survey_say_thread(survey, blame->culprit) : blame->handler;
    gboolean is_known = *culprit != '\0';

    switch (blame->cause) {
    case WEFT_JOB_PREEMPTED:
        return is_known ? weft_survey_say(survey, _("%s had the CPU"), culprit) : _("it waited for a CPU");
    case WEFT_JOB_INVERSION:
        return weft_survey_say(survey, _("%s kept the holder of its lock off the CPU"), culprit);
    case WEFT_JOB_LOCK:
        return is_known ? weft_survey_say(survey, _("it waited for a lock that %s held"), culprit)
                        : _("it waited for a lock");
    case WEFT_JOB_INTERRUPT:
        return is_known ? weft_survey_say(survey, _("the interrupt %s had the CPU"), culprit)
                        : _("interrupts had the CPU");
    case WEFT_JOB_IO:
        return is_known ? weft_survey_say(survey, _("it waited for %s"), culprit) : _("it waited for input or output");
    case WEFT_JOB_OVERRUN:
        return _("the job before ran into it");
    case WEFT_JOB_LATE_TIMER:
        return _("it was woken late");
    case WEFT_JOB_PAGE_FAULT:
        return _("it took page faults");
    default:
        return _("it had more work to do");
    }
}

static void
report(WeftSurvey *survey, const WeftSuspect *suspect, const GArray *jobs, const Outliers *group)
{
    const WeftTaskJob *worst = group->worst;
    WeftJobBlame blame = group->blame;

    /* Without system calls, any wait passes for a lock's. */
    if (blame.cause == WEFT_JOB_LOCK && suspect->totals_ns[WEFT_STATE_SYSCALL] == 0)
        blame.cause = WEFT_JOB_IO;

    weft_survey_add(survey,
                    (WeftFinding){
                        .cost_ns = group->cost_ns,
                        .range = weft_task_job_get_response(worst),
                        .thread = suspect->id,
                        .advice = _(advice[blame.cause]),
                        .parties = {blame.culprit, blame.holder},
                        .context = weft_range_widen(weft_task_job_get_response(worst), 1),
                        .filter = g_strdup_printf("cause == \"%s\"", weft_job_cause_ids[group->blame.cause]),
                    },
                    _("%s, which runs every %s, took up to %s instead of %s in %s of its %s jobs: %s."),
                    weft_survey_say_thread(survey, suspect->id), weft_survey_say_time(survey, worst->period_ns),
                    weft_survey_say_time(survey, get_response(worst)),
                    weft_survey_say_time(survey, get_response(&g_array_index(jobs, WeftTaskJob, worst->typical))),
                    weft_survey_say_count(survey, group->count), weft_survey_say_count(survey, jobs->len),
                    say_reason(survey, &blame));
}

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    const GArray *jobs = weft_survey_get_jobs(survey, suspect);
    Outliers groups[WEFT_N_JOB_CAUSES] = {0};

    if (jobs->len < MIN_JOBS)
        return;
    sort_out(survey, suspect, jobs, groups);
    if (weft_survey_has_found(survey, &weft_priority_inversion_rule, suspect))
        groups[WEFT_JOB_INVERSION].count = 0;
    for (WeftJobCause cause = 0; cause < WEFT_N_JOB_CAUSES; cause++) {
        if (groups[cause].count > 0)
            report(survey, suspect, jobs, &groups[cause]);
    }
}

const WeftRule weft_periodic_outliers_rule = {
    "periodic-outliers", N_("Slow jobs"), "priorities", "jobs", "response_ns", .look_at_thread = look_at_thread,
};
