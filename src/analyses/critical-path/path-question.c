#include "path-question.h"

#include "errors.h"
#include "kernel-names.h"
#include "kernel/kernel-analysis.h"
#include "requests/request-outputs.h"

#include <glib/gi18n.h>

#define MAX_LISTED 6

static const WeftOutputParameter tid_parameter = {
    {WEFT_TID_KEY, N_("Of the thread with this tid")}, .is_needed = TRUE, .placeholder = "N"};
static const WeftOutputParameter thread_parameter = {{"thread", N_("Of the thread with this name")}, .is_needed = TRUE};
static const WeftOutputParameter host_parameter = {{WEFT_HOST_KEY, N_("On this host")}};
static const WeftOutputParameter request_parameter = {
    {WEFT_REQUEST_KEY, N_("Of the request with this trace id")}, .is_needed = TRUE, .placeholder = "TRACE_ID"};
static const WeftOutputParameter span_parameter = {{WEFT_SPAN_KEY, N_("Only of its span with this id")}};
static const WeftOutputParameter overlay_parameter = {
    {WEFT_OVERLAY_KEY, N_("Whether it is laid over control-flow"), (const char *const[]){"off", "on", NULL}}};

const WeftOutputParameter *const weft_path_parameters[] = {
    &tid_parameter,  &thread_parameter,      &host_parameter,    &request_parameter,
    &span_parameter, &weft_during_parameter, &overlay_parameter, NULL,
};

const WeftOutputParameter *const weft_request_path_parameters[] = {
    &request_parameter,
    &span_parameter,
    &weft_during_parameter,
    NULL,
};

typedef struct {
    const WeftKernelResults *kernel;
    WeftThreadNumber number;
    gint64 alive_ns; /* in the range that was asked for */
    gint64 running_ns;
} Candidate;

static WeftRange
get_life(const WeftKernelResults *kernel, WeftThreadNumber number)
{
    return weft_history_get_extent(kernel->history, kernel->threads[number].folder + WEFT_THREAD_STATE);
}

/* "42", or for the second thread with that tid "42#2". */
static const char *
get_id(const WeftKernelResults *kernel, WeftThreadNumber number)
{
    return weft_history_get_name(kernel->history, kernel->threads[number].folder);
}

/* "42" is any thread with that tid, and "42#1" only the first. */
static gboolean
has_id(const WeftKernelResults *kernel, WeftThreadNumber number, const char *wanted)
{
    const char *id = get_id(kernel, number);
    gsize length = strcspn(id, "#");

    if (strncmp(id, wanted, length) != 0)
        return FALSE;
    return wanted[length] == '\0' || g_str_equal(wanted + length, id[length] != '\0' ? id + length : "#1");
}

/* The kernel cuts names short. */
static gboolean
has_name(const WeftKernelResults *kernel, WeftThreadNumber number, const char *wanted)
{
    const char *name = weft_strings_get(kernel->strings, kernel->threads[number].name);

    return strlen(name) == WEFT_COMM_LENGTH ? g_str_has_prefix(wanted, name) : g_str_equal(wanted, name);
}

static int
compare_candidates(gconstpointer one, gconstpointer other)
{
    const Candidate *a = one;
    const Candidate *b = other;

    if (a->alive_ns != b->alive_ns)
        return a->alive_ns > b->alive_ns ? -1 : 1;
    return (a->running_ns < b->running_ns) - (a->running_ns > b->running_ns);
}

static void
add_candidates(GArray *candidates, const WeftKernelResults *kernel, const char *wanted, gboolean may_be_name,
               WeftRange range)
{
    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
        gint64 totals_ns[WEFT_MAX_STATES];

        if (!has_id(kernel, number, wanted) && !(may_be_name && has_name(kernel, number, wanted)))
            continue;
        weft_history_sum(kernel->history, kernel->threads[number].folder + WEFT_THREAD_STATE, range, totals_ns);

        Candidate candidate = {kernel, number, weft_range_length(weft_range_intersect(get_life(kernel, number), range)),
                               weft_sum_states(totals_ns, WEFT_STATES_ON_CPU)};

        g_array_append_val(candidates, candidate);
    }
}

/* The names of the hosts that @candidates are on, which are in order of host; of all hosts if it is NULL. */
static char *
list_hosts(const WeftExperiment *experiment, const GArray *candidates)
{
    GString *names = g_string_new(NULL);

    for (guint host = 0, at = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        guint first = at;

        while (candidates != NULL && at < candidates->len &&
               g_array_index(candidates, Candidate, at).kernel->host == host)
            at++;
        if (candidates == NULL || at > first)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                                   weft_experiment_get_host(experiment, host)->name);
    }
    return g_string_free(names, FALSE);
}

static gboolean
fail_for_host(const WeftExperiment *experiment, const char *host, GError **error)
{
    g_autofree char *names = list_hosts(experiment, NULL);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("there is no kernel trace of a host “%s”; the hosts are: %s"), host, names);
    return FALSE;
}

/* The likeliest first. */
static gboolean
find_candidates(const WeftOutput *output, const WeftExperiment *experiment, const GArray *hosts, WeftRange range,
                GArray *candidates, GError **error)
{
    const char *host = weft_output_get_setting(output, &host_parameter);
    gboolean is_by_tid = *weft_output_get_setting(output, &tid_parameter) != '\0';
    g_autofree char *wanted =
        g_strstrip(g_strdup(weft_output_get_setting(output, is_by_tid ? &tid_parameter : &thread_parameter)));
    gboolean has_host = *host == '\0';

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);

        if (*host == '\0' || g_str_equal(host, weft_experiment_get_host(experiment, kernel->host)->name)) {
            has_host = TRUE;
            add_candidates(candidates, kernel, wanted, !is_by_tid, range);
        }
    }
    if (!has_host)
        return fail_for_host(experiment, host, error);
    if (candidates->len == 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    is_by_tid ? _("no thread has the tid “%s”; the table “threads” lists them")
                              : _("no thread is called “%s”; the table “threads” lists them"),
                    wanted);
        return FALSE;
    }
    if (g_array_index(candidates, Candidate, 0).kernel !=
        g_array_index(candidates, Candidate, candidates->len - 1).kernel) {
        g_autofree char *names = list_hosts(experiment, candidates);

        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("several hosts have a thread “%s”; choose with --set host=NAME from: %s"), wanted, names);
        return FALSE;
    }
    g_array_sort(candidates, compare_candidates);
    return TRUE;
}

static char *
describe_doubt(const GArray *candidates, const char *subject)
{
    g_autoptr(GString) ids = g_string_new(NULL);

    for (guint i = 1; i < candidates->len && i <= MAX_LISTED; i++) {
        const Candidate *other = &g_array_index(candidates, Candidate, i);

        if (other->alive_ns > 0)
            g_string_append_printf(ids, "%s%s", i > 1 ? ", " : "",
                                   i < MAX_LISTED ? get_id(other->kernel, other->number) : "…");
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
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    WeftRange whole = weft_experiment_get_range(experiment);

    self->range = whole;
    if (!weft_analysis_check(&weft_kernel_analysis, experiment, error) ||
        !weft_output_read_during(output, whole, &self->range, error) ||
        !find_candidates(output, experiment, hosts, self->range, candidates, error))
        return FALSE;

    const Candidate *chosen = &g_array_index(candidates, Candidate, 0);
    WeftPathLeg leg = {weft_thread_id_make(chosen->kernel, chosen->number), get_life(chosen->kernel, chosen->number)};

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

    if (*weft_output_get_setting(output, &tid_parameter) != '\0' ||
        *weft_output_get_setting(output, &thread_parameter) != '\0') {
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
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(hosts, thread);
    WeftThreadNumber number = weft_thread_id_get_number(thread);

    if (kernel == NULL)
        return NULL;

    GHashTable *settings = weft_output_settings_new();
    const char *id = get_id(kernel, number);
    gboolean is_reused = FALSE;

    range = weft_range_is_empty(range) ? get_life(kernel, number) : range;
    for (WeftThreadNumber other = number + 1; other < kernel->end_thread; other++)
        is_reused |= kernel->threads[other].tid == kernel->threads[number].tid;
    weft_output_settings_take(settings, WEFT_TID_KEY,
                              g_strconcat(id, is_reused && strchr(id, '#') == NULL ? "#1" : "", NULL));
    weft_output_settings_take(settings, WEFT_DURING_KEY,
                              g_strdup_printf("%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT, range.start_ns, range.end_ns));
    if (hosts->len > 1)
        weft_output_settings_take(settings, WEFT_HOST_KEY,
                                  g_strdup(weft_experiment_get_host(experiment, kernel->host)->name));
    return settings;
}
