/* A mutex that threads spend much of their time waiting for. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "segments/segment-outputs.h"
#include "waits/futex-tally.h"

#include <glib/gi18n.h>

/* Of the time that its waiters ran. A single wait that is notable by itself counts regardless. */
#define MIN_SHARE 0.05

/* A futex does not tell who has the lock, and whoever wakes a waiter may only have had it last. So this is the thread
 * of its process that has the longest stretch of the wait's critical path; or NULL. */
static const WeftSuspect *
find_holder(const WeftSurvey *survey, const WeftSuspect *waiter, WeftRange wait)
{
    const WeftSuspect *holder = NULL, *last = NULL;
    WeftOccurrences stretches = {0};

    weft_path_walk_start(survey->walk, waiter->id, wait);
    for (WeftPathStep step; weft_path_walk_next(survey->walk, &step);) {
        const WeftSuspect *other = weft_survey_get_thread(survey, step.thread);

        if (other == NULL || other == waiter || weft_suspect_get_process(other) != weft_suspect_get_process(waiter))
            continue;
        wait = (WeftRange){other == last ? wait.start_ns : step.range.start_ns, step.range.end_ns};
        last = other;
        if (weft_occurrences_add(&stretches, wait))
            holder = other;
    }
    return holder;
}

static void
look_at_futex(WeftSurvey *survey, const WeftSurveyedHost *host, const WeftFutex *futex)
{
    const WeftLockWait *worst = &futex->longest;
    const WeftSuspect *waiter = weft_surveyed_host_find(host, worst->tid, worst->range.start_ns);
    gint64 running_ns = 0;

    if (waiter == NULL || waiter->is_of_tracer)
        return;

    const WeftSuspect *holder =
        weft_surveyed_host_is_sure(host, worst->range) ? find_holder(survey, waiter, worst->range) : NULL;

    gboolean is_holder_known = holder != NULL;

    if (!is_holder_known)
        holder = weft_surveyed_host_find(host, worst->waker_tid, worst->range.end_ns);

    WeftFinding finding = {
        .cost_ns = futex->total_ns,
        .range = worst->range,
        .thread = waiter->id,
        .advice = _("Do less while holding the lock, or split it so that the threads need different ones."),
        .parties = {holder != NULL ? holder->id : WEFT_NO_THREAD},
        .context = weft_range_widen(worst->range, 1),
    };

    for (guint i = 0; i < futex->waiters->len; i++) {
        const WeftSuspect *other =
            weft_surveyed_host_find(host, g_array_index(futex->waiters, WeftFutexParty, i).tid, worst->range.start_ns);

        running_ns += other != NULL ? weft_suspect_sum(other, WEFT_STATES_ON_CPU) : 0;
        if (other != NULL && i + 1 < WEFT_MAX_FINDING_PARTIES)
            finding.parties[i + 1] = other->id;
    }
    if ((double)futex->total_ns < MIN_SHARE * (double)running_ns && weft_range_length(worst->range) < WEFT_NOTABLE_NS)
        return;
    finding.filter = g_strdup_printf("pid == %d", worst->pid);

    const char *blame = weft_survey_say(survey, is_holder_known ? _("mostly for %s") : _("until %s woke it"),
                                        weft_survey_say_thread(survey, finding.parties[0]));

    weft_survey_add(survey, finding,
                    /* Translators: the fourth is "mostly for bash (42)" or "until bash (42) woke it". */
                    ngettext("%1$s waited %2$s for the mutex at %3$s, %4$s.",
                             "Threads waited %6$s in all, %5$s times, for the mutex at %3$s; at worst %1$s waited "
                             "%2$s, %4$s.",
                             futex->n_waits),
                    weft_survey_say_thread(survey, waiter->id),
                    weft_survey_say_time(survey, weft_range_length(worst->range)), worst->address, blame,
                    weft_survey_say_count(survey, futex->n_waits), weft_survey_say_time(survey, futex->total_ns));
}

static void
look(WeftSurvey *survey)
{
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(&weft_lock_waits_output, survey->experiment);
    g_autoptr(GPtrArray) futexes = weft_futex_tally_take(set, survey->range, survey->cancellable);

    for (guint i = 0; i < futexes->len; i++) {
        const WeftFutex *futex = futexes->pdata[i];
        const WeftSurveyedHost *host =
            futex->is_mutex && futex->total_ns >= WEFT_NOTABLE_NS
                ? weft_survey_find_host(survey, weft_lock_wait_get_host(&futex->longest, set))
                : NULL;

        if (host != NULL &&
            weft_surveyed_host_is_notable(host, futex->total_ns, weft_range_length(futex->longest.range)))
            look_at_futex(survey, host, futex);
    }
}

const WeftRule weft_lock_contention_rule = {
    "lock-contention", N_("Lock contention"), "lock-contention", "lock-contention", .look = look,
};
