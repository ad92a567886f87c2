#include "running.h"

#define ROWS " --format csv | tail -n +2"
#define COUNTS ROWS " | cut -d, -f1,2 | LC_ALL=C sort | tr '\\n' ' '"

/* Of the table flame-graph: "calls,stack " for the frames whose stacks match a pattern. */
#define PATHS(pattern)                                                                                                 \
    ROWS " | cut -d, -f3,9 | tr -d '\"' | grep -E '" pattern "' | LC_ALL=C sort -t, -k2 | tr '\\n' ' '"

/* Of folded stacks. */
#define SUM(pattern) " --format folded | awk '/" pattern "/ { sum += $NF } END { print sum }'"

static gint64
steal_number(Outcome *outcome)
{
    g_autofree char *text = steal_output(outcome);

    return g_ascii_strtoll(text, NULL, 10);
}

/* The figures here are from the truth.txt that the program wrote, and from its source. */
WEFT_TEST(the_sample_s_call_paths_equal_what_the_program_counted)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table flame-graph --sample --set group=thread" PATHS("render_row$")),
                  "160,worker-0 (354);worker_main;render_tile;render_row "
                  "160,worker-1 (355);worker_main;render_tile;render_row "
                  "160,worker-2 (356);worker_main;render_tile;render_row ");
    expect_output(run("$WEFT table flame-graph --sample" PATHS("write_tile;write$|fsync$")),
                  "1,main;save_image;flush_image;fsync 120,main;save_image;write_tile;write ");
    expect_output(run("$WEFT table flame-graph --sample --set direction=bottom-up --set thread=355" PATHS(",shade$")),
                  "496,shade ");
    expect_output(run("$WEFT table callers --sample --set function=trace_ray" COUNTS),
                  "render_row,480 trace_ray,1008 ");
    expect_output(run("$WEFT table callees --sample --set function=commit_tile --set thread=worker-0,worker-1" COUNTS),
                  "blend,80 lock_canvas,80 ");
}

WEFT_TEST(the_sample_s_waits_agree_with_the_program_s_own_clock)
{
    static const gint64 lock_wait_ns = 167045873, fsync_ns = 6496091;
    g_autoptr(WeftScratch) scratch = enter_scratch();

    assert_in_range(steal_number(run("$WEFT table flame-graph --sample --set thread=worker-0 --set weight=off-cpu" SUM(
                        "lock_canvas;futex"))),
                    lock_wait_ns * 98 / 100, lock_wait_ns);
    assert_in_range(steal_number(run("$WEFT table flame-graph --sample" SUM(";fsync"))), fsync_ns * 98 / 100, fsync_ns);

    /* One blend of the 120 spins for 80 ms, and the others for 4. */
    expect_output(
        run("$WEFT table function-calls --sample --set function=blend --filter 'duration > 70ms'" ROWS " | wc -l"),
        "1\n");
    expect_output(run("$WEFT table function-histogram --sample --set function=blend" ROWS
                      " | awk -F, '{ n += $3 } END { print n }'"),
                  "120\n");
}

WEFT_TEST(one_stack_has_python_then_c_then_the_system_call)
{
    char *path = weft_corpus_dup_path("recorded/python-stack/python-stack");

    if (path == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(
        run("$WEFT table flame-graph %s" PATHS("(signal_settle;clock_nanosleep|read_block;read|signal_spectrum)$"),
            path),
        "10,main;process;blocks;read_block;read 1,main;process;signal_settle;clock_nanosleep "
        "9,main;process;transform;signal_spectrum ");
    assert_in_range(steal_number(run("$WEFT table flame-graph %s --set weight=off-cpu" SUM("signal_settle"), path)),
                    49000000, 52000000);
    expect_output(run("$WEFT table callers %s --set function=fib" COUNTS, path), "fib,464 main,1 ");
    expect_output(run("$WEFT table callees %s --set function=fft" COUNTS, path), "butterfly,183 fft,174 ");
    g_free(path);
}

static void
write_namesakes(void)
{
    weft_typed_trace_write("t", WEFT_TYPED_USER,
                           "0 python:call context.vtid=7 co_name=run co_filename=/x/a.py co_firstlineno=1;"
                           "2 python:call context.vtid=7 co_name=run co_filename=/x/b.py co_firstlineno=5;"
                           "3 python:call context.vtid=7 co_name=leaf co_filename=/x/b.py co_firstlineno=9;"
                           "7 python:return context.vtid=7; 8 python:return context.vtid=7;"
                           "10 python:return context.vtid=7");
}

WEFT_TEST(functions_of_one_name_are_told_apart_by_their_place)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_namesakes();
    expect_output(run("$WEFT table callees t --set function=run" COUNTS), "leaf,1 run,1 ");
    expect_output(run("$WEFT table callees t --set function=run@b.py" COUNTS), "leaf,1 ");
    expect_output(run("$WEFT table flame-graph t --set function=run@/x/b.py:5 -o t.folded && cat t.folded"),
                  "run 2\nrun;leaf 4\n");
}

/* The search picks among the finished stacks, and the filter among the calls or the samples. */
WEFT_TEST(a_filter_keeps_the_stacks_that_a_thread_and_a_search_do)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("p.folded", "main;parse;read 3\nmain;parse 2\nmain;draw;read 7\n");
    expect_output(
        run("$WEFT table flame-graph p.folded --format folded --filter 'function == read && !(name == draw)'"),
        "main;parse;read 3\n");
    expect_output(run("$WEFT table flame-graph --sample --filter 'tid == 355 && function == blend' -o a.folded &&"
                      "$WEFT table flame-graph --sample --set thread=355 --set search=blend -o b.folded &&"
                      "cmp a.folded b.folded && grep -c 'commit_tile;blend ' a.folded"),
                  "1\n");
    expect_complaint(run("$WEFT table flame-graph p.folded --format folded --filter 'ret < 0'"), 2, "ret");
}

WEFT_TEST(wrong_settings_are_refused_with_the_reason)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_namesakes();
    expect_complaint(run("$WEFT table callers t"), 2, "--set function=NAME");
    expect_complaint(run("$WEFT table callers t --set function=leef"), 1, "leaf");
    expect_complaint(run("$WEFT table functions t --set thread=9"), 1, "“9”");
    expect_complaint(run("$WEFT render flame-graph t --set weight=cpu -o t.png"), 2, "on-cpu");
    expect_complaint(run("$WEFT render flame-graph t --set weight=off-cpu -o t.png"), 1, "kernel trace");
    expect_complaint(run("$WEFT table flame-graph t --set 'search=/(/'"), 2, "regular expression");
    expect_complaint(run("$WEFT table functions t --format folded"), 2, "flame-graph");
    expect_complaint(run("$WEFT table flame-graph t --format folded --limit 1"), 2, "--limit");
}

WEFT_TEST(a_picture_follows_the_settings_and_tells_what_does_not_fit)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT render flame-graph --sample -o all.svg &&"
                      "$WEFT render flame-graph --sample --thread worker-1 -o one.svg && ! cmp -s all.svg one.svg"),
                  "");
    expect_complaint(run("$WEFT render flame-graph --sample --size 600x120 -o low.png"), 0, "levels fit");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_s_call_paths_equal_what_the_program_counted),
        cmocka_unit_test(the_sample_s_waits_agree_with_the_program_s_own_clock),
        cmocka_unit_test(one_stack_has_python_then_c_then_the_system_call),
        cmocka_unit_test(functions_of_one_name_are_told_apart_by_their_place),
        cmocka_unit_test(a_filter_keeps_the_stacks_that_a_thread_and_a_search_do),
        cmocka_unit_test(wrong_settings_are_refused_with_the_reason),
        cmocka_unit_test(a_picture_follows_the_settings_and_tells_what_does_not_fit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
