#include "survey.h"

#include "filter-text.h"
#include "kernel-names.h"
#include "tasks/jobs.h"
#include "text.h"

#include <glib/gi18n.h>

#define MIN_PACED_WAITS 20
#define MIN_PACED_RESTS 15 /* of 20 jobs, a few may overrun */
#define N_SAMPLED_WAITS 32

/* Takes @filter. */
static char *
narrow_to_host(const WeftSurvey *self, char *filter, const char *host)
{
    if (self->sources.hosts->len <= 1)
        return filter;

    g_autofree char *taken = filter;
    g_autoptr(GString) test = g_string_new("host == ");

    weft_filter_append_quoted(test, host);
    return weft_filter_dup_narrowed(taken, test->str);
}

static char *
dup_thread_filter(const WeftSurvey *self, const WeftSuspect *suspect)
{
    return narrow_to_host(self, g_strdup_printf("tid == %d", suspect->record->tid),
                          weft_experiment_get_host(self->experiment, suspect->host->kernel->host)->name);
}

char *
weft_survey_dup_pair_filter(const WeftSurvey *self, const WeftSuspect *one, const WeftSuspect *other)
{
    g_autofree char *first = dup_thread_filter(self, one), *second = dup_thread_filter(self, other);

    return g_strdup_printf("%s || %s", first, second);
}

void
weft_survey_add(WeftSurvey *self, WeftFinding finding, const char *format, ...)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->sources.hosts, finding.thread);
    va_list arguments;

    va_start(arguments, format);
    finding.summary = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    finding.rule = self->rule;
    if (finding.subject == WEFT_NO_THREAD)
        finding.subject = finding.thread;
    if (weft_range_is_empty(finding.context))
        finding.context = finding.range;
    if (weft_range_overlaps(finding.context, weft_experiment_get_range(self->experiment)))
        finding.context = weft_range_intersect(finding.context, weft_experiment_get_range(self->experiment));
    if (kernel != NULL) {
        finding.tid = kernel->threads[weft_thread_id_get_number(finding.thread)].tid;
        g_free(finding.host);
        finding.host = g_strdup(weft_experiment_get_host(self->experiment, kernel->host)->name);
    }
    if (finding.filter != NULL && finding.host != NULL && !finding.filter_names_hosts)
        finding.filter = narrow_to_host(self, finding.filter, finding.host);
    g_array_append_val(self->findings, finding);
}

gboolean
weft_survey_has_found(const WeftSurvey *self, const WeftRule *rule, const WeftSuspect *suspect)
{
    for (guint i = self->findings->len; i-- > 0;) {
        const WeftFinding *finding = &g_array_index(self->findings, WeftFinding, i);

        if (finding->thread != suspect->id || finding->rule == rule)
            return finding->thread == suspect->id;
    }
    return FALSE;
}

const GArray *
weft_survey_get_waits(const WeftSurvey *self)
{
    return self->waits;
}

WeftWaitCause
weft_survey_find_cause(const WeftSurvey *self, const WeftSuspect *suspect, WeftInterval wait)
{
    WeftWaitCause cause =
        weft_wait_cause_find(&self->sources, suspect->host->kernel, suspect->number, wait, G_MAXINT64);

    if (cause.sending.kernel != NULL)
        cause.thread = weft_wait_cause_of_sending(&self->sources, cause.sending).thread;
    return cause;
}

gint64
weft_suspect_get_priority(const WeftSuspect *self, gint64 time_ns)
{
    gint64 priority;

    return weft_kernel_results_get_near(self->host->kernel, self->number, WEFT_THREAD_PRIORITY, time_ns, &priority)
               ? priority
               : WEFT_NICE_ZERO_PRIORITY;
}

gboolean
weft_suspect_is_real_time(const WeftSuspect *self)
{
    return weft_suspect_get_priority(self, self->life.start_ns + weft_range_length(self->life) / 2) <
           WEFT_FIRST_NORMAL_PRIORITY;
}

/* A cursor would count the rows of every class, which takes several times as long. */
static WeftEvent
get_event(const WeftStore *store, guint64 number)
{
    const WeftChunk *chunk = weft_store_get_chunk(store, weft_store_find_chunk(store, number));
    const WeftColumn groups = chunk->groups;
    guint position = (guint)(number - chunk->first_event), row = 0;
    guint64 group = weft_column_get(&groups, position);

    for (guint i = 0; i < position; i++)
        row += weft_column_get(&groups, i) == group;
    return (WeftEvent){
        .time_ns = weft_column_get_signed(&chunk->times, position),
        .cpu = (int)weft_column_get_signed(&chunk->cpus, position),
        .class = weft_store_get_class(store, chunk->group_list[group].class_index),
        .chunk = chunk,
        .group = &chunk->group_list[group],
        .row = row,
    };
}

static gboolean
read_field_in(const WeftSurvey *self, const WeftSuspect *suspect, WeftListedEvent listed, const char *field,
              gint64 *value)
{
    WeftPartyFinder *parties = self->parties->pdata[suspect->host - self->hosts];
    guint64 end = weft_trace_count_before(listed.trace, listed.time_ns + 1);
    const WeftEvent *event = &listed.event;

    for (guint64 number = weft_trace_count_before(listed.trace, listed.time_ns); number < end; number++) {
        listed.event = get_event(listed.trace->store, number);

        const WeftField *found = weft_event_class_find_field(event->class, WEFT_SCOPE_PAYLOAD, field);

        if (weft_field_is_integer(found) && weft_party_finder_find(parties, &listed).recorder == suspect->record->tid) {
            *value = (gint64)weft_value_get_integer(&(WeftValue){found, event->chunk, event->group, event->row});
            return TRUE;
        }
    }
    return FALSE;
}

gboolean
weft_survey_read_field(const WeftSurvey *self, const WeftSuspect *suspect, gint64 time_ns, const char *field,
                       gint64 *value)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(self->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self->experiment, i);

        if (trace->host == suspect->host->kernel->host &&
            read_field_in(self, suspect, (WeftListedEvent){time_ns, trace}, field, value))
            return TRUE;
    }
    return FALSE;
}

/* Finding a pace costs thousands of look-ups, which a few spare most threads. */
static gboolean
seems_timed(const WeftSurvey *self, const WeftSuspect *suspect)
{
    guint n_blocked = 0, n_timed = 0, step = self->waits->len / N_SAMPLED_WAITS | 1;

    for (guint i = 0; i < self->waits->len && n_blocked < MIN_PACED_RESTS; i++)
        n_blocked += (guint)weft_interval_is_in(g_array_index(self->waits, WeftInterval, i), WEFT_STATES_BLOCKED);
    for (guint i = 0; i < self->waits->len && n_blocked == MIN_PACED_RESTS && n_timed < 2; i += step) {
        WeftInterval wait = g_array_index(self->waits, WeftInterval, i);

        n_timed += weft_interval_is_in(wait, WEFT_STATES_BLOCKED) &&
                   weft_survey_find_cause(self, suspect, wait).thread == WEFT_NO_THREAD;
    }
    return n_timed == 2;
}

static GArray *
find_jobs(WeftSurvey *self, const WeftSuspect *suspect)
{
    const WeftKernelResults *kernel = suspect->host->kernel;
    gboolean is_real_time = weft_suspect_is_real_time(suspect);

    if (self->waits->len < MIN_PACED_WAITS || suspect->is_vcpu ||
        (suspect->is_of_kernel && !g_str_has_prefix(weft_suspect_get_name(suspect), "irq/")) ||
        (!is_real_time && !seems_timed(self, suspect)))
        return NULL;
    if (!weft_pace_find(kernel, suspect->host->releases, suspect->number, &self->pace) || self->pace.period_ns == 0 ||
        (!self->pace.is_timed && !is_real_time))
        return NULL;

    g_autoptr(WeftTaskModel) model = weft_task_model_new_for_thread(self->experiment, suspect->id);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    return weft_jobs_find(model, suspect->host->releases, warnings, NULL);
}

const GArray *
weft_survey_get_jobs(WeftSurvey *self, const WeftSuspect *suspect)
{
    if (self->jobs == NULL)
        self->jobs = find_jobs(self, suspect);
    if (self->jobs == NULL)
        self->jobs = g_array_new(FALSE, FALSE, sizeof(WeftTaskJob));
    return self->jobs;
}

const WeftSuspect *
weft_survey_get_thread(const WeftSurvey *self, WeftThreadId thread)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->sources.hosts, thread);

    if (kernel == NULL)
        return NULL;
    return &self->hosts[kernel - (const WeftKernelResults *)self->sources.hosts->data]
                .threads[weft_thread_id_get_number(thread)];
}

const WeftSurveyedHost *
weft_survey_find_host(const WeftSurvey *self, const char *name)
{
    for (guint i = 0; i < self->sources.hosts->len; i++) {
        if (g_str_equal(weft_experiment_get_host(self->experiment, self->hosts[i].kernel->host)->name, name))
            return &self->hosts[i];
    }
    return NULL;
}

/* Takes @text. */
static const char *
keep(WeftSurvey *self, char *text)
{
    g_autofree char *taken = text;

    return g_string_chunk_insert(self->texts, taken);
}

const char *
weft_survey_say(WeftSurvey *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *text = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    return keep(self, weft_text_dup_printable(text));
}

const char *
weft_survey_say_amount(WeftSurvey *self, double amount, const char *unit)
{
    return keep(self, weft_format_quantity(amount, unit));
}

const char *
weft_survey_say_time(WeftSurvey *self, gint64 duration_ns)
{
    return weft_survey_say_amount(self, (double)duration_ns, "ns");
}

const char *
weft_survey_say_count(WeftSurvey *self, guint64 count)
{
    return keep(self, weft_format_count(count));
}

const char *
weft_survey_say_share(WeftSurvey *self, gint64 part, gint64 whole)
{
    return keep(self, weft_format_share(whole > 0 ? (double)part / (double)whole : 0));
}

const char *
weft_survey_say_on_host(WeftSurvey *self, const char *words, const WeftKernelResults *kernel)
{
    if (self->sources.hosts->len == 1)
        return g_string_chunk_insert(self->texts, words);
    return weft_survey_say(self, _("%s on %s"), words, weft_experiment_get_host(self->experiment, kernel->host)->name);
}

const char *
weft_survey_say_thread(WeftSurvey *self, WeftThreadId thread)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->sources.hosts, thread);

    if (kernel == NULL)
        return _("an unknown thread");

    g_autofree char *name = weft_kernel_results_describe_thread(kernel, weft_thread_id_get_number(thread), G_MAXINT64);

    if (*weft_kernel_results_get_name_at(kernel, weft_thread_id_get_number(thread), G_MAXINT64) == '\0')
        return weft_survey_say_on_host(self, weft_survey_say(self, _("thread %s"), name), kernel);
    return weft_survey_say_on_host(self, name, kernel);
}
