#include "running.h"

#define COLUMNS(list) " --format csv | tail -n +2 | cut -d, -f" list

/* The columns job, cause, culprit_tid and holder_tid of the jobs that missed. */
#define MISSES " --filter missed" COLUMNS("5,9,11,13")
#define OWN_EVENTS " --set start='name == \"rt:job_begin\"' --set end='name == \"rt:job_end\"'"

static const char injected[] =
    "60,preempted,215,\n140,inversion,216,217\n141,overrun,214,\n230,preempted,215,\n350,lock,217,217\n";

/* Makes $RT the recording. */
static WeftScratch *
enter_recording(void)
{
    g_autofree char *path = weft_sample_dup_path("rt-periodic/rt-periodic");

    g_setenv("RT", path, TRUE);
    return enter_scratch();
}

WEFT_TEST(the_periodic_thread_is_found_with_no_hint)
{
    g_autoptr(WeftScratch) scratch = enter_recording();

    expect_output(
        run("$WEFT assert periodic-tasks $RT --filter 'name == \"fast:0\"' --that 'tid == 214 && period_ns > 4999us "
            "&& period_ns < 5001us && priority == 50 && policy == \"fifo/rr\" && call == clock_nanosleep'"),
        "");
    expect_output(run("$WEFT table periodic-tasks $RT --limit 1" COLUMNS("3,13")),
                  "fast:0,rt:job_begin → rt:job_end\n");
    expect_output(run("$WEFT table periodic-tasks $RT --filter 'name matches \"hog|low|urgent\"'" COLUMNS("3")), "");
    expect_output(run("$WEFT table task-patterns $RT --set thread=fast:0" COLUMNS("4") " | sed -n 2p"),
                  "sched_waking → sched_switch (in) → syscall_exit_clock_nanosleep → rt:job_begin → rt:job_end → "
                  "syscall_entry_clock_nanosleep → sched_switch (out)\n");
}

WEFT_TEST(each_injected_miss_gets_its_cause_and_culprit)
{
    g_autoptr(WeftScratch) scratch = enter_recording();

    expect_output(run("$WEFT table jobs $RT --set thread=fast:0 --set deadline=3ms" MISSES), injected);
    expect_output(run("$WEFT table jobs $RT/kernel --set tid=214 --set 'deadline= 3 ms'" MISSES), injected);
    expect_output(run("$WEFT table jobs $RT --set deadline=3ms" OWN_EVENTS MISSES), injected);

    /* The deadline is the period unless it is given. */
    expect_output(run("$WEFT table jobs $RT --set thread=fast:0" MISSES), "140,inversion,216,217\n");

    /* With inheritance the hog has to wait. */
    expect_output(
        run("$WEFT table jobs $RT --set thread=fast:0 --set causes=outliers --filter 'job == 300'" COLUMNS("8,9,11")),
        "false,lock,217\n");
}

/* The program logged 4.029, 8.053, 4.073, 4.071 and 4.043 ms. */
WEFT_TEST(responses_agree_with_what_the_program_measured)
{
    g_autoptr(WeftScratch) scratch = enter_recording();
    const char *in_tens = " --filter missed" COLUMNS("7") " | awk '{ printf \"%.2f \", $1 / 1e6 }'";

    expect_output(run("$WEFT table jobs $RT --set deadline=3ms" OWN_EVENTS "%s", in_tens), "4.03 8.05 4.07 4.07 4.04 ");
    expect_output(
        run("$WEFT table jobs $RT/ust --set thread=fast:0 --set deadline=3ms" OWN_EVENTS " 2>err %s", in_tens),
        "4.03 8.05 4.07 4.07 4.04 ");
    expect_output(run("grep -c \"Causes need the scheduler\" err"), "1\n");
    expect_output(run("$WEFT table jobs-summary $RT --set deadline=3ms" OWN_EVENTS COLUMNS("1-6")),
                  "fast:0,400,5,0,5000000,3000000\n");
}

WEFT_TEST(the_differences_from_a_typical_job_add_up)
{
    g_autoptr(WeftScratch) scratch = enter_recording();
    g_autofree char *excess = steal_output(
        run("$WEFT table jobs-summary $RT --set thread=fast:0" COLUMNS("9,11") " | awk -F, '{ print $2 - $1 }'"));

    expect_output(run("$WEFT table jobs-difference $RT --set thread=fast:0 --limit 1" COLUMNS("1-3,7")),
                  "low:0,preempted,hog:0,140\n");
    expect_output(
        run("$WEFT table jobs-difference $RT --set thread=fast:0" COLUMNS("4") " | awk '{ n += $1 } END { print n }'"),
        excess);
    expect_output(run("$WEFT table jobs-difference $RT --set thread=fast:0 --set job=141 --limit 1" COLUMNS("1,2")),
                  "fast:0,overrun\n");
    expect_output(run("$WEFT render priorities,jobs-comparison $RT --set thread=fast:0 -o a.png && test -s a.png"), "");
}

WEFT_TEST(a_bad_model_is_refused_with_its_place)
{
    g_autoptr(WeftScratch) scratch = enter_recording();

    expect_complaint(run("$WEFT table jobs $RT"), 2, "--set thread=NAME");
    expect_complaint(run("$WEFT table jobs-stats $RT --set thread=slow"), 2, "no thread is called “slow”");
    expect_complaint(run("$WEFT table jobs $RT --set thread=fast:0 --set deadline=3"), 2, "with a unit");
    expect_complaint(run("$WEFT table jobs $RT --set start='name == ('"), 2, "start, at character");
    expect_complaint(run("$WEFT table jobs $RT/ust --set thread=fast:0"), 2, "needs start and end");
    expect_complaint(run("$WEFT table jobs-difference $RT --set thread=fast:0 --set job=400"), 2, "no job “400”");
    expect_complaint(run("$WEFT assert jobs $RT --set start='name == none' --that '!missed'"), 3, "No event matches");
}

#define PERIOD 1000000
#define ODD_JOB 5

static void
add_at(GString *story, int job, const char *events)
{
    g_auto(GStrv) list = g_strsplit(events, ";", -1);

    for (char **event = list; *event != NULL; event++) {
        char *rest;
        gint64 offset_us = g_ascii_strtoll(*event, &rest, 10);

        g_string_append_printf(story, "%" G_GINT64_FORMAT "%s;", (gint64)(job + 1) * PERIOD + offset_us * 1000, rest);
    }
}

/* Thread 50 has ten jobs, a millisecond apart. Times are microseconds from a job's release, and its timer expires at
 * @expiry_us. @odd is what happens in one of the jobs, between the timer's callback and the next sleep. */
static WeftScratch *
enter_task(int expiry_us, const char *odd)
{
    WeftScratch *scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new("1 0>50; 2 (clock_nanosleep; 2@1 0>0;");

    for (int job = 0; job < 10; job++) {
        int late_us = job == ODD_JOB ? expiry_us : 1;
        g_autofree char *sleep = g_strdup_printf("-3 timer_hrtimer_start hrtimer=8 softexpires=%d expires=%d; -2 50>0",
                                                 (job + 1) * PERIOD, (job + 1) * PERIOD);
        g_autofree char *expiry =
            g_strdup_printf("%d timer_hrtimer_expire_entry hrtimer=8 now=%d; %d !50; %d timer_hrtimer_expire_exit",
                            late_us, (job + 1) * PERIOD + late_us * 1000, late_us, late_us);

        add_at(story, job, sleep);
        add_at(story, job, expiry);
        add_at(story, job, job == ODD_JOB ? odd : "2 0>50; 3 clock_nanosleep) ret=0; 100 (clock_nanosleep");
    }
    weft_typed_story_write("t", story->str);
    return scratch;
}

static void
expect_cause(int expiry_us, const char *odd, const char *expected)
{
    g_autoptr(WeftScratch) scratch = enter_task(expiry_us, odd);

    expect_output(run("$WEFT table jobs t --set tid=50 --set deadline=200us --filter missed" COLUMNS("5,7,9,10,12")),
                  expected);
}

/* What the thread does before its first sleep is job 0, so the odd one is job 6. */
#define BEGIN "2 0>50; 3 clock_nanosleep) ret=0;"
#define END "; 500 (clock_nanosleep"

WEFT_TEST(each_kind_of_cause_is_told_apart)
{
    expect_cause(1, BEGIN "10 (getpid; 11 getpid) ret=1" END, "6,500000,work,t50,\n");
    expect_cause(400, "401 0>50; 402 clock_nanosleep) ret=0" END, "6,500000,late-timer,,\n");
    expect_cause(1, "2 0>60; 400 60>50; 401 clock_nanosleep) ret=0" END, "6,500000,preempted,t60,\n");
    expect_cause(1, BEGIN "10 irq_handler_entry irq=5 name=eth0; 400 irq_handler_exit irq=5" END,
                 "6,500000,interrupt,eth0,\n");
    expect_cause(1, "2 irq_softirq_entry vec=3; 400 irq_softirq_exit vec=3; 401 0>50; 402 clock_nanosleep) ret=0" END,
                 "6,500000,interrupt,NET_RX,\n");
    expect_cause(1,
                 BEGIN "10 (fsync; 11 50#0; 400 irq_softirq_entry vec=4; 400 !50; 400 irq_softirq_exit vec=4; 401 0>50;"
                       "402 fsync) ret=0" END,
                 "6,500000,io,BLOCK,\n");
    expect_cause(1,
                 BEGIN "10 x86_exceptions_page_fault_user address=1; 11 50#0; 400 irq_softirq_entry vec=4; 400 !50;"
                       "400 irq_softirq_exit vec=4; 401 0>50" END,
                 "6,500000,page-fault,t50,\n");
    expect_cause(
        1,
        BEGIN
        "10 page_fault_user; 90 page_fault_user; 170 page_fault_user; 250 page_fault_user; 330 page_fault_user" END,
        "6,500000,page-fault,t50,\n");
}

/* The holder, 20, is on the other CPU. */
WEFT_TEST(only_a_lower_priority_than_the_jobs_makes_an_inversion)
{
    const char *format = BEGIN "4@1 0>20; 10 (futex; 11 50>0; %s 400@1 !50; 401@1 20>0; 401 0>50; 402 futex) ret=0" END;
    static const char *const cases[][2] = {
        {"", "6,500000,lock,t20,t20\n"},
        {"20@1 20|30; 390@1 30>20;", "6,500000,inversion,t30,t20\n"},
        {"20@1 20|60; 390@1 60>20;", "6,500000,preempted,t60,t20\n"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) odd = g_string_new(format);

        g_string_replace(odd, "%s", cases[i][0], 1);
        expect_cause(1, odd->str, cases[i][1]);
    }
}

WEFT_TEST(jobs_at_the_edges_are_marked_and_not_counted)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write(
        "t", WEFT_TYPED_USER,
        "100 other context.vtid=1; 110 end context.vtid=1; 200 begin context.vtid=1;"
        "205 begin context.vtid=2; 210 end context.vtid=1; 235 end context.vtid=2; 300 begin context.vtid=1;"
        "400 begin context.vtid=1; 420 end context.vtid=1; 500 begin context.vtid=1; 9000 other context.vtid=1");
    expect_output(
        run("$WEFT table jobs t --set start=name==begin --set end=name==end --set deadline=25ns 2>/dev/null" COLUMNS(
            "1,3,6,8,22")),
        "100,10,1,false,true\n200,10,1,false,false\n205,30,2,true,false\n300,100,1,false,true\n"
        "400,20,1,false,false\n500,8500,1,true,true\n");
    expect_output(run("$WEFT table jobs-stats t --set start=name==begin --set end=name==end" COLUMNS("2,8,9")),
                  "3,30,3\n");

    /* With no end, one job lasts until the next. */
    expect_output(run("$WEFT table jobs t --set tid=1 --set start=name==begin --filter '!incomplete'" COLUMNS("3")),
                  "100\n100\n100\n");
}

WEFT_TEST(a_thread_is_paced_by_its_wake_ups_where_no_calls_were_recorded)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new("1 0>50; 2 50>0;");

    for (int job = 0; job < 10; job++)
        add_at(story, job, job == ODD_JOB ? "0 !50; 2 0>60; 300 60>50; 400 50>0" : "0 !50; 2 0>50; 100 50>0");
    weft_typed_story_write("t", story->str);
    expect_output(run("$WEFT table periodic-tasks t" COLUMNS("2,4,5,7")), "50,1000000,298000,50\n");
    expect_output(run("$WEFT table jobs t --set tid=50 --set deadline=200us --filter missed" COLUMNS("7,9,11,15")),
                  "400000,preempted,60,300000\n");
    expect_output(run("$WEFT table jobs t --set tid=50 --set start=name==sched_waking --set end=name==sched_switch "
                      "--set causes=outliers --filter outlier" COLUMNS("3,9")),
                  "400000,preempted\n");
}

/* Thread 50 has twenty jobs with no timer events. @usual and @odd are what happens from a release on; one that
 * lasts 1500 µs takes in the next job. */
static WeftScratch *
enter_rounds(const char *first, const char *usual, const char *odd)
{
    WeftScratch *scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new(first);

    for (int job = 0; job < 20; job++)
        add_at(story, job, job == ODD_JOB ? odd : job == ODD_JOB + 1 && strstr(odd, "; 1500") != NULL ? "" : usual);
    weft_typed_story_write("t", story->str);
    return scratch;
}

#define RESPONSES "$WEFT table jobs t --set tid=50 --filter outlier 2>/dev/null --set causes=outliers" COLUMNS("7,9")

WEFT_TEST(a_sleep_inside_a_job_does_not_split_it)
{
    const char *first = "1 0>50; 2 (nanosleep; 3 50>0;";
    const char *plain = "0 !50; 2 0>50; 3 nanosleep); 90 (nanosleep; 91 50>0";
    const char *dozing =
        "0 !50; 2 0>50; 3 nanosleep); 20 (nanosleep; 21 50>0; 70 !50; 72 0>50; 73 nanosleep); 90 (nanosleep; 91 50>0";
    const char *slow = "0 !50; 2 0>50; 3 nanosleep); 20 (nanosleep; 21 50>0; 910 !50; 912 0>50; 913 nanosleep); 920 "
                       "(nanosleep; 921 50>0";

    for (int is_usual = FALSE; is_usual <= TRUE; is_usual++) {
        g_autoptr(WeftScratch) scratch = enter_rounds(first, is_usual ? dozing : plain, slow);

        expect_output(run(RESPONSES " | cut -d, -f1"), "920000\n");
        expect_output(run("$WEFT table periodic-tasks t" COLUMNS("4,9")), "1000000,20\n");
    }
}

/* The first read of each job is its timerfd's, and returns at once after the overrun. */
WEFT_TEST(a_rest_that_did_not_block_is_told_from_other_calls_of_its_name)
{
    g_autoptr(WeftScratch) scratch =
        enter_rounds("1 0>50; 2 (read; 3 50>0;", "0 !50; 2 0>50; 3 read); 20 (read; 21 read); 90 (read; 91 50>0",
                     "0 !50; 2 0>50; 3 read); 20 (read; 21 read); 1500 (read; 1501 read); 1520 (read; 1521 read); 1590 "
                     "(read; 1591 50>0");

    expect_output(run(RESPONSES), "1500000,work\n590000,overrun\n");
}

WEFT_TEST(switches_alone_give_jobs)
{
    g_autoptr(WeftScratch) scratch =
        enter_rounds("1 0>50; 2 50>0;", "2 0>50; 100 50>0", "2 0>50; 50 50|60; 350 60>50; 400 50>0");

    expect_output(run(RESPONSES), "398000,preempted\n");
}

WEFT_TEST(namesakes_keep_their_own_periods)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new(NULL);

    for (int ms = 0; ms < 100; ms++) {
        add_at(story, ms, "0 begin context.vtid=1; 100 end context.vtid=1");
        add_at(story, ms, ms % 10 == 0 ? "200 begin context.vtid=2" : ms % 10 == 2 ? "200 end context.vtid=2" : "");
    }
    weft_typed_trace_write("t", WEFT_TYPED_USER, story->str);
    expect_output(run("$WEFT assert jobs t --set start=name==begin --set end=name==end --that '!missed && !outlier'"),
                  "");
}

WEFT_TEST(a_budget_is_not_met_by_a_starved_job_or_without_a_deadline)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new("1 0>50; 2 50>0;");

    for (int job = 0; job < 10; job++)
        add_at(story, job, "0 !50; 2 0>50; 100 50>0");
    add_at(story, 10, "-5 0>60; 0 !50; 29000 tick");
    weft_typed_story_write("t", story->str);
    expect_output(run("$WEFT table jobs t --set tid=50 --filter missed" COLUMNS("7,9,11,22")),
                  "29000000,preempted,60,true\n");

    weft_typed_trace_write("u", WEFT_TYPED_USER, "100 begin; 110 end; 900 begin; 990 end");
    expect_output(
        run("$WEFT assert jobs u --set start=name==begin --set end=name==end --that '!missed' >out 2>&1; echo $?"),
        "3\n");
}

#define BEGIN_TO_END " --set start=name==begin --set end=name==end --set deadline=25ns"

WEFT_TEST(jobs_may_lie_beyond_the_kernel_trace)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) events = g_string_new(NULL);

    for (int time_ns = 100; time_ns <= 500; time_ns += 100)
        g_string_append_printf(events, "%d begin context.vtid=7; %d end context.vtid=7;", time_ns, time_ns + 10);
    weft_typed_trace_write("t/ust", WEFT_TYPED_USER " hostname=a", events->str);
    weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL " hostname=a", "205" WEFT_TYPED_SWITCH(0, 7) "405 tick");

    /* Only the third has states. */
    for (int is_named = FALSE; is_named <= TRUE; is_named++)
        expect_output(run("$WEFT table jobs t %s" BEGIN_TO_END COLUMNS("1,7,8,16,22"), is_named ? "--set tid=7" : ""),
                      "100,10,false,,false\n200,10,false,,false\n300,10,false,10,false\n400,10,false,,false\n500,10,"
                      "false,,false\n");
}

WEFT_TEST(a_starved_job_counts_though_another_trace_goes_on)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new("1 0>50; 2 50>0;");

    for (int job = 0; job < 10; job++)
        add_at(story, job, "0 !50; 2 0>50; 100 50>0");
    add_at(story, 10, "-5 0>60; 0 !50; 29000 tick");
    weft_typed_story_write("t/kernel", story->str);
    weft_typed_trace_write("t/ust", WEFT_TYPED_USER, "50000000 tick");
    expect_output(run("$WEFT table jobs t --set tid=50 --filter missed" COLUMNS("9,11,22")), "preempted,60,true\n");
}

/* What ended the first job and began the next may have been on CPU 1, whose buffer starts late. */
WEFT_TEST(a_snapshot_s_late_buffer_makes_no_long_job)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_USER, "100 begin; 210 end; 300@1 begin; 310@1 end");
    for (int cpu = 1; cpu <= 2; cpu++) {
        export_with_loss("t", cpu, 100, 250, 0);
        expect_output(run("$WEFT table jobs t.sqlite 2>/dev/null" BEGIN_TO_END COLUMNS("8,22")),
                      cpu == 1 ? "false,true\nfalse,false\n" : "true,false\nfalse,false\n");
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_periodic_thread_is_found_with_no_hint),
        cmocka_unit_test(each_injected_miss_gets_its_cause_and_culprit),
        cmocka_unit_test(responses_agree_with_what_the_program_measured),
        cmocka_unit_test(the_differences_from_a_typical_job_add_up),
        cmocka_unit_test(a_bad_model_is_refused_with_its_place),
        cmocka_unit_test(each_kind_of_cause_is_told_apart),
        cmocka_unit_test(only_a_lower_priority_than_the_jobs_makes_an_inversion),
        cmocka_unit_test(jobs_at_the_edges_are_marked_and_not_counted),
        cmocka_unit_test(a_thread_is_paced_by_its_wake_ups_where_no_calls_were_recorded),
        cmocka_unit_test(a_sleep_inside_a_job_does_not_split_it),
        cmocka_unit_test(a_rest_that_did_not_block_is_told_from_other_calls_of_its_name),
        cmocka_unit_test(switches_alone_give_jobs),
        cmocka_unit_test(namesakes_keep_their_own_periods),
        cmocka_unit_test(a_budget_is_not_met_by_a_starved_job_or_without_a_deadline),
        cmocka_unit_test(jobs_may_lie_beyond_the_kernel_trace),
        cmocka_unit_test(a_starved_job_counts_though_another_trace_goes_on),
        cmocka_unit_test(a_snapshot_s_late_buffer_makes_no_long_job),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
