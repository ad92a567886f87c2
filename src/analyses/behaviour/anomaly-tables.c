#include "behaviour-outputs.h"

#include <glib/gi18n.h>
#include <math.h>

static WeftTableCell
score_cell(double score)
{
    return isnan(score) ? weft_table_null() : weft_table_real(round(score * 1e4) / 1e4);
}

static void
lead_to(WeftTable *table, const WeftExperiment *experiment, guint host, gint32 tid, WeftRange range)
{
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = range, .tid = tid,
                                          .part = weft_experiment_get_host(experiment, host)->name});
}

WeftTable *
weft_anomalies_build_windows(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    enum {
        START = 1,
        RESOURCE_SCORE = 6,
        NGRAM_SCORE = 8
    };
    static const WeftTableColumn columns[] = {
        {"host", N_("Host"), WEFT_COLUMN_TEXT},
        [START] = {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
        {"end_ns", N_("End"), WEFT_COLUMN_TIME, TRUE},
        {"program", N_("Program"), WEFT_COLUMN_TEXT},
        {"tid", N_("TID"), WEFT_COLUMN_ID},
        {"flagged", N_("Flagged"), WEFT_COLUMN_FLAG},
        [RESOURCE_SCORE] = {"resource_score", N_("Resource Score"), WEFT_COLUMN_REAL},
        {"evidence", N_("Evidence"), WEFT_COLUMN_TEXT},
        [NGRAM_SCORE] = {"ngram_score", N_("N-gram Score"), WEFT_COLUMN_REAL},
        {"ngram_flagged", N_("Flagged by N-grams"), WEFT_COLUMN_FLAG},
        {"surprise_bits", N_("Surprise (bits)"), WEFT_COLUMN_REAL},
        {"calls", N_("Calls"), WEFT_COLUMN_COUNT},
        {"new_ngram", N_("First New N-gram"), WEFT_COLUMN_TEXT},
        {"acts", N_("Acts"), WEFT_COLUMN_TEXT},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftAnomalies) anomalies = weft_output_score(output, experiment, range);

    for (guint i = 0; i < anomalies->windows->len; i++) {
        const WeftScoredWindow *window = &g_array_index(anomalies->windows, WeftScoredWindow, i);
        g_autofree char *gram = weft_gram_dup_text(window->new_gram, anomalies->baseline->symbols);

        weft_table_append(table, (WeftTableCell[]){
                                     weft_table_text_if_any(weft_experiment_get_host(experiment, window->host)->name),
                                     weft_table_integer(window->range.start_ns),
                                     weft_table_integer(window->range.end_ns),
                                     weft_table_text(window->program->seen->program),
                                     weft_table_integer(window->tid),
                                     weft_table_integer(weft_scored_window_is_flagged(window)),
                                     score_cell(window->resource_score),
                                     weft_table_text(window->evidence),
                                     score_cell(window->novelty),
                                     weft_table_integer(weft_scored_window_has_odd_grams(window)),
                                     score_cell(window->surprise),
                                     weft_table_integer(window->n_calls),
                                     weft_table_text_if_any(gram),
                                     weft_table_text(window->acts),
                                 });
        lead_to(table, experiment, window->host, window->tid, window->range);
    }
    weft_table_sort(table, START, FALSE);
    weft_table_sort(table, NGRAM_SCORE, TRUE);
    weft_table_sort(table, RESOURCE_SCORE, TRUE);
    return table;
}

WeftTable *
weft_anomalies_build_evidence(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    enum {
        TIME = 1,
        SCORE = 4
    };
    static const WeftTableColumn columns[] = {
        {"host", N_("Host"), WEFT_COLUMN_TEXT},
        [TIME] = {"time_ns", N_("First Seen"), WEFT_COLUMN_TIME},
        {"program", N_("Program"), WEFT_COLUMN_TEXT},
        {"tid", N_("TID"), WEFT_COLUMN_ID},
        [SCORE] = {"resource_score", N_("Resource Score"), WEFT_COLUMN_REAL},
        {"reason", N_("Reason"), WEFT_COLUMN_TEXT},
        {"count", N_("Count"), WEFT_COLUMN_COUNT},
        {"act", N_("Act"), WEFT_COLUMN_TEXT},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftAnomalies) anomalies = weft_output_score(output, experiment, range);

    for (guint i = 0; i < anomalies->evidence->len; i++) {
        const WeftNewAct *evidence = anomalies->evidence->pdata[i];

        weft_table_append(table, (WeftTableCell[]){
                                     weft_table_text_if_any(weft_experiment_get_host(experiment, evidence->host)->name),
                                     weft_table_integer(evidence->time_ns),
                                     weft_table_text(evidence->program),
                                     weft_table_integer(evidence->tid),
                                     score_cell(weft_strangeness_get_score(evidence->strangeness)),
                                     weft_table_text(weft_strangeness_get_id(evidence->strangeness)),
                                     weft_table_integer((gint64)evidence->count),
                                     weft_table_text(evidence->act),
                                 });
        lead_to(table, experiment, evidence->host, evidence->tid, (WeftRange){evidence->time_ns, evidence->time_ns});
    }
    weft_table_sort(table, TIME, FALSE);
    weft_table_sort(table, SCORE, TRUE);
    return table;
}

WeftTable *
weft_anomalies_build_programs(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    enum {
        SCORE = 2
    };
    static const WeftTableColumn columns[] = {
        {"program", N_("Program"), WEFT_COLUMN_TEXT},
        {"compared_with", N_("Compared With"), WEFT_COLUMN_TEXT},
        [SCORE] = {"resource_score", N_("Resource Score"), WEFT_COLUMN_REAL},
        {"calls", N_("Calls"), WEFT_COLUMN_COUNT},
        {"windows", N_("Windows"), WEFT_COLUMN_COUNT},
        {"flagged_windows", N_("Flagged"), WEFT_COLUMN_COUNT},
        {"ngram_flagged_windows", N_("Flagged by N-grams"), WEFT_COLUMN_COUNT},
        {"ngram_threshold", N_("N-gram Threshold"), WEFT_COLUMN_REAL},
        {"distance_bits", N_("Distance (bits)"), WEFT_COLUMN_REAL},
        {"most_different_ngram", N_("Most Different N-gram"), WEFT_COLUMN_TEXT},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftAnomalies) anomalies = weft_output_score(output, experiment, range);

    for (guint i = 0; i < anomalies->programs->len; i++) {
        const WeftScoredProgram *program = anomalies->programs->pdata[i];
        g_autofree char *gram = weft_gram_dup_text(program->most_different, anomalies->baseline->symbols);

        weft_table_append(table, (WeftTableCell[]){
                                     weft_table_text(program->seen->program),
                                     weft_table_text_if_any(program->known->program),
                                     score_cell(program->resource_score),
                                     weft_table_integer((gint64)program->seen->n_calls),
                                     weft_table_integer((gint64)program->n_windows),
                                     weft_table_integer((gint64)program->n_flagged),
                                     weft_table_integer((gint64)program->n_flagged_by_grams),
                                     score_cell(program->known->threshold),
                                     score_cell(program->distance),
                                     weft_table_text_if_any(gram),
                                 });
    }
    weft_table_sort(table, SCORE, TRUE);
    return table;
}
