#include "jobs.h"

#include "order.h"
#include "range-set.h"

#include <glib/gi18n.h>

#define NO_JOB G_MAXUINT
#define STRAND_MASK ((1u << 28) - 1)

/* How far the jobs of one thread have come. */
typedef struct {
    guint open; /* or NO_JOB */
    guint last; /* likewise */
    guint strand;
    WeftThreadNumber thread; /* once the kernel analysis knows it */
} Cursor;

typedef struct {
    const WeftTaskModel *model;
    const WeftReleases *releases;
    WeftRange extent; /* of what was traced on its host */
    gboolean has_one_cursor;
    GHashTable *cursors; /* by tid */
    guint n_strands;
    GArray *jobs;
    guint n_ended;
} Pairing;

static WeftTaskJob *
get_job(const Pairing *self, guint index)
{
    return index != NO_JOB ? &g_array_index(self->jobs, WeftTaskJob, index) : NULL;
}

static gboolean
is_blocked(const WeftKernelResults *kernel, const WeftTaskJob *job)
{
    WeftInterval state;

    return job->thread == WEFT_NOBODY ||
           !weft_history_get_at(kernel->history, kernel->threads[job->thread].folder + WEFT_THREAD_STATE,
                                job->range.end_ns - 1, &state) ||
           weft_interval_is_in(state, WEFT_STATES_BLOCKED | WEFT_STATES_UNCERTAIN);
}

/* A thread at its own pace that waits in another call may simply have left its loop. One that woke up to exit did no
 * job, which is marked as having no release. */
static void
cut_job(const Pairing *self, WeftTaskJob *job)
{
    const WeftTaskModel *model = self->model;
    gint64 death_ns =
        job->thread != WEFT_NOBODY ? weft_kernel_results_get_life(model->kernel, job->thread).end_ns : G_MAXINT64;
    gboolean has_died = job->thread != WEFT_NOBODY && death_ns < model->scheduled.end_ns - 1;

    job->range.end_ns = MAX(MIN(death_ns, self->extent.end_ns - 1), job->range.start_ns);
    if ((model->filters[WEFT_JOB_END] != NULL ||
         (model->filters[WEFT_JOB_START] == NULL && !is_blocked(model->kernel, job))) &&
        self->n_ended > 0 && !has_died)
        job->wholeness = WEFT_JOB_IS_UNFINISHED;
    else if (model->filters[WEFT_JOB_START] == NULL && has_died)
        job->release_ns = WEFT_NO_TIME;
}

/* They go by tid, since a job may reach beyond the kernel trace. */
static Cursor *
ensure_cursor(Pairing *self, const WeftJobMark *mark)
{
    gpointer key = GINT_TO_POINTER(self->has_one_cursor ? 0 : mark->tid);
    Cursor *cursor = g_hash_table_lookup(self->cursors, key);
    WeftThreadNumber thread = self->has_one_cursor ? WEFT_NOBODY : mark->thread;
    gboolean is_reused =
        cursor != NULL && thread != WEFT_NOBODY && cursor->thread != WEFT_NOBODY && thread != cursor->thread;

    if (is_reused && cursor->open != NO_JOB)
        cut_job(self, get_job(self, cursor->open));
    if (cursor == NULL || is_reused) {
        cursor = g_memdup2(&(Cursor){NO_JOB, NO_JOB, self->n_strands++}, sizeof(Cursor));
        g_hash_table_insert(self->cursors, key, cursor);
    }
    if (thread != WEFT_NOBODY)
        cursor->thread = thread;
    return cursor;
}

static void
name_job(const Pairing *self, WeftTaskJob *job, const WeftJobMark *mark)
{
    const WeftTaskModel *model = self->model;

    if (job->tid != 0)
        return;
    job->tid = mark->tid;
    job->thread = mark->thread;
    job->name = mark->name;
    if (job->tid == 0 && *model->wanted != '\0' && model->threads->len == 1) {
        job->tid = g_array_index(model->threads, WeftTaskThread, 0).tid;
        job->thread = g_array_index(model->threads, WeftTaskThread, 0).number;
    }
    if (job->thread != WEFT_NOBODY)
        job->name = weft_kernel_results_get_name_at(model->kernel, job->thread, mark->time_ns);
}

static WeftTaskJob *
add_job(Pairing *self, Cursor *cursor, const WeftJobMark *mark, gint64 start_ns)
{
    const WeftTaskJob *last = get_job(self, cursor->last);
    WeftTaskJob job = {mark->stated_release_ns,
                       {start_ns, start_ns},
                       last != NULL ? last->range.end_ns : WEFT_NO_TIME,
                       .wholeness = WEFT_JOB_IS_DOUBTFUL,
                       .strand = cursor->strand & STRAND_MASK,
                       .is_release_seen = mark->stated_release_ns != WEFT_NO_TIME};

    name_job(self, &job, mark);
    cursor->open = cursor->last = g_array_append_val(self->jobs, job)->len - 1;
    return get_job(self, cursor->open);
}

/* Before the first start event, the last wake-up may be long past and have nothing to do with it. */
static void
find_release(const Pairing *self, WeftTaskJob *job, const WeftTaskJob *last)
{
    WeftRange since = {last != NULL ? last->range.end_ns : self->extent.start_ns, job->range.start_ns + 1};
    WeftRelease release;

    job->is_release_seen = job->thread != WEFT_NOBODY &&
                           weft_releases_find(self->releases, job->thread, since, &release) &&
                           (last != NULL || release.is_timer || self->model->filters[WEFT_JOB_START] == NULL);
    job->release_ns =
        job->is_release_seen ? CLAMP(release.time_ns, self->extent.start_ns, job->range.start_ns) : job->range.start_ns;
}

/* A second start before the end leaves the first job without one. */
static void
start_job(Pairing *self, const WeftJobMark *mark)
{
    Cursor *cursor = ensure_cursor(self, mark);
    guint last = cursor->last;

    if (cursor->open != NO_JOB)
        get_job(self, cursor->open)->range.end_ns = mark->time_ns;

    WeftTaskJob *job = add_job(self, cursor, mark, mark->time_ns);

    if (job->release_ns == WEFT_NO_TIME)
        find_release(self, job, get_job(self, last));
}

/* Of a job that was under way, or whose thread rested, as the trace began. FALSE if the thread is younger than that. */
static gboolean
guess_start(const Pairing *self, const WeftJobMark *end, gint64 *start_ns)
{
    const WeftKernelResults *kernel = self->model->kernel;
    WeftRelease release = {self->extent.start_ns};

    if (end->thread != WEFT_NOBODY) {
        if (kernel->threads[end->thread].is_born_in_trace)
            return FALSE;
        weft_releases_find(self->releases, end->thread, (WeftRange){self->extent.start_ns, end->time_ns}, &release);
    }
    *start_ns = CLAMP(release.time_ns, self->extent.start_ns, end->time_ns);
    return self->model->filters[WEFT_JOB_END] != NULL || self->model->filters[WEFT_JOB_START] == NULL;
}

static void
end_job(Pairing *self, const WeftJobMark *mark)
{
    Cursor *cursor = ensure_cursor(self, mark);
    WeftTaskJob *job = get_job(self, cursor->open);
    gint64 start_ns;

    if (job != NULL) {
        job->wholeness = WEFT_JOB_IS_WHOLE;
        name_job(self, job, mark);
        self->n_ended++;

        /* The kernel trace ended in it. */
        if (mark->tid == job->tid && mark->thread == WEFT_NOBODY)
            job->thread = WEFT_NOBODY;
    } else if (cursor->last == NO_JOB && guess_start(self, mark, &start_ns)) {
        job = add_job(self, cursor, mark, start_ns);
        job->release_ns = start_ns;
    } else {
        return;
    }
    job->range.end_ns = mark->time_ns;
    cursor->open = NO_JOB;
}

static void
drop_unreleased(GArray *jobs)
{
    guint count = 0;

    for (guint i = 0; i < jobs->len; i++) {
        if (g_array_index(jobs, WeftTaskJob, i).release_ns != WEFT_NO_TIME)
            g_array_index(jobs, WeftTaskJob, count++) = g_array_index(jobs, WeftTaskJob, i);
    }
    g_array_set_size(jobs, count);
}

/* An event that ends one job and starts the next does so in that order. */
static void
pair(Pairing *self, const WeftJobMarks *starts, const WeftJobMarks *ends)
{
    GHashTableIter iter;
    gpointer cursor;

    g_array_set_size(self->jobs, 0);
    g_hash_table_remove_all(self->cursors);
    self->n_ended = self->n_strands = 0;
    for (guint n_starts = 0, n_ends = 0; n_starts < starts->marks->len || n_ends < ends->marks->len;) {
        WeftJobMark start = weft_job_marks_get(starts, n_starts), end = weft_job_marks_get(ends, n_ends);

        if (weft_job_mark_is_after(&end, &start)) {
            start_job(self, &start);
            n_starts++;
        } else {
            end_job(self, &end);
            n_ends++;
        }
    }
    for (g_hash_table_iter_init(&iter, self->cursors); g_hash_table_iter_next(&iter, NULL, &cursor);) {
        if (((Cursor *)cursor)->open != NO_JOB)
            cut_job(self, get_job(self, ((Cursor *)cursor)->open));
    }
    drop_unreleased(self->jobs);
}

static gboolean
has_lost_marks(const WeftJobMarks *marks, WeftRange range)
{
    return marks->lost != NULL && weft_range_set_overlaps(marks->lost, range);
}

static void
doubt_lossy_jobs(const WeftTaskModel *model, const WeftJobMarks marks[WEFT_N_JOB_EDGES], GArray *jobs)
{
    for (guint i = 0; i < jobs->len && weft_experiment_get_losses(model->experiment)->len > 0; i++) {
        WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, i);
        WeftRange range = {job->release_ns - 1, job->range.end_ns + 1};
        gint64 totals_ns[WEFT_MAX_STATES] = {0};

        if (job->thread != WEFT_NOBODY)
            weft_history_sum(model->kernel->history, model->kernel->threads[job->thread].folder + WEFT_THREAD_STATE,
                             range, totals_ns);
        if (totals_ns[WEFT_STATE_LOST] > 0 || has_lost_marks(&marks[WEFT_JOB_START], range) ||
            has_lost_marks(&marks[WEFT_JOB_END], range))
            job->wholeness = WEFT_JOB_IS_DOUBTFUL;
    }
}

static gboolean
find_marks(const WeftTaskModel *model, const WeftReleases *releases, WeftJobMarks marks[WEFT_N_JOB_EDGES],
           GPtrArray *warnings, GError **error)
{
    gboolean is_paced = model->filters[WEFT_JOB_START] == NULL || model->filters[WEFT_JOB_END] == NULL;

    if (is_paced && model->kernel != NULL && *model->wanted != '\0')
        weft_job_marks_init_from_paces(marks, model, releases);
    for (WeftJobEdge edge = 0; edge < WEFT_N_JOB_EDGES; edge++) {
        if (model->filters[edge] == NULL)
            continue;
        weft_job_marks_clear(&marks[edge]);
        if (!weft_job_marks_init_from_events(&marks[edge], model, edge, warnings, error))
            return FALSE;
    }
    if (model->filters[WEFT_JOB_START] == NULL && marks[WEFT_JOB_START].marks->len == 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("“%s” does not sleep and wake again often enough to show its jobs; "
                                                    "say which events start and end one"),
                                                  model->wanted));
    return !g_cancellable_set_error_if_cancelled(model->cancellable, error);
}

static WeftRange
find_extent(const WeftTaskModel *model)
{
    WeftRange extent = {0};

    for (guint i = 0; i < weft_experiment_get_n_traces(model->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(model->experiment, i);

        if (trace->host == model->host)
            extent = weft_range_unite(extent, weft_trace_get_range(trace));
    }
    return extent;
}

static int
compare_starts(gconstpointer one, gconstpointer other)
{
    const WeftTaskJob *a = one, *b = other;

    return WEFT_COMPARE(a->range.start_ns, b->range.start_ns);
}

/* With nothing else to end it, a job lasts until the next starts. */
static void
pair_marks(Pairing *self, const WeftJobMarks marks[WEFT_N_JOB_EDGES], GPtrArray *warnings)
{
    const WeftTaskModel *model = self->model;
    const WeftJobMarks *starts = &marks[WEFT_JOB_START], *ends = &marks[WEFT_JOB_END];

    if (model->filters[WEFT_JOB_END] == NULL && (ends->marks == NULL || ends->marks->len == 0))
        ends = starts;
    self->has_one_cursor = starts->is_anyones || ends->is_anyones;
    pair(self, starts, ends);
    if (self->n_ended == 0 && !self->has_one_cursor && ends != starts && ends->marks->len > 1) {
        self->has_one_cursor = TRUE;
        pair(self, starts, ends);
        if (self->n_ended > 0)
            g_ptr_array_add(warnings, g_strdup(_("No job starts and ends on one thread, so each start is paired with "
                                                 "the next end on any")));
    }
}

GArray *
weft_jobs_find(const WeftTaskModel *model, const WeftReleases *releases, GPtrArray *warnings, GError **error)
{
    WeftJobMarks marks[WEFT_N_JOB_EDGES] = {0};
    GArray *jobs = NULL;

    if (find_marks(model, releases, marks, warnings, error)) {
        g_autoptr(GHashTable) cursors = g_hash_table_new_full(NULL, NULL, NULL, g_free);

        jobs = g_array_new(FALSE, FALSE, sizeof(WeftTaskJob));

        Pairing pairing = {model, releases, find_extent(model), .cursors = cursors, .jobs = jobs};

        pair_marks(&pairing, marks, warnings);
        doubt_lossy_jobs(model, marks, jobs);
        if (pairing.n_strands > 1)
            g_array_sort(jobs, compare_starts);
    }
    weft_job_marks_clear(&marks[WEFT_JOB_START]);
    weft_job_marks_clear(&marks[WEFT_JOB_END]);
    if (jobs != NULL)
        weft_jobs_judge(jobs, model);
    return jobs;
}
