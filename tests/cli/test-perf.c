#include "running.h"

#define DATA "$RUN/perf/perf.data"
#define TEXT "$RUN/perf/script.txt"
#define CSV " --format csv | tail -n +2"
#define FOLDED " --format folded | LC_ALL=C sort"

/* perf's recording of ping and pong, in $RUN; LTTng's of the same run is $LTTNG. */
static WeftScratch *
enter_run(void)
{
    g_autofree char *perf = weft_sample_dup_path("perf-run");
    g_autofree char *lttng = weft_sample_dup_path("ftrace-run/lttng");

    g_setenv("RUN", perf, TRUE);
    g_setenv("LTTNG", lttng, TRUE);
    return enter_scratch();
}

static WeftScratch *
enter_text(const char *text)
{
    WeftScratch *scratch = enter_scratch();

    write_file("t", text);
    return scratch;
}

/* Takes @outcome, which succeeded with a warning. */
static void
expect_warned_output(Outcome *outcome, const char *expected, const char *warning)
{
    assert_string_equal(outcome->out, expected);
    expect_complaint(outcome, 0, warning);
}

WEFT_TEST(every_form_has_the_switches_and_running_time_that_lttng_saw)
{
    g_autoptr(WeftScratch) scratch = enter_run();
    const char *traces[] = {"$LTTNG", DATA, TEXT, "ctf"};
    double lttng_ns[2] = {0};

    expect_output(run("perf data convert -f -i " DATA " --to-ctf ctf >/dev/null 2>&1"), "");
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *text = steal_output(
            run("$WEFT table threads %s --sort -running_ns --limit 2 2>err" CSV " | cut -d, -f5,6,14", traces[i]));
        g_auto(GStrv) cells = g_strsplit_set(text, ",\n", -1);

        assert_true(g_pattern_match_simple("pong,*,102\nping,*,203\n", text));
        expect_output(run("sed '/have no names/d' err"), "");
        for (guint k = 0; k < 2; k++) {
            double running_ns = g_ascii_strtod(cells[3 * k + 1], NULL);

            lttng_ns[k] = i == 0 ? running_ns : lttng_ns[k];
            assert_true(ABS(running_ns - lttng_ns[k]) < lttng_ns[k] / 100);
        }
    }
}

WEFT_TEST(waits_for_timers_that_were_not_recorded_read_unknown)
{
    g_autoptr(WeftScratch) scratch = enter_run();
    const char *table = "$WEFT table critical-path-states --set tid=223 --format csv";
    const char *steps = "| grep -E '^(timer|unknown),' | cut -d, -f1,4";

    expect_output(run("%s $LTTNG %s", table, steps), "timer,100\n");
    expect_warned_output(run("%s " DATA " %s", table, steps), "unknown,100\n", "No timer or interrupt events");
    expect_warned_output(run("%s " TEXT " %s", table, steps), "unknown,100\n", "No timer or interrupt events");
}

WEFT_TEST(samples_are_named_by_the_binary_beside_them_and_counted_once)
{
    g_autoptr(WeftScratch) scratch = enter_run();
    const char *work = "| grep -E '^(heavy|light)' | cut -d, -f1,4";
    const char *expected = "heavy_work,558000000\nlight_work,181000000\n";

    expect_output(run("$WEFT table sampled-functions " TEXT " --sort function" CSV " %s", work), expected);
    expect_warned_output(run("$WEFT table sampled-functions $RUN --sort function" CSV " %s", work), expected,
                         "script.txt has the same samples as");
}

WEFT_TEST(the_kernels_list_beside_a_recording_names_its_addresses)
{
    g_autoptr(WeftScratch) scratch = enter_run();

    write_file("kallsyms", "ffffffff81000000 T _text\nffffffff81a61a50 T halting\nffffffff81a61a70 T after\n");
    expect_output(run("cp " DATA " . && perf data convert -i perf.data --to-ctf ctf >/dev/null 2>&1"), "");
    expect_output(run("$WEFT table sampled-functions perf.data --limit 1 2>/dev/null" CSV "| cut -d, -f1,2"),
                  "halting,1195000000\n");
    expect_output(run("$WEFT table sampled-functions ctf --symbols kallsyms --limit 1" CSV "| cut -d, -f1,2"),
                  "halting,1195\n");
    expect_output(
        run("$WEFT table sampled-functions ctf --symbols kallsyms --filter 'function == halting' --limit 1" CSV
            "| cut -d, -f1,2"),
        "halting,1195\n");
}

WEFT_TEST(a_recording_that_cannot_be_printed_says_why)
{
    g_autoptr(WeftScratch) scratch = enter_run();

    expect_complaint(run("PATH=/nonexistent $WEFT info " DATA), 1, "the program perf, which is not installed");
    expect_complaint(run("head -c 1000 " DATA " >cut && $WEFT info cut"), 1, "cut: it is cut short");
    expect_complaint(
        run("cp " DATA " far && printf '\\377' | dd of=far bs=1 seek=37 conv=notrunc status=none && $WEFT info far"), 1,
        "far: it is cut short");
    write_file("perf", "#!/bin/sh\necho 'a 1 1.0: 1 cycles: 10 f (/a)'; echo no more >&2; exit 1\n");
    expect_warned_output(run("chmod +x perf && PATH=$PWD $WEFT events --count " DATA), "1\n",
                         "perf could not read it to its end: no more");
}

WEFT_TEST(columns_are_told_apart_whatever_the_name_and_whichever_are_there)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    static const char *const cases[][2] = {
        {"Web Content 2  12/13  [003] 5.000001:     250 cycles:u: ",
         "5000001000,t,3,cycles:u,tid:13,pid:12,procname:Web Content 2,weight:250"},
        {"a: b 7 5.5: cpu-clock:", "5500000000,t,,cpu-clock,tid:7,procname:a: b"},
        {":-1 -1/-1 [001] K 5.5: 9 task-clock:", "5500000000,t,1,task-clock,weight_ns:9"},
        {" 12/13 5.000000001:", "5000000001,t,,sample,tid:13,pid:12"},
        {"worker 2  1234 cycles:", "0,t,,cycles,tid:1234,procname:worker 2"},
        {"dd  1234          3 cycles:", "0,t,,cycles,tid:1234,procname:dd,weight:3"},
        {"dd  1234", "0,t,,sample,tid:1234,procname:dd"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], "\n\t  4005b1 main+0x1 (/bin/a)\n", NULL);
        g_autofree char *expected = g_strconcat(cases[i][1], ",call_chain:main\n", NULL);

        write_file("t", text);
        expect_output(
            run("$WEFT events t" CSV "| sed 's/[\"{]//g; s/symbol:main,//; s/context[.]//g; s/,call_chain_.*//'"),
            expected);
    }
}

WEFT_TEST(frames_keep_their_names_and_odd_lines_are_reported)
{
    g_autoptr(WeftScratch) scratch =
        enter_text("a 1 1.0: 2 cycles:\n"
                   "\t  1 inner+0x1 (inlined)\n"
                   "  inner.h:3\n"
                   "\t  2 f(void (*)(int)) const+0x2 (/lib/a.so (deleted))\n"
                   "\t  3 [unknown] (/lib/libc.so.6)\n"
                   "\t  4 [unknown] ([unknown])\n"
                   "\n"
                   "Failed to open 12\n"
                   "a 1 2.0: 3 cycles:\n"
                   "\t  nonsense\n"
                   "\u00a0       5\u00a0LA;::outer->LB;::inner (/tmp/perf-1.map)\n"
                   "   a 1 3.0: 4 cycles:           1000             4005b1 main (/a) ABI:2\n");

    expect_warned_output(run("$WEFT table flame-graph t" FOLDED),
                         "LA:::outer;LB:::inner 3\n[unknown];[libc.so.6];f(void (*)(int)) const;inner 2\nmain 4\n",
                         "t: lines 8, 10: not understood");
    expect_output(run("$WEFT table sampled-functions t 2>/dev/null" CSV "| grep ^inner | cut -d, -f6"),
                  "a.so (deleted)\n");
    write_file("t", "a 1 1.0: 2 cycles:\n\t  1 f (/a)\n\na 1 1.x2: 2 cycles:\n\t  2 g (/a)\n");
    expect_warned_output(run("$WEFT table flame-graph t" FOLDED), "f 2\n", "t: lines 4, 5: not understood");
    write_file("t", "  a 1 3.0:            4005b1 main\n");
    expect_output(run("$WEFT table flame-graph t" FOLDED), "main 1\n");
    write_file("t", "a 1 [0] 3.0: sched:sched_switch: prev_comm=a prev_pid=1 prev_prio=9 prev_state=S ==> next_comm=b "
                    "next_pid=2");
    expect_complaint(run("$WEFT info t"), 0, "t: line 1: not understood");
}

WEFT_TEST(tracepoints_get_their_fields_and_losses_their_range)
{
    g_autoptr(WeftScratch) scratch = enter_text(
        "# arch : x86_64\n# os release : 3.10.0\n"
        " swapper 0 [0] 0.000000: PERF_RECORD_COMM: init:1/1\n"
        " swapper 0 [0] 1.000001: sched:sched_switch: swapper/0:0 [120] R ==> a b:5 [120]\n"
        "     a b 5 [0] 1.000002: raw_syscalls:sys_enter: NR 0 (3, 0, 1, 0, 0, 0)\n"
        "     a b 5 [0] 1.000005:  raw_syscalls:sys_exit: NR 0 = 1 ffffffff81000001 f+0x1 ([kernel.kallsyms])\n"
        "     a b 5 [0] 1.000007: sched:sched_switch: prev_comm=a b prev_pid=5 prev_prio=120 prev_state=I ==> "
        "next_comm=swapper/0 next_pid=0 next_prio=120\n"
        " swapper 0 [0] 1.000008: irq:softirq_raise: vec=1 [action=TIMER]\n"
        " swapper 0 [0] 1.000009: PERF_RECORD_LOST lost 15\n");

    expect_output(run("$WEFT info t 2>/dev/null" CSV "| cut -d, -f4-7"), "5,15,1000001000,1000008000\n");
    expect_output(run("$WEFT table threads t 2>/dev/null" CSV "| cut -d, -f2,5,6,8"), "5,a b,6000,3000\n");
    expect_output(run("$WEFT events t --count --filter 'ret == 1 || fd == 3' 2>/dev/null"), "2\n");
}

#define BRANCH(time, flags, from, to) "a 1/1 [0] 1.00000" #time ": 1 branches:u:   " flags "   " from " =>   " to "\n"
#define AT(place) "           401000 " place " (/bin/a)"
#define NOWHERE "                0 [unknown] ([unknown])"
#define FUNCTIONS "$WEFT table functions t --sort function" CSV

WEFT_TEST(branches_become_calls_with_their_cycles)
{
    static const char *const lines[] = {
        BRANCH(0000, "tr strt", NOWHERE, AT("main+0x0")),
        BRANCH(0100, "call", AT("main+0x4"), AT("f+0x0") " \t IPC: 0.50 (5/10) "),
        BRANCH(0150, "jcc", AT("f+0x4"), AT("f+0x9") " \t IPC: 1.00 (20/20) "),
        BRANCH(0200, "jmp", AT("f+0xa"), AT("tail+0x0") " \t IPC: 1.00 (7/7) "),
        BRANCH(0300, "tr end  syscall", AT("tail+0x2"), NOWHERE),
        BRANCH(0400, "tr strt", NOWHERE, AT("tail+0x4")),
        BRANCH(0500, "return     (x)", AT("tail+0x6"), AT("main+0x8") " \t IPC: 1.00 (40/40) "),
        BRANCH(0600, "bc", AT("main+0x9"), AT("g+0x0")),
        BRANCH(0700, "hw int", AT("g+0x1"), AT("handler+0x0")),
        BRANCH(0800, "jmp", AT("handler+0x9"), AT("main+0x20")),
        BRANCH(0900, "jcc", AT("main+0x21"), AT("main.cold+0x0")),
        NULL,
    };
    g_autofree char *text = g_strjoinv("", (char **)lines);
    g_autoptr(WeftScratch) scratch = enter_text(text);

    expect_output(run("$WEFT table flame-graph t --format folded | cut -d' ' -f1 | LC_ALL=C sort"),
                  "main\nmain;f\nmain;g\nmain;g;handler\nmain;tail\nmain;tail;[untraced]\n");
    expect_output(run(FUNCTIONS "| grep -E '^(f|tail|main),' | cut -d, -f1,2,13"), "f,1,27\nmain,1,77\ntail,1,40\n");
}

/* Its packets were written for the test, as make.py in it tells; perf decodes them. */
WEFT_TEST(an_intel_pt_recording_gives_calls_and_cycles)
{
    g_autofree char *path = weft_sample_dup_path("intel-pt/perf.data");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table functions '%s'" CSV "| cut -d, -f1,2,13", path),
                  "_start,1,800\nwork,2,600\nleaf,5,500\n");
}

WEFT_TEST(a_branch_trace_may_start_deep_and_may_break)
{
    static const char *const lines[] = {
        BRANCH(0000, "call", AT("f+0x4"), AT("g+0x0")),
        BRANCH(0100, "return", AT("g+0x4"), AT("f+0x8")),
        BRANCH(0200, "return", AT("f+0x9"), AT("main+0x8")),
        BRANCH(0300, "call", AT("main+0x9"), AT("h+0x0")),
        BRANCH(0350, "jcc", AT("h+0x1"), AT("h+0x5")),
        " instruction trace error type 1 time 1.000000400 cpu 0 pid 1 tid 1 ip 0x1 code 7: Overflow packet\n",
        BRANCH(0500, "tr strt", NOWHERE, AT("k+0x4")),
        BRANCH(0600, "return", AT("k+0x9"), AT("j+0x4")),
        BRANCH(0620, "jcc", AT("j+0x5"), AT("j+0x9")),
        NULL,
    };
    g_autofree char *text = g_strjoinv("", (char **)lines);
    g_autoptr(WeftScratch) scratch = enter_text(text);

    expect_warned_output(run("$WEFT table flame-graph t" FOLDED),
                         "j 20\nk 100\nmain 100\nmain;f 100\nmain;f;g 100\nmain;h 50\n",
                         "t: line 6: perf lost the branch trace there");
}

WEFT_TEST(branches_read_in_perfs_other_layouts)
{
    g_autoptr(WeftScratch) scratch =
        enter_text(BRANCH(0000, "", AT("main+0x4"), AT("f+0x0")) BRANCH(0100, "", AT("f+0x4"), AT("main+0x8")));

    expect_warned_output(run("$WEFT table flame-graph t" FOLDED), "main;f 100\n", "calls and returns were guessed");
    write_file("t", "a 1 [0] 1.000000000:            psb offs: 0\n"
                    "a 1 [0] 1.000000000:   call     (/bin/a    )\t    f   \n"
                    "a 1 [0] 1.000000010:   call     (/bin/a    )\t        g   \n"
                    "a 1 [0] 1.000000030:   return   (/bin/a    )\t        g   \n"
                    "a 1 [0] 1.000000070:   return   (/bin/a    )\t    f   \n");
    expect_output(run("$WEFT table flame-graph t" FOLDED), "f 50\nf;g 20\n");
    write_file("t", "a 1 [0] 1.000000000: (/bin/a    )\t    f   \n");
    expect_complaint(run("$WEFT info t"), 0, "print them with --call-ret-trace");
}

static gint64
parse_seconds(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ".", 2);
    g_autofree char *padded = g_strconcat(parts[1], "000", NULL);
    g_autofree char *fraction = g_strndup(padded, 9);

    return g_ascii_strtoll(parts[0], NULL, 10) * 1000000000 + g_ascii_strtoll(fraction, NULL, 10);
}

WEFT_TEST(public_samples_have_their_published_counts_and_times)
{
    g_autofree char *folder = weft_corpus_dup_path("public/perf");

    if (folder == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *facts = steal_output(
        run("sed -nE 's/^. `((data|script)[^`]*)` . ([0-9]+) [^,]*, (([0-9.]+) \\.\\. ([0-9.]+))?.*/\\1 \\3 \\5 \\6/p' "
            "$WEFT_TEST_CORPUS/public/EXPECTED.md"));
    g_auto(GStrv) rows = g_strsplit(g_strchomp(facts), "\n", -1);

    assert_int_equal(g_strv_length(rows), 37);
    for (GStrv row = rows; *row != NULL; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, " ", -1);
        g_autofree char *expected =
            *cells[2] != '\0' ? g_strdup_printf("%s,%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "\n", cells[1],
                                                parse_seconds(cells[2]), parse_seconds(cells[3]))
                              : g_strdup_printf("%s,0,%d\n", cells[1], (int)g_ascii_strtoll(cells[1], NULL, 10) - 1);
        g_autoptr(Outcome) outcome = run("$WEFT info '%s/%s'" CSV "| cut -d, -f4,6,7", folder, cells[0]);

        assert_string_equal(outcome->out, expected);
        assert_int_equal(strstr(outcome->err, "not understood") != NULL, strstr(cells[0], "weird") != NULL);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_has_the_switches_and_running_time_that_lttng_saw),
        cmocka_unit_test(waits_for_timers_that_were_not_recorded_read_unknown),
        cmocka_unit_test(samples_are_named_by_the_binary_beside_them_and_counted_once),
        cmocka_unit_test(the_kernels_list_beside_a_recording_names_its_addresses),
        cmocka_unit_test(a_recording_that_cannot_be_printed_says_why),
        cmocka_unit_test(columns_are_told_apart_whatever_the_name_and_whichever_are_there),
        cmocka_unit_test(frames_keep_their_names_and_odd_lines_are_reported),
        cmocka_unit_test(tracepoints_get_their_fields_and_losses_their_range),
        cmocka_unit_test(branches_become_calls_with_their_cycles),
        cmocka_unit_test(an_intel_pt_recording_gives_calls_and_cycles),
        cmocka_unit_test(a_branch_trace_may_start_deep_and_may_break),
        cmocka_unit_test(branches_read_in_perfs_other_layouts),
        cmocka_unit_test(public_samples_have_their_published_counts_and_times),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
