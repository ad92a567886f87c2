/* Each sleep that a thread asked for, and how late it ended. */
#include "latency.h"
#include "timer-replay.h"

#include <glib/gi18n.h>

enum {
    TID,
    CALL,
    REQUESTED,
    LATE,
    RESULT,
    INCOMPLETE,
    N_FIELDS
};

static const WeftTableColumn fields[N_FIELDS] = {
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [CALL] = {"call", N_("Call"), WEFT_COLUMN_TEXT},
    [REQUESTED] = {"requested_ns", N_("Asked for"), WEFT_COLUMN_DURATION},
    [LATE] = {"late_ns", N_("Late by"), WEFT_COLUMN_DURATION},
    [RESULT] = {"ret", N_("Result"), WEFT_COLUMN_ID},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

typedef struct {
    WeftReplayThread base;
    WeftCallEdge last_edge;
    guint32 call; /* in which it sleeps, or 0 */
    gint64 entered_ns;
    gint64 due_ns; /* of the timer that woke it since; or WEFT_ARG_ABSENT */
} Thread;

static void
end_sleep(WeftReplay *replay, Thread *thread, gint64 end_ns, gint64 result, gboolean is_incomplete)
{
    WeftRange range = {thread->entered_ns, end_ns};

    /* A sleep that fails was woken by a signal, which may have come from another timer. */
    gboolean has_due =
        thread->due_ns != WEFT_ARG_ABSENT && !is_incomplete && (result == 0 || result == WEFT_ARG_ABSENT);
    gint64 due_ns = MAX(thread->due_ns, range.start_ns);
    WeftDatum values[N_FIELDS] = {
        [TID] = weft_datum_int(thread->base.tid),
        [CALL] = weft_datum_string(thread->call),
        [REQUESTED] = has_due ? weft_datum_long(due_ns - range.start_ns) : weft_datum_null(),
        [LATE] = has_due ? weft_datum_long(end_ns - due_ns) : weft_datum_null(),
        [RESULT] = weft_datum_of_arg(result),
        [INCOMPLETE] = weft_datum_int(is_incomplete || weft_replay_thread_has_loss(replay, &thread->base, range)),
    };

    weft_replay_add_segment(replay, range, weft_replay_name_thread(replay, &thread->base, range.start_ns), values);
    thread->call = 0;
}

static void
give_up_sleep(WeftReplay *replay, WeftReplayThread *thread, gint64 end_ns)
{
    if (((Thread *)thread)->call != 0)
        end_sleep(replay, (Thread *)thread, end_ns, WEFT_ARG_ABSENT, TRUE);
}

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);

    if (thread == NULL || weft_replay_event_is_twin(event, &thread->last_edge))
        return;
    give_up_sleep(replay, &thread->base, event->time_ns);
    thread->call = event->subject;
    thread->entered_ns = event->time_ns;
    thread->due_ns = WEFT_ARG_ABSENT;
}

/* Old tracers do not name the call that returns, so this is handed every exit. */
static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);

    if (thread != NULL)
        thread->last_edge = (WeftCallEdge){0};
    if (thread != NULL && thread->call != 0)
        end_sleep(replay, thread, event->time_ns, weft_replay_event_get_result(event),
                  event->subject != 0 && event->subject != thread->call);
}

static void
handle_expiry(G_GNUC_UNUSED WeftReplay *replay, const WeftExpiry *expiry, WeftReplayThread *woken)
{
    if (woken != NULL)
        ((Thread *)woken)->due_ns = expiry->due_ns;
}

static void
init(WeftReplay *replay)
{
    weft_timer_replay_init(replay);
    ((WeftTimerReplay *)replay)->on_expiry = handle_expiry;
}

static const char *const calls[] = {"nanosleep", "clock_nanosleep", "clock_nanosleep_time64", NULL};

static const WeftReplayRule rules[] = {
    {handle_entry, WEFT_KERNEL_SYSCALL_ENTRY, calls, .is_needed = TRUE},
    {handle_exit, WEFT_KERNEL_SYSCALL_EXIT, .is_needed = TRUE},
    WEFT_TIMER_RULES(FALSE),
};

static const WeftReplayClass class = {rules,
                                      G_N_ELEMENTS(rules),
                                      sizeof(WeftTimerReplay),
                                      sizeof(Thread),
                                      init,
                                      weft_timer_replay_clear,
                                      .end_trace = weft_timer_replay_end_trace,
                                      .end_thread = give_up_sleep};

static const WeftSegmentLayout layout = {fields, N_FIELDS};

const WeftAnalysis weft_sleep_analysis = {
    .id = "sleeps",
    .version = 3,
    .segments = &layout,
    .missing = N_("It needs calls of nanosleep or clock_nanosleep."),
    .events = {.kernel = "timer_hrtimer_start", .syscalls = "nanosleep,clock_nanosleep"},
    WEFT_REPLAY_ANALYSIS(&class),
};

const WeftOutput weft_sleeps_output = {
    .id = "sleeps",
    .title = N_("Sleeps"),
    .description = N_("Each sleep that a thread asked for, and how late it ended"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_sleep_analysis),
};
