/* Workspaces and shifts on the command line. */
#include "running.h"

#define EPOCH_NS G_GINT64_CONSTANT(1700000000000000000)
#define STARTS "--format csv | cut -d, -f3,6 | tail -n +2 | sort"
#define NAMED(members) "{\"weft_workspace\": 1, \"traces\": [{\"path\": \"a\"}]" members "}"

static void
write_host(const char *path, const char *host)
{
    write_ticks(path, (WeftTickTrace){host, .offset_ns = EPOCH_NS, .step_ns = 1000, .n_ticks = 10});
}

/* This file stays as it is: every later release must read it. */
WEFT_TEST(a_file_of_version_1_means_what_it_always_did)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_host("run/cluster/web", "web");
    write_host("run/cluster/db", "db");
    write_host("run/cluster/cache", "cache");
    write_host("run/caf\xe9", "client");
    expect_output(run("cp $WEFT_TEST_DATA/version-1.weft run && $WEFT info run/version-1.weft " STARTS),
                  "client,1700000000000002000\ndb,1699999999999998500\nweb,1700000000000000000\n");
    expect_output(run("mv run elsewhere && $WEFT events elsewhere/version-1.weft --count"), "30\n");
    expect_output(run("$WEFT bookmarks $WEFT_TEST_DATA/version-1.weft --format csv"),
                  "name,start_ns,end_ns,duration_ns,note\n"
                  "Retry,1700000000000000501,1700000000000000501,0,\n"
                  "Slow request,1700000000000001001,1700000000000003003,2002,"
                  "\"Waits for the \"\"db\"\",\\ntwice – café\"\n");
}

WEFT_TEST(a_shift_moves_events_and_states_exactly_and_imports_nothing)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *times =
        "--format csv | tail -n +2 | sed 's/^[^0-9].*,\\([0-9]\\{19\\},[0-9]\\{19\\}\\),.*/\\1/' | cut -d, -f1";
    g_autofree char *table = steal_output(run("$WEFT table threads $TOUR --format csv | cut -d, -f1-3"));

    expect_output(
        run("stat -c '%%n %%i' cache/* >entries; $WEFT table threads $TOUR --shift kernel=-1.5ms --format csv "
            "| cut -d, -f1-3"),
        table);
    expect_output(run("stat -c '%%n %%i' cache/* | grep -cvFf entries"), "1\n");
    for (const char *const *query = (const char *[]){"events", "states kernel --path 'cpus/1/*'", NULL}; *query != NULL;
         query++)
        expect_output(run("$WEFT %s $TOUR/kernel --limit 300 %s >plain; $WEFT %s $TOUR/kernel --limit 300 --shift "
                          "kernel=-1.5ms %s | paste -d, - plain | while IFS=, read a b; do echo $((a - b)); done | "
                          "uniq -c | xargs",
                          *query, times, *query, times),
                      "300 -1500000\n");
}

WEFT_TEST(a_typed_shift_overrides_the_workspace_and_reorders_the_events)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_host("a", "one");
    write_host("b", "two");
    write_file("w.weft", "{\"weft_workspace\": 1, \"traces\": [{\"path\": \"a\", \"shift_ns\": 2500}]}");
    expect_output(run("$WEFT events w.weft b --limit 5 --format csv | cut -d, -f2 | xargs"), "trace b b b a b\n");
    expect_output(run("$WEFT events w.weft b --shift a=-1.5us --limit 4 --format csv | cut -d, -f2 | xargs"),
                  "trace a a b a\n");
    expect_complaint(run("$WEFT info a b --shift c=1ms"), 2, "no trace “c” to shift");
    expect_complaint(run("$WEFT info a --shift a=soon"), 2, "“soon” is not a shift");
    expect_complaint(run("$WEFT info a --shift a=+4000000000s"), 1, "146 years");
}

WEFT_TEST(a_trace_that_is_a_link_in_a_folder_is_shifted_and_left_out)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *shifted = "one,1700000000000000000\ntwo,1700000000000000007\n";

    write_host("run/a", "one");
    write_host("elsewhere", "two");
    expect_output(run("ln -s ../elsewhere run/b && $WEFT info run --shift ./run/b/=7ns " STARTS), shifted);
    write_file("w.weft", "{\"weft_workspace\": 1, \"traces\": [{\"path\": \"run\", "
                         "\"parts\": [{\"path\": \"b\", \"shift_ns\": 7}]}]}");
    expect_output(run("$WEFT info w.weft " STARTS), shifted);
    expect_output(run("sed -i 's/\"shift_ns\": 7/\"left_out\": true/' w.weft && $WEFT events w.weft --count"), "10\n");
}

WEFT_TEST(its_xml_files_are_used)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_host("a", "one");
    write_file("mine.xml", "<tmfxml><stateProvider id='mine' version='1'><eventHandler eventName='tick'><stateChange>"
                           "<stateAttribute type='constant' value='n'/><stateValue type='eventField' value='n'/>"
                           "</stateChange></eventHandler></stateProvider></tmfxml>");
    write_file("w.weft", NAMED(", \"xml\": [\"mine.xml\"]"));
    expect_output(run("$WEFT states mine w.weft --at +3500ns --format csv | cut -d, -f1,4"), "path,value\nn,3\n");
    expect_complaint(run("rm mine.xml; $WEFT list w.weft >/dev/null"), 0, "mine.xml is not there");
}

WEFT_TEST(a_file_is_read_as_editors_save_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_host("a", "one");
    write_file("w.weft",
               "\ufeff{\r\n\"weft_workspace\": 1,\r\n\"traces\": [{\"path\": \"a/\"}], \"later\": [1.5]}\r\n");
    expect_output(run("$WEFT events w.weft --count"), "10\n");
    expect_output(run("iconv -f UTF-8 -t UTF-16LE w.weft >W.WEFT && $WEFT events W.WEFT --count"), "10\n");
}

WEFT_TEST(what_is_wrong_with_a_file_is_named_with_its_line)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *cases[][2] = {
        {"", "w.weft:1: the file is empty"},
        {"[]", "w.weft:1: this is not a workspace"},
        {"{\"weft_workspace\": 1,\n\"traces\": [", "w.weft:2: the JSON ends before its brackets are closed"},
        {"{\"weft_workspace\": 2, \"saved_by\": \"Weft 9.1\", \"traces\": 7}",
         "w.weft is a workspace of version 2, saved by Weft 9.1"},
        {"{\"weft_workspace\": 1, \"traces\": []}", "the workspace has no traces"},
        {NAMED(",\n\"bookmarks\": [{\"start_ns\": 1.7e18}]"), "w.weft:2: “start_ns” must be a whole number"},
        {NAMED(",\n\n\"bookmarks\": [{\"start_ns\": 2, \"end_ns\": 1}]"), "w.weft:3: “end_ns” is before “start_ns”"},
        {NAMED(", \"xml\": [], \"xml\": []"), "“xml” is given twice"},
        {NAMED("") "\n{}", "w.weft:2: there is more after the end"},
        {NAMED(""), "/a is not there"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("w.weft", cases[i][0]);
        expect_complaint(run("$WEFT info w.weft"), 1, cases[i][1]);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_version_1_means_what_it_always_did),
        cmocka_unit_test(a_shift_moves_events_and_states_exactly_and_imports_nothing),
        cmocka_unit_test(a_typed_shift_overrides_the_workspace_and_reorders_the_events),
        cmocka_unit_test(a_trace_that_is_a_link_in_a_folder_is_shifted_and_left_out),
        cmocka_unit_test(its_xml_files_are_used),
        cmocka_unit_test(a_file_is_read_as_editors_save_it),
        cmocka_unit_test(what_is_wrong_with_a_file_is_named_with_its_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
