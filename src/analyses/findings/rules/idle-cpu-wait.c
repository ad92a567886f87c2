/* A thread that queues for a busy CPU while another has nothing to do. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

/* The scheduler does not move a thread for less. */
#define MIN_WAIT_NS (2 * WEFT_NS_PER_MS)
#define MIN_SHARE 0.1

/* The CPU that is idle in the middle of @wait and for the most of it; or NULL. */
static const WeftCpuRecord *
find_idle_cpu(const WeftKernelResults *kernel, WeftRange wait, gint64 *idle_ns)
{
    const WeftCpuRecord *idlest = NULL;
    gint64 totals_ns[WEFT_MAX_STATES];
    WeftInterval middle;

    *idle_ns = 0;
    for (const WeftCpuRecord *cpu = kernel->cpus;
         cpu < kernel->cpus + kernel->n_cpus && *idle_ns < weft_range_length(wait); cpu++) {
        if (!weft_history_get_at(kernel->history, cpu->occupant, wait.start_ns + weft_range_length(wait) / 2,
                                 &middle) ||
            weft_state_of(middle.value) != WEFT_OCCUPANT_IDLE)
            continue;
        weft_history_sum(kernel->history, cpu->occupant, wait, totals_ns);
        if (totals_ns[WEFT_OCCUPANT_IDLE] > *idle_ns) {
            *idle_ns = totals_ns[WEFT_OCCUPANT_IDLE];
            idlest = cpu;
        }
    }
    return idlest;
}

/* The waits behind one other thread. */
typedef struct {
    WeftThreadNumber rival;
    gint64 cost_ns, worst_ns;
    WeftRange worst;
    guint cpu, idle_cpu; /* in that */
} Queueing;

static void
add_wait(GHashTable *by_rival, const WeftSuspect *suspect, WeftRange wait)
{
    const WeftKernelResults *kernel = suspect->host->kernel;
    gint64 middle_ns = wait.start_ns + weft_range_length(wait) / 2, idle_ns, cpu;
    const WeftCpuRecord *idle = find_idle_cpu(kernel, wait, &idle_ns);

    if (idle == NULL || !weft_kernel_results_get_near(kernel, suspect->number, WEFT_THREAD_CPU, middle_ns, &cpu))
        return;

    WeftThreadNumber rival = weft_kernel_results_get_occupant(kernel, (guint)cpu, middle_ns);
    Queueing *self = g_hash_table_lookup(by_rival, GUINT_TO_POINTER(rival));

    if (rival == WEFT_NOBODY || suspect->host->threads[rival].is_vcpu)
        return;
    if (self == NULL)
        g_hash_table_insert(by_rival, GUINT_TO_POINTER(rival), self = g_new0(Queueing, 1));
    if (idle_ns > self->worst_ns)
        *self = (Queueing){rival, self->cost_ns, idle_ns, wait, (guint)cpu, idle->number};
    self->cost_ns += idle_ns;
}

/* Where a virtual CPU has a part in it, stolen time tells the story. A real-time thread is moved at once if it may be.
 */
static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    if (weft_suspect_sum(suspect, WEFT_STATES_RUNNABLE) < WEFT_NOTABLE_NS || suspect->is_of_kernel ||
        suspect->is_vcpu || weft_suspect_is_real_time(suspect) || suspect->host->kernel->report->n_unrecorded_cpus > 0)
        return;

    const GArray *waits = weft_survey_get_waits(survey);
    g_autoptr(GHashTable) by_rival = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter iter;
    Queueing most = {0}, *one;
    gint64 cost_ns = 0;

    for (guint i = 0; i < waits->len; i++) {
        WeftInterval wait = g_array_index(waits, WeftInterval, i);

        wait.range = weft_range_intersect(wait.range, suspect->life);
        if (weft_interval_is_in(wait, WEFT_STATES_RUNNABLE) && weft_range_length(wait.range) >= MIN_WAIT_NS &&
            weft_surveyed_host_is_sure(suspect->host, wait.range))
            add_wait(by_rival, suspect, wait.range);
    }
    for (g_hash_table_iter_init(&iter, by_rival); g_hash_table_iter_next(&iter, NULL, (gpointer *)&one);) {
        cost_ns += one->cost_ns;
        most = one->cost_ns > most.cost_ns ? *one : most;
    }
    if (!weft_surveyed_host_is_notable(suspect->host, cost_ns, most.worst_ns) ||
        (double)cost_ns < MIN_SHARE * (double)weft_suspect_sum(suspect, WEFT_STATES_ON_CPU | WEFT_STATES_RUNNABLE))
        return;

    const WeftSuspect *rival = &suspect->host->threads[most.rival];

    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = cost_ns,
            .range = most.worst,
            .thread = suspect->id,
            .advice =
                _("See whether affinity, a cpuset or isolcpus keeps it from the idle CPU, and pin the two apart."),
            .parties = {rival->id},
            .context = weft_range_widen(most.worst, 2),
            .filter = g_strdup_printf("tid == %d || tid == %d", suspect->record->tid, rival->record->tid),
        },
        _("%s waited %s for a CPU while another was idle; %s of that behind %s (at worst on CPU %u, with CPU %u "
          "idle)."),
        weft_survey_say_thread(survey, suspect->id), weft_survey_say_time(survey, cost_ns),
        weft_survey_say_time(survey, most.cost_ns), weft_survey_say_thread(survey, rival->id), most.cpu, most.idle_cpu);
}

const WeftRule weft_idle_cpu_wait_rule = {
    "idle-cpu-wait", N_("Waiting beside an idle CPU"), "resources", "threads", .look_at_thread = look_at_thread,
};
