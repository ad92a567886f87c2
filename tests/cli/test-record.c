/* Nothing here may trace the kernel: a command gets either the mocks' PATH, or a daemon that cannot. */
#include "builtins.h"
#include "event-rules.h"
#include "loader.h"
#include "lttng-daemon.h"
#include "mock-tracers.h"
#include "profiles.h"
#include "record-plan.h"
#include "running.h"

#include <glib/gstdio.h>
#include <signal.h>

#define RECORD "PATH=$PWD/bin $WEFT record "
#define EXEC_RECORD "export PATH=$PWD/bin; exec $WEFT record "
#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)

#define wait_until(condition)                                                                                          \
    for (gint64 due_us = g_get_monotonic_time() + PATIENCE_US; !(condition); g_usleep(5000))                           \
    assert_true(g_get_monotonic_time() < due_us)

static WeftScratch *
enter_with_mocks(const char *sample)
{
    WeftScratch *scratch = enter_scratch();

    g_free(weft_mock_tracers_install(scratch, sample));
    return scratch;
}

static gboolean
has_no_sessions(void)
{
    g_autoptr(GDir) sessions = g_dir_open("sessions", 0, NULL);

    return g_dir_read_name(sessions) == NULL;
}

/* The commands, and then the notes. */
static char *
dup_plan(const char *profile, WeftTracer tracer, const char *filter_text)
{
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();
    g_autoptr(WeftEventSet) events = weft_event_set_new(catalog, (const char *[]){profile, NULL}, NULL);
    g_autoptr(WeftFilter) filter = weft_filter_new(filter_text, (WeftRange){0}, NULL, NULL);
    WeftRecordRequest request = {events, filter, tracer, .buffer_bytes = 1000000};
    g_autoptr(WeftRecordPlan) plan = weft_record_plan_new(&request, NULL);
    g_autofree char *commands = weft_record_plan_dup_text(plan, &request);
    GString *text = g_string_new(commands);

    assert_non_null(filter);
    for (guint i = 0; i < plan->notes->len; i++)
        g_string_append_printf(text, "NOTE %s\n", (const char *)plan->notes->pdata[i]);
    return g_string_free(text, FALSE);
}

static gboolean
enables(const GPtrArray *patterns, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)patterns, name, (GEqualFunc)weft_pattern_covers, NULL);
}

/* The traces are from tests/record-in-guest.sh. Each is still one that its profile would record, so what it offers, the
 * profile does. */
WEFT_TEST(each_profile_records_what_its_views_need)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();

    for (const WeftProfile *profile = weft_profiles; profile->name != NULL; profile++) {
        g_autoptr(WeftEventSet) events = weft_event_set_new(catalog, (const char *[]){profile->name, NULL}, NULL);
        g_autofree char *sample = g_strconcat("profiles/", profile->name, NULL);
        g_autofree char *path = weft_sample_dup_path(sample);
        g_autoptr(WeftExperiment) experiment =
            weft_experiment_load(&(WeftLoadRequest){(const char *[]){path, NULL}, .catalog = catalog}, NULL, NULL);
        const WeftStore *store = weft_experiment_get_trace(experiment, 0)->store;

        for (const char *const *id = profile->outputs; *id != NULL; id++)
            assert_true(weft_catalog_find_view(catalog, *id) != NULL || weft_catalog_find_table(catalog, *id) != NULL);
        for (guint i = 0; i < events->outputs->len; i++) {
            if (!weft_output_check(events->outputs->pdata[i], experiment, NULL))
                fail_msg("%s lacks %s", profile->name, ((const WeftOutput *)events->outputs->pdata[i])->id);
        }
        for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
            const char *name = weft_store_get_class(store, i)->name;

            if (!enables(events->kernel, name) && !enables(events->user, name) && !g_str_has_prefix(name, "compat_") &&
                !g_str_has_prefix(name, "cut_"))
                fail_msg("%s no longer records %s", profile->name, name);
        }
    }
}

WEFT_TEST(a_dry_run_prints_the_commands_and_runs_none)
{
    g_autoptr(WeftScratch) scratch = enter_with_mocks("ftrace-run/lttng");

    expect_output(
        run(RECORD "--dry-run --profile heap --buffer 1M -o 'my run' -- ls \"it's\""),
        "lttng create weft --output='my run'\n"
        "lttng enable-channel --userspace -s weft --subbuf-size=128k --num-subbuf=8 "
        "--blocking-timeout=1000000 weft\n"
        "lttng enable-event --userspace -s weft -c weft "
        "'lttng_ust_libc:*,lttng_ust_statedump:*,lttng_ust_lib:*'\n"
        "lttng add-context --userspace -s weft -t vtid -t vpid -t procname -t ip -t pid_ns\n"
        "lttng start weft\n"
        "env LTTNG_UST_ALLOW_BLOCKING=1 "
        "LD_PRELOAD=liblttng-ust-libc-wrapper.so.1:liblttng-ust-dl.so.1:liblttng-ust-fork.so.1 ls 'it'\\''s'\n"
        "lttng destroy weft\n");

    /* Its analysis also reads an event that only excerpts have. */
    expect_output(run(RECORD "--dry-run --profile cpu-frequency | grep -o 'power_cpu_frequency\\|weft:cut'"),
                  "power_cpu_frequency\n");
    assert_int_equal(g_remove("bin/lttng"), 0);
    expect_output(run(RECORD "--dry-run --profile futex-waits,irq-handlers --buffer 1MiB --duration 1.5"),
                  "mkdir -p trace\n"
                  "trace-cmd record -B weft -C mono -b 1024 -i -o trace/trace.dat -e sched:sched_switch "
                  "-e syscalls:sys_enter_futex -e syscalls:sys_exit_futex -e irq:irq_handler_entry "
                  "-e irq:irq_handler_exit sleep 1.5\n");
    assert_false(g_file_test("calls", G_FILE_TEST_EXISTS) || g_file_test("trace", G_FILE_TEST_EXISTS));
}

WEFT_TEST(a_filter_becomes_the_tracers_own_as_far_as_it_can)
{
    static const struct {
        const char *profile;
        WeftTracer tracer;
        const char *filter, *part, *note;
    } cases[] = {
        {"system", WEFT_TRACER_LTTNG, "name == syscall_exit_read && ret < 0", "--syscall read --filter='ret < 0'\n"},
        {"system", WEFT_TRACER_LTTNG, "tid in (1, 5..9)", "'($ctx.tid == 1 || ($ctx.tid >= 5 && $ctx.tid <= 9))'"},
        {"system", WEFT_TRACER_LTTNG, "!(cpu == 0 || comm == 'a*')",
         "'!($ctx.cpu_id == 0) && !($ctx.procname == \"a*\")'"},
        {"system", WEFT_TRACER_LTTNG, "fd == 3 || flags & 0x40", "--all --filter='(flags & 0x40) != 0'\n"},
        {"system", WEFT_TRACER_LTTNG, "count > 4KiB filename contains etc", "'count > 4096 && filename == \"*etc*\"'"},
        {"system", WEFT_TRACER_LTTNG, "pid == 7", " -c weft lttng_statedump_process_state\nlttng add-context"},
        {"system", WEFT_TRACER_LTTNG, "tid == 1 && !(ret == 0)", "--filter='$ctx.tid == 1'\n", "“!(ret == 0)”"},
        {"system", WEFT_TRACER_LTTNG, "tid == 1 || gzip", "--syscall --all\n", "“gzip”"},
        {"system", WEFT_TRACER_LTTNG, "prev_state == TASK_RUNNING", "--syscall --all\n", "no labels"},
        {"system", WEFT_TRACER_LTTNG, "time > 5 && ret > 1.5", "--syscall --all\n", "whole numbers"},
        {"system", WEFT_TRACER_LTTNG, "name != irq_softirq_raise", "irq_softirq_*", "out of a family"},
        {"system", WEFT_TRACER_LTTNG, "name == syscall_entry_read", "--syscall read\n", "both the entry and the exit"},
        {"system", WEFT_TRACER_LTTNG, "(a==1||b==1) (a==2||b==2) (a==3||b==3) (a==4||b==4) (a==5||b==5) (a==6||b==6)",
         "--syscall --all\n", "too many alternatives"},
        {"tracepoints", WEFT_TRACER_LTTNG, "name == 'app:*' && name != app:noise && pid == 3",
         "'app:*' --exclude=app:noise --filter='$ctx.vpid == 3'"},
        {"system", WEFT_TRACER_LTTNG, "name == 'syscall_*_lseek'", " --syscall '*_lseek,lseek'\n"},
        {"heap", WEFT_TRACER_LTTNG, "name == '*:free'", " 'lttng_ust_libc:*:free,lttng_ust_libc:free,lttng_ust_stat"},
        {"system", WEFT_TRACER_TRACE_CMD, "name == sched_switch && prev_tid == 4",
         "trace.dat -e sched:sched_switch -f 'prev_pid == 4' -e task:"},
        {"system", WEFT_TRACER_TRACE_CMD, "name == 'sys_exit_*' && ret < 0 || name == syscall_exit_read",
         "'syscalls:sys_exit_*' -f 'ret < 0' -e task:task_newtask -e task:task_rename "
         "-e syscalls:sys_exit_read -f 'ret < 0 || common_pid >= 0' "},
        {"system", WEFT_TRACER_TRACE_CMD, "comm != 'kw*' && fd == 3", "-f '!(COMM ~ \"kw*\")'", "“fd == 3”"},
        {"system", WEFT_TRACER_TRACE_CMD, "pid in (1, 2)", "-e sched:sched_switch -e", "“pid in (1, 2)”"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plan = dup_plan(cases[i].profile, cases[i].tracer, cases[i].filter);
        const char *notes = strstr(plan, "NOTE");

        expect_part(plan, cases[i].part);
        if (cases[i].note != NULL)
            expect_part(notes != NULL ? notes : plan, cases[i].note);
        else if (notes != NULL)
            fail_msg("%s", notes);
    }
}

WEFT_TEST(what_cannot_be_recorded_is_refused_before_a_tracer_runs)
{
    static const struct {
        const char *arguments;
        int status;
        const char *part;
    } cases[] = {
        {"-- id", 2, "-o"},
        {"-o t --profile shceduling", 2, "did you mean “scheduling”?"},
        {"-o t --profile jvm", 2, "java -Xlog"},
        {"-o t --duration 5m", 2, "10s"},
        {"-o t --buffer 1", 2, "32KiB"},
        {"-o t --filter 'name == nothing'", 2, "leaves none"},
        {"-o t -- no-such-program", 1, "no-such-program: there is no such program"},
        {"-o bin -- id", 1, "bin is not empty"},
    };
    g_autoptr(WeftScratch) scratch = enter_with_mocks("ftrace-run/lttng");

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_complaint(run(RECORD "%s", cases[i].arguments), cases[i].status, cases[i].part);
    assert_int_equal(g_remove("bin/lttng"), 0);
    expect_complaint(run(RECORD "-o t --profile heap -- id"), 1, "install lttng-tools");
    assert_false(g_file_test("calls", G_FILE_TEST_EXISTS) || g_file_test("t", G_FILE_TEST_EXISTS));
}

WEFT_TEST(no_signal_leaves_a_session_behind)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGKILL, SIGTERM, SIGKILL};
    g_autoptr(WeftScratch) scratch = enter_with_mocks("ftrace-run/lttng");

    for (guint i = 0; i < G_N_ELEMENTS(signals); i++) {
        GSubprocess *process =
            start(EXEC_RECORD "--profile scheduling --tracer %s -o t%u -- sh -c ': >begun; exec sleep 600'",
                  i < 4 ? "lttng" : "trace-cmd", i);

        wait_until(g_remove("begun") == 0);
        assert_false(has_no_sessions());
        g_subprocess_send_signal(process, signals[i]);

        /* This also waits for the command, which has the same output. */
        g_autoptr(Outcome) outcome = finish(process);

        assert_int_equal(outcome->status, signals[i] == SIGKILL ? 128 + SIGKILL : 0);
        wait_until(signals[i] != SIGKILL || has_no_sessions());
        assert_true(has_no_sessions());
    }
}

/* The words are those of LTTng 2.13 and trace-cmd 3.1. */
WEFT_TEST(a_step_that_fails_is_explained_and_undone)
{
    static const char *const cases[][4] = {
        {"lttng", "lttng enable-channel*", "Error: Channel weft: Kernel tracer not available (session x)",
         "install lttng-modules-dkms"},
        {"lttng", "lttng*create*", "Error: No session daemon is available", "sudo weft record"},
        {"lttng", "lttng start*", "Error: Out of luck", "“lttng start” failed: Out of luck\n"},
        {"trace-cmd", "trace-cmd record*", "trace-cmd: Permission denied", "/sys/kernel/tracing"},
    };
    g_autoptr(WeftScratch) scratch = enter_with_mocks("ftrace-run/lttng");

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect_complaint(run("MOCK_FAILS='%s' MOCK_SAYS='%s' " RECORD "--tracer %s -o t -- id", cases[i][1],
                             cases[i][2], cases[i][0]),
                         1, cases[i][3]);
        assert_true(has_no_sessions());
        assert_false(g_file_test("t", G_FILE_TEST_EXISTS));
    }
    expect_complaint(run("MOCK_FAILS='%s' MOCK_SAYS='%s' " RECORD "-o t -- id", cases[0][1], cases[0][2]), 0,
                     "Trying trace-cmd.");
    expect_output(run("tail -n 2 calls | cut -d ' ' -f 1,2"), "lttng destroy\ntrace-cmd record\n");
}

WEFT_TEST(losses_lacks_and_the_commands_failure_are_reported)
{
    g_autoptr(WeftScratch) scratch = enter_with_mocks("lossy/discard");
    g_autoptr(Outcome) outcome = run("echo session=mine >.lttngrc; LTTNG_HOME=$PWD " RECORD
                                     "--profile power --buffer 2MiB -o t -- sh -c 'echo out; exit 4'");
    g_autoptr(Outcome) lost = run("$WEFT info t --format csv | awk -F, 'NR == 1 { while ($++c != \"lost_events\"); }"
                                  "{ n += $c } END { printf \"%%d,%%03d events were lost\", n / 1000, n %% 1000 }'");

    assert_int_equal(outcome->status, 0);
    assert_string_equal(outcome->out, "out\n");
    expect_part(outcome->err, "sh ended with status 4");
    expect_part(outcome->err, lost->out);
    expect_part(outcome->err, "--buffer 8MiB");
    expect_part(outcome->err, "no events came for idle-states");
    expect_output(run("tail -n 1 calls"), "lttng set-session mine\n");
}

WEFT_TEST(only_the_tracer_is_root)
{
    if (geteuid() != 0)
        skip();

    g_autoptr(WeftScratch) scratch = enter_with_mocks("ftrace-run/lttng");
    g_autoptr(Outcome) outcome =
        run("chmod 755 .; SUDO_UID=65534 SUDO_GID=65533 " RECORD "-o t -- sh -c 'id -u; id -G'");

    assert_string_equal(outcome->out, "65534\n65533\n");
    expect_output(run("stat -c %%u calls t t/kernel/metadata"), "0\n65534\n65534\n");
}

WEFT_TEST(root_gives_away_the_trace_and_its_new_folders_and_nothing_else)
{
    if (geteuid() != 0)
        skip();

    g_autoptr(WeftScratch) scratch = enter_with_mocks("ftrace-run/lttng");
    g_autoptr(Outcome) outcome = run("chmod 755 .; mkdir -p other/kernel; SUDO_UID=65534 " RECORD
                                     "-o new/t -- /bin/sh -c '/bin/mv new/t new/moved; /bin/ln -s ../other new/t'");

    expect_output(run("stat -c %%u new new/moved/kernel/metadata other/kernel"), "65534\n65534\n0\n");
}

/* The daemon's user may not be let into the build folder. */
static void
copy_programs(const WeftLttngDaemon *daemon)
{
    g_autofree char *shop = weft_sample_dup_path("programs/bin");

    assert_int_equal(g_chdir(daemon->home), 0);
    expect_output(run("mkdir ui meson-info xml-analyses && cp $WEFT . && cp ${WEFT%%/*}/ui/weft-import ui && "
                      "cp -r '%s' bin && chmod -R a+rX .",
                      shop),
                  "");
}

WEFT_TEST(lttng_records_user_space_and_applies_the_filter_as_weft_does)
{
    static const char filter[] = "name == \"*:malloc\" && size in (77, 999..1001) || "
                                 "name contains realloc && size > 100k && !(comm != \"sh*\")";
    WeftLttngDaemon *daemon = weft_lttng_daemon_new();

    if (daemon == NULL) {
        skip();
        return;
    }
    copy_programs(daemon);

    g_autofree char *weft =
        g_strconcat(daemon->as_user, " WEFT_CACHE_DIR=$PWD/cache XDG_CONFIG_HOME=$PWD ./weft", NULL);

    expect_complaint(run("%s record --profile calls,heap --buffer 256KiB -o 'a %%b' -- bin/shop >/dev/null", weft), 0,
                     "weft: recorded");
    expect_complaint(
        run("%s record --profile heap --buffer 256KiB -o few --filter '%s' -- bin/shop >/dev/null", weft, filter), 0,
        "weft: recorded");
    expect_output(run("%s table functions 'a %%b' --format csv | grep -c '^main,'", weft), "1\n");

    g_autofree char *picked = steal_output(run("%s events 'a %%b' --count --filter '%s'", weft, filter));

    assert_string_not_equal(picked, "0\n");
    expect_output(run("%s events few --count --filter 'name == \"*libc:*\"'", weft), picked);
    expect_complaint(run("%s record --profile tracepoints -o none -- true", weft), 1, "nothing was recorded");
    expect_output(run("%s lttng --no-sessiond list | grep -c weft- || :", daemon->as_user), "0\n");
    weft_lttng_daemon_free(daemon);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_profile_records_what_its_views_need),
        cmocka_unit_test(a_dry_run_prints_the_commands_and_runs_none),
        cmocka_unit_test(a_filter_becomes_the_tracers_own_as_far_as_it_can),
        cmocka_unit_test(what_cannot_be_recorded_is_refused_before_a_tracer_runs),
        cmocka_unit_test(no_signal_leaves_a_session_behind),
        cmocka_unit_test(a_step_that_fails_is_explained_and_undone),
        cmocka_unit_test(losses_lacks_and_the_commands_failure_are_reported),
        cmocka_unit_test(only_the_tracer_is_root),
        cmocka_unit_test(root_gives_away_the_trace_and_its_new_folders_and_nothing_else),
        cmocka_unit_test(lttng_records_user_space_and_applies_the_filter_as_weft_does),
    };

    /* Under sudo, Weft would give up the right to read the scratch folders. */
    g_unsetenv("SUDO_UID");
    g_unsetenv("PKEXEC_UID");
    g_unsetenv("DOAS_USER");
    signal(SIGHUP, SIG_DFL);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
