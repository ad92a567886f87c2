#include "query.h"

#include "adjustment.h"
#include "alignment.h"
#include "console.h"
#include "errors.h"
#include "events/event-counts.h"
#include "events/event-schema.h"
#include "kernel/kernel-analysis.h"
#include "live-wait.h"
#include "output-file.h"
#include "output-settings.h"
#include "programs.h"
#include "requests/request-outputs.h"
#include "settings.h"
#include "sql/sql-timeline.h"
#include "symbol-options.h"
#include "usage.h"
#include "workspace-option.h"

#include <glib/gi18n.h>

GHashTable *
weft_query_read_settings(const WeftInvocation *invocation, GError **error)
{
    g_autoptr(GHashTable) settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (const char *const *pair = weft_invocation_get_all(invocation, WEFT_OPTION_SET); pair != NULL && *pair != NULL;
         pair++) {
        const char *equals = strchr(*pair, '=');

        if (equals == NULL) {
            weft_usage_fail(error, _("--set needs KEY=VALUE, not “%s”"), *pair);
            return NULL;
        }
        g_hash_table_insert(settings, g_strndup(*pair, (gsize)(equals - *pair)), (char *)equals + 1);
    }
    if (!weft_settings_check(settings, weft_catalog_get_analyses(invocation->catalog),
                             weft_catalog_get_outputs(invocation->catalog), error))
        return NULL;
    return g_steal_pointer(&settings);
}

/* A setting for an analysis that this command does not need is checked, and then left out. */
static GHashTable *
read_settings(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, GError **error)
{
    g_autoptr(GHashTable) settings = weft_query_read_settings(invocation, error);
    GHashTableIter iter;
    gpointer key;

    if (settings == NULL)
        return NULL;
    for (g_hash_table_iter_init(&iter, settings); g_hash_table_iter_next(&iter, &key, NULL);) {
        if (!weft_settings_has_key(analyses, key))
            g_hash_table_iter_remove(&iter);
    }
    return g_steal_pointer(&settings);
}

static char *
dup_during(const WeftInvocation *invocation)
{
    const char *from = weft_invocation_get(invocation, WEFT_OPTION_FROM);
    const char *to = weft_invocation_get(invocation, WEFT_OPTION_TO);

    return g_strconcat(from != NULL ? from : "", "..", to, NULL);
}

const WeftOutput *
weft_query_apply_settings(const WeftInvocation *invocation, const WeftOutput *output, GError **error)
{
    if (output == NULL || output->parameters == NULL)
        return output;

    g_autoptr(GHashTable) settings = weft_query_read_settings(invocation, error);
    const char *const *threads = weft_invocation_get_all(invocation, WEFT_OPTION_THREAD);

    if (settings == NULL)
        return NULL;

    /* In a picture of a request's path, a thread only takes the focus. */
    if (threads != NULL && (output->kind != WEFT_OUTPUT_TIMELINE || !g_hash_table_contains(settings, WEFT_REQUEST_KEY)))
        g_hash_table_insert(settings, g_strdup("thread"),
                            weft_catalog_keep(invocation->catalog, g_strjoinv(",", (char **)threads), g_free));
    if (!g_hash_table_contains(settings, WEFT_DURING_KEY))
        g_hash_table_insert(settings, g_strdup(WEFT_DURING_KEY),
                            weft_catalog_keep(invocation->catalog, dup_during(invocation), g_free));
    output = weft_catalog_keep(invocation->catalog, weft_output_new_with(output, settings, NULL),
                               (GDestroyNotify)weft_output_free);
    return weft_output_check_needs(output, error) ? output : NULL;
}

void
weft_query_warn(const WeftInvocation *invocation, const char *message)
{
    g_autofree char *whole = weft_invocation_dup_message(invocation, message);

    weft_console_warn(whole);
}

/* Far before the trace, yet small enough to be an offset into it. */
static void
warn_if_meant_as_offset(const char *name, const char *text, gint64 time_ns, WeftRange whole)
{
    g_autofree char *typed = g_strstrip(g_strdup(text));
    g_autofree char *message = NULL;

    if (time_ns == 0 || ABS(time_ns) > weft_range_length(whole) || ABS(time_ns) >= whole.start_ns / 1000)
        return;
    if (!g_ascii_isdigit(typed[strlen(typed) - 1]))
        message = g_strdup_printf(_("%s %s is long before the trace; an offset from its start is written +%s"), name,
                                  typed, typed);
    else
        message = g_strdup_printf(_("%s %s is in nanoseconds, and long before the trace; an offset has a sign and a "
                                    "unit, as in %s%ss or %s%sms"),
                                  name, typed, time_ns > 0 ? "+" : "", typed, time_ns > 0 ? "+" : "", typed);
    weft_console_warn(message);
}

static gboolean
read_time(const WeftInvocation *invocation, WeftOption option, WeftRange whole, gint64 *time_ns, GError **error)
{
    const char *text = weft_invocation_get(invocation, option);
    const char *name = weft_option_get_info(option)->name;

    if (text == NULL)
        return TRUE;
    if (!weft_time_parse(text, whole, time_ns, error)) {
        g_prefix_error(error, "%s: ", name);
        return FALSE;
    }

    warn_if_meant_as_offset(name, text, *time_ns, whole);
    return TRUE;
}

static gboolean
read_range(const WeftInvocation *invocation, WeftRange whole, WeftRange *range, GError **error)
{
    *range = whole;
    if (weft_invocation_get(invocation, WEFT_OPTION_AT) == NULL)
        return read_time(invocation, WEFT_OPTION_FROM, whole, &range->start_ns, error) &&
               read_time(invocation, WEFT_OPTION_TO, whole, &range->end_ns, error);
    if (invocation->values[WEFT_OPTION_FROM] != NULL || invocation->values[WEFT_OPTION_TO] != NULL)
        return weft_usage_fail(error, _("--at cannot be used with --from or --to"));
    if (!read_time(invocation, WEFT_OPTION_AT, whole, &range->start_ns, error))
        return FALSE;
    range->end_ns = range->start_ns + 1;
    return TRUE;
}

static gboolean
choose_range(WeftQuery *self, const WeftInvocation *invocation, GError **error)
{
    WeftRange whole = weft_experiment_get_range(self->experiment);

    if (!read_range(invocation, whole, &self->range, error))
        return FALSE;
    if (self->range.end_ns < self->range.start_ns) {
        if (invocation->values[WEFT_OPTION_FROM] != NULL && invocation->values[WEFT_OPTION_TO] != NULL)
            return weft_usage_fail(error, _("--to is earlier than --from"));
        if (invocation->values[WEFT_OPTION_TO] != NULL)
            self->range.start_ns = self->range.end_ns;
        self->range.end_ns = self->range.start_ns;
    }
    if (!weft_range_is_empty(whole) && (self->range.end_ns <= whole.start_ns || self->range.start_ns >= whole.end_ns)) {
        WeftTimeStyle style =
            weft_experiment_has_wall_clock(self->experiment) ? WEFT_TIME_DATE_AND_TIME : WEFT_TIME_SECONDS;
        g_autofree char *first = weft_format_time(whole.start_ns, style);
        g_autofree char *last = weft_format_time(whole.end_ns - 1, style);
        g_autofree char *message =
            g_strdup_printf(_("the events run from %s to %s, outside the time asked for"), first, last);

        weft_query_warn(invocation, message);
    }
    return TRUE;
}

/* Adds to @adjustments. It takes a load to know where traces start, but not their analyses. */
static gboolean
align_starts(WeftLoadRequest request, GArray *adjustments, GError **error)
{
    g_autoptr(GHashTable) settings = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter iter;
    gpointer key, value;

    for (g_hash_table_iter_init(&iter, request.settings); g_hash_table_iter_next(&iter, &key, &value);) {
        if (weft_settings_has_key(NULL, key))
            g_hash_table_insert(settings, key, value);
    }
    request.settings = settings;
    request.analyses = NULL;

    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, NULL, error);
    g_autoptr(GArray) strays = experiment != NULL ? weft_experiment_dup_strays(experiment) : NULL;

    for (guint i = 0; strays != NULL && i < strays->len; i++) {
        const WeftStray *stray = &g_array_index(strays, WeftStray, i);
        WeftAdjustment adjustment = {g_strdup(weft_experiment_get_trace(experiment, stray->trace)->path),
                                     stray->shift_ns};

        g_array_append_val(adjustments, adjustment);
    }
    return experiment != NULL;
}

static void
print_warnings(const WeftInvocation *invocation, const WeftExperiment *experiment)
{
    g_autofree char *of_strays = weft_experiment_dup_stray_warning(experiment);

    for (const char *const *warning = weft_experiment_get_warnings(experiment); *warning != NULL; warning++) {
        g_autofree char *offer = g_strcmp0(*warning, of_strays) == 0
                                     ? g_strdup_printf(_("%s; --align-starts makes them start together"), *warning)
                                     : NULL;

        weft_query_warn(invocation, offer != NULL ? offer : *warning);
    }
}

/* A slip of the hand must not cost a trace. */
static gboolean
check_output_spares_input(const WeftInvocation *invocation, const WeftExperiment *experiment, GError **error)
{
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        if (!weft_output_file_check_spares(path, weft_experiment_get_trace(experiment, i)->disk_path, TRUE, error))
            return FALSE;
    }
    return TRUE;
}

static WeftExperiment *
load(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, const WeftOutput *const *outputs,
     GError **error)
{
    g_autoptr(GHashTable) settings = read_settings(invocation, analyses, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autofree char *sample = NULL;

    if (settings == NULL)
        return NULL;
    g_ptr_array_extend(paths, invocation->operands, NULL, NULL);
    if (invocation->values[WEFT_OPTION_SAMPLE] != NULL) {
        sample = weft_programs_dup_sample(error);
        if (sample == NULL)
            return NULL;
        g_ptr_array_add(paths, sample);
    }
    if (paths->len == 0) {
        weft_usage_fail(error, _("which trace? Give its folder, or try --sample"));
        return NULL;
    }

    g_autoptr(GArray) adjustments = NULL;
    WeftSyncChoice sync;
    g_autoptr(GPtrArray) log_settings = NULL;
    g_auto(GStrv) traces = weft_workspace_option_dup_traces(invocation, (const char *const *)paths->pdata, &adjustments,
                                                            &log_settings, &sync, error);

    if (traces == NULL)
        return NULL;

    WeftLoadRequest request = {(const char *const *)traces,
                               analyses,
                               settings,
                               invocation->catalog,
                               .adjustments = adjustments,
                               .log_settings = log_settings,
                               .sync = sync,
                               .live = invocation->live,
                               .outputs = outputs};
    WeftProgressLine line = {0};

    weft_live_wait(request.live, request.paths);
    weft_progress_line_attach(&line, &request);

    g_autoptr(WeftExperiment) experiment =
        invocation->values[WEFT_OPTION_ALIGN_STARTS] == NULL || align_starts(request, adjustments, error)
            ? weft_experiment_load(&request, NULL, error)
            : NULL;

    weft_progress_line_erase(&line);
    return experiment != NULL && check_output_spares_input(invocation, experiment, error) ? g_steal_pointer(&experiment)
                                                                                          : NULL;
}

WeftExperiment *
weft_query_load(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, GError **error)
{
    return load(invocation, analyses, NULL, error);
}

static WeftQuery *
query_new(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, const WeftOutput *const *outputs,
          GError **error)
{
    g_autoptr(WeftQuery) self = g_new0(WeftQuery, 1);
    g_autoptr(WeftFilter) early = weft_filter_option_read(invocation, (WeftRange){0}, error);

    if (early == NULL || !weft_print_options_init(&self->print, invocation, error) ||
        !read_range(invocation, (WeftRange){0}, &self->range, error))
        return NULL;
    self->experiment = load(invocation, analyses, outputs, error);
    if (self->experiment == NULL)
        return NULL;
    print_warnings(invocation, self->experiment);
    self->filter = weft_filter_option_read(invocation, weft_experiment_get_range(self->experiment), error);
    return self->filter != NULL && choose_range(self, invocation, error) ? g_steal_pointer(&self) : NULL;
}

WeftQuery *
weft_query_new_lenient(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, GError **error)
{
    return query_new(invocation, analyses, NULL, error);
}

/* Takes @cause. */
static WeftQuery *
fail_as_unavailable(const char *id, GError *cause, GError **error)
{
    if (g_error_matches(cause, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE))
        g_prefix_error(&cause, _("%s is not on offer for this trace. "), id);
    g_propagate_error(error, cause);
    return NULL;
}

WeftQuery *
weft_query_new(const WeftInvocation *invocation, const WeftAnalysis *const *analyses, GError **error)
{
    g_autoptr(WeftQuery) self = weft_query_new_lenient(invocation, analyses, error);

    for (GError *cause = NULL; self != NULL && analyses != NULL && *analyses != NULL; analyses++) {
        if (!weft_analysis_check(*analyses, self->experiment, &cause))
            return fail_as_unavailable((*analyses)->id, cause, error);
    }
    return g_steal_pointer(&self);
}

/* Counting the events of a thread takes the kernel analysis, which counting them all does not; so does marking them. */
static gboolean
wants_recorders(const WeftInvocation *invocation, const WeftOutput *output)
{
    g_autoptr(WeftFilter) filter = weft_filter_option_read(invocation, (WeftRange){0}, NULL);

    return (output->kind != WEFT_OUTPUT_TABLE || g_str_equal(output->id, weft_event_counts_output.id)) &&
           filter != NULL && weft_event_filter_wants_kernel(filter);
}

/* Takes the range that an output's settings are about, where none was given, and prints the outputs' warnings. */
static gboolean
follow_settings(WeftQuery *self, const WeftInvocation *invocation, const WeftOutput *const *outputs, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    for (; *outputs != NULL; outputs++) {
        const WeftOutput *output = *outputs;

        if (!weft_output_check_settings(output, self->experiment, error))
            return FALSE;
        if (output->get_range != NULL) {
            WeftRange range = output->get_range(output, self->experiment);

            if (invocation->values[WEFT_OPTION_FROM] == NULL)
                self->range.start_ns = range.start_ns;
            if (invocation->values[WEFT_OPTION_TO] == NULL)
                self->range.end_ns = range.end_ns;
        }
        if (output->add_warnings != NULL)
            output->add_warnings(output, self->experiment, warnings);
    }
    for (guint i = 0; i < warnings->len; i++) {
        guint first;

        if (g_ptr_array_find_with_equal_func(warnings, warnings->pdata[i], g_str_equal, &first) && first == i)
            weft_query_warn(invocation, warnings->pdata[i]);
    }
    return TRUE;
}

WeftQuery *
weft_query_new_for_outputs(const WeftInvocation *invocation, const WeftOutput *const *outputs, GError **error)
{
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(WeftSymbolPlaces) places = weft_symbol_options_read(invocation, error);

    if (places == NULL)
        return NULL;
    for (const WeftOutput *const *output = outputs; *output != NULL; output++) {
        weft_output_add_analyses(*output, analyses);
        weft_sql_timeline_add_analyses(*output, (*output)->settings, invocation->catalog, analyses);
    }
    if (*outputs != NULL && !g_ptr_array_find(analyses, &weft_kernel_analysis, NULL) &&
        wants_recorders(invocation, *outputs))
        g_ptr_array_add(analyses, (gpointer)&weft_kernel_analysis);

    g_autoptr(WeftQuery) self = query_new(invocation, (const WeftAnalysis *const *)analyses->pdata, outputs, error);

    for (const WeftOutput *const *output = outputs; self != NULL && *output != NULL; output++) {
        GError *cause = NULL;

        if (!weft_output_check(*output, self->experiment, &cause))
            return fail_as_unavailable((*output)->id, cause, error);
    }
    if (self == NULL)
        return NULL;
    weft_symbol_options_apply(g_steal_pointer(&places), self->experiment);
    return follow_settings(self, invocation, outputs, error) ? g_steal_pointer(&self) : NULL;
}

void
weft_query_free(WeftQuery *self)
{
    g_clear_pointer(&self->filter, weft_filter_unref);
    g_clear_pointer(&self->experiment, weft_experiment_unref);
    g_free(self);
}

WeftTimeStyle
weft_query_get_time_style(const WeftQuery *self)
{
    return weft_time_style_for(weft_experiment_get_range(self->experiment),
                               weft_experiment_has_wall_clock(self->experiment));
}

gboolean
weft_query_print_table(const WeftQuery *self, WeftTable *table, GError **error)
{
    return weft_print_table(&self->print, table, self->experiment, weft_query_get_time_style(self), error);
}

const WeftOutput *
weft_query_choose_output(const WeftCatalog *catalog, const char *typed, gboolean wants_table, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const WeftOutput *table = typed != NULL ? weft_catalog_find_table(catalog, typed) : NULL;
    const WeftOutput *view = typed != NULL ? weft_catalog_find_view(catalog, typed) : NULL;
    const WeftOutput *output = wants_table ? table : view;
    guint index;

    if (output == NULL && (table != NULL || view != NULL)) {
        weft_usage_fail(error,
                        wants_table ? _("%s is a view, which “weft render” draws")
                                    : _("%s is a table, which “weft table” prints"),
                        typed);
        return NULL;
    }
    for (const WeftOutput *const *each = weft_catalog_get_outputs(catalog); *each != NULL; each++) {
        if (((*each)->kind == WEFT_OUTPUT_TABLE) == wants_table)
            g_ptr_array_add(names, (char *)(*each)->id);
    }
    if (!weft_usage_choose(wants_table ? _("table") : _("view"), typed, (const char *const *)names->pdata, &index,
                           error))
        return NULL;
    return output;
}
