#include "logs.h"
#include "tick-trace.h"

#define G1 LOGS_ROOT "/g1.log"
#define BOOT_A "aaaaaaaa-0000-4000-8000-000000000000"
#define BOOT_B "bbbbbbbb-0000-4000-8000-000000000000"

/* The machine booted at 2026-03-01 00:00:00.0004 UTC. */
#define BOOT_NS G_GINT64_CONSTANT(1772323200000400000)
#define PAUSE " GC(0) Pause Remark 1ms\n"

static void
expect_same_as_g1(const char *path)
{
    g_autoptr(WeftExperiment) clean = LOAD(G1);
    g_autoptr(WeftExperiment) other = LOAD(path);
    g_autofree char *expected = dup_events(clean, 0, FALSE);
    g_autofree char *events = dup_events(other, 0, FALSE);

    assert_int_equal(weft_experiment_get_n_traces(other), 1);
    assert_int_equal(count_warnings(other, ""), 0);
    assert_string_equal(events, expected);
}

WEFT_TEST(a_log_reads_the_same_however_it_is_saved)
{
    static const char *const savers[] = {"sed 's/$/\\r/'",  "sed '1s/^/\\xef\\xbb\\xbf/'",   "tr '\\n' '\\r'", "sed G",
                                         "iconv -t UTF-16", "(head -c 99999 /dev/zero; cat)"};
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (guint i = 0; i < G_N_ELEMENTS(savers); i++) {
        g_autofree char *folder = g_strdup_printf("%u", i);

        run_shell("mkdir %s; %s <'%s' >%s/gc.txt", folder, savers[i], G1, folder);
        expect_same_as_g1(folder);
    }
}

WEFT_TEST(rotated_files_are_one_log_and_an_earlier_run_is_another)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    run_shell(
        "mkdir logs; cd logs; split -l 25 '%s'; mv xaa gc.log.2; mv xab gc.log.0; mv xac gc.log.1; cat xa? >gc.log;"
        "rm xa?",
        G1);
    expect_same_as_g1("logs");
    run_shell("cp '%s/serial.log' logs/gc.log.3", LOGS_ROOT);
    expect_same_as_g1("logs/gc.log");

    g_autoptr(WeftExperiment) both = LOAD("logs");

    assert_int_equal(weft_experiment_get_n_traces(both), 2);
}

WEFT_TEST(a_cut_line_is_never_a_shorter_pause)
{
    static const char line[] = "[2.0s][info][gc] GC(1) Pause Remark 9M->8M(10M) 12.345ms";
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (int length = 1; length <= (int)strlen(line); length++) {
        g_autofree char *text = g_strdup_printf("[1.0s][info][gc] Using G1\n%.*s", length, line);

        write_file("a.log", text);

        g_autoptr(WeftExperiment) experiment = LOAD("a.log");
        g_autofree char *events = dup_events(experiment, 0, FALSE);
        gboolean is_whole = line[length] == '\0';

        assert_int_equal(weft_experiment_get_n_events(experiment), 2);
        assert_int_equal(strstr(events, "duration_ns") != NULL, is_whole);
        assert_int_equal(count_warnings(experiment, "a.log: line 2: the last line has no end"), !is_whole);
    }
}

WEFT_TEST(a_pause_behind_unreadable_decorators_is_warned_of)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("a.log", "[1.0s] Using G1\n[main] hello\n[2.0s]\u00a0GC(0) Pause Remark 1ms\n");

    g_autoptr(WeftExperiment) experiment = LOAD("a.log");

    assert_int_equal(count_warnings(experiment, "a.log: line 3: its decorators cannot be read"), 1);
}

WEFT_TEST(a_damaged_log_keeps_an_event_a_line)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) log = g_string_new("[1ns][info][gc] Using G1\n");
    g_autofree char *text = NULL;

    run_shell("cat '%s'/*.log >all; echo '[1ns][debug][jit,compilation] 6 %% 4 A::b @ 4 (2 bytes)' >>all", LOGS_ROOT);
    assert_true(g_file_get_contents("all", &text, NULL, NULL));

    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    int n_lines = (int)g_strv_length(lines);

    for (guint i = 0; i < 20000; i++) {
        g_autofree char *line = g_strdup(lines[g_rand_int_range(random, 0, n_lines)]);
        int length = (int)strlen(line);
        int cut = g_rand_int_range(random, 1, length);
        int resume = cut + g_rand_int_range(random, 0, 9);
        char stray = line[g_rand_int_range(random, 0, length + 1)];

        line[g_rand_int_range(random, 1, length)] = stray;
        g_string_append_printf(log, "%.*s%s%s\n", cut, line, i % 4 == 0 ? "9999999999" : "",
                               line + MIN(length, resume));
    }
    write_file("a.log", log->str);

    g_autoptr(WeftExperiment) experiment = LOAD("a.log");

    assert_int_equal(weft_experiment_get_n_events(experiment), 20001);
    assert_int_equal(count_warnings(experiment, "another JVM starts here"), 1);
}

static void
expect_refusal(const char *text, const char *part)
{
    g_autoptr(GError) error = NULL;

    write_file("logs/other.log", text);
    assert_null(weft_experiment_load(&(WeftLoadRequest){(const char *[]){"logs/other.log", NULL}}, NULL, &error));
    assert_non_null(strstr(error->message, part));
    expect_same_as_g1("logs");
}

WEFT_TEST(other_files_are_passed_over_in_a_folder_and_refused_by_name)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    run_shell("mkdir logs; cp '%s' logs", G1);
    write_file("logs/kernel.log", "[    0.000000] Linux version 6.1\n");
    write_file("logs/server.log", "[2026-03-01T00:00:00.250Z] listening\n");
    expect_refusal("[server] listening\n", "not a trace");
    expect_refusal("0.141: [GC (Allocation Failure) 25K->16K(98K), 0.02 secs]\n", "Java 8");
    expect_refusal("[info][gc] Using G1\n", "has no times");
    write_file("logs/other.log", "[2026-03-01T00:00:00.250Z][info][http] listening\n");
    expect_same_as_g1("logs");
}

static void
write_kernel(const char *folder, const char *host, const char *boot_id, gint64 offset_ns)
{
    g_free(weft_tick_trace_write(&(WeftTickTrace){host, boot_id, TRUE, offset_ns, 5000000000, 1000, 10}, folder,
                                 "kernel"));
}

static void
expect_start(const char *decorators, gint64 expected_ns)
{
    g_autofree char *text = g_strconcat(decorators, PAUSE, NULL);

    write_file("web/gc.log", text);

    g_autoptr(WeftExperiment) experiment = LOAD("db", "web");

    assert_int_equal(weft_experiment_get_n_traces(experiment), 3);

    const WeftTrace *log = weft_experiment_get_trace(experiment, 2);

    assert_string_equal(weft_experiment_get_host(experiment, log->host)->name, "web");
    assert_int_equal(weft_trace_get_range(log).start_ns, expected_ns);
    assert_int_equal(count_warnings(experiment, ""), 0);
}

WEFT_TEST(a_log_takes_the_host_and_clock_of_the_kernel_trace_beside_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_kernel("db", "db", BOOT_A, BOOT_NS + 777);
    write_kernel("web", "web", BOOT_B, BOOT_NS);
    expect_start("[5000000123ns]", BOOT_NS + 5000000123);
    expect_start("[2026-03-01T00:00:05.000+0000][5000000123ns][container]", BOOT_NS + 5000000123);
    expect_start("[2026-03-01T00:00:05.000+0000]", BOOT_NS + 4999600000);

    /* Its date shows it to be of another boot. */
    expect_start("[2026-03-01T00:01:05.000+0000][5000000123ns]", BOOT_NS + 64999600000);
}

WEFT_TEST(a_log_of_uptimes_joins_other_traces_only_by_name_and_with_a_warning)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_kernel("web", "web", BOOT_B, BOOT_NS);
    write_file("web/gc.log", "[0.5s]" PAUSE);

    g_autoptr(WeftExperiment) found = LOAD("web");
    g_autoptr(WeftExperiment) named = LOAD("web", "web/gc.log");
    g_autoptr(WeftExperiment) alone = LOAD("web/gc.log");

    assert_int_equal(weft_experiment_get_n_traces(found), 1);
    assert_int_equal(count_warnings(found, "name the file to open it"), 1);
    assert_int_equal(weft_experiment_get_range(named).start_ns, 500000000);
    assert_int_equal(count_warnings(named, "not lined up"), 1);
    assert_int_equal(count_warnings(alone, ""), 0);
}

WEFT_TEST(rotated_files_of_uptimenanos_are_one_log_of_uptimes)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_kernel("web", "web", BOOT_B, BOOT_NS);
    write_file("web/gc.log.0", "[5000000ns][info][gc] Using G1\n[2500000000ns][info][gc]" PAUSE);
    write_file("web/gc.log.1", "[3000000000ns][info][gc]" PAUSE);
    write_file("web/gc.log", "[4000000000ns][info][gc]" PAUSE);

    g_autoptr(WeftExperiment) found = LOAD("web");
    g_autoptr(WeftExperiment) alone = LOAD("web/gc.log");

    assert_int_equal(weft_experiment_get_n_traces(found), 1);
    assert_int_equal(count_warnings(found, "name the file to open it"), 1);
    assert_int_equal(weft_experiment_get_n_traces(alone), 1);
    assert_int_equal(weft_experiment_get_n_events(alone), 4);
    assert_int_equal(weft_experiment_get_range(alone).start_ns, 5000000);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_reads_the_same_however_it_is_saved),
        cmocka_unit_test(rotated_files_are_one_log_and_an_earlier_run_is_another),
        cmocka_unit_test(a_cut_line_is_never_a_shorter_pause),
        cmocka_unit_test(a_pause_behind_unreadable_decorators_is_warned_of),
        cmocka_unit_test(a_damaged_log_keeps_an_event_a_line),
        cmocka_unit_test(other_files_are_passed_over_in_a_folder_and_refused_by_name),
        cmocka_unit_test(a_log_takes_the_host_and_clock_of_the_kernel_trace_beside_it),
        cmocka_unit_test(a_log_of_uptimes_joins_other_traces_only_by_name_and_with_a_warning),
        cmocka_unit_test(rotated_files_of_uptimenanos_are_one_log_of_uptimes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
