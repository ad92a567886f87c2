#include "clock-outputs.h"
#include "synchronization.h"
#include "text.h"

#include <glib/gi18n.h>

#define N_BOUND_SAMPLES 256

/* Two hosts that exchange messages. The first's are ceilings for how far its clock may be ahead, the other's floors. */
typedef struct {
    const WeftChannel *channels[WEFT_N_HULL_SIDES]; /* either may be NULL */
    WeftClockMap maps[2];                           /* from their clocks to a common one */
    WeftClockMap to_axis;                           /* from the first's to the experiment's */
} Pair;

typedef struct {
    WeftHulls base;
    WeftExperiment *experiment;
    GArray *pairs; /* one a panel */
} Hulls;

static WeftHullPoint
make_point(const Pair *pair, gint64 own_ns, gint64 other_ns)
{
    return (WeftHullPoint){weft_clock_map_apply(&pair->to_axis, own_ns),
                           weft_clock_map_apply(&pair->maps[1], other_ns) -
                               weft_clock_map_apply(&pair->maps[0], own_ns)};
}

static WeftHullPoint
place_message(const Pair *pair, WeftHullSide side, WeftMessageTimes message)
{
    return side == WEFT_HULL_ABOVE ? make_point(pair, message.sent_ns, message.received_ns)
                                   : make_point(pair, message.received_ns, message.sent_ns);
}

static WeftHullPoint
get_point(const WeftHulls *hulls, guint panel, WeftHullSide side, guint64 index)
{
    const Pair *pair = &g_array_index(((const Hulls *)hulls)->pairs, Pair, panel);

    return place_message(pair, side,
                         *(const WeftMessageTimes *)weft_record_list_get(&pair->channels[side]->messages, index));
}

static void
hulls_clear(WeftHulls *hulls)
{
    g_array_unref(((Hulls *)hulls)->pairs);
    weft_experiment_unref(((Hulls *)hulls)->experiment);
}

static const WeftChannel *
find_channel(const GArray *channels, guint sender, guint receiver)
{
    for (guint i = 0; i < channels->len; i++) {
        const WeftChannel *channel = &g_array_index(channels, WeftChannel, i);

        if (channel->sender == sender && channel->receiver == receiver)
            return channel;
    }
    return NULL;
}

static void
add_bounds(WeftHullPanel *panel, const Pair *pair, const WeftClockFit *fit, WeftRange range)
{
    for (guint i = 0; i <= N_BOUND_SAMPLES; i++) {
        gint64 own_ns = range.start_ns + (gint64)((__int128)weft_range_length(range) * i / N_BOUND_SAMPLES);
        gint64 bounds_ns[] = {own_ns, own_ns};

        if (!weft_clock_fit_map_bounds(fit, bounds_ns))
            return;

        WeftHullPoint latest = make_point(pair, own_ns, bounds_ns[1]),
                      earliest = make_point(pair, own_ns, bounds_ns[0]);

        g_array_append_val(panel->sides[WEFT_HULL_ABOVE].bound, latest);
        g_array_append_val(panel->sides[WEFT_HULL_BELOW].bound, earliest);
    }
}

/* Where clocks were left as they are, the plot is about the line that would be taken. */
static void
add_pair(Hulls *self, const WeftSynchronization *synchronization, guint own, guint other)
{
    const WeftHostClock *clocks[] = {&synchronization->clocks[own], &synchronization->clocks[other]};
    const WeftChannel *sent = find_channel(synchronization->channels, own, other);
    const WeftChannel *received = find_channel(synchronization->channels, other, own);
    g_auto(WeftClockFit) fit =
        weft_clock_fit_make(sent != NULL ? sent->hull : NULL, received != NULL ? received->hull : NULL);
    Pair pair = {
        {sent, received}, {synchronization->is_applied ? clocks[0]->map : fit.map, clocks[1]->map}, clocks[0]->map};
    WeftHullPanel *panel = weft_hulls_add_panel(&self->base);

    for (WeftHullSide side = 0; side < WEFT_N_HULL_SIDES; side++) {
        const WeftChannel *channel = pair.channels[side];
        g_autofree char *name = g_strdup_printf("%s → %s", clocks[side]->name, clocks[!side]->name);

        panel->sides[side].name = weft_text_dup_printable(name);
        panel->sides[side].n_points = channel != NULL ? channel->messages.count : 0;
        for (guint i = 0; channel != NULL && i < channel->hull->len; i++) {
            WeftHullPoint point = place_message(&pair, side, weft_hull_get(channel->hull, i));

            g_array_append_val(panel->sides[side].hull, point);
        }
    }
    add_bounds(panel, &pair, &fit, clocks[0]->range);
    g_array_append_val(self->pairs, pair);
}

/* First the pairs from which clocks were set, then those that only check them. */
static void
add_pairs(Hulls *self, const WeftSynchronization *synchronization)
{
    const WeftHostClock *clocks = synchronization->clocks;

    for (guint host = 0; host < synchronization->n_hosts; host++) {
        if (clocks[host].neighbour != host)
            add_pair(self, synchronization, host, clocks[host].neighbour);
    }
    for (guint i = 0; i < synchronization->channels->len; i++) {
        const WeftChannel *channel = &g_array_index(synchronization->channels, WeftChannel, i);
        guint from = channel->sender, to = channel->receiver;

        if (clocks[from].neighbour != to && clocks[to].neighbour != from &&
            (from < to || find_channel(synchronization->channels, to, from) == NULL))
            add_pair(self, synchronization, from, to);
    }
}

static WeftDistribution *
build_distribution(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftHullsClass class = {hulls_clear, get_point};
    Hulls *self = (Hulls *)weft_hulls_new(&class, sizeof *self);

    self->experiment = weft_experiment_ref(experiment);
    self->pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    if (weft_experiment_get_synchronization(experiment) != NULL)
        add_pairs(self, weft_experiment_get_synchronization(experiment));
    return weft_distribution_new_for_hulls(&self->base);
}

const WeftOutput weft_clock_hulls_output = {
    .id = "clock-sync-hulls",
    .title = N_("Clocks: Hulls"),
    .description = N_("The delays of the packets between each two hosts, and the room that they leave the clocks"),
    .kind = WEFT_OUTPUT_DISTRIBUTION,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_clock_analysis),
    .has_events = weft_clock_analysis_has_clues,
    WEFT_CLOCK_NEEDS,
    .build_distribution = build_distribution,
    .family = "clock-sync",
    .facet = N_("Hulls"),
};
