#include "clock-plan.h"

#include "reconcile.h"

#include <math.h>

/* In place of an error in nanoseconds, so that such an edge is taken only where there is no other way. */
#define APPROXIMATE_WEIGHT 1e13
#define ONE_SIDED_WEIGHT 1e15

/* Two hosts that exchange messages. */
typedef struct {
    guint hosts[2];
    WeftChannel *sent_by[2]; /* either may be NULL */
    double weight;
} Edge;

typedef struct {
    WeftHostClock *hosts;
    guint n_hosts;
    GArray *edges;
    double *distances; /* from the host that was last measured from */
    const Edge **ways; /* each host's first step towards that one */
} Graph;

static WeftClockFit
fit_edge(const Edge *edge, guint end)
{
    return weft_clock_fit_make(edge->sent_by[end] != NULL ? edge->sent_by[end]->hull : NULL,
                               edge->sent_by[!end] != NULL ? edge->sent_by[!end]->hull : NULL);
}

/* The same in either direction. */
static double
weigh(const Graph *self, const Edge *edge)
{
    double weight = 1;

    for (guint end = 0; end < 2; end++) {
        g_auto(WeftClockFit) fit = fit_edge(edge, end);
        WeftRange range = self->hosts[edge->hosts[end]].range;
        gint64 first_ns[] = {range.start_ns, range.start_ns}, last_ns[] = {range.end_ns, range.end_ns};

        if (!weft_clock_fit_map_bounds(&fit, first_ns) || !weft_clock_fit_map_bounds(&fit, last_ns))
            return fit.kind == WEFT_FIT_APPROXIMATE ? APPROXIMATE_WEIGHT : ONE_SIDED_WEIGHT;
        weight += (double)MAX(first_ns[1] - first_ns[0], last_ns[1] - last_ns[0]);
    }
    return weight;
}

static void
add_edges(Graph *self, GArray *channels)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* one more than an edge's, by its hosts */

    for (guint i = 0; i < channels->len; i++) {
        WeftChannel *channel = &g_array_index(channels, WeftChannel, i);
        Edge edge = {{MIN(channel->sender, channel->receiver), MAX(channel->sender, channel->receiver)}};
        gpointer key = GUINT_TO_POINTER(edge.hosts[0] * self->n_hosts + edge.hosts[1]);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));

        if (number == 0) {
            number = g_array_append_val(self->edges, edge)->len;
            g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
        }
        g_array_index(self->edges, Edge, number - 1).sent_by[channel->sender == edge.hosts[1]] = channel;
    }
    for (guint i = 0; i < self->edges->len; i++) {
        Edge *edge = &g_array_index(self->edges, Edge, i);

        if (edge->sent_by[0] != NULL && edge->sent_by[1] != NULL)
            weft_clock_fit_drop_outliers(edge->sent_by[0], edge->sent_by[1]);
        edge->weight = weigh(self, edge);
    }
}

/* Finds the shortest ways to @origin, and returns their total length. */
static double
measure_from(Graph *self, guint origin)
{
    double total = 0;

    for (guint i = 0; i < self->n_hosts; i++) {
        self->distances[i] = i == origin ? 0 : INFINITY;
        self->ways[i] = NULL;
    }
    for (gboolean has_changed = TRUE; has_changed;) {
        has_changed = FALSE;
        for (guint i = 0; i < 2 * self->edges->len; i++) {
            const Edge *edge = &g_array_index(self->edges, Edge, i / 2);
            guint host = edge->hosts[i % 2];
            double distance = self->distances[edge->hosts[1 - i % 2]] + edge->weight;

            if (distance < self->distances[host]) {
                self->distances[host] = distance;
                self->ways[host] = edge;
                has_changed = TRUE;
            }
        }
    }
    for (guint i = 0; i < self->n_hosts; i++)
        total += isfinite(self->distances[i]) ? self->distances[i] : 0;
    return total;
}

/* Of the hosts that are joined to @member, the one nearest to the others; of equals, the first by name. A guest only
 * if all are. */
static guint
find_centre(Graph *self, guint member)
{
    double least = measure_from(self, member);
    g_autofree double *reach = g_memdup2(self->distances, self->n_hosts * sizeof *reach);
    guint centre = member;

    for (guint i = member + 1; i < self->n_hosts; i++) {
        if (!isfinite(reach[i]) || self->hosts[i].is_guest > self->hosts[centre].is_guest)
            continue;

        double total = measure_from(self, i);

        if (self->hosts[i].is_guest < self->hosts[centre].is_guest || total < least ||
            (total == least && strcmp(self->hosts[i].name, self->hosts[centre].name) < 0)) {
            least = total;
            centre = i;
        }
    }
    return centre;
}

/* Its neighbour has been placed. */
static void
place(Graph *self, guint index, guint reference)
{
    const Edge *edge = self->ways[index];
    WeftHostClock *host = &self->hosts[index];
    guint end = edge->hosts[1] == index;
    const WeftHostClock *neighbour = &self->hosts[edge->hosts[!end]];

    host->reference = reference;
    host->neighbour = edge->hosts[!end];
    host->fit = fit_edge(edge, end);
    host->kind = MAX(host->fit.kind, neighbour->kind);

    gint64 start_ns = weft_clock_map_apply(&neighbour->map, weft_clock_map_apply(&host->fit.map, host->range.start_ns));
    double own = weft_clock_map_get_drift(&host->fit.map), further = weft_clock_map_get_drift(&neighbour->map);

    host->map = weft_clock_map_make(host->range.start_ns, start_ns, own + further + own * further);
}

static void
place_around(Graph *self, guint reference)
{
    measure_from(self, reference);
    self->hosts[reference].reference = reference;
    for (gboolean has_placed = TRUE; has_placed;) {
        has_placed = FALSE;
        for (guint i = 0; i < self->n_hosts; i++) {
            const Edge *way = self->ways[i];

            if (way != NULL && self->hosts[i].reference == WEFT_ANY_HOST &&
                self->hosts[way->hosts[way->hosts[0] == i]].reference == reference) {
                place(self, i, reference);
                has_placed = TRUE;
            }
        }
    }
}

/* The bounds curve away from any line, so the worst is at an end. */
static gint64
measure_accuracy(const WeftHostClock *hosts, guint index)
{
    const gint64 ends_ns[] = {hosts[index].range.start_ns, hosts[index].range.end_ns};
    gint64 worst_ns = 0;

    for (guint end = 0; end < G_N_ELEMENTS(ends_ns); end++) {
        gint64 bounds_ns[] = {ends_ns[end], ends_ns[end]}, rounding_ns = 0;
        gint64 chosen_ns = weft_clock_map_apply(&hosts[index].map, ends_ns[end]);

        for (guint step = index; hosts[step].neighbour != step; step = hosts[step].neighbour, rounding_ns += 2) {
            if (!weft_clock_fit_map_bounds(&hosts[step].fit, bounds_ns))
                return WEFT_NO_ACCURACY;
        }
        worst_ns = MAX(worst_ns, MAX(bounds_ns[1] - chosen_ns, chosen_ns - bounds_ns[0]) + rounding_ns);
    }
    return worst_ns;
}

static void
add_counts(WeftHostClock *hosts, const WeftChannel *channel, guint64 n_inversions, gint64 worst_ns)
{
    for (guint end = 0; end < 2; end++) {
        WeftHostClock *host = &hosts[end == 0 ? channel->sender : channel->receiver];

        host->n_matches += channel->messages.count;
        host->n_inversions += n_inversions;
        host->worst_inversion_ns = MAX(host->worst_inversion_ns, worst_ns);
    }
}

static gint64
find_worst_on_hull(const WeftHostClock *hosts, const WeftChannel *channel)
{
    gint64 worst_ns = 0;

    for (guint i = 0; i < channel->hull->len; i++)
        worst_ns = MAX(worst_ns, -weft_message_get_delay(weft_hull_get(channel->hull, i), &hosts[channel->sender].map,
                                                         &hosts[channel->receiver].map));
    return worst_ns;
}

static void
count_inversions(WeftHostClock *hosts, const WeftChannel *channel)
{
    gboolean may_have_any = channel->has_outliers || find_worst_on_hull(hosts, channel) > 0;
    guint64 count = 0;
    gint64 worst_ns = 0;

    for (guint64 i = 0; may_have_any && i < channel->messages.count; i++) {
        gint64 delay_ns = weft_message_get_delay(*(const WeftMessageTimes *)weft_record_list_get(&channel->messages, i),
                                                 &hosts[channel->sender].map, &hosts[channel->receiver].map);

        count += delay_ns < 0;
        worst_ns = MAX(worst_ns, -delay_ns);
    }
    add_counts(hosts, channel, count, worst_ns);
}

void
weft_clock_plan_solve(WeftHostClock *hosts, guint n_hosts, GArray *channels, guint reference)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    g_autofree double *distances = g_new(double, n_hosts);
    g_autofree const Edge **ways = g_new(const Edge *, n_hosts);
    Graph graph = {hosts, n_hosts, edges, distances, ways};

    for (guint i = 0; i < n_hosts; i++) {
        hosts[i].reference = WEFT_ANY_HOST;
        hosts[i].neighbour = i;
    }
    add_edges(&graph, channels);
    if (reference != WEFT_ANY_HOST)
        place_around(&graph, reference);
    for (guint i = 0; i < n_hosts; i++) {
        if (hosts[i].reference == WEFT_ANY_HOST)
            place_around(&graph, find_centre(&graph, i));
    }
    weft_clocks_reconcile(hosts, n_hosts, channels);
    for (guint i = 0; i < channels->len; i++)
        count_inversions(hosts, &g_array_index(channels, WeftChannel, i));
    for (guint i = 0; i < n_hosts; i++) {
        hosts[i].accuracy_ns = hosts[i].n_matches > 0 ? measure_accuracy(hosts, i) : WEFT_NO_ACCURACY;
        if (hosts[i].n_matches == 0)
            hosts[i].kind = WEFT_FIT_NONE;
        else if (hosts[i].n_inversions > 0 && hosts[i].reference != i)
            hosts[i].kind = WEFT_FIT_APPROXIMATE;
    }
}

void
weft_clock_plan_leave(WeftHostClock *hosts, guint n_hosts, const GArray *channels)
{
    for (guint i = 0; i < n_hosts; i++) {
        hosts[i].reference = hosts[i].neighbour = i;
        hosts[i].kind = WEFT_FIT_NONE;
        hosts[i].accuracy_ns = WEFT_NO_ACCURACY;
    }
    for (guint i = 0; i < channels->len; i++) {
        const WeftChannel *channel = &g_array_index(channels, WeftChannel, i);

        add_counts(hosts, channel, channel->n_inversions, find_worst_on_hull(hosts, channel));
    }
}
