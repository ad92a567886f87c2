#include "outcome.h"

#include "radix-sort.h"

WeftOutcome *
weft_outcome_new(GArray *cores)
{
    WeftOutcome self = {g_array_ref(cores), g_array_new(FALSE, FALSE, sizeof(WeftCoreTurn)), 0,
                        g_new0(gint64, cores->len), g_new0(double, cores->len)};

    return g_memdup2(&self, sizeof self);
}

void
weft_outcome_free(WeftOutcome *self)
{
    g_array_unref(self->cores);
    g_array_unref(self->turns);
    g_free(self->busy_ns);
    g_free(self->energies);
    g_free(self);
}

void
weft_outcome_add_turn(WeftOutcome *self, WeftCoreTurn turn)
{
    WeftCoreTurn *last = self->turns->len > 0 ? &g_array_index(self->turns, WeftCoreTurn, self->turns->len - 1) : NULL;

    self->run_time_ns = MAX(self->run_time_ns, turn.range.end_ns);
    self->busy_ns[turn.core] = MIN(self->busy_ns[turn.core] + weft_range_length(turn.range), WEFT_MAX_TIME_NS);
    if (last != NULL && last->core == turn.core && last->worker == turn.worker &&
        last->range.end_ns == turn.range.start_ns)
        last->range.end_ns = turn.range.end_ns;
    else
        g_array_append_val(self->turns, turn);
}

typedef struct {
    double top;
    int n_cores;
    int n_busy;
} Cluster;

/* Of Cluster, the fastest first. Fills @of_cores with each core's index among them. */
static GArray *
find_clusters(const GArray *cores, guint *of_cores)
{
    GArray *clusters = g_array_new(FALSE, FALSE, sizeof(Cluster));

    for (int round = 0; round < 2; round++) {
        for (guint core = 0; core < cores->len; core++) {
            Cluster own = {g_array_index(cores, WeftCore, core).top};
            guint place = 0;

            while (place < clusters->len && g_array_index(clusters, Cluster, place).top > own.top)
                place++;
            if (place == clusters->len || g_array_index(clusters, Cluster, place).top < own.top)
                g_array_insert_val(clusters, place, own);
            g_array_index(clusters, Cluster, place).n_cores += round;
            of_cores[core] = place;
        }
    }
    return clusters;
}

/* As many threads as could have moved up to an idle core. */
static int
count_misplaced(const GArray *clusters)
{
    int n_idle = 0, n_misplaced = 0;

    for (guint i = 0; i < clusters->len; i++) {
        const Cluster *cluster = &g_array_index(clusters, Cluster, i);
        int n_moved = CLAMP(cluster->n_busy, 0, MAX(n_idle, 0));

        n_misplaced += n_moved;
        n_idle += cluster->n_cores - cluster->n_busy - n_moved;
    }
    return n_misplaced;
}

WeftOutcomeFigures
weft_outcome_measure(const WeftOutcome *self, guint n_workers)
{
    WeftOutcomeFigures figures = {0};
    gsize n_edges = 2 * (gsize)self->turns->len;
    g_autofree WeftSortItem *edges = weft_sort_items_new(n_edges);
    g_autofree guint *of_cores = g_new(guint, self->cores->len), *of_workers = g_new0(guint, n_workers);
    g_autoptr(GArray) clusters = find_clusters(self->cores, of_cores);
    double busy_ns = 0, any_ns = 0, misplaced_ns = 0;
    int n_busy = 0;

    for (gsize i = 0; i < self->turns->len; i++) {
        const WeftCoreTurn *turn = &g_array_index(self->turns, WeftCoreTurn, i);
        guint cluster = of_cores[turn->core];

        figures.n_migrations += of_workers[turn->worker] != 0 && of_workers[turn->worker] != cluster + 1;
        of_workers[turn->worker] = cluster + 1;
        edges[2 * i] = (WeftSortItem){(guint64)turn->range.start_ns, 2 * cluster + 1};
        edges[2 * i + 1] = (WeftSortItem){(guint64)turn->range.end_ns, 2 * cluster};
    }
    weft_radix_sort(edges, n_edges);
    for (gsize i = 0; i + 1 < n_edges; i++) {
        int change = edges[i].tag % 2 != 0 ? 1 : -1;
        double length_ns = (double)(edges[i + 1].key - edges[i].key);

        g_array_index(clusters, Cluster, edges[i].tag / 2).n_busy += change;
        n_busy += change;
        busy_ns += n_busy * length_ns;
        any_ns += n_busy > 0 ? length_ns : 0;
        misplaced_ns += count_misplaced(clusters) * length_ns;
    }
    for (guint core = 0; core < self->cores->len; core++)
        figures.energy += self->energies[core];
    figures.utilization = busy_ns / (double)MAX(self->run_time_ns, 1) / self->cores->len;
    figures.parallelism = any_ns > 0 ? busy_ns / any_ns : 0;
    figures.misplaced_ns = (gint64)MIN(misplaced_ns, (double)WEFT_MAX_TIME_NS);
    return figures;
}

double *
weft_outcome_dup_windows(const WeftOutcome *self, gint64 window_ns, guint n_windows)
{
    double *windows = g_new0(double, n_windows);

    for (guint i = 0; i < self->turns->len; i++) {
        WeftRange range = g_array_index(self->turns, WeftCoreTurn, i).range;

        for (gint64 at = range.start_ns / window_ns; at < n_windows && at * window_ns < range.end_ns; at++) {
            WeftRange part = weft_range_intersect(range, (WeftRange){at * window_ns, (at + 1) * window_ns});

            windows[at] += (double)weft_range_length(part) / (double)window_ns / self->cores->len;
        }
    }
    return windows;
}
