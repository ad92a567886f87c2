/* From each wake-up that the kernel analysis found to the switch that gives the thread a CPU. */
#include "latency.h"
#include "name-list.h"
#include "order.h"
#include "replay/replay.h"

#include <glib/gi18n.h>

enum {
    TID,
    CPU,
    PRIORITY,
    WAKER,
    PREVIOUS,
    QUEUED,
    INCOMPLETE,
    N_FIELDS
};

static const WeftTableColumn fields[N_FIELDS] = {
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [CPU] = {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    [PRIORITY] = {"priority", N_("Priority"), WEFT_COLUMN_ID},
    [WAKER] = {"waker_tid", N_("Woken by"), WEFT_COLUMN_ID},
    [PREVIOUS] = {"previous_tid", N_("Ran before"), WEFT_COLUMN_ID},
    [QUEUED] = {"queued_ns", N_("On the run queue"), WEFT_COLUMN_DURATION},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

typedef struct {
    WeftReplayThread base;
    gboolean is_woken;
    gboolean has_left;
    WeftThreadNumber waker;
    gint64 woken_ns;
    gboolean is_queued;
    gint64 queued_ns;
    gint64 left_ns; /* its CPU, last */
} Thread;

typedef struct {
    WeftReplay base;
    GArray *links; /* up to the end of the chunk, in order of time */
    guint n_used;
    gint64 collected_ns;
} Pass;

static int
compare_times(gconstpointer a, gconstpointer b)
{
    gint64 one_ns = ((const WeftLink *)a)->time_ns, other_ns = ((const WeftLink *)b)->time_ns;

    return WEFT_COMPARE(one_ns, other_ns);
}

/* A thread that goes on under its leader's tid after an exec is linked as a child is, but never left its CPU. */
static gboolean
begins_wait(const WeftKernelResults *kernel, const WeftLink *link)
{
    return link->kind == WEFT_LINK_WAKE_UP ||
           (link->kind == WEFT_LINK_FORK && weft_kernel_results_get_life(kernel, link->from).end_ns != link->time_ns);
}

static void
use_links(Pass *self, gint64 until_ns)
{
    for (; self->n_used < self->links->len; self->n_used++) {
        const WeftLink *link = &g_array_index(self->links, WeftLink, self->n_used);

        if (link->time_ns > until_ns)
            return;
        if (!begins_wait(&self->base.kernel, link))
            continue;

        Thread *thread =
            (Thread *)weft_replay_get_thread(&self->base, self->base.kernel.threads[link->to].tid, link->time_ns);

        thread->is_woken = TRUE;
        thread->waker = link->from;
        thread->woken_ns = link->time_ns;
    }
}

/* A link that was learned late may lie in a later slice than its time calls for. */
static void
begin_chunk(WeftReplay *replay, WeftRange range)
{
    Pass *self = (Pass *)replay;
    gboolean is_in_order = TRUE;

    use_links(self, G_MAXINT64);
    self->n_used = 0;
    g_array_set_size(self->links, 0);
    if (replay->kernel.links != NULL)
        weft_links_collect(replay->kernel.links, (WeftRange){MAX(self->collected_ns, range.start_ns), range.end_ns},
                           self->links);
    self->collected_ns = range.end_ns;
    for (guint i = 1; i < self->links->len; i++)
        is_in_order &=
            g_array_index(self->links, WeftLink, i - 1).time_ns <= g_array_index(self->links, WeftLink, i).time_ns;
    if (!is_in_order)
        g_array_sort(self->links, compare_times);
}

/* @event is the switch that ends it, or NULL. One that was woken before it could sleep waits from when it left. */
static void
end_wait(WeftReplay *replay, Thread *thread, gint64 time_ns, const WeftReplayEvent *event)
{
    WeftRange range = {thread->has_left ? MAX(thread->woken_ns, thread->left_ns) : thread->woken_ns, time_ns};
    WeftDatum values[N_FIELDS] = {
        [TID] = weft_datum_int(thread->base.tid),
        [WAKER] = thread->waker != WEFT_NOBODY ? weft_datum_int(replay->kernel.threads[thread->waker].tid)
                                               : weft_datum_null(),
        [INCOMPLETE] = weft_datum_int(event == NULL || weft_replay_thread_has_loss(replay, &thread->base, range)),
    };

    if (event != NULL) {
        values[QUEUED] =
            thread->is_queued ? weft_datum_long(time_ns - MAX(thread->queued_ns, range.start_ns)) : weft_datum_null();
        values[CPU] = weft_datum_long(event->cpu);
        values[PRIORITY] = weft_datum_of_arg(weft_replay_event_get(event, WEFT_ARG_OTHER_PRIORITY));
        values[PREVIOUS] = weft_datum_of_arg(weft_replay_event_get(event, WEFT_ARG_TID));
    }
    weft_replay_add_segment(replay, range, weft_replay_name_thread(replay, &thread->base, time_ns), values);
    thread->is_woken = FALSE;
}

static void
handle_wake(WeftReplay *replay, const WeftReplayEvent *event)
{
    Thread *thread =
        event->meaning == WEFT_KERNEL_WAKEUP
            ? (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns)
            : NULL;

    if (thread != NULL) {
        thread->is_queued = TRUE;
        thread->queued_ns = event->time_ns;
    }
}

/* Of a woken thread that leaves its CPU. It does unless the switch that ended its wait was not recorded. */
static gboolean
still_waits(const WeftKernelResults *kernel, const Thread *thread, gint64 time_ns)
{
    WeftInterval state;

    return weft_history_get_at(kernel->history, kernel->threads[thread->base.number].folder + WEFT_THREAD_STATE,
                               time_ns, &state) &&
           !weft_state_is_among(state.value, 1u << WEFT_THREAD_PREEMPTED | WEFT_STATES_BLOCKED);
}

static void
handle_switch(WeftReplay *replay, const WeftReplayEvent *event)
{
    use_links((Pass *)replay, event->time_ns);

    Thread *prev = (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);
    Thread *next =
        (Thread *)weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_OTHER_TID), event->time_ns);

    if (prev != NULL) {
        prev->is_woken = prev->is_woken && still_waits(&replay->kernel, prev, event->time_ns);
        prev->is_queued = FALSE;
        prev->has_left = TRUE;
        prev->left_ns = event->time_ns;
    }
    if (next != NULL && next->is_woken)
        end_wait(replay, next, event->time_ns, event);
}

static void
end_trace(WeftReplay *replay, gint64 end_ns)
{
    use_links((Pass *)replay, end_ns);
}

static void
end_thread(WeftReplay *replay, WeftReplayThread *thread, gint64 end_ns)
{
    if (((Thread *)thread)->is_woken)
        end_wait(replay, (Thread *)thread, end_ns, NULL);
}

static void
init(WeftReplay *replay)
{
    ((Pass *)replay)->links = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    ((Pass *)replay)->collected_ns = G_MININT64;
}

static void
clear(WeftReplay *replay)
{
    g_array_unref(((Pass *)replay)->links);
}

static const WeftReplayRule rules[] = {
    {handle_switch, WEFT_KERNEL_SWITCH, .is_needed = TRUE},
    {handle_wake, .names = WEFT_NAMES("sched_waking", "sched_wakeup", "sched_wakeup_new", "sched_ttwu"),
     .is_needed = TRUE},
};

static const WeftReplayClass class = {rules, G_N_ELEMENTS(rules), sizeof(Pass), sizeof(Thread), init,
                                      clear, begin_chunk,         end_trace,    end_thread};

static const WeftSegmentLayout layout = {fields, N_FIELDS};

const WeftAnalysis weft_sched_latency_analysis = {
    .id = "sched-latency",
    .version = 3,
    .segments = &layout,
    .missing = N_("It needs switches and wake-ups."),
    .events = {.kernel = "sched_switch,sched_waking,sched_wakeup*"},
    WEFT_REPLAY_ANALYSIS(&class),
};

const WeftOutput weft_sched_latency_output = {
    .id = "sched-latency",
    .title = N_("Wake-up Latency"),
    .description = N_("Each wait of a thread from its wake-up until it runs"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_sched_latency_analysis),
};
