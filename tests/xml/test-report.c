#include "runner.h"

#include "run/ordered-set.h"
#include "run/scenario.h"

static char *
dup_report_on(const char *body, const char *events, WeftXmlSeverity least)
{
    g_autoptr(WeftXmlFile) file = make_file(body);
    g_autoptr(WeftStore) store = make_store("", events);
    g_autofree char *report = dup_report(file, store, least);
    g_autoptr(GRegex) column = g_regex_new("^(\\d+):\\d+", G_REGEX_MULTILINE, 0, NULL);

    return g_regex_replace(column, report, -1, 0, "\\1", 0, NULL);
}

WEFT_TEST(missing_events_and_fields_come_with_the_nearest_name)
{
    assert_text(dup_report_on("<on 'sched_swich'>\n<set>{a}[eventField whatever]</set></on>\n"
                              "<on 'sched_*'>\n<set>{b}[eventField nxt_tid]</set>\n<set>{c}[eventField vtid]</set>\n"
                              "<set>{d}[eventField comm]</set></on>",
                              "1 sched_switch next_tid=1 context.vtid=2; 2 sched_waking comm=a", WEFT_XML_NOTE),
                "1: note: the handler for “sched_swich” fired 0 times\n"
                "1: warning: the trace has no event “sched_swich”; did you mean “sched_switch”?\n"
                "3: note: the handler for “sched_*” fired 2 times\n"
                "4: warning: there is no field “nxt_tid” in sched_switch, sched_waking; did you mean “next_tid”?\n"
                "5: warning: there is no field “vtid” in sched_switch, sched_waking; did you mean “context.vtid”?\n"
                "6: note: “comm” was null or absent in 1 of 2 reads\n");
}

WEFT_TEST(faults_are_counted_by_line_with_their_first_time)
{
    assert_text(dup_report_on("<on 'e'>\n<set>{a}[eventField v]</set>\n<set>{a}[null stack='pop']</set></on>",
                              "10 e v=1; 20 e v=x; 30 e v=y", WEFT_XML_WARNING),
                "2: warning: the value's type differs from the attribute's first, which Trace Compass refuses "
                "(2 times, first at 20 ns, in “a”)\n"
                "3: warning: the attribute does not hold the depth of a stack, so the step was skipped "
                "(3 times, first at 10 ns, in “a”)\n");
}

WEFT_TEST(attribute_that_is_never_written_explains_scenarios_that_never_finish)
{
    assert_text(
        dup_report_on(
            "<test id='same'><if><condition>[eventField id][query {# thread}]</condition></if></test>\n"
            "<action id='keep'><set>{# tid}[eventField id]</set></action>\n<fsm id='f'>"
            "<state id='idle'><transition event='in' target='busy' action='keep'/></state>\n"
            "<state id='busy'><transition event='out' cond='same' target='done'/></state><final id='done'/></fsm>",
            "1 in id=1; 2 out id=1; 3 in id=1; 4 out id=1", WEFT_XML_NOTE),
        "1: note: the test “same” held 0 times\n"
        "1: warning: “scenarios/f/*/thread” is read but never written; written beside it: tid\n"
        "3: note: the transition to “busy” fired 2 times\n"
        "4: warning: 2 scenarios of “f” never finished, and stayed in “busy”; 0 did\n"
        "4: note: the transition to “done” fired 0 times\n");
}

WEFT_TEST(an_if_that_is_never_true_and_changes_that_write_only_null_are_named)
{
    static const char body[] = "<on 'in'><set>\n<if><condition operator='lt'>[eventField k][long 0]</condition></if>"
                               "<then>{a @k}[int 1]</then></set></on>\n"
                               "<on 'out'><set>{a @k}[null]</set>\n"
                               "<set>{b}[query {a @k}]</set></on>";

    assert_text(dup_report_on(body, "1 in k=1; 2 out k=1; 3 in k=1", WEFT_XML_WARNING),
                "2: warning: this <if> was never true, in 2 tries\n"
                "3: warning: this change only ever wrote null where there was no value, as to “a/1”\n"
                "4: warning: this change only ever wrote null, as to “b”\n");
}

WEFT_TEST(a_null_for_an_attribute_that_has_values_is_no_slip)
{
    static const char body[] = "<on 'in'><set><if><condition>[eventField k][long 1]</condition></if>"
                               "<then>{a @k}[int 1]</then></set></on><on 'out'><set>{a @k}[null]</set></on>";

    assert_text(dup_report_on(body, "1 in k=1; 2 out k=1; 3 in k=2; 4 out k=2", WEFT_XML_WARNING), "");
    assert_text(dup_report_on(body, "1 out k=1; 2 in k=1", WEFT_XML_WARNING), "");
}

static char *
dup_load_warnings(const char *body)
{
    g_autoptr(WeftXmlFile) file = make_file(body);

    return dup_diagnostics(weft_xml_file_get_diagnostics(file), WEFT_XML_WARNING);
}

WEFT_TEST(tests_and_actions_that_nothing_names_are_pointed_out)
{
    assert_text(dup_load_warnings(
                    "\n<test id='a'><if><condition>[int 1][int 1]</condition></if></test>\n"
                    "<test id='b'><if><condition>[int 1][int 1]</condition></if></test>\n"
                    "<action id='a'><action id='inner'><set>{x}[int 1]</set></action></action>\n"
                    "<action id='b'><set>{x}[int 2]</set></action>\n"
                    "<fsm id='f'><state id='s'><onentry action='a'/><transition cond='b' target='s'/></state></fsm>"),
                "2:1: warning: the test “a” is never tried: no “cond” names it\n"
                "5:1: warning: the action “b” never runs: no transition or state names it\n");
}

WEFT_TEST(near_misses_of_the_current_scenario_are_pointed_out)
{
    static const struct {
        const char *name;
        gboolean is_slip;
    } cases[] = {{"#currentScenario", TRUE},  {"CurrentScenario", TRUE},
                 {"#current_senario", TRUE},  {"#CurrentScenario/tid", TRUE},
                 {"#CurrentScenario", FALSE}, {"Current_thread", FALSE},
                 {"scenarios", FALSE}};

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *body = g_strdup_printf(
            "<on 'e'><set><stateAttribute type='constant' value='%s'/>{a}[int 1]</set></on>", cases[i].name);
        g_autofree char *warnings = dup_load_warnings(body);

        assert_int_equal(strstr(warnings, "did you mean “#CurrentScenario”?") != NULL, cases[i].is_slip);
    }
}

WEFT_TEST(a_slot_is_cleared_again_each_time_that_it_is_used)
{
    g_autoptr(WeftResults) results =
        run_on_events("<action id='a'><set>{# @k x}[int 1]</set><set>{# same}[int 2]</set></action><fsm id='f'>"
                      "<state id='s'><transition event='in' target='t' action='a'/></state>"
                      "<state id='t'><transition event='out' target='e'/></state><final id='e'/></fsm>",
                      "1 in k=1; 2 out; 3 in k=2; 4 out; 5 in k=3; 6 out; 7 in k=2; 8 out; 9 in k=1; 10 out; 11 end");

    assert_states(results, "scenarios/f/0/1/x", "1-1 1, 2-8 ~, 9-9 1, 10-11 ~");
    assert_states(results, "scenarios/f/0/same", "1-1 2, 2-4 ~, 5-5 2, 6-8 ~, 9-9 2, 10-11 ~");
}

WEFT_TEST(attribute_that_is_read_before_it_is_written_is_no_slip)
{
    assert_text(dup_report_on("<on 'e'><set>{seen}[query {t @k}]</set><set>{t @k}[int 1]</set></on>",
                              "1 e k=1; 2 e k=2; 3 e k=1", WEFT_XML_WARNING),
                "");
}

static char *
dup_cause(const WeftXmlFile *file, const WeftXmlInput inputs[2], const WeftResults *results, const char *path,
          gint64 time_ns)
{
    WeftXmlCause cause;

    assert_true(
        weft_xml_find_cause(get_analysis(file), inputs, 2, find_attribute(results, path), time_ns, &cause, NULL, NULL));
    if (!cause.is_known)
        return g_strdup("unknown");
    return g_strdup_printf("trace %u row %u line %u", cause.trace, (guint)cause.row, cause.place.line);
}

WEFT_TEST(why_finds_the_event_and_line_that_set_an_interval)
{
    g_autoptr(WeftXmlFile) file =
        make_file("<on 'set'><set>{x @k}[eventField v]</set></on>\n"
                  "<on 'fix'><set>{x @k}[eventField v update='true']</set></on>\n"
                  "<on 'plan'><set>{x @k}[long 9]<futureTime type='long' value='70'/></set></on>");
    g_autoptr(WeftStore) first =
        make_store("", "5 boot; 10 set k=a v=1; 20 set k=a v=1; |; 30 set k=a v=2; 50 plan k=a; 90 end");
    g_autoptr(WeftStore) second = make_store("", "1 set k=b v=1; 15 fix k=a v=3");
    const WeftXmlInput inputs[] = {{first}, {second, 25}};
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    Runner runner = runner_start(file);
    WeftXmlCause cause;

    assert_true(weft_xml_run_feed_merged(runner.run, inputs, 2, NULL, NULL));

    g_autoptr(WeftResults) results = runner_finish(&runner);

    assert_text(dup_cause(file, inputs, results, "x/a", 7), "unknown");
    assert_text(dup_cause(file, inputs, results, "x/a", 29), "trace 0 row 1 line 1");
    assert_text(dup_cause(file, inputs, results, "x/a", 30), "trace 1 row 1 line 2");
    assert_text(dup_cause(file, inputs, results, "x/a", 70), "trace 0 row 4 line 3");
    assert_text(dup_cause(file, inputs, results, "x/b", 80), "trace 1 row 0 line 1");
    g_cancellable_cancel(cancellable);
    assert_false(weft_xml_find_cause(get_analysis(file), inputs, 2, 1, 0, &cause, cancellable, &error));
    assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

/* @n_events events, each with its own number in k. */
static WeftStore *
make_counting_store(int n_events)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");

    for (int i = 0; i < n_events; i++)
        weft_hand_trace_add(trace, i, 0, "e", "k=%d", i);
    return weft_hand_trace_finish(trace);
}

/* Limits take millions of steps to reach, so these runs keep no results. */
static char *
dup_refusal(const char *before, const char *part, guint count, const char *after, int n_events)
{
    g_autoptr(GString) body = g_string_new(before);

    for (guint i = 0; i < count; i++)
        g_string_append(body, part);

    g_autoptr(WeftXmlFile) file = make_file(g_string_append(body, after)->str);
    g_autoptr(WeftStore) store = make_counting_store(n_events);
    g_autoptr(WeftXmlRun) run = weft_xml_run_new(get_analysis(file), NULL);
    g_autoptr(GError) error = NULL;

    assert_false(weft_xml_run_feed_merged(run, &(WeftXmlInput){store}, 1, NULL, &error));
    return g_strdup(error->message);
}

WEFT_TEST(runaway_attributes_are_refused)
{
    assert_contains(dup_refusal("<on 'e'>\n<set>{@k}", "{a}", 1000, "[int 1]</set></on>", 2100),
                    "test.xml:2:1: error: the analysis was stopped at 2000000 attributes");
}

WEFT_TEST(runaway_futures_are_refused)
{
    assert_contains(
        dup_refusal("<on 'e'>", "<set>{a}[int 1]<futureTime type='long' value='99999'/></set>", 100, "</on>", 10100),
        "stopped at 1000000 changes waiting");
}

static guint
measure_depth(const WeftOrdered *set)
{
    guint left = set->left != NULL ? measure_depth(set->left) : 0;
    guint right = set->right != NULL ? measure_depth(set->right) : 0;

    return 1 + MAX(left, right);
}

WEFT_TEST(what_is_queued_in_order_makes_a_shallow_tree)
{
    const guint count = 100000;
    g_autofree WeftOrdered *items = g_new0(WeftOrdered, count);
    WeftOrdered *set = NULL;

    for (guint i = 0; i < count; i++) {
        items[i].order = i;
        weft_ordered_insert(&set, &items[i]);
    }
    assert_in_range(measure_depth(set), 17, 60);
}

WEFT_TEST(runaway_strings_are_refused)
{
    assert_contains(dup_refusal("<on 'e'><set>{a}<stateValue type='script' value='s = \"12345678\";", "s = s + s;", 12,
                                "s + k'>[eventField k id='k']</stateValue></set></on>", 8300),
                    "stopped at 256 MiB of distinct strings");
}

WEFT_TEST(runaway_scenarios_are_refused_and_the_results_say_so)
{
    g_autoptr(WeftXmlFile) file = make_file("\n<fsm id='f'><state id='a'><transition event='e' target='b'/></state>"
                                            "<state id='b'><transition event='never' target='a'/></state></fsm>");
    g_autoptr(WeftStore) store = make_counting_store(100100);

    assert_text(dup_report(file, store, WEFT_XML_ERROR), "2:1: error: the analysis was stopped at 100000 unfinished "
                                                         "scenarios; can they reach a final state? (at 100000 ns)\n");
}

WEFT_TEST(pattern_that_tries_every_scenario_on_every_event_is_refused)
{
    g_autoptr(WeftXmlFile) file =
        make_file("<test id='t'><if><condition operator='lt'>{# startTime}[int 0]</condition></if></test>"
                  "<fsm id='f'><state id='a'><transition target='b'/></state>"
                  "<state id='b'><transition cond='t' target='a'/></state></fsm>");
    g_autoptr(WeftStore) store = make_counting_store(3000);
    g_autoptr(WeftXmlRun) run = weft_xml_run_new(get_analysis(file), NULL);

    run->scenarios->n_offers = WEFT_XML_FREE_OFFERS;
    assert_false(weft_xml_run_feed_merged(run, &(WeftXmlInput){store}, 1, NULL, NULL));
    assert_contains(g_strdup(weft_xml_run_get_failure(run)->message), "tried on thousands of scenarios");
    assert_in_range(run->n_events, 900, 1100);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_events_and_fields_come_with_the_nearest_name),
        cmocka_unit_test(faults_are_counted_by_line_with_their_first_time),
        cmocka_unit_test(attribute_that_is_never_written_explains_scenarios_that_never_finish),
        cmocka_unit_test(an_if_that_is_never_true_and_changes_that_write_only_null_are_named),
        cmocka_unit_test(a_null_for_an_attribute_that_has_values_is_no_slip),
        cmocka_unit_test(tests_and_actions_that_nothing_names_are_pointed_out),
        cmocka_unit_test(near_misses_of_the_current_scenario_are_pointed_out),
        cmocka_unit_test(a_slot_is_cleared_again_each_time_that_it_is_used),
        cmocka_unit_test(attribute_that_is_read_before_it_is_written_is_no_slip),
        cmocka_unit_test(why_finds_the_event_and_line_that_set_an_interval),
        cmocka_unit_test(runaway_attributes_are_refused),
        cmocka_unit_test(runaway_futures_are_refused),
        cmocka_unit_test(what_is_queued_in_order_makes_a_shallow_tree),
        cmocka_unit_test(runaway_strings_are_refused),
        cmocka_unit_test(runaway_scenarios_are_refused_and_the_results_say_so),
        cmocka_unit_test(pattern_that_tries_every_scenario_on_every_event_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
