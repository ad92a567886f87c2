#include "columns.h"
#include "running.h"

#define SWITCH WEFT_TYPED_SWITCH

/* From its truth.txt. See tests/data/stories/two-runs.sh. */
#define COLD_MAIN_NS 341853520
#define WARM_MAIN_NS 21632161
#define COLD_LOAD_NS 303107998

static WeftScratch *
enter_two_runs(void)
{
    g_autofree char *path = weft_sample_dup_path("two-runs");

    g_setenv("RUNS", path, TRUE);
    return enter_scratch();
}

#define BOTH "$RUNS/cold $RUNS/warm"

/* Takes @outcome. Its output is as many numbers, each within half a percent. */
static void
expect_near(Outcome *outcome, const gint64 *expected, guint count)
{
    g_autofree char *text = steal_output(outcome);
    g_auto(GStrv) words = g_strsplit_set(g_strstrip(text), ", \n", -1);

    assert_int_equal(g_strv_length(words), count);
    for (guint i = 0; i < count; i++)
        assert_in_range(g_ascii_strtoll(words[i], NULL, 10), expected[i] - expected[i] / 200,
                        expected[i] + expected[i] / 200);
}

WEFT_TEST(the_disk_explains_the_slow_run_and_the_parts_add_up)
{
    g_autoptr(WeftScratch) scratch = enter_two_runs();

    expect_output(run("$WEFT compare critical-path-costs " BOTH
                      " --set before:tid=290 --set after:tid=313 -o all.csv && "
                      "sed -n '2p' all.csv | cut -d, -f1,2,4,6 && grep _index all.csv | cut -d, -f2,16,17"),
                  "wait,disk,0,-1\nsave_index,1,0\ncheck_index,0,1\n");
    expect_output(
        run("life() { $WEFT table critical-path $1 --set thread=indexer --format csv | "
            "awk -F, '{ sum += $7 } END { print sum }'; }; "
            "awk -F, -v d=$(($(life $RUNS/warm) - $(life $RUNS/cold))) '{ sum += $5 } END { print sum - d }' all.csv"),
        "0\n");
}

WEFT_TEST(functions_differ_as_the_program_measured_them)
{
    g_autoptr(WeftScratch) scratch = enter_two_runs();

    expect_near(run("$WEFT compare functions " BOTH " --limit 1" ONLY("before_total_ns,after_total_ns")),
                (const gint64[]){COLD_MAIN_NS, WARM_MAIN_NS}, 2);
    expect_near(run("$WEFT compare flame-graph " BOTH " --set group=thread --format folded | "
                    "awk '/^indexer;main;load_file/ { load += $2 } { all += $3 } END { print load, all }'"),
                (const gint64[]){COLD_LOAD_NS, WARM_MAIN_NS}, 2);
}

/* It spins for 60 times 300 µs, at 1.4 GHz and then at 2.6. */
WEFT_TEST(the_same_time_at_another_frequency_is_other_cycles)
{
    g_autoptr(WeftScratch) scratch = enter_two_runs();

    expect_near(run("$WEFT compare flame-graph " BOTH
                    " --set weight=cycles --set function=parse_file --limit 1" ONLY("before_total,after_total")),
                (const gint64[]){(gint64)60 * 302 * 1400, (gint64)60 * 302 * 2600}, 2);
    expect_output(run("$WEFT compare flame-graph " BOTH " --set weight=cycles --size 600 -o d.svg && head -c 5 d.svg"),
                  "<?xml");
}

static WeftScratch *
enter_example(void)
{
    WeftScratch *scratch = enter_scratch();

    weft_typed_trace_write("a", WEFT_TYPED_KERNEL, "0" SWITCH(0, 7) "1000" SWITCH(7, 8) "1500" SWITCH(8, 0) "2000 end");
    weft_typed_trace_write("b", WEFT_TYPED_KERNEL,
                           "5000 sched_switch prev_comm=idle prev_tid=0 prev_state=0 next_comm=t7 next_tid=20;"
                           "5300 sched_switch prev_comm=t7 prev_tid=20 prev_state=1 next_comm=t7 next_tid=21;"
                           "6100 sched_switch prev_comm=t7 prev_tid=21 prev_state=1 next_comm=new next_tid=8;"
                           "6400 sched_switch prev_comm=new prev_tid=8 prev_state=1 next_comm=idle next_tid=0;"
                           "7000 end");
    return scratch;
}

#define RUNNING ONLY("name,before_running_ns,after_running_ns,difference_running_ns,change,after_rows")

WEFT_TEST(threads_go_by_name_and_one_that_a_side_lacks_reads_0)
{
    g_autoptr(WeftScratch) scratch = enter_example();

    expect_output(run("$WEFT compare threads a b" RUNNING),
                  "t8,500,0,-500,-1,0 new,0,300,300,,1 t7,1000,1100,100,0.1,2 ");
    expect_output(run("$WEFT compare threads a b --set measure=switches --filter 'name == t7' | cut -c1-49"),
                  "Name  Switches Before  After  Difference   Change\n"
                  "t7                  1      2          +1  +100.0%\n");
    expect_output(run("$WEFT compare threads a b --filter 'difference_running > 0' --sort name" ONLY("name")),
                  "new t7 ");
    expect_output(run("$WEFT compare threads a --before ..+1200ns --after +1200ns.." RUNNING),
                  "t7,1000,0,-1000,-1,1 t8,200,300,100,0.5,1 ");
}

WEFT_TEST(levels_do_not_add_up)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("gc.log", "[0.001s][info][gc] Using G1\n"
                         "[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 8M->2M(64M) 1.000ms\n"
                         "[2.000s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 4M->1M(64M) 2.000ms\n");
    expect_output(run("$WEFT compare jvm-pauses gc.log gc.log" ONLY("after_duration_ns,after_heap_before_bytes")),
                  "3000000,8388608 ");
}

WEFT_TEST(a_slip_in_what_to_compare_is_named)
{
    g_autoptr(WeftScratch) scratch = enter_example();

    expect_complaint(run("$WEFT compare threads a"), 2, "compare it with what?");
    expect_complaint(run("$WEFT compare threads a --after +1s"), 2, "--after needs FROM..TO");
    expect_complaint(run("$WEFT compare threads a b --set measure=tid"), 2, "choose the measure from: running_ns, ");
    expect_complaint(run("$WEFT compare threads a b -o d.png"), 2, "only that of flame-graph is a picture");
    expect_complaint(run("$WEFT compare critical-path-costs a b --set thread=t8"), 2, "After: no thread is called");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_disk_explains_the_slow_run_and_the_parts_add_up),
        cmocka_unit_test(functions_differ_as_the_program_measured_them),
        cmocka_unit_test(the_same_time_at_another_frequency_is_other_cycles),
        cmocka_unit_test(threads_go_by_name_and_one_that_a_side_lacks_reads_0),
        cmocka_unit_test(levels_do_not_add_up),
        cmocka_unit_test(a_slip_in_what_to_compare_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
