#include "running.h"

#define ROWS " --format csv | tail -n +2"

/* Both print the number of pauses and their microseconds: of the table on standard input, and of the log $f. */
#define SUM_TABLE "awk -F, 'NR > 1 { n++; sum += $2 / 1000 } END { printf \"%%d %%d\\n\", n, sum }'"
#define SUM_LOG                                                                                                        \
    "sed -nE 's/.*GC\\([0-9]+\\) Pause .* ([0-9]+)[.,]([0-9]{3})ms.*/\\1\\2/p' \"$f\" |"                               \
    "awk '{ n++; sum += $1 } END { printf \"%%d %%d\\n\", n, sum }'"

#define FIRST_PAUSE "GC(0) Pause Young (Normal) (G1 Evacuation Pause) 13M->4M(34M) 8.000ms\n"
#define SECOND_PAUSE "GC(1) Pause Full (System.gc()) 20M->2M(16M) 10.000ms\n"

#define FORK(tid, name)                                                                                                \
    " sched_process_fork parent_comm=t7 parent_tid=7 parent_pid=7 child_comm=" name " child_tid=" #tid " child_pid=7;"
#define SWITCH(prev, prev_name, state, next, next_name)                                                                \
    " sched_switch prev_comm=" prev_name " prev_tid=" #prev " prev_prio=20 prev_state=" #state " next_comm=" next_name \
    " next_tid=" #next " next_prio=20;"

/* From the third second on: one worker runs from 20 to 50 ms. The other runs for 10 ms and is then preempted. The VM
 * thread sleeps. */
static void
write_example(void)
{
    static const char *const events[] = {
        "3000000000" WEFT_TYPED_SWITCH(0, 7),
        "3000000001" FORK(8, "VM_Thread"),
        "3000000002" FORK(9, "GC_Thread#0"),
        "3000000003" FORK(10, "GC_Thread#1"),
        "3000000004" SWITCH(7, "t7", 1, 8, "VM_Thread"),
        "3000000005" SWITCH(8, "VM_Thread", 1, 0, "idle"),
        "3020000000" SWITCH(0, "idle", 0, 9, "GC_Thread#0"),
        "3020000000@1" SWITCH(0, "idle", 0, 10, "GC_Thread#1"),
        "3030000000@1" SWITCH(10, "GC_Thread#1", 0, 99, "other"),
        "3050000000" SWITCH(9, "GC_Thread#0", 1, 7, "t7"),
        "3099999999 end",
        NULL,
    };
    g_autofree char *text = g_strjoinv("", (char **)events);

    weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL, text);
    expect_output(run("LC_ALL=C sed -i 's/_Thread/ Thread/g' t/kernel/*"), "");
    write_file("t/gc.log", "[3000000000ns][0ns][7][7] Using G1\n"
                           "[3050000000ns][50000000ns][7][8] GC(0) Pause Young (Normal) (Test) 9M->1M(16M) 30.000ms\n"
                           "[3099999999ns][99999999ns][7][7] Heap\n");
}

WEFT_TEST(a_pause_is_split_by_what_its_workers_did)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_example();
    expect_output(run("$WEFT table jvm-pauses t" ROWS " | cut -d, -f1-11,13-"),
                  "3020000000,30000000,Young,Normal,Test,9437184,1048576,2,40000000,20000000,0,0,7,gc.log\n");
    expect_output(run("$WEFT table jvm-pauses t" ROWS " | awk -F, '{ printf \"%%.3f\", $12 * 60 }'"), "40.000");
    expect_output(run("$WEFT table jvm-utilization t" ROWS " | tail -n 3 | cut -d, -f1-3"),
                  "20000000,0,20000000\n50000000,0.4,30000000\n100000000,0.7,30000000\n");
    expect_output(run("$WEFT render jvm t -o t.svg && test -s t.svg"), "");
}

WEFT_TEST(the_threads_of_another_process_are_not_taken)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_example();
    expect_output(run("sed -i 's/\\[7\\]\\[/[1][/' t/gc.log; $WEFT table jvm-pauses t" ROWS " | cut -d, -f8-12,14"),
                  ",,,,,1\n");
}

WEFT_TEST(logs_of_one_jvm_tell_each_pause_once_by_the_best_clock)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("a.log", "[0.100s][info][gc] " FIRST_PAUSE "[0.200s][info][gc] " SECOND_PAUSE);
    write_file("b.log", "[2020-09-13T12:26:40.100+0000][info][gc] " FIRST_PAUSE);
    expect_output(run("$WEFT table jvm-pauses a.log b.log 2>/dev/null" ROWS " | cut -d, -f1-3,15"),
                  "1600000000092000000,8000000,Young,b.log\n1600000000190000000,10000000,Full,b.log\n");
}

WEFT_TEST(other_jvms_keep_their_pauses)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("a.log", "[0.100s][5][6][info][gc] " FIRST_PAUSE "[0.200s][5][6][info][gc] " SECOND_PAUSE);
    write_file("b.log", "[0.100s][8][9][info][gc] " FIRST_PAUSE);
    write_file("c.log", "[0.100s][info][gc] GC(0) Pause Young (Normal) (Test) 13M->4M(34M) 7.000ms\n");
    expect_output(run("$WEFT table jvm-pauses a.log b.log c.log 2>/dev/null" ROWS " | cut -d, -f2,14,15"),
                  "8000000,5,a.log\n8000000,8,b.log\n7000000,,c.log\n10000000,5,a.log\n");
}

WEFT_TEST(nested_pauses_stop_the_program_once)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("gc.log", "[0.000s][info][gc] Using Concurrent Mark Sweep\n"
                         "[0.025s][info][gc] GC(1) Pause Young (CMS Final Remark) 9M->8M(16M) 4.000ms\n"
                         "[0.030s][info][gc] GC(0) Pause Remark 9M->8M(16M) 10.000ms\n");
    expect_output(run("$WEFT table jvm-utilization gc.log" ROWS " | tail -n 1 | cut -d, -f3"), "10000000\n");
    expect_output(run("$WEFT render jvm,jvm-heap gc.log -o t.png"), "");
    expect_complaint(run("$WEFT table jvm-pauses $TOUR"), 1, "-Xlog");
}

WEFT_TEST(the_recorded_pauses_are_those_of_the_log)
{
    char *found = weft_corpus_dup_path("recorded/jvm");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *expected = steal_output(run("f='%s/gc.log'; " SUM_LOG, folder));

    assert_true(g_str_has_prefix(expected, "43 "));
    expect_output(run("cd '%s'; $WEFT table jvm-pauses jvm *.log --format csv 2>/dev/null |" SUM_TABLE, folder),
                  expected);

    /* Four workers, which live through every pause but the first. */
    expect_output(run("$WEFT table jvm-pauses '%s' 2>/dev/null" ROWS " | awk -F, '$3 == \"Young\" && NR > 1 "
                      "{ n += $8 >= 2 && $8 <= 4 && $9 > 0 && $9 + $10 + $11 == $8 * $2 } END { print n }'",
                      folder),
                  "31\n");
}

WEFT_TEST(the_public_pauses_are_those_of_their_logs)
{
    char *found = weft_corpus_dup_path("public/gc-log");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *expected = steal_output(run("for f in '%s'/[gt]*/*; do " SUM_LOG "; done", folder));

    expect_output(run("for f in '%s'/[gt]*/*; do $WEFT table jvm-pauses \"$f\" --format csv 2>/dev/null |" SUM_TABLE
                      "; done",
                      folder),
                  expected);

    /* They have 11,850, but two of the logs begin with the same two. */
    expect_output(run("$WEFT table jvm-pauses '%s' 2>/dev/null" ROWS " | wc -l", folder), "11848\n");
}

/* In a container, every run has the same pid. */
WEFT_TEST(a_log_of_other_topics_goes_with_the_run_of_its_time)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("a.log", "[0.100s][1][6][info][gc] " FIRST_PAUSE "[0.200s][1][6][info][gc] " SECOND_PAUSE);
    write_file("b.log", "[9.100s][1][6][info][gc] GC(0) Pause Young (Normal) (Test) 13M->4M(34M) 7.000ms\n");
    write_file("c.log", "[0.150s][1][6][debug][jit,compilation] 6 4 A::b (2 bytes)\n");
    expect_output(
        run("$WEFT table jvm-utilization a.log b.log c.log 2>/dev/null" ROWS " | grep b.log | tail -n 1 | cut -d, -f1"),
        "7000001\n");
}

WEFT_TEST(of_many_runs_only_the_one_that_shares_lines_takes_a_log)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("n=0; for ms in 1 2 3 1 4 3; do n=$((n + 1)); echo \"[0.1s][info][gc] GC(0) Pause Remark "
                      "$ms.000ms\" >$n.log; done;"
                      "$WEFT table jvm-pauses . 2>/dev/null" ROWS " | cut -d, -f2,15"),
                  "4000000,5.log\n3000000,3.log\n2000000,2.log\n1000000,1.log\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_is_split_by_what_its_workers_did),
        cmocka_unit_test(the_threads_of_another_process_are_not_taken),
        cmocka_unit_test(logs_of_one_jvm_tell_each_pause_once_by_the_best_clock),
        cmocka_unit_test(other_jvms_keep_their_pauses),
        cmocka_unit_test(nested_pauses_stop_the_program_once),
        cmocka_unit_test(the_recorded_pauses_are_those_of_the_log),
        cmocka_unit_test(the_public_pauses_are_those_of_their_logs),
        cmocka_unit_test(a_log_of_other_topics_goes_with_the_run_of_its_time),
        cmocka_unit_test(of_many_runs_only_the_one_that_shares_lines_takes_a_log),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
