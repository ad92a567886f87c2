#include "survey.h"

#include "filter-text.h"
#include "kernel-names.h"
#include "kernel/thread-choice.h"
#include "tasks/jobs.h"
#include "text.h"

#include <glib/gi18n.h>

#define KTHREADD_PID 2
#define MIN_NOTABLE_SHARE 0.02
#define NOTABLE_ALONE_NS (100 * WEFT_NS_PER_MS)
#define MIN_PACED_WAITS 20
#define N_SAMPLED_WAITS 32

static void
finding_clear(gpointer data)
{
    WeftFinding *self = data;

    g_free(self->filter);
    g_free(self->host);
    g_free(self->summary);
}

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

gboolean
weft_surveyed_host_is_notable(const WeftSurveyedHost *self, gint64 total_ns, gint64 longest_ns)
{
    return longest_ns >= NOTABLE_ALONE_NS ||
           (total_ns >= WEFT_NOTABLE_NS && (double)total_ns >= MIN_NOTABLE_SHARE * (double)self->traced_ns);
}

gboolean
weft_survey_read_field(const WeftSurvey *self, const WeftSuspect *suspect, gint64 time_ns, const char *field,
                       gint64 *value)
{
    g_autoptr(WeftEventList) list =
        weft_event_list_new(self->experiment, weft_event_list_count_before(self->experiment, time_ns));

    for (WeftListedEvent listed; weft_event_list_next(list, &listed) && listed.time_ns == time_ns;) {
        const WeftEvent *event = &listed.event;
        const WeftField *found = weft_event_class_find_field(event->class, WEFT_SCOPE_PAYLOAD, field);

        if (found != NULL && (found->kind == WEFT_FIELD_SIGNED || found->kind == WEFT_FIELD_UNSIGNED) &&
            listed.trace->host == suspect->host->kernel->host &&
            weft_party_finder_find(suspect->host->parties, &listed).recorder == suspect->record->tid) {
            *value = (gint64)weft_value_get_integer(&(WeftValue){found, event->chunk, event->group, event->row});
            return TRUE;
        }
    }
    return FALSE;
}

/* Finding a pace costs thousands of look-ups, which a few spare most threads. */
static gboolean
seems_timed(const WeftSurvey *self, const WeftSuspect *suspect)
{
    guint n_timed = 0, step = self->waits->len / N_SAMPLED_WAITS | 1;

    for (guint i = 0; i < self->waits->len && n_timed < 2; i += step) {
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
    WeftPace pace;

    if (self->waits->len < MIN_PACED_WAITS || suspect->is_vcpu ||
        (suspect->is_of_kernel && !g_str_has_prefix(weft_suspect_get_name(suspect), "irq/")) ||
        (!is_real_time && !seems_timed(self, suspect)))
        return NULL;
    if (self->releases == NULL)
        self->releases = weft_releases_new(self->experiment, kernel);
    if (!weft_pace_find(kernel, self->releases, suspect->number, &pace) || pace.period_ns == 0 ||
        (!pace.is_timed && !is_real_time))
        return NULL;

    g_autoptr(WeftTaskModel) model = weft_task_model_new_for_thread(self->experiment, suspect->id);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    return weft_jobs_find(model, self->releases, warnings, NULL);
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

const WeftSuspect *
weft_surveyed_host_find(const WeftSurveyedHost *self, gint64 tid, gint64 time_ns)
{
    const WeftSuspect *found = NULL;

    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < self->kernel->end_thread; number++) {
        const WeftSuspect *thread = &self->threads[number];

        if (thread->record->tid == tid && (found == NULL || thread->life.start_ns <= time_ns))
            found = thread;
    }
    return found;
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

    return weft_survey_say_on_host(self, name, kernel);
}

static gboolean
is_tracer(const char *name)
{
    static const char *const names[] = {"lttng",  "trace-cmd",     "perf",   "perfetto",
                                        "traced", "traced_probes", "atrace", NULL};

    return g_str_has_prefix(name, "lttng-") || g_strv_contains(names, name);
}

/* For traces that do not tell whose child a thread is. */
static gboolean
has_kernel_name(const char *name)
{
    static const char *const starts[] = {"kworker/", "ksoftirqd/", "ktimers/", "migration/",
                                         "irq/",     "rcu",        "watchdog/"};

    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_str_has_prefix(name, starts[i]))
            return TRUE;
    }
    return FALSE;
}

static WeftRange
find_traced_range(const WeftKernelResults *kernel)
{
    WeftRange traced = {G_MAXINT64, G_MININT64};

    for (guint i = 0; i < kernel->n_cpus; i++) {
        WeftRange extent = weft_history_get_extent(kernel->history, kernel->cpus[i].occupant);

        if (!weft_range_is_empty(extent))
            traced = (WeftRange){MIN(traced.start_ns, extent.start_ns), MAX(traced.end_ns, extent.end_ns)};
    }
    return traced;
}

static void
meet_host(WeftSurveyedHost *host, const WeftKernelResults *kernel, const WeftSurvey *survey)
{
    WeftRange traced = find_traced_range(kernel);

    *host = (WeftSurveyedHost){kernel, weft_range_intersect(traced, survey->range),
                               g_new(WeftSuspect, kernel->end_thread), weft_party_finder_new(kernel)};
    for (guint i = 0; i < kernel->n_cpus; i++) {
        gint64 totals_ns[WEFT_MAX_STATES];

        weft_history_sum(kernel->history, kernel->cpus[i].occupant, host->range, totals_ns);
        host->traced_ns = MAX(host->traced_ns, totals_ns[WEFT_OCCUPANT_IDLE] + totals_ns[WEFT_OCCUPANT_THREAD]);
    }
    for (WeftThreadNumber number = 0; number < kernel->end_thread; number++)
        host->threads[number] =
            (WeftSuspect){host, number, weft_thread_id_make(kernel, number), &kernel->threads[number]};
    for (WeftThreadNumber number = kernel->end_thread; number-- > WEFT_NOBODY + 1;) {
        WeftSuspect *self = &host->threads[number];
        WeftRange life = weft_kernel_results_get_life(kernel, number);

        self->life = weft_range_intersect(life, host->range);
        weft_history_sum(kernel->history, self->record->folder + WEFT_THREAD_STATE, self->life, self->totals_ns);
        self->has_exited = life.end_ns < traced.end_ns;
        self->is_of_kernel = self->record->ppid == KTHREADD_PID || self->totals_ns[WEFT_STATE_KERNEL] > 0 ||
                             self->totals_ns[WEFT_THREAD_IDLE] > 0 || has_kernel_name(weft_suspect_get_name(self));
        self->is_vcpu = weft_machines_find_thread(survey->layers->machines, kernel->host, number) != NULL;
        self->is_of_tracer = is_tracer(weft_suspect_get_name(weft_suspect_get_process(self))) ||
                             g_str_has_suffix(weft_suspect_get_name(self), "-ust");
        if (self->record->parent != WEFT_NOBODY) {
            self->next_sibling = host->threads[self->record->parent].first_child;
            host->threads[self->record->parent].first_child = number;
        }
    }
}

static void
look_at_thread(WeftSurvey *self, const WeftRule *const *rules, const WeftSuspect *suspect)
{
    WeftInterval batch[WEFT_SURVEY_BATCH];
    WeftIntervalIter iter;

    g_array_set_size(self->waits, 0);
    weft_suspect_walk(suspect, suspect->life, &iter);
    for (guint count; (count = weft_interval_iter_read(&iter, WEFT_STATES_RUNNABLE | WEFT_STATES_BLOCKED, batch,
                                                       G_N_ELEMENTS(batch))) > 0;)
        g_array_append_vals(self->waits, batch, count);
    for (; *rules != NULL; rules++) {
        self->rule = *rules;
        if (self->rule->look_at_thread != NULL)
            self->rule->look_at_thread(self, suspect);
    }
    g_clear_pointer(&self->jobs, g_array_unref);
}

static void
look_at_host(WeftSurvey *self, const WeftRule *const *rules, const WeftSurveyedHost *host)
{
    const WeftSuspect *threads = host->threads;

    if (weft_range_is_empty(host->range))
        return;
    for (WeftThreadNumber number = WEFT_NOBODY + 1;
         number < host->kernel->end_thread && !g_cancellable_is_cancelled(self->cancellable); number++) {
        if (!threads[number].is_of_tracer && !weft_range_is_empty(threads[number].life))
            look_at_thread(self, rules, &threads[number]);
    }
    for (; *rules != NULL && !g_cancellable_is_cancelled(self->cancellable); rules++) {
        self->rule = *rules;
        if (self->rule->look_at_host != NULL)
            self->rule->look_at_host(self, host);
    }
    g_clear_pointer(&self->releases, weft_releases_free);
}

GArray *
weft_survey_run(const WeftRule *const *rules, WeftExperiment *experiment, WeftRange range, GCancellable *cancellable)
{
    g_autoptr(WeftLayers) layers = weft_layers_new(experiment);
    g_autoptr(WeftPathWalk) walk = weft_path_walk_new(experiment);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(WeftInterval));
    g_autofree WeftSurveyedHost *hosts = g_new(WeftSurveyedHost, layers->hosts->len);
    WeftSurvey self = {experiment,
                       range,
                       cancellable,
                       layers,
                       {layers->hosts, weft_packets_new(experiment)},
                       walk,
                       hosts,
                       .findings = g_array_new(FALSE, FALSE, sizeof(WeftFinding)),
                       .texts = texts,
                       .waits = waits};

    g_array_set_clear_func(self.findings, finding_clear);
    for (guint i = 0; i < layers->hosts->len; i++)
        meet_host(&hosts[i], &g_array_index(layers->hosts, WeftKernelResults, i), &self);
    for (guint i = 0; i < layers->hosts->len; i++)
        look_at_host(&self, rules, &hosts[i]);
    for (; *rules != NULL && !g_cancellable_is_cancelled(cancellable); rules++) {
        self.rule = *rules;
        if (self.rule->look != NULL)
            self.rule->look(&self);
    }
    for (guint i = 0; i < layers->hosts->len; i++) {
        g_free(hosts[i].threads);
        weft_party_finder_free(hosts[i].parties);
    }
    weft_packets_free(self.sources.packets);
    return self.findings;
}
