/* What all rules want to know of a host: its threads' totals and kin, and where its trace cannot be trusted. */
#include "kernel/thread-choice.h"
#include "range-set.h"
#include "survey.h"

#define KTHREADD_PID 2
#define MIN_NOTABLE_SHARE 0.02
#define NOTABLE_ALONE_NS (100 * WEFT_NS_PER_MS)
#define KNOWN_OCCUPANTS (1u << WEFT_OCCUPANT_IDLE | 1u << WEFT_OCCUPANT_THREAD)

/* A missing switch shows only if a later event contradicts it. Where that is common, many more went unnoticed. */
#define MIN_PATCHY_REPAIRS 5
#define TURNS_A_PATCHY_REPAIR 500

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

/* Gaps outside the range count too: a frequency may have been set long before. */
static void
meet_cpus(WeftSurveyedHost *host, WeftRange traced)
{
    const WeftKernelResults *kernel = host->kernel;
    guint64 n_turns = 0, n_repairs = weft_surveyed_host_count_missed_switches(host);

    for (const WeftCpuRecord *cpu = kernel->cpus; cpu < kernel->cpus + kernel->n_cpus; cpu++) {
        gint64 totals_ns[WEFT_MAX_STATES];
        WeftIntervalIter iter;

        n_turns += weft_history_count(kernel->history, cpu->occupant, traced);
        weft_history_sum(kernel->history, cpu->occupant, host->range, totals_ns);
        host->traced_ns = MAX(host->traced_ns, weft_sum_states(totals_ns, KNOWN_OCCUPANTS));
        weft_history_sum(kernel->history, cpu->occupant, traced, totals_ns);
        if (weft_sum_states(totals_ns, WEFT_STATES_UNCERTAIN) == 0 || weft_sum_states(totals_ns, KNOWN_OCCUPANTS) == 0)
            continue;
        weft_interval_iter_init(&iter, kernel->history, cpu->occupant, traced);
        for (WeftInterval gap; weft_interval_iter_read(&iter, WEFT_STATES_UNCERTAIN, &gap, 1) > 0;) {
            /* Before its first switch, a CPU keeps one thread, if an unknown one. */
            if (weft_state_of(gap.value) == WEFT_STATE_LOST || gap.range.start_ns > traced.start_ns)
                g_array_append_val(host->gaps, gap.range);
        }
    }
    weft_range_set_join(host->gaps);
    host->is_patchy = n_repairs >= MIN_PATCHY_REPAIRS && n_repairs >= n_turns / TURNS_A_PATCHY_REPAIR;
}

static void
list_threads(WeftSurveyedHost *host)
{
    const WeftKernelResults *kernel = host->kernel;

    for (WeftThreadNumber number = 0; number < kernel->end_thread; number++)
        host->threads[number] =
            (WeftSuspect){host, number, weft_thread_id_make(kernel, number), &kernel->threads[number]};
    for (WeftThreadNumber number = kernel->end_thread; number-- > WEFT_NOBODY + 1;) {
        WeftThreadNumber parent = kernel->threads[number].parent;

        if (parent != WEFT_NOBODY) {
            host->threads[number].next_sibling = host->threads[parent].first_child;
            host->threads[parent].first_child = number;
        }
    }
}

void
weft_suspect_measure(WeftSuspect *self, const WeftLayers *layers)
{
    const WeftKernelResults *kernel = self->host->kernel;
    WeftRange life = weft_kernel_results_get_life(kernel, self->number);

    self->life = weft_range_intersect(life, self->host->range);
    weft_history_prefetch(kernel->history, self->record->folder + WEFT_THREAD_STATE);
    weft_history_sum(kernel->history, self->record->folder + WEFT_THREAD_STATE, self->life, self->totals_ns);
    self->has_exited = life.end_ns < self->host->traced_until_ns;
    self->is_of_kernel = self->record->ppid == KTHREADD_PID || self->totals_ns[WEFT_STATE_KERNEL] > 0 ||
                         self->totals_ns[WEFT_THREAD_IDLE] > 0 || has_kernel_name(weft_suspect_get_name(self));
    self->is_vcpu = weft_machines_find_thread(layers->machines, kernel->host, self->number) != NULL;
    self->is_of_tracer = is_tracer(weft_suspect_get_name(weft_suspect_get_process(self))) ||
                         g_str_has_suffix(weft_suspect_get_name(self), "-ust");
}

void
weft_surveyed_host_init(WeftSurveyedHost *self, const WeftExperiment *experiment, const WeftKernelResults *kernel,
                        WeftRange range)
{
    WeftRange traced = weft_kernel_results_get_range(kernel);

    *self = (WeftSurveyedHost){kernel,
                               weft_range_intersect(traced, range),
                               g_new(WeftSuspect, kernel->end_thread),
                               weft_releases_new(experiment, kernel),
                               g_array_new(FALSE, FALSE, sizeof(WeftRange)),
                               traced.end_ns};
    meet_cpus(self, traced);
    list_threads(self);
}

void
weft_surveyed_host_clear(WeftSurveyedHost *self)
{
    g_free(self->threads);
    weft_releases_free(self->releases);
    g_array_unref(self->gaps);
}

gboolean
weft_surveyed_host_is_sure(const WeftSurveyedHost *self, WeftRange range)
{
    return !self->is_patchy && !weft_range_set_overlaps(self->gaps, range);
}

gboolean
weft_surveyed_host_is_notable(const WeftSurveyedHost *self, gint64 total_ns, gint64 longest_ns)
{
    return longest_ns >= NOTABLE_ALONE_NS ||
           (total_ns >= WEFT_NOTABLE_NS && (double)total_ns >= MIN_NOTABLE_SHARE * (double)self->traced_ns);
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
