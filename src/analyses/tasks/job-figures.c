#include "jobs.h"
#include "radix-sort.h"

/* The modified z-score: the deviation is scaled to that of a normal distribution. */
#define OUTLIER_SCORE 3.5
#define DEVIATION_SCALE 1.4826
#define MIN_DEVIATION_DIVISOR 100

/* The threads of one task share a period, so the first one's tells. */
gint64
weft_jobs_find_period(const GArray *jobs)
{
    g_autoptr(GArray) releases = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < jobs->len; i++) {
        const WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, i);

        if (job->tid == g_array_index(jobs, WeftTaskJob, 0).tid)
            g_array_append_val(releases, job->release_ns);
    }
    return weft_times_find_period(releases);
}

static void
measure_responses(WeftJobFigures *self, WeftSortItem *responses)
{
    gsize count = self->n_whole, middle = (count - 1) / 2;

    weft_radix_sort(responses, count);
    self->min_ns = (gint64)responses[0].key;
    self->p50_ns = (gint64)responses[middle].key;
    self->p99_ns = (gint64)responses[(count * 99 + 99) / 100 - 1].key;
    self->max_ns = (gint64)responses[count - 1].key;
    self->typical = responses[middle].tag;
    for (gsize i = 0; i < count; i++)
        responses[i].key = (guint64)ABS((gint64)responses[i].key - self->p50_ns);
    weft_radix_sort(responses, count);
    self->deviation_ns = MAX((gint64)responses[middle].key, MAX(self->p50_ns / MIN_DEVIATION_DIVISOR, 1));
}

WeftJobFigures
weft_jobs_measure(const GArray *jobs, gint64 period_ns, gint64 deadline_ns)
{
    g_autofree WeftSortItem *responses = weft_sort_items_new(jobs->len + 1);
    WeftJobFigures self = {.period_ns = period_ns, .deadline_ns = deadline_ns};
    gint64 min_latency_ns = G_MAXINT64, max_latency_ns = 0;

    for (guint i = 0; i < jobs->len; i++) {
        const WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, i);

        self.n_missed += weft_task_job_has_missed(job, &self) != FALSE;
        if (job->wholeness != WEFT_JOB_IS_WHOLE)
            continue;
        min_latency_ns = MIN(min_latency_ns, job->range.start_ns - job->release_ns);
        max_latency_ns = MAX(max_latency_ns, job->range.start_ns - job->release_ns);
        responses[self.n_whole++] = (WeftSortItem){(guint64)weft_range_length(weft_task_job_get_response(job)), i};
    }
    if (self.n_whole > 0) {
        self.jitter_ns = max_latency_ns - min_latency_ns;
        measure_responses(&self, responses);
    }
    return self;
}

/* Jobs that each last until the next starts would miss a measured period every other time. */
WeftJobFigures
weft_jobs_measure_for_model(const GArray *jobs, const WeftTaskModel *model)
{
    gint64 period_ns = model->period_ns > 0 ? model->period_ns : weft_jobs_find_period(jobs);
    gboolean has_rests = FALSE;

    for (guint i = 0; i < jobs->len && !has_rests; i++) {
        const WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, i);

        has_rests = job->previous_end_ns != WEFT_NO_TIME && job->previous_end_ns < job->range.start_ns;
    }
    return weft_jobs_measure(jobs, period_ns,
                             model->deadline_ns > 0 ? model->deadline_ns
                             : has_rests            ? period_ns
                                                    : model->period_ns);
}

gboolean
weft_task_job_is_outlier(const WeftTaskJob *self, const WeftJobFigures *figures)
{
    gint64 excess_ns = weft_range_length(weft_task_job_get_response(self)) - figures->p50_ns;

    return self->wholeness == WEFT_JOB_IS_WHOLE &&
           (double)excess_ns > OUTLIER_SCORE * DEVIATION_SCALE * (double)figures->deviation_ns;
}
