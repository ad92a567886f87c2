#include "analysis-run.h"

#include "contribution.h"
#include "experiment-private.h"
#include "feeder.h"
#include "settings.h"

#include <glib/gi18n.h>

/* Long enough to be worth starting a thread, and short enough not to hold up progress and cancelling. */
#define STRIDE_CHUNKS 16

typedef struct {
    const WeftContribution *contribution;
    const WeftAnalysisRun *run;
} Contributor;

/* A pass that is under way. */
typedef struct {
    WeftCacheDraft *draft;
    WeftBlockWriter *file;
    WeftResultsWriter *writer;
    WeftResults *needed;
    GArray *contributed; /* of WeftContributed */
    WeftPass *pass;
    WeftFeeder *feeder;
    GError *write_error; /* from a stride, for the next step to deal with */
} Attempt;

struct WeftAnalysisRun {
    const WeftAnalysis *analysis;
    GStrv arguments;
    const WeftAnalysisRun *needed;
    GArray *contributors;
    WeftCache *cache;

    WeftTraceChoice choice;
    WeftCacheKey key; /* of the results of that choice */
    Attempt attempt;
    gboolean is_rerun;
    gboolean is_finished;
    gboolean was_cached;
    WeftResults *results;
    GError *failure;
};

WeftAnalysisRun *
weft_analysis_run_new(const WeftRunSetup *setup)
{
    WeftAnalysisRun *self = g_new0(WeftAnalysisRun, 1);

    self->analysis = setup->analysis;
    self->arguments = weft_settings_dup_arguments(setup->settings, setup->analysis);
    self->needed = setup->needed;
    self->contributors = g_array_new(FALSE, FALSE, sizeof(Contributor));
    self->cache = setup->cache;
    weft_trace_choice_init(&self->choice, setup->analysis, setup->inputs, setup->neighbours);
    return self;
}

void
weft_analysis_run_add_contributor(WeftAnalysisRun *self, const WeftContribution *contribution,
                                  const WeftAnalysisRun *from)
{
    g_array_append_vals(self->contributors, &(Contributor){contribution, from}, 1);
    g_ptr_array_add(self->choice.readers, (gpointer)contribution->from);
}

static const Contributor *
get_contributor(const WeftAnalysisRun *self, guint index)
{
    return &g_array_index(self->contributors, Contributor, index);
}

static void
end_attempt(WeftAnalysisRun *self)
{
    g_clear_error(&self->attempt.write_error);
    g_clear_pointer(&self->attempt.feeder, weft_feeder_free);
    g_clear_pointer(&self->attempt.pass, self->analysis->pass_free);
    g_clear_pointer(&self->attempt.needed, weft_results_unref);
    g_clear_pointer(&self->attempt.contributed, g_array_unref);
    g_clear_pointer(&self->attempt.writer, weft_results_writer_free);
    g_clear_pointer(&self->attempt.file, weft_block_writer_free);
    g_clear_pointer(&self->attempt.draft, weft_cache_draft_free);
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
    weft_trace_choice_clear(&self->choice);
    g_clear_error(&self->failure);
    g_array_unref(self->contributors);
    g_strfreev(self->arguments);
    g_free(self);
}

static WeftCacheKey
make_key(const WeftAnalysisRun *self)
{
    WeftCacheKey key = {0};

    weft_cache_key_add_text(&key, self->analysis->id);
    weft_cache_key_add_number(&key, self->analysis->version);
    weft_cache_key_add_text(&key, self->analysis->fingerprint != NULL ? self->analysis->fingerprint : "");
    weft_cache_key_add_text(&key, self->needed != NULL ? self->needed->key.hex : "");
    for (guint i = 0; i < self->contributors->len; i++) {
        const Contributor *contributor = get_contributor(self, i);

        if (contributor->run->choice.chosen->len > 0) {
            weft_cache_key_add_text(&key, contributor->contribution->fingerprint);
            weft_cache_key_add_text(&key, contributor->run->key.hex);
        }
    }
    for (char **argument = self->arguments; *argument != NULL; argument++)
        weft_cache_key_add_text(&key, *argument);
    for (guint i = 0; i < self->choice.chosen->len; i++) {
        weft_cache_key_add_text(&key, weft_trace_choice_get(&self->choice, i)->input->key.hex);
        weft_cache_key_add_number(&key, (guint64)weft_trace_choice_get(&self->choice, i)->shift_ns);
    }
    return key;
}

gboolean
weft_analysis_run_plan(WeftAnalysisRun *self)
{
    weft_trace_choice_update(&self->choice);

    WeftCacheKey key = make_key(self);

    if (weft_cache_key_equal(&key, &self->key))
        return FALSE;

    g_autoptr(WeftBlockFile) file = self->choice.chosen->len > 0 ? weft_cache_find(self->cache, &key) : NULL;

    end_attempt(self);
    take_results(self, file != NULL ? weft_results_new(file, self->analysis->schema, NULL) : NULL);
    g_clear_error(&self->failure);
    self->key = key;
    self->is_rerun = FALSE;
    self->is_finished = self->was_cached = self->results != NULL;
    return TRUE;
}

/* Whether its results, or their absence, will stay. */
static gboolean
is_done(const WeftAnalysisRun *self)
{
    return self->is_finished || (self->choice.is_final && self->choice.chosen->len == 0);
}

gboolean
weft_analysis_run_is_ready(const WeftAnalysisRun *self)
{
    for (guint i = 0; i < self->contributors->len; i++) {
        if (!is_done(get_contributor(self, i)->run))
            return FALSE;
    }
    return !self->is_finished && self->choice.chosen->len > 0 && (self->needed == NULL || is_done(self->needed)) &&
           weft_feeder_is_ready(self->attempt.feeder, &self->choice);
}

static void
contributed_clear(gpointer data)
{
    weft_results_unref(((WeftContributed *)data)->results);
}

static GArray *
list_contributed(const WeftAnalysisRun *self)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(WeftContributed));

    g_array_set_clear_func(all, contributed_clear);
    for (guint i = 0; i < self->contributors->len; i++) {
        const Contributor *one = get_contributor(self, i);

        if (one->run->results != NULL)
            g_array_append_vals(all, &(WeftContributed){one->contribution, weft_results_ref(one->run->results)}, 1);
    }
    return all;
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
    if (self->needed != NULL && self->needed->results != NULL)
        attempt->needed = weft_results_ref(self->needed->results);
    attempt->contributed = list_contributed(self);
    attempt->pass = self->analysis->pass_new(&(WeftPassSetup){
        self->analysis, attempt->writer, (const char *const *)self->arguments, attempt->needed,
        (const WeftContributed *)attempt->contributed->data, attempt->contributed->len, attempt->draft->folder});
    attempt->feeder = weft_feeder_new(&self->choice, attempt->pass);
    return TRUE;
}

static gboolean
finish(WeftAnalysisRun *self, GError **error)
{
    self->analysis->finish(self->attempt.pass);

    WeftResults *results = weft_results_writer_finish(self->attempt.writer, error);
    gboolean is_whole = self->failure == NULL;

    if (results == NULL)
        return FALSE;
    for (guint i = 0; i < self->choice.chosen->len; i++)
        is_whole &= weft_trace_choice_get(&self->choice, i)->input->trouble == NULL;
    for (guint i = 0; i < self->choice.neighbours->len; i++)
        is_whole &= !((const WeftInput *)self->choice.neighbours->pdata[i])->is_partial;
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
    if (self->attempt.write_error != NULL) {
        g_propagate_error(error, g_steal_pointer(&self->attempt.write_error));
        return FALSE;
    }
    switch (self->failure != NULL ? WEFT_FEED_REFUSED : weft_feeder_step(self->attempt.feeder, &self->failure)) {
    case WEFT_FEED_MORE:
        return weft_results_writer_flush(self->attempt.writer, error);
    case WEFT_FEED_DONE:
    case WEFT_FEED_REFUSED:
        return finish(self, error);
    case WEFT_FEED_GUESSED_WRONG:
        /* A second pass sees all that there will ever be, so a third could do no better. */
        if (!self->is_rerun)
            end_attempt(self);
        self->is_rerun = TRUE;
        break;
    }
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

/* A replay shares nothing with another pass. */
gboolean
weft_analysis_run_can_stride(const WeftAnalysisRun *self)
{
    return self->analysis->replay != NULL && self->attempt.feeder != NULL && self->attempt.write_error == NULL &&
           self->failure == NULL && weft_feeder_count_waiting(self->attempt.feeder) > 0;
}

void
weft_analysis_run_stride(WeftAnalysisRun *self)
{
    for (guint i = 0; i < STRIDE_CHUNKS && weft_analysis_run_can_stride(self); i++) {
        if (weft_feeder_step(self->attempt.feeder, &self->failure) == WEFT_FEED_MORE)
            weft_results_writer_flush(self->attempt.writer, &self->attempt.write_error);
    }
}

void
weft_analysis_run_preview(WeftAnalysisRun *self)
{
    if (self->attempt.pass == NULL)
        return;
    if (self->analysis->publish != NULL)
        self->analysis->publish(self->attempt.pass);

    /* Whatever makes a preview fail will make the pass fail, and is reported then. */
    WeftResults *results = weft_results_writer_preview(self->attempt.writer, weft_analysis_run_get_reach(self), NULL);

    if (results != NULL)
        take_results(self, results);
}

static gboolean
has_own_results(const WeftAnalysisRun *self)
{
    return self->results != NULL && (self->attempt.pass != NULL || self->is_finished);
}

void
weft_analysis_run_adopt(WeftAnalysisRun *self, WeftAnalysisRun *leader)
{
    weft_analysis_run_preview(leader);
    if (!has_own_results(leader))
        return;
    take_results(self, weft_results_ref(leader->results));
    self->is_finished = TRUE;
}

void
weft_analysis_run_borrow(WeftAnalysisRun *self, WeftAnalysisRun *lender)
{
    if (has_own_results(self))
        return;
    take_results(self, lender->results != NULL ? weft_results_ref(lender->results) : NULL);
}

const WeftTraceChoice *
weft_analysis_run_get_choice(const WeftAnalysisRun *self)
{
    return &self->choice;
}

WeftResults *
weft_analysis_run_get_results(const WeftAnalysisRun *self)
{
    return self->results;
}

const char *
weft_analysis_run_get_failure(const WeftAnalysisRun *self)
{
    return self->failure != NULL ? self->failure->message : NULL;
}

gint64
weft_analysis_run_get_reach(const WeftAnalysisRun *self)
{
    return self->attempt.feeder != NULL ? weft_feeder_get_reach(self->attempt.feeder) : G_MAXINT64;
}

void
weft_analysis_run_add_progress(const WeftAnalysisRun *self, double *done, double *total)
{
    const WeftTraceChoice *choice = &self->choice;

    if (self->was_cached)
        return;

    /* Most of what is waited for is a host's kernel traces, so they are counted on before they are in. */
    for (guint i = 0; choice->chosen->len == 0 && !choice->is_final && i < choice->inputs->len; i++) {
        const WeftInput *input = choice->inputs->pdata[i];

        *total += input->is_kernel && self->analysis->scope == WEFT_PER_HOST ? (double)input->size : 0;
    }
    for (guint i = 0; i < choice->chosen->len; i++) {
        const WeftInput *input = weft_trace_choice_get(choice, i)->input;
        double imported = (double)input->size * (input->is_settled ? 1 : input->fraction);

        *total += (double)input->size;
        if (self->is_finished)
            *done += (double)input->size;
        else if (self->attempt.feeder != NULL)
            *done += imported * weft_feeder_get_fraction(self->attempt.feeder, i);
    }
}

void
weft_analysis_run_add_warnings(const WeftAnalysisRun *self, const char *prefix, WeftExperiment *experiment)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < self->choice.overlaps->len; i++)
        weft_experiment_take_warning(experiment, NULL, g_strdup(self->choice.overlaps->pdata[i]));
    if (self->is_finished && self->failure == NULL && self->analysis->add_warnings != NULL)
        self->analysis->add_warnings(self->analysis, self->results, own);
    for (guint i = 0; self->is_finished && i < self->contributors->len; i++) {
        const WeftAnalysisRun *from = get_contributor(self, i)->run;

        if (from->failure != NULL)
            g_ptr_array_add(own, g_strdup_printf(_("%s has only what %s found before it gave up: %s"),
                                                 self->analysis->id, from->analysis->id, from->failure->message));
    }
    for (guint i = 0; i < own->len; i++)
        weft_experiment_take_warning(experiment, self->analysis, g_strconcat(prefix, own->pdata[i], NULL));
}
