/* XML files on the command line. */
#include "running.h"

#define ROWS " --format csv | tail -n +2"

#define PROVIDER(head, event, field)                                                                                   \
    "<tmfxml><stateProvider id='p' version='1'>" head "\n"                                                             \
    "<eventHandler eventName='" event "'>\n"                                                                           \
    "<stateChange><stateAttribute type='constant' value='a'/><stateValue type='eventField' value='" field "'/>"        \
    "</stateChange></eventHandler></stateProvider>\n"
#define VIEW(path)                                                                                                     \
    "<timeGraphView id='v'><head><analysis id='p'/></head>\n<entry path='" path "'><display type='self'/></entry>"     \
    "</timeGraphView></tmfxml>"
#define PATTERN(id, end)                                                                                               \
    "<tmfxml><pattern id='" id "' version='1'><patternHandler>"                                                        \
    "<action id='a'><segment><segType segName='run'/></segment></action>\n"                                            \
    "<fsm id='f'><state id='s'><transition event='tick' target='t'/></state>"                                          \
    "<state id='t'><transition event='" end "' target='e' action='a'/></state><final id='e'/></fsm>"                   \
    "</patternHandler></pattern></tmfxml>"

static WeftScratch *
enter_with_trace(void)
{
    WeftScratch *scratch = enter_scratch();

    weft_typed_trace_write("t", "", "10 tick count=1; 20 tick count=2; 30 tick count=3; 60 tick count=3");
    write_file("good.xml", PROVIDER("", "tick", "count") VIEW("a"));
    return scratch;
}

WEFT_TEST(check_places_errors_and_fails)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    write_file("bad.xml", "<tmfxml>\n  <stateProvidr/>\n</tmfxml>");
    expect_output(run("$WEFT check good.xml"), "good.xml: valid, with 1 analysis and 1 view\n");

    g_autoptr(Outcome) outcome = run("$WEFT check good.xml bad.xml absent.xml");

    assert_int_equal(outcome->status, 1);
    expect_part(outcome->out, "\nbad.xml:2:3: ");
    expect_part(outcome->out, "stateProvider");
    expect_part(outcome->out, "No such file");
    expect_complaint(run("$WEFT check"), 2, "which XML file?");
}

WEFT_TEST(check_says_why_a_view_is_empty)
{
    static const char *const cases[][2] = {
        {PROVIDER("", "tick", "count") VIEW("a"), "x.xml:2:1: note: the handler for “tick” fired 4 times"},
        {PROVIDER("", "tik", "count") VIEW("a"), "no event “tik”; did you mean “tick”?"},
        {PROVIDER("", "tick", "cuont") VIEW("a"), "did you mean “count”?"},
        {PROVIDER("", "tick", "count") VIEW("b"), "x.xml:5:1: warning: the path “b” matches nothing"},
        {PROVIDER("", "tick", "count") VIEW("a("), "“a(” is not a regular expression"},
        {PROVIDER("", "tick", "count") VIEW("$1"), "the entries above have 0"},
        {"<tmfxml>" VIEW("a"), "there is no analysis “p”"},
        {PATTERN("q", "never"), "never finished"},
        {PATTERN("threads", "tick"), "there is a table “threads” already"},
    };
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("x.xml", cases[i][0]);

        g_autofree char *report = steal_output(run("$WEFT check x.xml --trace t"));

        expect_part(report, cases[i][1]);
    }
}

WEFT_TEST(a_blank_view_is_explained_and_not_drawn_in_silence)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    write_file("x.xml", "<tmfxml><stateProvider id='p' version='1'><eventHandler eventName='tick'><stateChange>"
                        "<stateAttribute type='constant' value='a'/><stateAttribute type='eventField' value='count'/>"
                        "<stateValue type='int' value='1'/></stateChange></eventHandler></stateProvider>\n" VIEW("a"));
    expect_output(run("$WEFT check x.xml --trace t | grep warning"),
                  "x.xml:3:1: warning: its rows are blank: “a” never has a value, but its children do; did you mean "
                  "the path “a/*”?\n");
    expect_complaint(run("$WEFT render v t --xml x.xml -o v.png"), 0, "weft check x.xml --trace");
    write_file("x.xml", PROVIDER("", "tick", "absent") VIEW("a"));
    expect_output(run("$WEFT check x.xml --trace t | grep blank"),
                  "x.xml:5:1: warning: its rows are blank: “a” never has a value\n");
    write_file("x.xml",
               PROVIDER("", "tick", "count") "<xyView id='v'><head><analysis id='p'/></head>"
                                             "<entry path='b'><display type='self'/></entry></xyView></tmfxml>");
    expect_complaint(run("$WEFT render v t --xml x.xml -o v.png"), 0, "v: there is nothing to draw");
    expect_output(run("$WEFT check good.xml --trace t | sed -n /warning/p"), "");
}

WEFT_TEST(a_given_file_is_listed_drawn_and_explained)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    expect_output(run("$WEFT list t --xml good.xml" ROWS " | grep '^v,'"), "v,view,p,true,v,\n");
    expect_output(run("$WEFT states p t --xml good.xml" ROWS), "a,10,20,1\na,20,30,2\na,30,61,3\n");
    expect_output(run("$WEFT states p t --xml good.xml --at 60 --why" ROWS), "a,30,61,3,30,tick,good.xml:3:1\n");
    expect_output(run("$WEFT render v,p-states t --xml good.xml -o v.png && head -c 4 v.png | tail -c 3"), "PNG");
    expect_complaint(run("$WEFT states p t --xml good.xml --why"), 2, "--at");
    expect_complaint(run("$WEFT render v t -o v.png"), 2, "there is no view “v”");
}

WEFT_TEST(an_edit_takes_effect_with_no_new_version)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    expect_output(run("$WEFT states p t --xml good.xml --at 20" ROWS), "a,20,30,2\n");
    write_file("good.xml", PROVIDER("", "tick", "timestamp") VIEW("a"));
    expect_output(run("$WEFT states p t --xml good.xml --at 20" ROWS), "a,20,30,20\n");
}

WEFT_TEST(a_pattern_s_segments_make_tables)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    write_file("q.xml", PATTERN("q", "tick"));
    expect_output(run("$WEFT table q t --xml q.xml" ROWS), "10,20,10,run\n30,60,30,run\n");
    expect_output(run("$WEFT table q t --xml q.xml --from 25" ROWS), "30,60,30,run\n");
    expect_output(run("$WEFT table q-stats t --xml q.xml" ROWS " | cut -d, -f1-5"), "run,2,40,10,20\n");
}

WEFT_TEST(a_trace_of_another_type_must_be_asked_for)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    write_file("x.xml", PROVIDER("<head><traceType id='mine'/></head>", "tick", "count") VIEW("a"));
    expect_complaint(run("$WEFT states p t --xml x.xml"), 1, "--any-trace");
    expect_output(run("$WEFT states p t --xml x.xml --any-trace --at 10" ROWS), "a,10,20,1\n");
    expect_output(run("$WEFT check x.xml --trace t | grep -c traceType"), "1\n");
}

WEFT_TEST(a_broken_file_stops_a_command_only_if_it_was_given)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    expect_output(run("mkdir -p data/weft/analyses && cp good.xml data/weft/analyses"), "");
    write_file("data/weft/analyses/bad.xml", "<tmfxml>");
    expect_complaint(run("XDG_DATA_HOME=$PWD/data $WEFT states p t"), 0, "bad.xml is left out");

    g_autoptr(Outcome) outcome = run("$WEFT events t --xml data/weft/analyses/bad.xml");

    assert_int_equal(outcome->status, 1);
    expect_part(outcome->err, "bad.xml:1:");
}

WEFT_TEST(a_runaway_analysis_is_refused_by_line)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) xml = g_string_new("<tmfxml><stateProvider id='p' version='1'>\n<eventHandler eventName='tick'>"
                                          "<stateChange><stateAttribute type='eventField' value='n'/>");

    for (int i = 0; i < 50; i++)
        g_string_append(xml, "<stateAttribute type='constant' value='x'/>");
    g_string_append(xml, "<stateValue type='int' value='1'/></stateChange></eventHandler></stateProvider></tmfxml>");
    write_file("wide.xml", xml->str);
    write_file("open.xml", PATTERN("q", "never"));
    write_ticks("t", (WeftTickTrace){.step_ns = 1, .n_ticks = 110000});
    expect_complaint(run("$WEFT states p t --xml wide.xml"), 1, "wide.xml:2:");
    expect_complaint(run("$WEFT table q t --xml open.xml"), 1, "open.xml:2:");

    g_autoptr(Outcome) outcome = run("$WEFT check open.xml --trace t");

    assert_int_equal(outcome->status, 1);
    expect_part(outcome->out, "scenarios");
}

WEFT_TEST(check_names_the_trace_that_each_remark_is_about)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    write_ticks("u", (WeftTickTrace){.step_ns = 1, .n_ticks = 7});
    write_file("x.xml", PROVIDER("", "tick", "cuont") "</tmfxml>");
    expect_output(run("$WEFT check x.xml --trace t --trace u | grep -o 'fired.*'"),
                  "fired 4 times (t)\nfired 7 times (u)\n");
}

WEFT_TEST(a_flag_is_true_or_false_in_a_script)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("l.jsonl", "{\"time\":\"2026-01-01T00:00:01\",\"event\":\"e\",\"ok\":true}\n"
                          "{\"time\":\"2026-01-01T00:00:02\",\"event\":\"e\",\"ok\":false}\n");
    write_file("x.xml", "<tmfxml><stateProvider id='p' version='1'><eventHandler eventName='e'><stateChange>"
                        "<stateAttribute type='constant' value='a'/><stateValue type='script' "
                        "value=\"(ok ? 'y ' : 'n ') + (ok == true) + ' ' + (ok === false) + ' ' + (ok == 'true')\">"
                        "<stateValue id='ok' type='eventField' value='ok'/></stateValue>"
                        "</stateChange></eventHandler></stateProvider></tmfxml>");
    expect_output(run("$WEFT states p l.jsonl --xml x.xml" ROWS " | cut -d, -f4"),
                  "y true false true\nn false true false\n");
}

WEFT_TEST(a_long_legend_leaves_room_for_the_rows)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();
    g_autoptr(GString) xml = g_string_new(PROVIDER("", "tick", "count"));

    for (const char *id = "uvw"; *id != '\0'; id++) {
        g_string_append_printf(xml, "<timeGraphView id='%c'>", *id);
        for (int i = 0; i < 400; i++)
            g_string_append_printf(xml, "<definedValue name='State number %d' value='%d'/>", i, i);
        g_string_append(xml, "<entry path='a'><display type='self'/></entry></timeGraphView>");
    }
    write_file("x.xml", g_string_append(xml, "</tmfxml>")->str);
    expect_output(run("$WEFT render u,v,w t --xml x.xml --size 600x330 -o v.png 2>&1"), "");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_places_errors_and_fails),
        cmocka_unit_test(check_says_why_a_view_is_empty),
        cmocka_unit_test(a_blank_view_is_explained_and_not_drawn_in_silence),
        cmocka_unit_test(a_given_file_is_listed_drawn_and_explained),
        cmocka_unit_test(an_edit_takes_effect_with_no_new_version),
        cmocka_unit_test(a_pattern_s_segments_make_tables),
        cmocka_unit_test(a_trace_of_another_type_must_be_asked_for),
        cmocka_unit_test(a_broken_file_stops_a_command_only_if_it_was_given),
        cmocka_unit_test(a_runaway_analysis_is_refused_by_line),
        cmocka_unit_test(check_names_the_trace_that_each_remark_is_about),
        cmocka_unit_test(a_flag_is_true_or_false_in_a_script),
        cmocka_unit_test(a_long_legend_leaves_room_for_the_rows),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
