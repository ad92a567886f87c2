#include "kernel/kernel-analysis.h"
#include "run-analysis.h"
#include "story.h"

WEFT_TEST(a_read_that_is_interrupted_blocks_and_is_woken)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 12, 0, "syscall_entry_read", "fd=3");
    weft_hand_trace_add(trace, 13, 0, "irq_handler_entry", "irq=5 name=disk");
    weft_hand_trace_add(trace, 14, 0, "irq_handler_exit", "irq=5 ret=1");
    add_switch(trace, 15, 0, 7, SLEEPING, 0);
    add_about(trace, 20, 0, "sched_waking", 7);
    add_about(trace, 21, 0, "sched_wakeup", 7);
    add_switch(trace, 23, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 24, 0, "syscall_exit_read", "ret=1");
    add_switch(trace, 30, 0, 7, PREEMPTED, 0);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state",
                   "10 running, 12 syscall:read, 13 irq:disk, 14 syscall:read, 15 blocked:read, 20 waiting, "
                   "23 syscall:read, 24 user, 30 preempted, 40");
    assert_history(results, "cpus/0/state",
                   "10 running, 12 syscall:read, 13 irq:disk, 14 syscall:read, 15 idle, 23 syscall:read, 24 user, "
                   "30 idle, 40");
    assert_history(results, "cpus/0/thread", "10 thread:7, 15 idle, 23 thread:7, 30 idle, 40");
    assert_history(results, "threads/7/priority", "10 120, 40");
    assert_int_equal(find_wake_up(results, 7)->time_ns, 20);
}

WEFT_TEST(switches_alone_are_enough)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_switch(trace, 20, 0, 7, UNINTERRUPTIBLE, 8);
    add_switch(trace, 30, 0, 8, RUNNABLE, 7);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 running, 20 uninterruptible, 30 running, 40");
    assert_history(results, "threads/8/state", "10 unknown, 20 running, 30 preempted, 40");
    assert_null(find_wake_up(results, 7));
}

WEFT_TEST(the_first_switch_tells_who_ran_since_the_cpus_first_event)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 15, 1, "kmem_kmalloc", NULL);
    weft_hand_trace_break_chunk(trace);
    weft_hand_trace_add(trace, 20, 1, "syscall_exit_poll", "ret=0");
    weft_hand_trace_break_chunk(trace);
    add_switch(trace, 30, 1, 9, SLEEPING, 0);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/9/state", "10 unknown, 15 syscall:poll, 20 user, 30 blocked, 40");
    assert_history(results, "cpus/1/thread", "10 unknown, 15 thread:9, 30 idle, 40");
}

WEFT_TEST(a_first_switch_that_had_not_arrived_asks_for_another_pass)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 15, 1, "kmem_kmalloc", NULL);

    g_autoptr(WeftStore) early = weft_hand_trace_view(trace);

    add_switch(trace, 30, 1, 9, SLEEPING, 0);

    g_autoptr(WeftStore) whole = weft_hand_trace_finish(trace);

    assert_null(weft_run_analysis_streaming(&weft_kernel_analysis, (const WeftStore *[]){early, whole, NULL}));
}

WEFT_TEST(the_waker_is_who_ran_at_the_waking_not_at_the_wakeup)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 1);
    add_switch(trace, 10, 1, 7, SLEEPING, 2);
    add_about(trace, 20, 0, "sched_waking", 7);
    add_about(trace, 22, 1, "sched_wakeup", 7);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_int_equal(find_wake_up(results, 7)->from, find_thread(results, 1));
    assert_int_equal(find_wake_up(results, 7)->cause, WEFT_CAUSE_THREAD);
    assert_history(results, "threads/7/cpu", "10 1, 40");
}

WEFT_TEST(a_waker_known_only_from_the_wakeup_is_uncertain)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 7, SLEEPING, 2);
    add_about(trace, 22, 0, "sched_wakeup", 7);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_int_equal(find_wake_up(results, 7)->cause, WEFT_CAUSE_THREAD | WEFT_CAUSE_IS_UNCERTAIN);
}

WEFT_TEST(a_wake_up_from_an_interrupt_is_not_credited_to_the_current_thread)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 7, SLEEPING, 2);
    weft_hand_trace_add(trace, 19, 0, "timer_hrtimer_expire_entry", "hrtimer=0x10");
    add_about(trace, 20, 0, "sched_waking", 7);
    weft_hand_trace_add(trace, 21, 0, "timer_hrtimer_expire_exit", "hrtimer=0x10");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_int_equal(find_wake_up(results, 7)->from, WEFT_NOBODY);
    assert_int_equal(find_wake_up(results, 7)->cause, WEFT_CAUSE_TIMER);
    assert_history(results, "threads/2/state", "10 running, 19 irq:hrtimer, 21 running, 40");
}

static WeftResults *
wake_early(const char *next_event, gint64 next_ns)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_switch(trace, 10, 1, 0, RUNNABLE, 1);
    add_about(trace, 15, 1, "sched_waking", 7);
    if (next_ns < 20)
        add_about(trace, next_ns, 1, next_event, 7);
    add_switch(trace, 20, 0, 7, SLEEPING, 0);
    if (next_ns > 20)
        add_about(trace, next_ns, 0, next_event, 7);
    add_switch(trace, 30, 0, 0, RUNNABLE, 7);
    return finish_story(trace, 40);
}

WEFT_TEST(a_thread_woken_just_before_it_blocks_never_slept)
{
    g_autoptr(WeftResults) results = wake_early("sched_wakeup", 25);

    assert_history(results, "threads/7/state", "10 running, 20 waiting, 30 running, 40");
    assert_int_equal(find_wake_up(results, 7)->from, find_thread(results, 1));
}

WEFT_TEST(an_early_wake_is_cancelled_by_its_wakeup_or_by_a_later_waking)
{
    g_autoptr(WeftResults) completed = wake_early("sched_wakeup", 16);
    g_autoptr(WeftResults) replaced = wake_early("sched_waking", 25);

    assert_history(completed, "threads/7/state", "10 running, 20 blocked, 30 running, 40");
    assert_history(replaced, "threads/7/state", "10 running, 20 blocked, 25 waiting, 30 running, 40");
}

WEFT_TEST(a_sleeper_that_migrates_sleeps_on)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 7, SLEEPING, 0);
    add_switch(trace, 15, 3, 0, RUNNABLE, 8);
    weft_hand_trace_add(trace, 20, 0, "sched_migrate_task", "comm=t7 tid=7 prio=20 orig_cpu=0 dest_cpu=3");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 blocked, 40");
    assert_history(results, "threads/7/cpu", "10 0, 20 3, 40");
}

WEFT_TEST(a_boost_that_repeats_its_value_has_ended)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 20, 0, "sched_pi_setprio", "comm=t7 tid=7 oldprio=20 newprio=-51");
    weft_hand_trace_add(trace, 30, 0, "sched_pi_setprio", "comm=t7 tid=7 oldprio=-51 newprio=-51");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/priority", "10 120, 20 49, 30 120, 40");
}

WEFT_TEST(priorities_of_old_wakeups_and_of_perf_are_on_the_kernels_scale_already)
{
    g_autoptr(WeftHandTrace) old = weft_hand_trace_new("domain=kernel tracer_major=2 tracer_minor=5");
    g_autoptr(WeftHandTrace) perf = weft_hand_trace_new("release=6.1.0");

    add_switch(old, 10, 0, 7, SLEEPING, 0);
    weft_hand_trace_add(old, 20, 0, "sched_wakeup", "comm=t7 tid=7 prio=120 success=1 target_cpu=0");
    weft_hand_trace_add(perf, 10, 0, "sched:sched_switch",
                        "prev_comm=a prev_pid=7 prev_prio=120 prev_state=1 next_comm=b next_pid=8 next_prio=19");

    g_autoptr(WeftResults) from_old = finish_story(old, 40);
    g_autoptr(WeftResults) from_perf = finish_story(perf, 40);

    assert_history(from_old, "threads/7/priority", "10 120, 40");
    assert_history(from_perf, "threads/8/priority", "10 19, 40");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_that_is_interrupted_blocks_and_is_woken),
        cmocka_unit_test(switches_alone_are_enough),
        cmocka_unit_test(the_first_switch_tells_who_ran_since_the_cpus_first_event),
        cmocka_unit_test(a_first_switch_that_had_not_arrived_asks_for_another_pass),
        cmocka_unit_test(the_waker_is_who_ran_at_the_waking_not_at_the_wakeup),
        cmocka_unit_test(a_waker_known_only_from_the_wakeup_is_uncertain),
        cmocka_unit_test(a_wake_up_from_an_interrupt_is_not_credited_to_the_current_thread),
        cmocka_unit_test(a_thread_woken_just_before_it_blocks_never_slept),
        cmocka_unit_test(an_early_wake_is_cancelled_by_its_wakeup_or_by_a_later_waking),
        cmocka_unit_test(a_sleeper_that_migrates_sleeps_on),
        cmocka_unit_test(a_boost_that_repeats_its_value_has_ended),
        cmocka_unit_test(priorities_of_old_wakeups_and_of_perf_are_on_the_kernels_scale_already),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
