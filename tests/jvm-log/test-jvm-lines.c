#include "logs.h"

/* Reads "[1.000s][info][TAGS] MESSAGE", and compares the event of the last line. */
static void
expect_event(const char *tags, const char *messages, const char *expected)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) log = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(messages, "\n", -1);

    for (GStrv line = lines; *line != NULL; line++)
        g_string_append_printf(log, "[1.000s][info][%s] %s\n", tags, *line);
    write_file("a.log", log->str);

    g_autoptr(WeftExperiment) experiment = LOAD("a.log");
    g_autofree char *events = g_strchomp(dup_events(experiment, 0, FALSE));
    const char *last = strrchr(events, '\n');

    assert_string_equal(last != NULL ? last + 1 : events, expected);
}

WEFT_TEST(a_pause_has_its_kind_cause_and_heap)
{
    expect_event("gc", "GC(3) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure) 2M->1M(4M) 8.093ms",
                 "jvm:pause gc_id=3, kind='Young', detail='Mixed, Evacuation Failure', cause='G1 Evacuation Pause', "
                 "duration_ns=8093000, heap_before_bytes=2097152, heap_after_bytes=1048576, "
                 "heap_capacity_bytes=4194304");
    expect_event("gc", "GC(4) Pause Full (System.gc()) 1,5ms",
                 "jvm:pause gc_id=4, kind='Full', cause='System.gc()', duration_ns=1500000");
    expect_event("gc", "GC(5) Pause Init Mark (unload classes) 0.1ms",
                 "jvm:pause gc_id=5, kind='Init Mark', detail='unload classes', duration_ns=100000");
}

WEFT_TEST(zgc_pauses_take_the_cause_of_their_cycle)
{
    expect_event("gc", "GC(1) Garbage Collection (Warmup)\nGC(1) Pause Mark End 0.02ms",
                 "jvm:pause gc_id=1, kind='Mark End', cause='Warmup', duration_ns=20000");
    expect_event("gc", "GC(1) Major Collection (Warmup)\nGC(2) Minor Collection (Timer)\nGC(1) O: Pause Mark End 1ms",
                 "jvm:pause gc_id=1, kind='Mark End', cause='Warmup', generation='old', duration_ns=1000000");
    expect_event("gc", "GC(1) Garbage Collection (Warmup) 2M(10%)->1M(5%)",
                 "jvm:collection gc_id=1, kind='Garbage Collection', cause='Warmup', heap_before_bytes=2097152, "
                 "heap_after_bytes=1048576");
    expect_event("gc", "Allocation Stall (pool (1)) 2.5ms",
                 "jvm:stall kind='Allocation Stall', thread='pool (1)', duration_ns=2500000");
}

WEFT_TEST(phases_are_told_from_sentences)
{
    expect_event("gc", "GC(2) Concurrent Mark (4.570s, 4.577s) 7.175ms",
                 "jvm:phase gc_id=2, name='Concurrent Mark', is_concurrent=true, duration_ns=7175000");
    expect_event("gc", "GC(2)   Other: 0.72ms",
                 "jvm:phase gc_id=2, name='Other', is_concurrent=false, duration_ns=720000");
    expect_event("gc", "GC(2) Goal: 9.0ms Took: 1.0ms",
                 "jvm:message gc_id=2, level='info', tags='gc', text='GC(2) Goal: 9.0ms Took: 1.0ms'");
}

WEFT_TEST(safepoints_are_read_in_both_spellings)
{
    expect_event("safepoint",
                 "Safepoint \"Cleanup\", Time since last: 5 ns, Reaching safepoint: 7 ns, At safepoint: 9 ns, Total: "
                 "16 ns",
                 "jvm:safepoint operation='Cleanup', duration_ns=16, reaching_ns=7");
    expect_event("safepoint",
                 "Entering safepoint region: RevokeBias\nTotal time for which application threads were stopped: "
                 "0.0001234 seconds, Stopping threads took: 0.0000100 seconds",
                 "jvm:safepoint operation='RevokeBias', duration_ns=123400, reaching_ns=10000");
}

WEFT_TEST(a_compilation_has_its_method_tier_and_fate)
{
    expect_event("jit,compilation", "   6 % !   4       Churn::sum @ 4 (27 bytes)   made not entrant",
                 "jvm:compilation compile_id=6, method='Churn::sum', tier=4, flags='%!', osr_bci=4, size_bytes=27, "
                 "status='made not entrant'");
    expect_event("jit,compilation", "   7     n       java.lang.System::arraycopy (native)   (static)",
                 "jvm:compilation compile_id=7, method='java.lang.System::arraycopy', flags='n'");
}

/* 2026-03-01 00:00 UTC */
#define MIDNIGHT_NS G_GINT64_CONSTANT(1772323200000000000)

WEFT_TEST(every_combination_of_decorators_gives_the_best_time_that_it_has)
{
    enum {
        TIME = 1,
        UTC = 2,
        UPTIME = 4,
        MILLIS = 8,
        UP_MILLIS = 16,
        NANOS = 32,
        UP_NANOS = 64,
        HOST = 128,
        PID = 256,
        TID = 512
    };
    static const char *const decorators[] = {"[2026-02-28T18:30:00.250-0530]",
                                             "[2026-03-01T00:00:00.250+0000]",
                                             "[0.021s]",
                                             "[1772323200250ms]",
                                             "[21ms]",
                                             "[900000000123ns]",
                                             "[21000456ns]",
                                             "[web-1]",
                                             "[219]",
                                             "[226 ]",
                                             "[info ]",
                                             "[gc   ]"};
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    /* All 127 sets of times, each with some of the others. A file is named after its set. */
    run_shell("mkdir logs");
    for (guint times = 1; times < HOST; times++) {
        guint set = times | (g_rand_int(random) & 31) * HOST;
        g_autoptr(GString) line = g_string_new(NULL);
        g_autofree char *path = g_strdup_printf("logs/%u", set);

        for (guint i = 0; i < G_N_ELEMENTS(decorators); i++)
            g_string_append(line, (set >> i & 1) != 0 ? decorators[i] : "");
        write_file(path, g_string_append(line, " GC(0) Pause Remark 1ms\n")->str);
    }

    g_autoptr(WeftExperiment) experiment = LOAD("logs");

    assert_int_equal(weft_experiment_get_n_traces(experiment), HOST - 1);
    for (guint i = 0; i < HOST - 1; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        guint64 set = g_ascii_strtoull(trace->name, NULL, 10);
        g_autofree char *events = dup_events(experiment, i, FALSE);
        gint64 expected_ns = (set & (TIME | UTC | MILLIS)) != 0 ? MIDNIGHT_NS + 250000000
                             : (set & NANOS) != 0               ? 900000000123
                             : (set & UP_NANOS) != 0            ? 21000456
                                                                : 21000000;

        assert_int_equal(weft_trace_get_range(trace).start_ns, expected_ns);
        assert_true(g_str_has_prefix(events, "jvm:pause gc_id=0, kind='Remark', duration_ns=1000000"));
        assert_string_equal(weft_experiment_get_host(experiment, trace->host)->name, (set & HOST) != 0 ? "web-1" : "");
        assert_int_equal(strstr(events, "vpid=219, context.vtid=226") != NULL, (set & (PID | TID)) == (PID | TID));
    }
}

WEFT_TEST(lines_are_sorted_and_bare_ones_stay_with_the_one_before)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("a.log", "Hello\n[2.0s][7] Using G1\n[4.0s][8] c\n  more\n[3.0s][7] b\n");

    g_autoptr(WeftExperiment) experiment = LOAD("a.log");
    g_autofree char *events = dup_events(experiment, 0, TRUE);

    assert_string_equal(events, "2000000000 jvm:message text='Hello'\n"
                                "2000000000 jvm:message text='Using G1', context.vtid=7\n"
                                "3000000000 jvm:message text='b', context.vtid=7\n"
                                "4000000000 jvm:message text='c', context.vtid=8\n"
                                "4000000000 jvm:message text='  more'\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_has_its_kind_cause_and_heap),
        cmocka_unit_test(zgc_pauses_take_the_cause_of_their_cycle),
        cmocka_unit_test(phases_are_told_from_sentences),
        cmocka_unit_test(safepoints_are_read_in_both_spellings),
        cmocka_unit_test(a_compilation_has_its_method_tier_and_fate),
        cmocka_unit_test(every_combination_of_decorators_gives_the_best_time_that_it_has),
        cmocka_unit_test(lines_are_sorted_and_bare_ones_stay_with_the_one_before),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
