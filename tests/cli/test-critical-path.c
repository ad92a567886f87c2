#include "running.h"

/* The columns end_ns, tid and state, as one line. */
#define STEPS " --format csv | tail -n +2 | cut -d, -f2,4,6 | tr '\\n' ' '"
#define PATH_OF "$WEFT table critical-path t --set tid="

#define SWITCH(prev, state, next)                                                                                      \
    " sched_switch prev_comm=t" #prev " prev_tid=" #prev " prev_prio=20 prev_state=" #state " next_comm=t" #next       \
    " next_tid=" #next " next_prio=20;"
#define WAKE(tid) " sched_waking comm=t" #tid " tid=" #tid " prio=20;"
#define FORK(parent, child) " sched_process_fork parent_tid=" #parent " child_comm=t" #child " child_tid=" #child ";"

/* Every story has wake-ups, timers and interrupts, long after what it tells, so that nothing is warned of. */
static WeftScratch *
enter_story(const char *events)
{
    WeftScratch *scratch = enter_scratch();
    g_autofree char *text = g_strconcat(events,
                                        "1000@3 irq_softirq_entry vec=1; 1001@3 timer_hrtimer_expire_entry;"
                                        "1002@3 timer_hrtimer_expire_exit;"
                                        "1002@3" WAKE(99) "1003@3 irq_softirq_exit vec=1",
                                        NULL);

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL, text);
    return scratch;
}

WEFT_TEST(a_wait_is_replaced_by_what_ended_it)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100" SWITCH(0, 0, 1) "100@1" SWITCH(0, 0, 2) "102" SWITCH(1, 1, 0) "104@1" SWITCH(
            2, 2, 0) "106@1 irq_softirq_entry vec=4; 107@1" WAKE(2) "107@1 irq_softirq_exit vec=4;"
                                                                    "108@1" SWITCH(0, 0, 2) "110@1" WAKE(
                                                                        1) "111" SWITCH(0, 0, 1));

    expect_output(run(PATH_OF "1 --from 100 --to 112" STEPS),
                  "102,1,running 104,2,running 107,2,disk 108,2,waiting 110,2,running 111,1,waiting 112,1,running ");
    expect_output(
        run("$WEFT table critical-path-states t --set tid=1 --from 100 --to 112 --format csv | cut -d, -f1,2"),
        "state,duration_ns\nrunning,7\ndisk,3\nwaiting,2\n");

    /* A wait that crosses the end of the range has its cause all the same. */
    expect_output(run(PATH_OF "1 --from 105 --to 106" STEPS), "106,2,disk ");
    expect_output(run(PATH_OF "1 --set during=103..105" STEPS), "104,2,running 105,2,disk ");
}

WEFT_TEST(a_thread_that_an_interrupt_interrupts_is_not_blamed)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "100" SWITCH(0, 0, 1) "101" SWITCH(1, 1, 2) "102" SWITCH(2, 1, 3) "103" SWITCH(3, 1, 4) "104" SWITCH(
            4, 1, 9) "110 irq_handler_entry irq=5 name=nvme; 111" WAKE(1) "112 block_rq_complete; "
                                                                          "113" WAKE(2) "114 "
                                                                                        "irq_handler_exit "
                                                                                        "irq=5;"
                                                                                        "120 "
                                                                                        "timer_hrtimer_"
                                                                                        "expire_entry; "
                                                                                        "121" WAKE(3) "122 "
                                                                                                      "timer_"
                                                                                                      "hrtimer_"
                                                                                                      "expire_"
                                                                                                      "exit;"
                                                                                                      "130 "
                                                                                                      "sched_"
                                                                                                      "waking "
                                                                                                      "comm=t4 "
                                                                                                      "tid=4 "
                                                                                                      "prio=20 "
                                                                                                      "common_"
                                                                                                      "flags=9;");

    expect_output(run(PATH_OF "1 --from 105 --to 111" STEPS), "111,1,interrupt ");
    expect_output(run(PATH_OF "2 --from 105 --to 113" STEPS), "113,2,disk ");
    expect_output(run(PATH_OF "3 --from 105 --to 121" STEPS), "121,3,timer ");
    expect_output(run(PATH_OF "4 --from 105 --to 130" STEPS), "130,4,unknown ");
}

WEFT_TEST(a_preempted_stretch_names_each_who_had_the_cpu)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100" SWITCH(0, 0, 1) "110" SWITCH(1, 256, 2) "120" SWITCH(2, 1, 3) "150" SWITCH(3, 1, 1));

    expect_output(run(PATH_OF "1 --from 110 --to 150 --format csv | cut -d, -f2,6,9,10"),
                  "end_ns,state,by_tid,by_name\n120,preempted,2,t2\n150,preempted,3,t3\n");
    expect_output(run("$WEFT table critical-path-explanation t --set tid=1 --to 160 --format csv | cut -d, -f3-"),
                  "text\n\"Of these 60 ns, t1 (1) itself ran for 20 ns (33.3%).\"\n"
                  "t1 (1) was preempted for 40 ns (66.7%). t3 (3) had the CPU for 30 ns.\n");
}

WEFT_TEST(the_range_is_tiled_beyond_the_threads_life)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "100" SWITCH(0, 0, 1) "110" FORK(1, 2) "112@1" SWITCH(0, 0, 2) "120@1" SWITCH(2, 16, 0) "121" SWITCH(1, 1, 0));

    expect_output(run(PATH_OF "2" STEPS), "112,2,waiting 120,2,running ");
    expect_output(run(PATH_OF "2 --from 90 --to 130" STEPS),
                  "100,1,unknown 110,1,running 112,2,waiting 120,2,running 130,2,unknown ");

    /* A wait that never ends. */
    expect_output(run(PATH_OF "1 --from 121 --to 500" STEPS), "500,1,unknown ");
}

/* Thread 1 waits in @call, is woken by 2, does @between, waits again and is woken by 3. */
static void
expect_first_wait(const char *call, const char *waker_call, const char *between, const char *expected)
{
    g_autofree char *events = g_strdup_printf(
        "100" SWITCH(0, 0, 1) "100@1" SWITCH(0, 0, 2) "100@2" SWITCH(0, 0, 3) "101 syscall_entry_%s; 102" SWITCH(
            1, 1, 0) "109@1 syscall_entry_%s; 110@1" WAKE(1) "111" SWITCH(0, 0, 1) "%s 120" SWITCH(1, 1,
                                                                                                   0) "130@2" WAKE(1),
        call, waker_call, between);
    g_autoptr(WeftScratch) scratch = enter_story(events);

    expect_output(run(PATH_OF "1 --from 105 --to 106" STEPS), expected);
}

#define WAIT_AGAIN(between) "112 syscall_exit_wait4 ret=2;" between "119 syscall_entry_wait4;"

WEFT_TEST(a_wait_for_children_that_is_taken_up_again_has_the_later_cause)
{
    expect_first_wait("wait4", "exit", WAIT_AGAIN(""), "106,3,running ");
    expect_first_wait("wait4", "exit", WAIT_AGAIN("113 syscall_entry_getpid; 114 syscall_exit_getpid ret=1;"),
                      "106,3,running ");
    expect_first_wait("wait4", "exit", WAIT_AGAIN("113 syscall_entry_write; 114 syscall_exit_write ret=1;"),
                      "106,2,running ");
    expect_first_wait("wait4", "exit", WAIT_AGAIN("113" FORK(1, 8)), "106,2,running ");
    expect_first_wait("wait4", "exit", WAIT_AGAIN("113" WAKE(8)), "106,2,running ");
    expect_first_wait("wait4", "exit", "112 syscall_exit_wait4 ret=2; 119 syscall_entry_poll;", "106,2,running ");
}

#define FUTEX_AGAIN(result, address)                                                                                   \
    "112 syscall_exit_futex ret=" #result "; 119 syscall_entry_futex uaddr=" #address ";"

WEFT_TEST(so_has_a_futex_wait_after_a_signal_but_not_after_a_release_or_a_timeout)
{
    expect_first_wait("futex uaddr=64", "kill", FUTEX_AGAIN(-4, 64), "106,3,running ");
    expect_first_wait("futex uaddr=64", "kill", FUTEX_AGAIN(-4, 128), "106,2,running ");
    expect_first_wait("futex uaddr=64", "futex uaddr=64", FUTEX_AGAIN(0, 64), "106,2,running ");
    expect_first_wait("futex uaddr=64", "kill", FUTEX_AGAIN(-110, 64), "106,2,running ");
}

WEFT_TEST(a_thread_is_chosen_by_tid_or_name_and_doubts_are_told)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100" SWITCH(0, 0, 1) "110" FORK(1, 2) "111@1" SWITCH(0, 0, 2) "120@1" SWITCH(2, 16, 0) "130" FORK(
            1, 2) "131@1" SWITCH(0, 0, 2) "160@1" SWITCH(2, 16, 0) "170" WAKE(7));

    expect_output(run(PATH_OF "'2#1'" STEPS), "111,2,waiting 120,2,running ");
    expect_output(run(PATH_OF "2 --from 112 --to 115" STEPS), "115,2,running ");
    expect_output(run("$WEFT table critical-path t --set thread=t2 --from 135" STEPS), "160,2,running ");
    expect_complaint(run(PATH_OF "2"), 0, "Several threads fit");
    expect_complaint(run(PATH_OF "44"), 2, "no thread has the tid “44”");
    expect_complaint(run("$WEFT table critical-path t --set thread=nobody"), 2, "no thread is called “nobody”");
    expect_complaint(run("$WEFT table critical-path t"), 2, "needs --set tid=N or --set thread=NAME");
    expect_complaint(run(PATH_OF "1 --set host=moon"), 2, "no kernel trace of a host “moon”");
    expect_complaint(run(PATH_OF "1 --set during=5"), 2, "during needs FROM..TO");
}

WEFT_TEST(equal_tids_on_two_hosts_stay_apart)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("a", WEFT_TYPED_KERNEL " hostname=a", "100" SWITCH(0, 0, 1) "110" SWITCH(1, 16, 0));
    weft_typed_trace_write("b", WEFT_TYPED_KERNEL " hostname=b", "100" SWITCH(0, 0, 1) "150" SWITCH(1, 16, 0));
    expect_complaint(run("$WEFT table critical-path a b --set tid=1"), 2, "--set host=NAME from: a, b");
    expect_output(run("$WEFT table critical-path a b --set tid=1 --set host=b 2>/dev/null" STEPS), "150,1,running ");
}

WEFT_TEST(without_timer_events_a_sleep_is_unknown_and_that_is_said)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL,
                           "100" SWITCH(0, 0, 1) "101 syscall_entry_nanosleep; 102" SWITCH(1, 1, 2) "110" WAKE(
                               1) "111" SWITCH(2, 1, 1) "112 syscall_exit_nanosleep ret=0");
    expect_complaint(run(PATH_OF "1"), 0, "No timer or interrupt events were recorded");
    expect_output(run(PATH_OF "1 --from 102 --to 110 2>/dev/null" STEPS), "110,1,unknown ");
}

WEFT_TEST(the_slow_script_waits_for_its_sleep_and_not_for_the_background_job)
{
    g_autofree char *trace = weft_sample_dup_path("startup/startup");
    g_autofree char *truth = weft_sample_dup_path("startup/truth.txt");
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *awaited =
        steal_output(run("(echo 240; sed -n 's/^step .* pid=\\([0-9]*\\) .*/\\1/p' '%s') | sort -u", truth));

    assert_int_equal(strlen(awaited), 36 * strlen("240\n"));
    expect_output(
        run("$WEFT table critical-path '%s' --set tid=240 --format csv | tail -n +2 | cut -d, -f4 | sort -u", trace),
        awaited);
    expect_output(run("$WEFT table critical-path-summary '%s' --set tid=240 --limit 1 --format csv | tail -1 |"
                      "awk -F, '{ printf \"%%s %%s %%s %%.3f\", $2, $3, $4, $5 / 1e9 }'",
                      trace),
                  "263 sleep timer 2.500");

    g_autofree char *words = steal_output(run("$WEFT table critical-path-explanation '%s' --set tid=240", trace));

    expect_part(words, "sleep (263) slept on a timer for 2.500 s (90.0%)");
    expect_part(words, "startup.sh (240) → startup.sh (260) → startup.sh (262) → sleep (263)");
}

/* `plant` computes for 30.8 ms in all. The trace has no packet events. */
WEFT_TEST(the_path_goes_on_through_a_local_socket)
{
    g_autofree char *trace = weft_sample_dup_path("rt-periodic/rt-periodic/kernel");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table critical-path-summary '%s' --set tid=208 --format csv --filter "
                      "'name == plant && state == running && duration > 28ms && duration < 31ms' | wc -l",
                      trace),
                  "2\n");
}

WEFT_TEST(the_overlay_changes_the_control_flow)
{
    g_autofree char *trace = weft_sample_dup_path("startup/startup");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("for how in on off; do $WEFT render control-flow,critical-path '%s' --set tid=260 "
                      "--set overlay=$how -o $how.png || exit; done; ! cmp -s on.png off.png",
                      trace),
                  "");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_is_replaced_by_what_ended_it),
        cmocka_unit_test(a_thread_that_an_interrupt_interrupts_is_not_blamed),
        cmocka_unit_test(a_preempted_stretch_names_each_who_had_the_cpu),
        cmocka_unit_test(the_range_is_tiled_beyond_the_threads_life),
        cmocka_unit_test(a_wait_for_children_that_is_taken_up_again_has_the_later_cause),
        cmocka_unit_test(so_has_a_futex_wait_after_a_signal_but_not_after_a_release_or_a_timeout),
        cmocka_unit_test(a_thread_is_chosen_by_tid_or_name_and_doubts_are_told),
        cmocka_unit_test(equal_tids_on_two_hosts_stay_apart),
        cmocka_unit_test(without_timer_events_a_sleep_is_unknown_and_that_is_said),
        cmocka_unit_test(the_slow_script_waits_for_its_sleep_and_not_for_the_background_job),
        cmocka_unit_test(the_path_goes_on_through_a_local_socket),
        cmocka_unit_test(the_overlay_changes_the_control_flow),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
