#include "fault-waits.h"

/* It may wait for a page that an earlier fault, or another thread, has asked for. */
static gboolean
is_woken_by_disk(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange wait)
{
    const WeftLink *link = weft_links_find_last(kernel->links, (WeftLinkQuery){WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP},
                                                (WeftRange){wait.start_ns, wait.end_ns + 1});

    return link != NULL && (link->cause & ~WEFT_CAUSE_IS_UNCERTAIN) == WEFT_CAUSE_DISK;
}

/* A preemption counts where it follows a wait, or is the first thing after the read: the worker that issues the
 * request often causes it. */
static gboolean
extends_fault(const WeftFaultWaits *waits, const WeftFaultQuestion *question, WeftRange turn)
{
    if (waits->end_ns > question->window.start_ns)
        return waits->end_ns == turn.start_ns;
    return turn.start_ns >= question->read_ns && turn.start_ns - question->read_ns <= WEFT_FAULT_REACH_NS;
}

WeftFaultWaits
weft_fault_waits_measure(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftFaultQuestion question)
{
    WeftFaultWaits waits = {question.window.start_ns};
    gint64 runnable_ns = 0, running_ns = 0; /* in all, and since the last wait */
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                            question.window);
    while (weft_interval_iter_next(&iter, &interval)) {
        WeftRange turn = weft_range_intersect(interval.range, question.window);
        guint state = weft_state_of(interval.value);

        if (state == WEFT_THREAD_UNINTERRUPTIBLE) {
            if (!question.is_bound && running_ns > WEFT_FAULT_REACH_NS) {
                waits.is_vague = waits.end_ns == question.window.start_ns;
                break;
            }
            *(turn.start_ns >= question.read_ns || is_woken_by_disk(kernel, thread, turn) ? &waits.disk_ns
                                                                                          : &waits.blocked_ns) +=
                weft_range_length(turn);
        } else if (weft_state_is_among(state, WEFT_STATES_RUNNABLE)) {
            runnable_ns += weft_range_length(turn);
            if (!extends_fault(&waits, &question, turn))
                continue;
        } else if (weft_state_is_among(state, WEFT_STATES_BLOCKED)) {
            break;
        } else {
            running_ns += weft_range_length(turn);
            continue;
        }
        waits.end_ns = turn.end_ns;
        waits.runnable_ns = runnable_ns;
        running_ns = 0;
    }
    waits.is_cut = waits.end_ns > question.window.start_ns && waits.end_ns == question.window.end_ns;
    return waits;
}
