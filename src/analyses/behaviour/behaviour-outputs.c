#include "behaviour-outputs.h"

#include "baseline-file.h"
#include "calls.h"
#include "errors.h"
#include "kernel/kernel-analysis.h"
#include "kernel/thread-choice.h"
#include "units.h"

#include <glib/gi18n.h>

#define DEFAULT_GRAM_LENGTH 3

static const WeftOutputParameter n_parameter = {{"n", N_("Calls in a row")}, .placeholder = "3"};
static const WeftOutputParameter program_parameter = {{"program", N_("Program")}};
static const WeftOutputParameter tid_parameter = {{WEFT_TID_KEY, N_("TID")}};
static const WeftOutputParameter baseline_parameter = {
    {WEFT_BASELINE_KEY, N_("Baseline")}, .is_needed = TRUE, .placeholder = "FILE"};

static const char *
get_choice(const WeftOutput *output, const WeftOutputParameter *parameter)
{
    const char *text = weft_output_get_setting(output, parameter);

    return *text != '\0' ? text : NULL;
}

static gboolean
read_question(const WeftOutput *output, const WeftExperiment *experiment, WeftRange range, WeftCallQuestion *question,
              GError **error)
{
    const char *n = get_choice(output, &n_parameter), *tid = get_choice(output, &tid_parameter);
    guint64 length = DEFAULT_GRAM_LENGTH, number = 0;
    gboolean is_sound = FALSE;

    if (n != NULL && !g_ascii_string_to_unsigned(n, 10, 1, WEFT_MAX_GRAM_LENGTH, &length, NULL))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("n cannot be “%s”; give a number from 1 to %d"), n,
                    WEFT_MAX_GRAM_LENGTH);
    else if (tid != NULL && !g_ascii_string_to_unsigned(tid, 10, 1, G_MAXINT32, &number, NULL))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("tid cannot be “%s”; give a thread’s number"), tid);
    else
        is_sound = TRUE;
    *question = (WeftCallQuestion){experiment,
                                   range,
                                   (guint)length,
                                   .cancellable = output->cancellable,
                                   .host = get_choice(output, &weft_host_parameter),
                                   .program = get_choice(output, &program_parameter),
                                   .tid = (gint32)number};
    return is_sound;
}

static gboolean
stop(G_GNUC_UNUSED const WeftCallWindow *window, G_GNUC_UNUSED gpointer data)
{
    return FALSE;
}

/* A mistyped name must not pass for a program that did nothing odd. */
static gboolean
check_question(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftStringPool) symbols = weft_string_pool_new();
    WeftCallQuestion question;

    if (!read_question(output, experiment, weft_experiment_get_range(experiment), &question, error))
        return FALSE;
    question.symbols = symbols;
    if ((question.host == NULL && question.program == NULL && question.tid == 0) ||
        !weft_call_windows_visit(&question, stop, NULL))
        return TRUE;

    g_autoptr(GString) asked = g_string_new(NULL);

    for (const WeftOutputParameter *const *each =
             WEFT_PARAMETERS(&program_parameter, &tid_parameter, &weft_host_parameter);
         *each != NULL; each++) {
        if (get_choice(output, *each) != NULL)
            g_string_append_printf(asked, "%s%s=%s", asked->len > 0 ? ", " : "", (*each)->base.key,
                                   get_choice(output, *each));
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("no system call was made with %s"), asked->str);
    return FALSE;
}

static gboolean
check_baseline(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftProfiles) baseline = weft_baseline_read(weft_output_get_setting(output, &baseline_parameter), error);

    return baseline != NULL && check_question(output, experiment, error);
}

static void
warn_of_unnamed(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    guint64 count = weft_calls_count_unnamed(experiment);
    g_autofree char *text = weft_format_count(count);

    if (count > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("Calls whose file or peer was not recorded are judged by their "
                                                    "n-grams alone: %s in all."),
                                                  text));
}

char *
weft_output_learn_baseline(const WeftOutput *output, WeftExperiment *experiment, WeftRange range, GPtrArray *warnings,
                           GError **error)
{
    WeftCallQuestion question;

    if (!read_question(output, experiment, range, &question, error))
        return NULL;

    g_autoptr(WeftProfiles) baseline = weft_profiles_learn(question);

    if (g_cancellable_set_error_if_cancelled(output->cancellable, error))
        return NULL;
    if (g_hash_table_size(baseline->programs) == 0) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                            _("there are no system calls to learn from in that range"));
        return NULL;
    }
    if (baseline->n_dropped > 0)
        g_ptr_array_add(warnings, g_strdup(_("There are too many different n-grams, so some were left out. Lower n.")));
    warn_of_unnamed(output, experiment, warnings);
    return weft_baseline_dup_text(baseline);
}

WeftAnomalies *
weft_output_score(const WeftOutput *output, const WeftExperiment *experiment, WeftRange range)
{
    WeftProfiles *baseline = weft_baseline_read(weft_output_get_setting(output, &baseline_parameter), NULL);
    WeftCallQuestion question;

    read_question(output, experiment, range, &question, NULL);

    /* If the file has gone since the check, all is new. */
    return weft_anomalies_new(baseline != NULL ? baseline : weft_profiles_new(DEFAULT_GRAM_LENGTH), question);
}

static WeftTable *
build_ngrams(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"ngram", N_("Calls in a Row"), WEFT_COLUMN_TEXT},
        {"count", N_("Count"), WEFT_COLUMN_COUNT},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    WeftCallQuestion question;
    GHashTableIter iter;
    gpointer key;

    read_question(output, experiment, range, &question, NULL);

    g_autoptr(WeftProfiles) profiles = weft_profiles_new(question.n);

    question.symbols = profiles->symbols;
    weft_profiles_count(profiles, &question, "");
    for (g_hash_table_iter_init(&iter, weft_profiles_ensure(profiles, "")->grams);
         g_hash_table_iter_next(&iter, &key, NULL);) {
        const WeftGramCount *entry = key;
        g_autofree char *text = weft_gram_dup_text(entry->gram, profiles->symbols);

        weft_table_append(table, (WeftTableCell[]){weft_table_text(text), weft_table_integer((gint64)entry->count)});
    }
    if (profiles->n_dropped > 0)
        weft_table_append(table, (WeftTableCell[]){weft_table_null(), weft_table_integer((gint64)profiles->n_dropped)});
    weft_table_sort(table, 0, FALSE);
    weft_table_sort(table, 1, TRUE);
    return table;
}

static const WeftAnalysis *const analyses[] = {&weft_kernel_call_analysis, &weft_logged_call_analysis, NULL};
static const WeftAnalysis *const helpers[] = {&weft_kernel_analysis, NULL};
static const WeftOutputParameter *const of_anomalies[] = {&baseline_parameter, &program_parameter, &tid_parameter,
                                                          &weft_host_parameter, NULL};

const WeftOutput weft_ngrams_output = {
    .id = WEFT_NGRAMS_ID,
    .title = N_("Call Sequences"),
    .description = N_("How often each n-gram of system calls was made"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = analyses,
    .family = WEFT_NGRAMS_ID,
    .facet = N_("N-grams"),
    .parameters = WEFT_PARAMETERS(&n_parameter, &program_parameter, &tid_parameter, &weft_host_parameter),
    .check_settings = check_question,
    .build_table = build_ngrams,
};

#define OF_ANOMALIES                                                                                                   \
    .is_on_request = TRUE, .analyses = analyses, .helpers = helpers, .family = WEFT_ANOMALIES_ID,                      \
    .parameters = of_anomalies, .check_settings = check_baseline, .add_warnings = warn_of_unnamed,                     \
    .prompt = N_("Choose a baseline, or learn one from a trace or a selection in which all is well")

static const WeftOutput outputs[] = {
    {WEFT_ANOMALIES_ID, N_("Anomalies"), N_("Where programs differ from a baseline, which need not mean harm"),
     WEFT_OUTPUT_TABLE, OF_ANOMALIES, .build_table = weft_anomalies_build_windows, .facet = N_("Scores")},
    {WEFT_ANOMALIES_ID, N_("Anomalies"), N_("When each thread differed from a baseline, and in what"),
     WEFT_OUTPUT_TIMELINE, OF_ANOMALIES, .build_timeline = weft_anomalies_build_timeline},
    {"anomalies-evidence", N_("Anomalies: Evidence"), N_("Each file, peer or program that the baseline lacks"),
     WEFT_OUTPUT_TABLE, OF_ANOMALIES, .build_table = weft_anomalies_build_evidence, .facet = N_("Evidence")},
    {"anomalies-programs", N_("Anomalies: Programs"), N_("How far each program is from the baseline"),
     WEFT_OUTPUT_TABLE, OF_ANOMALIES, .build_table = weft_anomalies_build_programs, .facet = N_("Programs")},
};

void
weft_behaviour_outputs_add(WeftCatalog *catalog)
{
    weft_catalog_add_analysis(catalog, &weft_kernel_call_analysis);
    weft_catalog_add_analysis(catalog, &weft_logged_call_analysis);
    weft_catalog_add_output(catalog, &weft_ngrams_output);
    weft_catalog_add_outputs(catalog, outputs, G_N_ELEMENTS(outputs));
}
