#include "task-model.h"

#include "adjustment.h"
#include "event-list.h"
#include "events/event-filter.h"
#include "filter-check.h"
#include "order.h"
#include "units.h"

#include <glib/gi18n.h>

static const WeftOutputParameter edge_parameters[WEFT_N_JOB_EDGES] = {
    {{WEFT_START_KEY, N_("A job starts at an event that matches this filter")},
     .is_needed = TRUE,
     .placeholder = "EXPR"},
    {{WEFT_END_KEY, N_("A job ends at an event that matches this filter")}},
};
static const WeftOutputParameter deadline_parameter = {
    {WEFT_DEADLINE_KEY, N_("How long after its release a job must end; by default the period")}};
static const WeftOutputParameter period_parameter = {
    {WEFT_PERIOD_KEY, N_("The time between releases; by default it is measured")}};
static const WeftOutputParameter release_parameter = {
    {WEFT_RELEASE_KEY, N_("The field of the start event that says when the job was due")}};
static const WeftOutputParameter causes_parameter = {
    {WEFT_CAUSES_KEY, N_("Which jobs are given a cause"),
     (const char *const[]){"missed", "outliers", "all", "none", NULL}}};
const WeftOutputParameter weft_job_parameter = {
    {WEFT_JOB_KEY, N_("The job to compare with a typical one: its number, or @TIME; by default the worst")}};

const WeftOutputParameter *const weft_task_parameters[] = {
    &weft_thread_name_parameter,
    &weft_tid_parameter,
    &weft_host_parameter,
    &edge_parameters[WEFT_JOB_START],
    &edge_parameters[WEFT_JOB_END],
    &deadline_parameter,
    &period_parameter,
    &release_parameter,
    &causes_parameter,
    &weft_job_parameter,
    NULL,
};

char *
weft_task_settings_dup_question(const WeftOutput *output)
{
    GString *question = g_string_new("jobs");

    for (const WeftOutputParameter *const *each = weft_task_parameters; *each != &weft_job_parameter; each++) {
        const char *value = weft_output_get_setting(output, *each);

        g_string_append_printf(question, " %zu:%s", strlen(value), value);
    }
    return g_string_free(question, FALSE);
}

/* A bare number is nanoseconds, as everywhere; but nobody means a few of those. */
gboolean
weft_task_read_length(const char *key, const char *text, gint64 *length_ns, GError **error)
{
    g_autofree char *typed = g_strstrip(g_strdup(text));

    *length_ns = 0;
    if (*typed == '\0' || (weft_shift_parse(typed, length_ns, NULL) && *length_ns > 0 &&
                           (*length_ns >= WEFT_NS_PER_US || !g_ascii_isdigit(typed[strlen(typed) - 1]))))
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("%s cannot be “%s”; give a length of time with a unit, such as 1ms or 250us"), key, text);
    return FALSE;
}

static gboolean
read_filter(WeftTaskModel *self, const WeftOutput *output, WeftJobEdge edge, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(weft_output_get_setting(output, &edge_parameters[edge])));
    WeftFilterSpan place;

    if (*text == '\0')
        return TRUE;
    if (self->schema == NULL)
        self->schema = weft_event_schema_new(self->experiment);
    self->filters[edge] = weft_filter_new(text, weft_experiment_get_range(self->experiment), &place, error);
    if (self->filters[edge] != NULL &&
        weft_filter_check(self->filters[edge], weft_event_schema_get_whole(self->schema), &place, error))
        return TRUE;
    g_prefix_error(error, _("%s, at character %ld of “%s”: "), edge_parameters[edge].base.key,
                   g_utf8_strlen(text, (gssize)place.start) + 1, text);
    return FALSE;
}

static int
compare_threads(gconstpointer one, gconstpointer other)
{
    const WeftTaskThread *a = one, *b = other;

    return a->tid != b->tid ? WEFT_COMPARE(a->tid, b->tid) : WEFT_COMPARE(a->born_ns, b->born_ns);
}

static void
add_thread(WeftTaskModel *self, WeftThreadNumber number)
{
    WeftTaskThread thread = {self->kernel->threads[number].tid, number,
                             weft_kernel_results_get_life(self->kernel, number).start_ns};

    g_array_append_val(self->threads, thread);
}

static gboolean
find_named_host(WeftTaskModel *self, const char *name, GError **error)
{
    for (self->host = 0; self->host < weft_experiment_get_n_hosts(self->experiment); self->host++) {
        if (g_str_equal(weft_experiment_get_host(self->experiment, self->host)->name, name))
            return TRUE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("there is no host “%s”; “weft info” lists them"), name);
    return FALSE;
}

/* Where no thread tells, it is the one with the first start. */
static gboolean
find_host(WeftTaskModel *self, const WeftOutput *output, GError **error)
{
    const char *name = weft_output_get_setting(output, &weft_host_parameter);
    WeftListedEvent event;
    guint64 row = 0;

    if (*name != '\0')
        return find_named_host(self, name, error);
    if (!weft_event_filter_seek(self->filters[WEFT_JOB_START], self->schema, WEFT_SEEK_FORWARD, &row, self->cancellable,
                                error))
        return FALSE;

    g_autoptr(WeftEventList) list = row != WEFT_NO_MATCH ? weft_event_list_new(self->experiment, row) : NULL;

    self->host = list != NULL && weft_event_list_next(list, &event) ? event.trace->host : 0;
    return TRUE;
}

static gboolean
take_named_threads(WeftTaskModel *self, const WeftOutput *output, GError **error)
{
    g_autoptr(GArray) chosen = weft_output_choose_threads(output, self->experiment, self->hosts,
                                                          weft_experiment_get_range(self->experiment), error);

    if (chosen == NULL)
        return FALSE;
    self->kernel = g_array_index(chosen, WeftChosenThread, 0).kernel;
    self->host = self->kernel->host;
    for (guint i = 0; i < chosen->len; i++)
        add_thread(self, g_array_index(chosen, WeftChosenThread, i).number);
    return TRUE;
}

static gboolean
find_threads(WeftTaskModel *self, const WeftOutput *output, GError **error)
{
    if (*self->wanted != '\0' && self->hosts->len > 0)
        return take_named_threads(self, output, error);
    if (self->filters[WEFT_JOB_START] == NULL) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                            *self->wanted != '\0'
                                ? _("without the scheduler's events, a job needs start and end: filters for the events "
                                    "that begin and finish it")
                                : _("a job needs a thread, or a filter for its start"));
        return FALSE;
    }
    if (!find_host(self, output, error))
        return FALSE;
    self->kernel = weft_kernel_results_find(self->hosts, self->host);
    for (WeftThreadNumber number = WEFT_NOBODY + 1; self->kernel != NULL && number < self->kernel->end_thread; number++)
        add_thread(self, number);
    return TRUE;
}

static WeftTaskModel *
model_new(WeftExperiment *experiment, char *wanted, char *release_field)
{
    WeftTaskModel *self = g_new(WeftTaskModel, 1);

    *self = (WeftTaskModel){
        .experiment = weft_experiment_ref(experiment),
        .hosts = weft_kernel_results_list(experiment),
        .wanted = wanted,
        .threads = g_array_new(FALSE, FALSE, sizeof(WeftTaskThread)),
        .release_field = release_field,
    };
    return self;
}

WeftTaskModel *
weft_task_model_new(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftTaskModel) self =
        model_new(experiment, weft_output_dup_wanted_thread(output),
                  g_strstrip(g_strdup(weft_output_get_setting(output, &release_parameter))));

    self->cancellable = output->cancellable != NULL ? g_object_ref(output->cancellable) : NULL;
    self->explained = weft_output_get_choice(output, &causes_parameter);
    if (!weft_task_read_length(WEFT_DEADLINE_KEY, weft_output_get_setting(output, &deadline_parameter),
                               &self->deadline_ns, error) ||
        !weft_task_read_length(WEFT_PERIOD_KEY, weft_output_get_setting(output, &period_parameter), &self->period_ns,
                               error) ||
        !read_filter(self, output, WEFT_JOB_START, error) || !read_filter(self, output, WEFT_JOB_END, error) ||
        !find_threads(self, output, error))
        return NULL;
    g_array_sort(self->threads, compare_threads);
    if (self->kernel != NULL)
        self->scheduled = weft_kernel_results_get_range(self->kernel);
    return g_steal_pointer(&self);
}

WeftTaskModel *
weft_task_model_new_for_thread(WeftExperiment *experiment, WeftThreadId thread)
{
    WeftTaskModel *self = model_new(experiment, NULL, g_strdup(""));

    self->kernel = weft_kernel_results_find_thread(self->hosts, thread);
    self->host = self->kernel->host;
    self->scheduled = weft_kernel_results_get_range(self->kernel);
    self->wanted = g_strdup(weft_kernel_results_get_id(self->kernel, weft_thread_id_get_number(thread)));
    add_thread(self, weft_thread_id_get_number(thread));
    return self;
}

void
weft_task_model_free(WeftTaskModel *self)
{
    for (guint edge = 0; edge < WEFT_N_JOB_EDGES; edge++)
        g_clear_pointer(&self->filters[edge], weft_filter_unref);
    g_clear_pointer(&self->schema, weft_event_schema_free);
    g_clear_object(&self->cancellable);
    g_array_unref(self->threads);
    g_array_unref(self->hosts);
    weft_experiment_unref(self->experiment);
    g_free(self->wanted);
    g_free(self->release_field);
    g_free(self);
}

static const WeftTaskThread *
find_thread(const WeftTaskModel *self, gint32 tid, gint64 time_ns)
{
    const WeftTaskThread *threads = &g_array_index(self->threads, WeftTaskThread, 0),
                         wanted = {tid, .born_ns = time_ns};
    guint low = 0, high = self->threads->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if (compare_threads(&threads[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && threads[low - 1].tid == tid ? &threads[low - 1] : NULL;
}

gboolean
weft_task_model_has_thread(const WeftTaskModel *self, gint32 tid, const char *name, gint64 time_ns,
                           WeftThreadNumber *number)
{
    const WeftTaskThread *thread = self->threads->len > 0 ? find_thread(self, tid, time_ns) : NULL;

    *number = thread != NULL && time_ns <= weft_kernel_results_get_life(self->kernel, thread->number).end_ns
                  ? thread->number
                  : WEFT_NOBODY;
    if (*self->wanted == '\0')
        return tid != 0;
    if (*number != WEFT_NOBODY || weft_range_contains(self->scheduled, time_ns))
        return *number != WEFT_NOBODY;
    return weft_thread_name_is(name, self->wanted) ||
           (g_ascii_isdigit(*self->wanted) && tid == g_ascii_strtoll(self->wanted, NULL, 10));
}
