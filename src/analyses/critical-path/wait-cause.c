#include "wait-cause.h"

static WeftWaitCause
make_cause(WeftPathState state, gint64 time_ns, const char *handler)
{
    return (WeftWaitCause){state, time_ns, .handler = handler};
}

static WeftWaitCause
blame_thread(const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    return (WeftWaitCause){thread != WEFT_NOBODY ? WEFT_PATH_RUNNING : WEFT_PATH_UNKNOWN, time_ns,
                           weft_thread_id_make(kernel, thread), ""};
}

static WeftInterval
get_cpu_state(WeftCpuInstant at)
{
    const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(at.kernel, at.cpu);
    WeftInterval interval = {{at.time_ns, at.time_ns}, WEFT_STATE_UNKNOWN};

    if (cpu != NULL)
        weft_history_get_at(at.kernel->history, cpu->state, at.time_ns, &interval);
    return interval;
}

static WeftAttribute
find_softirq_lane(WeftCpuInstant at, guint64 name)
{
    for (const WeftLaneRecord *lane = at.kernel->lanes; lane < at.kernel->lanes + at.kernel->n_lanes; lane++) {
        if (lane->cpu == at.cpu && lane->kind == WEFT_LANE_SOFTIRQ && lane->name == name)
            return lane->attribute;
    }
    return WEFT_ATTRIBUTE_ROOT;
}

/* Only a packet to the same machine makes a thread raise the receiving softirq by itself. So the sender is known even
 * where no packets were recorded. */
static WeftCpuInstant
find_local_sending(WeftCpuInstant at, WeftAttribute lane, gint64 began_ns)
{
    WeftInterval raised;

    if (weft_history_get_at(at.kernel->history, lane, began_ns - 1, &raised) && raised.value == WEFT_LANE_RAISED) {
        at.time_ns = raised.range.start_ns;
        if (weft_state_of(get_cpu_state(at).value) == WEFT_STATE_SYSCALL)
            return at;
    }
    return (WeftCpuInstant){0};
}

static WeftWaitCause
blame_packet(const WeftCauseSources *sources, WeftCpuInstant at, const char *handler)
{
    WeftWaitCause cause = make_cause(WEFT_PATH_NETWORK, at.time_ns, handler);
    WeftInterval frame = get_cpu_state(at);
    WeftPacketJourney journey;

    /* A softirq's own row is not cut by the IRQs that interrupt it. */
    WeftAttribute lane = weft_state_of(frame.value) == WEFT_STATE_SOFTIRQ
                             ? find_softirq_lane(at, weft_detail_of(frame.value))
                             : WEFT_ATTRIBUTE_ROOT;

    if (lane != WEFT_ATTRIBUTE_ROOT && !weft_history_get_at(at.kernel->history, lane, at.time_ns, &frame))
        return cause;
    if (weft_packets_find_received(sources->packets, at.kernel->host, at.cpu,
                                   (WeftRange){frame.range.start_ns, at.time_ns + 1}, &journey)) {
        if (journey.is_sent && journey.sent_ns <= journey.received_ns)
            cause.sending = (WeftCpuInstant){weft_kernel_results_find(sources->hosts, journey.sender.host),
                                             journey.sender.cpu, journey.sent_ns};
    } else if (lane != WEFT_ATTRIBUTE_ROOT) {
        cause.sending = find_local_sending(at, lane, frame.range.start_ns);
    }
    return cause;
}

static WeftWaitCause
blame_handler(const WeftCauseSources *sources, WeftCpuInstant at, gboolean is_soft, const char *name)
{
    if (is_soft ? g_str_has_suffix(name, "TIMER") : g_str_has_suffix(name, "timer"))
        return make_cause(WEFT_PATH_TIMER, at.time_ns, name);
    if (is_soft && g_str_has_prefix(name, "NET_"))
        return blame_packet(sources, at, name);
    if (is_soft && (g_str_equal(name, "BLOCK") || g_str_equal(name, "IRQ_POLL")))
        return make_cause(WEFT_PATH_DISK, at.time_ns, name);
    return make_cause(WEFT_PATH_INTERRUPT, at.time_ns, name);
}

WeftWaitCause
weft_wait_cause_of_sending(const WeftCauseSources *sources, WeftCpuInstant sending)
{
    guint64 value = get_cpu_state(sending).value;
    guint state = weft_state_of(value);

    if (weft_state_is_among(state, WEFT_STATES_INTERRUPTED))
        return blame_handler(sources, sending, state == WEFT_STATE_SOFTIRQ,
                             weft_strings_get(sending.kernel->strings, weft_detail_of(value)));
    return blame_thread(sending.kernel, weft_kernel_results_get_occupant(sending.kernel, sending.cpu, sending.time_ns),
                        sending.time_ns);
}

static gboolean
is_between_cpus(const char *handler)
{
    static const char *const starts[] = {"reschedule", "call_function", "Rescheduling", "Function call", "IPI"};

    for (guint i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_str_has_prefix(handler, starts[i]))
            return TRUE;
    }
    return FALSE;
}

static WeftWaitCause
read_wake(const WeftCauseSources *sources, const WeftKernelResults *kernel, const WeftLink *wake, const char *call)
{
    WeftCpuInstant at = {kernel, wake->cpu, wake->time_ns};
    const char *handler = weft_strings_get(kernel->strings, wake->detail);
    WeftWaitCause unknown = make_cause(WEFT_PATH_UNKNOWN, at.time_ns, "");

    switch (wake->cause & ~WEFT_CAUSE_IS_UNCERTAIN) {
    case WEFT_CAUSE_THREAD:
        /* No thread ends a sleep: this one was only in the way of a timer that was not recorded. */
        if (!kernel->report->has_timers && g_str_has_suffix(call, "nanosleep"))
            return unknown;
        return blame_thread(kernel, wake->from, at.time_ns);
    case WEFT_CAUSE_IRQ:
        /* `sched_wakeup` there only finishes what a waker on another CPU began. */
        if ((wake->cause & WEFT_CAUSE_IS_UNCERTAIN) != 0 && is_between_cpus(handler))
            return unknown;
        return blame_handler(sources, at, FALSE, handler);
    case WEFT_CAUSE_SOFTIRQ:
        return blame_handler(sources, at, TRUE, handler);
    case WEFT_CAUSE_TIMER:
        return make_cause(WEFT_PATH_TIMER, at.time_ns, "");
    case WEFT_CAUSE_NETWORK:
        return blame_packet(sources, at, "");
    case WEFT_CAUSE_DISK:
        return make_cause(WEFT_PATH_DISK, at.time_ns, handler);
    default:
        return unknown;
    }
}

static const WeftLink *
find_link_at(const WeftKernelResults *kernel, WeftThreadNumber thread, guint kind, gint64 time_ns)
{
    return weft_links_find_last(kernel->links, (WeftLinkQuery){WEFT_LINK_TO, thread, kind},
                                (WeftRange){time_ns, time_ns + 1});
}

/* What ends the first wait of @thread after @time_ns, or NULL. */
static const WeftLink *
find_next_wake(const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                            (WeftRange){time_ns, WEFT_MAX_TIME_NS});
    while (weft_interval_iter_next(&iter, &interval)) {
        if (weft_state_is_among(interval.value, WEFT_STATES_BLOCKED | WEFT_STATES_UNCERTAIN))
            return find_link_at(kernel, thread, WEFT_LINK_WAKE_UP, interval.range.end_ns);
    }
    return NULL;
}

WeftWaitCause
weft_wait_cause_find(const WeftCauseSources *sources, const WeftKernelResults *kernel, WeftThreadNumber thread,
                     WeftInterval wait, gint64 limit_ns)
{
    const WeftLink *wake = find_link_at(kernel, thread, WEFT_LINK_WAKE_UP, wait.range.end_ns);

    if (wake == NULL)
        return make_cause(WEFT_PATH_UNKNOWN, wait.range.end_ns, "");
    while (find_link_at(kernel, thread, WEFT_LINK_VAIN_WAKE_UP, wake->time_ns) != NULL) {
        const WeftLink *next = find_next_wake(kernel, thread, wake->time_ns);

        if (next == NULL || next->time_ns > limit_ns)
            break;
        wake = next;
    }
    return read_wake(sources, kernel, wake, weft_strings_get(kernel->strings, weft_detail_of(wait.value)));
}
