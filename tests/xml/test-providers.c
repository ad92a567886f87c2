#include "runner.h"

#define RUN(body, events) g_autoptr(WeftResults) results = run_on_events(body, events)

WEFT_TEST(equal_values_do_not_split_and_the_last_write_of_an_instant_wins)
{
    RUN("<on 's'><set>{x}[eventField v]</set></on>", "10 boot; 20 s v=1; 30 s v=1; 40 s v=2; 40 s v=1; 50 s; 60 end");
    assert_states(results, "x", "10-19 ~, 20-39 1L, 40-49 1L, 50-60 ~");
}

WEFT_TEST(all_handlers_that_match_the_whole_name_run_in_order)
{
    RUN("<on 'io_*'><set>{n}[int 1 increment='true']</set></on><on 'io.read|flush'><set>{seen}[query {n}]</set></on>",
        "10 io_read; 20 io_write; 30 aio_read; 40 flush; 50 end");
    assert_states(results, "n", "10-19 1, 20-50 2");
    assert_states(results, "seen", "10-39 1, 40-50 2");
}

WEFT_TEST(null_step_skips_a_write_and_reads_make_attributes)
{
    RUN("<on 'e'><set>{a @who}[eventField cpu]</set><set>{b}[query {c d}]</set></on>",
        "10 e who=p; 20 e; 30 e who=q cpu=7; 40 end");
    assert_states(results, "a/p", "10-40 3");
    assert_states(results, "a/q", "10-29 ~, 30-40 7L");
    assert_states(results, "c/d", "10-40 ~");
    assert_states(results, "a", "10-40 ~");
    assert_states(results, "b", "10-40 ~");
    assert_states(results, "c", "10-40 ~");
    assert_int_equal(weft_history_get_n_attributes(weft_results_get_history(results)), 7);
}

WEFT_TEST(stack_holds_its_depth_and_numbered_items)
{
    RUN("<on 'in'><set>{s}[eventField f stack='push']</set></on><on 'out'><set>{s}[null stack='pop']</set></on>"
        "<on 'reset'><set>{s}[null stack='popAll']</set></on>"
        "<on '*'><set>{top}<stateValue type='null' stack='peek'>{s}</stateValue></set></on>",
        "10 out; 20 in f=a; 30 in f=b; 40 out; 40 in f=b; 50 reset; 60 end");
    assert_states(results, "s", "10-19 ~, 20-29 1, 30-39 2, 40-49 2, 50-60 ~");
    assert_states(results, "s/1", "10-19 ~, 20-49 \"a\", 50-60 ~");
    assert_states(results, "s/2", "10-29 ~, 30-39 \"b\", 40-49 \"b\", 50-60 ~");
    assert_states(results, "top", "10-19 ~, 20-29 \"a\", 30-39 \"b\", 40-49 \"b\", 50-60 ~");
}

WEFT_TEST(update_rewrites_the_past_and_delete_keeps_children)
{
    RUN("<on 'open'><set>{r}[string unknown]</set><set>{r k}[int 1]</set></on>"
        "<on 'close'><set>{r}[eventField res update='true']</set><set>{r}[delete]</set></on>",
        "10 open; 30 close res=ok; 40 end");
    assert_states(results, "r", "10-29 \"ok\", 30-40 ~");
    assert_states(results, "r/k", "10-40 1");
}

WEFT_TEST(future_writes_are_due_dropped_or_extend_the_history)
{
    RUN("<on 'job'><set>{j}[int 1]</set><set>{j}[int 0]<futureTime type='eventField' value='until'/></set></on>",
        "10 job until=25; 30 job until=5; 40 job until=70; 50 end");
    assert_states(results, "j", "10-24 1, 25-29 0, 30-69 1");
}

WEFT_TEST(mapping_keys_have_types_and_a_forced_int_keeps_low_bits)
{
    RUN("<mappingGroup id='g'><entry>[int 1][string narrow]</entry><entry>[long 1][string wide]</entry></mappingGroup>"
        "<on 'e'><set>{a}[eventField v mappingGroup='g']</set><set>{b}[eventField v forcedType='int']</set></on>",
        "10 e v=1; 20 e v=4294967298; 30 end");
    assert_states(results, "a", "10-19 \"wide\", 20-30 ~");
    assert_states(results, "b", "10-19 1, 20-30 2");
}

WEFT_TEST(comparison_falls_back_to_text)
{
    RUN("<on 'e'><set><if><condition operator='gt'><field name='v'/>[int 9]</condition></if>"
        "<then>{r}[string hi]</then><else>{r}[string lo]</else></set></on>",
        "10 e v=10; 20 e v=10.5; 30 e; 40 e v='10'; 50 end");
    assert_states(results, "r", "10-19 \"hi\", 20-29 \"lo\", 30-39 \"hi\", 40-50 \"lo\"");
}

WEFT_TEST(scripts_read_their_inputs)
{
    RUN("<on 'e'><set>{r}<stateValue type='script' value=\"w == null ? 'anon' : w.substring(4)\">"
        "[eventField who id='w']</stateValue></set>"
        "<set>{h}<stateValue type='script' value='n / 2' forcedType='long'>[eventField n "
        "id='n']</stateValue></set></on>",
        "10 e who=app:db n=7; 20 e n=-7; 30 end");
    assert_states(results, "r", "10-19 \"db\", 20-30 \"anon\"");
    assert_states(results, "h", "10-19 3L, 20-30 -3L");
}

WEFT_TEST(future_time_from_a_script_is_exact_at_epoch_times)
{
    RUN("<on 'e'><set>{s}[int 1 stack='push']</set><set>{s}[null stack='pop']"
        "<futureTime type='script' value='t + 3'>[eventField timestamp id='t']</futureTime></set></on>",
        "1700000000000000001 e; 1700000000000000009 end");
    assert_states(results, "s/1",
                  "1700000000000000001-1700000000000000003 1, 1700000000000000004-1700000000000000009 ~");
}

WEFT_TEST(futures_due_together_keep_their_order)
{
    RUN("<on 'e'><set>{x}[eventField v]<futureTime type='string' value='50.9'/></set></on>",
        "10 e v=1; 11 e v=2; 12 e v=3; 13 e v=4; 60 end");
    assert_states(results, "x", "10-49 ~, 50-60 4L");
}

WEFT_TEST(child_is_named_by_the_text_of_any_value)
{
    RUN("<on 'e'><set>{n @k}[int 1 increment='true']</set></on>",
        "1 e k=5; 2 e k='5'; 3 e k='05'; 4 e k=5.0; 5 e k='5.0'; 6 e k=12500000.0; 7 e k=0.0001; 8 e k=-0.5; 9 e k=''");
    assert_states(results, "n/5", "1-1 1, 2-9 2");
    assert_states(results, "n/05", "1-2 ~, 3-9 1");
    assert_states(results, "n/5.0", "1-3 ~, 4-4 1, 5-9 2");
    assert_states(results, "n/1.25E7", "1-5 ~, 6-9 1");
    assert_states(results, "n/1.0E-4", "1-6 ~, 7-9 1");
    assert_states(results, "n/-0.5", "1-7 ~, 8-9 1");
    assert_states(results, "n/", "1-8 ~, 9-9 1");
}

WEFT_TEST(forced_types_saturate_and_a_bad_text_skips_the_write)
{
    RUN("<on 'e'><set>{i}[eventField v forcedType='int']</set><set>{d}[eventField v forcedType='double']</set>"
        "<set>{s}[eventField v forcedType='string']</set></on>",
        "1 e v=99999999999.5; 2 e v='+7'; 3 e v='2.5'; 4 e v=x; 5 e");
    assert_states(results, "i", "1-1 2147483647, 2-4 7, 5-5 ~");
    assert_states(results, "d", "1-1 99999999999.5D, 2-2 7D, 3-4 2.5D, 5-5 ~");
    assert_states(results, "s", "1-1 \"9.99999999995E10\", 2-2 \"+7\", 3-3 \"2.5\", 4-4 \"x\", 5-5 ~");
}

WEFT_TEST(int_increment_wraps_and_one_of_another_type_is_skipped)
{
    RUN("<on 'a'><set>{n}[int 2147483647 increment='true']</set></on><on 'b'><set>{n}[long 1 "
        "increment='true']</set></on>",
        "1 a; 2 a; 3 b");
    assert_states(results, "n", "1-1 2147483647, 2-3 -2");
}

WEFT_TEST(definitions_work_wherever_they_stand)
{
    RUN("<on 'e'><set><stateAttribute type='location' value='inner'/>[int $ON]</set>"
        "<set>{m}[eventField v mappingGroup='g']</set></on>"
        "<mappingGroup id='g'><entry>[eventField w][string same]</entry><entry>[null][eventName]</entry></mappingGroup>"
        "<location id='outer'>{$ROOT}</location><location id='inner'><stateAttribute type='location' value='outer'/>"
        "{@cpu}</location><definedValue name='ON' value='4'/><definedValue name='ROOT' value='CPUs'/>",
        "1 e v=a w=a; 2 e v=a w=b; 3 e w=b");
    assert_states(results, "CPUs/3", "1-3 4");
    assert_states(results, "m", "1-1 \"same\", 2-2 ~, 3-3 \"e\"");
}

WEFT_TEST(context_is_found_with_or_without_its_underscore)
{
    g_autoptr(WeftXmlFile) file =
        make_file("<on 'e'><set>{a}[eventField context._vtid]</set><set>{b}[eventField context.vtid]</set>"
                  "<set>{c}[eventField TID]</set><set>{d}[eventField list]</set>"
                  "<set>{e}[eventField HOSTID]</set></on>");
    g_autoptr(WeftStore) store = make_store("domain=ust hostname=box", "1 e list=[1,2] context.vtid=7");
    g_autoptr(WeftResults) results = run_on_store(file, store);

    assert_states(results, "a", "1-1 7L");
    assert_states(results, "b", "1-1 7L");
    assert_states(results, "c", "1-1 7");
    assert_states(results, "d", "1-1 \"[1, 2]\"");
    assert_states(results, "e", "1-1 \"box\"");
}

WEFT_TEST(thread_aspects_follow_switches_and_forks)
{
    g_autoptr(WeftXmlFile) file =
        make_file("<on 'probe|sched_switch'><set>{t}[eventField tid]</set><set>{p}[eventField pid]</set>"
                  "<set>{r}[eventField prio]</set></on>");
    g_autoptr(WeftStore) store =
        make_store("domain=kernel tracer_name=lttng-modules tracer_major=2 tracer_minor=13",
                   "1@0 probe; 2@0 sched_switch prev_tid=0 prev_prio=20 next_tid=5 next_prio=20;"
                   "3@0 sched_process_fork parent_tid=5 parent_pid=5 child_tid=6 child_pid=5; |;"
                   "4@1 sched_switch prev_tid=0 prev_prio=20 next_tid=6 next_prio=-81; 5@0 probe;"
                   "6@0 sched_pi_setprio tid=5 oldprio=20 newprio=-50; 7@0 probe; 8@2 probe context.tid=9");
    g_autoptr(WeftResults) results = run_on_store(file, store);

    assert_states(results, "t", "1-1 ~, 2-3 5, 4-4 6, 5-7 5, 8-8 9");
    assert_states(results, "p", "1-1 ~, 2-7 5, 8-8 ~");
    assert_states(results, "r", "1-1 ~, 2-3 20, 4-4 -81, 5-6 20, 7-7 -50, 8-8 ~");
}

WEFT_TEST(lttng_spelling_matches_perf_and_ftrace_events)
{
    g_autoptr(WeftXmlFile) file = make_file(
        "<on 'sched_switch'><set>{next}[eventField next_tid]</set></on>"
        "<on 'sched_waking'><set>{woken}[eventField tid]</set><set>{waker}[eventField context._tid]</set></on>"
        "<on 'syscall_entry_*|irq_softirq_entry|power_cpu_idle|x86_irq_*|irq:irq_handler_exit'>"
        "<set>{name}[eventName]</set></on>");
    g_autoptr(WeftStore) store =
        make_store("domain=kernel", "1 sched:sched_switch prev_pid=1 next_pid=2; 2 sched_waking common_pid=2 pid=8;"
                                    "3 syscalls:sys_enter_read fd=1; 4 softirq_entry vec=1; 5 power:cpu_idle state=1;"
                                    "6 irq_vectors:local_timer_entry vector=236; 7 irq:irq_handler_exit irq=1");
    g_autoptr(WeftResults) results = run_on_store(file, store);

    assert_states(results, "next", "1-7 2L");
    assert_states(results, "woken", "1-1 ~, 2-7 8L");
    assert_states(results, "waker", "1-1 ~, 2-7 2L");
    assert_states(results, "name",
                  "1-2 ~, 3-3 \"syscall_entry_read\", 4-4 \"irq_softirq_entry\", 5-5 \"power_cpu_idle\", "
                  "6-6 \"x86_irq_vectors_local_timer_entry\", 7-7 \"irq:irq_handler_exit\"");
}

WEFT_TEST(store_may_grow_and_gain_classes_between_chunks)
{
    g_autoptr(WeftXmlFile) file = make_file("<on 'a|b'><set>{x}[eventField v]</set></on>");
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");
    const char *const parts[] = {"1 a v=p; 2 a v=q", "3 c", "4 b u=1 v=q; 5 a v=r; 6 a v=p"};
    Runner runner = runner_start(file);

    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        add_events(trace, parts[i]);

        g_autoptr(WeftStore) view = weft_hand_trace_view(trace);

        runner_feed(&runner, view, i);
    }

    g_autoptr(WeftResults) results = runner_finish(&runner);

    assert_states(results, "x", "1-1 \"p\", 2-4 \"q\", 5-5 \"r\", 6-6 \"p\"");
}

WEFT_TEST(traces_merge_by_shifted_time_and_then_by_index)
{
    g_autoptr(WeftXmlFile) file =
        make_file("<on 'e'><set>{x}[eventField v]</set><set>{t}[eventField timestamp]</set></on>");
    g_autoptr(WeftStore) first = make_store("", "10 e v=a; 20 e v=b; |; 30 e v=c; 40 e v=d");
    g_autoptr(WeftStore) second = make_store("", "105 e v=p; 130 e v=q; 135 e v=r");
    Runner runner = runner_start(file);

    assert_true(weft_xml_run_feed_merged(runner.run, (WeftXmlInput[]){{first}, {second, -100}}, 2, NULL, NULL));

    g_autoptr(WeftResults) results = runner_finish(&runner);

    assert_states(results, "x", "5-9 \"p\", 10-19 \"a\", 20-29 \"b\", 30-34 \"q\", 35-39 \"r\", 40-40 \"d\"");
    assert_states(results, "t", "5-9 5L, 10-19 10L, 20-29 20L, 30-34 30L, 35-39 35L, 40-40 40L");
}

WEFT_TEST(analysis_fits_by_its_type_and_its_events)
{
    g_autoptr(WeftXmlFile) file = make_file("<head><traceType id='org.eclipse.linuxtools.lttng2.ust.tracetype'/></head>"
                                            "<on 'app:*'><set>{x}[int 1]</set></on>");
    g_autoptr(WeftStore) user = make_store("domain=ust", "1 app:a");
    g_autoptr(WeftStore) kernel = make_store("domain=kernel", "1 app:a");
    g_autoptr(WeftStore) other = make_store("domain=ust", "1 lib:a");

    assert_int_equal(weft_xml_analysis_fit(get_analysis(file), user), WEFT_XML_FITS);
    assert_int_equal(weft_xml_analysis_fit(get_analysis(file), kernel), WEFT_XML_WRONG_TYPE);
    assert_int_equal(weft_xml_analysis_fit(get_analysis(file), other), WEFT_XML_NO_EVENTS);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_values_do_not_split_and_the_last_write_of_an_instant_wins),
        cmocka_unit_test(all_handlers_that_match_the_whole_name_run_in_order),
        cmocka_unit_test(null_step_skips_a_write_and_reads_make_attributes),
        cmocka_unit_test(stack_holds_its_depth_and_numbered_items),
        cmocka_unit_test(update_rewrites_the_past_and_delete_keeps_children),
        cmocka_unit_test(future_writes_are_due_dropped_or_extend_the_history),
        cmocka_unit_test(mapping_keys_have_types_and_a_forced_int_keeps_low_bits),
        cmocka_unit_test(comparison_falls_back_to_text),
        cmocka_unit_test(scripts_read_their_inputs),
        cmocka_unit_test(future_time_from_a_script_is_exact_at_epoch_times),
        cmocka_unit_test(futures_due_together_keep_their_order),
        cmocka_unit_test(child_is_named_by_the_text_of_any_value),
        cmocka_unit_test(forced_types_saturate_and_a_bad_text_skips_the_write),
        cmocka_unit_test(int_increment_wraps_and_one_of_another_type_is_skipped),
        cmocka_unit_test(definitions_work_wherever_they_stand),
        cmocka_unit_test(context_is_found_with_or_without_its_underscore),
        cmocka_unit_test(thread_aspects_follow_switches_and_forks),
        cmocka_unit_test(lttng_spelling_matches_perf_and_ftrace_events),
        cmocka_unit_test(store_may_grow_and_gain_classes_between_chunks),
        cmocka_unit_test(traces_merge_by_shifted_time_and_then_by_index),
        cmocka_unit_test(analysis_fits_by_its_type_and_its_events),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
