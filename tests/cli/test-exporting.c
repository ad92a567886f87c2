#include "running.h"

#define CUT " --from +0.2501s --to +0.5003s"
#define CSV " --format csv | tail -n +2"
#define THREADS CSV " | sort"

/* The same run as $RUN/lttng and as $PERF. */
static WeftScratch *
enter_run(void)
{
    g_autofree char *path = weft_sample_dup_path("ftrace-run");
    g_autofree char *perf = weft_sample_dup_path("perf-run/perf/script.txt");

    g_setenv("RUN", path, TRUE);
    g_setenv("PERF", perf, TRUE);
    return enter_scratch();
}

/* Takes both. */
static void
expect_same(Outcome *outcome, Outcome *reference)
{
    g_autofree char *expected = steal_output(reference);

    assert_true(strlen(expected) > 1);
    expect_output(outcome, expected);
}

WEFT_TEST(an_excerpt_in_ctf_reads_as_the_original_does_over_its_range)
{
    g_autoptr(WeftScratch) scratch = enter_run();
    const char *traces[] = {"$RUN/lttng", "$PERF"};

    for (guint i = 0; i < G_N_ELEMENTS(traces); i++) {
        expect_output(run("$WEFT export %s" CUT " --format ctf --force -o cut", traces[i]), "");
        expect_same(run("$WEFT table threads cut" THREADS), run("$WEFT table threads %s" CUT THREADS, traces[i]));
        expect_same(run("$WEFT table cpus cut" CSV), run("$WEFT table cpus %s" CUT CSV, traces[i]));
        expect_same(run("babeltrace2 cut | grep -cvE 'weft:cut_|lttng_statedump_'"),
                    run("$WEFT events --count %s" CUT, traces[i]));
    }
}

WEFT_TEST(a_cut_with_no_switch_in_it_still_knows_who_ran_and_who_slept)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL,
                           "100 sched_switch prev_comm=sleeper prev_tid=1 prev_prio=20 prev_state=2 next_comm=runner "
                           "next_tid=2 next_prio=20; 150 mark; 200 sched_switch prev_comm=runner prev_tid=2 "
                           "prev_prio=20 prev_state=1 next_comm=idle next_tid=0 next_prio=20");
    expect_output(run("$WEFT export t --from 140 --to 160 -o cut.ctf"), "");
    expect_output(run("$WEFT table threads cut.ctf" CSV "| cut -d, -f2,5,6,12"), "2,runner,20,0\n1,sleeper,0,20\n");
}

WEFT_TEST(the_frequency_view_of_a_cut_starts_at_the_frequency_that_was_in_force)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL,
                           "100 sched_switch prev_comm=a prev_tid=1 prev_prio=20 prev_state=1 next_comm=b next_tid=2 "
                           "next_prio=20; 110 power_cpu_frequency state=800000 cpu_id=0; 150 mark; 200 mark");
    expect_output(run("$WEFT export t --from 140 --to 160 -o cut.ctf"), "");
    expect_output(run("$WEFT sql \"SELECT start_ns, value FROM states('cpu-frequency') WHERE value\" cut.ctf" CSV),
                  "140,800000\n");
}

WEFT_TEST(each_format_has_the_events_of_the_range_and_the_filter)
{
    g_autoptr(WeftScratch) scratch = enter_run();
    const char *choice = "$RUN/lttng" CUT " --filter 'next_comm == pong'";
    const char *rows = CSV "| cut -d, -f1,3-";
    g_autofree char *count = steal_output(run("$WEFT events --count %s", choice));

    assert_in_range(g_ascii_strtoll(count, NULL, 10), 20, 30);
    expect_output(run("for name in ctf json jsonl db; do $WEFT export %s -o x.$name; done", choice), "");
    expect_output(run("babeltrace2 x.ctf | grep -c 'next_comm = \"pong\"'"), count);
    expect_output(run("sqlite3 x.db 'SELECT count(*) FROM sched_switch WHERE next_tid = 224'"), count);
    expect_output(run("wc -l <x.jsonl"), count);
    expect_output(run("$WEFT events x.json --count --filter 'args.next_tid == 224'"), count);
    expect_same(run("$WEFT events x.ctf %s", rows), run("$WEFT events %s %s", choice, rows));
    expect_same(run("$WEFT events x.db" CSV "| cut -d, -f1,3,4"),
                run("$WEFT events %s" CSV "| cut -d, -f1,3,4", choice));
    expect_same(run("$WEFT events x.jsonl" CSV "| cut -d, -f1,3,4"), run("$WEFT events x.db" CSV "| cut -d, -f1,3,4"));
}

WEFT_TEST(a_database_opens_as_the_traces_that_went_into_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("startup/startup");

    expect_output(run("ln -s '%s' t && $WEFT export t -o x.sqlite", path), "");
    expect_same(run("$WEFT info x.sqlite" CSV "| cut -d, -f3-"), run("$WEFT info t" CSV "| cut -d, -f3-"));
    expect_same(run("$WEFT table threads x.sqlite" THREADS), run("$WEFT table threads t" THREADS));
    expect_complaint(run("sqlite3 x.sqlite \"UPDATE events SET fields = '[' WHERE id = 7\" && $WEFT info x.sqlite"), 0,
                     "no object of fields: 1, from the id 7 on");

    /* The list fails after its first row, as one with a damaged page does. */
    expect_complaint(
        run("cp x.sqlite y.sqlite && sqlite3 y.sqlite \"INSERT INTO traces (name) VALUES ('bad');"
            "ALTER TABLE traces RENAME host_id TO id;"
            "ALTER TABLE traces ADD host_id AS (iif(name = 'bad', abs(-1 << 63), id))\" && $WEFT info y.sqlite"),
        0, "y.sqlite: integer overflow");
    expect_complaint(run("sqlite3 x.sqlite 'DROP TABLE traces' && $WEFT info x.sqlite"), 1, "no such table: traces");
}

WEFT_TEST(text_stays_text_in_every_format)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t", "a'\"\\;-- 1 [0] 1.5: my:struct: int=1 a\"b=2 name='); DROP TABLE events;--\n");
    expect_output(run("for name in ctf json jsonl db; do $WEFT export t -o x.$name; done"), "");
    expect_output(run("sqlite3 x.db 'SELECT context_procname, name FROM my_struct'"),
                  "a'\"\\;--|'); DROP TABLE events;--\n");
    expect_output(run("babeltrace2 x.ctf | grep -c DROP"), "1\n");
    expect_output(run("for name in ctf json jsonl db; do $WEFT events x.$name | grep -c DROP; done"), "1\n1\n1\n1\n");
}

WEFT_TEST(events_that_were_lost_at_no_known_time_are_still_counted)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t", "# tracer: nop\n# entries-in-buffer/entries-written: 2/402   #P:1\n"
                    "a-7 [000] 1.0: e: n=1\na-7 [000] 2.0: e: n=2\n");
    expect_output(run("$WEFT export t -o x.ctf 2>/dev/null && $WEFT export t -o x.db 2>/dev/null"), "");
    expect_complaint(run("$WEFT events x.ctf"), 0, "400 events");
    expect_complaint(run("$WEFT events x.db"), 0, "400 events");
}

WEFT_TEST(nothing_is_replaced_unasked_and_no_trace_at_all)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("t", (WeftTickTrace){.step_ns = 10, .n_ticks = 10});
    expect_output(run("mkdir work && echo mine | tee work/notes >x.db && $WEFT export t -o x.ctf"), "");
    expect_complaint(run("$WEFT export t -o x.db"), 1, "--force");
    expect_complaint(run("$WEFT export t --format ctf --force -o work"), 1, "work");
    expect_complaint(run("$WEFT export x.ctf --force -o x.ctf"), 1, "x.ctf");
    expect_complaint(run("$WEFT export t --format jsonl --force -o t/metadata"), 1, "inside a trace");
    expect_complaint(run("$WEFT export t --format sqlite"), 2, "say where with -o");
    expect_output(run("cat x.db work/notes && $WEFT events --count x.ctf"), "mine\nmine\n10\n");
}

WEFT_TEST(babeltrace_opens_fields_that_differ_by_an_underscore)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("log", "time,_id,id,x,_x\n1.5,1,2,3,4\n2.5,1,2,3,4\n");
    expect_output(run("$WEFT export log -o x.ctf && babeltrace2 x.ctf | grep -o '{.*' | uniq"),
                  "{ _id = 1, id_2 = 2, x = 3, _x = 4 }\n");
}

WEFT_TEST(json_lines_of_several_hosts_say_that_they_are_read_as_one)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("run/a", (WeftTickTrace){"web", NULL, TRUE, 0, 1000, 10, 5});
    write_ticks("run/b", (WeftTickTrace){"db", NULL, TRUE, 0, 1000, 10, 5});
    expect_output(run("$WEFT export run/a -o one.jsonl && $WEFT events --count one.jsonl"), "5\n");
    expect_complaint(run("$WEFT export run -o two.jsonl && $WEFT info two.jsonl"), 0, "several hosts");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_excerpt_in_ctf_reads_as_the_original_does_over_its_range),
        cmocka_unit_test(a_cut_with_no_switch_in_it_still_knows_who_ran_and_who_slept),
        cmocka_unit_test(the_frequency_view_of_a_cut_starts_at_the_frequency_that_was_in_force),
        cmocka_unit_test(each_format_has_the_events_of_the_range_and_the_filter),
        cmocka_unit_test(a_database_opens_as_the_traces_that_went_into_it),
        cmocka_unit_test(text_stays_text_in_every_format),
        cmocka_unit_test(events_that_were_lost_at_no_known_time_are_still_counted),
        cmocka_unit_test(nothing_is_replaced_unasked_and_no_trace_at_all),
        cmocka_unit_test(babeltrace_opens_fields_that_differ_by_an_underscore),
        cmocka_unit_test(json_lines_of_several_hosts_say_that_they_are_read_as_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
