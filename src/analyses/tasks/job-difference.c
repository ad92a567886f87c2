/* The critical paths of a job and of a typical one, summed by thread and state. The differences add up to that of their
 * responses. */
#include "critical-path/path.h"
#include "task-outputs.h"
#include "task.h"
#include "time-text.h"

#include <glib/gi18n.h>

enum {
    SLOW,
    TYPICAL,
    N_SIDES
};

enum {
    COLUMN_NAME,
    COLUMN_STATE,
    COLUMN_DETAIL,
    COLUMN_DIFFERENCE,
    COLUMN_SLOW,
    COLUMN_TYPICAL,
    COLUMN_SLOW_NUMBER,
    COLUMN_TYPICAL_NUMBER,
    N_COLUMNS
};

/* Keyed by names, since the two may be of different threads of the task. */
typedef struct {
    const char *name;
    const char *state;
    const char *detail; /* who had the CPU, the interrupt, or the call */
    gint64 totals_ns[N_SIDES];
    WeftLead longest; /* in the slow job, if it has any */
} Part;

static Part *
ensure_part(GArray *parts, Part wanted)
{
    for (guint i = 0; i < parts->len; i++) {
        Part *part = &g_array_index(parts, Part, i);

        if (g_str_equal(part->name, wanted.name) && g_str_equal(part->state, wanted.state) &&
            g_str_equal(part->detail, wanted.detail))
            return part;
    }
    return &g_array_index(g_array_append_val(parts, wanted), Part, parts->len - 1);
}

static void
add_stretch(Part *part, guint side, WeftLead lead)
{
    if (part->totals_ns[side] == 0 ? part->longest.kind == WEFT_LEAD_NONE
                                   : (side == SLOW || part->totals_ns[SLOW] == 0) &&
                                         weft_range_length(lead.range) > weft_range_length(part->longest.range))
        part->longest = lead;
    part->totals_ns[side] += weft_range_length(lead.range);
}

static const char *
get_name(const WeftTaskModel *model, WeftThreadId thread, gint64 time_ns)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(model->hosts, thread);

    return kernel != NULL ? weft_kernel_results_get_name_at(kernel, weft_thread_id_get_number(thread), time_ns) : "";
}

static WeftLead
make_lead(const WeftTaskModel *model, WeftThreadId thread, WeftRange range)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(model->hosts, thread);
    WeftLead lead = {WEFT_LEAD_RANGE, .range = range};

    if (kernel != NULL) {
        lead.tid = kernel->threads[weft_thread_id_get_number(thread)].tid;
        lead.part = weft_experiment_get_host(model->experiment, kernel->host)->name;
    }
    return lead;
}

static void
add_job(GArray *parts, const WeftTaskModel *model, const WeftTaskJob *job, guint side)
{
    g_autoptr(WeftPathWalk) walk = weft_path_walk_new(model->experiment);
    WeftThreadId thread = weft_thread_id_make(model->kernel, job->thread);
    WeftRange own = weft_task_job_get_own_part(job);

    if (own.start_ns > job->release_ns)
        add_stretch(ensure_part(parts, (Part){job->name, "overrun", ""}), side,
                    make_lead(model, thread, (WeftRange){job->release_ns, own.start_ns}));
    weft_path_walk_start(walk, thread, own);
    for (WeftPathStep step; weft_path_walk_next(walk, &step);) {
        const char *other = get_name(model, step.other, step.range.start_ns);
        Part wanted = {get_name(model, step.thread, step.range.start_ns), weft_path_states[step.state].id,
                       *other != '\0'          ? other
                       : *step.handler != '\0' ? step.handler
                                               : step.call};

        add_stretch(ensure_part(parts, wanted), side, make_lead(model, step.thread, step.range));
    }
}

/* NULL if the setting names none and @range holds no whole job. */
static const WeftTaskJob *
choose_job(const WeftOutput *output, const WeftTask *task, WeftRange range, GError **error)
{
    const char *text = weft_output_get_setting(output, &weft_job_parameter);
    const WeftTaskJob *worst = NULL;
    guint64 number;

    if (*text == '@' && task->n_jobs > 0) {
        gint64 time_ns;

        if (!weft_time_parse(text + 1, weft_experiment_get_range(task->model->experiment), &time_ns, error))
            return NULL;

        guint count = weft_task_count_started(task, time_ns);
        gboolean is_next = count == 0 || (count < task->n_jobs && task->jobs[count - 1].range.end_ns <= time_ns &&
                                          task->jobs[count].release_ns <= time_ns);

        return &task->jobs[is_next ? count : count - 1];
    }
    if (*text != '\0') {
        if (task->n_jobs > 0 && g_ascii_string_to_unsigned(text, 10, 0, task->n_jobs - 1, &number, NULL))
            return &task->jobs[number];
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("there is no job “%s”; they are numbered from 0, and are %u"), text, task->n_jobs);
        return NULL;
    }
    for (const WeftTaskJob *job = task->jobs; job < task->jobs + task->n_jobs; job++) {
        if (job->wholeness == WEFT_JOB_IS_WHOLE && weft_segment_overlaps(job->range, range) &&
            (worst == NULL ||
             weft_range_length(weft_task_job_get_response(job)) > weft_range_length(weft_task_job_get_response(worst))))
            worst = job;
    }
    return worst;
}

gboolean
weft_task_check_difference(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftTask) task = weft_task_new(output, experiment, error);

    return task != NULL && (*weft_output_get_setting(output, &weft_job_parameter) == '\0' ||
                            choose_job(output, task, (WeftRange){0}, error) != NULL);
}

static WeftTable *
make_table(const guint numbers[N_SIDES])
{
    g_autofree char *slow = g_strdup_printf(_("Job %u"), numbers[SLOW]);
    g_autofree char *typical = g_strdup_printf(_("Typical Job %u"), numbers[TYPICAL]);
    const WeftTableColumn columns[N_COLUMNS] = {
        {"name", N_("Thread"), WEFT_COLUMN_TEXT},
        {"state", N_("State"), WEFT_COLUMN_TEXT},
        {"detail", N_("By or in"), WEFT_COLUMN_TEXT},
        {"difference_ns", N_("Difference"), WEFT_COLUMN_DURATION},
        {"job_ns", slow, WEFT_COLUMN_DURATION},
        {"typical_ns", typical, WEFT_COLUMN_DURATION},
        {"job", N_("Job"), WEFT_COLUMN_ID, .is_for_programs = TRUE},
        {"typical_job", N_("Typical Job"), WEFT_COLUMN_ID, .is_for_programs = TRUE},
    };

    return weft_table_new_with_copies(columns, N_COLUMNS);
}

WeftTable *
weft_task_build_difference(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftTask) task = weft_task_new(output, experiment, NULL);
    const WeftTaskJob *slow = task != NULL ? choose_job(output, task, range, NULL) : NULL;

    if (slow == NULL || task->figures->n_whole == 0 || task->model->kernel == NULL)
        return make_table((const guint[N_SIDES]){0});

    const guint numbers[N_SIDES] = {(guint)(slow - task->jobs), slow->typical};
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    WeftTable *table = make_table(numbers);

    for (guint side = 0; side < N_SIDES; side++)
        add_job(parts, task->model, &task->jobs[numbers[side]], side);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        const WeftTableCell cells[N_COLUMNS] = {
            weft_table_text(part->name),
            weft_table_text(part->state),
            weft_table_text(*part->detail != '\0' ? part->detail : NULL),
            weft_table_integer(part->totals_ns[SLOW] - part->totals_ns[TYPICAL]),
            weft_table_integer(part->totals_ns[SLOW]),
            weft_table_integer(part->totals_ns[TYPICAL]),
            weft_table_integer(numbers[SLOW]),
            weft_table_integer(numbers[TYPICAL]),
        };

        weft_table_append(table, cells);
        weft_table_set_lead(table, part->longest);
    }
    weft_table_sort(table, COLUMN_DIFFERENCE, TRUE);
    return table;
}
