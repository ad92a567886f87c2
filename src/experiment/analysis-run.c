#include "analysis-run.h"

#include "settings.h"

#include <glib/gi18n.h>

/* How far a pass stays behind the import, so that looking ahead rarely comes to a guess. */
#define LAG_CHUNKS 4

typedef struct {
    const WeftInput *input;
    guint64 rating;
} Choice;

/* A pass that is under way. */
typedef struct {
    WeftDraft *draft;
    WeftBlockWriter *file;
    WeftResultsWriter *writer;
    WeftPass *pass;
    guint choice;
    guint chunk; /* the next to feed */
    gint64 reach_ns;
} Attempt;

struct WeftAnalysisRun {
    const WeftAnalysis *analysis;
    GStrv arguments;
    GPtrArray *inputs;
    WeftCache *cache;

    GArray *choices;     /* of Choice: what the pass reads, in time order */
    GPtrArray *overlaps; /* a sentence for each input that was passed over */
    WeftCacheKey key;    /* of the results of @choices */
    Attempt attempt;
    gboolean is_rerun;
    gboolean is_finished;
    gboolean was_cached;
    WeftResults *results;
};

WeftAnalysisRun *
weft_analysis_run_new(const WeftAnalysis *analysis, GHashTable *settings, GPtrArray *inputs, WeftCache *cache)
{
    WeftAnalysisRun *self = g_new0(WeftAnalysisRun, 1);

    self->analysis = analysis;
    self->arguments = weft_settings_dup_arguments(settings, analysis);
    self->inputs = g_ptr_array_ref(inputs);
    self->cache = cache;
    self->choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    self->overlaps = g_ptr_array_new_with_free_func(g_free);
    return self;
}

static void
end_attempt(WeftAnalysisRun *self)
{
    g_clear_pointer(&self->attempt.pass, self->analysis->pass_free);
    g_clear_pointer(&self->attempt.writer, weft_results_writer_free);
    g_clear_pointer(&self->attempt.file, weft_block_writer_free);
    g_clear_pointer(&self->attempt.draft, weft_draft_free);
    self->attempt = (Attempt){0};
}

static void
take_results(WeftAnalysisRun *self, WeftResults *results)
{
    g_clear_pointer(&self->results, weft_results_unref);
    self->results = results;
}

void
weft_analysis_run_free(WeftAnalysisRun *self)
{
    end_attempt(self);
    take_results(self, NULL);
    g_ptr_array_unref(self->overlaps);
    g_array_unref(self->choices);
    g_ptr_array_unref(self->inputs);
    g_strfreev(self->arguments);
    g_free(self);
}

static const WeftInput *
get_chosen(const WeftAnalysisRun *self, guint index)
{
    return g_array_index(self->choices, Choice, index).input;
}

static void
add_if_of_use(const WeftAnalysisRun *self, const WeftInput *input, GArray *choices)
{
    gboolean has_events = input->store != NULL && weft_store_get_n_chunks(input->store) > 0;
    Choice choice = {input, has_events ? self->analysis->rate(input->store) : 0};

    if (choice.rating > 0)
        g_array_append_val(choices, choice);
}

static int
compare_best_first(gconstpointer a, gconstpointer b)
{
    guint64 a_rating = ((const Choice *)a)->rating;
    guint64 b_rating = ((const Choice *)b)->rating;

    return (a_rating < b_rating) - (a_rating > b_rating);
}

static int
compare_earliest_first(gconstpointer a, gconstpointer b)
{
    gint64 a_ns = weft_store_get_range(((const Choice *)a)->input->store).start_ns;
    gint64 b_ns = weft_store_get_range(((const Choice *)b)->input->store).start_ns;

    return (a_ns > b_ns) - (a_ns < b_ns);
}

static const WeftInput *
find_overlapping_choice(const WeftAnalysisRun *self, const WeftInput *input)
{
    for (guint i = 0; i < self->choices->len; i++) {
        if (weft_range_overlaps(weft_store_get_range(get_chosen(self, i)->store), weft_store_get_range(input->store)))
            return get_chosen(self, i);
    }
    return NULL;
}

static void
choose_among_all(WeftAnalysisRun *self)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Choice));

    g_array_set_size(self->choices, 0);
    g_ptr_array_set_size(self->overlaps, 0);
    for (guint i = 0; i < self->inputs->len; i++)
        add_if_of_use(self, self->inputs->pdata[i], candidates);
    g_array_sort(candidates, compare_best_first);
    for (guint i = 0; i < candidates->len; i++) {
        Choice candidate = g_array_index(candidates, Choice, i);
        const WeftInput *better = find_overlapping_choice(self, candidate.input);

        if (better == NULL)
            g_array_append_val(self->choices, candidate);
        else
            g_ptr_array_add(self->overlaps,
                            g_strdup_printf(_("%s overlaps %s on the same host; the %s analysis reads only the latter, "
                                              "which tells it at least as much"),
                                            candidate.input->path, better->path, self->analysis->id));
    }
    g_array_sort(self->choices, compare_earliest_first);
}

/* Before all of a host's traces are in, its only kernel trace is very likely what will be chosen. */
static void
choose(WeftAnalysisRun *self)
{
    const WeftInput *kernel = NULL;
    guint n_kernels = 0;
    gboolean is_settled = TRUE;

    for (guint i = 0; i < self->inputs->len; i++) {
        const WeftInput *input = self->inputs->pdata[i];

        is_settled &= input->is_settled;
        if (input->is_kernel) {
            kernel = input;
            n_kernels++;
        }
    }
    if (is_settled)
        choose_among_all(self);
    else if (n_kernels == 1 && self->choices->len == 0)
        add_if_of_use(self, kernel, self->choices);
}

static WeftCacheKey
make_key(const WeftAnalysisRun *self)
{
    WeftCacheKey key = {0};

    weft_cache_key_add_text(&key, self->analysis->id);
    weft_cache_key_add_number(&key, self->analysis->version);
    for (char **argument = self->arguments; *argument != NULL; argument++)
        weft_cache_key_add_text(&key, *argument);
    for (guint i = 0; i < self->choices->len; i++)
        weft_cache_key_add_text(&key, get_chosen(self, i)->key.hex);
    return key;
}

void
weft_analysis_run_plan(WeftAnalysisRun *self)
{
    choose(self);

    WeftCacheKey key = make_key(self);

    if (weft_cache_key_equal(&key, &self->key))
        return;

    g_autoptr(WeftBlockFile) file = self->choices->len > 0 ? weft_cache_find(self->cache, &key) : NULL;

    end_attempt(self);
    take_results(self, file != NULL ? weft_results_new(file, self->analysis->schema, NULL) : NULL);
    self->key = key;
    self->is_rerun = FALSE;
    self->is_finished = self->was_cached = self->results != NULL;
}

gboolean
weft_analysis_run_is_ready(const WeftAnalysisRun *self)
{
    if (self->is_finished || self->choices->len == 0)
        return FALSE;

    const WeftInput *input = get_chosen(self, self->attempt.choice);

    return input->is_settled || self->attempt.chunk + LAG_CHUNKS < weft_store_get_n_chunks(input->store);
}

static gboolean
begin_attempt(WeftAnalysisRun *self, GError **error)
{
    Attempt *attempt = &self->attempt;

    attempt->draft = weft_cache_new_draft(self->cache, error);
    if (attempt->draft == NULL)
        return FALSE;
    attempt->file = weft_block_writer_new(attempt->draft->fd, attempt->draft->folder);
    attempt->writer = weft_results_writer_new(attempt->file, self->analysis->schema);
    attempt->pass = self->analysis->pass_new(attempt->writer, (const char *const *)self->arguments);
    return TRUE;
}

static gboolean
finish(WeftAnalysisRun *self, GError **error)
{
    self->analysis->finish(self->attempt.pass);

    WeftResults *results = weft_results_writer_finish(self->attempt.writer, error);
    gboolean is_whole = TRUE;

    if (results == NULL)
        return FALSE;
    for (guint i = 0; i < self->choices->len; i++)
        is_whole &= get_chosen(self, i)->trouble == NULL;
    if (is_whole)
        weft_cache_keep(self->cache, self->attempt.draft, &self->key);
    take_results(self, results);
    end_attempt(self);
    self->is_finished = TRUE;
    return TRUE;
}

static gboolean
advance(WeftAnalysisRun *self, GError **error)
{
    Attempt *attempt = &self->attempt;
    const WeftStore *store = get_chosen(self, attempt->choice)->store;

    if (attempt->chunk < weft_store_get_n_chunks(store)) {
        const WeftChunk *chunk = weft_store_get_chunk(store, attempt->chunk);

        if (attempt->chunk == 0)
            self->analysis->begin_trace(attempt->pass, store);
        self->analysis->feed(attempt->pass, store, attempt->chunk++);
        attempt->reach_ns = weft_column_get_signed(&chunk->times, chunk->n_events - 1) + 1;
        return weft_results_writer_flush(attempt->writer, error);
    }

    /* A second pass sees all that there will ever be, so a third could do no better. */
    if (!self->analysis->end_trace(attempt->pass, store) && !self->is_rerun) {
        self->is_rerun = TRUE;
        end_attempt(self);
        return TRUE;
    }
    if (attempt->choice + 1 == self->choices->len)
        return finish(self, error);
    attempt->choice++;
    attempt->chunk = 0;
    return TRUE;
}

gboolean
weft_analysis_run_step(WeftAnalysisRun *self, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (self->attempt.pass == NULL && !begin_attempt(self, error))
        return FALSE;
    if (advance(self, &cause))
        return TRUE;
    if (!weft_block_writer_has_failed(self->attempt.file)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }

    gboolean has_room = weft_cache_fall_back(self->cache, self->attempt.draft, cause, error);

    end_attempt(self);
    return has_room;
}

void
weft_analysis_run_preview(WeftAnalysisRun *self)
{
    if (self->attempt.pass == NULL)
        return;
    self->analysis->publish(self->attempt.pass);

    /* Whatever makes a preview fail will make the pass fail, and is reported then. */
    WeftResults *results = weft_results_writer_preview(self->attempt.writer, self->attempt.reach_ns, NULL);

    if (results != NULL)
        take_results(self, results);
}

const WeftAnalysis *
weft_analysis_run_get_analysis(const WeftAnalysisRun *self)
{
    return self->analysis;
}

WeftResults *
weft_analysis_run_get_results(const WeftAnalysisRun *self)
{
    return self->results;
}

gint64
weft_analysis_run_get_reach(const WeftAnalysisRun *self)
{
    return self->attempt.pass != NULL ? self->attempt.reach_ns : G_MAXINT64;
}

void
weft_analysis_run_add_progress(const WeftAnalysisRun *self, double *done, double *total)
{
    if (self->was_cached)
        return;
    for (guint i = 0; self->choices->len == 0 && i < self->inputs->len; i++) {
        const WeftInput *input = self->inputs->pdata[i];

        *total += input->is_kernel ? (double)input->size : 0;
    }
    for (guint i = 0; i < self->choices->len; i++) {
        const WeftInput *input = get_chosen(self, i);
        double imported = (double)input->size * (input->is_settled ? 1 : input->fraction);

        *total += (double)input->size;
        if (self->is_finished || i < self->attempt.choice)
            *done += (double)input->size;
        else if (i == self->attempt.choice)
            *done += imported * self->attempt.chunk / weft_store_get_n_chunks(input->store);
    }
}

void
weft_analysis_run_add_warnings(const WeftAnalysisRun *self, const char *prefix, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < self->overlaps->len; i++)
        g_ptr_array_add(warnings, g_strdup(self->overlaps->pdata[i]));
    if (self->is_finished && self->analysis->add_warnings != NULL)
        self->analysis->add_warnings(self->results, own);
    for (guint i = 0; i < own->len; i++)
        g_ptr_array_add(warnings, g_strconcat(prefix, own->pdata[i], NULL));
}
