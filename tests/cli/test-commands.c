/* What each command prints. Counts and names come from the recordings' ground truth and from babeltrace2. */
#include "running.h"

#include <yajl/yajl_tree.h>

typedef struct yajl_val_s Json;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Json, yajl_tree_free)

static Json *
parse_rows(Outcome *outcome)
{
    g_autofree char *text = steal_output(outcome);
    Json *rows = yajl_tree_parse(text, NULL, 0);

    assert_true(YAJL_IS_ARRAY(rows));
    return rows;
}

static Json *
get_cell(const Json *rows, gsize row, const char *name, yajl_type type)
{
    assert_true(row < rows->u.array.len);

    Json *cell = yajl_tree_get(rows->u.array.values[row], (const char *[]){name, NULL}, type);

    assert_non_null(cell);
    return cell;
}

static gint64
get_integer(const Json *rows, gsize row, const char *name)
{
    return get_cell(rows, row, name, yajl_t_number)->u.number.i;
}

static const char *
get_text(const Json *rows, gsize row, const char *name)
{
    return get_cell(rows, row, name, yajl_t_string)->u.string;
}

WEFT_TEST(info_has_a_row_a_trace)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("a", (WeftTickTrace){"box", .start_ns = 100, .step_ns = 10, .n_ticks = 5});
    write_ticks("b", (WeftTickTrace){.n_ticks = 0});
    expect_output(run("$WEFT info a b --format csv"),
                  "path,format,host,events,lost_events,start_ns,end_ns,lost_packets\n"
                  "a,ctf-1.8,box,5,0,100,140,0\n"
                  "b,ctf-1.8,,0,0,,,0\n");
    expect_output(run("$WEFT info b --format json"),
                  "[\n{\"path\":\"b\",\"format\":\"ctf-1.8\",\"host\":null,\"events\":0,\"lost_events\":0,"
                  "\"start_ns\":null,\"end_ns\":null,\"lost_packets\":0}\n]\n");
}

WEFT_TEST(info_tells_people_how_states_were_read)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *text = steal_output(run("$WEFT info $TOUR"));

    expect_part(text, "Events       40,446\n");
    expect_part(text, "kernel: prev_state is read in the encoding");
    expect_part(text, "2 traces of 1 host, with 48,625 events in 2.065 s");
}

WEFT_TEST(losses_are_counted_and_warned_of_and_rotated_chunks_are_one_trace)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *lossy = weft_sample_dup_path("lossy");
    g_autoptr(Outcome) discard = run("$WEFT info '%s/discard' --format csv | cut -d, -f4,5", lossy);

    assert_string_equal(discard->out, "events,lost_events\n10776,33579\n5536,14464\n");
    expect_part(discard->err, "warning: ");
    expect_output(run("$WEFT info '%s/rotation' --format csv | cut -d, -f4", lossy), "events\n11743\n3000\n");
    expect_complaint(run("$WEFT table cpus '%s/snapshot'", lossy), 0, "overlaps");
}

WEFT_TEST(list_says_what_is_missing_and_a_table_that_needs_it_fails)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *whole = steal_output(run("$WEFT list $TOUR --format csv"));
    g_autofree char *user = steal_output(run("$WEFT list $TOUR/ust --format csv"));
    g_autofree char *text = steal_output(run("$WEFT list $TOUR/ust"));

    expect_part(whole, "\nthreads,table,kernel,true,");
    expect_part(user, "\nthreads,table,kernel,false,");
    expect_part(user, "\nevent-counts,table,,true,");
    expect_part(text, "lttng enable-event");
    expect_output(run("$WEFT list $TOUR | awk '$2 == \"view\" || $2 == \"table\" { print $2 }' | uniq"),
                  "view\ntable\n");
    expect_complaint(run("$WEFT table threads $TOUR/ust"), 1, "sched_switch");
}

WEFT_TEST(events_of_several_traces_come_in_time_order_in_each_format)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("a", (WeftTickTrace){.start_ns = 100, .step_ns = 10, .n_ticks = 5});
    write_ticks("b", (WeftTickTrace){.start_ns = 115, .n_ticks = 1});
    expect_output(run("$WEFT events a b --from 110 --to 130"), "Time           Trace  CPU  Event  Fields\n"
                                                               "0.000000110 s  a        -  tick   n=1\n"
                                                               "0.000000115 s  b        -  tick   n=0\n"
                                                               "0.000000120 s  a        -  tick   n=2\n");
    expect_output(run("$WEFT events a b --from +15ns --limit 1 --format=csv"),
                  "time_ns,trace,cpu,name,fields\n115,b,,tick,\"{\"\"n\"\":0}\"\n");
    expect_output(run("$WEFT events a b --sort -time_ns --limit 1 --format json"),
                  "[\n{\"time_ns\":140,\"trace\":\"a\",\"cpu\":null,\"name\":\"tick\",\"fields\":{\"n\":4}}\n]\n");
    expect_output(run("$WEFT events a --from 111 --to 120 --format json"), "[]\n");
}

WEFT_TEST(every_event_of_a_session_is_a_line_of_valid_json)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *text = steal_output(run("$WEFT events $TOUR --format json | sed '1d; $d; s/,$//'"));
    gint64 latest_ns = 0;
    guint n_events = 0;

    for (char *rest = text, *line; (line = strsep(&rest, "\n")) != NULL && *line != '\0'; n_events++) {
        g_autoptr(Json) event = yajl_tree_parse(line, NULL, 0);
        const Json *time = yajl_tree_get(event, (const char *[]){"time_ns", NULL}, yajl_t_number);

        assert_true(time != NULL && time->u.number.i >= latest_ns);
        latest_ns = YAJL_GET_INTEGER(time);
    }
    assert_int_equal(n_events, 48625);
}

WEFT_TEST(a_time_may_be_an_offset_a_date_or_nanoseconds)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *times[] = {
        "+1.5s",     "+1500ms", "1700000001500000000", "'2023-11-14 22:13:21.5'", "2023-11-14T23:13:21.5+01:00",
        "22:13:21.5"};

    write_ticks("a", (WeftTickTrace){.offset_ns = 1700000000000000000, .step_ns = 100000000, .n_ticks = 40});
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++)
        expect_output(run("TZ=UTC $WEFT events a --count --to %s", times[i]), "15\n");
    expect_complaint(run("$WEFT events a --count --from 1.5s"), 0, "+1.5s");
    expect_complaint(run("$WEFT events a --count --from 1"), 0, "is in nanoseconds");
    expect_complaint(run("$WEFT events a --count --from -1"), 0, "as in -1s or -1ms");
    expect_output(run("$WEFT events a --count --from -250ms"), "3\n");
    expect_complaint(run("$WEFT events a --count --from +1h"), 0, "outside the time asked for");
}

WEFT_TEST(tables_have_their_columns_and_can_be_sorted_and_cut)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table threads $TOUR --format csv --limit 0"),
                  "host,tid,pid,ppid,name,running_ns,user_ns,syscall_ns,interrupted_ns,preempted_ns,waiting_ns,"
                  "blocked_ns,unknown_ns,switches\n");
    expect_output(run("$WEFT table cpus $TOUR --format csv --limit 0"),
                  "host,cpu,busy_ns,idle_ns,irq_ns,softirq_ns,unknown_ns\n");
    expect_output(run("$WEFT table event-counts $TOUR --sort count:desc --limit 2 --format csv"),
                  "name,count\nlttng_ust_cyg_profile:func_entry,4076\nlttng_ust_cyg_profile:func_exit,4076\n");
    expect_output(run("$WEFT table threads $TOUR --sort -Running --limit 1 --format csv | cut -d, -f2-5"),
                  "tid,pid,ppid,name\n355,350,337,worker-1\n");
}

WEFT_TEST(the_two_sides_of_any_instant_add_up_to_the_whole)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Json) whole = parse_rows(run("$WEFT table cpus $TOUR --format json"));
    g_autoptr(Json) before = parse_rows(run("$WEFT table cpus $TOUR --format json --to +1.234567s"));
    g_autoptr(Json) after = parse_rows(run("$WEFT table cpus $TOUR --format json --from +1.234567s"));

    assert_int_equal(whole->u.array.len, 4);
    for (gsize cpu = 0; cpu < 4; cpu++) {
        assert_true(get_integer(before, cpu, "busy_ns") > 0);
        assert_int_equal(get_integer(before, cpu, "busy_ns") + get_integer(after, cpu, "busy_ns"),
                         get_integer(whole, cpu, "busy_ns"));
    }
}

WEFT_TEST(states_show_the_long_sleep_of_the_start_up_script)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *startup = weft_sample_dup_path("startup/startup");
    g_autoptr(Json) rows =
        parse_rows(run("$WEFT states kernel '%s' --path 'threads/263/state' --at +1.5s --format json", startup));

    assert_int_equal(rows->u.array.len, 1);
    assert_string_equal(get_text(rows, 0, "value"), "blocked:clock_nanosleep");
    assert_in_range(get_integer(rows, 0, "end_ns") - get_integer(rows, 0, "start_ns"), 2499000000, 2503000000);
    expect_output(
        run("$WEFT states kernel '%s' --path threads/263 --at +1.5s --format csv | grep /name | cut -d, -f1,4",
            startup),
        "threads/263/name,sleep\n");
    expect_complaint(run("$WEFT states kernel '%s' --path nothing", startup), 0, "no attribute matches");
}

WEFT_TEST(render_writes_each_kind_of_picture_at_its_size)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT render resources,cpu-usage $TOUR -o a.png --size 800x512 --theme dark && "
                      "od -An -tx1 -j12 -N12 a.png"),
                  " 49 48 44 52 00 00 03 20 00 00 02 00\n");
    expect_output(run("$WEFT render control-flow $TOUR -o a.svg && grep -c '</svg>' a.svg"), "1\n");
    expect_output(run("$WEFT render resources $TOUR --from +1s --to +1.01s -o a.pdf && head -c5 a.pdf"), "%PDF-");
}

WEFT_TEST(a_traces_text_cannot_steer_a_terminal_or_a_spreadsheet)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("a", (WeftTickTrace){"=1,\x1b[2J\xff", .n_ticks = 1});

    g_autofree char *text = steal_output(run("$WEFT info a"));
    g_autofree char *csv = steal_output(run("$WEFT info a --format csv"));
    g_autoptr(Json) rows = parse_rows(run("$WEFT info a --format json"));

    expect_part(text, "=1,\\x1b[2J");
    expect_part(csv, ",\"'=1,\\x1b[2J");
    assert_true(g_str_has_prefix(get_text(rows, 0, "host"), "=1,\x1b[2J"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_has_a_row_a_trace),
        cmocka_unit_test(info_tells_people_how_states_were_read),
        cmocka_unit_test(losses_are_counted_and_warned_of_and_rotated_chunks_are_one_trace),
        cmocka_unit_test(list_says_what_is_missing_and_a_table_that_needs_it_fails),
        cmocka_unit_test(events_of_several_traces_come_in_time_order_in_each_format),
        cmocka_unit_test(every_event_of_a_session_is_a_line_of_valid_json),
        cmocka_unit_test(a_time_may_be_an_offset_a_date_or_nanoseconds),
        cmocka_unit_test(tables_have_their_columns_and_can_be_sorted_and_cut),
        cmocka_unit_test(the_two_sides_of_any_instant_add_up_to_the_whole),
        cmocka_unit_test(states_show_the_long_sleep_of_the_start_up_script),
        cmocka_unit_test(render_writes_each_kind_of_picture_at_its_size),
        cmocka_unit_test(a_traces_text_cannot_steer_a_terminal_or_a_spreadsheet),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
