/* Compares the kernel analysis, as views see it, with Trace Compass's own, path by path and nanosecond by nanosecond.
 * The two analyses differ a little, as docs/kernel-analysis.md explains, so each kind of path must agree for a share
 * of the time in which Trace Compass has a value. */
#include "cache-scratch.h"
#include "kernel/kernel-analysis.h"
#include "loader.h"
#include "oracle.h"
#include "runner.h"
#include "samples.h"
#include "views/kernel-tree.h"

typedef struct {
    const char *paths; /* an expression */
    double least_share;
    const char *passed_over; /* a value that Trace Compass has where it misreads prev_state; or NULL */
} Kind;

static const Kind kinds[] = {
    {"^CPUs/\\d+$", 0.999},
    {"^CPUs/\\d+/Current_thread$", 0.99999},
    {"^CPUs/\\d+/Frequency$", 0.99999},
    {"^CPUs/\\d+/M.. frequency$", 0.99999},
    {"^CPUs/\\d+/IRQs/", 0.999},
    {"^CPUs/\\d+/Soft_IRQs/", 0.99},
    {"^Threads/\\d+$", 0.99, "6"},
    {"^Threads/\\d+/Exec_name$", 0.99},
    {"^Threads/\\d+/PPID$", 0.99},
    {"^Threads/\\d+/PID$", 0.99},
    {"^Threads/\\d+/Prio$", 0.99},
    {"^Threads/\\d+/System_call$", 0.99, "exit_group"},
    {"^Threads/\\d+/Current_cpu_rq$", 0.99},
};

static gint64
measure_agreement(const WeftStateTree *tree, WeftNodeId node, const WeftOracleInterval *theirs)
{
    WeftIntervalIter iter;
    WeftInterval ours;
    gint64 agreed_ns = 0;

    weft_interval_iter_init(&iter, tree->history, weft_state_tree_get(tree, node)->attribute, theirs->range);
    while (weft_interval_iter_next(&iter, &ours)) {
        g_autofree char *text = weft_state_tree_dup_text(tree, weft_state_tree_read(tree, node, ours));

        if (g_str_equal(text, theirs->value))
            agreed_ns += weft_range_length(weft_range_intersect(ours.range, theirs->range));
    }
    return agreed_ns;
}

static GHashTable *
index_paths(const WeftStateTree *tree)
{
    GHashTable *nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (WeftNodeId node = 1; node < tree->nodes->len; node++) {
        GString *path = g_string_new(NULL);

        weft_state_tree_append_path(tree, node, path);
        g_hash_table_insert(nodes, g_string_free(path, FALSE), GUINT_TO_POINTER(node));
    }
    return nodes;
}

static double
measure_share(const WeftStateTree *tree, const WeftOracleHistory *oracle, const Kind *kind)
{
    g_autoptr(GHashTable) nodes = index_paths(tree);
    g_autoptr(GRegex) regex = g_regex_new(kind->paths, 0, 0, NULL);
    gint64 agreed_ns = 0, total_ns = 0;
    GHashTableIter iter;
    gpointer path, list;

    for (g_hash_table_iter_init(&iter, oracle->attributes); g_hash_table_iter_next(&iter, &path, &list);) {
        WeftNodeId node = GPOINTER_TO_UINT(g_hash_table_lookup(nodes, path));
        guint count = g_regex_match(regex, path, 0, NULL) ? ((const GArray *)list)->len : 0;

        for (guint i = 0; i < count; i++) {
            const WeftOracleInterval *theirs = &g_array_index((GArray *)list, WeftOracleInterval, i);

            if (g_strcmp0(theirs->value, kind->passed_over) == 0)
                continue;
            total_ns += weft_range_length(theirs->range);
            agreed_ns += node != 0 ? measure_agreement(tree, node, theirs) : 0;
        }
    }
    assert_true(total_ns > 0);
    return (double)agreed_ns / (double)total_ns;
}

WEFT_TEST(kernel_paths_hold_what_trace_compass_has_there)
{
    g_autoptr(WeftOracleHistory) oracle = weft_oracle_history_read("tour", "kernel.intervals");

    if (oracle == NULL) {
        skip();
        return;
    }

    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *path = weft_sample_dup_path("tour/tour/kernel");
    WeftLoadRequest request = {(const char *[]){path, NULL}, WEFT_ANALYSES(&weft_kernel_analysis)};
    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, NULL, NULL);
    g_autoptr(WeftStateTree) tree = weft_kernel_tree_find_maker(WEFT_KERNEL_TREE_ID)(
        weft_experiment_get_results(experiment, &weft_kernel_analysis, 0), 0);
    gboolean agrees = TRUE;

    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        double share = measure_share(tree, oracle, kind);

        print_message("%-34s %.6f\n", kind->paths, share);
        agrees &= share >= kind->least_share;
    }
    assert_true(agrees);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_paths_hold_what_trace_compass_has_there),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
