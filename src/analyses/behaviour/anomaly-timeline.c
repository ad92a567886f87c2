/* A row for each thread that made calls, the strangest first, with a state for each of its windows. */
#include "behaviour-outputs.h"
#include "history-writer.h"
#include "kernel/thread-choice.h"
#include "order.h"
#include "scratch-results.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

/* The detail of each is the number of its window, from 1. */
typedef enum {
    USUAL = WEFT_STATE_NONE + 1,
    REORDERED,
    FLAGGED,
    N_STATES
} State;

static const WeftState states[N_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [USUAL] = {"usual", N_("As in the baseline"), WEFT_LOOK_SLEEPING},
    [REORDERED] = {"new-ngrams", N_("New order of calls"), WEFT_LOOK_PREEMPTED},
    [FLAGGED] = {"new-resource", N_("New file, peer or program"), WEFT_LOOK_IRQ},
};
static const WeftAttributeType type = {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, states, N_STATES};
static const WeftSchema schema = {&type, 1};

typedef struct {
    guint64 key;
    WeftAttribute attribute;
    const WeftScoredWindow *worst; /* the first of equals */
    gint64 end_ns;
} Lane;

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment;
    WeftAnomalies *anomalies;
    WeftResults *results; /* NULL if they could not be written */
} Timeline;

static State
get_state(const WeftScoredWindow *window)
{
    return weft_scored_window_is_flagged(window)      ? FLAGGED
           : weft_scored_window_has_odd_grams(window) ? REORDERED
                                                      : USUAL;
}

/* Appends each thread's Lane to @lanes. */
static void
write_windows(const GArray *windows, WeftHistoryWriter *history, GPtrArray *lanes)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; i < windows->len; i++) {
        const WeftScoredWindow *window = &g_array_index(windows, WeftScoredWindow, i);
        guint64 key = weft_anomalies_make_row_key(window->host, window->tid);
        Lane *lane = g_hash_table_lookup(by_key, &key);

        if (lane == NULL) {
            lane = g_new(Lane, 1);
            *lane = (Lane){key, weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "calls", 0), window, G_MININT64};
            g_hash_table_add(by_key, lane);
            g_ptr_array_add(lanes, lane);
        }

        /* Coarse clocks give several windows one instant. */
        gint64 start_ns = MAX(window->range.start_ns, lane->end_ns);

        lane->end_ns = MAX(window->range.end_ns, start_ns + 1);
        weft_history_writer_set(history, lane->attribute, start_ns, weft_state_value(get_state(window), i + 1));
        weft_history_writer_set(history, lane->attribute, lane->end_ns, WEFT_STATE_NONE);

        /* A child's first calls are under its parent's name, and say little of it. */
        if (get_state(window) > get_state(lane->worst) || get_state(lane->worst) == USUAL)
            lane->worst = window;
    }
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];

        weft_history_writer_close(history, lane->attribute, lane->end_ns);
    }
}

static int
compare_lanes(gconstpointer one, gconstpointer other)
{
    const WeftScoredWindow *a = (*(Lane *const *)one)->worst, *b = (*(Lane *const *)other)->worst;

    if (get_state(a) != get_state(b))
        return (int)get_state(b) - (int)get_state(a);
    return WEFT_COMPARE(a->range.start_ns, b->range.start_ns);
}

/* From row keys to the WeftThreadNumber of a tid that only one thread has had, and else to WEFT_NOBODY. */
static GHashTable *
map_threads(const GArray *hosts)
{
    GHashTable *threads = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);

        for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
            guint64 key = weft_anomalies_make_row_key(kernel->host, kernel->threads[number].tid);

            g_hash_table_insert(threads, g_memdup2(&key, sizeof key),
                                GUINT_TO_POINTER(g_hash_table_contains(threads, &key) ? WEFT_NOBODY : number));
        }
    }
    return threads;
}

static void
add_rows(Timeline *self, GPtrArray *lanes)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(self->experiment);
    g_autoptr(GHashTable) threads = map_threads(hosts);

    g_ptr_array_sort(lanes, compare_lanes);
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];
        guint host = lane->worst->host;
        g_autofree char *note =
            weft_experiment_get_n_hosts(self->experiment) > 1
                ? g_strdup_printf("%d · %s", lane->worst->tid, weft_experiment_get_host(self->experiment, host)->name)
                : g_strdup_printf("%d", lane->worst->tid);

        weft_timeline_add_row(&self->base, (WeftRow){.key = lane->key,
                                                     .name = lane->worst->program->seen->program,
                                                     .note = note,
                                                     .parent = WEFT_NO_ROW,
                                                     .host = host,
                                                     .thread = weft_thread_id_make(
                                                         weft_kernel_results_find(hosts, host),
                                                         GPOINTER_TO_UINT(g_hash_table_lookup(threads, &lane->key))),
                                                     .history = weft_results_get_history(self->results),
                                                     .attribute = lane->attribute});
    }
}

/* NULL for an interval between windows. */
static const WeftScoredWindow *
find_window(const WeftTimeline *timeline, WeftInterval interval)
{
    guint64 number = weft_detail_of(interval.value);

    return number > 0 ? &g_array_index(((const Timeline *)timeline)->anomalies->windows, WeftScoredWindow, number - 1)
                      : NULL;
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftScoredWindow *window = find_window(timeline, interval);

    return (WeftCaption){window != NULL && weft_scored_window_is_flagged(window) ? window->evidence : "", 0,
                         row->thread};
}

static void
add_text_fact(GArray *facts, const char *title, const char *text)
{
    if (text != NULL && *text != '\0')
        weft_facts_add(facts, (WeftFact){title, weft_text_dup_printable(text)});
}

static void
add_facts(const WeftTimeline *timeline, G_GNUC_UNUSED const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftScoredWindow *window = find_window(timeline, interval);

    if (window == NULL)
        return;

    g_autofree char *gram =
        weft_gram_dup_text(window->new_gram, ((const Timeline *)timeline)->anomalies->baseline->symbols);

    add_text_fact(facts, _("Program"), window->program->seen->program);
    if (!g_str_equal(window->program->seen->program, window->program->known->program))
        add_text_fact(facts, _("Compared With"), window->program->known->program);
    add_text_fact(facts, _("Evidence"), window->evidence);
    weft_facts_add(facts, (WeftFact){_("Resource Score"), g_strdup_printf("%.2f", window->resource_score)});
    if (!isnan(window->novelty))
        weft_facts_add(facts, (WeftFact){_("N-gram Score"), g_strdup_printf("%.2f", window->novelty)});
    add_text_fact(facts, _("First New N-gram"), gram);
    add_text_fact(facts, _("Acts"), window->acts);
    weft_facts_add(facts, (WeftFact){_("Calls"), weft_format_count(window->n_calls)});
}

static void
clear(WeftTimeline *timeline)
{
    Timeline *self = (Timeline *)timeline;

    g_clear_pointer(&self->results, weft_results_unref);
    weft_anomalies_free(self->anomalies);
    weft_experiment_unref(self->experiment);
}

WeftTimeline *
weft_anomalies_build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {clear, add_facts, get_caption};
    static const WeftAttributeType *const legend[] = {&type, NULL};
    Timeline *self = (Timeline *)weft_timeline_new(&class, sizeof *self);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("Anomalies"), &schema, &error);
    g_autoptr(GPtrArray) lanes = g_ptr_array_new_with_free_func(g_free);

    self->experiment = weft_experiment_ref(experiment);
    self->anomalies = weft_output_score(output, experiment, weft_experiment_get_range(experiment));
    self->base.legend = legend;
    if (scratch != NULL) {
        write_windows(self->anomalies->windows, weft_results_writer_get_history(scratch->out), lanes);
        self->results = weft_results_writer_finish(scratch->out, &error);
    }
    if (self->results != NULL)
        add_rows(self, lanes);
    else
        g_warning("%s", error->message);
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}
