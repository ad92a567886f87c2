#include "errors.h"
#include "loading.h"

#define N_TICKS 150000

/* What a pass was handed. */
typedef struct {
    guint64 n_events;
    guint64 n_needed_events;
    gint64 last_ns;
    guint last_trace;
} Seen;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    Seen seen;
} Pass;

static Seen
get_seen(const WeftResults *results)
{
    gsize size;

    return results != NULL ? *(const Seen *)weft_results_get_records(results, 0, &size) : (Seen){0};
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return weft_store_get_n_events(store);
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass pass = {{setup->analysis}, setup->out, {.n_needed_events = get_seen(setup->needed).n_events}};

    return g_memdup2(&pass, sizeof pass);
}

static void
pass_free(WeftPass *pass)
{
    g_free(pass);
}

static gboolean
feed_merged(WeftPass *pass, const WeftFedTrace *trace, guint chunk, guint first, guint end, GError **error)
{
    Seen *seen = &((Pass *)pass)->seen;

    for (guint i = first; i < end; i++, seen->n_events++) {
        gint64 time_ns = weft_column_get_signed(&weft_store_get_chunk(trace->store, chunk)->times, i) + trace->shift_ns;

        assert_true(time_ns > seen->last_ns || (time_ns == seen->last_ns && trace->number >= seen->last_trace));
        seen->last_ns = time_ns;
        seen->last_trace = trace->number;
    }
    if (!g_str_equal(pass->analysis->id, "fussy"))
        return TRUE;
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, "too much");
    return FALSE;
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error)
{
    return feed_merged(pass, trace, chunk, 0, weft_store_get_chunk(trace->store, chunk)->n_events, error);
}

static void
publish(WeftPass *pass)
{
    weft_results_writer_set_records(((Pass *)pass)->out, 0, (const guint8 *)&((Pass *)pass)->seen, sizeof(Seen));
}

static WeftAnalysis
make_analysis(const char *id, WeftAnalysisScope scope, const WeftAnalysis *needs)
{
    static const WeftSchema no_types = {0};

    return (WeftAnalysis){.id = id,
                          .scope = scope,
                          .needs = needs,
                          .schema = &no_types,
                          .missing = "events",
                          .rate = rate,
                          .pass_new = pass_new,
                          .pass_free = pass_free,
                          .feed = feed,
                          .feed_merged = feed_merged,
                          .publish = publish,
                          .finish = publish};
}

/* A kernel trace, a shorter user-space trace of the same boot whose clock is off, and another host's trace. */
static WeftScratch *
write_traces(void)
{
    WeftScratch *scratch = weft_scratch_new_with_cache();

    write_ticks(scratch, "t/a/kernel", (WeftTickTrace){"a", BOOT_A, TRUE, 0, 1000, 3, N_TICKS});
    write_ticks(scratch, "t/a/ust", (WeftTickTrace){"a", BOOT_A, FALSE, 77, 1000, 2, N_TICKS / 2});
    write_ticks(scratch, "t/b/kernel", (WeftTickTrace){"b", BOOT_B, TRUE, 0, 5000, 1000, 100});
    return scratch;
}

static WeftExperiment *
load_traces(const WeftScratch *scratch, const WeftAnalysis *analysis)
{
    g_autofree char *path = g_build_filename(scratch, "t", NULL);

    return load(path, analysis);
}

WEFT_TEST(an_analysis_of_the_experiment_gets_every_event_in_order)
{
    g_autoptr(WeftScratch) scratch = write_traces();
    WeftAnalysis analysis = make_analysis("all", WEFT_PER_EXPERIMENT, NULL);
    g_autoptr(WeftExperiment) experiment = load_traces(scratch, &analysis);
    Seen seen = get_seen(weft_experiment_get_results(experiment, &analysis, 0));

    assert_int_equal(seen.n_events, N_TICKS + N_TICKS / 2 + 100);
    assert_int_equal(seen.last_ns, weft_experiment_get_range(experiment).end_ns - 1);
}

WEFT_TEST(an_analysis_of_a_trace_runs_on_the_experiments_clock_after_what_it_needs)
{
    g_autoptr(WeftScratch) scratch = write_traces();
    WeftAnalysis first = make_analysis("first", WEFT_PER_HOST, NULL);
    WeftAnalysis second = make_analysis("second", WEFT_PER_TRACE, &first);
    g_autoptr(WeftExperiment) experiment = load_traces(scratch, &second);

    assert_int_equal(weft_analysis_count_results(&second, experiment), 3);
    assert_int_not_equal(get_trace_named(experiment, "ust")->shift_ns, 0);
    for (guint i = 0; i < 3; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        Seen seen = get_seen(weft_experiment_get_results(experiment, &second, i));

        assert_int_equal(seen.n_events, weft_store_get_n_events(trace->store));
        assert_int_equal(seen.last_ns, weft_trace_get_range(trace).end_ns - 1);
        assert_int_equal(seen.n_needed_events, *trace->name == 'b' ? 100 : N_TICKS);
    }
}

WEFT_TEST(an_analysis_that_gives_up_says_why_and_spoils_nothing_else)
{
    g_autoptr(WeftScratch) scratch = write_traces();
    g_autoptr(GError) error = NULL;
    WeftAnalysis analysis = make_analysis("fussy", WEFT_PER_TRACE, NULL);
    g_autoptr(WeftExperiment) experiment = load_traces(scratch, &analysis);

    assert_int_equal(weft_experiment_get_n_traces(experiment), 3);
    assert_in_range(get_seen(weft_experiment_get_results(experiment, &analysis, 0)).n_events, 1, N_TICKS - 1);
    assert_false(weft_analysis_check(&analysis, experiment, &error));
    assert_string_equal(error->message, "too much");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_analysis_of_the_experiment_gets_every_event_in_order),
        cmocka_unit_test(an_analysis_of_a_trace_runs_on_the_experiments_clock_after_what_it_needs),
        cmocka_unit_test(an_analysis_that_gives_up_says_why_and_spoils_nothing_else),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
