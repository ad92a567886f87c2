#include "reconcile.h"

#include <math.h>

/* Each message is a linear inequality in the offsets and drifts of two hosts. Stepping across whichever does not hold,
 * again and again, ends inside all of them if there is an inside (Motzkin and Schoenberg's relaxation). Shifts alone
 * would not do: around a cycle, small errors of drift add up too. */
#define OVERSHOOT 1.8
#define MAX_STEPS 20000000
#define MAX_SWEEPS 50000
#define ROUNDING_NS 3

/* What a host's first and last events are moved by; the others in proportion. */
typedef struct {
    double ends_ns[2];
} Nudge;

typedef struct {
    guint hosts[2];       /* the sender and the receiver */
    double weights[2][2]; /* how the delay grows with each of their nudges' ends */
    double delay_ns;
} Demand;

static double
get_length(const WeftHostClock *host)
{
    return (double)MAX(weft_range_length(host->range), 1);
}

static Demand
make_demand(const WeftHostClock *hosts, const WeftChannel *channel, WeftMessageTimes message)
{
    Demand demand = {
        {channel->sender, channel->receiver},
        .delay_ns = (double)weft_message_get_delay(message, &hosts[channel->sender].map, &hosts[channel->receiver].map),
    };

    for (guint i = 0; i < 2; i++) {
        const WeftHostClock *host = &hosts[demand.hosts[i]];
        double share =
            (double)((i == 0 ? message.sent_ns : message.received_ns) - host->range.start_ns) / get_length(host);
        double sign = host->reference == demand.hosts[i] ? 0 : i == 0 ? -1 : 1;

        demand.weights[i][0] = sign * (1 - share);
        demand.weights[i][1] = sign * share;
    }
    return demand;
}

/* Returns whether it was met already. */
static gboolean
meet(const Demand *demand, Nudge *nudges)
{
    double lack_ns = ROUNDING_NS - demand->delay_ns, norm = 0;

    for (guint i = 0; i < 4; i++) {
        double weight = demand->weights[i / 2][i % 2];

        lack_ns -= weight * nudges[demand->hosts[i / 2]].ends_ns[i % 2];
        norm += weight * weight;
    }
    for (guint i = 0; lack_ns > 0 && i < 4; i++)
        nudges[demand->hosts[i / 2]].ends_ns[i % 2] += OVERSHOOT * (lack_ns + 1) * demand->weights[i / 2][i % 2] / norm;
    return lack_ns <= 0;
}

static gboolean
meet_all(const GArray *demands, Nudge *nudges)
{
    gboolean are_met = FALSE;

    for (guint n_sweeps = MIN(MAX_STEPS / demands->len + 1, MAX_SWEEPS); n_sweeps > 0 && !are_met; n_sweeps--) {
        are_met = TRUE;
        for (guint i = 0; i < demands->len; i++)
            are_met &= meet(&g_array_index(demands, Demand, i), nudges);
    }
    return are_met;
}

static void
reconcile_around(WeftHostClock *hosts, guint n_hosts, const GArray *channels, guint reference)
{
    g_autoptr(GArray) demands = g_array_new(FALSE, FALSE, sizeof(Demand));
    gboolean has_inversions = FALSE;

    for (guint i = 0; i < channels->len; i++) {
        const WeftChannel *channel = &g_array_index(channels, WeftChannel, i);

        for (guint k = 0; hosts[channel->sender].reference == reference && k < channel->hull->len; k++) {
            Demand demand = make_demand(hosts, channel, weft_hull_get(channel->hull, k));

            has_inversions |= demand.delay_ns < 0;
            g_array_append_val(demands, demand);
        }
    }

    g_autofree Nudge *nudges = g_new0(Nudge, n_hosts);

    if (!has_inversions || !meet_all(demands, nudges))
        return;
    for (guint i = 0; i < n_hosts; i++) {
        WeftClockMap *map = &hosts[i].map;
        const double *ends_ns = nudges[i].ends_ns;
        __int128 start_ns = (__int128)round(ends_ns[0]) + map->origin_ns + map->offset_ns;

        if (hosts[i].reference == reference && i != reference)
            *map =
                weft_clock_map_make(map->origin_ns, weft_time_clamp(start_ns),
                                    weft_clock_map_get_drift(map) + (ends_ns[1] - ends_ns[0]) / get_length(&hosts[i]));
    }
}

void
weft_clocks_reconcile(WeftHostClock *hosts, guint n_hosts, const GArray *channels)
{
    for (guint i = 0; i < n_hosts; i++) {
        if (hosts[i].reference == i)
            reconcile_around(hosts, n_hosts, channels, i);
    }
}
