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

    /* Job 140 with 141; round 37; jobs 60 and 230; jobs 300 and 350. */
    expect_findings(
        "rt-periodic/rt-periodic", "",
        "priority-inversion 214 9\nperiodic-outliers 208 7\nperiodic-outliers 214 6\nperiodic-outliers 214 4\n");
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
        run("$WEFT report '%s' -o - | sed -n '/Threads, where/,/<.table/p' | grep -o '^<tr><td[^/]*'", machines),
        "<tr><td class=\"text\">vm1<\n<tr><td class=\"text\">vm1<\n");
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
    expect_output(run("for log in often rare long; do $WEFT table findings $log.log --format csv; done | grep ^gc | "
                      "cut -d, -f1-5"),
                  "gc-pauses,1930000000,2000000000,,100000000\ngc-pauses,1700000000,2000000000,,330000000\n");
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

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_known_story_leads),
        cmocka_unit_test(each_ailment_costs_what_its_program_measured),
        cmocka_unit_test(a_quiet_trace_has_none),
        cmocka_unit_test(a_collector_counts_by_its_share_or_by_one_long_pause),
        cmocka_unit_test(a_report_keeps_a_trace_s_text_as_text),
        cmocka_unit_test(a_report_has_a_picture_and_a_table_for_each_finding),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
