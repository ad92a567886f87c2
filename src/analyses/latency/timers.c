/* How late timers are, from when they were due to their callbacks, and on to their threads. */
#include "latency.h"
#include "timer-replay.h"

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

static const WeftTableColumn fields[N_FIELDS] = {
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [CPU] = {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    [HANDLER] = {"handler_ns", N_("To the handler"), WEFT_COLUMN_DURATION},
    [THREAD] = {"thread_ns", N_("On to the thread"), WEFT_COLUMN_DURATION},
    [SLACK] = {"slack_ns", N_("Slack"), WEFT_COLUMN_DURATION},
    [FUNCTION] = {"function", N_("Function"), WEFT_COLUMN_TEXT},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

typedef struct {
    WeftReplayThread base;
    gboolean is_woken; /* by that timer */
    WeftExpiry expiry;
    gboolean is_off_cpu; /* by its last switch */
} Thread;

typedef struct {
    WeftTimerReplay timers;
    guint32 no_thread_name;
} Pass;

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
                                           : ((Pass *)replay)->no_thread_name,
                            values);
    if (thread != NULL)
        thread->is_woken = FALSE;
}

/* A woken thread turns out to be running. Either it had not yet slept, and had nothing to wait for, or the switch to it
 * was not recorded. */
static void
end_without_switch(WeftReplay *replay, Thread *thread)
{
    if (thread != NULL && thread->is_woken)
        add_timer(replay, &thread->expiry, thread, thread->expiry.handled_ns, !thread->is_off_cpu);
}

static void
handle_expiry(WeftReplay *replay, const WeftExpiry *expiry, WeftReplayThread *woken)
{
    Thread *thread = (Thread *)woken;

    if (thread == NULL) {
        add_timer(replay, expiry, NULL, expiry->handled_ns, TRUE);
        return;
    }
    end_without_switch(replay, thread);
    thread->is_woken = TRUE;
    thread->expiry = *expiry;
}

static void
handle_switch(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *prev = (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);
    Thread *next =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_OTHER_TID), event->time_ns);

    end_without_switch(replay, prev);
    if (prev != NULL)
        prev->is_off_cpu = TRUE;
    if (next == NULL)
        return;
    next->is_off_cpu = FALSE;
    if (next->is_woken)
        add_timer(replay, &next->expiry, next, event->time_ns, TRUE);
}

static void
end_thread(WeftReplay *replay, WeftReplayThread *base, gint64 end_ns)
{
    Thread *thread = (Thread *)base;

    if (thread->is_woken)
        add_timer(replay, &thread->expiry, thread, end_ns, FALSE);
}

static void
init(WeftReplay *replay)
{
    weft_timer_replay_init(replay);
    ((Pass *)replay)->timers.on_expiry = handle_expiry;
    ((Pass *)replay)->no_thread_name = weft_replay_intern(replay, "(no thread)");
}

static const WeftReplayRule rules[] = {WEFT_TIMER_RULES(TRUE), {handle_switch, WEFT_KERNEL_SWITCH}};

static const WeftReplayClass class = {rules,
                                      G_N_ELEMENTS(rules),
                                      sizeof(Pass),
                                      sizeof(Thread),
                                      init,
                                      weft_timer_replay_clear,
                                      .end_trace = weft_timer_replay_end_trace,
                                      .end_thread = end_thread};

static const WeftSegmentLayout layout = {fields, N_FIELDS};

const WeftAnalysis weft_timer_latency_analysis = {
    .id = "timer-latency",
    .version = 3,
    .segments = &layout,
    .missing = N_("It needs the starts and expiries of timers."),
    .events = {.kernel = "timer_hrtimer_start,timer_hrtimer_cancel,timer_hrtimer_expire_*"},
    WEFT_REPLAY_ANALYSIS(&class),
};

const WeftOutput weft_timer_latency_output = {
    .id = "timer-latency",
    .title = N_("Timer Latency"),
    .description = N_("Each timer, from when it was due to its handler and on to its thread"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_timer_latency_analysis),
};
