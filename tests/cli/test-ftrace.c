#include "running.h"

/* One run as ftrace recorded it and as trace-cmd rewrites it. LTTng recorded it at the same time. */
static const char *const forms[] = {"$RUN/trace.dat", "$RUN/tracefs.txt", "report.txt", "raw.txt", "7.dat"};

static WeftScratch *
enter_run(void)
{
    g_autofree char *path = weft_sample_dup_path("ftrace-run");

    g_setenv("RUN", path, TRUE);
    return enter_scratch();
}

/* Prints the @columns of a CSV table, with a space after each row. */
static char *
dup_columns(const char *table, const char *trace, const char *columns)
{
    return steal_output(run("$WEFT table %s %s --format csv | awk -F, -v OFS=, -v ORS=' ' "
                            "'NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; next } "
                            "{ n = split(\"%s\", w, \" \"); s = $c[w[1]]; "
                            "for (i = 2; i <= n; i++) s = s OFS $c[w[i]]; print s }'",
                            table, trace, columns));
}

static void
expect_columns(const char *table, const char *trace, const char *columns, const char *expected)
{
    g_autofree char *text = dup_columns(table, trace, columns);

    assert_string_equal(text, expected);
}

/* Cells that differ must be numbers, within @share of each other. */
static void
expect_alike(const char *text, const char *reference, double share)
{
    g_auto(GStrv) cells = g_strsplit_set(text, ", ", -1);
    g_auto(GStrv) expected = g_strsplit_set(reference, ", ", -1);

    assert_true(g_strv_length(expected) > 2);
    assert_int_equal(g_strv_length(cells), g_strv_length(expected));
    for (guint i = 0; cells[i] != NULL; i++) {
        double number = g_ascii_strtod(expected[i], NULL);

        if (!g_str_equal(cells[i], expected[i]) &&
            (number < 100000 || ABS(g_ascii_strtod(cells[i], NULL) - number) > share * number))
            fail_msg("%s is not like %s", text, reference);
    }
}

WEFT_TEST(every_form_of_one_run_gives_lttngs_answers)
{
    const char *questions[][2] = {
        {"threads --filter 'name == ping or name == pong'", "name switches running_ns blocked_ns"},
        {"critical-path-summary --set tid=223 --limit 6", "name state count duration_ns call"},
    };
    g_autoptr(WeftScratch) scratch = enter_run();

    g_free(steal_output(run("exec 2>&1; trace-cmd report $RUN/trace.dat >report.txt && "
                            "trace-cmd report -t -R $RUN/trace.dat >raw.txt && "
                            "trace-cmd convert -i $RUN/trace.dat -o 7.dat --file-version 7 --compression zstd")));
    expect_columns(questions[0][0], "$RUN/lttng", "name switches", "pong,102 ping,203 ");
    for (gsize i = 0; i < G_N_ELEMENTS(questions); i++) {
        g_autofree char *reference = dup_columns(questions[i][0], "$RUN/lttng", questions[i][1]);

        for (gsize k = 0; k < G_N_ELEMENTS(forms); k++) {
            g_autofree char *text = dup_columns(questions[i][0], forms[k], questions[i][1]);

            expect_alike(text, reference, i == 0 ? 0.01 : 0.02);
        }
    }
}

/* Once, the machine stalled for 211 µs between the tracers' stamps of one switch, and pong's wait fell in between. */
WEFT_TEST(ftrace_and_lttng_give_the_same_steps_of_a_critical_path)
{
    g_autoptr(WeftScratch) scratch = enter_run();

    expect_output(run("for trace in lttng trace.dat; do $WEFT table critical-path $RUN/$trace --set tid=223 "
                      "--format csv | cut -d, -f3-6,8- >$trace.csv; done; "
                      "wc -l <lttng.csv; diff lttng.csv trace.dat.csv | grep '^[<>]'"),
                  "2869\n> weft,224,pong,waiting,,,,\n");
}

WEFT_TEST(a_new_task_tells_threads_from_processes_and_is_forked_once)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t", "i-0 [000] 1.0: sched_switch: i:0 [120] R ==> a:5 [120]\n"
                    "a-5 [000] 1.1: task_newtask: pid=6 comm=a clone_flags=1200000 oom_score_adj=0\n"
                    "a-5 [000] 1.2: sched_process_fork: comm=a pid=5 child_comm=a child_pid=6\n"
                    "a-5 [000] 2.0: sched_switch: a:5 [120] S ==> a:6 [120]\n"
                    "a-6 [000] 2.1: task_newtask: pid=7 comm=a clone_flags=3d0f00 oom_score_adj=0\n"
                    "a-6 [000] 3.0: sched_switch: a:6 [120] S ==> a:7 [120]\n");
    expect_columns("threads --sort tid", "t", "tid pid waiting_ns", "5,,0 6,6,900000000 7,6,900000000 ");
}

WEFT_TEST(old_kernels_threads_die_without_an_event_of_their_exit)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *letters[] = {"x", "S|T"};

    for (gsize i = 0; i < G_N_ELEMENTS(letters); i++) {
        g_autofree char *text = g_strdup_printf("a-5 [000] 1.0: sched_switch: a:5 [120] S ==> b:6 [120]\n"
                                                "b-6 [000] 2.0: sched_switch: b:6 [120] %s ==> a:5 [120]\n"
                                                "a-5 [000] 3.0: sched_switch: a:5 [120] S ==> c:7 [120]\n",
                                                letters[i]);

        write_file(letters[i], text);
    }
    expect_columns("threads --filter 'tid == 6'", "x", "blocked_ns", "0 ");
    expect_columns("threads --filter 'tid == 6'", "'S|T'", "blocked_ns", "0 ");
}

WEFT_TEST(a_system_call_counts_once_however_it_was_recorded)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t", "i-0 [000] 1.0: sched_switch: i:0 [120] R ==> a:5 [120]\n"
                    "a-5 [000] 1.1: sys_enter: NR 0 (3, 0, 1, 0, 0, 0)\n"
                    "a-5 [000] 1.1: sys_read(fd: 3, buf: 0, count: 1)\n"
                    "a-5 [000] 1.2: sys_exit: NR 0 = 1\n"
                    "a-5 [000] 1.2: sys_read -> 0x1\n"
                    "a-5 [000] 1.3: sys_close(fd: 4)\n"
                    "a-5 [000] 1.3: sys_enter: NR 3 (4, 0, 0, 0, 0, 0)\n"
                    "a-5 [000] 1.5: sys_close -> 0xfffffffffffffff7\n"
                    "a-5 [000] 1.5: sys_exit: NR 3 = -9\n"
                    "a-5 [000] 1.6: sys_enter: NR 202 (d000, 80, 0, 0, 0, 0)\n"
                    "a-5 [000] 1.9: sys_exit: NR 202 = 0\n"
                    "a-5 [000] 2.0: sched_switch: a:5 [120] S ==> i:0 [120]\n");
    expect_columns("syscalls --set machine=x86_64", "t", "name duration_ns fd error",
                   "read,100000000,3, close,200000000,4,EBADF futex,300000000,, ");
    expect_columns("futex-waits --set machine=x86_64", "t", "name duration_ns", "0xd000,300000000 ");
    expect_columns("syscalls 2>said", "t", "name", "read close syscall_202 ");
    expect_output(run("grep -c 'set machine=' said"), "1\n");
}

WEFT_TEST(shipped_analyses_read_ftraces_events)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t", "i-0 [000] 1.0: sched_switch: i:0 [120] R ==> a:5 [120]\n"
                    "a-5 [000] 1.0: cpu_frequency: state=800000 cpu_id=0\n"
                    "a-5 [000] 1.1: irq_handler_entry: irq=9 name=eth0\n"
                    "a-5 [000] 1.2: irq_handler_exit: irq=9 ret=handled\n"
                    "a-5 [000] 1.3: sys_enter_futex: op=FUTEX_WAIT|FUTEX_PRIVATE_FLAG uaddr=0xd000 val=0x0\n"
                    "a-5 [000] 1.5: sys_exit_futex: 0x0\n"
                    "a-5 [000] 2.0: sched_switch: a:5 [120] S ==> i:0 [120]\n");
    expect_columns("irq-handlers", "t", "name duration_ns ret", "eth0,100000000,1 ");
    expect_columns("futex-waits", "t", "name duration_ns tid", "0xd000,200000000,5 ");
    expect_output(run("$WEFT states cpu-frequency t --format csv | grep -c 800000"), "1\n");
}

/* An interrupt came as a leaf of the first open() began, and counts in that leaf's duration. */
WEFT_TEST(every_form_of_function_graph_gives_the_same_calls)
{
    const char *traces[] = {"$RUN/function-graph/trace.dat", "report.txt", "$RUN/function-graph/tracefs-abstime.txt",
                            "$RUN/function-graph/tracefs-default.txt 2>/dev/null"};
    g_autoptr(WeftScratch) scratch = enter_run();
    g_autofree char *calls = dup_columns("functions --sort function", traces[0], "function calls");

    expect_part(calls, "__x64_sys_read,3 ");
    expect_output(run("trace-cmd report %s >report.txt", traces[0]), "");
    for (gsize i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *longest = dup_columns("functions --limit 1", traces[i], "function min_ns max_ns");

        expect_columns("functions --sort function", traces[i], "function calls", calls);
        expect_alike(longest, "__x64_sys_open,167484,313889 ", 0.001);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_one_run_gives_lttngs_answers),
        cmocka_unit_test(ftrace_and_lttng_give_the_same_steps_of_a_critical_path),
        cmocka_unit_test(a_new_task_tells_threads_from_processes_and_is_forked_once),
        cmocka_unit_test(old_kernels_threads_die_without_an_event_of_their_exit),
        cmocka_unit_test(a_system_call_counts_once_however_it_was_recorded),
        cmocka_unit_test(shipped_analyses_read_ftraces_events),
        cmocka_unit_test(every_form_of_function_graph_gives_the_same_calls),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
