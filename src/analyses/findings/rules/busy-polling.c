/* A thread that asks again and again, without sleeping, for something that is not there. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

#define MIN_CALLS 50

/* With more than this between two calls, it is working and only looks up now and then. */
#define MAX_GAP_NS (100 * WEFT_NS_PER_US)

/* The states do not hold results, so those of every so many calls are read from the events, up to a limit. */
#define CHECK_EVERY 16
#define N_CHECKS 3
#define MAX_TRUSTED 64
#define ALWAYS_CHECKED_CALLS 2000

#define TRY_AGAIN (-11)
#define TIMED_OUT (-110)

typedef enum {
    CALL_OTHER,
    CALL_CLOCK,
    CALL_POLL, /* it returns 0 for nothing */
    CALL_TAKE, /* it fails with EAGAIN */
} CallKind;

/* Calls in a row that all may have been in vain. */
typedef struct {
    WeftRange range;
    guint64 n_calls;
    gint64 running_ns;
    gint64 working_ns; /* of that, between the calls */
    WeftInterval checks[N_CHECKS];
} Streak;

typedef struct {
    WeftSurvey *survey;
    const WeftSuspect *suspect;
    GArray *kinds; /* a byte by the number of a call's name: one more than its CallKind, or 0 */

    Streak streak;
    WeftInterval last;             /* of the call that it is in; else its value is 0 */
    gint64 calling_ns, working_ns; /* since the last call of the streak */
    guint n_fruitful, n_trusted;

    /* Of the streaks that were in vain. */
    WeftOccurrences streaks;
    guint64 n_calls;
    gint64 running_ns;
    const char *call; /* of the longest */
} Watch;

static CallKind
classify(const char *call)
{
    static const char *const clocks[] = {"clock_gettime", "gettimeofday", "getrusage", "times", "time", NULL};
    static const char *const polls[] = {"sched_yield", "poll",         "ppoll",       "select",
                                        "pselect6",    "epoll_wait",   "epoll_pwait", "epoll_pwait2",
                                        "wait4",       "io_getevents", NULL};
    static const char *const takes[] = {"read",     "readv",  "recv",    "recvfrom",        "recvmsg",
                                        "recvmmsg", "accept", "accept4", "write",           "sendto",
                                        "sendmsg",  "futex",  "flock",   "mq_timedreceive", NULL};

    return g_strv_contains(takes, call)    ? CALL_TAKE
           : g_strv_contains(polls, call)  ? CALL_POLL
           : g_strv_contains(clocks, call) ? CALL_CLOCK
                                           : CALL_OTHER;
}

static inline CallKind
get_kind(Watch *self, WeftInterval state)
{
    guint name = (guint)weft_detail_of(state.value);

    if (G_UNLIKELY(self->kinds->len <= name))
        g_array_set_size(self->kinds, name + 1);
    if (self->kinds->data[name] == 0)
        self->kinds->data[name] = (char)(classify(weft_suspect_get_call(self->suspect, state)) + 1);
    return (CallKind)(self->kinds->data[name] - 1);
}

/* Of the call that is under way in @state. */
static gboolean
is_in_vain(Watch *self, WeftInterval state)
{
    gint64 result;

    if (!weft_survey_read_field(self->survey, self->suspect, state.range.end_ns, "ret", &result))
        return FALSE;
    return get_kind(self, state) == CALL_POLL ? result == 0
                                              : (gint32)result == TRY_AGAIN || (gint32)result == TIMED_OUT;
}

/* Reading events is slow, and a thread that streams data has many streaks. So each that proves fruitful makes the
 * next few, if they are short, pass for that too. */
static gboolean
check_streak(Watch *self)
{
    if (self->n_trusted > 0 && self->streak.n_calls < ALWAYS_CHECKED_CALLS) {
        self->n_trusted--;
        return FALSE;
    }
    for (guint i = 0; i < N_CHECKS; i++) {
        if (!is_in_vain(self, self->streak.checks[i])) {
            self->n_trusted = MIN(self->n_fruitful, MAX_TRUSTED);
            self->n_fruitful++;
            return FALSE;
        }
    }
    self->n_trusted = self->n_fruitful = 0;
    return TRUE;
}

static void
end_streak(Watch *self)
{
    Streak *streak = &self->streak;

    if (streak->n_calls >= MIN_CALLS && streak->working_ns / (gint64)streak->n_calls <= MAX_GAP_NS &&
        check_streak(self)) {
        self->n_calls += streak->n_calls;
        self->running_ns += streak->running_ns;
        if (weft_occurrences_add(&self->streaks, streak->range))
            self->call = weft_suspect_get_call(self->suspect, streak->checks[0]);
    }
    streak->n_calls = 0;
}

/* @last is the state in which the call returned. */
static void
add_call(Streak *self, WeftInterval last, gint64 calling_ns, gint64 working_ns)
{
    if (self->n_calls++ == 0) {
        self->range.start_ns = last.range.start_ns;
        self->running_ns = self->working_ns = calling_ns = working_ns = 0;
    }
    self->range.end_ns = last.range.end_ns;
    self->running_ns += calling_ns + working_ns;
    self->working_ns += working_ns;
    if (self->n_calls % CHECK_EVERY == 0)
        self->checks[(self->n_calls / CHECK_EVERY - 1) % N_CHECKS] = last;
}

static void
add_state(Watch *self, WeftInterval state)
{
    guint mode = weft_state_of(state.value);

    if (mode == WEFT_STATE_SYSCALL) {
        self->last = state;
        self->calling_ns += weft_range_length(state.range);
    } else if (mode == WEFT_STATE_USER) {
        CallKind kind = self->last.value != 0 ? get_kind(self, self->last) : CALL_CLOCK;

        if (kind == CALL_OTHER)
            end_streak(self);
        else if (kind != CALL_CLOCK)
            add_call(&self->streak, self->last, self->calling_ns, self->working_ns);
        if (kind != CALL_CLOCK)
            self->calling_ns = self->working_ns = 0;
        self->last.value = 0;
        self->working_ns += weft_range_length(state.range);
    } else {
        end_streak(self);
    }
}

static void
watch(Watch *self)
{
    WeftInterval batch[WEFT_SURVEY_BATCH];
    WeftIntervalIter iter;

    weft_suspect_walk(self->suspect, self->suspect->life, &iter);
    for (guint count; (count = weft_interval_iter_read(&iter, ~WEFT_STATES_HELD_UP, batch, G_N_ELEMENTS(batch))) > 0;) {
        for (guint i = 0; i < count; i++)
            add_state(self, batch[i]);
    }
    end_streak(self);
}

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    gint64 running_ns = weft_suspect_sum(suspect, WEFT_STATES_ON_CPU);

    if (running_ns < WEFT_NOTABLE_NS || suspect->totals_ns[WEFT_STATE_SYSCALL] == 0)
        return;

    g_autoptr(GArray) kinds = g_array_new(FALSE, TRUE, 1);
    Watch self = {survey, suspect, kinds};

    watch(&self);
    if (self.running_ns < WEFT_NOTABLE_NS || self.running_ns < running_ns / 10)
        return;
    weft_survey_add(survey,
                    (WeftFinding){
                        .cost_ns = self.running_ns,
                        .range = self.streaks.longest,
                        .thread = suspect->id,
                        .advice = _("Block until there is something to do: a blocking call, or poll with a timeout."),
                        .context = weft_range_widen(self.streaks.longest, 0.25),
                        .filter = g_strdup_printf("tid == %d", suspect->record->tid),
                    },
                    _("%s burned %s, %s of its CPU time, on %s calls such as %s that found nothing to do."),
                    weft_survey_say_thread(survey, suspect->id), weft_survey_say_time(survey, self.running_ns),
                    weft_survey_say_share(survey, self.running_ns, running_ns),
                    weft_survey_say_count(survey, self.n_calls), weft_survey_say(survey, "%s", self.call));
}

const WeftRule weft_busy_polling_rule = {
    "busy-polling", N_("Busy polling"), "control-flow", "syscalls-stats", "count", .look_at_thread = look_at_thread,
};
