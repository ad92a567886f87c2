#include "invariants.h"
#include "story.h"

WEFT_TEST(a_loss_marks_its_cpu_and_threads_and_no_other)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    weft_hand_trace_add_loss(trace, (WeftLoss){.range = {20, 30}, .cpu = 0, .n_events = 5});
    add_switch(trace, 10, 0, 9, SLEEPING, 7);
    add_switch(trace, 10, 1, 0, RUNNABLE, 8);
    add_switch(trace, 35, 0, 9, SLEEPING, 0);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "cpus/0/thread", "10 thread:7, 20 lost, 30 thread:9, 35 idle, 40");
    assert_history(results, "threads/7/state", "10 running, 20 lost:running, 30 unknown, 40");
    assert_history(results, "threads/9/state", "10 blocked, 20 lost:blocked, 30 running, 35 blocked, 40");
    assert_history(results, "threads/8/state", "10 running, 40");
    assert_int_equal(weft_kernel_results_of(results).report->repairs[WEFT_REPAIR_WRONG_THREAD], 0);
}

WEFT_TEST(a_loss_in_a_channel_of_other_events_changes_nothing)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    weft_hand_trace_add_loss(trace, (WeftLoss){.range = {20, 30}, .cpu = 0, .channel = 1, .n_events = 5});
    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_set_channel(trace, 1);
    weft_hand_trace_add(trace, 25, 0, "kmem_kmalloc", NULL);

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state", "10 running, 40");
}

WEFT_TEST(contradictions_are_repaired_counted_and_left_unknown)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    add_switch(trace, 20, 0, 8, SLEEPING, 9);
    weft_hand_trace_add(trace, 22, 0, "syscall_entry_read", NULL);
    weft_hand_trace_add(trace, 24, 0, "syscall_entry_write", NULL);
    add_switch(trace, 30, 1, 0, RUNNABLE, 9);
    weft_hand_trace_add(trace, 35, 1, "syscall_exit_write", "ret=0");

    g_autoptr(WeftResults) results = finish_story(trace, 40);
    const guint64 *repairs = weft_kernel_results_of(results).report->repairs;

    assert_history(results, "cpus/0/thread", "10 unknown, 20 thread:9, 24 unknown, 40");
    assert_int_equal(repairs[WEFT_REPAIR_WRONG_THREAD], 1);
    assert_int_equal(repairs[WEFT_REPAIR_OPEN_CALL], 1);
    assert_int_equal(repairs[WEFT_REPAIR_TWO_CPUS], 1);
}

WEFT_TEST(an_exit_with_no_entry_is_counted_unless_an_edge_may_hide_that)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    weft_hand_trace_add_loss(trace, (WeftLoss){.range = {30, 35}, .cpu = 0, .n_events = 5});
    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 11, 0, "irq_handler_exit", "irq=5 ret=1");
    weft_hand_trace_add(trace, 12, 0, "irq_handler_entry", "irq=5 name=eth0");
    weft_hand_trace_add(trace, 14, 0, "irq_handler_exit", "irq=5 ret=1");
    weft_hand_trace_add(trace, 20, 0, "irq_handler_exit", "irq=5 ret=1");
    weft_hand_trace_add(trace, 36, 0, "irq_handler_exit", "irq=5 ret=1");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_int_equal(weft_kernel_results_of(results).report->repairs[WEFT_REPAIR_OPEN_INTERRUPT], 1);
    assert_history(results, "threads/7/state", "10 running, 12 irq:eth0, 14 running, 30 lost:running, 35 unknown, 40");
}

static void
add_nonsense(WeftHandTrace *trace, GRand *random, gint64 time_ns)
{
    static const char *const about[] = {"sched_waking", "sched_wakeup", "sched_process_exit", "sched_process_free"};
    static const char *const plain[] = {"syscall_entry_execve", "syscall_exit_read", "irq_handler_entry",
                                        "irq_handler_exit",     "irq_softirq_entry", "irq_softirq_exit"};
    static const int states[] = {RUNNABLE, SLEEPING, SLEEPING, PREEMPTED, DEAD, 3000};
    int cpu = g_rand_int_range(random, 0, 3);
    int tid = g_rand_int_range(random, 0, 6), other = g_rand_int_range(random, 0, 6);
    guint pick = g_rand_int(random);

    switch (g_rand_int_range(random, 0, 12)) {
    case 0:
        add_fork(trace, time_ns, cpu, tid, other, pick % 2 == 0 ? tid : other);
        break;
    case 1:
        weft_hand_trace_add(trace, time_ns, cpu, "sched_process_exec", "filename=x tid=%d old_tid=%d", tid, other);
        break;
    case 2:
        weft_hand_trace_add(trace, time_ns, cpu, "lttng_statedump_process_state",
                            "tid=%d pid=%d ppid=%u name=d type=%u status=%u cpu=%d", tid, other, pick % 6, pick % 2,
                            pick / 6 % 8, cpu);
        break;
    case 3 ... 5:
        add_about(trace, time_ns, cpu, about[pick % G_N_ELEMENTS(about)], tid);
        break;
    case 6 ... 8:
        weft_hand_trace_add(trace, time_ns, cpu, plain[pick % G_N_ELEMENTS(plain)], "irq=%d vec=%d", tid, tid);
        break;
    default:
        add_switch(trace, time_ns, cpu, tid, states[pick % G_N_ELEMENTS(states)], other);
    }
}

WEFT_TEST(the_invariants_hold_whatever_the_events)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        gint64 time_ns = 0;

        for (guint i = 0; i < 150; i++) {
            WeftRange range = {time_ns, time_ns + g_rand_int_range(random, 1, 30)};

            if (seed % 2 == 1 && g_rand_int(random) % 25 == 0)
                weft_hand_trace_add_loss(trace, (WeftLoss){.range = range, .cpu = (int)i % 3, .n_events = 1});
            add_nonsense(trace, random, time_ns += g_rand_int_range(random, 0, 4));
        }

        g_autoptr(WeftResults) results = finish_story(trace, time_ns + 1);

        assert_invariants(results);
    }
}

WEFT_TEST(a_thread_woken_for_a_cpu_that_a_snapshot_does_not_cover_yet_is_not_waiting)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    weft_hand_trace_add_loss(trace, (WeftLoss){.range = {0, 50}, .cpu = 1});
    add_switch(trace, 10, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 20, 0, "sched_waking", "comm=t8 tid=8 prio=20 target_cpu=1");
    add_about(trace, 60, 1, "sched_waking", 8);
    add_switch(trace, 62, 1, 0, RUNNABLE, 8);

    g_autoptr(WeftResults) results = finish_story(trace, 70);

    assert_history(results, "threads/8/state", "10 unknown, 20 lost:waiting, 50 unknown, 60 waiting, 62 running, 70");
}

WEFT_TEST(many_sleepers_through_many_losses_have_the_earliest_joined)
{
    const int n_threads = 1 << 15;
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    for (gint64 time_ns = 100; time_ns < 10000; time_ns += 10)
        weft_hand_trace_add_loss(trace, (WeftLoss){.range = {time_ns, time_ns + 5}, .cpu = 0, .n_events = 1});
    for (int tid = 1; tid < n_threads; tid += 2)
        add_switch(trace, 10, tid > 1, tid, SLEEPING, tid + 1);

    g_autoptr(WeftResults) results = finish_story(trace, 20000);
    g_autofree char *history = describe_history(results, "threads/1/state");

    assert_true(g_str_has_prefix(history, "10 blocked, 100 lost:blocked, 9695 blocked, 9700 lost:blocked, "));
    assert_true(g_str_has_suffix(history, "9990 lost:blocked, 9995 blocked, 20000"));
}

WEFT_TEST(a_thread_may_have_been_pulled_away_by_a_cpu_that_was_losing_events)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    weft_hand_trace_add_loss(trace, (WeftLoss){.range = {20, 30}, .cpu = 1, .n_events = 5});
    for (int tid = 4; tid <= 8; tid++)
        add_switch(trace, 10, 0, tid, PREEMPTED, tid + 1);
    add_switch(trace, 35, 0, 9, SLEEPING, 8);
    add_switch(trace, 40, 1, 0, RUNNABLE, 4);
    weft_hand_trace_add(trace, 41, 0, "sched_waking", "tid=5 target_cpu=1");
    weft_hand_trace_add(trace, 42, 0, "sched_migrate_task", "tid=6 orig_cpu=1 dest_cpu=0");
    add_switch(trace, 45, 0, 8, SLEEPING, 0);

    g_autoptr(WeftResults) results = finish_story(trace, 50);

    assert_history(results, "threads/4/state", "10 preempted, 20 lost:preempted, 30 unknown, 40 running, 50");
    assert_history(results, "threads/5/state", "10 preempted, 20 lost:preempted, 30 unknown, 41 waiting, 50");
    assert_history(results, "threads/6/state", "10 preempted, 20 lost:preempted, 30 unknown, 50");
    assert_history(results, "threads/7/state", "10 preempted, 20 lost:preempted, 30 unknown, 50");
    assert_history(results, "threads/8/state", "10 preempted, 35 running, 45 blocked, 50");
}

WEFT_TEST(a_thread_that_leaves_a_cpu_during_its_loss_may_have_left_its_call)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    weft_hand_trace_add_loss(trace, (WeftLoss){.range = {20, 50}, .cpu = 1, .n_events = 5});
    add_switch(trace, 10, 1, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 12, 1, "syscall_entry_read", NULL);
    add_switch(trace, 14, 1, 7, PREEMPTED, 8);
    add_switch(trace, 30, 0, 0, RUNNABLE, 7);
    weft_hand_trace_add(trace, 32, 0, "syscall_entry_write", NULL);
    weft_hand_trace_add(trace, 34, 0, "syscall_exit_write", "ret=0");

    g_autoptr(WeftResults) results = finish_story(trace, 40);

    assert_history(results, "threads/7/state",
                   "10 running, 12 syscall:read, 14 preempted, 20 lost:preempted, 30 running, 32 syscall:write, "
                   "34 user, 40");
    assert_int_equal(weft_kernel_results_of(results).report->repairs[WEFT_REPAIR_OPEN_CALL], 0);
}

WEFT_TEST(a_cpu_without_events_is_lost_only_if_a_thread_is_queued_for_it)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 10, 0, 7, SLEEPING, 8);
    weft_hand_trace_add(trace, 20, 0, "sched_wakeup", "tid=7 target_cpu=3");
    weft_hand_trace_add(trace, 20, 0, "sched_wakeup", "tid=9 target_cpu=2");
    add_switch(trace, 30, 2, 0, RUNNABLE, 9);

    g_autoptr(WeftResults) results = finish_story(trace, 1000000000);
    const WeftKernelReport *report = weft_kernel_results_of(results).report;

    assert_history(results, "threads/7/state", "10 blocked, 20 lost:waiting, 1000000000");
    assert_history(results, "threads/9/state", "10 unknown, 20 waiting, 30 running, 1000000000");
    assert_int_equal(report->n_unrecorded_cpus, 1);
    assert_int_equal(report->unrecorded_cpu, 3);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loss_marks_its_cpu_and_threads_and_no_other),
        cmocka_unit_test(a_loss_in_a_channel_of_other_events_changes_nothing),
        cmocka_unit_test(contradictions_are_repaired_counted_and_left_unknown),
        cmocka_unit_test(an_exit_with_no_entry_is_counted_unless_an_edge_may_hide_that),
        cmocka_unit_test(the_invariants_hold_whatever_the_events),
        cmocka_unit_test(a_thread_woken_for_a_cpu_that_a_snapshot_does_not_cover_yet_is_not_waiting),
        cmocka_unit_test(many_sleepers_through_many_losses_have_the_earliest_joined),
        cmocka_unit_test(a_thread_may_have_been_pulled_away_by_a_cpu_that_was_losing_events),
        cmocka_unit_test(a_thread_that_leaves_a_cpu_during_its_loss_may_have_left_its_call),
        cmocka_unit_test(a_cpu_without_events_is_lost_only_if_a_thread_is_queued_for_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
