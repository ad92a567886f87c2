#include "story.h"

static WeftHandTrace *
start_with_thread_7(const char *environment)
{
    WeftHandTrace *trace = weft_hand_trace_new(environment);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    return trace;
}

WEFT_TEST(calls_pair_by_thread_across_cpus)
{
    g_autoptr(WeftHandTrace) trace = start_with_thread_7(LTTNG_ON_6_1);

    weft_hand_trace_add(trace, 12, 0, "compat_syscall_entry_newstat", NULL);
    add_switch(trace, 15, 0, 7, PREEMPTED, 8);
    weft_hand_trace_add(trace, 16, 0, "syscall_exit_read", "ret=0");
    add_switch(trace, 20, 1, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 25, 1, "compat_syscall_exit_newstat", "ret=0");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state",
                   "10 running, 12 syscall:stat, 15 preempted, 20 syscall:stat, 25 user, 40");
    assert_history(results, "threads/8/state", "10 unknown, 15 syscall:read, 16 user, 40");
}

WEFT_TEST(old_and_nameless_spellings_of_calls_are_understood)
{
    g_autoptr(WeftHandTrace) trace = start_with_thread_7("domain=kernel tracer_major=2 tracer_minor=4");

    weft_hand_trace_add(trace, 12, 0, "sys_open", NULL);
    weft_hand_trace_add(trace, 14, 0, "exit_syscall", "ret=0");
    weft_hand_trace_add(trace, 16, 0, "sys_unknown", "id=3");
    weft_hand_trace_add(trace, 18, 0, "exit_syscall", "ret=0");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state",
                   "10 running, 12 syscall:open, 14 user, 16 syscall:syscall_3, 18 user, 40");
}

WEFT_TEST(a_restart_is_named_after_the_call_that_it_goes_on_with)
{
    g_autoptr(WeftHandTrace) trace = start_with_thread_7(LTTNG_ON_6_1);

    weft_hand_trace_add(trace, 12, 0, "syscall_entry_nanosleep", NULL);
    weft_hand_trace_add(trace, 14, 0, "syscall_exit_nanosleep", "ret=-516");
    weft_hand_trace_add(trace, 16, 0, "syscall_entry_restart_syscall", NULL);
    weft_hand_trace_add(trace, 18, 0, "syscall_exit_restart_syscall", "ret=0");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state",
                   "10 running, 12 syscall:nanosleep, 14 user, 16 syscall:nanosleep, 18 user, 40");
}

WEFT_TEST(entries_whose_exits_were_not_recorded_are_passed_over)
{
    g_autoptr(WeftHandTrace) trace = start_with_thread_7(LTTNG_ON_6_1);

    weft_hand_trace_add(trace, 12, 0, "irq_handler_entry", "irq=5 name=disk");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 running, 40");
    assert_true(weft_kernel_results_of(results).report->has_unpaired_entries);
}

WEFT_TEST(nested_interrupts_give_their_time_to_the_innermost)
{
    g_autoptr(WeftHandTrace) trace = start_with_thread_7(LTTNG_ON_6_1);

    weft_hand_trace_add(trace, 11, 0, "irq_softirq_raise", "vec=3");
    weft_hand_trace_add(trace, 12, 0, "irq_softirq_raise", "vec=3");
    weft_hand_trace_add(trace, 13, 0, "irq_softirq_entry", "vec=3");
    weft_hand_trace_add(trace, 15, 0, "x86_irq_vectors_local_timer_entry", "vector=5");
    weft_hand_trace_add(trace, 16, 0, "irq_handler_exit", "irq=5 ret=1");
    weft_hand_trace_add(trace, 17, 0, "x86_irq_vectors_local_timer_exit", "vector=5");
    weft_hand_trace_add(trace, 19, 0, "irq_handler_entry", "irq=5 name=disk");
    weft_hand_trace_add(trace, 22, 0, "irq_softirq_exit", "vec=3");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "cpus/0/state",
                   "10 running, 13 softirq:NET_RX, 15 irq:local_timer, 17 softirq:NET_RX, 19 irq:disk, 22 running, 40");
    assert_history(results, "cpus/0/softirqs/3", "11 raised, 13 running:NET_RX, 22 none, 40");
    assert_history(results, "cpus/0/vectors/5", "15 running:local_timer, 17 none, 40");
    assert_history(results, "cpus/0/irqs/5", "19 running:disk, 22 none, 40");
}

WEFT_TEST(a_preempted_softirq_goes_on_with_its_thread)
{
    g_autoptr(WeftHandTrace) trace = start_with_thread_7(LTTNG_ON_6_1);

    weft_hand_trace_add(trace, 12, 0, "irq_softirq_entry", "vec=1");
    add_switch(trace, 15, 0, 7, PREEMPTED, 8);
    add_switch(trace, 20, 0, 8, SLEEPING, 7);
    weft_hand_trace_add(trace, 25, 0, "irq_softirq_exit", "vec=1");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "cpus/0/state",
                   "10 running, 12 softirq:TIMER, 15 running, 20 softirq:TIMER, 25 running, 40");
}

WEFT_TEST(a_cpu_shows_guest_between_entry_and_exit)
{
    g_autoptr(WeftHandTrace) trace = start_with_thread_7(LTTNG_ON_6_1);

    weft_hand_trace_add(trace, 12, 0, "kvm_x86_entry", "vcpu_id=0");
    weft_hand_trace_add(trace, 20, 0, "kvm_x86_exit", "exit_reason=1");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "cpus/0/state", "10 running, 12 guest, 20 running, 40");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_pair_by_thread_across_cpus),
        cmocka_unit_test(old_and_nameless_spellings_of_calls_are_understood),
        cmocka_unit_test(a_restart_is_named_after_the_call_that_it_goes_on_with),
        cmocka_unit_test(entries_whose_exits_were_not_recorded_are_passed_over),
        cmocka_unit_test(nested_interrupts_give_their_time_to_the_innermost),
        cmocka_unit_test(a_preempted_softirq_goes_on_with_its_thread),
        cmocka_unit_test(a_cpu_shows_guest_between_entry_and_exit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
