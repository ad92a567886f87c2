/* Two processes that wake each other so often that the messages cost more than the work. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

#define MIN_TRIPS 50
#define N_SAMPLES 32
#define MIN_SHARE 0.25
#define MIN_COST_NS (10 * WEFT_NS_PER_MS)

/* Trips that are further apart than this belong to different conversations. */
#define MAX_PAUSE_NS (50 * WEFT_NS_PER_MS)

#define MESSAGING (1u << WEFT_STATE_SYSCALL | 1u << WEFT_STATE_SOFTIRQ)
#define WORKING (1u << WEFT_STATE_USER | 1u << WEFT_STATE_RUNNING)

typedef struct {
    WeftOccurrences talks;
    WeftRange talk; /* the one under way */
    guint64 n_trips;
    gint64 overhead_ns;
} Tally;

/* Who answered; or WEFT_NO_THREAD. A writer that waits for room is part of a stream, and asks nothing. */
static WeftThreadId
find_answerer(const WeftSurvey *survey, const WeftSuspect *suspect, WeftInterval wait)
{
    if (weft_state_of(wait.value) != WEFT_THREAD_BLOCKED)
        return WEFT_NO_THREAD;

    const char *call = weft_suspect_get_call(suspect, wait);

    if (g_str_has_prefix(call, "write") || g_str_has_prefix(call, "send") || g_str_has_prefix(call, "wait"))
        return WEFT_NO_THREAD;
    return weft_survey_find_cause(survey, suspect, wait).thread;
}

/* The thread that ends a third of a sample of its waits, or WEFT_NO_THREAD. */
static WeftThreadId
find_partner(const WeftSurvey *survey, const WeftSuspect *suspect)
{
    const GArray *waits = weft_survey_get_waits(survey);
    WeftThreadId answerers[N_SAMPLES];

    for (guint i = 0; i < N_SAMPLES; i++) {
        guint place = (guint)((guint64)i * waits->len / N_SAMPLES), votes = 0;

        while (place + 1 < waits->len &&
               weft_interval_is_in(g_array_index(waits, WeftInterval, place), WEFT_STATES_RUNNABLE))
            place++;
        answerers[i] = find_answerer(survey, suspect, g_array_index(waits, WeftInterval, place));
        for (guint j = 0; j <= i && answerers[i] != WEFT_NO_THREAD; j++)
            votes += answerers[j] == answerers[i];
        if (votes > N_SAMPLES / 3)
            return answerers[i];
    }
    return WEFT_NO_THREAD;
}

/* What the partner did not spend on work or on waits of its own, from the question at @asked_ns to the end of @wait.
 * Negative if it was not waiting for the question, or that is not known. */
static gint64
measure_overhead(const WeftSurvey *survey, const WeftSuspect *suspect, const WeftSuspect *partner, gint64 asked_ns,
                 WeftRange wait)
{
    gint64 overhead_ns = weft_range_length(wait);
    gboolean was_asked = FALSE;
    WeftIntervalIter iter;

    if (!weft_surveyed_host_is_sure(suspect->host, wait) || !weft_surveyed_host_is_sure(partner->host, wait))
        return -1;
    weft_suspect_walk(partner, (WeftRange){asked_ns, wait.end_ns}, &iter);
    for (WeftInterval state; weft_interval_iter_next(&iter, &state);) {
        gboolean is_blocked = weft_interval_is_in(state, WEFT_STATES_BLOCKED);

        if (is_blocked && !was_asked)
            was_asked = find_answerer(survey, partner, state) == suspect->id;
        else if (weft_interval_is_in(state, WORKING) || (is_blocked && state.range.end_ns < wait.end_ns))
            overhead_ns -= weft_range_length(weft_range_intersect(state.range, wait));
    }
    return was_asked ? overhead_ns : -1;
}

static Tally
tally_trips(const WeftSurvey *survey, const WeftSuspect *suspect, const WeftSuspect *partner)
{
    const GArray *waits = weft_survey_get_waits(survey);
    gint64 woken_ns = suspect->life.start_ns;
    Tally self = {.talk = {G_MININT64, G_MININT64}};

    for (guint i = 0; i < waits->len; i++) {
        WeftInterval wait = g_array_index(waits, WeftInterval, i);
        const WeftInterval *next = i + 1 < waits->len ? &g_array_index(waits, WeftInterval, i + 1) : NULL;
        gint64 overhead_ns = find_answerer(survey, suspect, wait) == partner->id
                                 ? measure_overhead(survey, suspect, partner, woken_ns, wait.range)
                                 : -1;

        if (overhead_ns >= 0 && self.talk.end_ns >= woken_ns)
            overhead_ns += weft_suspect_sum_in(suspect, MESSAGING, (WeftRange){woken_ns, wait.range.start_ns});
        if (weft_interval_is_in(wait, WEFT_STATES_BLOCKED))
            woken_ns = wait.range.end_ns;
        if (overhead_ns < 0 || overhead_ns > MAX_PAUSE_NS)
            continue;
        if (next != NULL && next->range.start_ns == wait.range.end_ns) {
            overhead_ns += weft_range_length(next->range);
            wait.range.end_ns = next->range.end_ns;
        }
        if (self.n_trips++ == 0 || wait.range.start_ns - self.talk.end_ns > MAX_PAUSE_NS) {
            weft_occurrences_add(&self.talks, self.talk);
            self.talk.start_ns = wait.range.start_ns;
        }
        self.talk.end_ns = wait.range.end_ns;
        self.overhead_ns += overhead_ns;
    }
    weft_occurrences_add(&self.talks, self.talk);
    return self;
}

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    if (weft_survey_get_waits(survey)->len < MIN_TRIPS || suspect->is_of_kernel)
        return;

    WeftThreadId id = find_partner(survey, suspect);
    const WeftSuspect *partner = weft_survey_get_thread(survey, id);

    if (partner == NULL || partner->is_of_kernel ||
        weft_suspect_get_process(partner) == weft_suspect_get_process(suspect))
        return;

    Tally tally = tally_trips(survey, suspect, partner);
    WeftRange longest = tally.talks.longest;

    if (tally.n_trips < MIN_TRIPS || tally.overhead_ns < MIN_COST_NS ||
        (double)tally.overhead_ns < MIN_SHARE * (double)tally.talks.total_ns)
        return;

    /* Some dozens of trips can still be told apart. */
    gint64 shown_ns = tally.talks.total_ns / (gint64)tally.n_trips * 20;
    gint64 middle_ns = longest.start_ns + weft_range_length(longest) / 2;

    weft_survey_add(survey,
                    (WeftFinding){
                        .cost_ns = tally.overhead_ns,
                        .range = longest,
                        .thread = suspect->id,
                        .advice = _("Put several requests in one message, or send the next before the answer comes."),
                        .parties = {id},
                        .context = {middle_ns, middle_ns + shown_ns},
                        .filter = weft_survey_dup_pair_filter(survey, suspect, partner),
                        .filter_names_hosts = TRUE,
                    },
                    _("%s and %s made %s round trips in %s, of which %s (%s) went to passing the messages."),
                    weft_survey_say_thread(survey, suspect->id), weft_survey_say_thread(survey, id),
                    weft_survey_say_count(survey, tally.n_trips), weft_survey_say_time(survey, tally.talks.total_ns),
                    weft_survey_say_time(survey, tally.overhead_ns),
                    weft_survey_say_share(survey, tally.overhead_ns, tally.talks.total_ns));
}

const WeftRule weft_round_trips_rule = {
    "chatty-round-trips", N_("Chatty round trips"), "control-flow", "threads", .look_at_thread = look_at_thread,
};
