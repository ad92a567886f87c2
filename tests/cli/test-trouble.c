/* What the command line does with bad usage, bad input, and output that cannot be written. */
#include "running.h"

WEFT_TEST(bad_usage_is_status_2_with_a_hint_and_before_any_import)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    static const char *const cases[][2] = {
        {"tabel threads $TOUR", "did you mean “table”?"},
        {"table thread $TOUR", "did you mean “threads”?"},
        {"table $TOUR", "which table? Choose from: findings, processes, threads"},
        {"table control-flow $TOUR", "“weft render”"},
        {"table threads", "which trace?"},
        {"events $TOUR --form +1s", "did you mean --from?"},
        {"events $TOUR --from", "--from needs a value"},
        {"events $TOUR --from 1.5", "is not a time"},
        {"events $TOUR --limit -1", "--limit needs a number"},
        {"events $TOUR --format xml", "text, csv, json"},
        {"info $TOUR --count", "has no option --count"},
        {"info $TOUR --set colour=red", "there is no setting “colour”"},
        {"states kernel $TOUR --at +1s --to +2s", "--at cannot be used"},
        {"render cpu-usage $TOUR -o a.gif", ".png, .svg or .pdf"},
        {"render cpu-usage $TOUR -o a.png --size 0x0", "--size needs"},
        {"findings $TOUR", "try “weft table findings TRACE”"},
        {"table what-if $TOUR --set core=2", "did you mean “cores”?"},
        {"report $TOUR -o a.pdf", "a report is HTML"},
        {"cache purge", "info, clear"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_complaint(run("$WEFT %s", cases[i][0]), 2, cases[i][1]);
    expect_output(run("ls -A"), "");
    expect_complaint(run("$WEFT table cpus $TOUR --sort bussy_ns"), 2, "did you mean “busy_ns”?");
    expect_complaint(run("$WEFT table cpus $TOUR --from +2s --to +1s"), 2, "--to is earlier");
    expect_complaint(run("$WEFT compare cpus $TOUR --before +0s..+1s --after +5s..+6s"), 2, "--after has none of");
}

WEFT_TEST(each_commands_help_has_an_example_that_works)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *commands[] = {"info", "list", "events", "table", "states", "render", "cache"};

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *help = steal_output(run("$WEFT %s --help", commands[i]));

        expect_part(help, "Example:\n  weft ");
        g_free(steal_output(run("$WEFT %s", strstr(help, "Example:") + strlen("Example:\n  weft "))));
    }
}

WEFT_TEST(what_is_no_trace_is_status_1_and_named)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run("$WEFT info nowhere"), 1, "nowhere: No such file or directory");
    expect_complaint(run("mkdir empty && $WEFT info empty"), 1, "empty: no trace is in or below this folder");
    expect_complaint(run("echo hello >notes && $WEFT info notes"), 1, "notes: this file is not a trace");
    expect_complaint(run("$WEFT info $TOUR nowhere"), 1, "nowhere: No such file or directory");
}

WEFT_TEST(damaged_metadata_is_named_with_its_line_and_spares_other_traces)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("bad", (WeftTickTrace){.n_ticks = 5});
    write_ticks("good", (WeftTickTrace){.n_ticks = 7});
    expect_complaint(run("sed -i 's/major = 1;/major = = 1;/' bad/metadata && $WEFT info bad"), 1, "bad/metadata:3:");

    Outcome *both = run("$WEFT events --count bad good");

    assert_string_equal(both->out, "7\n");
    expect_complaint(both, 0, "this trace is left out");
}

WEFT_TEST(a_truncated_stream_opens_up_to_the_damage_and_warns_every_time)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    /* A packet's context takes 32 bytes, and a tick 16. */
    write_ticks("cut", (WeftTickTrace){.step_ns = 1, .n_ticks = 100});
    expect_output(run("truncate -s %d cut/stream", 32 + 60 * 16 + 5), "");
    for (int i = 0; i < 2; i++) {
        Outcome *outcome = run("$WEFT events --count cut");

        assert_string_equal(outcome->out, "60\n");
        expect_part(outcome->err, "truncated");
        expect_complaint(outcome, 0, "cut/stream: byte ");
    }
}

WEFT_TEST(a_closed_pipe_is_no_failure_but_a_full_device_is)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("{ $WEFT events $TOUR --format csv; echo $? >status; } | head -n1; cat status"),
                  "time_ns,trace,cpu,name,fields\n0\n");
    expect_complaint(run("$WEFT events $TOUR >/dev/full"), 1, "standard output: No space left on device");
    expect_complaint(run("$WEFT events $TOUR -o no/such/folder"), 1, "no/such/folder: No such file or directory");
}

WEFT_TEST(an_ending_in_capitals_also_chooses_the_format)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("p.folded", "main;read 3\n");
    expect_output(run("$WEFT table event-counts p.folded -o A.CSV && head -n1 A.CSV"), "name,count\n");
    expect_output(run("$WEFT table flame-graph p.folded -o A.FOLDED && cat A.FOLDED"), "main;read 3\n");
}

WEFT_TEST(an_output_file_is_replaced_whole_or_not_at_all)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("mkdir out && echo old >out/real.csv && chmod 640 out/real.csv && ln -s real.csv out/link.csv && "
                      "$WEFT events --count $TOUR"),
                  "48625\n");
    expect_complaint(run("ulimit -f 500; $WEFT events $TOUR -o out/link.csv"), 1, "out/link.csv: File too large");
    expect_complaint(run("$WEFT events nowhere -o out/link.csv"), 1, "nowhere");
    expect_output(run("cat out/real.csv; ls -A out"), "old\nlink.csv\nreal.csv\n");
    expect_output(run("$WEFT events $TOUR -o out/link.csv && test -L out/link.csv && stat -c %%a out/real.csv && "
                      "head -n1 out/real.csv && wc -l <out/real.csv && ls -A out"),
                  "640\ntime_ns,trace,cpu,name,fields\n48626\nlink.csv\nreal.csv\n");
    expect_output(run("$WEFT events --count $TOUR -o /dev/stdout | cat"), "48625\n");

    write_ticks("ticks", (WeftTickTrace){.n_ticks = 3});
    write_file("log.csv", "time,name\n1,a\n");
    expect_complaint(run("$WEFT events log.csv -o ./log.csv"), 2, "would replace what is being read");
    expect_complaint(run("$WEFT table event-counts ticks -o ticks/metadata"), 2, "would replace what is being read");
    expect_complaint(run("$WEFT table event-counts --each ticks log.csv -o log.csv"), 2, "would replace what is");
    expect_output(run("cat log.csv; $WEFT events ticks --count"), "time,name\n1,a\n3\n");
}

WEFT_TEST(a_stream_that_is_gone_is_named_and_nobody_waits_for_its_cpu)
{
    static const char *const cases[][2] = {
        {"rm channel0_2", "channel0_2: the file is missing"},
        {"truncate -s0 channel0_2", "channel0_2: the file is empty"},
        {"truncate -s0 channel0_2 && rm -r index", "channel0_2: the file is empty"},
        {"rm -r channel0_2 index", "Nothing was recorded of CPU 2"},
        {"rm -r channel0_3 index", "Nothing was recorded of CPU 3"},
    };
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect_output(run("rm -rf z && cp -r $TOUR/kernel z && chmod -R u+w z && cd z && %s", cases[i][0]), "");

        Outcome *outcome = run("$WEFT table threads z --filter 'waiting_ns > 1000000000' --format csv | wc -l");

        assert_string_equal(outcome->out, "1\n");
        expect_complaint(outcome, 0, cases[i][1]);
    }
    expect_complaint(run("cp -r $TOUR/ust/uid/0/64-bit u && chmod -R u+w u && rm -r u/index u/*_1 && $WEFT info u"), 0,
                     "_1: the file is missing, though the channel has those of other CPUs");
}

WEFT_TEST(streams_without_metadata_are_a_warning_among_others_and_an_error_alone)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("cp -r $TOUR z && chmod -R u+w z && rm z/kernel/metadata"), "");
    expect_complaint(run("$WEFT info z"), 0, "z/kernel: the folder has CTF streams, but no file named");
    expect_complaint(run("$WEFT info z/kernel"), 1, "z/kernel: the folder has CTF streams, but no file named");
}

WEFT_TEST(what_is_often_taken_for_a_trace_gets_advice)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run("$WEFT check a.xml $TOUR"), 2, "write --trace ");
    expect_complaint(run("echo '<a' >a.xml && $WEFT check a.xml >/dev/null"), 1, "weft: a.xml:");
}

WEFT_TEST(several_hosts_are_said_to_keep_their_own_clocks)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("a", (WeftTickTrace){"one", .start_ns = 100, .step_ns = 10, .n_ticks = 5});
    write_ticks("b", (WeftTickTrace){"two", .start_ns = 120, .step_ns = 10, .n_ticks = 5});
    write_ticks("c", (WeftTickTrace){"late", .start_ns = 900, .step_ns = 10, .n_ticks = 5});
    expect_output(run("$WEFT info a b | grep -c 'not synchronized'"), "1\n");
    expect_complaint(run("$WEFT events --count a b c"), 0, "the traces of late overlap no other host's");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_is_status_2_with_a_hint_and_before_any_import),
        cmocka_unit_test(each_commands_help_has_an_example_that_works),
        cmocka_unit_test(what_is_no_trace_is_status_1_and_named),
        cmocka_unit_test(damaged_metadata_is_named_with_its_line_and_spares_other_traces),
        cmocka_unit_test(a_truncated_stream_opens_up_to_the_damage_and_warns_every_time),
        cmocka_unit_test(a_closed_pipe_is_no_failure_but_a_full_device_is),
        cmocka_unit_test(an_ending_in_capitals_also_chooses_the_format),
        cmocka_unit_test(an_output_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(a_stream_that_is_gone_is_named_and_nobody_waits_for_its_cpu),
        cmocka_unit_test(streams_without_metadata_are_a_warning_among_others_and_an_error_alone),
        cmocka_unit_test(what_is_often_taken_for_a_trace_gets_advice),
        cmocka_unit_test(several_hosts_are_said_to_keep_their_own_clocks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
