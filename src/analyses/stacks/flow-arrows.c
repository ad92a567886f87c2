#include "flow-arrows.h"

/* Links are kept by when they arrive, so those that only leave or cross the range are among the next few. */
#define MAX_LATER_LINKS 2000

static gboolean
is_in_frame(const WeftRow *row, gint64 time_ns)
{
    WeftInterval interval;

    return weft_history_get_at(row->history, row->attribute, time_ns, &interval) &&
           weft_state_of(interval.value) == WEFT_STATE_FRAME;
}

/* That of the innermost frame. */
static guint
find_row(const WeftTimeline *timeline, guint row, gint64 time_ns)
{
    const WeftRow *first = weft_timeline_get_row(timeline, row);
    WeftAttribute folder = weft_history_get_parent(first->history, first->attribute);

    for (; row + 1 < timeline->rows->len; row++) {
        const WeftRow *next = weft_timeline_get_row(timeline, row + 1);

        if (next->history != first->history || weft_history_get_parent(next->history, next->attribute) != folder ||
            !is_in_frame(next, time_ns))
            break;
    }
    return row;
}

void
weft_flow_arrows_add(GArray *arrows, const WeftTimeline *timeline, const WeftStackPart *part, const guint *first_rows,
                     WeftRange range, guint limit)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    gint64 reach_ns = MIN(part->stacks.report->longest_flow_ns, WEFT_MAX_TIME_NS - range.end_ns);
    guint n_before = arrows->len;

    if (limit == 0 || weft_links_count(part->stacks.flows, range) > limit)
        return;
    while (reach_ns > 0 &&
           weft_links_count(part->stacks.flows, (WeftRange){range.end_ns, range.end_ns + reach_ns}) > MAX_LATER_LINKS)
        reach_ns /= 2;
    weft_links_collect(part->stacks.flows, (WeftRange){range.start_ns, range.end_ns + MAX(reach_ns, 0)}, links);
    for (guint i = 0; i < links->len && arrows->len - n_before < 2 * limit; i++) {
        const WeftLink *link = &g_array_index(links, WeftLink, i);
        gint64 start_ns = link->time_ns - weft_flow_link_get_delay(link);

        if (start_ns >= range.end_ns || first_rows[link->from] == WEFT_NO_ROW || first_rows[link->to] == WEFT_NO_ROW)
            continue;

        /* One that only passes by would tell nothing. */
        if (start_ns >= range.start_ns || link->time_ns < range.end_ns)
            g_array_append_vals(arrows,
                                &(WeftArrow){start_ns, find_row(timeline, first_rows[link->from], start_ns),
                                             find_row(timeline, first_rows[link->to], link->time_ns),
                                             WEFT_ARROW_WAKE_UP, .flight_ns = link->time_ns - start_ns},
                                1);
    }
}
