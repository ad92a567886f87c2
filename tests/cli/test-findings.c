#include "running.h"

/* Of each finding in a recording: its kind, its tid, and its cost in whole milliseconds. */
static void
expect_findings(const char *name, const char *options, const char *expected)
{
    g_autofree char *path = weft_sample_dup_path(name);

    expect_output(
        run("$WEFT table findings '%s' %s --format csv 2>/dev/null | awk -F, 'NR > 1 { print $1, $4, int($5 / 1e6) }'",
            path, options),
        expected);
}

static char *
dup_summaries(const char *name)
{
    g_autofree char *path = weft_sample_dup_path(name);

    return steal_output(run("$WEFT table findings '%s'", path));
}

WEFT_TEST(the_known_story_leads)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    /* Not the sleep in the background, 241. */
    expect_findings("startup/startup", "", "fixed-sleep 263 2500\nfixed-sleep 249 160\nfork-exec-wait 264 29\n");

    /* Job 140 with 141; jobs 60 and 230; jobs 300 and 350; round 37 of an ordinary thread, which kept its period. */
    expect_findings(
        "rt-periodic/rt-periodic", "",
        "priority-inversion 214 9\nperiodic-outliers 214 6\nperiodic-outliers 214 4\nperiodic-outliers 208 1\n");
    expect_findings("mpi-imbalance/mpi-imbalance", "", "mpi-imbalance 214 1574\n");

    /* Its threads sleep much, but to keep a pace. */
    expect_findings("cpufreq/cpufreq", "", "slow-ramp-up 216 260\n");
    expect_findings("virtual-machines", "", "stolen-time 213 1223\nidle-cpu-wait 224 745\nstolen-time 223 613\n");

    /* Not the sleep of the reaper, which kills store3. */
    g_autofree char *cluster = dup_summaries("storage-cluster"), *ramp = dup_summaries("cpufreq/cpufreq");
    g_autofree char *periodic = dup_summaries("rt-periodic/rt-periodic");
    g_autofree char *machines = weft_sample_dup_path("virtual-machines");

    expect_part(cluster, "22.919 s  store2 is slow");
    expect_part(cluster, "store3 failed at");
    expect_part(cluster, "It was out for 7.672 s.");
    assert_null(strstr(cluster, "reaper"));
    expect_part(ramp, "13 bursts of work lost 260.4 ms");
    expect_part(ramp, "leaves out 9 bursts");
    expect_part(periodic, "for 6.012 ms; the jobs that followed started 3.053 ms late, which makes 9.065 ms.");
    expect_output(
        run("$WEFT report '%s' -o r.html && sed -n '/Threads, where/,/<.table/p' r.html | grep -o '^<tr><td[^/]*'",
            machines),
        "<tr><td class=\"text\">vm1<\n<tr><td class=\"text\">vm1<\n");

    /* The two vCPUs share their table. */
    expect_output(run("sed -n '/id=.finding-3/,/<.section/p' r.html | grep -o -e '<table' -e 'The table.*'"),
                  "The table is that of finding <a href=\"#finding-1\">1</a>.</p>\n");
}

WEFT_TEST(each_ailment_costs_what_its_program_measured)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *polling = dup_summaries("ailments/polling"), *chatty = dup_summaries("ailments/chatty");
    g_autofree char *storm = dup_summaries("ailments/storm"), *tour = dup_summaries("tour/tour/kernel");

    expect_part(polling, "(216) burned 59.9 ms, 45.0% of its CPU time, on 1,785 calls such as recvfrom");
    expect_part(chatty, "(225) and ailments.py (226) made 497 round trips in 32.93 ms");
    expect_part(storm, "local_timer ran 40,250 times a second for 100 ms, and took 14.5% of CPU 1");

    /* 356 woke the waiter, but 355 held the mutex for long. */
    expect_part(tour, "worker-0 (354) waited 75.29 ms, mostly for worker-1 (355)");
    expect_findings("ailments/nap", "", "fixed-sleep 242 400\n");
    expect_findings("disk-io/disk-io", "", "slow-sync 188 48\nmajor-faults 188 10\n");
    expect_findings("containers/containers/kernel", "", "cpu-throttling 303 1799\n");

    g_autofree char *boxed = dup_summaries("containers/containers/kernel");

    expect_part(boxed, "ticker (303) in the container ");
    expect_findings("lossy/discard", "", "lost-events  550\n");
}

WEFT_TEST(a_recording_with_fewer_events_tells_no_other_story)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *periodic = weft_sample_dup_path("rt-periodic/rt-periodic/kernel");

    /* Jobs 140 and 141 look like one. */
    expect_output(run("$WEFT export '%s' --filter 'name == sched_*' --format ctf -o sched && "
                      "$WEFT table findings sched --format csv | awk -F, 'NR == 2 { print $1, int($5 / 1e6) }'",
                      periodic),
                  "priority-inversion 9\n");

    /* The CPUs never seem idle, which would make all their time a burst at a low frequency. */
    g_autofree char *filtered = steal_output(run(
        "$WEFT export \"$TOUR\"/kernel --filter 'not (name == sched_switch && next_tid == 0)' --format ctf -o busy && "
        "$WEFT table findings busy 2>/dev/null"));

    assert_null(strstr(filtered, "slow-ramp-up"));
    expect_part(filtered, "At least 583 context switches are missing");
    expect_part(filtered, "waited 75.29 ms, until worker-2 (356) woke it.");
}

WEFT_TEST(a_quiet_trace_has_none)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_findings("ailments/idle", "", "");
    expect_findings("ailments/healthy", "", "");
    expect_findings("startup/startup", "--to +30ms", "");
    weft_typed_trace_write("t", WEFT_TYPED_USER, "1 app:tick; 2 app:tick");
    expect_output(run("$WEFT table findings t --format csv"), "kind,start_ns,end_ns,tid,cost_ns,summary,advice,host\n");
    expect_output(run("$WEFT report t -o - | grep -c 'Nothing stands out'"), "1\n");
}

/* As ftrace writes it. Tid 0 is the idle task, and tids from 90 on are real-time. */
static void
append_switch(GString *text, int time_us, int cpu, int prev, const char *state, int next)
{
    g_string_append_printf(text,
                           "t-%d [%03d] d..2. 1.%06d: sched_switch: prev_comm=t prev_pid=%d prev_prio=%d prev_state=%s "
                           "==> next_comm=t next_pid=%d next_prio=%d\n",
                           prev, cpu, time_us, prev, prev >= 90 ? 9 : 120, state, next, next >= 90 ? 9 : 120);
}

/* A @waker of 0 is an interrupt. */
static void
append_wake(GString *text, int time_us, int cpu, int waker, int tid)
{
    g_string_append_printf(text, "t-%d [%03d] %s 1.%06d: sched_waking: comm=t pid=%d prio=%d target_cpu=000\n", waker,
                           cpu, waker != 0 ? "d..2." : "d.h2.", time_us, tid, tid >= 90 ? 9 : 120);
}

static void
expect_kinds(const GString *text, const char *expected)
{
    write_file("t.txt", text->str);
    expect_output(run("$WEFT table findings t.txt --format csv 2>/dev/null | tail -n +2 | cut -d, -f1,4"), expected);
}

WEFT_TEST(a_thread_may_have_run_where_events_are_missing)
{
    enum {
        WHOLE,
        LOSSY,
        FILTERED
    };
    static const char *const expected[] = {"cpu-throttling,10\n", "lost-events,\n", "lost-events,\n"};
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (int kind = WHOLE; kind <= FILTERED; kind++) {
        g_autoptr(GString) text = g_string_new("# tracer: nop\n");

        /* Thread 10 leaves CPU 0 idle for 30 ms, though it could run. */
        for (int time_us = 0; time_us < 400000; time_us += 40000) {
            append_switch(text, time_us, 0, 0, "R", 10);
            append_switch(text, time_us + 1000, 1, 0, "R", 11);
            if (kind != FILTERED)
                append_switch(text, time_us + 2000, 1, 11, "S", 0);
            append_switch(text, time_us + 10000, 0, 10, "R", 0);
            g_string_append(text, kind == LOSSY ? "CPU:1 [LOST 9 EVENTS]\n" : "");
            append_switch(text, time_us + 38000, 1, 0, "R", 12);
            append_switch(text, time_us + 39000, 1, 12, "S", 0);
        }
        expect_kinds(text, expected[kind]);
    }
}

WEFT_TEST(without_system_calls_a_wait_for_work_is_no_slow_job)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (int tid = 10; tid <= 90; tid += 80) {
        g_autoptr(GString) text = g_string_new("# tracer: nop\n");

        /* Once in 40 periods of 10 ms, thread 11 wakes it in between. */
        for (int time_us = 0; time_us < 400000; time_us += 10000) {
            append_wake(text, time_us, 0, 0, tid);
            append_switch(text, time_us + 10, 0, 0, "R", tid);
            append_switch(text, time_us + 1000, 0, tid, "S", 0);
            if (time_us != 200000)
                continue;
            append_switch(text, time_us + 7000, 1, 0, "R", 11);
            append_wake(text, time_us + 8000, 1, 11, tid);
            append_switch(text, time_us + 8010, 0, 0, "R", tid);
            append_switch(text, time_us + 8100, 1, 11, "S", 0);
            append_switch(text, time_us + 8500, 0, tid, "S", 0);
        }

        /* A real-time thread that keeps its pace was held up. */
        expect_kinds(text, tid == 90 ? "periodic-outliers,90\n" : "");
    }
}

WEFT_TEST(without_system_calls_only_a_thread_at_work_may_hold_a_lock)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (int is_at_work = FALSE; is_at_work <= TRUE; is_at_work++) {
        g_autoptr(GString) text = g_string_new("# tracer: nop\n");

        append_switch(text, 0, 0, 0, "R", 11);
        append_switch(text, 100, 0, 11, is_at_work ? "R" : "S", 90);
        append_switch(text, 200, 0, 90, "S", 12);
        if (!is_at_work)
            append_wake(text, 1000, 0, 12, 11);
        append_switch(text, 9000, 0, 12, "S", 11);
        append_wake(text, 9100, 0, 11, 90);
        append_switch(text, 9200, 0, 11, "S", 90);
        append_switch(text, 9300, 0, 90, "S", 0);
        g_string_append(text, "t-0 [000] d.h1. 1.009400: irq_handler_entry: irq=1 name=i\n"
                              "t-0 [000] d.h1. 1.009401: irq_handler_exit: irq=1 ret=handled\n");
        expect_kinds(text, is_at_work ? "priority-inversion,90\n" : "");
    }
}

WEFT_TEST(a_collector_counts_by_its_share_or_by_one_long_pause)
{
    static const char format[] =
        "[1.000s][info][gc] Using G1\n"
        "[2.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) %d.000ms\n"
        "[%d.000s][info][gc] GC(1) Pause Full (System.gc()) 9M->2M(64M) 30.000ms\n";
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *often = g_strdup_printf(format, 70, 3), *rare = g_strdup_printf(format, 70, 60);
    g_autofree char *lengthy = g_strdup_printf(format, 300, 60);

    write_file("often.log", often);
    write_file("rare.log", rare);
    write_file("long.log", lengthy);

    /* The second of these includes the first. */
    write_file("nested.log", "[1.000s][info][gc] Using Serial\n"
                             "[3.000s][info][gc] GC(1) Pause Full (Allocation Failure) 9M->2M(64M) 90.000ms\n"
                             "[3.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->2M(64M) 100.000ms\n");
    write_file("brief.log", "[3.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->2M(64M) 100.000ms\n");
    expect_output(
        run("for log in often rare long nested brief; do $WEFT table findings $log.log --format csv; done | grep ^gc | "
            "cut -d, -f1-5"),
        "gc-pauses,1930000000,2000000000,,100000000\ngc-pauses,1700000000,2000000000,,330000000\n"
        "gc-pauses,2900000000,3000000000,,100000000\n");
}

WEFT_TEST(a_report_keeps_a_trace_s_text_as_text)
{
    static const char *const names[] = {"<script>x", "\"><img/src=y>", "a&b"};
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) text = g_string_new("# tracer: nop\n");

    for (int i = 0; i <= 30; i++)
        g_string_append_printf(
            text,
            "t-%d [000] d..2. 1.%02d0000: sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=R ==> "
            "next_comm=%s next_pid=%d next_prio=120\n",
            10 + i % 3, i, names[i % 3], 10 + i % 3, names[(i + 1) % 3], 10 + (i + 1) % 3);
    write_file("<b>.txt", text->str);

    g_autofree char *page = steal_output(run("$WEFT report '<b>.txt' -o page.html && cat page.html"));

    expect_part(page, "every CPU was busy, and 2.0 more threads");
    expect_part(page, "<h1>&lt;b&gt;");
    expect_part(page, "&lt;script&gt;x");
    expect_part(page, "&quot;&gt;&lt;img/src=y&gt;");
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, "<img/"));
    assert_null(strstr(page, "<b>"));
    expect_complaint(run("$WEFT report '<b>.txt'"), 2, "-o FILE");
    expect_complaint(run("$WEFT report '<b>.txt' -o no/page.html"), 1, "no/page.html");
}

WEFT_TEST(a_report_has_a_picture_and_a_table_for_each_finding)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(
        run("$WEFT report \"$TOUR\"/kernel -o - | sed -n '/<section/,/<.section/p' | "
            "grep -o -e 'class=\"[a-z-]*\">$' -e 'src=\"data:image/png;base64,iVBOR' -e '<caption>[^<:]*'"),
        "class=\"lock-contention\">\nsrc=\"data:image/png;base64,iVBOR\n<caption>Lock Contention, where pid == 350\n"
        "class=\"slow-ramp-up\">\nsrc=\"data:image/png;base64,iVBOR\n<caption>Frequencies, where cpu == 1\n"
        "class=\"fixed-sleep\">\nsrc=\"data:image/png;base64,iVBOR\n<caption>Critical Path by Thread\n");
}

WEFT_TEST(a_long_stall_on_a_disk_is_a_real_time_thread_s_finding)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (int tid = 5; tid <= 50; tid += 45) {
        g_autoptr(GString) story = g_string_new(NULL);

        /* One of forty jobs, 10 ms apart, takes ten periods. */
        g_string_printf(story, "1 0>%d; 2 (nanosleep; 3 %d>0;", tid, tid);
        for (int job = 1, ms = 10; job <= 40; job++, ms += 10) {
            g_string_append_printf(story, "%d000000 !%d; %d001000 0>%d; %d002000 nanosleep);", ms, tid, ms, tid, ms);
            if (job == 20) {
                g_string_append_printf(story, "%d003000 (read; %d004000 %d#0;", ms, ms, tid);
                ms += 100;
                g_string_append_printf(
                    story,
                    "%d000000 irq_softirq_entry vec=4; %d000001 !%d; %d000002 irq_softirq_exit vec=4;"
                    "%d001000 0>%d; %d002000 read);",
                    ms, ms, tid, ms, ms, tid, ms);
            }
            g_string_append_printf(story, "%d100000 (nanosleep; %d101000 %d>0;", ms, ms, tid);
        }
        weft_typed_story_write(tid == 50 ? "real-time" : "ordinary", story->str);
    }
    expect_output(run("for t in real-time ordinary; do $WEFT table findings $t --format csv; done | grep ^periodic | "
                      "cut -d, -f4,5"),
                  "50,100000000\n");
}

WEFT_TEST(mpi_steps_with_lost_events_count_nowhere)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) events = g_string_new(NULL);

    /* A step takes a second. Rank 1 is 100 ms late in the first two, and rank 0 is 700 ms late in the third. */
    for (int step = 1; step <= 3; step++) {
        int late = step < 3;

        g_string_append_printf(
            events,
            "%d100000000 mpi:wait_begin rank=%d step=%d; %d%d00000000 mpi:wait_begin rank=%d step=%d;"
            "%d900000000 mpi:wait_end rank=0 step=%d; %d900000000 mpi:wait_end rank=1 step=%d;",
            step, !late, step, step, late ? 2 : 8, late, step, step, step, step, step);
    }
    weft_typed_trace_write("t", WEFT_TYPED_USER, events->str);
    export_with_loss("t", 0, 3200000000, 3300000000, 9);
    expect_output(run("for t in t t.sqlite; do $WEFT table findings $t 2>/dev/null; done | grep -o -e 'waited [^,]*' "
                      "-e 'rank . came[^,]*'"),
                  "waited 900 ms\nrank 0 came last in 1 of 3 steps\nwaited 200 ms\nrank 1 came last in 2 of 2 steps\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_known_story_leads),
        cmocka_unit_test(each_ailment_costs_what_its_program_measured),
        cmocka_unit_test(a_recording_with_fewer_events_tells_no_other_story),
        cmocka_unit_test(a_quiet_trace_has_none),
        cmocka_unit_test(a_thread_may_have_run_where_events_are_missing),
        cmocka_unit_test(without_system_calls_a_wait_for_work_is_no_slow_job),
        cmocka_unit_test(without_system_calls_only_a_thread_at_work_may_hold_a_lock),
        cmocka_unit_test(a_collector_counts_by_its_share_or_by_one_long_pause),
        cmocka_unit_test(a_report_keeps_a_trace_s_text_as_text),
        cmocka_unit_test(a_report_has_a_picture_and_a_table_for_each_finding),
        cmocka_unit_test(a_long_stall_on_a_disk_is_a_real_time_thread_s_finding),
        cmocka_unit_test(mpi_steps_with_lost_events_count_nowhere),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
