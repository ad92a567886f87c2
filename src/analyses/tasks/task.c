#include "task.h"

#include "answers.h"
#include "job-causes.h"
#include "scratch-results.h"
#include "segments-writer.h"
#include "time-search.h"

#include <glib/gi18n.h>

#define JOBS_BETWEEN_FLUSHES 4096

enum {
    JOB,
    TID,
    RESPONSE,
    MISSED,
    CAUSE,
    CULPRIT,
    CULPRIT_TID,
    HOLDER,
    HOLDER_TID,
    CAUSE_TIME,
    LATENCY,
    RUNNING,
    PREEMPTED,
    BLOCKED,
    INTERRUPTED,
    RELEASE,
    OUTLIER,
    INCOMPLETE,
    N_FIELDS
};

static const WeftTableColumn fields[N_FIELDS] = {
    [JOB] = {"job", N_("Job"), WEFT_COLUMN_ID},
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [RESPONSE] = {"response_ns", N_("Response"), WEFT_COLUMN_DURATION},
    [MISSED] = {"missed", N_("Missed"), WEFT_COLUMN_FLAG},
    [CAUSE] = {"cause", N_("Cause"), WEFT_COLUMN_TEXT},
    [CULPRIT] = {"culprit", N_("Culprit"), WEFT_COLUMN_TEXT},
    [CULPRIT_TID] = {"culprit_tid", N_("Its TID"), WEFT_COLUMN_ID},
    [HOLDER] = {"holder", N_("Waited for"), WEFT_COLUMN_TEXT},
    [HOLDER_TID] = {"holder_tid", N_("Its TID"), WEFT_COLUMN_ID},
    [CAUSE_TIME] = {"cause_ns", N_("It cost"), WEFT_COLUMN_DURATION},
    [LATENCY] = {"latency_ns", N_("Latency"), WEFT_COLUMN_DURATION},
    [RUNNING] = {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
    [PREEMPTED] = {"preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
    [BLOCKED] = {"blocked_ns", N_("Blocked"), WEFT_COLUMN_DURATION},
    [INTERRUPTED] = {"interrupted_ns", N_("Interrupted"), WEFT_COLUMN_DURATION},
    [RELEASE] = {"release_ns", N_("Release"), WEFT_COLUMN_TIME, .is_for_programs = TRUE},
    [OUTLIER] = {"outlier", N_("Outlier"), WEFT_COLUMN_FLAG},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

enum {
    RECORDS_FIGURES,
    RECORDS_JOBS,
    RECORDS_LABELS,
    RECORDS_HOLDERS,
    RECORDS_WARNINGS, /* numbers in the strings */
};

typedef struct {
    const WeftTaskModel *model;
    WeftJobFigures figures;
    const GArray *jobs;
    WeftJobJudge *judge; /* or NULL */
    WeftResultsWriter *out;
    GArray *labels;
    GArray *holders;
    GString *label;
} Writing;

static WeftDatum
intern(const Writing *self, const char *text)
{
    return weft_datum_string(weft_string_pool_add(weft_results_writer_get_strings(self->out), text, strlen(text)));
}

static void
add_states(const WeftKernelResults *kernel, const WeftTaskJob *job, WeftDatum *values)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(kernel->history, kernel->threads[job->thread].folder + WEFT_THREAD_STATE, job->range, totals_ns);
    values[RUNNING] = weft_datum_long(weft_sum_states(totals_ns, WEFT_STATES_ON_CPU & ~WEFT_STATES_INTERRUPTED));
    values[PREEMPTED] = weft_datum_long(weft_sum_states(totals_ns, WEFT_STATES_RUNNABLE));
    values[BLOCKED] = weft_datum_long(weft_sum_states(totals_ns, WEFT_STATES_BLOCKED));
    values[INTERRUPTED] = weft_datum_long(weft_sum_states(totals_ns, WEFT_STATES_INTERRUPTED));
}

static gboolean
is_explained(const Writing *self, const WeftTaskJob *job)
{
    gboolean has_missed = weft_task_job_has_missed(job);

    switch (self->model->explained) {
    case WEFT_EXPLAIN_MISSED:
        return job->deadline_ns > 0 ? has_missed : job->is_outlier;
    case WEFT_EXPLAIN_OUTLIERS:
        return has_missed || job->is_outlier;
    case WEFT_EXPLAIN_ALL:
        return job->wholeness != WEFT_JOB_IS_DOUBTFUL;
    default:
        return FALSE;
    }
}

/* Sets @values[0] to its name and @values[1] to its tid. Returns the name, or "". */
static const char *
name_thread(const Writing *self, WeftThreadId thread, gint64 time_ns, WeftDatum *values)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->model->hosts, thread);
    WeftThreadNumber number = weft_thread_id_get_number(thread);

    if (kernel == NULL)
        return "";

    const char *name = weft_kernel_results_get_name_at(kernel, number, time_ns);

    values[0] = intern(self, name);
    values[1] = weft_datum_int(kernel->threads[number].tid);
    return name;
}

/* What sets a job apart explains it. One that is like the others is explained by what takes most of its time. */
static void
add_cause(Writing *self, const WeftTaskJob *job, WeftDatum *values)
{
    const WeftTaskJob *typical = &g_array_index(self->jobs, WeftTaskJob, job->typical);
    gboolean is_relative = job->is_outlier || (weft_task_job_has_missed(job) && !weft_task_job_has_missed(typical));
    WeftJobBlame blame =
        weft_job_judge_blame(self->judge, job, is_relative && typical->thread != WEFT_NOBODY ? typical : NULL);
    const char *culprit = name_thread(self, blame.culprit, job->range.end_ns, &values[CULPRIT]);

    name_thread(self, blame.holder, job->range.end_ns, &values[HOLDER]);
    if (blame.culprit == WEFT_NO_THREAD && *blame.handler != '\0')
        values[CULPRIT] = intern(self, culprit = blame.handler);
    if (blame.holder != WEFT_NO_THREAD)
        g_array_append_val(self->holders, blame.holder);
    values[CAUSE] = intern(self, weft_job_cause_ids[blame.cause]);
    values[CAUSE_TIME] = weft_datum_long(blame.total_ns);
    g_string_assign(self->label, weft_job_cause_ids[blame.cause]);
    if (*culprit != '\0' && blame.culprit != weft_thread_id_make(self->model->kernel, job->thread))
        g_string_append_printf(self->label, " · %s", culprit);
}

static void
write_job(Writing *self, const WeftTaskJob *job, guint number)
{
    const WeftKernelResults *kernel = self->model->kernel;
    WeftSegmentsWriter *segments = weft_results_writer_get_segments(self->out);
    gboolean has_missed = weft_task_job_has_missed(job);
    gboolean is_whole = job->wholeness == WEFT_JOB_IS_WHOLE;
    guint32 label = 0;
    WeftDatum values[N_FIELDS] = {
        [JOB] = weft_datum_long(number),
        [TID] = job->tid != 0 ? weft_datum_int(job->tid) : weft_datum_null(),
        [RESPONSE] = weft_datum_long(weft_range_length(weft_task_job_get_response(job))),
        [MISSED] = job->deadline_ns > 0 ? weft_datum_int(has_missed) : weft_datum_null(),
        [LATENCY] = weft_datum_long(job->range.start_ns - job->release_ns),
        [RELEASE] = weft_datum_long(job->release_ns),
        [OUTLIER] = weft_datum_int(job->is_outlier),
        [INCOMPLETE] = weft_datum_int(!is_whole),
    };

    if (job->thread != WEFT_NOBODY)
        add_states(kernel, job, values);
    if (job->thread != WEFT_NOBODY && is_explained(self, job)) {
        add_cause(self, job, values);
        label = (guint32)intern(self, self->label->str).integer;
    }
    g_array_append_val(self->labels, label);
    weft_segments_writer_add(segments, job->range,
                             (guint32)intern(self, *job->name != '\0' ? job->name : "job").integer);
    for (guint i = 0; i < N_FIELDS; i++)
        weft_segments_writer_set(segments, i, values[i]);
}

static WeftResults *
write_jobs(Writing *self, GArray *jobs, const GPtrArray *warnings, GError **error)
{
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < N_FIELDS; i++)
        weft_segments_writer_add_field(weft_results_writer_get_segments(self->out), fields[i].name);
    for (guint i = 0; i < jobs->len; i++) {
        write_job(self, &g_array_index(jobs, WeftTaskJob, i), i);
        if (i % JOBS_BETWEEN_FLUSHES == 0 && (g_cancellable_set_error_if_cancelled(self->model->cancellable, error) ||
                                              !weft_results_writer_flush(self->out, error)))
            return NULL;
    }
    for (guint i = 0; i < warnings->len; i++)
        g_array_append_vals(texts, &(gint64){intern(self, warnings->pdata[i]).integer}, 1);
    weft_results_writer_set_records(self->out, RECORDS_FIGURES, (const guint8 *)&self->figures, sizeof self->figures);
    weft_results_writer_set_array(self->out, RECORDS_JOBS, jobs);
    weft_results_writer_set_array(self->out, RECORDS_LABELS, self->labels);
    weft_results_writer_set_array(self->out, RECORDS_HOLDERS, self->holders);
    weft_results_writer_set_array(self->out, RECORDS_WARNINGS, texts);
    return weft_results_writer_finish(self->out, error);
}

static GArray *
find_jobs(const WeftTaskModel *model, GPtrArray *warnings, GError **error)
{
    g_autoptr(GHashTable) tids = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < model->threads->len; i++)
        g_hash_table_add(tids, GINT_TO_POINTER(g_array_index(model->threads, WeftTaskThread, i).tid));

    g_autoptr(WeftReleases) releases =
        model->kernel != NULL ? weft_releases_new_for_tids(model->experiment, model->kernel, tids) : NULL;

    return weft_jobs_find(model, releases, warnings, error);
}

static WeftResults *
work_out(const WeftTaskModel *model, GError **error)
{
    static const WeftSchema schema = {0};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) jobs = find_jobs(model, warnings, error);
    g_autoptr(WeftScratchResults) scratch =
        jobs != NULL ? weft_scratch_results_new(_("the jobs"), &schema, error) : NULL;

    if (scratch == NULL)
        return NULL;

    g_autoptr(WeftJobJudge) judge = model->kernel != NULL ? weft_job_judge_new(model) : NULL;
    g_autoptr(GArray) labels = g_array_sized_new(FALSE, FALSE, sizeof(guint32), jobs->len);
    g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(WeftThreadId));
    g_autoptr(GString) label = g_string_new(NULL);
    WeftJobFigures figures = weft_jobs_measure((const WeftTaskJob *)jobs->data, jobs->len, WEFT_ALL_JOBS);
    Writing writing = {model, figures, jobs, judge, scratch->out, labels, holders, label};

    if (model->kernel == NULL && writing.figures.n_missed > 0)
        g_ptr_array_add(warnings, g_strdup(_("Causes need the scheduler's events. Record them with: "
                                             "weft record --profile real-time")));
    return write_jobs(&writing, jobs, warnings, error);
}

WeftTask *
weft_task_new(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftTaskModel) model = weft_task_model_new(output, experiment, error);
    g_autofree char *question = weft_task_settings_dup_question(output);
    WeftAnswers *answers = weft_experiment_get_answers(experiment);
    WeftResults *results = model != NULL ? weft_answers_dup(answers, question) : NULL;
    gsize size;

    if (model != NULL && results == NULL) {
        results = work_out(model, error);
        if (results != NULL)
            weft_answers_keep(answers, question, results);
    }
    if (results == NULL)
        return NULL;

    WeftTask *self = g_new(WeftTask, 1);

    self->model = g_steal_pointer(&model);
    self->results = results;
    self->figures = (const WeftJobFigures *)weft_results_get_records(results, RECORDS_FIGURES, &size);
    self->labels = (const guint32 *)weft_results_get_records(results, RECORDS_LABELS, &size);
    self->jobs = (const WeftTaskJob *)weft_results_get_records(results, RECORDS_JOBS, &size);
    self->n_jobs = (guint)(size / sizeof(WeftTaskJob));
    return self;
}

void
weft_task_free(WeftTask *self)
{
    weft_results_unref(self->results);
    weft_task_model_free(self->model);
    g_free(self);
}

WeftSegmentSet *
weft_task_dup_segments(const WeftTask *self)
{
    WeftSegmentSet *set = weft_segment_set_new();

    set->fields = fields;
    set->n_fields = N_FIELDS;
    if (self != NULL)
        weft_segment_set_add(set, self->results,
                             weft_experiment_get_host(self->model->experiment, self->model->host)->name);
    return set;
}

WeftLane *
weft_task_dup_lanes(const WeftTask *self)
{
    WeftLane *lanes = g_new(WeftLane, self->n_jobs);

    for (guint i = 0; i < self->n_jobs; i++) {
        const WeftTaskJob *job = &self->jobs[i];

        lanes[i] = (WeftLane){weft_task_job_get_response(job), .label = self->labels[i],
                              .queued_ns = weft_task_job_get_own_part(job).start_ns - job->release_ns};
        if (job->thread != WEFT_NOBODY)
            lanes[i].attribute = self->model->kernel->threads[job->thread].folder + WEFT_THREAD_STATE;
    }
    return lanes;
}

guint
weft_task_count_started(const WeftTask *self, gint64 time_ns)
{
    return (guint)weft_times_count_before(self->n_jobs > 0 ? &self->jobs->range.start_ns : NULL, self->n_jobs,
                                          sizeof *self->jobs, time_ns + 1);
}

const WeftThreadId *
weft_task_get_holders(const WeftTask *self, guint *count)
{
    gsize size;
    const guint8 *records = weft_results_get_records(self->results, RECORDS_HOLDERS, &size);

    *count = (guint)(size / sizeof(WeftThreadId));
    return (const WeftThreadId *)records;
}

void
weft_task_add_warnings(const WeftTask *self, GPtrArray *warnings)
{
    gsize size;
    const guint64 *texts = (const guint64 *)weft_results_get_records(self->results, RECORDS_WARNINGS, &size);

    for (gsize i = 0; i < size / sizeof *texts; i++)
        g_ptr_array_add(warnings, g_strdup(weft_strings_get(weft_results_get_strings(self->results), texts[i])));
}
