#include "interval-batch.h"
#include "jvm/jvm-analysis.h"
#include "jvm/jvm-schema.h"
#include "recorded.h"
#include "units.h"

#define MIB (1 << 20)

static WeftExperiment *
analyse(const char *path)
{
    g_autoptr(GError) error = NULL;
    WeftLoadRequest request = {(const char *[]){path, NULL}, WEFT_ANALYSES(&weft_kernel_analysis, &weft_jvm_analysis)};
    WeftExperiment *experiment = weft_experiment_load(&request, NULL, &error);

    g_assert_no_error(error);
    return experiment;
}

static WeftExperiment *
analyse_example(void)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *path = g_build_filename(scratch, "gc.log", NULL);

    assert_true(g_file_set_contents(path,
                                    "[0.000s][info][gc] Using G1\n"
                                    "[0.020s][info][gc,phases] GC(0)   Pre Evacuate Collection Set: 2.0ms\n"
                                    "[0.020s][debug][gc,phases] GC(0)     Prepare TLABs: 1.0ms\n"
                                    "[0.020s][info][gc,phases] GC(0)   Evacuate Collection Set: 7.0ms\n"
                                    "[0.020s][info][gc] GC(0) Pause Young (Mixed) (Test) 12M->4M(32M) 10.000ms\n"
                                    "[0.030s][info][gc,marking] GC(1) Concurrent Mark 5.000ms\n"
                                    "[0.035s][info][gc] GC(1) Concurrent Mark Cycle 15.000ms\n"
                                    "[0.050s][info][gc] GC(2) Pause Full (Test) 8M->2M(16M) 10.000ms\n",
                                    -1, NULL));
    return analyse(path);
}

/* A line a row, with its intervals in milliseconds. */
static char *
describe_rows(const WeftTimeline *timeline)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);
        WeftIntervalIter iter;
        WeftInterval interval;

        g_string_append_printf(text, "%s:", row->name);
        weft_interval_iter_init(&iter, row->history, row->attribute, (WeftRange){G_MININT64, G_MAXINT64});
        while (weft_interval_iter_next(&iter, &interval)) {
            g_autofree char *label = weft_timeline_dup_label(timeline, row, interval);
            g_autoptr(GArray) facts = weft_timeline_dup_facts(timeline, row, interval);

            assert_int_equal(facts->len > 0, *label != '\0');
            if (*label != '\0')
                g_string_append_printf(text, " %g-%g %s", (double)interval.range.start_ns / 1e6,
                                       (double)interval.range.end_ns / 1e6, label);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

WEFT_TEST(phases_lie_in_their_pause_and_under_their_cycle)
{
    g_autoptr(WeftExperiment) experiment = analyse_example();
    g_autoptr(WeftTimeline) timeline = weft_jvm_output.build_timeline(&weft_jvm_output, experiment);
    g_autofree char *rows = describe_rows(timeline);

    assert_string_equal(rows, "Pauses: 10-20 Young (Mixed) 40-50 Full\n"
                              "Phases: 10-12 Pre Evacuate Collection Set 12-19 Evacuate Collection Set\n"
                              "Concurrent phases: 20-35 Mark Cycle\n"
                              "Level 2: 25-30 Mark\n");
}

WEFT_TEST(the_heap_grows_evenly_between_collections)
{
    g_autoptr(WeftExperiment) experiment = analyse_example();
    g_autoptr(WeftChart) chart = weft_jvm_heap_output.build_chart(&weft_jvm_heap_output, experiment);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){20000000, 40000000}, 1);
    g_autoptr(GArray) all = weft_chart_dup_series(chart, grid, NULL, 0);
    const WeftSeries *series = (const WeftSeries *)all->data;

    assert_int_equal(all->len, 2);
    assert_float_equal(series[0].values[0] / MIB, 6, 0.01);
    assert_float_equal(series[0].extremes[0].high / MIB, 8, 0.01);
    assert_float_equal(series[1].values[0] / MIB, 32, 0.01);
}

static const char *
get_group(const WeftTimeline *timeline, const char *tid)
{
    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (g_str_equal(row->note, tid) && row->parent != WEFT_NO_ROW)
            return weft_timeline_get_row(timeline, row->parent)->name;
    }
    return "";
}

WEFT_TEST(the_recorded_threads_have_their_roles)
{
    char *found = weft_corpus_dup_path("recorded/jvm");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(WeftExperiment) experiment = analyse(folder);
    g_autoptr(WeftTimeline) timeline = weft_jvm_output.build_timeline(&weft_jvm_output, experiment);

    assert_string_equal(weft_timeline_get_row(timeline, 0)->name, "Pauses");
    assert_string_equal(get_group(timeline, "238"), "Application threads");
    assert_string_equal(get_group(timeline, "221"), "GC threads");
    assert_string_equal(get_group(timeline, "232"), "Compiler threads");
    assert_string_equal(get_group(timeline, "226"), "VM threads");
    assert_string_equal(get_group(timeline, "152"), "");
}

/* Marks are merged and laid out by blocks. The cycle in the second log encloses all the rest. */
WEFT_TEST(marks_nest_across_blocks_and_logs)
{
    const guint n_marks = WEFT_RECORDS_PER_BLOCK + 99;
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *first = g_build_filename(scratch, "a.log", NULL),
                    *second = g_build_filename(scratch, "b.log", NULL);
    g_autoptr(GString) text = g_string_new("[0s][info][gc] Using G1\n");

    for (guint i = 1; i <= n_marks; i++)
        g_string_append_printf(text, "[%us] GC(1) Concurrent Mark 5.0ms\n", i);
    assert_true(g_file_set_contents(first, text->str, -1, NULL));
    assert_true(g_file_set_contents(second, "[20000s] GC(1) Concurrent Mark Cycle 20000000.0ms\n", -1, NULL));

    g_autoptr(WeftExperiment) experiment = analyse(scratch);
    g_autoptr(WeftTimeline) timeline = weft_jvm_output.build_timeline(&weft_jvm_output, experiment);
    const WeftRow *inner = weft_timeline_get_row(timeline, 1);
    WeftRange all = {G_MININT64, G_MAXINT64};
    WeftInterval last;

    assert_int_equal(timeline->rows->len, 2);
    assert_int_equal(weft_history_count(inner->history, inner->attribute, all), 2 * n_marks + 1);
    assert_true(weft_history_get_at(inner->history, inner->attribute, n_marks * WEFT_NS_PER_S - 1, &last));

    g_autofree char *label = weft_timeline_dup_label(timeline, inner, last);

    assert_string_equal(label, "Mark");
    assert_int_equal(weft_range_length(last.range), 5 * WEFT_NS_PER_MS);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_lie_in_their_pause_and_under_their_cycle),
        cmocka_unit_test(the_heap_grows_evenly_between_collections),
        cmocka_unit_test(the_recorded_threads_have_their_roles),
        cmocka_unit_test(marks_nest_across_blocks_and_logs),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
