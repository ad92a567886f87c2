/* Compares every nanosecond of every thread and CPU with Trace Compass. docs/kernel-analysis.md explains each kind of
 * difference that is allowed here. */
#include "invariants.h"
#include "oracle.h"
#include "recorded.h"

#define ABSENT (-1)
#define BIT(state) (1u << (state))
#define INTERRUPTED (BIT(WEFT_STATE_IRQ) | BIT(WEFT_STATE_SOFTIRQ))
#define MODES (WEFT_STATES_ON_CPU & ~INTERRUPTED)
#define ASLEEP (BIT(WEFT_THREAD_BLOCKED) | BIT(WEFT_THREAD_UNINTERRUPTIBLE))
#define MODE_UNTOLD (BIT(WEFT_STATE_RUNNING) | BIT(WEFT_STATE_KERNEL))

typedef struct {
    int theirs;
    guint ours;
    double limit; /* on the time, over all rows, as a share of the trace's length; 0 for none */
} Pairing;

static const Pairing thread_pairings[] = {
    {ABSENT, BIT(WEFT_STATE_NONE) | BIT(WEFT_STATE_UNKNOWN)},
    {0, BIT(WEFT_STATE_UNKNOWN)},
    {1, ASLEEP},
    {2, BIT(WEFT_STATE_USER)},
    {3, BIT(WEFT_STATE_SYSCALL)},
    {4, INTERRUPTED},
    {5, BIT(WEFT_THREAD_PREEMPTED) | BIT(WEFT_THREAD_WAITING)},

    {6, BIT(WEFT_THREAD_BLOCKED)},                                                  /* asleep in the statedump */
    {6, BIT(WEFT_THREAD_PREEMPTED) | BIT(WEFT_THREAD_IDLE) | BIT(WEFT_STATE_NONE)}, /* prev_state misread */
    {0, BIT(WEFT_STATE_NONE)},                                                      /* a zombie in the statedump */
    {2, MODE_UNTOLD},
    {ABSENT, WEFT_STATES_ON_CPU, 0.04},   /* before its CPU's first switch */
    {7, WEFT_STATES_ON_CPU, 0.001},       /* the thread that runs the statedump */
    {2, BIT(WEFT_STATE_SYSCALL), 0.001},  /* an exit with no entry */
    {1, BIT(WEFT_THREAD_WAITING), 0.001}, /* woken just before it blocked */
    {4, MODES, 0.003},                    /* after a softirq, while another is raised */
    {2, INTERRUPTED, 0.001},              /* after a nested interrupt, or in a timer's callback */
    {5, WEFT_STATES_ON_CPU, 0.001},       /* migrated while it ran */
    {0},
};

static const Pairing cpu_pairings[] = {
    {ABSENT, BIT(WEFT_STATE_UNKNOWN)},
    {0, BIT(WEFT_CPU_IDLE)},
    {2, BIT(WEFT_STATE_USER)},
    {4, BIT(WEFT_STATE_SYSCALL)},
    {8, BIT(WEFT_STATE_SOFTIRQ)},
    {16, BIT(WEFT_STATE_IRQ)},

    {2, MODE_UNTOLD},
    {ABSENT, BIT(WEFT_CPU_IDLE) | BIT(WEFT_STATE_RUNNING), 0.05}, /* before the first switch */
    {2, BIT(WEFT_STATE_SYSCALL), 0.001},                          /* an exit with no entry */
    {0, BIT(WEFT_STATE_IRQ), 0.002},                              /* in a timer's callback */
    {2, BIT(WEFT_STATE_IRQ), 0.001},                              /* likewise */
    {0},
};

typedef struct {
    const WeftOracleHistory *oracle;
    WeftKernelResults kernel;
    const Pairing *pairings;
    gint64 paired_ns[G_N_ELEMENTS(thread_pairings)];
} Comparison;

/* Trace Compass's intervals of @path within the trace, with its gaps filled in. */
static GArray *
dup_theirs(const WeftOracleHistory *oracle, const char *path)
{
    const GArray *listed = g_hash_table_lookup(oracle->attributes, path);
    GArray *tiles = g_array_new(FALSE, FALSE, sizeof(WeftInterval));
    WeftInterval gap = {oracle->range, (guint64)ABSENT};

    for (guint i = 0; listed != NULL && i < listed->len; i++) {
        const WeftOracleInterval *interval = &g_array_index(listed, WeftOracleInterval, i);
        WeftInterval tile = {weft_range_intersect(interval->range, oracle->range),
                             (guint64)g_ascii_strtoll(interval->value, NULL, 10)};

        gap.range.end_ns = tile.range.start_ns;
        g_array_append_val(tiles, gap);
        g_array_append_val(tiles, tile);
        gap.range = (WeftRange){tile.range.end_ns, oracle->range.end_ns};
    }
    return g_array_append_val(tiles, gap);
}

static void
pair(Comparison *self, const char *path, WeftInterval theirs, guint state, gint64 duration_ns)
{
    for (guint i = 0; self->pairings[i].ours != 0; i++) {
        if (self->pairings[i].theirs == (int)theirs.value && (self->pairings[i].ours & BIT(state)) != 0) {
            self->paired_ns[i] += duration_ns;
            return;
        }
    }
    fail_msg("%s is %d from %" G_GINT64_FORMAT ", where Weft has state %u", path, (int)theirs.value,
             theirs.range.start_ns, state);
}

static void
compare_states(Comparison *self, const char *path, WeftAttribute attribute)
{
    g_autoptr(GArray) tiles = dup_theirs(self->oracle, path);

    for (guint i = 0; i < tiles->len; i++) {
        WeftInterval theirs = g_array_index(tiles, WeftInterval, i);
        gint64 totals_ns[WEFT_MAX_STATES];

        weft_history_sum(self->kernel.history, attribute, theirs.range, totals_ns);
        totals_ns[WEFT_STATE_NONE] = weft_range_length(theirs.range) - weft_sum_states(totals_ns, 0xfffe);
        for (guint state = 0; state < WEFT_MAX_STATES; state++) {
            if (totals_ns[state] > 0)
                pair(self, path, theirs, state, totals_ns[state]);
        }
    }
}

static void
check_limits(const Comparison *self)
{
    for (guint i = 0; self->pairings[i].ours != 0; i++) {
        double share = (double)self->paired_ns[i] / (double)weft_range_length(self->oracle->range);

        if (self->pairings[i].limit > 0 && share > self->pairings[i].limit)
            fail_msg("pairing %u covers %g of the trace", i, share);
    }
}

/* Once Trace Compass knows a CPU's thread, there is no difference at all. */
static void
compare_occupants(const Comparison *self, const WeftCpuRecord *cpu)
{
    g_autofree char *path = g_strdup_printf("CPUs/%u/Current_thread", cpu->number);
    g_autoptr(GArray) tiles = dup_theirs(self->oracle, path);

    for (guint i = 0; i < tiles->len; i++) {
        WeftInterval theirs = g_array_index(tiles, WeftInterval, i), ours;

        if ((int)theirs.value == ABSENT || weft_range_is_empty(theirs.range))
            continue;
        assert_true(weft_history_get_at(self->kernel.history, cpu->occupant, theirs.range.start_ns, &ours));
        assert_true(weft_state_of(ours.value) >= WEFT_OCCUPANT_IDLE);
        assert_int_equal(self->kernel.threads[weft_detail_of(ours.value)].tid, theirs.value);
        assert_int_equal(ours.range.end_ns, theirs.range.end_ns);
    }
}

static void
compare(const char *folder, const char *trace)
{
    g_autoptr(WeftOracleHistory) oracle = weft_oracle_history_read(folder, "kernel.intervals");

    if (oracle == NULL)
        skip();

    g_autoptr(WeftExperiment) experiment = analyse_path(weft_corpus_dup_path(trace));
    Comparison threads = {oracle, weft_kernel_results_of(get_results(experiment)), thread_pairings};
    Comparison cpus = {oracle, threads.kernel, cpu_pairings};

    assert_invariants(get_results(experiment));
    assert_true(threads.kernel.end_thread > 50);
    for (WeftThreadNumber thread = 1; thread < threads.kernel.end_thread; thread++) {
        g_autofree char *path = g_strdup_printf("Threads/%d", threads.kernel.threads[thread].tid);

        compare_states(&threads, path, threads.kernel.threads[thread].folder + WEFT_THREAD_STATE);
    }
    for (const WeftCpuRecord *cpu = cpus.kernel.cpus; cpu < cpus.kernel.cpus + cpus.kernel.n_cpus; cpu++) {
        g_autofree char *path = g_strdup_printf("CPUs/%u", cpu->number);

        compare_states(&cpus, path, cpu->state);
        compare_occupants(&cpus, cpu);
    }
    check_limits(&threads);
    check_limits(&cpus);
}

WEFT_TEST(states_on_a_current_kernel_differ_only_as_explained)
{
    compare("tour", "recorded/tour/tour/kernel");
    compare("cpufreq", "recorded/cpufreq/cpufreq");
    compare("disk-io", "recorded/disk-io/disk-io");
    compare("rt-periodic", "recorded/rt-periodic/rt-periodic/kernel");
    compare("startup", "recorded/startup/startup");
}

WEFT_TEST(states_on_old_kernels_differ_only_as_explained)
{
    compare("many-threads", "public/ctf/tracecompass/many-threads");
    compare("synctraces/scp_dest", "public/ctf/tracecompass/synctraces/scp_dest");
    compare("synctraces/scp_src", "public/ctf/tracecompass/synctraces/scp_src");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_on_a_current_kernel_differ_only_as_explained),
        cmocka_unit_test(states_on_old_kernels_differ_only_as_explained),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
