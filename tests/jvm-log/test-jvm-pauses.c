#include "logs.h"

typedef struct {
    guint count;
    gint64 total_ns;
} Sum;

static Sum
sum_events(const WeftTrace *trace, const char *name)
{
    g_autoptr(WeftCursor) cursor = weft_cursor_new(trace->store, 0);
    Sum sum = {0};

    for (WeftEvent event; weft_cursor_next(cursor, &event);) {
        const WeftField *field = weft_event_class_find_field(event.class, WEFT_SCOPE_PAYLOAD, "duration_ns");

        if (!g_str_equal(event.class->name, name))
            continue;
        sum.count++;
        if (field != NULL)
            sum.total_ns += (gint64)weft_value_get_integer(&(WeftValue){field, event.chunk, event.group, event.row});
    }
    return sum;
}

static Sum
sum_text(const char *path)
{
    g_autoptr(GRegex) pause = g_regex_new("GC\\(\\d+\\) Pause .* (\\d+)[.,](\\d{3})ms", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *text = NULL;
    Sum sum = {0};

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    for (g_regex_match(pause, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *micros = g_match_info_expand_references(match, "\\1\\2", NULL);

        sum.count++;
        sum.total_ns += g_ascii_strtoll(micros, NULL, 10) * 1000;
    }
    return sum;
}

/* Returns the number of pauses. */
static guint
expect_pauses_as_in_text(const char *folder, guint n_logs)
{
    g_autoptr(WeftExperiment) experiment = LOAD(folder);
    guint count = 0;

    assert_int_equal(weft_experiment_get_n_traces(experiment), n_logs);
    for (guint i = 0; i < n_logs; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        Sum events = sum_events(trace, "jvm:pause");
        Sum text = sum_text(trace->path);

        assert_int_equal(events.count, text.count);
        assert_int_equal(events.total_ns, text.total_ns);
        count += events.count;
    }
    return count;
}

WEFT_TEST(the_pauses_of_five_collectors_are_those_in_their_logs)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    assert_int_equal(expect_pauses_as_in_text(LOGS_ROOT, 5), 39);
}

WEFT_TEST(the_pauses_of_the_public_logs_are_those_in_their_text)
{
    char *found = weft_corpus_dup_path("public/gc-log");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autoptr(WeftScratch) scratch = enter_scratch();

    assert_int_equal(expect_pauses_as_in_text(folder, 36), 11850);
}

WEFT_TEST(the_recorded_jvm_is_on_the_clock_of_its_kernel_trace)
{
    char *found = weft_corpus_dup_path("recorded/jvm");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(WeftExperiment) experiment = LOAD(folder);
    const WeftTrace *kernel = weft_experiment_get_trace(experiment, 0);
    const WeftTrace *gc = weft_experiment_get_trace(experiment, 1);
    Sum pauses = sum_events(gc, "jvm:pause");

    assert_int_equal(weft_experiment_get_n_traces(experiment), 4);
    assert_int_equal(weft_experiment_get_n_hosts(experiment), 1);
    assert_int_equal(weft_trace_get_range(gc).start_ns,
                     weft_store_get_info(kernel->store)->clock_offset_ns + 4609211814);
    assert_string_equal(weft_store_get_environment(gc->store, "collector"), "G1");
    assert_int_equal(pauses.count, 32 + 5 + 5 + 1);
    assert_int_equal(pauses.total_ns, sum_text(gc->path).total_ns);
    assert_int_equal(sum_events(gc, "jvm:safepoint").count, 43);
    assert_int_equal(sum_events(weft_experiment_get_trace(experiment, 2), "jvm:compilation").count, 158);
    assert_int_equal(count_warnings(experiment, "gc-default.log"), 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pauses_of_five_collectors_are_those_in_their_logs),
        cmocka_unit_test(the_pauses_of_the_public_logs_are_those_in_their_text),
        cmocka_unit_test(the_recorded_jvm_is_on_the_clock_of_its_kernel_trace),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
