/* A process that waits long for its writes to reach a disk. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

/* Of its life. One call that is notable by itself counts regardless. */
#define MIN_SHARE 0.1

typedef struct {
    WeftOccurrences calls;
    const WeftSuspect *caller; /* of the longest */
    const char *call;
} Syncs;

static const char *const sync_calls[] = {"fsync", "fdatasync", "sync", "syncfs", "msync", "sync_file_range", NULL};

/* Few threads do, and this is far quicker than following all their calls. */
static gboolean
blocks_in_sync(const WeftSuspect *suspect)
{
    WeftIntervalIter iter;

    weft_suspect_walk(suspect, suspect->life, &iter);
    for (WeftInterval wait; weft_interval_iter_read(&iter, 1u << WEFT_THREAD_UNINTERRUPTIBLE, &wait, 1) > 0;) {
        if (g_strv_contains(sync_calls, weft_suspect_get_call(suspect, wait)))
            return TRUE;
    }
    return FALSE;
}

static void
add_call(Syncs *self, const WeftSuspect *suspect, guint32 name, WeftRange range)
{
    const char *call = weft_strings_get(suspect->host->kernel->strings, name);

    if (g_strv_contains(sync_calls, call) &&
        weft_occurrences_add(&self->calls, weft_range_intersect(range, suspect->life))) {
        self->caller = suspect;
        self->call = call;
    }
}

/* Only those that block count. */
static void
add_thread(Syncs *self, const WeftSuspect *suspect)
{
    WeftIntervalIter iter;
    gint64 entered_ns = 0;
    guint32 call = 0;
    gboolean has_blocked = FALSE;

    weft_suspect_walk(suspect, suspect->life, &iter);
    for (WeftInterval state; weft_interval_iter_next(&iter, &state);) {
        guint32 next = weft_interval_is_in(state, WEFT_STATES_UNCERTAIN) ? 0 : weft_interval_get_call(state, call);

        if (next != call) {
            if (has_blocked)
                add_call(self, suspect, call, (WeftRange){entered_ns, state.range.start_ns});
            call = next;
            entered_ns = state.range.start_ns;
            has_blocked = FALSE;
        }
        has_blocked |= weft_state_of(state.value) == WEFT_THREAD_UNINTERRUPTIBLE;
    }
    if (has_blocked)
        add_call(self, suspect, call, (WeftRange){entered_ns, suspect->life.end_ns});
}

static void
report(WeftSurvey *survey, const WeftSuspect *process, const Syncs *syncs)
{
    WeftRange longest = syncs->calls.longest;

    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = syncs->calls.total_ns,
            .range = longest,
            .thread = syncs->caller->id,
            .advice = _("Sync less often or in the background, and see in the disk’s requests what made it slow."),
            .context = weft_range_widen(longest, 0.25),
            .filter = g_strdup_printf("tid == %d && name == %s", syncs->caller->record->tid, syncs->call),
        },
        ngettext("%1$s waited %2$s in one call of %3$s.",
                 "%1$s waited %2$s in all in %4$s calls of %3$s, the longest of which took %5$s.", syncs->calls.count),
        weft_survey_say_thread(survey, syncs->calls.count == 1 ? syncs->caller->id : process->id),
        weft_survey_say_time(survey, syncs->calls.total_ns), syncs->call,
        weft_survey_say_count(survey, syncs->calls.count), weft_survey_say_time(survey, weft_range_length(longest)));
}

static void
look_at_host(WeftSurvey *survey, const WeftSurveyedHost *host)
{
    WeftThreadNumber end = host->kernel->end_thread;
    g_autofree Syncs *by_process = g_new0(Syncs, end);

    for (const WeftSuspect *thread = host->threads + 1; thread < host->threads + end; thread++) {
        if (!thread->is_of_tracer && !thread->is_of_kernel &&
            thread->totals_ns[WEFT_THREAD_UNINTERRUPTIBLE] >= WEFT_NS_PER_MS && blocks_in_sync(thread))
            add_thread(&by_process[weft_suspect_get_process(thread)->number], thread);
    }
    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < end; number++) {
        const WeftOccurrences *calls = &by_process[number].calls;

        if (weft_range_length(calls->longest) >= WEFT_NOTABLE_NS ||
            (calls->total_ns >= WEFT_NOTABLE_NS &&
             (double)calls->total_ns >= MIN_SHARE * (double)weft_range_length(host->threads[number].life)))
            report(survey, &host->threads[number], &by_process[number]);
    }
}

const WeftRule weft_slow_sync_rule = {
    "slow-sync", N_("Slow sync"), "critical-path", "syscalls", "duration_ns", .look_at_host = look_at_host,
};
