#include "call-windows.h"

#include "acts.h"
#include "calls.h"
#include "kernel/thread-choice.h"
#include "segments/field-walk.h"

static const WeftAnalysis *const analyses[] = {&weft_kernel_call_analysis, &weft_logged_call_analysis};

/* A thread's unbroken calls. */
typedef struct {
    WeftCallWindow window;
    guint32 program;
    gboolean is_wanted;
    WeftGram gram;
    guint length; /* of that, so far */
} Run;

typedef struct {
    const WeftCallQuestion *question;
    WeftCallWindowFunc func;
    gpointer user_data;
    gboolean is_stopped;
    guint host;
    const WeftStrings *strings;
    guint16 *symbols; /* by string; 0 until it is needed */
    GHashTable *runs; /* by tid */
    Run *last;
} Visit;

WeftGram
weft_gram_push(WeftGram self, guint16 symbol, guint n)
{
    WeftGram gram = {self.high << 16 | self.low >> 48, self.low << 16 | symbol};

    if (n <= 4)
        return (WeftGram){0, gram.low & G_MAXUINT64 >> (64 - 16 * n)};
    return (WeftGram){gram.high & G_MAXUINT64 >> (128 - 16 * n), gram.low};
}

guint16
weft_symbols_intern(WeftStringPool *symbols, const char *name)
{
    return (guint16)MIN(weft_string_pool_add(symbols, name, strlen(name)), G_MAXUINT16);
}

char *
weft_gram_dup_text(WeftGram self, const WeftStringPool *symbols)
{
    GString *text = g_string_new(NULL);

    for (; self.low != 0; self = weft_gram_get_prefix(self)) {
        if (text->len > 0)
            g_string_prepend_c(text, ' ');
        g_string_prepend(text, weft_string_pool_get(symbols, (guint16)self.low));
    }
    return g_string_free(text, FALSE);
}

static void
run_free(gpointer data)
{
    Run *run = data;

    g_free(run->window.program);
    g_array_unref(run->window.grams);
    g_array_unref(run->window.acts);
    g_free(run);
}

static void
hand_over(Visit *self, WeftCallWindow *window)
{
    if (window->n_calls + window->acts->len == 0 || self->is_stopped)
        return;
    self->is_stopped = !self->func(window, self->user_data);
    window->n_earlier_grams = MIN(window->grams->len, WEFT_WINDOW_GRAMS / 2);
    g_array_remove_range(window->grams, 0, window->grams->len - window->n_earlier_grams);
    g_array_set_size(window->acts, 0);
    window->n_calls = 0;
}

static Run *
begin_run(Visit *self, gint32 tid, guint32 program)
{
    const WeftCallQuestion *question = self->question;
    const char *name = weft_strings_get(self->strings, program);
    GString *printable = g_string_new(NULL);
    Run *run = g_new(Run, 1);

    weft_text_append_as_word(printable, *name != '\0' ? name : "?");
    *run =
        (Run){{self->host, tid, g_string_free(printable, FALSE), .grams = g_array_new(FALSE, FALSE, sizeof(WeftGram)),
               .acts = g_array_new(FALSE, FALSE, sizeof(WeftTimedAct))},
              program,
              (question->tid == 0 || question->tid == tid) &&
                  (question->program == NULL || weft_thread_name_is(name, question->program))};
    g_hash_table_insert(self->runs, GINT_TO_POINTER(tid), run);
    return run;
}

static guint16
get_symbol(Visit *self, guint32 name)
{
    if (G_UNLIKELY(self->symbols[name] == 0)) {
        g_autoptr(GString) word = g_string_new(NULL);

        weft_text_append_as_word(word, weft_strings_get(self->strings, name));
        self->symbols[name] = weft_symbols_intern(self->question->symbols, g_strdelimit(word->str, " ", '_'));
    }
    return self->symbols[name];
}

static void
extend(Visit *self, Run *run, gint64 time_ns, guint32 name, guint32 act)
{
    WeftCallWindow *window = &run->window;
    WeftTimedAct timed = {time_ns, weft_strings_get(self->strings, act)};

    if (window->n_calls + window->acts->len == 0)
        window->range.start_ns = time_ns;
    window->range.end_ns = time_ns + 1;
    if (act != 0)
        g_array_append_val(window->acts, timed);
    if (name != 0) {
        window->n_calls++;
        run->gram = weft_gram_push(run->gram, get_symbol(self, name), self->question->n);
        run->length = MIN(run->length + 1, self->question->n);
        if (run->length == self->question->n)
            g_array_append_val(window->grams, run->gram);
    }
    if (window->grams->len == WEFT_WINDOW_GRAMS || window->acts->len == WEFT_WINDOW_GRAMS)
        hand_over(self, window);
}

static void
take_segment(Visit *self, const WeftFieldWalk *walk)
{
    gint32 tid = (gint32)weft_field_walk_get(walk, WEFT_CALL_FIELD_TID);
    guint32 program = (guint32)weft_field_walk_get(walk, WEFT_CALL_FIELD_PROGRAM);
    guint32 name = weft_field_walk_get_name(walk), act = (guint32)weft_field_walk_get(walk, WEFT_CALL_FIELD_ACT);
    gboolean is_end = name == 0 && act == 0;

    if (self->last == NULL || self->last->window.tid != tid)
        self->last = g_hash_table_lookup(self->runs, GINT_TO_POINTER(tid));
    if (self->last != NULL && (is_end || self->last->program != program)) {
        hand_over(self, &self->last->window);
        g_hash_table_remove(self->runs, GINT_TO_POINTER(tid));
        self->last = NULL;
    }
    if (is_end)
        return;
    if (self->last == NULL)
        self->last = begin_run(self, tid, program);
    if (self->last->is_wanted)
        extend(self, self->last, walk->iter.span.start_ns, name, act);
}

static void
visit_part(Visit *self, WeftResults *results)
{
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();
    g_autoptr(GHashTable) runs = g_hash_table_new_full(NULL, NULL, NULL, run_free);
    g_autofree guint16 *symbols = g_new0(guint16, weft_results_get_strings(results)->count + 1);
    GHashTableIter iter;
    gpointer run;

    set->n_fields = WEFT_N_CALL_FIELDS;
    weft_segment_set_add(set, results, "");
    self->strings = weft_results_get_strings(results);
    self->symbols = symbols;
    self->runs = runs;
    self->last = NULL;

    WeftFieldWalk walk = weft_field_walk_make(set, self->question->range, self->question->cancellable);

    while (!self->is_stopped && weft_field_walk_next(&walk))
        take_segment(self, &walk);
    for (g_hash_table_iter_init(&iter, runs); g_hash_table_iter_next(&iter, NULL, &run);)
        hand_over(self, &((Run *)run)->window);
}

gboolean
weft_call_windows_visit(const WeftCallQuestion *question, WeftCallWindowFunc func, gpointer user_data)
{
    const WeftExperiment *experiment = question->experiment;
    Visit visit = {question, func, user_data};

    for (gsize i = 0; i < G_N_ELEMENTS(analyses); i++) {
        for (guint part = 0; part < weft_analysis_count_parts(analyses[i], experiment); part++) {
            WeftResults *results = weft_experiment_get_results(experiment, analyses[i], part);

            visit.host = weft_analysis_get_part_host(analyses[i], experiment, part);
            if (results != NULL &&
                (question->host == NULL ||
                 g_str_equal(question->host, weft_experiment_get_host(experiment, visit.host)->name)))
                visit_part(&visit, results);
        }
    }
    return !visit.is_stopped;
}

guint64
weft_calls_count_unnamed(const WeftExperiment *experiment)
{
    guint64 count = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(analyses); i++) {
        for (guint part = 0; part < weft_analysis_count_parts(analyses[i], experiment); part++) {
            const WeftResults *results = weft_experiment_get_results(experiment, analyses[i], part);
            gsize size = 0;
            const guint8 *record =
                results != NULL ? weft_results_get_records(results, WEFT_RECORDS_UNNAMED_ACTS, &size) : NULL;

            count += size == sizeof count ? *(const guint64 *)record : 0;
        }
    }
    return count;
}
