/* A row of jobs for each thread of the task, then every thread that had their CPU or held them up, by priority. */
#include "history-writer.h"
#include "kernel-names.h"
#include "kernel/kernel-timeline.h"
#include "order.h"
#include "scratch-results.h"
#include "task-outputs.h"
#include "task.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define JOBS_BETWEEN_FLUSHES 16384
#define JOB_ROW_KEY G_GUINT64_CONSTANT(0xffff000000000000)

typedef enum {
    PHASE_RELEASED,
    PHASE_IN_TIME,
    PHASE_LATE,
    N_PHASES,
} Phase;

static const struct {
    const char *label;
    WeftSwatch swatch;
} phases[N_PHASES] = {
    {N_("Released"), {0x8f98a3, WEFT_OPAQUE}},
    {N_("Job"), {0x56b4e9, WEFT_OPAQUE}},
    {N_("Past its deadline"), {0xd5341c, WEFT_OPAQUE}},
};

typedef struct {
    WeftKernelTimeline base;
    WeftTask *task;
    WeftResults *phases; /* NULL if they could not be written */
} Timeline;

/* The jobs of one thread. */
typedef struct {
    const WeftTaskJob *first;
    WeftAttribute attribute;
    gint64 end_ns;
} Strand;

typedef struct {
    WeftThreadNumber thread;
    gint64 usual; /* priorities, as the kernel counts them */
    gint64 highest;
} Rival;

static void
write_job(WeftHistoryWriter *history, Strand *strand, const WeftTaskJob *job)
{
    gint64 late_ns = weft_task_job_has_missed(job) ? job->release_ns + job->deadline_ns : job->range.end_ns;
    const gint64 edges_ns[N_PHASES + 1] = {job->release_ns, MIN(job->range.start_ns, late_ns), late_ns,
                                           job->range.end_ns};

    for (Phase phase = 0; phase < N_PHASES; phase++) {
        gint64 start_ns = MAX(edges_ns[phase], strand->end_ns);

        if (start_ns >= edges_ns[phase + 1])
            continue;
        if (start_ns > strand->end_ns && strand->end_ns != WEFT_NO_TIME)
            weft_history_writer_put(history, strand->attribute, strand->end_ns, weft_datum_null());
        weft_history_writer_put(history, strand->attribute, start_ns, weft_datum_int((gint32)phase));
        strand->end_ns = edges_ns[phase + 1];
    }
}

static WeftResults *
write_phases(const WeftTask *task, GArray *strands, GError **error)
{
    static const WeftSchema schema = {0};
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("the jobs"), &schema, error);
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);

    if (scratch == NULL)
        return NULL;

    WeftHistoryWriter *history = weft_results_writer_get_history(scratch->out);

    for (const WeftTaskJob *job = task->jobs; job < task->jobs + task->n_jobs; job++) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(indices, GUINT_TO_POINTER(job->thread)));

        if (count == 0) {
            Strand strand = {job, weft_history_writer_add_data(history, WEFT_ATTRIBUTE_ROOT, "jobs"), WEFT_NO_TIME};

            count = g_array_append_val(strands, strand)->len;
            g_hash_table_insert(indices, GUINT_TO_POINTER(job->thread), GUINT_TO_POINTER(count));
        }
        write_job(history, &g_array_index(strands, Strand, count - 1), job);
        if ((job - task->jobs) % JOBS_BETWEEN_FLUSHES == 0 && !weft_results_writer_flush(scratch->out, error))
            return NULL;
    }
    for (guint i = 0; i < strands->len; i++)
        weft_history_writer_close(history, g_array_index(strands, Strand, i).attribute,
                                  g_array_index(strands, Strand, i).end_ns);
    return weft_results_writer_finish(scratch->out, error);
}

static void
add_job_rows(Timeline *self)
{
    g_autoptr(GArray) strands = g_array_new(FALSE, FALSE, sizeof(Strand));
    g_autoptr(GError) error = NULL;

    self->phases = write_phases(self->task, strands, &error);
    if (self->phases == NULL)
        g_warning("%s", error->message);
    for (guint i = 0; self->phases != NULL && i < strands->len; i++) {
        const Strand *strand = &g_array_index(strands, Strand, i);
        g_autofree char *name = g_strdup_printf(_("Jobs of %s"), strand->first->name);

        weft_timeline_add_row(&self->base.base, (WeftRow){.key = JOB_ROW_KEY | strand->first->thread,
                                                          .name = name,
                                                          .parent = WEFT_NO_ROW,
                                                          .host = self->task->model->host,
                                                          .history = weft_results_get_history(self->phases),
                                                          .attribute = strand->attribute,
                                                          .style = WEFT_ROW_LABELLED_VALUES});
    }
    for (Phase phase = 0; phase < N_PHASES; phase++)
        weft_timeline_add_key(&self->base.base, _(phases[phase].label), phases[phase].swatch);
}

static void
mark_occupants(const WeftKernelResults *kernel, const WeftTaskJob *job, guint8 *is_rival)
{
    WeftRange range = weft_task_job_get_response(job);
    WeftIntervalIter stays, occupants;

    weft_interval_iter_init(&stays, kernel->history, kernel->threads[job->thread].folder + WEFT_THREAD_CPU, range);
    for (WeftInterval stay, occupant; weft_interval_iter_next(&stays, &stay);) {
        const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(kernel, (guint)stay.value);

        if (cpu == NULL)
            continue;
        weft_interval_iter_init(&occupants, kernel->history, cpu->occupant, weft_range_intersect(stay.range, range));
        while (weft_interval_iter_next(&occupants, &occupant)) {
            if (weft_state_of(occupant.value) == WEFT_OCCUPANT_THREAD)
                is_rival[weft_detail_of(occupant.value)] = TRUE;
        }
    }
}

/* Its usual priority is the one that it had longest, so neither a boost nor what it inherited at birth counts. */
static Rival
make_rival(const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    gint64 totals_ns[WEFT_N_PRIORITIES + 1] = {0};
    Rival rival = {thread, WEFT_NICE_ZERO_PRIORITY, G_MAXINT64};
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_PRIORITY,
                            weft_kernel_results_get_life(kernel, thread));
    for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
        gint64 priority = CLAMP((gint64)interval.value, -1, WEFT_N_PRIORITIES - 1);

        totals_ns[priority + 1] += weft_range_length(interval.range);
        rival.usual = totals_ns[priority + 1] > totals_ns[rival.usual + 1] ? priority : rival.usual;
        rival.highest = MIN(rival.highest, priority);
    }
    return rival;
}

static int
compare_rivals(gconstpointer one, gconstpointer other)
{
    const Rival *a = one, *b = other;

    return WEFT_COMPARE(a->usual, b->usual);
}

static GArray *
list_rivals(const WeftTask *task)
{
    const WeftKernelResults *kernel = task->model->kernel;
    g_autofree guint8 *is_rival = g_new0(guint8, kernel->end_thread);
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
    guint n_holders;
    const WeftThreadId *holders = weft_task_get_holders(task, &n_holders);

    for (guint i = 0; i < task->n_jobs && !g_cancellable_is_cancelled(task->model->cancellable); i++) {
        is_rival[task->jobs[i].thread] = TRUE;
        if (task->jobs[i].thread != WEFT_NOBODY && task->jobs[i].wholeness != WEFT_JOB_IS_DOUBTFUL)
            mark_occupants(kernel, &task->jobs[i], is_rival);
    }
    for (guint i = 0; i < n_holders; i++) {
        if (weft_kernel_results_find_thread(task->model->hosts, holders[i]) == kernel)
            is_rival[weft_thread_id_get_number(holders[i])] = TRUE;
    }
    for (WeftThreadNumber thread = WEFT_NOBODY + 1; thread < kernel->end_thread; thread++) {
        if (is_rival[thread]) {
            Rival rival = make_rival(kernel, thread);

            g_array_append_val(rivals, rival);
        }
    }
    g_array_sort(rivals, compare_rivals);
    return rivals;
}

static char *
describe_rival(const WeftKernelResults *kernel, const Rival *rival)
{
    g_autofree char *usual = weft_priority_describe((int)rival->usual);
    GString *note = g_string_new(NULL);

    g_string_append_printf(note, "%d · %s", kernel->threads[rival->thread].tid, usual);
    if (rival->highest < rival->usual && rival->highest >= 0 && rival->highest < WEFT_FIRST_NORMAL_PRIORITY)
        g_string_append_printf(note, " ↑%d", WEFT_FIRST_NORMAL_PRIORITY - 1 - (int)rival->highest);
    return g_string_free(note, FALSE);
}

static void
add_rival_rows(Timeline *self)
{
    const WeftKernelResults *kernel = self->task->model->kernel;
    g_autoptr(GArray) rivals = list_rivals(self->task);

    for (guint i = 0; i < rivals->len; i++) {
        const Rival *rival = &g_array_index(rivals, Rival, i);
        const WeftThreadRecord *record = &kernel->threads[rival->thread];
        WeftRow row = weft_kernel_row_make(kernel, record->folder + WEFT_THREAD_STATE, WEFT_NO_ROW);
        g_autofree char *note = describe_rival(kernel, rival);

        row.name = record->name != 0 ? weft_strings_get(kernel->strings, record->name) : _("(unnamed)");
        row.note = note;
        row.thread = weft_thread_id_make(kernel, rival->thread);
        weft_timeline_add_row(&self->base.base, row);
    }
}

/* N_PHASES between jobs. */
static Phase
get_phase(const WeftRow *row, WeftInterval interval)
{
    WeftDatum datum = weft_history_get_datum(row->history, row->attribute, interval.value);

    return datum.kind != WEFT_DATUM_NULL ? (Phase)datum.integer : N_PHASES;
}

/* The row's first job that ends after @time_ns. */
static const WeftTaskJob *
find_job(const WeftTask *task, const WeftRow *row, gint64 time_ns)
{
    guint next = weft_task_count_started(task, time_ns);

    for (guint i = next; i-- > 0;) {
        if ((JOB_ROW_KEY | task->jobs[i].thread) == row->key) {
            next = task->jobs[i].range.end_ns > time_ns ? i : next;
            break;
        }
    }
    while (next + 1 < task->n_jobs && (JOB_ROW_KEY | task->jobs[next].thread) != row->key)
        next++;
    return &task->jobs[MIN(next, task->n_jobs - 1)];
}

static WeftSwatch
get_swatch(G_GNUC_UNUSED const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    return get_phase(row, interval) < N_PHASES ? phases[get_phase(row, interval)].swatch : (WeftSwatch){0};
}

static char *
dup_label(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftTask *task = ((const Timeline *)timeline)->task;
    Phase phase = get_phase(row, interval);

    if (phase == N_PHASES)
        return g_strdup("");
    if (phase == PHASE_RELEASED || weft_range_is_empty(interval.range))
        return g_strdup(_(phases[phase].label));
    return g_strdup_printf(phase == PHASE_LATE ? _("Job %u, late") : _("Job %u"),
                           (guint)(find_job(task, row, interval.range.start_ns) - task->jobs));
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftTask *task = ((const Timeline *)timeline)->task;

    if (row->style == WEFT_ROW_STATES) {
        weft_control_flow_class.add_facts(timeline, row, interval, facts);
        return;
    }

    const WeftTaskJob *job = find_job(task, row, interval.range.start_ns);
    const char *cause = weft_strings_get(weft_results_get_strings(task->results), task->labels[job - task->jobs]);

    weft_facts_add(facts,
                   (WeftFact){_("Response"), weft_format_duration(weft_range_length(weft_task_job_get_response(job))),
                              weft_thread_id_make(task->model->kernel, job->thread), job->range.start_ns});
    if (job->deadline_ns > 0)
        weft_facts_add(facts, (WeftFact){_("Deadline"), weft_format_duration(job->deadline_ns)});
    if (*cause != '\0')
        weft_facts_add(facts, (WeftFact){_("Cause"), weft_text_dup_printable(cause)});
}

static void
clear(WeftTimeline *timeline)
{
    Timeline *self = (Timeline *)timeline;

    g_clear_pointer(&self->phases, weft_results_unref);
    g_clear_pointer(&self->task, weft_task_free);
    weft_kernel_timeline_clear(timeline);
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    return row->style == WEFT_ROW_STATES ? weft_control_flow_class.get_caption(timeline, row, interval)
                                         : (WeftCaption){""};
}

static void
add_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, WeftThreadId thread, guint limit, GArray *arrows)
{
    weft_control_flow_class.add_arrows(timeline, grid, thread, limit, arrows);
}

WeftTimeline *
weft_task_build_priorities(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {
        clear, add_facts, get_caption, get_swatch, dup_label, add_arrows, weft_kernel_timeline_get_running_thread};
    static const WeftAttributeType *const legend[] = {&weft_kernel_types[WEFT_TYPE_THREAD_STATE], NULL};
    Timeline *self = (Timeline *)weft_timeline_new(&class, sizeof *self);

    weft_kernel_timeline_init(&self->base, experiment);
    self->base.base.legend = legend;
    self->task = weft_task_new(output, experiment, NULL);
    if (self->task != NULL && self->task->model->kernel != NULL) {
        add_job_rows(self);
        add_rival_rows(self);
    }
    weft_timeline_finish_rows(&self->base.base);
    return &self->base.base;
}
