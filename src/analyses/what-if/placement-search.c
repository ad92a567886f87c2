#include "placement-search.h"

#include "order.h"

#include <math.h>

#define N_CANDIDATES 5
#define N_TRIES 3
#define MAX_ROUNDS 30

/* The steps of all replays together, which bounds the rounds on a large trace. */
#define BUDGET 2e7

static int
compare_loads(gconstpointer a, gconstpointer b, gpointer workload)
{
    double first = weft_workload_get_worker(workload, *(const guint32 *)a)->work;
    double second = weft_workload_get_worker(workload, *(const guint32 *)b)->work;

    return WEFT_COMPARE(second, first);
}

guint32 *
weft_placement_new_greedy(const WeftSimulation *simulation)
{
    const WeftCore *cores = (const WeftCore *)simulation->cores->data;
    guint n_workers = simulation->workload->workers->len;
    guint32 *placement = g_new(guint32, n_workers);
    g_autofree guint32 *order = g_new(guint32, n_workers);
    g_autofree double *loads = g_new0(double, simulation->cores->len);

    for (guint32 i = 0; i < n_workers; i++)
        order[i] = i;
    g_qsort_with_data(order, (int)n_workers, sizeof *order, compare_loads, (gpointer)simulation->workload);
    for (guint i = 0; i < n_workers; i++) {
        double work = weft_workload_get_worker(simulation->workload, order[i])->work;
        guint32 best = 0;

        for (guint32 core = 1; core < simulation->cores->len; core++) {
            if ((loads[core] + work) / weft_core_get_speed(&cores[core]) <
                (loads[best] + work) / weft_core_get_speed(&cores[best]))
                best = core;
        }
        loads[best] += work;
        placement[order[i]] = best;
    }
    return placement;
}

typedef struct {
    guint32 *placement;
    gint64 run_time_ns;
} Candidate;

/* By roulette among those that are no worse than @self: the sooner one ends, the likelier. */
static const Candidate *
choose_leader(const Candidate *cohort, const Candidate *self, GRand *random)
{
    const Candidate *leader = self;
    double total = 0;

    for (const Candidate *other = cohort; other < cohort + N_CANDIDATES; other++) {
        double weight = other->run_time_ns <= self->run_time_ns ? 1 / (1.0 + (double)other->run_time_ns) : 0;

        total += weight;
        if (g_rand_double(random) * total < weight)
            leader = other;
    }
    return leader;
}

/* Cores have no order in which to narrow an interval, so what narrows is @freedom: the share of workers that may be
 * anywhere else than where @leader has them. */
static void
try_near(const WeftSimulation *simulation, Candidate *self, const guint32 *leader, double freedom, GRand *random)
{
    guint n_workers = simulation->workload->workers->len;
    g_autofree guint32 *placement = g_new(guint32, n_workers);

    for (guint i = 0; i < n_workers; i++)
        placement[i] = g_rand_double(random) < freedom
                           ? (guint32)g_rand_int_range(random, 0, (gint32)simulation->cores->len)
                           : leader[i];

    gint64 run_time_ns = weft_simulation_run(simulation, placement, NULL);

    if (run_time_ns < self->run_time_ns) {
        memcpy(self->placement, placement, n_workers * sizeof *placement);
        self->run_time_ns = run_time_ns;
    }
}

guint32 *
weft_placement_new_by_cohort(const WeftSimulation *simulation, const guint32 *greedy)
{
    guint n_workers = simulation->workload->workers->len;
    guint n_rounds =
        (guint)CLAMP(BUDGET / weft_simulation_get_cost(simulation) / (N_CANDIDATES * N_TRIES), 1, MAX_ROUNDS);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Candidate cohort[N_CANDIDATES], *best = cohort;

    for (guint i = 0; i < N_CANDIDATES; i++) {
        cohort[i] = (Candidate){g_memdup2(greedy, n_workers * sizeof *greedy), G_MAXINT64};
        try_near(simulation, &cohort[i], greedy, i > 0, random);
    }
    for (guint round = 1; round <= n_rounds && !g_cancellable_is_cancelled(simulation->cancellable); round++) {
        /* From nearly all down to two. */
        double freedom = pow(MIN(2.0 / n_workers, 0.5), (double)round / n_rounds);

        for (Candidate *self = cohort; self < cohort + N_CANDIDATES; self++) {
            const Candidate *leader = choose_leader(cohort, self, random);

            for (guint i = 0; i < N_TRIES; i++)
                try_near(simulation, self, leader->placement, freedom, random);
        }
    }
    for (guint i = 1; i < N_CANDIDATES; i++)
        best = cohort[i].run_time_ns < best->run_time_ns ? &cohort[i] : best;

    guint32 *placement = g_steal_pointer(&best->placement);

    for (guint i = 0; i < N_CANDIDATES; i++)
        g_free(cohort[i].placement);
    return placement;
}
