#include "runner.h"

#include "run/scenario.h"

#define RUN(body, events) g_autoptr(WeftResults) results = run_on_events(body, events)

#define SAME "<test id='same'><if><condition>[query {# k}][eventField k]</condition></if></test>"
#define KEEP(more) "<action id='keep'><set>{# k}[eventField k]</set>" more "</action>"
#define EMIT "<action id='emit'><segment><segType segName='rq'/></segment></action>"
#define LATE                                                                                                           \
    "<test id='late'><if><condition><elapsedTime><more since='busy' "                                                  \
    "value='15'/></elapsedTime></condition></if></test>"
#define MACHINE(flags, before, first)                                                                                  \
    "<fsm id='f' " flags ">" before "<state id='idle'><transition event='req' target='busy' action='keep'/></state>"   \
    "<state id='busy'>" first "<transition event='rsp' cond='same' target='done' action='emit'/></state>"              \
    "<final id='done'/></fsm>"
#define REQUESTS(flags) SAME KEEP("") EMIT MACHINE(flags, "", "")

WEFT_TEST(scenarios_overlap_and_reuse_the_slot_released_longest_ago)
{
    RUN(REQUESTS(""), "10 req k=1; 20 req k=2; 30 rsp k=2; 40 rsp k=1; 50 req k=3; 60 end");
    assert_segments(results, "rq 20-30, rq 10-40");
    assert_states(results, "scenarios/f/0/status", "10-39 1, 40-60 2");
    assert_states(results, "scenarios/f/1/status", "10-19 ~, 20-29 1, 30-59 2, 60-60 0");
    assert_states(results, "scenarios/f/2/status", "10-29 ~, 30-49 0, 50-60 1");
    assert_states(results, "scenarios/f/0/state", "10-39 \"busy\", 40-60 \"done\"");
}

WEFT_TEST(consuming_and_multiple_decide_who_takes_an_event)
{
    const char *events = "10 req k=1; 20 req k=1; 30 rsp k=1; 40 rsp k=1; 50 req k=1; 60 rsp k=1";
    g_autoptr(WeftResults) plain = run_on_events(REQUESTS(""), events);
    g_autoptr(WeftResults) shared = run_on_events(REQUESTS("consuming='false'"), events);
    g_autoptr(WeftResults) single = run_on_events(REQUESTS("multiple='false'"), events);

    assert_segments(plain, "rq 10-30, rq 20-40, rq 50-60");
    assert_segments(shared, "rq 10-30, rq 20-30, rq 50-60");
    assert_segments(single, "rq 10-30");
}

WEFT_TEST(timeout_swallows_the_event_that_reveals_it)
{
    RUN(SAME KEEP("")
            EMIT LATE MACHINE("", "<precondition event='req|rsp'/>", "<transition cond='late' target='done'/>"),
        "10 req k=1; 25 rsp k=1; 30 req k=2; 46 tick; 50 req k=3; 60 rsp k=3");
    assert_segments(results, "rq 10-25");
}

WEFT_TEST(segment_of_a_first_transition_starts_when_the_slot_was_released)
{
    RUN("<action id='a'><segment><segType segName='gap'/></segment><segment><segType segName='run'/>"
        "<segTime><begin type='eventField' value='timestamp'/><duration type='eventField' value='d'/></segTime>"
        "<segContent><segField name='d' type='string'>[eventField d]</segField></segContent></segment></action>"
        "<fsm id='f'><state id='s'><transition event='hit' target='e' action='a'/></state><final id='e'/></fsm>",
        "10 boot; 20 hit d=5; 50 hit d=-1; 70 hit");
    assert_segments(results, "gap 10-20, run 20-25 d=\"5\", gap 20-50, run 50-50 d=\"-1\", gap 50-70, run 70-70");
}

WEFT_TEST(pool_gives_the_earliest_free_slot)
{
    RUN(SAME KEEP("<set>{lane %}[eventField k]</set>") EMIT MACHINE("", "", ""),
        "10 req k=1; 20 req k=2; 30 rsp k=1; 40 req k=3; 50 rsp k=2; 60 rsp k=3; 70 end");
    assert_states(results, "lane/0", "10-29 1L, 30-39 ~, 40-59 3L, 60-70 ~");
    assert_states(results, "lane/1", "10-19 ~, 20-49 2L, 50-70 ~");
}

WEFT_TEST(stored_fields_join_segments_until_they_are_cleared)
{
    RUN("<storedField id='fd' alias='file'/><storedField id='ret'/>||"
        "<action id='emit'><segment><segType><segName>[eventName]</segName></segType>"
        "<segContent><segField name='ret' type='int' value='0'/></segContent></segment></action>"
        "<fsm id='f'><state id='a'><transition event='open' target='b' saveStoredFields='true'/></state>"
        "<state id='b'><transition event='done' target='c' action='emit' saveStoredFields='true' "
        "clearStoredFields='true'/>"
        "</state><state id='c'><transition event='again' target='d' action='emit'/></state><final id='d'/></fsm>",
        "10 open fd=4; 20 done ret=9; 30 again");
    assert_segments(results, "done 10-20 ret=9L file=4L, again 10-30 ret=0");
}

WEFT_TEST(exit_actions_and_entry_run_in_order_also_on_a_self_transition)
{
    RUN("<action id='x'><set>{s}[string exit stack='push']</set></action>"
        "<action id='t'><action id='inner'><set>{s}[string move stack='push']</set></action></action>"
        "<action id='n'><set>{s}[string entry stack='push']</set></action>"
        "<fsm id='f' multiple='false'><initialState><transition target='s'/></initialState>"
        "<state id='s'><onentry action='n'/><onexit action='x'/><transition event='e' target='s' "
        "action='inner'/></state></fsm>",
        "10 go; 20 e");
    assert_states(results, "s/1", "10-20 \"entry\"");
    assert_states(results, "s/2", "10-19 ~, 20-20 \"exit\"");
    assert_states(results, "s/3", "10-19 ~, 20-20 \"move\"");
    assert_states(results, "s/4", "10-19 ~, 20-20 \"entry\"");
    assert_states(results, "scenarios/f/0/state/s/startTime", "10-20 10L");
}

WEFT_TEST(time_range_includes_both_ends_in_its_unit)
{
    RUN("<test id='t'><if><condition><timerange unit='us'><in begin='1' "
        "end='2'/></timerange></condition></if></test>" EMIT
        "<fsm id='f'><state id='s'><transition cond='t' target='e' action='emit'/></state><final id='e'/></fsm>",
        "999 e; 1000 e; 2000 e; 2001 e");
    assert_segments(results, "rq 999-1000, rq 1000-2000");
}

WEFT_TEST(ten_thousand_scenarios_are_not_each_tried_on_an_event)
{
    const int count = 10000;
    g_autoptr(WeftXmlFile) file =
        make_file(SAME KEEP("") EMIT
                  "<test id='late'><if><condition><elapsedTime unit='s'><more since='busy' value='1'/></elapsedTime>"
                  "</condition></if></test>" MACHINE("", "", "<transition cond='late' target='done'/>"));
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");

    for (int i = 0; i < 2 * count; i++)
        weft_hand_trace_add(trace, i, 0, i < count ? "req" : "rsp", "k=%d", i < count ? i : 2 * count - 1 - i);

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);
    Runner runner = runner_start(file);

    assert_true(weft_xml_run_feed_merged(runner.run, &(WeftXmlInput){store}, 1, NULL, NULL));
    assert_int_equal(runner.run->scenarios->n_offers, count);

    g_autoptr(WeftResults) results = runner_finish(&runner);

    assert_contains(dup_segments(results), "rq 9999-10000, rq 9998-10001, ");
}

#define PICK(dice, items) ((items)[g_rand_int_range(dice, 0, G_N_ELEMENTS(items))])

/* Every kind of demand that a sieve knows, and some that it must leave alone. */
static const char random_prelude[] =
    "<test id='t0'><if><condition>[query {# k}][eventField k]</condition></if></test>"
    "<test id='t1'><if><condition>[eventField k][query {# k}]</condition></if></test>"
    "<test id='t2'><if><condition>[eventField j forcedType='int'][query {# j}]</condition></if></test>"
    "<test id='t3'><if><and><condition>{# j}[eventField j]</condition><condition>{# k}[query "
    "{shared}]</condition></and></if></test>"
    "<test id='t4'><if><condition><elapsedTime><more since='s1' value='9'/></elapsedTime></condition></if></test>"
    "<test id='t5'><if><condition><elapsedTime><equal since='s2' value='4'/></elapsedTime></condition></if></test>"
    "<test id='t6'><if><condition operator='ne'><field name='j'/>[int 1]</condition></if></test>"
    "<test id='t7'><if><or><condition>{# k}[eventField j]</condition><condition>{# j}[long "
    "2]</condition></or></if></test>"
    "<test id='t8'><if><condition>{lane %}[eventField k]</condition></if></test>"
    "<action id='a0'><set>{# k}[eventField k]</set><set>{# j}[eventField j]</set></action>"
    "<action id='a1'><set>{# k}[eventField j forcedType='int']</set><set>{# j}[eventField k]</set></action>"
    "<action id='a2'><set>{shared}[eventField k]</set><set>{lane %}[eventField j]</set></action>"
    "<action id='a3'><set>{scenarios f @slot k}[eventField j]</set></action>"
    "<action id='a4'><set>{# k}[eventField j]<futureTime type='script' value='t+5'>[eventField timestamp "
    "id='t']</futureTime></set></action>"
    "<action id='emit'><segment><segType><segName>[query {# state}]</segName></segType></segment></action>";

static WeftXmlFile *
make_random_pattern(GRand *dice)
{
    static const char *const events[] = {"a", "b", "c", "a|b", ""};
    g_autoptr(GString) body = g_string_new(random_prelude);

    g_string_append_printf(
        body, "<fsm id='f' consuming='%s'><state id='s0'><transition event='a' target='s1' action='a%d'/></state>",
        g_rand_boolean(dice) ? "true" : "false", g_rand_int_range(dice, 0, 2));
    for (int state = 1; state < 3; state++) {
        g_string_append_printf(body, "<state id='s%d'>", state);
        for (int n = g_rand_int_range(dice, 1, 4); n > 0; n--) {
            g_string_append_printf(body, "<transition event='%s' cond='t%d", PICK(dice, events),
                                   g_rand_int_range(dice, 0, 9));
            if (g_rand_int_range(dice, 0, 3) == 0)
                g_string_append_printf(body, ":t%d", g_rand_int_range(dice, 0, 9));
            g_string_append_printf(body, "' target='s%d' action='emit:a%d'/>", g_rand_int_range(dice, 1, 4),
                                   g_rand_int_range(dice, 0, 5));
        }
        g_string_append(body, "</state>");
    }
    return make_file(g_string_append(body, "<final id='s3'/></fsm>")->str);
}

/* The values are few, and many of them are equal by one rule of comparison or another. */
static WeftStore *
make_random_store(GRand *dice)
{
    static const char *const names[] = {"a", "b", "c"};
    static const char *const values[] = {"1", "2", "3", "'1'", "x", "null", "4294967297", "1.5", "1.0", "'1.0'"};
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");
    int n_values = g_rand_int_range(dice, 3, G_N_ELEMENTS(values) + 1);

    for (int i = 0, time_ns = 0; i < 200; i++, time_ns += g_rand_int_range(dice, 0, 3))
        weft_hand_trace_add(trace, time_ns, 0, PICK(dice, names), "%s=%s j=%s slot=%d", i % 11 == 0 ? "other" : "k",
                            values[g_rand_int_range(dice, 0, n_values)], values[g_rand_int_range(dice, 0, n_values)],
                            g_rand_int_range(dice, 0, 8));
    return weft_hand_trace_finish(trace);
}

/* The segments, and the states of the first slots. */
static char *
dup_outcome(const WeftXmlFile *file, const WeftStore *store, gboolean scans_all, guint64 *n_offers)
{
    Runner runner = runner_start(file);

    runner.run->scans_all = scans_all;
    runner_feed(&runner, store, 0);
    *n_offers += runner.run->scenarios->n_offers;

    g_autoptr(WeftResults) results = runner_finish(&runner);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(0, g_free, TRUE);

    g_ptr_array_add(parts, dup_segments(results));
    for (int slot = 0; slot < 8; slot++) {
        g_autofree char *path = g_strdup_printf("scenarios/f/%d/state", slot);

        g_ptr_array_add(parts, dup_intervals(results, find_attribute(results, path)));
    }
    return g_strjoinv("\n", (char **)parts->pdata);
}

WEFT_TEST(index_picks_the_same_scenarios_as_a_scan)
{
    guint64 n_indexed = 0, n_scanned = 0;

    for (guint32 seed = 0; seed < 400; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(WeftXmlFile) file = make_random_pattern(dice);
        g_autoptr(WeftStore) store = make_random_store(dice);
        g_autofree char *indexed = dup_outcome(file, store, FALSE, &n_indexed);
        g_autofree char *scanned = dup_outcome(file, store, TRUE, &n_scanned);

        if (!g_str_equal(indexed, scanned))
            fail_msg("seed %u:\n%s\nbut a scan gives\n%s", seed, indexed, scanned);
    }
    assert_true(n_indexed < n_scanned * 3 / 4);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenarios_overlap_and_reuse_the_slot_released_longest_ago),
        cmocka_unit_test(consuming_and_multiple_decide_who_takes_an_event),
        cmocka_unit_test(timeout_swallows_the_event_that_reveals_it),
        cmocka_unit_test(segment_of_a_first_transition_starts_when_the_slot_was_released),
        cmocka_unit_test(pool_gives_the_earliest_free_slot),
        cmocka_unit_test(stored_fields_join_segments_until_they_are_cleared),
        cmocka_unit_test(exit_actions_and_entry_run_in_order_also_on_a_self_transition),
        cmocka_unit_test(time_range_includes_both_ends_in_its_unit),
        cmocka_unit_test(ten_thousand_scenarios_are_not_each_tried_on_an_event),
        cmocka_unit_test(index_picks_the_same_scenarios_as_a_scan),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
