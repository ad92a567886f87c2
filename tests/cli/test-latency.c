#include "running.h"

#define COLUMNS(list) " --format csv | tail -n +2 | cut -d, -f" list

static WeftScratch *
enter_story(const char *events)
{
    WeftScratch *scratch = enter_scratch();

    weft_typed_story_write("t", events);
    return scratch;
}

/* Thread 1 is in a read as the trace begins, and 2 in a write as it ends. */
static const char calls[] = "100 0>1; 110 read) ret=3; 120 (read fd=4 count=9; 130 1>2; 140 (close fd=7;"
                            "145 close) ret=-9; 150 (write fd=1; 160 2>1; 170 read) ret=9; 180 (read fd=4 count=1;"
                            "190 read) ret=-11; 200 1>0";

WEFT_TEST(calls_are_paired_by_thread_and_marked_at_the_edges)
{
    g_autoptr(WeftScratch) scratch = enter_story(calls);

    expect_output(run("$WEFT table syscalls t --format csv"),
                  "start_ns,end_ns,duration_ns,name,tid,comm,cpu,ret,error,fd,file,reached_disk,incomplete,args\n"
                  "100,110,10,read,1,t1,0,3,,,,,true,\n"
                  "120,170,50,read,1,t1,0,9,,4,,,false,\"fd=4, count=9\"\n"
                  "140,145,5,close,2,t2,0,-9,EBADF,7,,,false,fd=7\n"
                  "150,200,50,write,2,t2,0,,,1,,,true,fd=1\n"
                  "180,190,10,read,1,t1,0,-11,EAGAIN,4,,,false,\"fd=4, count=1\"\n");
    expect_output(run("$WEFT table syscalls-stats t --format csv"),
                  "name,count,total_ns,min_ns,mean_ns,p50_ns,p99_ns,max_ns,incomplete\n"
                  "read,2,60,10,30,10,50,50,1\nclose,1,5,5,5,5,5,5,0\n");
}

WEFT_TEST(statistics_regroup_by_any_column)
{
    g_autoptr(WeftScratch) scratch = enter_story(calls);

    expect_output(run("$WEFT table syscalls-stats t --set by=tid" COLUMNS("1-4")), "1,1,2,60\n2,2,1,5\n");
    expect_output(run("$WEFT table syscalls-stats t --set by=error --filter 'ret < 0'" COLUMNS("1,4")),
                  "EAGAIN,10\nEBADF,5\n");
    expect_complaint(run("$WEFT table syscalls-stats t --set by=colour"), 2, "choose from: name, tid, comm");
}

WEFT_TEST(a_budget_fails_on_offenders_and_on_no_rows)
{
    g_autoptr(WeftScratch) scratch = enter_story(calls);
    g_autoptr(Outcome) broken =
        run("$WEFT assert syscalls t --filter '!incomplete' --that 'duration < 20ns' --format csv");

    assert_int_equal(broken->status, 3);
    expect_part(broken->out, "args\n120,170,50,read,");
    assert_null(strstr(broken->out, "close"));
    expect_part(broken->err, "does not hold in 1 of the 3 rows");
    expect_output(run("$WEFT assert syscalls-stats t --that 'max_ns <= 50'"), "");
    expect_complaint(run("$WEFT assert syscalls t --filter 'name == open' --that 'duration < 1s'"), 3, "has no rows");
    expect_complaint(run("$WEFT assert syscalls t --that 'colour < 1'"), 2, "--that");
    expect_complaint(run("$WEFT assert syscalls t"), 2, "needs a condition");
}

WEFT_TEST(a_wake_up_is_timed_until_the_thread_runs)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100 0>1; 110 1>2; 120 !1; 125 !1; 150 2|1; 160 1>2; 170 2>3; 180 !2; 190 !1; 200 3>1; 210 tick");

    /* Thread 2 was preempted at 150, which is no wake-up; it still waits at the end. */
    expect_output(run("$WEFT table sched-latency t" COLUMNS("1,3,5,8,11")),
                  "120,30,1,2,false\n180,30,2,3,true\n190,10,1,3,false\n");
}

WEFT_TEST(interrupts_nest_and_softirqs_count_from_their_first_raise)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "100 0>1; 105 irq_handler_exit irq=9; 110 irq_softirq_raise vec=3; 115 irq_softirq_raise vec=3;"
        "120 irq_softirq_entry vec=3; 130 irq_handler_entry irq=5 name=eth0; 140 irq_handler_exit irq=5;"
        "150 irq_softirq_exit vec=3; 160 irq_handler_entry irq=5 name=eth0; 170 irq_handler_entry irq=5 name=eth0;"
        "175 irq_handler_exit irq=5; 180 1>0");

    expect_output(run("$WEFT table softirqs t 2>/dev/null" COLUMNS("1,3-5,8,9")), "120,30,NET_RX,1,10,20\n");
    expect_output(run("$WEFT table irqs t 2>/dev/null" COLUMNS("1,3,4,7,10")),
                  "130,10,eth0,5,false\n160,10,eth0,5,true\n170,5,eth0,5,false\n");
}

/* The timer's clock is 1000 ahead of the trace's. */
WEFT_TEST(a_timer_is_late_from_when_it_was_due)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "100 0>1; 110 (nanosleep; 111 timer_hrtimer_start hrtimer=8 softexpires=1200 expires=1250; 112 1>0;"
        "230 timer_hrtimer_expire_entry hrtimer=8 now=1230; 231 !1; 232 timer_hrtimer_expire_exit hrtimer=8;"
        "240 0>1; 245 nanosleep) ret=0; 250 1>0");

    expect_output(run("$WEFT table timer-latency t" COLUMNS("1,3,5,7-9")), "200,40,1,30,10,50\n");
    expect_output(run("$WEFT table sleeps t" COLUMNS("1,3,6-8")), "110,135,nanosleep,90,45\n");
}

WEFT_TEST(timers_that_expire_together_share_one_reading_of_the_clock)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100 0>1; 101 timer_hrtimer_start hrtimer=8 softexpires=1200 expires=1200;"
                    "102 timer_hrtimer_start hrtimer=9 softexpires=1205 expires=1205; 210 timer_hrtimer_expire_entry "
                    "hrtimer=8 now=1210;"
                    "500 timer_hrtimer_expire_exit; 501 timer_hrtimer_expire_entry hrtimer=9 now=1210; 502 "
                    "timer_hrtimer_expire_exit");

    expect_output(run("$WEFT table timer-latency t" COLUMNS("1,3")), "200,10\n205,296\n");
}

WEFT_TEST(an_exec_or_a_missing_switch_makes_no_wake_up)
{
    /* Thread 2 goes on as 1, and nothing tells that 4 came on CPU 1. Both are then preempted. */
    g_autoptr(WeftScratch) scratch = enter_story(
        "100 0>2; 101@1 0>4; 102@1 4>0; 105 !4; 110 sched_process_exec filename=x tid=1 old_tid=2; 120@1 4|5;"
        "130 !3; 140 1|3; 150@1 5>4; 160 3>1; 170 tick");

    expect_output(run("$WEFT table sched-latency t 2>/dev/null" COLUMNS("1,3,5")), "130,10,3\n");
}

WEFT_TEST(a_preempted_softirq_is_not_charged_with_what_ran_meanwhile)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "100 0>1; 110 irq_softirq_entry vec=3; 120 1|2; 130 irq_handler_entry irq=5; 140 irq_handler_exit irq=5;"
        "200 2>1; 205 irq_softirq_exit vec=3; 210 1>0");

    expect_output(run("$WEFT table softirqs t" COLUMNS("3,9")), "95,15\n");
}

WEFT_TEST(timers_that_are_long_past_or_send_signals_or_lack_their_switch_mislead_nobody)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100 0>1; 101 timer_hrtimer_start hrtimer=7 softexpires=1 expires=1;"
                    "105 timer_hrtimer_expire_entry hrtimer=7 now=1105; 106 timer_hrtimer_expire_exit;"
                    "109 timer_hrtimer_start hrtimer=8 softexpires=1200 expires=1200; 110 (nanosleep; 112 1>0;"
                    "230 timer_hrtimer_expire_entry hrtimer=8 now=1230; 231 !1; 232 timer_hrtimer_expire_exit;"
                    "245 nanosleep) ret=4294966780 context.tid=1; 250 1>0");

    expect_output(run("$WEFT table timer-latency t 2>/dev/null" COLUMNS("1,3,11")), "101,4,false\n200,30,true\n");
    expect_output(run("$WEFT table sleeps t 2>/dev/null" COLUMNS("7-9")), ",,-516\n");
}

WEFT_TEST(futex_waits_need_neither_named_exits_nor_switches)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "100 sys_futex uaddr=64 op=0 val=2 context.tid=2 context.pid=1; 130 exit_syscall ret=0 context.tid=2;"
        "140 sys_futex uaddr=64 op=0 val=2 context.tid=4 context.pid=3; 150 exit_syscall ret=0 context.tid=4");

    expect_output(run("$WEFT table lock-contention t" COLUMNS("2,3,6")), "1,0x40,30\n3,0x40,10\n");
}

WEFT_TEST(a_wait_on_several_futexes_is_not_put_down_to_an_earlier_one)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100 0>1; 110 (futex uaddr=64 op=0; 111 1>2; 120 !1; 121 2|1; 122 futex) ret=0;"
                    "130 (futex_waitv; 131 1>2; 150 !1; 151 2|1; 152 futex_waitv) ret=0; 160 tick");

    expect_output(run("$WEFT table waits t" COLUMNS("5,6,8")), ",futex_waitv,19\n0x40,futex,9\n");
}

WEFT_TEST(an_entry_does_not_pair_with_another_calls_exit)
{
    g_autoptr(WeftScratch) scratch = enter_story("100 0>1; 110 (read; 200 write) ret=1; 210 (write; 220 write) ret=1");

    expect_output(run("$WEFT table syscalls t --filter '!incomplete' 2>/dev/null" COLUMNS("1,4")), "210,write\n");
}

WEFT_TEST(calls_across_lost_events_stay_out_of_the_statistics)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("lossy/discard");
    g_autofree char *marked = steal_output(
        run("$WEFT table syscalls '%s' --filter incomplete --format csv 2>/dev/null | tail -n +2 | wc -l", path));
    g_autofree char *whole = steal_output(
        run("$WEFT table syscalls '%s' --filter '!incomplete' --format csv 2>/dev/null | grep -c '^[0-9]'", path));

    assert_in_range(g_ascii_strtoll(marked, NULL, 10), 1000, 3000);
    expect_output(
        run("$WEFT table syscalls-stats '%s' --format csv 2>/dev/null | awk -F, '{ n += $2 } END { print n }'", path),
        whole);
}

WEFT_TEST(the_last_event_has_its_thread_too)
{
    g_autoptr(WeftScratch) scratch = enter_story("100 0>1; 110 (read; 120 read) ret=1");

    expect_output(run("$WEFT events t --filter 'tid == 1' --count"), "2\n");
}

WEFT_TEST(every_table_has_its_plots)
{
    static const char *const tables[] = {"syscalls", "sched-latency", "irqs", "softirqs", "timer-latency", "sleeps"};
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        expect_output(run("$WEFT render %s-histogram,%s-scatter,%s-heatmap $TOUR -o a.svg && grep -c '<svg' a.svg",
                          tables[i], tables[i], tables[i]),
                      "1\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_are_paired_by_thread_and_marked_at_the_edges),
        cmocka_unit_test(statistics_regroup_by_any_column),
        cmocka_unit_test(a_budget_fails_on_offenders_and_on_no_rows),
        cmocka_unit_test(a_wake_up_is_timed_until_the_thread_runs),
        cmocka_unit_test(interrupts_nest_and_softirqs_count_from_their_first_raise),
        cmocka_unit_test(a_timer_is_late_from_when_it_was_due),
        cmocka_unit_test(timers_that_expire_together_share_one_reading_of_the_clock),
        cmocka_unit_test(an_exec_or_a_missing_switch_makes_no_wake_up),
        cmocka_unit_test(a_preempted_softirq_is_not_charged_with_what_ran_meanwhile),
        cmocka_unit_test(timers_that_are_long_past_or_send_signals_or_lack_their_switch_mislead_nobody),
        cmocka_unit_test(futex_waits_need_neither_named_exits_nor_switches),
        cmocka_unit_test(a_wait_on_several_futexes_is_not_put_down_to_an_earlier_one),
        cmocka_unit_test(an_entry_does_not_pair_with_another_calls_exit),
        cmocka_unit_test(calls_across_lost_events_stay_out_of_the_statistics),
        cmocka_unit_test(the_last_event_has_its_thread_too),
        cmocka_unit_test(every_table_has_its_plots),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
