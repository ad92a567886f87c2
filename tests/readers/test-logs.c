/* JSON Lines, CSV and text logs. In the texts, ` stands for ". */
#include "digits.h"
#include "log-settings.h"
#include "reading.h"
#include "samples.h"

#include <utime.h>

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_SETTINGS ((const char *const[]){NULL})

/* 2024-01-10 */
#define SAVED_S 1704880000

static WeftStore *
read_log(const char *path, const char *const *settings, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    g_ptr_array_add(all, (gpointer)settings);

    g_autoptr(GPtrArray) sources = weft_sources_find_with(&(WeftFindRequest){(const char *[]){path, NULL}, all}, error);

    return sources != NULL ? weft_read_source(sources->pdata[0], (WeftReadOptions){0}, error) : NULL;
}

static void
write_quoted(const char *folder, const char *name, const char *text)
{
    g_autofree char *plain = g_strdelimit(g_strdup(text), "`", '"');

    weft_write_text(folder, name, plain);
}

/* Its events and warnings, or its error. @parser, if not NULL, lies beside it. */
static char *
dup_outcome(const char *text, const char *const *settings, const char *parser)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *folder = g_build_filename(scratch, "run", NULL);
    g_autofree char *path = g_build_filename(folder, "log", NULL);
    g_autoptr(GError) error = NULL;

    write_quoted(folder, "log", text);
    if (parser != NULL)
        write_quoted(folder, "parser.xml", parser);
    utime(path, &(struct utimbuf){SAVED_S, SAVED_S});

    g_autoptr(WeftStore) store = read_log(path, settings, &error);

    g_autofree char *plain = store != NULL ? weft_dup_store_text(store) : g_strdup(error->message + strlen(folder) + 1);
    GString *outcome = g_string_new(g_strdelimit(plain, "\"", '`'));

    g_string_replace(outcome, " \n", "\n", 0);
    return g_string_free(outcome, FALSE);
}

static void
expect(const char *text, const char *const *settings, const char *expected)
{
    g_autofree char *outcome = dup_outcome(text, settings, NULL);

    assert_string_equal(outcome, expected);
}

static void
expect_times(const char *column, const char *first, const char *second, const char *format, const char *expected)
{
    g_autofree char *text = g_strdup_printf("{`%s`: `%s`}\n{`%s`: `%s`}\n", column, first, column, second);
    g_autofree char *setting = g_strconcat(WEFT_LOG_TIME_FORMAT "=", format, NULL);
    g_autofree char *outcome = dup_outcome(text, SETTINGS(setting), NULL);
    g_autoptr(GString) times = g_string_new(outcome);

    g_string_replace(times, " event\n", " ", 0);
    assert_string_equal(g_strchomp(times->str), expected);
}

WEFT_TEST(the_unit_of_a_number_is_told_by_its_name_or_its_size)
{
    expect_times("Time (ms)", "1.5", "2", "", "1500000 2000000");
    expect_times("elapsedMicros", "7", "1e3", "", "7000 1000000");
    expect_times("ts", "0.25", "3", "", "250000000 3000000000");
    expect_times("ts", "1700000000.123456789", "1700000001", "", "1700000000123456789 1700000001000000000");
    expect_times("ts", "1700000000123", "1700000000124", "", "1700000000123000000 1700000000124000000");
    expect_times("ts", "1700000000123456789", "1700000000123456790", "", "1700000000123456789 1700000000123456790");
    expect_times("ts", "5", "6", "us", "5000 6000");
    expect_times("ts", "5", "6", "",
                 "5 6 ! log: nothing tells the unit of ts, which is taken to be nanoseconds; set time-format to s, ms, "
                 "us or ns");
}

/* The zone is New York's. The expected values are those of `date +%s`. */
WEFT_TEST(dates_are_read_in_their_own_zone_or_the_local_one)
{
    expect_times("time", "2024-03-01T12:00:00.5Z", "2024-03-01 14:00:01,25 +02:00", "",
                 "1709294400500000000 1709294401250000000");
    expect_times("time", "2024/07/01 08:00:00", "2024/12/01 08:00:00", "", "1719835200000000000 1733058000000000000");
    expect_times("time", "Dec 31 23:59:59", "Jan  1 00:00:00", "", "1704085199000000000 1704085200000000000");
    expect_times("time", "2023-11-05 01:59:59", "2023-11-05 01:00:00", "", "1699163999000000000 1699164000000000000");
    expect_times("time", "23:59:59.5", "00:00:01", "", "86399500000000 86401000000000");
    expect_times("time", "2023-02-28 00:00:00Z", "2023-02-29 00:00:00Z", "",
                 "1677542400000000000 ! log: line 2: the time is not understood");
    expect_times("time", "1.002 003 004", "2", "T.SSS SSS SSS", "1002003004 2000000000");
    expect_times("time", "1 Mar 24 at 12:00 AM", "1 Mar 24 at 1:00 PM", "d MMM yy 'at' h:mm a",
                 "1709269200000000000 1709316000000000000");
}

WEFT_TEST(a_date_that_reads_two_ways_is_not_guessed)
{
    expect_times("time", "01/02/2024 00:00:00Z", "02/02/2024 00:00:00Z", "",
                 "log: day and month could be in either order in 01/02/2024 00:00:00Z; set time-format to "
                 "“%d/%m/%Y %T” or to “%m/%d/%Y %T”");
    expect_times("time", "01/02/2024 00:00:00Z", "13/02/2024 00:00:00Z", "", "1706745600000000000 1707782400000000000");
    expect_times("time", "01/02/2024 00:00:00Z", "02/02/2024 00:00:00Z", "%m/%d/%Y %T",
                 "1704153600000000000 1706832000000000000");
}

WEFT_TEST(a_table_reads_the_same_however_it_was_saved)
{
    static const char *const forms[] = {
        "time,event,tid,load\n2.5,b,8,\n1.5,a,7,0.5\n",
        "\xef\xbb\xbfsep=;\r\ntime;event;tid;load\r\n2,5;b;8;\r\n;;;\r\n1,5;a;7;0,5",
        "`time`\t`event`\t`tid`\t`load`\n`2.5`\t`b`\t`8`\t``\n`1.5`\t`a`\t`7`\t`0.5`\n",
        "Attaching 2 probes...\n# time, event, tid, load\n2.5, b, 8,\n# time, event, tid, load\n1.5, a, 7, 0.5\n",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        expect(forms[i], NO_SETTINGS, "1500000000 a load=0.5, context.tid=7\n2500000000 b context.tid=8\n");
    expect("Run 4,,Load\nt_ns;a;b\n1;4.096;0,5\n2;1.234,5;10.100.100.100\n", NO_SETTINGS,
           "1 event a=4096, b=0.5\n2 event a=1234.5, b=`10.100.100.100`\n! log: line 1: above the table, and passed "
           "over\n");
    expect("Run,,Who\nt_ns,a,TID\n1,`4,096`,7.0\n2,0.5,\n", NO_SETTINGS,
           "1 event a=4096, context.tid=7\n2 event a=0.5\n! log: line 1: above the table, and passed over\n");
    expect("t_ns,a,b\n1,1.250,`0,1`\n2,2.375,`0,1`\n", NO_SETTINGS, "1 event a=1.25, b=0.1\n2 event a=2.375, b=0.1\n");
    expect("{`t_ns`:1,`a`:1e5,`b`:`12e45`}\n", NO_SETTINGS, "1 event a=100000, b=`12e45`\n");
    expect("t_ns,op\n1, \x1b[32ma\n2,b\n", NO_SETTINGS, "1 \x1b[32ma\n2 b\n");
    expect("1.5,x\n2.5,y\n", SETTINGS("name-column=column2"), "1500000000 x\n2500000000 y\n");
    expect("Date,Time,op\n2024-03-01,07:00:00,a\n2024-03-02,07:00:00,b\n", NO_SETTINGS,
           "1709294400000000000 a\n1709380800000000000 b\n");
}

WEFT_TEST(a_quote_may_span_lines_and_one_left_open_costs_only_its_own)
{
    expect("Report\nt_ns,op,note\n1,a,`x,``y``\nz`\n2,b,`oops\n3,c,ok\n4,d,too,many\nsoon,e,f\n5,g,`h`\n6,i",
           NO_SETTINGS,
           "1 a note=`x,`y`\\nz`\n3 c note=`ok`\n5 g note=`h`\n"
           "! log: line 1: above the table, and passed over\n! log: line 5: a quote is never closed\n"
           "! log: lines 7, 10: the number of cells is not that of the columns\n"
           "! log: line 8: the time is not understood\n");
}

WEFT_TEST(digits_of_any_length_read_as_the_c_library_reads_them)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint i = 0; i < 20000; i++) {
        char text[21] = "";
        gsize length = i % sizeof text;
        guint64 value = 0, expected = 0;

        for (gsize k = 0; k < length; k++)
            text[k] = (char)(g_rand_int_range(random, 0, 30) > 0 ? g_rand_int_range(random, '0', '9' + 1)
                                                                 : g_rand_int_range(random, 1, 256));

        gboolean is_number = length < 20 && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &expected, NULL);

        assert_int_equal(weft_digits_read(text, length, &value), is_number);
        assert_true(!is_number || value == expected);
    }
}

WEFT_TEST(columns_can_be_set)
{
    const char *text = "{`a`: 5, `b`: {`who`: `main`, `what`: `go`}, `name`: `n`}\n";

    expect(text, NO_SETTINGS,
           "log: no column seems to hold the time; set time-column to “none” or to one of: a, b.who, b.what, name");
    expect(text, SETTINGS("time-column=z"), "log: there is no column “z”; choose from: a, b.who, b.what, name");
    expect(text, SETTINGS("time-column=a", "time-format=ms", "name-column=b.what", "thread-column=b.who"),
           "5000000 go b={who=`main`, what=`go`}, name=`n`, context.procname=`main`\n");
    expect(text, SETTINGS("time-column=none", "name-column=none"),
           "0 event a=5, b={who=`main`, what=`go`}, name=`n`\n");
}

WEFT_TEST(objects_may_be_laid_out_in_any_way_and_a_cut_one_spares_the_next)
{
    expect("[\n  {\n    `t_ns`: 2,\n    `v`: [1, 2]\n  },\n  {`t_ns`: 1, `v`: null}, {`t_ns`: 3, `v`: [-1, true]}\n]\n",
           NO_SETTINGS, "1 event\n2 event v=[1, 2]\n3 event v=`[-1,true]`\n");
    expect("{`t_ns`: 1}\n{`t_ns`: 2, `v`: `cu\n{`t_ns`: 3}\noops\n{`v`: 1}\n", NO_SETTINGS,
           "1 event\n3 event\n! log: line 2: the JSON ends in the middle of a value\n! log: line 4: not a JSON object\n"
           "! log: line 5: the time is missing\n");
}

WEFT_TEST(tracee_and_falco_need_no_settings)
{
    expect("{`timestamp`:1696255674450496178,`processorId`:6,`threadId`:1,`hostProcessId`:40,`hostThreadId`:41,"
           "`processName`:`cat`,`eventName`:`openat`,`args`:[{`name`:`path`,`type`:`char*`,`value`:`/etc`}]}\n",
           NO_SETTINGS,
           "1696255674450496178@6 openat threadId=1, hostProcessId=40, hostThreadId=41, processName=`cat`, "
           "args={path=`/etc`}, context.tid=41, context.pid=40, context.procname=`cat`\n");
    expect("{`rule`:`Shell`,`time`:`2024-03-01T12:00:00.000000007Z`,`output_fields`:{`evt.type`:`execve`,"
           "`proc.name`:`sh`,`thread.tid`:9,`k8s.pod.name`:null}}\n",
           NO_SETTINGS,
           "1709294400000000007 Shell evt.type=`execve`, proc.name=`sh`, thread.tid=9, context.tid=9, "
           "context.procname=`sh`\n");
}

WEFT_TEST(what_bpftrace_prints_is_taken_out_of_its_envelopes)
{
    expect("{`type`: `attached_probes`, `data`: {`probes`: 2}}\n"
           "{`type`: `printf`, `data`: `ts=1500000000000 fn=read tid=3 path='a b'\\n`}\n"
           "{`type`: `map`, `data`: {`@`: 1}}\n"
           "{`type`: `printf`, `data`: `{\\`ts\\`: 1500000000001, \\`fn\\`: \\`write\\`}`}\n",
           NO_SETTINGS,
           "1500000000000 read path=`a b`, context.tid=3\n1500000000001 write\n"
           "! log: line 3: a summary or a message of bpftrace, not an event\n");
    expect("{`type`: `printf`, `data`: `>,7\\n`}\n", SETTINGS("pattern=(?<name>.),(?<time>\\d+)"), "7 >\n");
    expect("{`type`: `value`, `data`: [7, `a`]}\n{`type`: `value`, `data`: [9, `b`]}\n", NO_SETTINGS,
           "7 event column2=`a`\n9 event column2=`b`\n");
}

WEFT_TEST(a_pattern_cuts_text_and_what_it_misses_is_counted)
{
    const char *text = "<2> stop #7\n<1> start #7 size 0x10\nnoise\n";

    expect(text, SETTINGS("pattern=<(?<time_ms>\\d+)> (?<name>\\w+) #(?<tid>\\d+)(?: size (?<size>\\S+))?"),
           "1000000 start size=0x10, context.tid=7\n2000000 stop context.tid=7\n"
           "! log: line 3: the pattern does not match\n");
    expect(text, SETTINGS("pattern=(?<time>zzz)"),
           "log: lines 1, 2, 3: the pattern does not match; there is no event left");
    expect(text, SETTINGS("pattern=(?<time>a"),
           "log: the regular expression is wrong at character 9: missing closing parenthesis");
}

WEFT_TEST(well_known_text_logs_need_no_pattern)
{
    expect("Jan  1 00:00:00 web sshd[12]: Accepted\n", NO_SETTINGS,
           "1704085200000000000 event host=`web`, comm=`sshd`, message=`Accepted`, context.tid=12, context.pid=12, "
           "context.procname=`sshd`\n");
    expect("2024-03-01 07:00:00,250 [main] WARN slow, very\n", NO_SETTINGS,
           "1709294400250000000 WARN thread=`main`, message=`slow, very`, context.procname=`main`\n");
    expect("2024-03-01 12:00:00.5 UTC [42] LOG: x\n", NO_SETTINGS,
           "1709294400500000000 event thread=42, message=`LOG: x`, context.tid=42\n");
    expect("2024-03-01 07:00:00 PM x\n", NO_SETTINGS, "1709337600000000000 event message=`x`\n");
    expect("[    1.500000] usb 1-1: new device\n", NO_SETTINGS, "1500000000 event message=`usb 1-1: new device`\n");
    expect("1709294400.715 LOG: up, at last\n1709294401.000 LOG: a, b\n", NO_SETTINGS,
           "1709294400715000000 event message=`LOG: up, at last`\n1709294401000000000 event message=`LOG: a, b`\n");
    expect("412  1709294400.000001 close(3) = 0\n", NO_SETTINGS,
           "1709294400000001000 event message=`close(3) = 0`, context.tid=412\n");
    expect("time=2024-03-01T12:00:00Z level=info msg=`a \\`b` took=3 ms n=4\n", NO_SETTINGS,
           "1709294400000000000 info msg=`a `b`, took=`3 ms`, n=4\n");
}

WEFT_TEST(a_custom_parser_gathers_an_event_from_several_lines)
{
    g_autofree char *outcome = dup_outcome(
        "head\n1 500 call\n a=1\n b=2\n | x\n | y\n | z\n2 000 ret\n", NO_SETTINGS,
        "<CustomTxtTraceDefinitionList><Definition name=`Other`><InputLine><RegEx>head</RegEx></InputLine></Definition>"
        "<Definition category=`C` name=`Mine`><InputLine><RegEx>(\\d) (\\d+) (\\w+)</RegEx>"
        "<InputData action=`0` format=`T` name=`Timestamp` tag=`TIMESTAMP`/>"
        "<InputData action=`2` format=`SSS` name=`Timestamp` tag=`TIMESTAMP`/>"
        "<InputData action=`0` name=`Event type` tag=`EVENT_TYPE`/>"
        "<InputLine><RegEx> (\\w)=(\\d)</RegEx><InputData tag=`EXTRA_FIELD_NAME`/><InputData tag=`EXTRA_FIELD_VALUE`/>"
        "</InputLine><InputLine><Cardinality min=`0` max=`2`/><RegEx><![CDATA[ \\| (.*)]]></RegEx>"
        "<InputData action=`2` name=`Message` tag=`MESSAGE`/></InputLine></InputLine>"
        "<OutputColumn name=`Text` tag=`MESSAGE`/></Definition></CustomTxtTraceDefinitionList>");

    assert_string_equal(outcome, "1500000000 call a=`1`, b=`2`, Text=`x | y`\n2000000000 ret\n"
                                 "! log: lines 1, 7: no rule of the parser matches\n");
}

/* The counts are those of Python's re.fullmatch() with the parser's expressions. */
WEFT_TEST(the_public_logs_find_their_parser)
{
    g_autofree char *path = weft_corpus_dup_path("public/xml-analyses/users/trazer/traces/trazer-backoff");

    if (path == NULL)
        skip();

    g_autoptr(WeftStore) store = read_log(path, NO_SETTINGS, NULL);

    assert_int_equal(weft_store_get_n_events(store), 6073);
    assert_string_equal(weft_store_get_environment(store, "trace_type"), "custom.txt.trace:Trazer:Parser");
}

WEFT_TEST(a_log_is_not_taken_for_a_format_that_it_resembles)
{
    const char *two_rows = "1500000000 go n=5\n2500000000 go n=7\n";

    expect("time; event; n\n1.5; go; 5\n2.5; go; 7\n", NO_SETTINGS, two_rows);
    expect("1.5\tgo\t5\n2.5\tgo\t7\n", SETTINGS("name-column=column2"),
           "1500000000 go column3=5\n2500000000 go column3=7\n");
    expect("time;event;text\n1;go;took 5\n2;go;took 7\n", SETTINGS("time-format=ns"),
           "1 go text=`took 5`\n2 go text=`took 7`\n");
    expect("00:00:01.5 INFO took 5\n", NO_SETTINGS, "1500000000 INFO message=`took 5`\n");
    expect("{`ts`: 1.5, `ph`: 7}\n", NO_SETTINGS, "1500000000 event ph=7\n");
    expect("{`ts`: 1.5, `traceId`: `a`, `id`: 1, `duration`: 2}\n", NO_SETTINGS,
           "1500000000 event traceId=`a`, id=1, duration=2\n");

    g_autofree char *unknown = dup_outcome("1.5 start job 1\n2.5 stop job 1\n", NO_SETTINGS, NULL);
    g_autofree char *stacks = dup_outcome("12;main;f 1\n12;main;g 2\n", NO_SETTINGS, NULL);

    assert_non_null(strstr(unknown, "needs a pattern"));
    assert_non_null(strstr(stacks, "call_chain=`12;main;g`"));
}

WEFT_TEST(a_time_may_be_typed_with_a_unit_or_in_wide_digits_or_as_a_spreadsheets_day)
{
    expect_times("time", "1.25 s", "1500ms", "", "1250000000 1500000000");
    expect_times("time_ms", "2", "3 µs", "", "3000 2000000");
    expect_times("time", "5 ms", "7 ms", "", "5000000 7000000");
    expect_times("time", "１．２５", "2", "", "1250000000 2000000000");
    expect_times("time", "２０２４-03-01T12:00:00Z", "2024-03-01T12:00:01Z", "",
                 "1709294400000000000 1709294401000000000");
    expect_times("time", "1.5", "2 apples", "", "1500000000 ! log: line 2: the time is not understood");

    /* 2024-03-14 10:00:01 and 12:00 in New York; then half a day of uptime. */
    expect_times("time", "45365.4166782407", "45365.5", "", "1710424801000000000 1710432000000000000");
    expect_times("time", "45365.416678", "45365.5", "", "45365416678000 45365500000000");
    expect_times("time", "45365.416678240006", "45365.517893411", "", "45365416678240 45365517893411");
}

WEFT_TEST(a_column_of_numbers_takes_them_in_any_spelling)
{
    expect(
        "t_ns,n,took_ms,note,ok\n1,5,12.5 ms,(1),TRUE\n2,(1),2 s,(2),False\n3,2-,１２,7 days,true\n4,−3,4 kg,0-,true\n",
        NO_SETTINGS,
        "1 event n=5, took_ms=12.5, note=`(1)`, ok=`true`\n2 event n=-1, took_ms=2000, note=`(2)`, ok=`false`\n"
        "3 event n=-2, took_ms=12, note=`7 days`, ok=`true`\n4 event n=-3, took_ms=`4 kg`, note=`0-`, ok=`true`\n");
    expect("{`t_ns`: 1, `event`: ` go `, `n`: `4096`, `in`: {`x`: ` 0.5`}, `id`: `12`, `v`: `1.10`, `mode`: `0644`}\n"
           "{`t_ns`: 2, `event`: `go\\u0000`, `n`: `-1`, `id`: `1f`, `big`: 1700000000123456789.0}\n",
           NO_SETTINGS,
           "1 go n=4096, in={x=0.5}, id=`12`, v=`1.10`, mode=`0644`\n2 go n=-1, id=`1f`, big=1700000000123456789\n");
}

WEFT_TEST(a_text_log_may_have_come_through_a_terminal_or_a_web_page)
{
    expect("\x1b[90m00:00:01\x1b[0m \x1b[1;32mINFO\x1b[0m up\n00:00:02\u00a0WARN\u00a0slow\n00:00:03 INFO a\u00a0b\n",
           NO_SETTINGS,
           "1000000000 INFO message=`up`\n2000000000 WARN message=`slow`\n3000000000 INFO message=`a\u00a0b`\n");
    expect("1.5 \x1b[31mfail\n", SETTINGS("pattern=(?<time>\\S+) \\e\\[(?<colour>\\d+)m(?<name>.*)"),
           "1500000000 fail colour=31\n");
}

WEFT_TEST(a_file_with_no_events_says_so)
{
    expect("", NO_SETTINGS, "log: the file is empty");
    expect("\xef\xbb\xbf\r\n", NO_SETTINGS, "log: the file is empty");
    expect("time,event\n", NO_SETTINGS, "log: it has only one line, such as a table's header with no rows under it");
}

WEFT_TEST(later_releases_of_tracee_call_an_argument_by_its_type)
{
    expect("{`timestamp`: `1970-01-01T00:00:01Z`, `name`: `open`, `data`: [{`name`: `path`, `str`: `7`}, "
           "{`name`: `inode`, `u_int64`: `7`}, {`name`: `argv`, `str_array`: {`value`: [`a`]}}]}\n",
           NO_SETTINGS, "1000000000 open data={path=`7`, inode=7, argv=[`a`]}\n");
}

static void
expect_format(const char *text, const char *first_event)
{
    g_autofree char *outcome = dup_outcome(text, NO_SETTINGS, NULL);

    assert_non_null(strstr(outcome, first_event));
    assert_null(strstr(outcome, "! "));
}

WEFT_TEST(json_traces_are_not_taken_for_logs_for_their_size_or_their_wrapping)
{
    g_autofree char *filler = g_strnfill(100000, 'x');
    g_autofree char *list = g_strdup_printf("[{`args`: {`a`: `%s`}, `name`: `f`, `ph`: `B`, `ts`: 1}]", filler);

    expect_format(list, "1000 slice:begin");
    list[strlen(list) - 1] = '\n';
    expect_format(list + 1, "1000 slice:begin");
    expect_format("// saved by hand\n[{`traceId`: `a`, `id`: `b`, `timestamp`: 1, `duration`: 2}]\n// end\n",
                  "1000 span:begin");
    expect_format("{`traceEvents`: [{`ph`: `P`, `ts`: 1, `sf`: 7.0}], `stackFrames`: {`7`: {`name`: `f`}}}",
                  "call_chain=`f`");
}

/* The story is tests/data/stories/bpftrace.sh. */
WEFT_TEST(bpftraces_own_output_has_the_five_writes_that_dd_made)
{
    static const char *const files[][2] = {
        {"pairs.json", "115814563417 tracepoint:syscalls:sys_enter_write comm=\"dd\", count=100, context.tid=140"},
        {"tuples.json", "707131769954 event column2=\"dd\", column3=170, column4=100"},
        {"columns.json", "277474450163 event COMM=\"dd\", BYTES=100, context.tid=150"},
        {"columns.text", "480375008625 event COMM=\"dd\", BYTES=100, context.tid=160"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(g_getenv("WEFT_TEST_DATA"), "bpftrace", files[i][0], NULL);
        g_autoptr(WeftStore) store = read_log(path, NO_SETTINGS, NULL);
        g_autofree char *text = weft_dup_store_text(store);

        assert_int_equal(weft_store_get_n_events(store), 5);
        assert_memory_equal(text, files[i][1], strlen(files[i][1]));
    }
}

WEFT_TEST(aligned_columns_may_have_spaces_gaps_and_cells_that_are_too_wide)
{
    expect("Tracing opens... Hit Ctrl-C to end.\n"
           "TIME(ms) NAME          FD PATH\n"
           "1        Web Content    3 /a b\n"
           "2        sh               /c\n"
           "TIME(ms) NAME          FD PATH\n"
           "3000000000 a-very-long-name 12 /d e\n"
           "^C\n",
           NO_SETTINGS,
           "1000000 Web Content FD=3, PATH=`/a b`\n2000000 sh PATH=`/c`\n3000000000000000 a-very-long-name FD=12, "
           "PATH=`/d e`\n"
           "! log: line 7: the number of cells is not that of the columns\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unit_of_a_number_is_told_by_its_name_or_its_size),
        cmocka_unit_test(dates_are_read_in_their_own_zone_or_the_local_one),
        cmocka_unit_test(a_date_that_reads_two_ways_is_not_guessed),
        cmocka_unit_test(a_table_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_quote_may_span_lines_and_one_left_open_costs_only_its_own),
        cmocka_unit_test(digits_of_any_length_read_as_the_c_library_reads_them),
        cmocka_unit_test(columns_can_be_set),
        cmocka_unit_test(objects_may_be_laid_out_in_any_way_and_a_cut_one_spares_the_next),
        cmocka_unit_test(tracee_and_falco_need_no_settings),
        cmocka_unit_test(what_bpftrace_prints_is_taken_out_of_its_envelopes),
        cmocka_unit_test(a_pattern_cuts_text_and_what_it_misses_is_counted),
        cmocka_unit_test(well_known_text_logs_need_no_pattern),
        cmocka_unit_test(a_log_is_not_taken_for_a_format_that_it_resembles),
        cmocka_unit_test(a_custom_parser_gathers_an_event_from_several_lines),
        cmocka_unit_test(a_time_may_be_typed_with_a_unit_or_in_wide_digits_or_as_a_spreadsheets_day),
        cmocka_unit_test(a_column_of_numbers_takes_them_in_any_spelling),
        cmocka_unit_test(a_text_log_may_have_come_through_a_terminal_or_a_web_page),
        cmocka_unit_test(a_file_with_no_events_says_so),
        cmocka_unit_test(later_releases_of_tracee_call_an_argument_by_its_type),
        cmocka_unit_test(json_traces_are_not_taken_for_logs_for_their_size_or_their_wrapping),
        cmocka_unit_test(bpftraces_own_output_has_the_five_writes_that_dd_made),
        cmocka_unit_test(aligned_columns_may_have_spaces_gaps_and_cells_that_are_too_wide),
        cmocka_unit_test(the_public_logs_find_their_parser),
    };

    g_setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
