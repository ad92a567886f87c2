/* A command that spends much of its time in sleeps on its critical path. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

#define MIN_SLEEP_NS (10 * WEFT_NS_PER_MS)
#define MIN_TOTAL_NS (50 * WEFT_NS_PER_MS)
#define MIN_SHARE (1.0 / 3)
#define MAX_DEPTH 64
#define MAX_STATES_IN_CALL 16
#define UNTIL_TIME 1 /* TIMER_ABSTIME */

/* A thread that sleeps more often than this, or works this much for each sleep, is keeping a pace. */
#define MAX_OWN_SLEEPS 3
#define MIN_PACED_WORK 0.25

typedef struct {
    WeftOccurrences all;
    const WeftSuspect *sleeper; /* of the longest */
} Sleeps;

static gboolean
is_sleep_program(const WeftSuspect *suspect)
{
    return g_strv_contains((const char *[]){"sleep", "usleep", NULL}, weft_suspect_get_name(suspect));
}

/* One that sleeps until a given time keeps to a schedule. */
static gboolean
is_until_time(const WeftSurvey *survey, const WeftSuspect *suspect, WeftInterval wait)
{
    const WeftHistory *history = suspect->host->kernel->history;
    WeftInterval state = wait;
    gint64 flags;

    for (guint i = 0; i < MAX_STATES_IN_CALL && weft_state_of(state.value) != WEFT_STATE_USER; i++) {
        if (weft_state_of(state.value) == WEFT_STATE_SYSCALL &&
            weft_survey_read_field(survey, suspect, state.range.start_ns, "flags", &flags))
            return (flags & UNTIL_TIME) != 0;
        if (!weft_history_get_at(history, suspect->record->folder + WEFT_THREAD_STATE, state.range.start_ns - 1,
                                 &state))
            break;
    }
    return FALSE;
}

/* A watchdog sleeps to give another its time, and its next call sends that a signal. */
static gboolean
ends_in_signal(const WeftSurvey *survey, const WeftSuspect *suspect, WeftInterval wait)
{
    static const char *const calls[] = {"kill", "tkill", "tgkill", "pidfd_send_signal", NULL};
    gboolean has_returned = FALSE;
    WeftIntervalIter iter;
    WeftInterval state;
    gint64 signal;

    weft_suspect_walk(suspect, (WeftRange){wait.range.end_ns, suspect->life.end_ns}, &iter);
    for (guint i = 0; i < MAX_STATES_IN_CALL && weft_interval_iter_next(&iter, &state); i++) {
        has_returned |= weft_state_of(state.value) == WEFT_STATE_USER;

        /* Signal 0 only asks whether the other is still there. */
        if (has_returned && weft_state_of(state.value) == WEFT_STATE_SYSCALL)
            return g_strv_contains(calls, weft_suspect_get_call(suspect, state)) &&
                   !(weft_survey_read_field(survey, suspect, state.range.start_ns, "sig", &signal) && signal == 0);
    }
    return FALSE;
}

/* Some languages sleep in a select or a poll, so there the timer tells. Without system calls it could be any timeout.
 */
static gboolean
is_sleep(const WeftSurvey *survey, const WeftSuspect *suspect, WeftInterval wait)
{
    static const char *const timeouts[] = {"select", "_newselect", "pselect6", "poll", "ppoll", NULL};

    if (weft_state_of(wait.value) != WEFT_THREAD_BLOCKED || weft_range_length(wait.range) < MIN_SLEEP_NS)
        return FALSE;

    const char *call = weft_suspect_get_call(suspect, wait);
    gboolean is_meant = strstr(call, "nanosleep") != NULL || is_sleep_program(suspect);

    if (!is_meant && !g_strv_contains(timeouts, call))
        return FALSE;

    WeftPathState cause = weft_survey_find_cause(survey, suspect, wait).state;

    return (cause == WEFT_PATH_TIMER || (is_meant && cause != WEFT_PATH_RUNNING)) &&
           !is_until_time(survey, suspect, wait) && !ends_in_signal(survey, suspect, wait);
}

static void
add_sleep(Sleeps *self, const WeftSurvey *survey, const WeftSuspect *sleeper, WeftInterval wait)
{
    if (is_sleep(survey, sleeper, wait) &&
        weft_occurrences_add(&self->all, weft_range_intersect(wait.range, sleeper->life)))
        self->sleeper = sleeper;
}

/* Whether the critical path of @waiter runs through @other for most of @range. */
static gboolean
is_held_by(const WeftSurvey *survey, const WeftSuspect *waiter, const WeftSuspect *other, WeftRange range)
{
    gint64 held_ns = 0, free_ns = 0, half_ns = weft_range_length(range) / 2;

    weft_path_walk_start(survey->walk, waiter->id, range);
    for (WeftPathStep step; MAX(held_ns, free_ns) <= half_ns && weft_path_walk_next(survey->walk, &step);)
        *(step.thread == other->id ? &held_ns : &free_ns) += weft_range_length(step.range);
    return held_ns > half_ns;
}

/* Its own, and those of the sleep programs that it ran. */
static Sleeps
find_sleeps(const WeftSurvey *survey, const WeftSuspect *suspect)
{
    const GArray *waits = weft_survey_get_waits(survey);
    const WeftSuspect *threads = suspect->host->threads;
    WeftIntervalIter iter;
    Sleeps self = {0};

    for (guint i = 0; i < waits->len && self.all.count <= MAX_OWN_SLEEPS; i++)
        add_sleep(&self, survey, suspect, g_array_index(waits, WeftInterval, i));
    if (self.all.count > MAX_OWN_SLEEPS ||
        (self.all.count > 1 &&
         (double)weft_suspect_sum(suspect, WEFT_STATES_ON_CPU) >= MIN_PACED_WORK * (double)self.all.total_ns))
        self = (Sleeps){0};
    for (WeftThreadNumber number = suspect->first_child; number != WEFT_NOBODY; number = threads[number].next_sibling) {
        const WeftSuspect *child = &threads[number];
        Sleeps more = self;

        if (!is_sleep_program(child))
            continue;
        weft_suspect_walk(child, child->life, &iter);
        for (WeftInterval state; weft_interval_iter_next(&iter, &state);)
            add_sleep(&more, survey, child, state);
        if (more.all.count > self.all.count && is_held_by(survey, suspect, child, child->life))
            self = more;
    }
    return self;
}

static gint64
sum_family_work(const WeftSuspect *suspect, WeftRange range, guint depth) /* NOLINT(misc-no-recursion) */
{
    const WeftSuspect *threads = suspect->host->threads;
    gint64 work_ns = weft_suspect_sum_in(suspect, WEFT_STATES_ON_CPU, range);

    for (WeftThreadNumber child = suspect->first_child; child != WEFT_NOBODY && depth < MAX_DEPTH;
         child = threads[child].next_sibling)
        work_ns += sum_family_work(&threads[child], range, depth + 1);
    return work_ns;
}

/* The outermost process that waited for the sleeps, and that they dominate; or NULL. */
static const WeftSuspect *
find_command(WeftSurvey *survey, const WeftSuspect *suspect, const Sleeps *sleeps)
{
    const WeftSuspect *command = NULL, *process = weft_suspect_get_process(suspect);

    for (guint depth = 0; depth < MAX_DEPTH && process->has_exited && !process->is_of_tracer &&
                          (double)sleeps->all.total_ns >= MIN_SHARE * (double)weft_range_length(process->life) &&
                          is_held_by(survey, process, sleeps->sleeper, sleeps->all.longest);
         depth++) {
        command = process;
        process = weft_suspect_get_process(&suspect->host->threads[process->record->parent]);
    }
    return command;
}

/* A program in the background may sleep as long as it likes. */
static gboolean
is_awaited(const WeftSurvey *survey, const WeftSuspect *suspect, const Sleeps *sleeps)
{
    const WeftSuspect *parent = &suspect->host->threads[weft_suspect_get_process(suspect)->record->parent];

    return weft_range_is_empty(parent->life) || is_held_by(survey, parent, suspect, sleeps->all.longest);
}

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    if (!weft_suspect_get_process(suspect)->has_exited || suspect->is_of_kernel || is_sleep_program(suspect) ||
        weft_suspect_sum(suspect, WEFT_STATES_BLOCKED) < MIN_TOTAL_NS)
        return;

    Sleeps sleeps = find_sleeps(survey, suspect);
    WeftRange longest = sleeps.all.longest;
    const WeftSuspect *command = sleeps.all.total_ns >= MIN_TOTAL_NS ? find_command(survey, suspect, &sleeps) : NULL;

    /* A sleep that only times the work of others wastes nothing. */
    if (command == NULL || (sleeps.sleeper == suspect && !is_awaited(survey, suspect, &sleeps)) ||
        sum_family_work(command, longest, 0) > weft_range_length(longest) / 2)
        return;
    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = sleeps.all.total_ns,
            .range = longest,
            .thread = sleeps.sleeper->id,
            .advice = _("Wait for the thing itself, such as a file, a socket or a notification, or shorten the sleep."),
            .parties = {command->id, suspect->id},
            .subject = command->id,
            .context = command->life,
        },
        /* Translators: the fifth is such as "a fixed sleep", and the last is ", in sleep (42)" or nothing. */
        _("%s spent %s of its %s (%s) waiting out %s%s."), weft_survey_say_thread(survey, command->id),
        weft_survey_say_time(survey, sleeps.all.total_ns),
        weft_survey_say_time(survey, weft_range_length(command->life)),
        weft_survey_say_share(survey, sleeps.all.total_ns, weft_range_length(command->life)),
        sleeps.all.count == 1
            ? _("a fixed sleep")
            : weft_survey_say(survey, _("%s fixed sleeps"), weft_survey_say_count(survey, sleeps.all.count)),
        sleeps.sleeper == command
            ? ""
            : weft_survey_say(survey, ngettext(", in %s", ", the longest in %s", sleeps.all.count),
                              weft_survey_say_thread(survey, sleeps.sleeper->id)));
}

const WeftRule weft_fixed_sleep_rule = {
    "fixed-sleep", N_("Fixed sleep"), "critical-path", "critical-path-summary", .look_at_thread = look_at_thread,
};
