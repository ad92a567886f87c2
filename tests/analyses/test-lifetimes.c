#include "kernel/kernel-analysis.h"
#include "run-analysis.h"
#include "story.h"

static void
add_dump(WeftHandTrace *trace, gint64 time_ns, int tid, int pid, int status)
{
    weft_hand_trace_add(trace, time_ns, 0, "lttng_statedump_process_state",
                        "tid=%d pid=%d ppid=1 name=dumped type=0 status=%d cpu=0", tid, pid, status);
}

WEFT_TEST(a_child_starts_in_its_parents_call_and_takes_its_programs_name)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 11, 0, "syscall_entry_clone", NULL);
    add_fork(trace, 12, 0, 7, 8, 8);
    weft_hand_trace_add(trace, 20, 1, "sched_switch",
                        "prev_comm=idle prev_tid=0 prev_prio=20 prev_state=0 next_comm=t7 next_tid=8 next_prio=20");
    weft_hand_trace_add(trace, 22, 1, "syscall_exit_clone", "ret=0");
    weft_hand_trace_add(trace, 30, 1, "sched_process_exec", "filename=/bin/a-rather-long-program tid=8 old_tid=8");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/8/state", "12 waiting, 20 syscall:clone, 22 user, 40");
    assert_history(results, "threads/8/name", "12 t7, 30 a-rather-long-p, 40");
    assert_history(results, "threads/8/ppid", "12 7, 40");
}

WEFT_TEST(on_arm_neither_a_child_nor_an_exec_is_seen_to_return)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 11, 0, "syscall_entry_clone", NULL);
    add_fork(trace, 12, 0, 7, 8, 8);
    add_switch(trace, 20, 1, 0, RUNNABLE, 8);
    weft_hand_trace_add(trace, 25, 1, "syscall_entry_execve", NULL);
    weft_hand_trace_add(trace, 30, 1, "syscall_entry_brk", NULL);
    weft_hand_trace_add(trace, 35, 1, "syscall_exit_brk", "ret=0");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/8/state", "12 waiting, 20 user, 25 syscall:execve, 30 syscall:brk, 35 user, 40");
    assert_int_equal(weft_kernel_results_of(results).report->repairs[WEFT_REPAIR_OPEN_CALL], 0);
}

WEFT_TEST(a_thread_outlives_its_exit_event_and_ends_at_its_last_switch)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_about(trace, 12, 0, "sched_process_exit", 7);
    add_switch(trace, 15, 0, 7, UNINTERRUPTIBLE, 0);
    add_switch(trace, 20, 0, 0, RUNNABLE, 7);
    add_switch(trace, 25, 0, 7, DEAD, 0);
    add_about(trace, 30, 0, "sched_process_free", 7);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 running, 15 uninterruptible, 20 running, 25");
}

WEFT_TEST(a_reused_tid_is_a_new_thread_that_a_late_free_does_not_end)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_about(trace, 12, 0, "sched_process_exit", 7);
    add_switch(trace, 15, 0, 7, DEAD, 1);
    add_fork(trace, 20, 0, 1, 7, 7);
    add_about(trace, 25, 0, "sched_process_free", 7);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 running, 15");
    assert_history(results, "threads/7#2/state", "20 waiting, 40");
}

WEFT_TEST(a_switch_that_names_a_dead_tid_starts_a_new_thread)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_switch(trace, 15, 0, 7, DEAD, 0);
    add_switch(trace, 30, 0, 0, RUNNABLE, 7);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7#2/state", "30 running, 40");
}

WEFT_TEST(free_ends_an_exiting_thread_whose_last_switch_is_missing)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_about(trace, 12, 0, "sched_process_exit", 7);
    add_switch(trace, 15, 0, 7, PREEMPTED, 8);
    add_about(trace, 25, 0, "sched_process_free", 7);
    add_about(trace, 26, 0, "sched_process_free", 8);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 running, 15 preempted, 25");
    assert_history(results, "threads/8/state", "10 unknown, 15 running, 40");
}

static WeftResults *
exec_from_second_thread(gboolean is_switched_out_first)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_fork(trace, 11, 0, 7, 8, 7);
    add_switch(trace, 12, 1, 0, RUNNABLE, 8);
    weft_hand_trace_add(trace, 13, 1, "syscall_entry_execve", NULL);
    add_about(trace, 14, 0, "sched_process_exit", 7);
    add_switch(trace, 15, 0, 7, DEAD, 0);
    if (is_switched_out_first) {
        add_switch(trace, 17, 1, 7, PREEMPTED, 0);
        add_switch(trace, 18, 1, 0, RUNNABLE, 7);
    }
    weft_hand_trace_add(trace, 20, 1, "sched_process_exec", "filename=/bin/ls tid=7 old_tid=8");
    weft_hand_trace_add(trace, 25, 1, "syscall_exit_execve", "ret=0");
    return finish_story(trace, 40);
}

WEFT_TEST(exec_by_a_second_thread_goes_on_under_the_leaders_tid)
{
    g_autoptr(WeftResults) results = exec_from_second_thread(FALSE);

    assert_history(results, "threads/8/state", "11 waiting, 12 running, 13 syscall:execve, 20");
    assert_history(results, "threads/7#2/state", "20 syscall:execve, 25 user, 40");
    assert_history(results, "cpus/1/thread", "10 unknown, 12 thread:8, 20 thread:7#2, 40");
}

WEFT_TEST(a_switch_may_show_the_leaders_tid_before_the_exec_event)
{
    g_autoptr(WeftResults) results = exec_from_second_thread(TRUE);

    assert_history(results, "threads/8/state", "11 waiting, 12 running, 13 syscall:execve, 17");
    assert_history(results, "threads/7#2/state", "17 preempted, 18 syscall:execve, 25 user, 40");
    assert_int_equal(weft_kernel_results_of(results).report->repairs[WEFT_REPAIR_WRONG_THREAD], 0);
}

WEFT_TEST(the_statedump_only_fills_what_is_unknown)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_dump(trace, 20, 7, 7, 5);
    add_dump(trace, 21, 8, 7, 5);
    add_dump(trace, 22, 9, 9, 1);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 running, 40");
    assert_history(results, "threads/7/name", "10 t7, 40");
    assert_history(results, "threads/8/state", "10 unknown, 21 blocked, 40");
    assert_history(results, "threads/8/name", "10 dumped, 40");
    assert_history(results, "threads/8/pid", "10 7, 40");
    assert_history(results, "threads/9/state", "10 unknown, 22 waiting, 40");
}

WEFT_TEST(the_idle_task_is_no_thread)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 7, SLEEPING, 0);
    add_switch(trace, 10, 1, 8, SLEEPING, 0);
    add_about(trace, 20, 0, "sched_waking", 0);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/0/state", "");
    assert_history(results, "cpus/1/state", "10 idle, 40");
}

WEFT_TEST(a_later_traces_statedump_tells_of_a_new_thread_with_a_dead_ones_tid)
{
    g_autoptr(WeftHandTrace) first = weft_hand_trace_new(LTTNG_ON_6_1);
    g_autoptr(WeftHandTrace) second = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(first, 10, 0, 0, RUNNABLE, 7);
    add_switch(first, 20, 0, 7, DEAD, 0);
    weft_hand_trace_add(second, 100, 0, "lttng_statedump_process_state", "tid=7 pid=5 name=new status=5");
    add_switch(second, 110, 0, 0, RUNNABLE, 8);

    g_autoptr(WeftStore) earlier = weft_hand_trace_finish(first);
    g_autoptr(WeftStore) later = weft_hand_trace_finish(second);
    g_autoptr(WeftResults) results = weft_run_analysis_on_both(&weft_kernel_analysis, earlier, later);

    assert_history(results, "threads/7/pid", "0");
    assert_history(results, "threads/7#2/pid", "100 5, 110");
    assert_history(results, "threads/7#2/state", "100 blocked, 110");
}

WEFT_TEST(children_start_in_user_space_for_as_long_as_none_is_seen_to_return)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 11, 0, "syscall_entry_clone", NULL);
    add_fork(trace, 12, 0, 7, 8, 8);
    add_switch(trace, 13, 1, 0, RUNNABLE, 8);
    weft_hand_trace_add(trace, 14, 1, "syscall_entry_brk", NULL);
    add_fork(trace, 15, 0, 7, 9, 9);
    add_switch(trace, 20, 2, 0, RUNNABLE, 9);
    add_fork(trace, 21, 0, 7, 10, 10);
    add_switch(trace, 22, 3, 0, RUNNABLE, 10);
    weft_hand_trace_add(trace, 23, 3, "syscall_exit_clone", "ret=0");
    add_fork(trace, 24, 0, 7, 11, 11);
    add_switch(trace, 25, 4, 0, RUNNABLE, 11);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/9/state", "15 waiting, 20 user, 40");
    assert_history(results, "threads/11/state", "24 waiting, 25 syscall:clone, 40");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_starts_in_its_parents_call_and_takes_its_programs_name),
        cmocka_unit_test(on_arm_neither_a_child_nor_an_exec_is_seen_to_return),
        cmocka_unit_test(a_thread_outlives_its_exit_event_and_ends_at_its_last_switch),
        cmocka_unit_test(a_reused_tid_is_a_new_thread_that_a_late_free_does_not_end),
        cmocka_unit_test(a_switch_that_names_a_dead_tid_starts_a_new_thread),
        cmocka_unit_test(free_ends_an_exiting_thread_whose_last_switch_is_missing),
        cmocka_unit_test(exec_by_a_second_thread_goes_on_under_the_leaders_tid),
        cmocka_unit_test(a_switch_may_show_the_leaders_tid_before_the_exec_event),
        cmocka_unit_test(the_statedump_only_fills_what_is_unknown),
        cmocka_unit_test(the_idle_task_is_no_thread),
        cmocka_unit_test(a_later_traces_statedump_tells_of_a_new_thread_with_a_dead_ones_tid),
        cmocka_unit_test(children_start_in_user_space_for_as_long_as_none_is_seen_to_return),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
