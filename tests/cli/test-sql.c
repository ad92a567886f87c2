#include "running.h"

/* Without the header. */
static char *
ask(const char *query, const char *arguments)
{
    g_autofree char *quoted = g_shell_quote(query);
    g_autofree char *all = steal_output(run("$WEFT sql %s %s --format csv", quoted, arguments));

    return g_strdup(strchr(all, '\n') + 1);
}

static void
expect_rows(const char *query, const char *arguments, const char *expected)
{
    g_autofree char *rows = ask(query, arguments);

    assert_string_equal(rows, expected);
}

static void
expect_same(const char *query, const char *arguments, const char *command)
{
    g_autofree char *rows = ask(query, arguments);

    assert_true(*rows != '\0');
    expect_output(run("$WEFT %s %s --format csv | tail -n +2", command, arguments), rows);
}

static void
expect_refusal(const char *query, int status, const char *part)
{
    g_autofree char *quoted = g_shell_quote(query);

    expect_complaint(run("$WEFT sql %s t", quoted), status, part);
}

static WeftScratch *
enter_story(void)
{
    WeftScratch *scratch = enter_scratch();

    weft_typed_story_write("t", "100 0>1; 110 1>2; 150 2>1; 200 1>0");
    return scratch;
}

WEFT_TEST(tables_hold_what_the_other_commands_print)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_same("SELECT * FROM sched-latency", "$TOUR", "table sched-latency");
    expect_same("SELECT * FROM \"syscalls-stats\"('by=tid')", "$TOUR --to +1s", "table syscalls-stats --set by=tid");
    expect_same("SELECT * FROM critical_path_summary", "$TOUR --set tid=350", "table critical-path-summary");
    expect_same("SELECT path, start_ns, end_ns, value FROM states WHERE path GLOB 'cpus/1/*'", "$TOUR --from +1.5s",
                "states kernel --path 'cpus/1/*'");
    expect_rows("SELECT count(*) > 30, sum(p99_ns != (SELECT percentile(duration_ns, 99) FROM syscalls c "
                "WHERE c.name = s.name AND NOT incomplete)) FROM syscalls_stats s",
                "$TOUR", "1,0\n");
}

/* The export spells every field as JSON, and leaves the rest to SQLite alone. */
WEFT_TEST(events_equal_those_of_an_exported_database)
{
    static const char query[] =
        "SELECT (SELECT count(*) || ' ' || sum(length(fields)) || ' ' || sum(time_ns % 1000 * cpu) FROM events), "
        "(SELECT sum(next_tid * prev_state + length(next_comm)) FROM sched_switch), "
        "(SELECT sum(context_vtid) FROM lttng_ust_cyg_profile_func_entry), "
        "(SELECT sum(a.time_ns - b.time_ns) FROM sched_switch a JOIN sched_waking b ON a.next_tid = b.tid "
        "AND a.time_ns BETWEEN b.time_ns AND b.time_ns + 50000)";
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *rows = ask(query, "$TOUR --from +0.9s --to +1.1s");

    assert_null(strstr(rows, ",,"));
    write_file("query.sql", query);
    expect_output(run("$WEFT export $TOUR --from +0.9s --to +1.1s -o all.db && sqlite3 -separator , all.db <query.sql"),
                  rows);
}

WEFT_TEST(who_recorded_an_event_is_as_filters_have_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *rows =
        ask("SELECT count(*) FROM events WHERE comm = 'worker-1' AND pid = 350 OR ret < 0", "$TOUR");

    assert_true(atoi(rows) > 1000);
    expect_output(run("$WEFT events $TOUR --count --filter 'comm == worker-1 && pid == 350 || ret < 0'"), rows);
    weft_typed_story_write("t", "100 0>1; 110 1>2; 150 2>1; 200 1>0");
    expect_rows("SELECT e.next_tid AS tid FROM sched_switch e WHERE e.tid = 1", "t", "2\n0\n");
}

/* A plus before a column keeps SQLite from handing its constraint to the table. */
WEFT_TEST(constraints_that_are_pushed_down_change_no_answer)
{
    static const struct {
        const char *table, *start, *end, *name, *names[3];
    } cases[] = {
        {"events", "time_ns", "time_ns", "name", {"sched_switch", "sched_waking", "SYSCALL%"}},
        {"states", "start_ns", "end_ns", "path", {"cpus/0/thread", "threads/350/cpu", "%/35_/%"}},
        {"syscalls", "start_ns", "end_ns", "name", {"read", "futex", "r%"}},
    };
    static const char *const operators[] = {"<", "<=", "=", ">=", ">"};
    static const char *const tests[] = {"1",
                                        "#N = '#0'",
                                        "#N != '#0'",
                                        "#N IN ('#1', '#0', NULL)",
                                        "#N LIKE '#2'",
                                        "#N GLOB '*/*e'",
                                        "#N = upper('#0') COLLATE NOCASE",
                                        "#N IN (5, '#1')"};
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GRand) random = g_rand_new_with_seed(12);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) query = g_string_new(
            "WITH p AS MATERIALIZED (SELECT #S AS s, #E AS e FROM #T WHERE rowid % 7 = 0 AND #N = '#0' LIMIT 3) "
            "SELECT sum(a != b), count(*) FILTER (WHERE a > 0) > 20 FROM (SELECT 0 AS a, 0 AS b");

        for (guint k = 0; k < 40; k++) {
            g_autofree char *where = g_strdup_printf("#S %s p.%s %s #E %s p.%s AND %s",
                                                     operators[g_rand_int_range(random, 0, 5)], k % 5 ? "s" : "s * 1.0",
                                                     k % 4 ? "AND" : "OR", operators[g_rand_int_range(random, 0, 5)],
                                                     k % 3 ? "e" : "s + 3000000", tests[k % G_N_ELEMENTS(tests)]);
            g_autoptr(GString) plain = g_string_new(where);

            g_string_replace(plain, "#S", "+#S", 0);
            g_string_replace(plain, "#E", "+#E", 0);
            g_string_replace(plain, "#N", "+#N", 0);
            g_string_append_printf(query,
                                   " UNION ALL SELECT (SELECT count(*) FROM #T WHERE %s), "
                                   "(SELECT count(*) FROM #T WHERE %s) FROM p",
                                   where, plain->str);
        }
        g_string_append_c(query, ')');

        const char *values[] = {cases[i].table,    cases[i].start,    cases[i].end,     cases[i].name,
                                cases[i].names[0], cases[i].names[1], cases[i].names[2]};

        for (gsize k = 0; k < G_N_ELEMENTS(values); k++)
            g_string_replace(query, (char[]){'#', "TSEN012"[k], '\0'}, values[k], 0);
        expect_rows(query->str, "$TOUR --from +0.89s --to +0.91s", "0,1\n");
    }
}

WEFT_TEST(values_keep_their_types_and_text_stays_text)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("log.jsonl", "{\"time_ns\":1,\"name\":\"a'; --\",\"cpu\":\"x\",\"count\":7,\"it\\\"s\":[1,2]}\n"
                            "{\"time_ns\":2,\"name\":\"a'; --\",\"count\":\"=1\\u001b\"}\n");
    expect_output(run("$WEFT sql 'SELECT count, \"it\"\"s\", 0.5 AS count FROM a_____' log.jsonl --format json"),
                  "[\n{\"count\":7,\"it\\\"s\":\"[1,2]\",\"count_2\":0.5},\n"
                  "{\"count\":\"=1\\u001b\",\"it\\\"s\":null,\"count_2\":0.5}\n]\n");
    expect_output(
        run("printf '\\357\\273\\277-- why\\r\\nSELECT count\\302\\240FROM events;\\r\\n' | $WEFT sql - log.jsonl"),
        "count\n7\n=1\\x1b\n");
    expect_rows("-- an alias is no field\nSELECT count(*) AS count FROM events GROUP BY name HAVING count = 2",
                "log.jsonl", "2\n");

    /* Past the rows that text is aligned by, a column changes its kind. */
    expect_output(run("$WEFT sql \"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT iif(i > 20000, 'x', i) "
                      "FROM n\" log.jsonl --limit 20001 | tail -n 2 | tr -d ' '"),
                  "20000\nx\n");
}

WEFT_TEST(the_schema_is_listed_and_mistakes_are_pointed_at)
{
    g_autoptr(WeftScratch) scratch = enter_story();

    expect_rows("SELECT name, kind FROM tables WHERE name IN ('states', 'event_counts', 'heap_leaks', 'sched_switch') "
                "ORDER BY 1",
                "t", "event_counts,table\nsched_switch,event\nstates,core\n");
    expect_rows("PRAGMA table_info(event_counts)", "t", "0,name,TEXT,0,,0\n1,count,INTEGER COUNT,0,,0\n");
    expect_rows("SELECT count(*) FROM sqlite_master WHERE name = 'threads'", "t", "1\n");
    expect_rows("SELECT start_ns, value FROM states('kernel') WHERE path = 'threads/2/cpu'", "t", "110,0\n");
    expect_refusal("SELECT 1,\n\tt.nme FROM threads t", 2,
                   "line 2: there is no column “t.nme”; did you mean “name”?\n   t.nme FROM threads t\n   ^^^^^\n");
    expect_refusal("SELECT * FROM thread", 2,
                   "did you mean “threads”?\n  SELECT * FROM thread\n                ^^^^^^\n");
    expect_refusal("SELECT * FROM states('kernal')", 2, "did you mean “kernel”?");
    expect_refusal("SELECT * FROM critical_path", 2, "needs a setting: critical_path('tid=N')");
    expect_refusal("SELECT * FROM heap_leaks", 1, "heap_leaks is not on offer");
}

WEFT_TEST(a_time_is_not_compared_as_text)
{
    g_autoptr(WeftScratch) scratch = enter_story();

    expect_refusal("SELECT 1 FROM states WHERE duration_ns > '5ms'", 2, "write duration('5ms')");
    expect_refusal("SELECT 1 FROM states WHERE start_ns > '2026-03-01'", 2, "write instant('2026-03-01')");
    expect_refusal("SELECT max(duration_ns) AS m FROM states HAVING '1 s' <= m", 2, "write duration('1 s')");
    expect_refusal("SELECT 1 FROM states WHERE duration_ns BETWEEN 0 AND '2us'", 2, "write duration('2us')");
    expect_refusal("SELECT 1 FROM events WHERE time_ns = '+1s'", 2, "write instant('+1s')");
    expect_refusal("SELECT 1 FROM events WHERE time_ns < '08:00:01'", 2, "write instant('08:00:01')");
    expect_rows("SELECT count(*) FROM events WHERE name <> '5ms' AND time_ns > '120' AND time(0) > '08:00:01'", "t",
                "2\n");
    expect_rows("SELECT duration('1.5ms'), tid FROM threads WHERE running_ns = duration('40ns')", "t", "1500000,2\n");
}

WEFT_TEST(a_query_only_reads)
{
    g_autoptr(WeftScratch) scratch = enter_story();

    expect_refusal("ATTACH 'new.db' AS new", 2, "can only read");
    expect_refusal("VACUUM INTO 'new.db'", 2, "can only read");
    expect_refusal("PRAGMA temp_store_directory = '.'", 2, "can only read");
    expect_refusal("SELECT load_extension('./none')", 2, "load_extension");
    expect_refusal("SELECT ';'; DROP TABLE events", 2, "one statement");
    assert_false(g_file_test("new.db", G_FILE_TEST_EXISTS));
}

WEFT_TEST(rows_that_overlap_take_lanes_of_a_timeline)
{
    g_autoptr(WeftScratch) scratch = enter_story();

    expect_complaint(run("$WEFT render sql t -o t.svg --set \"query=WITH r(track, start_ns, duration_ns) AS (VALUES "
                         "('a', 100, 50), ('a', 120, 10), ('a', 150, 9), ('b', 120, 5), ('b', 130, NULL)) "
                         "SELECT * FROM r\" --rows sql=3"),
                     0, "are left out: 1");
    expect_complaint(run("$WEFT render sql t -o t.svg --set 'query=SELECT * FROM states LIMIT 1' --rows sql=2"), 2,
                     "sql");
    expect_complaint(run("$WEFT render sql t -o t.svg --set 'query=SELECT * FROM threads'"), 2, "start_ns");
}

WEFT_TEST(each_trace_stands_alone_and_a_bad_one_is_passed_over)
{
    g_autoptr(WeftScratch) scratch = enter_story();

    weft_typed_story_write("u,2", "100 0>1; 130 1>0");
    write_file("bad", "not a trace");

    g_autoptr(Outcome) outcome = run("$WEFT table event-counts --each t bad u,2 --format csv --sort count");

    assert_string_equal(outcome->out, "trace,name,count\n\"u,2\",sched_switch,2\nt,sched_switch,4\n");
    expect_part(outcome->err, "weft: bad");
    expect_part(outcome->err, "traces left out: 1 of 3");
    assert_int_equal(outcome->status, 1);
    expect_rows("SELECT trace, max(time_ns) FROM events", "--each t u,2", "t,t,200\n\"u,2\",\"u,2\",130\n");
    expect_complaint(run("$WEFT table threads --each t u,2 --filter 'runing > 0'"), 2, "weft: u,2: --filter");
}

WEFT_TEST(traces_with_other_columns_share_one_header)
{
    g_autoptr(WeftScratch) scratch = enter_story();
    g_autofree char *containers = weft_sample_dup_path("containers/containers");

    expect_output(run("ln -s '%s' c && $WEFT table threads --each t c --format csv >all.csv && sqlite3 :memory: "
                      "'.import --csv all.csv r' \"SELECT trace, max(container != ''), max(tid = '2' AND "
                      "running_ns = '40') FROM r GROUP BY 1\"",
                      containers),
                  "c|1|0\nt|0|1\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_hold_what_the_other_commands_print),
        cmocka_unit_test(events_equal_those_of_an_exported_database),
        cmocka_unit_test(who_recorded_an_event_is_as_filters_have_it),
        cmocka_unit_test(constraints_that_are_pushed_down_change_no_answer),
        cmocka_unit_test(values_keep_their_types_and_text_stays_text),
        cmocka_unit_test(the_schema_is_listed_and_mistakes_are_pointed_at),
        cmocka_unit_test(a_time_is_not_compared_as_text),
        cmocka_unit_test(a_query_only_reads),
        cmocka_unit_test(rows_that_overlap_take_lanes_of_a_timeline),
        cmocka_unit_test(each_trace_stands_alone_and_a_bad_one_is_passed_over),
        cmocka_unit_test(traces_with_other_columns_share_one_header),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
