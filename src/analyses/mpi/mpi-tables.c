#include "mpi-analysis.h"

#include "kernel/kernel-analysis.h"
#include "mpi-stays.h"
#include "segment-set.h"

#include <glib/gi18n.h>
#include <math.h>

#define START_COLUMN 2

static const WeftTableColumn cycle_columns[] = {
    {"step", N_("Step"), WEFT_COLUMN_ID},
    {"op", N_("Collective"), WEFT_COLUMN_TEXT},
    [START_COLUMN] = {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    {"ranks", N_("Ranks"), WEFT_COLUMN_COUNT},
    {"slowest_rank", N_("Slowest"), WEFT_COLUMN_ID},
    {"lost_ns", N_("Lost"), WEFT_COLUMN_DURATION},
    {"mean_compute_ns", N_("Mean Work"), WEFT_COLUMN_DURATION},
    {"max_compute_ns", N_("Most Work"), WEFT_COLUMN_DURATION},
    {"saving_ns", N_("Saving"), WEFT_COLUMN_DURATION},
    {"load_balance", N_("Balance"), WEFT_COLUMN_SHARE},
    {"imbalance", N_("Imbalance"), WEFT_COLUMN_SHARE},
    {"communication_efficiency", N_("Comm. Eff."), WEFT_COLUMN_SHARE},
    {"parallel_efficiency", N_("Parallel Eff."), WEFT_COLUMN_SHARE},
    {"busy_wait_ns", N_("Busy Wait"), WEFT_COLUMN_DURATION},
    {"noise_ns", N_("Noise"), WEFT_COLUMN_DURATION},
};

static const WeftTableColumn rank_columns[] = {
    {"rank", N_("Rank"), WEFT_COLUMN_ID},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"steps", N_("Steps"), WEFT_COLUMN_COUNT},
    {"compute_ns", N_("Work"), WEFT_COLUMN_DURATION},
    {"wait_ns", N_("Wait"), WEFT_COLUMN_DURATION},
    {"times_slowest", N_("Times Slowest"), WEFT_COLUMN_COUNT},
    {"caused_ns", N_("Lost by Others"), WEFT_COLUMN_DURATION},
    {"busy_wait_ns", N_("Busy Wait"), WEFT_COLUMN_DURATION},
    {"noise_ns", N_("Noise"), WEFT_COLUMN_DURATION},
};

typedef struct {
    WeftMpiStay slowest; /* the last to arrive */
    WeftRange range;
    gint64 n_ranks;
    gint64 n_computing; /* ranks whose work is known */
    gint64 compute_ns;
    gint64 max_compute_ns;
    gint64 lost_ns;
    WeftMpiKernelTimes kernel;
} Cycle;

typedef struct {
    gint64 rank; /* first, as its key in a table */
    gint64 tid;
    gint64 n_steps;
    gint64 compute_ns;
    gint64 wait_ns;
    gint64 n_slowest;
    gint64 caused_ns;
    WeftMpiKernelTimes kernel;
} RankTotals;

static void
add_stay(Cycle *self, const WeftMpiStay *stay)
{
    if (self->n_ranks == 0 || stay->wait.start_ns > self->slowest.wait.start_ns)
        self->slowest = *stay;
    self->range.start_ns = self->n_ranks++ == 0 ? stay->work.start_ns : MIN(self->range.start_ns, stay->work.start_ns);
    self->range.end_ns = stay->wait.end_ns;
    self->n_computing += stay->has_compute;
    self->compute_ns += stay->compute_ns;
    self->max_compute_ns = MAX(self->max_compute_ns, stay->compute_ns);
}

static gboolean
touches(const Cycle *self, WeftRange range)
{
    return weft_segment_overlaps(self->range, range);
}

/* Of Cycle, by number. Only those that touch @range have their lost time and kernel times. */
static GArray *
gather_cycles(WeftMpiStays *stays, WeftRange range)
{
    GArray *cycles = g_array_new(FALSE, TRUE, sizeof(Cycle));
    WeftMpiStay stay;

    while (weft_mpi_stays_next(stays, &stay)) {
        g_array_set_size(cycles, MAX(cycles->len, (guint)stay.cycle + 1));
        add_stay(&g_array_index(cycles, Cycle, stay.cycle), &stay);
    }
    while (weft_mpi_stays_next(stays, &stay)) {
        Cycle *cycle = &g_array_index(cycles, Cycle, stay.cycle);

        if (!touches(cycle, range))
            continue;

        /* A rank may leave a reduction before the last has come. */
        cycle->lost_ns += MIN(cycle->slowest.wait.start_ns, stay.wait.end_ns) - stay.wait.start_ns;
        weft_mpi_stays_add_kernel_times(stays, &stay, &cycle->kernel);
    }
    return cycles;
}

static WeftTableCell
make_ratio(gboolean is_known, double above, double below)
{
    return is_known && below > 0 ? weft_table_real(above / below) : weft_table_null();
}

static void
append_cycle(WeftTable *table, const Cycle *cycle)
{
    gboolean is_known = cycle->n_computing == cycle->n_ranks;
    double mean_ns = (double)cycle->compute_ns / (double)cycle->n_ranks, max_ns = (double)cycle->max_compute_ns;
    double length_ns = (double)weft_range_length(cycle->range);
    WeftTableCell cells[] = {
        weft_table_integer(cycle->slowest.step),
        weft_table_text_if_any(cycle->slowest.op),
        weft_table_integer(cycle->range.start_ns),
        weft_table_integer(weft_range_length(cycle->range)),
        weft_table_integer(cycle->n_ranks),
        weft_table_integer(cycle->slowest.rank),
        weft_table_integer(cycle->lost_ns),
        weft_table_integer_if(is_known, llround(mean_ns)),
        weft_table_integer_if(is_known, cycle->max_compute_ns),
        weft_table_integer_if(is_known, cycle->max_compute_ns - llround(mean_ns)),
        make_ratio(is_known, mean_ns, max_ns),
        make_ratio(is_known, max_ns - mean_ns, mean_ns),
        make_ratio(is_known, max_ns, length_ns),
        make_ratio(is_known, mean_ns, length_ns),
        weft_table_integer_if(cycle->kernel.is_known, cycle->kernel.busy_wait_ns),
        weft_table_integer_if(cycle->kernel.is_known, cycle->kernel.noise_ns),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(cycle_columns));
    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = cycle->range});
}

static WeftTable *
build_cycles(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(cycle_columns, G_N_ELEMENTS(cycle_columns));
    g_autoptr(WeftMpiStays) stays = weft_mpi_stays_new(experiment);
    g_autoptr(GArray) cycles = gather_cycles(stays, range);

    for (guint i = 0; i < cycles->len; i++) {
        if (touches(&g_array_index(cycles, Cycle, i), range))
            append_cycle(table, &g_array_index(cycles, Cycle, i));
    }
    weft_table_sort(table, START_COLUMN, FALSE);
    return table;
}

static void
append_rank(WeftTable *table, const RankTotals *totals)
{
    WeftTableCell cells[] = {
        weft_table_integer(totals->rank),
        weft_table_integer_if(totals->tid != WEFT_UNKNOWN_ID, totals->tid),
        weft_table_integer(totals->n_steps),
        weft_table_integer(totals->compute_ns),
        weft_table_integer(totals->wait_ns),
        weft_table_integer(totals->n_slowest),
        weft_table_integer(totals->caused_ns),
        weft_table_integer_if(totals->kernel.is_known, totals->kernel.busy_wait_ns),
        weft_table_integer_if(totals->kernel.is_known, totals->kernel.noise_ns),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(rank_columns));
    weft_table_append(table, cells);
}

static void
add_to_rank(GHashTable *ranks, const WeftMpiStays *stays, const WeftMpiStay *stay, const Cycle *cycle)
{
    RankTotals *totals = g_hash_table_lookup(ranks, &stay->rank);

    if (totals == NULL) {
        totals = g_memdup2(&(RankTotals){stay->rank, stay->tid}, sizeof *totals);
        g_hash_table_add(ranks, totals);
    }
    totals->n_steps++;
    totals->compute_ns += stay->compute_ns;
    totals->wait_ns += weft_range_length(stay->wait);
    if (cycle->slowest.rank == stay->rank) {
        totals->n_slowest++;
        totals->caused_ns += cycle->lost_ns;
    }
    weft_mpi_stays_add_kernel_times(stays, stay, &totals->kernel);
}

static WeftTable *
build_ranks(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(rank_columns, G_N_ELEMENTS(rank_columns));
    g_autoptr(WeftMpiStays) stays = weft_mpi_stays_new(experiment);
    g_autoptr(GArray) cycles = gather_cycles(stays, range);
    g_autoptr(GHashTable) ranks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    GHashTableIter iter;
    gpointer totals;

    for (WeftMpiStay stay; weft_mpi_stays_next(stays, &stay);) {
        if (touches(&g_array_index(cycles, Cycle, stay.cycle), range))
            add_to_rank(ranks, stays, &stay, &g_array_index(cycles, Cycle, stay.cycle));
    }
    for (g_hash_table_iter_init(&iter, ranks); g_hash_table_iter_next(&iter, &totals, NULL);)
        append_rank(table, totals);
    weft_table_sort(table, 0, FALSE);
    return table;
}

const WeftOutput weft_mpi_imbalance_output = {
    .id = "mpi-imbalance",
    .title = N_("MPI Steps"),
    .description = N_("Each step's slowest rank, and the time that the others lost"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_mpi_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_cycles,
};

const WeftOutput weft_mpi_ranks_output = {
    .id = "mpi-ranks",
    .title = N_("MPI Ranks"),
    .description = N_("Each rank's work and waits, and the waits that it caused"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_mpi_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_ranks,
};
