/* The critical paths of a job and of a typical one, summed by thread and state. The differences add up to that of their
 * responses. */
#include "critical-path/path.h"
#include "table-difference.h"
#include "task-outputs.h"
#include "task.h"
#include "time-text.h"

#include <glib/gi18n.h>

#define TYPICAL WEFT_BEFORE
#define SLOW WEFT_AFTER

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

/* Of either job. Threads go by name, since the two may be of different threads of the task. */
static const WeftTableColumn step_columns[] = {
    {"name", N_("Thread"), WEFT_COLUMN_TEXT},
    {"state", N_("State"), WEFT_COLUMN_TEXT},
    {"detail", N_("By or in"), WEFT_COLUMN_TEXT}, /* who had the CPU, the interrupt, or the call */
    {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
};

static void
add_step(WeftTable *steps, const char *name, const char *state, const char *detail, WeftLead lead)
{
    weft_table_append(steps,
                      (WeftTableCell[]){weft_table_text(name), weft_table_text(state), weft_table_text_if_any(detail),
                                        weft_table_integer(weft_range_length(lead.range))});
    weft_table_set_lead(steps, lead);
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

static WeftTable *
list_steps(const WeftTaskModel *model, const WeftTaskJob *job)
{
    WeftTable *steps = weft_table_new(step_columns, G_N_ELEMENTS(step_columns));
    g_autoptr(WeftPathWalk) walk = weft_path_walk_new(model->experiment);
    WeftThreadId thread = weft_thread_id_make(model->kernel, job->thread);
    WeftRange own = weft_task_job_get_own_part(job);

    if (own.start_ns > job->release_ns)
        add_step(steps, job->name, "overrun", "", make_lead(model, thread, (WeftRange){job->release_ns, own.start_ns}));
    weft_path_walk_start(walk, thread, own);
    for (WeftPathStep step; weft_path_walk_next(walk, &step);) {
        const char *other = get_name(model, step.other, step.range.start_ns);
        const char *detail = *other != '\0' ? other : *step.handler != '\0' ? step.handler : step.call;

        add_step(steps, get_name(model, step.thread, step.range.start_ns), weft_path_states[step.state].id, detail,
                 make_lead(model, step.thread, step.range));
    }
    return steps;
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
        if (job->wholeness == WEFT_JOB_IS_WHOLE && job->thread != WEFT_NOBODY &&
            weft_segment_overlaps(job->range, range) &&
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
make_table(const guint numbers[WEFT_N_SIDES])
{
    g_autofree char *slow = g_strdup_printf(_("Job %u"), numbers[SLOW]);
    g_autofree char *typical = g_strdup_printf(_("Typical Job %u"), numbers[TYPICAL]);
    const WeftTableColumn columns[N_COLUMNS] = {
        step_columns[COLUMN_NAME],
        step_columns[COLUMN_STATE],
        step_columns[COLUMN_DETAIL],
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

    if (slow == NULL || task->figures->n_whole == 0 || slow->thread == WEFT_NOBODY ||
        task->jobs[slow->typical].thread == WEFT_NOBODY)
        return make_table((const guint[WEFT_N_SIDES]){0});

    const guint numbers[WEFT_N_SIDES] = {[SLOW] = (guint)(slow - task->jobs), [TYPICAL] = slow->typical};
    g_autoptr(WeftTable) usual = list_steps(task->model, &task->jobs[slow->typical]);
    g_autoptr(WeftTable) own = list_steps(task->model, slow);
    g_autoptr(WeftTableDifference) difference = weft_table_difference_new(usual, own, (WeftDifferenceRules){0}, NULL);
    WeftTable *table = make_table(numbers);

    for (guint row = 0; row < weft_table_get_n_rows(difference->table); row++) {
        const WeftTableCell *keys = weft_table_get_row(difference->table, row), *times = keys + difference->n_keys;
        const WeftTableCell cells[N_COLUMNS] = {
            keys[COLUMN_NAME],
            keys[COLUMN_STATE],
            keys[COLUMN_DETAIL],
            times[WEFT_N_SIDES],
            times[SLOW],
            times[TYPICAL],
            weft_table_integer(numbers[SLOW]),
            weft_table_integer(numbers[TYPICAL]),
        };

        weft_table_append(table, cells);
        weft_table_set_lead(table,
                            weft_table_difference_get_lead(difference, row, times[SLOW].integer > 0 ? SLOW : TYPICAL));
    }
    weft_table_sort(table, COLUMN_DIFFERENCE, TRUE);
    return table;
}
