/* Logs and traces on different clocks, side by side. */
#include "running.h"

#define EPOCH_NS G_GINT64_CONSTANT(1700000000000000000)

WEFT_TEST(traces_that_nothing_relates_are_offered_a_common_start)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("kernel", (WeftTickTrace){"web", NULL, TRUE, EPOCH_NS, 1000, 10, 5});
    write_file("a.csv", "time_ns,event\n70,a\n95,b\n");
    expect_complaint(run("$WEFT info kernel a.csv"), 0, "a.csv does not overlap the other traces in time");
    expect_complaint(run("$WEFT info kernel a.csv"), 0, "--align-starts");
    expect_output(run("$WEFT events kernel a.csv --align-starts --filter 'name == b' --format csv | cut -d, -f1"),
                  "time_ns\n1700000000000001025\n");
}

WEFT_TEST(a_workspace_keeps_how_a_log_is_read_and_the_cache_follows)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *times = "--format csv | cut -d, -f1 | tail -1";

    write_file("a.log", "<7> go\n");
    write_file("a.weft", "{\"weft_workspace\": 1, \"traces\": [{\"path\": \"a.log\", \"log\": "
                         "{\"pattern\": \"<(?<time>.)>\", \"time-format\": \"us\"}}]}");
    expect_output(run("$WEFT events a.weft %s", times), "7000\n");
    expect_output(run("$WEFT events a.weft --set time-format=ms %s", times), "7000000\n");
}

WEFT_TEST(an_analysis_gives_a_packed_log_states)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("jobs.csv", "time_ns,event,tid,job\n30,take,7,link\n10,take,7,compile\n45,end,7,\n");
    write_file("jobs.xml", "<tmfxml><stateProvider id='jobs' version='1'><eventHandler eventName='take'><stateChange>"
                           "<stateAttribute type='eventField' value='tid'/><stateValue type='eventField' value='job'/>"
                           "</stateChange></eventHandler></stateProvider></tmfxml>");
    expect_output(run("gzip jobs.csv && $WEFT states jobs jobs.csv.gz --xml jobs.xml --format csv"),
                  "path,start_ns,end_ns,value\n7,10,30,compile\n7,30,46,link\n");
}

/* The text names neither its host nor its clock, and trace.dat no boot. getrusage() counted pong's switches. */
WEFT_TEST(recordings_of_one_run_are_one_host_and_are_not_summed)
{
    g_autofree char *folder = weft_sample_dup_path("ftrace-run");
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Outcome) outcome = run("cd '%s' && $WEFT table threads lttng tracefs.txt trace.dat "
                                     "--filter 'name == pong' --format json",
                                     folder);

    expect_part(outcome->out, "\"switches\":102");
    assert_ptr_equal(strchr(outcome->out, '{'), strrchr(outcome->out, '{'));
    expect_part(outcome->err, "tracefs.txt overlaps lttng/kernel on the same host");
    expect_part(outcome->err, "trace.dat overlaps lttng/kernel on the same host");

    /* Two milliseconds off, the same switches are no proof. */
    expect_complaint(run("perl -pe 's/ (\\d+\\.\\d{6}):/sprintf(\" %%.6f:\", $1 + 0.002)/e' '%s/tracefs.txt' >late && "
                         "$WEFT info '%s/lttng' late",
                         folder, folder),
                     0, "does not overlap");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traces_that_nothing_relates_are_offered_a_common_start),
        cmocka_unit_test(a_workspace_keeps_how_a_log_is_read_and_the_cache_follows),
        cmocka_unit_test(an_analysis_gives_a_packed_log_states),
        cmocka_unit_test(recordings_of_one_run_are_one_host_and_are_not_summed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
