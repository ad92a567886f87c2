#include "path-question.h"

#include "errors.h"
#include "kernel/kernel-analysis.h"
#include "name-list.h"
#include "requests/request-outputs.h"

#include <glib/gi18n.h>

#define MAX_LISTED 6

static const WeftOutputParameter request_parameter = {
    {WEFT_REQUEST_KEY, N_("Of the request with this trace id")}, .is_needed = TRUE, .placeholder = "TRACE_ID"};
static const WeftOutputParameter span_parameter = {{WEFT_SPAN_KEY, N_("Only of its span with this id")}};
static const WeftOutputParameter overlay_parameter = {
    {WEFT_OVERLAY_KEY, N_("Whether it is laid over control-flow"), WEFT_NAMES("off", "on")}};

const WeftOutputParameter *const weft_path_parameters[] = {
    &weft_tid_parameter, &weft_thread_name_parameter, &weft_host_parameter, &request_parameter,
    &span_parameter,     &weft_during_parameter,      &overlay_parameter,   NULL,
};

const WeftOutputParameter *const weft_request_path_parameters[] = {
    &request_parameter,
    &span_parameter,
    &weft_during_parameter,
    NULL,
};

static char *
describe_doubt(const GArray *candidates, const char *subject)
{
    g_autoptr(GString) ids = g_string_new(NULL);

    for (guint i = 1; i < candidates->len && i <= MAX_LISTED; i++) {
        const WeftChosenThread *other = &g_array_index(candidates, WeftChosenThread, i);

        if (other->alive_ns > 0)
            g_string_append_printf(ids, "%s%s", i > 1 ? ", " : "",
                                   i < MAX_LISTED ? weft_kernel_results_get_id(other->kernel, other->number) : "…");
    }
    if (ids->len == 0)
        return NULL;
    return g_strdup_printf(_("Several threads fit. This is the path of %s, which lives longest; --set tid=N chooses "
                             "another of: %s"),
                           subject, ids->str);
}

static gboolean
ask_of_thread(WeftPathQuestion *self, const WeftOutput *output, const WeftExperiment *experiment, GError **error)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    WeftRange whole = weft_experiment_get_range(experiment);

    self->range = whole;
    if (!weft_analysis_check(&weft_kernel_analysis, experiment, error) ||
        !weft_output_read_during(output, whole, &self->range, error))
        return FALSE;

    g_autoptr(GArray) candidates = weft_output_choose_threads(output, experiment, hosts, self->range, error);

    if (candidates == NULL)
        return FALSE;

    const WeftChosenThread *chosen = &g_array_index(candidates, WeftChosenThread, 0);
    WeftPathLeg leg = {weft_thread_id_make(chosen->kernel, chosen->number),
                       weft_kernel_results_get_life(chosen->kernel, chosen->number)};

    weft_output_read_during(output, whole, &leg.range, NULL);
    g_array_append_val(self->legs, leg);
    self->range = leg.range;
    self->subject = weft_kernel_results_describe_thread(chosen->kernel, chosen->number, leg.range.end_ns - 1);
    self->doubt = describe_doubt(candidates, self->subject);
    return TRUE;
}

static gboolean
ask_of_request(WeftPathQuestion *self, const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    const WeftRequestSet *set = weft_request_set_of(experiment);
    const char *span_id = weft_output_get_setting(output, &span_parameter);
    guint32 request, top = WEFT_NO_SPAN;

    if (*weft_output_get_setting(output, &weft_tid_parameter) != '\0' ||
        *weft_output_get_setting(output, &weft_thread_name_parameter) != '\0') {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                            _("a path is of a thread or of a request, not of both"));
        return FALSE;
    }
    if (!weft_analysis_check(&weft_span_analysis, experiment, error) ||
        !weft_request_set_find(set, weft_output_get_setting(output, &request_parameter), &request, error) ||
        (*span_id != '\0' && !weft_request_set_find_span(set, request, span_id, &top, error)))
        return FALSE;
    self->request = weft_request_path_new(set, request, top);
    self->range = self->request->range;
    if (!weft_output_read_during(output, weft_experiment_get_range(experiment), &self->range, error))
        return FALSE;
    self->range = weft_range_intersect(self->range, self->request->range);
    self->range.end_ns = MAX(self->range.end_ns, self->range.start_ns);
    g_array_append_vals(self->legs, self->request->legs->data, self->request->legs->len);
    self->subject = weft_span_describe(
        weft_request_set_get_span(set, top != WEFT_NO_SPAN ? top : weft_request_set_get_request(set, request)->root));
    return TRUE;
}

WeftPathQuestion *
weft_path_question_new(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftPathQuestion) self = g_new0(WeftPathQuestion, 1);

    self->legs = g_array_new(FALSE, FALSE, sizeof(WeftPathLeg));
    self->lies_over_threads = weft_output_get_choice(output, &overlay_parameter) == 1;
    if (*weft_output_get_setting(output, &request_parameter) != '\0')
        return ask_of_request(self, output, experiment, error) ? g_steal_pointer(&self) : NULL;
    return ask_of_thread(self, output, experiment, error) ? g_steal_pointer(&self) : NULL;
}

void
weft_path_question_free(WeftPathQuestion *self)
{
    g_array_unref(self->legs);
    g_free(self->subject);
    g_free(self->doubt);
    g_clear_pointer(&self->request, weft_request_path_free);
    g_free(self);
}

GHashTable *
weft_path_settings_new(const WeftExperiment *experiment, WeftThreadId thread, WeftRange range)
{
    g_autoptr(GHashTable) settings = weft_output_settings_new();
    WeftRange life;

    if (!weft_output_settings_name_thread(settings, experiment, thread, &life))
        return NULL;
    range = weft_range_is_empty(range) ? life : range;
    weft_output_settings_take(settings, WEFT_DURING_KEY,
                              g_strdup_printf("%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT, range.start_ns, range.end_ns));
    return g_steal_pointer(&settings);
}
