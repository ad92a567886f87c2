/* The kernel analysis against what each recorded workload wrote down of itself in its truth.txt. */
#include "events/event-counts.h"
#include "invariants.h"
#include "recorded.h"
#include "story.h"
#include "units.h"

#define US WEFT_NS_PER_US
#define MS WEFT_NS_PER_MS

static gint64
get_cell(const WeftTable *table, guint row, const char *name)
{
    guint n_columns = 0;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);

    for (guint i = 0; i < n_columns; i++) {
        if (g_str_equal(columns[i].name, name))
            return weft_table_get_row(table, row)[i].integer;
    }
    g_error("there is no column %s", name);
}

static gint64
sum_column(const WeftTable *table, const char *name)
{
    gint64 sum = 0;

    for (guint row = 0; row < weft_table_get_n_rows(table); row++)
        sum += get_cell(table, row, name);
    return sum;
}

static gint64
measure_thread(WeftExperiment *experiment, WeftRange range, int tid, const char *column)
{
    g_autoptr(WeftTable) table = weft_threads_output.build_table(&weft_threads_output, experiment, range);

    for (guint row = 0; row < weft_table_get_n_rows(table); row++) {
        if (get_cell(table, row, "tid") == tid)
            return get_cell(table, row, column);
    }
    g_error("there is no thread %d", tid);
}

/* From the workload's CLOCK_MONOTONIC. */
static WeftRange
make_range(const WeftExperiment *experiment, gint64 start_ns, gint64 end_ns)
{
    gint64 offset_ns = weft_store_get_info(weft_experiment_get_trace(experiment, 0)->store)->clock_offset_ns;

    return (WeftRange){start_ns + offset_ns, end_ns + offset_ns};
}

WEFT_TEST(the_urgent_thread_preempts_job_60_for_three_milliseconds)
{
    g_autoptr(WeftExperiment) experiment = analyse_path(weft_sample_dup_path("rt-periodic/rt-periodic/kernel"));
    WeftRange job = make_range(experiment, 5545300000, 5549328948);
    WeftRange urgent = make_range(experiment, 5545642156, 5548643802);

    assert_in_range(measure_thread(experiment, job, 214, "preempted_ns"), 3 * MS, 3 * MS + 30 * US);
    assert_in_range(measure_thread(experiment, job, 214, "running_ns"), MS, MS + 30 * US);
    assert_in_range(measure_thread(experiment, job, 214, "waiting_ns"), 1, 11 * US);
    assert_int_equal(measure_thread(experiment, urgent, 214, "preempted_ns"), weft_range_length(urgent));
    assert_int_equal(measure_thread(experiment, urgent, 215, "running_ns"), weft_range_length(urgent));
}

WEFT_TEST(the_lock_holder_is_boosted_only_by_the_inheriting_mutex)
{
    g_autoptr(WeftExperiment) experiment = analyse_path(weft_sample_dup_path("rt-periodic/rt-periodic/kernel"));
    WeftKernelResults kernel = weft_kernel_results_of(get_results(experiment));
    WeftThreadNumber low = find_thread(get_results(experiment), 217);
    WeftRange unlocks = make_range(experiment, 5952338426, 6746325427);
    gint64 plain = 0, inheriting = 0, after = 0;

    weft_kernel_results_get_near(&kernel, low, WEFT_THREAD_PRIORITY, unlocks.start_ns, &plain);
    weft_kernel_results_get_near(&kernel, low, WEFT_THREAD_PRIORITY, unlocks.end_ns, &inheriting);
    weft_kernel_results_get_near(&kernel, low, WEFT_THREAD_PRIORITY, unlocks.end_ns + MS, &after);
    assert_int_equal(plain, 99 - 10);
    assert_int_equal(inheriting, 99 - 50);
    assert_int_equal(after, 99 - 10);
}

WEFT_TEST(the_slow_start_up_is_a_chain_of_waits_that_ends_in_a_sleep)
{
    static const int chain[] = {137, 240, 260, 262, 263};
    g_autoptr(WeftExperiment) experiment = analyse_path(weft_sample_dup_path("startup/startup"));
    WeftRange whole = weft_experiment_get_range(experiment);

    for (gsize i = 1; i < G_N_ELEMENTS(chain); i++) {
        assert_int_equal(measure_thread(experiment, whole, chain[i], "ppid"), chain[i - 1]);
        assert_true(measure_thread(experiment, whole, chain[i], "blocked_ns") > 2500 * MS);
    }
    assert_true(measure_thread(experiment, whole, 263, "blocked_ns") < 2503 * MS);
    assert_int_equal(find_wake_up(get_results(experiment), 263)->from, WEFT_NOBODY);
    assert_int_equal(find_wake_up(get_results(experiment), 262)->from, find_thread(get_results(experiment), 263));
}

WEFT_TEST(workers_are_blocked_for_as_long_as_they_waited_for_their_mutex)
{
    static const gint64 waited_ns[] = {167045873, 140416447, 171381242};
    g_autoptr(WeftExperiment) experiment = analyse_path(weft_sample_dup_path("tour/tour/kernel"));
    WeftRange whole = weft_experiment_get_range(experiment);

    for (int i = 0; i < 3; i++) {
        gint64 off_cpu_ns = measure_thread(experiment, whole, 354 + i, "blocked_ns") +
                            measure_thread(experiment, whole, 354 + i, "waiting_ns");

        assert_in_range(off_cpu_ns, waited_ns[i] - MS, waited_ns[i] + 2 * MS);
        assert_int_equal(measure_thread(experiment, whole, 354 + i, "pid"), 350);
    }
}

WEFT_TEST(switches_and_cpu_time_agree_with_getrusage)
{
    char *path = weft_corpus_dup_path("recorded/same-run/lttng");

    if (path == NULL)
        skip();

    g_autoptr(WeftExperiment) experiment = analyse_path(path);
    WeftRange whole = weft_experiment_get_range(experiment);

    assert_int_equal(measure_thread(experiment, whole, 224, "switches"), 102);
    assert_int_equal(measure_thread(experiment, whole, 223, "switches"), 203);
    assert_in_range(measure_thread(experiment, whole, 224, "running_ns"), 555 * MS, 565 * MS);
    assert_in_range(measure_thread(experiment, whole, 223, "running_ns"), 187 * MS, 197 * MS);
}

static void
check_parts_add_up(WeftExperiment *experiment, const WeftOutput *output, gint64 cut_ns)
{
    WeftRange whole = weft_experiment_get_range(experiment);
    g_autoptr(WeftTable) all = output->build_table(output, experiment, whole);
    g_autoptr(WeftTable) before = output->build_table(output, experiment, (WeftRange){whole.start_ns, cut_ns});
    g_autoptr(WeftTable) after = output->build_table(output, experiment, (WeftRange){cut_ns, whole.end_ns});
    guint n_columns = 0;
    const WeftTableColumn *columns = weft_table_get_columns(all, &n_columns);

    for (const WeftTableColumn *column = columns; column < columns + n_columns; column++) {
        if (column->kind == WEFT_COLUMN_DURATION || column->kind == WEFT_COLUMN_COUNT)
            assert_int_equal(sum_column(before, column->name) + sum_column(after, column->name),
                             sum_column(all, column->name));
    }
}

WEFT_TEST(tables_are_exact_for_any_range_with_or_without_losses)
{
    static const char *const samples[] = {"tour/tour",        "containers/containers", "lossy/discard",
                                          "lossy/overwrite",  "lossy/rotation",        "lossy/snapshot",
                                          "lossy/split-files"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(WeftExperiment) experiment = analyse_path(weft_sample_dup_path(samples[i]));
        WeftRange whole = weft_experiment_get_range(experiment);
        const WeftKernelReport *report = weft_kernel_results_of(get_results(experiment)).report;

        assert_invariants(get_results(experiment));
        assert_memory_equal(report->repairs, (guint64[WEFT_N_REPAIRS]){0}, sizeof report->repairs);
        for (guint try = 0; try < 5; try++) {
            gint64 cut_ns = whole.start_ns + (gint64)(g_rand_double(random) * (double)weft_range_length(whole));
            g_autoptr(WeftTable) threads =
                weft_threads_output.build_table(&weft_threads_output, experiment, (WeftRange){cut_ns, whole.end_ns});
            g_autoptr(WeftTable) cpus =
                weft_cpus_output.build_table(&weft_cpus_output, experiment, (WeftRange){cut_ns, whole.end_ns});

            assert_int_equal(sum_column(threads, "running_ns"), sum_column(cpus, "busy_ns"));
            check_parts_add_up(experiment, &weft_threads_output, cut_ns);
            check_parts_add_up(experiment, &weft_cpus_output, cut_ns);
            check_parts_add_up(experiment, &weft_event_counts_output, cut_ns);
        }
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_urgent_thread_preempts_job_60_for_three_milliseconds),
        cmocka_unit_test(the_lock_holder_is_boosted_only_by_the_inheriting_mutex),
        cmocka_unit_test(the_slow_start_up_is_a_chain_of_waits_that_ends_in_a_sleep),
        cmocka_unit_test(workers_are_blocked_for_as_long_as_they_waited_for_their_mutex),
        cmocka_unit_test(switches_and_cpu_time_agree_with_getrusage),
        cmocka_unit_test(tables_are_exact_for_any_range_with_or_without_losses),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
