/* How late timers are, from when they were due to their callbacks and on to their threads; and how late sleeps end. */
#include "latency.h"
#include "syscall-twins.h"
#include "timer-tracker.h"

#include <glib/gi18n.h>

enum {
    TID,
    CPU,
    HANDLER,
    THREAD,
    SLACK,
    FUNCTION,
    INCOMPLETE,
    N_FIELDS
};
enum {
    SLEEP_TID,
    SLEEP_CALL,
    SLEEP_REQUESTED,
    SLEEP_LATE,
    SLEEP_RESULT,
    SLEEP_INCOMPLETE,
    N_SLEEP_FIELDS
};

static const WeftTableColumn fields[N_FIELDS] = {
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [CPU] = {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    [HANDLER] = {"handler_ns", N_("To the handler"), WEFT_COLUMN_DURATION},
    [THREAD] = {"thread_ns", N_("On to the thread"), WEFT_COLUMN_DURATION},
    [SLACK] = {"slack_ns", N_("Slack"), WEFT_COLUMN_DURATION},
    [FUNCTION] = {"function", N_("Function"), WEFT_COLUMN_TEXT},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

static const WeftTableColumn sleep_fields[N_SLEEP_FIELDS] = {
    [SLEEP_TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [SLEEP_CALL] = {"call", N_("Call"), WEFT_COLUMN_TEXT},
    [SLEEP_REQUESTED] = {"requested_ns", N_("Asked for"), WEFT_COLUMN_DURATION},
    [SLEEP_LATE] = {"late_ns", N_("Late by"), WEFT_COLUMN_DURATION},
    [SLEEP_RESULT] = {"ret", N_("Result"), WEFT_COLUMN_ID},
    [SLEEP_INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

typedef struct {
    WeftReplayThread base;
    gboolean is_woken; /* by that timer */
    WeftExpiry expiry;
    WeftCallEdge last_edge;
    gint64 entered_ns;
    guint32 call; /* in which it sleeps, or 0 */
} Thread;

typedef struct {
    WeftReplay base;
    WeftTimerTracker *timers;
    guint32 kernel_name;
} Pass;

static void
handle_start(WeftReplay *replay, const WeftReplayEvent *event)
{
    weft_timer_tracker_start(((Pass *)replay)->timers, event);
}

static void
handle_expiry(WeftReplay *replay, const WeftReplayEvent *event)
{
    weft_timer_tracker_expire(((Pass *)replay)->timers, replay, event);
}

/* @thread, which the timer woke, may be NULL. */
static void
add_timer(WeftReplay *replay, const WeftExpiry *expiry, Thread *thread, gint64 end_ns, gboolean has_end)
{
    gboolean has_start = expiry->due_ns != WEFT_ARG_ABSENT;
    WeftRange range = {has_start ? expiry->due_ns : expiry->handled_ns, end_ns};
    WeftDatum values[N_FIELDS] = {
        [TID] = thread != NULL ? weft_datum_int(thread->base.tid) : weft_datum_null(),
        [CPU] = weft_datum_long(expiry->cpu),
        [HANDLER] = has_start ? weft_datum_long(expiry->handled_ns - expiry->due_ns) : weft_datum_null(),
        [THREAD] = thread != NULL && has_end ? weft_datum_long(end_ns - expiry->handled_ns) : weft_datum_null(),
        [SLACK] = weft_datum_of_arg(expiry->slack_ns),
        [FUNCTION] = expiry->function != 0 ? weft_datum_string(expiry->function) : weft_datum_null(),
        [INCOMPLETE] = weft_datum_int(!has_start || !has_end || weft_replay_cpu_has_loss(replay, expiry->cpu, range) ||
                                      (thread != NULL && weft_replay_thread_has_loss(replay, &thread->base, range))),
    };

    weft_replay_add_segment(replay, range,
                            thread != NULL ? weft_replay_name_thread(replay, &thread->base, end_ns)
                                           : ((Pass *)replay)->kernel_name,
                            values);
    if (thread != NULL)
        thread->is_woken = FALSE;
}

/* A callback that wakes several threads is taken for the first one's. A thread that is woken twice on one stay on its
 * CPU had not slept the first time. */
static void
handle_wake(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftExpiry *expiry = weft_timer_tracker_get_running(((Pass *)replay)->timers, event->cpu);
    Thread *thread =
        expiry != NULL && !expiry->has_woken
            ? (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns)
            : NULL;

    if (thread == NULL)
        return;
    if (thread->is_woken && replay->base.analysis == &weft_timer_latency_analysis)
        add_timer(replay, &thread->expiry, thread, thread->expiry.handled_ns, TRUE);
    expiry->has_woken = thread->is_woken = TRUE;
    thread->expiry = *expiry;
}

static void
handle_return(WeftReplay *replay, const WeftReplayEvent *event)
{
    const WeftExpiry *expiry = weft_timer_tracker_finish(((Pass *)replay)->timers, event->cpu);

    if (expiry != NULL && !expiry->has_woken && replay->base.analysis == &weft_timer_latency_analysis)
        add_timer(replay, expiry, NULL, expiry->handled_ns, TRUE);
}

/* A thread that leaves its CPU after its timer woke it had not yet slept, so it had nothing to wait for. */
static void
handle_switch(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *prev = (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);
    Thread *next =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_OTHER_TID), event->time_ns);

    if (prev != NULL && prev->is_woken)
        add_timer(replay, &prev->expiry, prev, prev->expiry.handled_ns, TRUE);
    if (next != NULL && next->is_woken)
        add_timer(replay, &next->expiry, next, event->time_ns, TRUE);
}

static void
end_woken_thread(WeftReplay *replay, WeftReplayThread *base, gint64 end_ns)
{
    Thread *thread = (Thread *)base;

    if (thread->is_woken)
        add_timer(replay, &thread->expiry, thread, end_ns, FALSE);
}

static void
end_sleep(WeftReplay *replay, Thread *thread, gint64 end_ns, gint64 result, gboolean is_incomplete)
{
    WeftRange range = {thread->entered_ns, end_ns};
    gboolean has_due = thread->is_woken && thread->expiry.due_ns != WEFT_ARG_ABSENT && !is_incomplete;
    gint64 due_ns = MAX(thread->expiry.due_ns, range.start_ns);
    WeftDatum values[N_SLEEP_FIELDS] = {
        [SLEEP_TID] = weft_datum_int(thread->base.tid),
        [SLEEP_CALL] = weft_datum_string(thread->call),
        [SLEEP_REQUESTED] = has_due ? weft_datum_long(due_ns - range.start_ns) : weft_datum_null(),
        [SLEEP_LATE] = has_due ? weft_datum_long(end_ns - due_ns) : weft_datum_null(),
        [SLEEP_RESULT] = weft_datum_of_arg(result),
        [SLEEP_INCOMPLETE] = weft_datum_int(is_incomplete || weft_replay_thread_has_loss(replay, &thread->base, range)),
    };

    weft_replay_add_segment(replay, range, weft_replay_name_thread(replay, &thread->base, range.start_ns), values);
    thread->call = 0;
}

static void
end_sleeping_thread(WeftReplay *replay, WeftReplayThread *thread, gint64 end_ns)
{
    if (((Thread *)thread)->call != 0)
        end_sleep(replay, (Thread *)thread, end_ns, WEFT_ARG_ABSENT, TRUE);
}

static void
handle_sleep(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);

    if (thread == NULL ||
        weft_call_edge_is_twin(&thread->last_edge, event->meaning, weft_replay_event_get(event, WEFT_ARG_RAW_NUMBER)))
        return;
    end_sleeping_thread(replay, &thread->base, event->time_ns);
    thread->call = event->subject;
    thread->entered_ns = event->time_ns;
    thread->is_woken = FALSE;
}

/* Old tracers do not name the call that returns, so this is handed every exit. */
static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(replay, event);

    if (thread != NULL)
        thread->last_edge = (WeftCallEdge){0};
    if (thread != NULL && thread->call != 0)
        end_sleep(replay, thread, event->time_ns, weft_replay_event_get(event, WEFT_ARG_RESULT),
                  event->subject != 0 && event->subject != thread->call);
}

static void
init(WeftReplay *replay)
{
    ((Pass *)replay)->timers = weft_timer_tracker_new();
    ((Pass *)replay)->kernel_name = weft_replay_intern(replay, "(no thread)");
}

static void
clear(WeftReplay *replay)
{
    weft_timer_tracker_free(((Pass *)replay)->timers);
}

static void
end_trace(WeftReplay *replay, G_GNUC_UNUSED gint64 end_ns)
{
    weft_timer_tracker_forget(((Pass *)replay)->timers);
}

static const WeftReplayRule rules[] = {
    {handle_start, WEFT_TIMER_START, .is_needed = TRUE},
    {handle_expiry, WEFT_TIMER_EXPIRY, .is_needed = TRUE},
    {handle_return, WEFT_KERNEL_TIMER_EXIT, .is_needed = TRUE},
    {handle_wake, WEFT_KERNEL_WAKING},
    {handle_wake, WEFT_KERNEL_WAKEUP},
    {handle_switch, WEFT_KERNEL_SWITCH},
};

static const char *const sleep_calls[] = {"nanosleep", "clock_nanosleep", "clock_nanosleep_time64", NULL};

static const WeftReplayRule sleep_rules[] = {
    {handle_sleep, WEFT_KERNEL_SYSCALL_ENTRY, sleep_calls, .is_needed = TRUE},
    {handle_exit, WEFT_KERNEL_SYSCALL_EXIT, .is_needed = TRUE},
    {handle_start, WEFT_TIMER_START},
    {handle_expiry, WEFT_TIMER_EXPIRY},
    {handle_return, WEFT_KERNEL_TIMER_EXIT},
    {handle_wake, WEFT_KERNEL_WAKING},
    {handle_wake, WEFT_KERNEL_WAKEUP},
};

static const WeftReplayClass class = {rules, G_N_ELEMENTS(rules), sizeof(Pass),    sizeof(Thread), init, clear,
                                      NULL,  end_trace,           end_woken_thread};
static const WeftReplayClass sleep_class = {
    sleep_rules, G_N_ELEMENTS(sleep_rules), sizeof(Pass), sizeof(Thread), init, clear, NULL,
    end_trace,   end_sleeping_thread};

static const WeftSegmentLayout layout = {fields, N_FIELDS};
static const WeftSegmentLayout sleep_layout = {sleep_fields, N_SLEEP_FIELDS};

const WeftAnalysis weft_timer_latency_analysis = {
    .id = "timer-latency",
    .version = 2,
    .segments = &layout,
    .missing = N_("It needs the starts and expiries of timers."),
    .events = {.kernel = "timer_hrtimer_start,timer_hrtimer_cancel,timer_hrtimer_expire_*"},
    WEFT_REPLAY_ANALYSIS(&class),
};

const WeftAnalysis weft_sleep_analysis = {
    .id = "sleeps",
    .version = 2,
    .segments = &sleep_layout,
    .missing = N_("It needs calls of nanosleep or clock_nanosleep."),
    .events = {.kernel = "timer_hrtimer_start", .syscalls = "nanosleep,clock_nanosleep"},
    WEFT_REPLAY_ANALYSIS(&sleep_class),
};

const WeftOutput weft_timer_latency_output = {
    .id = "timer-latency",
    .title = N_("Timer Latency"),
    .description = N_("Each timer, from when it was due to its handler and on to its thread"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_timer_latency_analysis),
};

const WeftOutput weft_sleeps_output = {
    .id = "sleeps",
    .title = N_("Sleeps"),
    .description = N_("Each sleep that a thread asked for, and how late it ended"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_sleep_analysis),
};
