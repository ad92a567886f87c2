#include "errors.h"
#include "loading.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONG_TRACE (30L * WEFT_CHUNK_MAX_EVENTS)

/* Catching the import in the act is a race, which a test may lose a few times. */
#define MAX_TRIES 25

/* An analysis that notes what it was fed. It rates a kernel trace by its number of events. */
typedef struct {
    guint64 n_events;
    guint64 n_traces;
    gint64 first_ns;
    gint64 last_ns;
} Tally;

typedef struct {
    WeftPass pass;
    WeftResultsWriter *out;
    Tally tally;
} TallyPass;

static guint n_passes;
static guint n_wrong_guesses;
static GArray *fed_chunks; /* of their indices, if set */

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return g_str_equal(weft_store_get_environment(store, "domain"), "kernel") ? weft_store_get_n_events(store) : 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    n_passes++;
    return g_memdup2(&(TallyPass){{setup->analysis}, setup->out}, sizeof(TallyPass));
}

static void
pass_free(WeftPass *pass)
{
    g_free(pass);
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    Tally *tally = &((TallyPass *)pass)->tally;

    if (tally->n_traces++ == 0)
        tally->first_ns = weft_store_get_range(trace->store).start_ns;
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, G_GNUC_UNUSED GError **error)
{
    Tally *tally = &((TallyPass *)pass)->tally;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);

    assert_true(weft_column_get_signed(&chunk->times, 0) >= tally->last_ns);
    if (fed_chunks != NULL)
        g_array_append_val(fed_chunks, index);
    tally->n_events += chunk->n_events;
    tally->last_ns = weft_column_get_signed(&chunk->times, chunk->n_events - 1);
    return TRUE;
}

static gboolean
end_trace(G_GNUC_UNUSED WeftPass *pass, G_GNUC_UNUSED const WeftFedTrace *trace)
{
    if (n_wrong_guesses == 0)
        return TRUE;
    n_wrong_guesses--;
    return FALSE;
}

static void
publish(WeftPass *pass)
{
    TallyPass *self = (TallyPass *)pass;

    weft_results_writer_set_records(self->out, 0, (const guint8 *)&self->tally, sizeof self->tally);
}

static const WeftAnalysis tally_analysis = {
    .id = "tally",
    .schema = &(const WeftSchema){0},
    .parameters = &(const WeftParameter){"mood", "", (const char *const[]){"calm", "brisk", NULL}},
    .n_parameters = 1,
    .missing = "needs a kernel trace",
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = begin_trace,
    .feed = feed,
    .end_trace = end_trace,
    .publish = publish,
    .finish = publish,
};

static Tally
get_tally(const WeftExperiment *experiment)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &tally_analysis, 0);
    gsize size;

    return results != NULL ? *(const Tally *)weft_results_get_records(results, 0, &size) : (Tally){0};
}

static void
write_kernel(const char *parent, const char *name, guint64 start_ns, guint n_ticks)
{
    write_ticks(parent, name, (WeftTickTrace){"box", BOOT_A, TRUE, 0, start_ns, 1, n_ticks});
}

/* Loads @path with mood=@mood, and returns how many passes that took. */
static guint
count_passes(const char *path, const char *mood, GError **error)
{
    g_autoptr(GHashTable) settings = g_hash_table_new(g_str_hash, g_str_equal);
    WeftLoadRequest request = {(const char *[]){path, NULL}, (const WeftAnalysis *[]){&tally_analysis, NULL}, settings};
    guint n_before = n_passes;

    if (mood != NULL)
        g_hash_table_insert(settings, (char *)"mood", (char *)mood);

    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, NULL, error);

    return n_passes - n_before;
}

WEFT_TEST(an_analysis_runs_again_only_for_other_arguments_or_events)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(GError) error = NULL;

    write_kernel(scratch, "kernel", 0, 100);
    assert_int_equal(count_passes(scratch, NULL, NULL), 1);
    assert_int_equal(count_passes(scratch, "calm", NULL), 0);
    assert_int_equal(count_passes(scratch, "brisk", NULL), 1);
    write_ticks(scratch, "app", (WeftTickTrace){"box", BOOT_A, .n_ticks = 5});
    assert_int_equal(count_passes(scratch, NULL, NULL), 0);
    write_kernel(scratch, "kernel", 0, 101);
    assert_int_equal(count_passes(scratch, NULL, NULL), 1);
    assert_int_equal(count_passes(scratch, "grim", &error), 0);
    g_assert_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE);
    assert_non_null(strstr(error->message, "calm, brisk"));
}

WEFT_TEST(analyses_wanted_together_go_through_the_store_in_step)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    WeftAnalysis other = tally_analysis;
    WeftLoadRequest request = {(const char *[]){scratch, NULL},
                               (const WeftAnalysis *[]){&tally_analysis, &other, NULL}};

    other.id = "other";
    write_kernel(scratch, "kernel", 0, 7 * WEFT_CHUNK_MAX_EVENTS);
    fed_chunks = order;

    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, NULL, NULL);

    fed_chunks = NULL;
    assert_int_equal(order->len, 2 * weft_store_get_n_chunks(weft_experiment_get_trace(experiment, 0)->store));
    for (guint i = 0; i < order->len; i++)
        assert_int_equal(g_array_index(order, guint, i), i / 2);
    assert_non_null(weft_experiment_get_results(experiment, &other, 0));
}

WEFT_TEST(a_wrong_guess_costs_one_more_pass)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    write_kernel(scratch, "kernel", 0, 100);
    n_wrong_guesses = 1;
    assert_int_equal(count_passes(scratch, NULL, NULL), 2);

    g_autoptr(WeftExperiment) experiment = load(scratch, &tally_analysis);

    assert_int_equal(get_tally(experiment).n_events, 100);
}

WEFT_TEST(disjoint_traces_make_one_pass_and_overlapping_ones_are_not_summed)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    write_kernel(scratch, "a-late", 1000, 100);
    write_kernel(scratch, "b-poor", 150, 60);
    write_kernel(scratch, "c-early", 100, 70);

    g_autoptr(WeftExperiment) experiment = load(scratch, &tally_analysis);

    assert_memory_equal(&(Tally[]){get_tally(experiment)}, (&(Tally){170, 2, 100, 1099}), sizeof(Tally));
    assert_int_equal(count_warnings(experiment, "b-poor overlaps"), 1);
}

WEFT_TEST(an_analysis_with_nothing_to_read_says_what_is_missing)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(GError) error = NULL;

    write_ticks(scratch, "app", (WeftTickTrace){.n_ticks = 5});

    g_autoptr(WeftExperiment) experiment = load(scratch, &tally_analysis);

    assert_null(weft_experiment_get_results(experiment, &tally_analysis, 0));
    assert_false(weft_analysis_check(&tally_analysis, experiment, &error));
    g_assert_error(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE);
    assert_string_equal(error->message, tally_analysis.missing);
}

typedef struct {
    enum {
        KILL_AT_EVENTS,
        CANCEL_AT_RESULTS
    } plan;
    GCancellable *cancellable;
    WeftExperiment *preview; /* the one that was acted on */
    WeftProgress progress;
} Watch;

static void
kill_own_child(void)
{
    g_autofree char *children = NULL;

    assert_true(g_file_get_contents("/proc/thread-self/children", &children, NULL, NULL));

    pid_t child = (pid_t)g_ascii_strtoll(children, NULL, 10);

    if (child > 0)
        kill(child, SIGKILL);
}

static void
on_progress(const WeftProgress *progress, WeftExperiment *preview, gpointer user_data)
{
    Watch *watch = user_data;

    if (preview == NULL || watch->preview != NULL ||
        (watch->plan == CANCEL_AT_RESULTS && get_tally(preview).n_events == 0))
        return;
    watch->preview = weft_experiment_ref(preview);
    watch->progress = *progress;
    if (watch->plan == KILL_AT_EVENTS)
        kill_own_child();
    else
        g_cancellable_cancel(watch->cancellable);
}

static WeftExperiment *
load_watched(const char *path, Watch *watch, GError **error)
{
    WeftLoadRequest request = {(const char *[]){path, NULL}, (const WeftAnalysis *[]){&tally_analysis, NULL},
                               .on_progress = on_progress, .user_data = watch, .wants_previews = TRUE};

    weft_scratch_remove(g_getenv("WEFT_CACHE_DIR"));
    return weft_experiment_load(&request, watch->cancellable, error);
}

WEFT_TEST(results_show_during_the_import_and_outlive_cancelling_it)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    write_kernel(scratch, "kernel", 0, LONG_TRACE);
    for (int i = 0; i < MAX_TRIES; i++) {
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        g_autoptr(GError) error = NULL;
        Watch watch = {CANCEL_AT_RESULTS, cancellable};

        assert_null(load_watched(scratch, &watch, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);

        g_autoptr(WeftExperiment) preview = watch.preview;

        assert_int_equal(watch.progress.ready_ns, get_tally(preview).n_events);
        assert_true(watch.progress.fraction > 0 && watch.progress.fraction < 1);
        assert_true(watch.progress.expected.end_ns >= LONG_TRACE - 1);
        if (weft_experiment_get_n_events(preview) < LONG_TRACE)
            return;
    }
    fail_msg("no results came before the import had ended");
}

WEFT_TEST(a_killed_import_keeps_what_it_read_and_the_other_traces_still_come)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    if (access("/proc/thread-self/children", R_OK) != 0)
        skip();
    write_kernel(scratch, "kernel", 0, LONG_TRACE);
    write_ticks(scratch, "app", (WeftTickTrace){"box", BOOT_A, .n_ticks = 5});
    for (int i = 0; i < MAX_TRIES; i++) {
        Watch watch = {KILL_AT_EVENTS};
        g_autoptr(WeftExperiment) cut = load_watched(scratch, &watch, NULL);
        g_autoptr(WeftExperiment) preview = watch.preview;
        guint64 n_kept = weft_store_get_n_events(get_trace_named(cut, "kernel")->store);

        if (n_kept == LONG_TRACE)
            continue;

        g_autoptr(WeftExperiment) whole = load(scratch, &tally_analysis);

        assert_true(n_kept >= weft_experiment_get_n_events(preview));
        assert_int_equal(get_tally(cut).n_events, n_kept);
        assert_int_equal(weft_experiment_get_n_events(cut), n_kept + 5);
        assert_int_equal(count_warnings(cut, "kernel: the import was ended by signal 9"), 1);
        assert_int_equal(get_tally(whole).n_events, LONG_TRACE);
        assert_int_equal(count_warnings(whole, ""), 0);
        return;
    }
    fail_msg("the import had always ended before it was killed");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_analysis_runs_again_only_for_other_arguments_or_events),
        cmocka_unit_test(analyses_wanted_together_go_through_the_store_in_step),
        cmocka_unit_test(a_wrong_guess_costs_one_more_pass),
        cmocka_unit_test(disjoint_traces_make_one_pass_and_overlapping_ones_are_not_summed),
        cmocka_unit_test(an_analysis_with_nothing_to_read_says_what_is_missing),
        cmocka_unit_test(results_show_during_the_import_and_outlive_cancelling_it),
        cmocka_unit_test(a_killed_import_keeps_what_it_read_and_the_other_traces_still_come),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
