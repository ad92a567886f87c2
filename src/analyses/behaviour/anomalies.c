#include "anomalies.h"

#include <math.h>

#define MAX_LISTED_ACTS 3

typedef struct {
    WeftAnomalies *anomalies;
    GHashTable *programs; /* by name */
    GPtrArray *strange;   /* of WeftNewAct, in the present window */
    GPtrArray *listed;    /* of texts */
} Scoring;

static double
measure_likeness(const WeftProgramProfile *seen, const WeftProgramProfile *known)
{
    guint n_shared = 0, n_both = g_hash_table_size(seen->acts) + g_hash_table_size(known->acts);
    WeftGram most;
    double distance = weft_profile_measure_distance(seen, known, &most);
    GHashTableIter iter;
    gpointer act;

    for (g_hash_table_iter_init(&iter, seen->acts); g_hash_table_iter_next(&iter, &act, NULL);)
        n_shared += g_hash_table_contains(known->acts, act) ? 1 : 0;
    return (n_shared > 0 ? (double)n_shared / (n_both - n_shared) : 0) + (isnan(distance) ? 0 : (1 - distance) / 2);
}

/* A program under a new name is held to one program's habits. Those of all together would excuse too much. */
static const WeftProgramProfile *
find_known(WeftProfiles *baseline, const GPtrArray *candidates, const WeftProgramProfile *seen)
{
    const WeftProgramProfile *known = g_hash_table_lookup(baseline->programs, seen->program);
    double best = 0;

    if (known != NULL)
        return known;
    for (guint i = 0; i < candidates->len; i++) {
        double likeness = measure_likeness(seen, candidates->pdata[i]);

        known = likeness > best ? candidates->pdata[i] : known;
        best = MAX(best, likeness);
    }
    return known != NULL ? known : weft_profiles_ensure(baseline, "");
}

static WeftScoredProgram *
program_new(const WeftProfiles *baseline, const WeftProgramProfile *seen, const WeftProgramProfile *known)
{
    WeftScoredProgram self = {seen, known, .habits = weft_habits_new(baseline, known),
                              .evidence = g_hash_table_new(g_str_hash, g_str_equal),
                              .prefixes = weft_gram_counts_new()};
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    GHashTableIter iter;
    gpointer key;

    self.distance = weft_profile_measure_distance(seen, known, &self.most_different);
    for (g_hash_table_iter_init(&iter, known->grams); g_hash_table_iter_next(&iter, &key, NULL);) {
        const WeftGramCount *entry = key;

        weft_gram_counts_add(self.prefixes, weft_gram_get_prefix(entry->gram), entry->count);
        for (WeftGram rest = entry->gram; rest.low != 0; rest = weft_gram_get_prefix(rest))
            g_hash_table_add(symbols, GUINT_TO_POINTER((guint16)rest.low));
    }
    self.n_symbols = g_hash_table_size(symbols);
    return g_memdup2(&self, sizeof self);
}

static void
program_free(gpointer data)
{
    WeftScoredProgram *self = data;

    weft_habits_free(self->habits);
    g_hash_table_unref(self->evidence);
    g_hash_table_unref(self->prefixes);
    g_free(self);
}

static void
score_grams(const WeftScoredProgram *program, const GArray *grams, WeftScoredWindow *scored)
{
    guint n_new = 0;
    double bits = 0;

    for (guint i = 0; i < grams->len; i++) {
        WeftGram gram = g_array_index(grams, WeftGram, i);
        const WeftGramCount *known = weft_gram_counts_find(program->known->grams, gram);
        const WeftGramCount *prefix = weft_gram_counts_find(program->prefixes, weft_gram_get_prefix(gram));

        if (known == NULL && n_new++ == 0)
            scored->new_gram = gram;
        bits += log2(((prefix != NULL ? (double)prefix->count : 0) + program->n_symbols + 1) /
                     ((known != NULL ? (double)known->count : 0) + 1));
    }
    scored->novelty = grams->len > 0 ? (double)n_new / grams->len : NAN;
    scored->surprise = grams->len > 0 && program->n_symbols > 0 ? bits / grams->len : NAN;
}

/* NULL for an act that is known. */
static WeftNewAct *
count_act(WeftAnomalies *self, WeftScoredProgram *program, const WeftCallWindow *window, WeftTimedAct act)
{
    if (g_hash_table_contains(program->known->acts, act.text))
        return NULL;

    WeftNewAct *evidence = g_hash_table_lookup(program->evidence, act.text);

    if (evidence == NULL) {
        evidence = g_new(WeftNewAct, 1);
        *evidence = (WeftNewAct){act.text, program->seen->program, weft_habits_judge(program->habits, act.text),
                                 .time_ns = G_MAXINT64};
        g_hash_table_insert(program->evidence, (gpointer)act.text, evidence);
        g_ptr_array_add(self->evidence, evidence);
    }
    if (act.time_ns < evidence->time_ns) {
        evidence->time_ns = act.time_ns;
        evidence->host = window->host;
        evidence->tid = window->tid;
    }
    evidence->count++;
    return evidence;
}

static void
list_once(GPtrArray *list, gconstpointer item)
{
    if (!g_ptr_array_find(list, item, NULL))
        g_ptr_array_add(list, (gpointer)item);
}

/* Empties @acts. NULL if it was empty. */
static const char *
join_acts(WeftAnomalies *self, GPtrArray *acts)
{
    if (acts->len == 0)
        return NULL;

    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < MIN(acts->len, MAX_LISTED_ACTS); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "; " : "", (const char *)acts->pdata[i]);
    if (acts->len > MAX_LISTED_ACTS)
        g_string_append_printf(text, "; +%u", acts->len - MAX_LISTED_ACTS);
    g_ptr_array_set_size(acts, 0);
    return g_string_chunk_insert_const(self->texts, text->str);
}

static int
compare_strangeness(gconstpointer a, gconstpointer b)
{
    return (int)(*(WeftNewAct *const *)b)->strangeness - (int)(*(WeftNewAct *const *)a)->strangeness;
}

static void
score_acts(Scoring *self, WeftScoredProgram *program, const WeftCallWindow *window, WeftScoredWindow *scored)
{
    g_ptr_array_set_size(self->strange, 0);
    for (guint i = 0; i < window->acts->len; i++) {
        WeftTimedAct act = g_array_index(window->acts, WeftTimedAct, i);
        const WeftNewAct *evidence = count_act(self->anomalies, program, window, act);

        if (evidence == NULL)
            continue;
        list_once(self->strange, evidence);
        scored->resource_score = MAX(scored->resource_score, weft_strangeness_get_score(evidence->strangeness));
    }
    g_ptr_array_sort(self->strange, compare_strangeness);
    for (guint i = 0; i < self->strange->len; i++)
        g_ptr_array_add(self->listed, (gpointer)((const WeftNewAct *)self->strange->pdata[i])->act);
    scored->evidence = join_acts(self->anomalies, self->listed);
}

static gboolean
score_window(const WeftCallWindow *window, gpointer data)
{
    Scoring *self = data;
    WeftScoredProgram *program = g_hash_table_lookup(self->programs, window->program);
    WeftScoredWindow scored = {program, window->host, window->tid, window->range, window->n_calls};

    /* The count was cancelled before it came this far. */
    if (program == NULL)
        return FALSE;
    score_grams(program, window->grams, &scored);
    score_acts(self, program, window, &scored);
    if (weft_scored_window_is_flagged(&scored) || weft_scored_window_has_odd_grams(&scored)) {
        for (guint i = 0; i < window->acts->len; i++)
            list_once(self->listed, g_array_index(window->acts, WeftTimedAct, i).text);
        scored.acts = join_acts(self->anomalies, self->listed);
    }
    program->n_windows++;
    program->n_flagged += weft_scored_window_is_flagged(&scored) ? 1 : 0;
    program->n_flagged_by_grams += weft_scored_window_has_odd_grams(&scored) ? 1 : 0;
    program->resource_score = MAX(program->resource_score, scored.resource_score);
    g_array_append_val(self->anomalies->windows, scored);
    return TRUE;
}

WeftAnomalies *
weft_anomalies_new(WeftProfiles *baseline, WeftCallQuestion question)
{
    WeftAnomalies *self = g_new(WeftAnomalies, 1);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) strange = g_ptr_array_new();
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    g_autoptr(GPtrArray) candidates = weft_profiles_list(baseline);

    *self = (WeftAnomalies){baseline,
                            weft_profiles_new(baseline->n),
                            g_ptr_array_new_with_free_func(program_free),
                            g_array_new(FALSE, FALSE, sizeof(WeftScoredWindow)),
                            g_ptr_array_new_with_free_func(g_free),
                            g_string_chunk_new(4096)};
    question.n = baseline->n;
    question.symbols = baseline->symbols;
    weft_profiles_count(self->seen, &question, NULL);

    g_autoptr(GPtrArray) seen = weft_profiles_list(self->seen);

    for (guint i = 0; i < seen->len && !g_cancellable_is_cancelled(question.cancellable); i++) {
        const WeftProgramProfile *profile = seen->pdata[i];

        g_ptr_array_add(self->programs, program_new(baseline, profile, find_known(baseline, candidates, profile)));
        g_hash_table_insert(by_name, profile->program, self->programs->pdata[i]);
    }
    weft_call_windows_visit(&question, score_window, &(Scoring){self, by_name, strange, listed});
    return self;
}

void
weft_anomalies_free(WeftAnomalies *self)
{
    g_ptr_array_unref(self->programs);
    g_array_unref(self->windows);
    g_ptr_array_unref(self->evidence);
    g_string_chunk_free(self->texts);
    weft_profiles_free(self->seen);
    weft_profiles_free(self->baseline);
    g_free(self);
}
