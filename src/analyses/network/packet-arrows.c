#include "packet-arrows.h"

/* A frame looks at no more packets than this. Beyond it, a thread's are found from its wake-ups. */
#define MAX_PACKETS 4096

/* Packets are in order of arrival, so some of those on either side of a frame may be in flight within it. */
#define MARGIN 256

/* Where handlers were not recorded, a wake-up this soon after a packet is put down to it. */
#define MAX_HANDLING_NS WEFT_NS_PER_MS
#define MAX_NESTED_HANDLERS 32

typedef struct {
    const WeftPackets *packets;
    const WeftKernelTimeline *timeline;
    GArray *links; /* scratch */
} Fletcher;

static gboolean
is_interrupted(WeftInterval interval)
{
    return weft_state_is_among(interval.value, WEFT_STATES_INTERRUPTED);
}

/* What a handler sends, such as an acknowledgement, is not the interrupted thread's. */
static WeftThreadId
find_sender(const Fletcher *self, const WeftPacketJourney *journey)
{
    const WeftKernelResults *kernel = weft_kernel_results_find(self->timeline->hosts, journey->sender.host);
    const WeftCpuRecord *cpu = kernel != NULL ? weft_kernel_results_find_cpu(kernel, journey->sender.cpu) : NULL;
    WeftInterval state;

    if (cpu == NULL || !weft_history_get_at(kernel->history, cpu->state, journey->sent_ns, &state) ||
        is_interrupted(state))
        return WEFT_NO_THREAD;
    return weft_thread_id_make(kernel, weft_kernel_results_get_occupant(kernel, journey->sender.cpu, journey->sent_ns));
}

/* From an arrival to the end of the handler that it is in. */
static WeftRange
find_handling(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, gint64 received_ns)
{
    WeftRange range = {received_ns, received_ns + MAX_HANDLING_NS};
    WeftIntervalIter iter;
    WeftInterval state;

    weft_interval_iter_init(&iter, kernel->history, cpu->state, (WeftRange){received_ns, WEFT_MAX_TIME_NS});
    for (guint i = 0; i < MAX_NESTED_HANDLERS && weft_interval_iter_next(&iter, &state) && is_interrupted(state); i++)
        range.end_ns = state.range.end_ns;
    return range;
}

static gboolean
is_by_packet(const WeftKernelResults *kernel, const WeftLink *link)
{
    guint cause = link->cause & ~(guint)WEFT_CAUSE_IS_UNCERTAIN;

    return link->kind == WEFT_LINK_WAKE_UP &&
           (cause == WEFT_CAUSE_NETWORK ||
            (cause == WEFT_CAUSE_SOFTIRQ && g_str_equal(weft_strings_get(kernel->strings, link->detail), "NET_RX")));
}

/* Of the packets that one handler takes in, the last before a wake-up caused it. */
static WeftThreadId
find_woken(const Fletcher *self, const WeftPacketJourney *journey)
{
    WeftPacketEnd end = journey->receiver;
    const WeftKernelResults *kernel = weft_kernel_results_find(self->timeline->hosts, end.host);
    const WeftCpuRecord *cpu = kernel != NULL ? weft_kernel_results_find_cpu(kernel, end.cpu) : NULL;
    WeftPacketJourney later;

    if (cpu == NULL)
        return WEFT_NO_THREAD;
    weft_links_collect(kernel->links, find_handling(kernel, cpu, journey->received_ns),
                       g_array_set_size(self->links, 0));
    for (guint i = 0; i < self->links->len; i++) {
        const WeftLink *link = &g_array_index(self->links, WeftLink, i);
        WeftRange between = {journey->received_ns + 1, link->time_ns + 1};

        if (link->cpu == end.cpu && is_by_packet(kernel, link))
            return weft_packets_find_received(self->packets, end.host, end.cpu, between, &later)
                       ? WEFT_NO_THREAD
                       : weft_thread_id_make(kernel, link->to);
    }
    return WEFT_NO_THREAD;
}

static guint
find_row(const WeftTimeline *timeline, guint host, WeftThreadId thread)
{
    if (thread != WEFT_NO_THREAD)
        return weft_timeline_find_thread(timeline, thread);
    for (guint i = 0; i < timeline->rows->len; i += weft_timeline_get_row(timeline, i)->n_descendants + 1) {
        if (weft_timeline_get_row(timeline, i)->host == host && weft_timeline_get_row(timeline, i)->history == NULL)
            return i;
    }
    return WEFT_NO_ROW;
}

static gboolean
is_between_hosts(const WeftPacketJourney *journey)
{
    return journey->is_sent && journey->is_received && journey->sender.host != journey->receiver.host;
}

static void
add_arrow(const Fletcher *self, const WeftPacketJourney *journey, WeftThreadId sender, WeftThreadId woken,
          GArray *arrows)
{
    WeftArrow arrow = {journey->sent_ns, find_row(&self->timeline->base, journey->sender.host, sender),
                       find_row(&self->timeline->base, journey->receiver.host, woken), WEFT_ARROW_PACKET,
                       journey->received_ns - journey->sent_ns};

    if (arrow.from_row != WEFT_NO_ROW && arrow.to_row != WEFT_NO_ROW)
        g_array_append_val(arrows, arrow);
}

static void
add_from_wake_ups(const Fletcher *self, const WeftPixelGrid *grid, WeftThreadId thread, GArray *arrows)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->timeline->hosts, thread);
    WeftPacketJourney journey;

    if (kernel == NULL)
        return;
    weft_links_collect_per_pixel(kernel->links,
                                 (WeftLinkQuery){WEFT_LINK_TO, weft_thread_id_get_number(thread), WEFT_LINK_WAKE_UP},
                                 grid, self->links);
    for (guint i = 0; i < self->links->len; i++) {
        const WeftLink *link = &g_array_index(self->links, WeftLink, i);
        WeftRange before = {-WEFT_MAX_TIME_NS, link->time_ns + 1};

        if (is_by_packet(kernel, link) &&
            weft_packets_find_received(self->packets, kernel->host, link->cpu, before, &journey) &&
            is_between_hosts(&journey))
            add_arrow(self, &journey, find_sender(self, &journey), thread, arrows);
    }
}

/* Whether the last of @arrows has the rows of another that arrives in its pixel. */
static gboolean
is_doubled(const GArray *arrows, const WeftPixelGrid *grid)
{
    const WeftArrow *first = (const WeftArrow *)arrows->data, *last = first + arrows->len - 1;
    guint edge = weft_pixel_grid_find_edge(grid, last->time_ns + last->flight_ns);

    for (const WeftArrow *other = last; other-- > first;) {
        if (weft_pixel_grid_find_edge(grid, other->time_ns + other->flight_ns) != edge)
            break;
        if (other->from_row == last->from_row && other->to_row == last->to_row &&
            weft_pixel_grid_find_edge(grid, other->time_ns) == weft_pixel_grid_find_edge(grid, last->time_ns))
            return TRUE;
    }
    return FALSE;
}

void
weft_packet_arrows_add(const WeftPackets *packets, const WeftKernelTimeline *timeline, const WeftPixelGrid *grid,
                       WeftThreadId thread, guint limit, GArray *arrows)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(WeftArrow));
    Fletcher self = {packets, timeline, links};
    guint64 first = weft_packets_count_before(packets, grid->range.start_ns);
    guint64 end = weft_packets_count_before(packets, grid->range.end_ns);
    gboolean is_crowded = thread == WEFT_NO_THREAD && end - first > limit;

    if (end - first > MAX_PACKETS) {
        add_from_wake_ups(&self, grid, thread, arrows);
        return;
    }
    end = MIN(end + MARGIN, weft_packets_count_before(packets, G_MAXINT64));
    for (guint64 i = first - MIN(first, MARGIN); i < end; i++) {
        WeftPacketJourney journey = weft_packets_get(packets, i);
        WeftRange flight = {MIN(journey.sent_ns, journey.received_ns), MAX(journey.sent_ns, journey.received_ns) + 1};

        if (!is_between_hosts(&journey) || !weft_range_overlaps(flight, grid->range))
            continue;

        WeftThreadId sender = find_sender(&self, &journey), woken = find_woken(&self, &journey);

        /* In a crowd, those that woke nobody give way. */
        if (thread != WEFT_NO_THREAD ? sender != thread && woken != thread : is_crowded && woken == WEFT_NO_THREAD)
            continue;
        add_arrow(&self, &journey, sender, woken, found);
        if (found->len > 1 && is_doubled(found, grid))
            g_array_set_size(found, found->len - 1);
        if (thread == WEFT_NO_THREAD && found->len > limit)
            return;
    }
    g_array_append_vals(arrows, found->data, found->len);
}
