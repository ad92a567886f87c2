#include "jobs.h"
#include "periods.h"
#include "radix-sort.h"
#include "segment-set.h"

/* The modified z-score: the deviation is scaled to that of a normal distribution. */
#define OUTLIER_SCORE 3.5
#define DEVIATION_SCALE 1.4826
#define MIN_DEVIATION_DIVISOR 100

/* Threads whose periods differ by less than this part have the same. */
#define SAME_PERIOD_DIVISOR 50

/* The jobs of one thread. */
typedef struct {
    GArray *seen;   /* of gint64: the releases that something showed */
    GArray *starts; /* likewise all */
    gboolean has_rests;
    gint64 period_ns;
    const WeftTaskJob *last;
    guint peers;
} Strand;

static void
strand_clear(gpointer data)
{
    g_clear_pointer(&((Strand *)data)->seen, g_array_unref);
    g_clear_pointer(&((Strand *)data)->starts, g_array_unref);
}

static GArray *
list_strands(const GArray *jobs)
{
    GArray *strands = g_array_new(FALSE, TRUE, sizeof(Strand));

    g_array_set_clear_func(strands, strand_clear);
    for (guint i = 0; i < jobs->len; i++) {
        const WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, i);

        while (strands->len <= job->strand) {
            Strand strand = {g_array_new(FALSE, FALSE, sizeof(gint64)), g_array_new(FALSE, FALSE, sizeof(gint64))};

            g_array_append_val(strands, strand);
        }

        Strand *strand = &g_array_index(strands, Strand, job->strand);

        if (job->is_release_seen)
            g_array_append_val(strand->seen, job->release_ns);
        g_array_append_val(strand->starts, job->range.start_ns);
        strand->has_rests |= job->previous_end_ns != WEFT_NO_TIME && job->previous_end_ns < job->range.start_ns;
    }
    return strands;
}

static gboolean
are_same_period(gint64 one_ns, gint64 other_ns)
{
    return ABS(one_ns - other_ns) <= MAX(one_ns, other_ns) / SAME_PERIOD_DIVISOR;
}

/* Under overload the starts follow the work and not the clock, so they only count where nothing else tells. Returns the
 * number of sets of peers, which have one period. */
static guint
find_periods(GArray *strands, gint64 given_ns)
{
    g_autoptr(GArray) periods = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < strands->len; i++) {
        Strand *strand = &g_array_index(strands, Strand, i);

        strand->period_ns = given_ns > 0 ? given_ns : weft_times_find_period(strand->seen);
        if (strand->period_ns == 0)
            strand->period_ns = weft_times_find_period(strand->starts);
        while (strand->peers < periods->len &&
               !are_same_period(g_array_index(periods, gint64, strand->peers), strand->period_ns))
            strand->peers++;
        if (strand->peers == periods->len)
            g_array_append_val(periods, strand->period_ns);
    }
    return periods->len;
}

/* With no wake-up to go by, a job that starts after its predecessor overran was due one period after that one. Jobs
 * that each last until the next starts would miss a measured period every other time. */
static void
set_times(WeftTaskJob *job, Strand *strand, const WeftTaskModel *model)
{
    const WeftTaskJob *last = strand->last;

    job->period_ns = strand->period_ns;
    job->deadline_ns = model->deadline_ns > 0 ? model->deadline_ns
                       : strand->has_rests    ? job->period_ns
                                              : model->period_ns;
    if (!job->is_release_seen && job->period_ns > 0 && (strand->has_rests || model->period_ns > 0) && last != NULL &&
        last->wholeness == WEFT_JOB_IS_WHOLE && last->range.end_ns - last->release_ns > job->period_ns)
        job->release_ns = MIN(last->release_ns + job->period_ns, job->range.start_ns);
    strand->last = job;
}

/* Sorts @responses, which are at least one, and returns the median deviation from their median. */
static gint64
measure_deviation(WeftSortItem *responses, gsize count)
{
    g_autofree WeftSortItem *deviations = weft_sort_items_new(count);

    weft_radix_sort(responses, count);

    gint64 median_ns = (gint64)responses[(count - 1) / 2].key;

    for (gsize i = 0; i < count; i++)
        deviations[i] = (WeftSortItem){(guint64)ABS((gint64)responses[i].key - median_ns)};
    weft_radix_sort(deviations, count);
    return MAX((gint64)deviations[(count - 1) / 2].key, MAX(median_ns / MIN_DEVIATION_DIVISOR, 1));
}

static WeftSortItem
make_response(const WeftTaskJob *jobs, guint index)
{
    return (WeftSortItem){(guint64)weft_range_length(weft_task_job_get_response(&jobs[index])), index};
}

/* @members are jobs with one period, as tags. */
static void
compare_peers(WeftTaskJob *jobs, const WeftSortItem *members, gsize n_members)
{
    g_autofree WeftSortItem *responses = weft_sort_items_new(n_members);
    gsize count = 0;

    for (gsize i = 0; i < n_members; i++) {
        if (jobs[members[i].tag].wholeness == WEFT_JOB_IS_WHOLE)
            responses[count++] = make_response(jobs, members[i].tag);
    }

    double limit_ns = count > 0 ? OUTLIER_SCORE * DEVIATION_SCALE * (double)measure_deviation(responses, count) : 0;

    for (gsize i = 0; i < n_members; i++) {
        WeftTaskJob *job = &jobs[members[i].tag];
        WeftSortItem own = make_response(jobs, members[i].tag), median = count > 0 ? responses[(count - 1) / 2] : own;

        job->typical = median.tag;
        job->is_outlier =
            job->wholeness == WEFT_JOB_IS_WHOLE && (double)((gint64)own.key - (gint64)median.key) > limit_ns;
    }
}

void
weft_jobs_judge(GArray *jobs, const WeftTaskModel *model)
{
    g_autoptr(GArray) strands = list_strands(jobs);
    g_autofree WeftSortItem *members = weft_sort_items_new(jobs->len + 1);
    guint n_sets = find_periods(strands, model->period_ns);

    for (guint i = 0; i < jobs->len; i++) {
        WeftTaskJob *job = &g_array_index(jobs, WeftTaskJob, i);
        Strand *strand = &g_array_index(strands, Strand, job->strand);

        set_times(job, strand, model);
        members[i] = (WeftSortItem){strand->peers, i};
    }
    g_array_set_size(strands, 0);
    if (n_sets > 1)
        weft_radix_sort(members, jobs->len);
    for (guint first = 0, end = 0; first < jobs->len; first = end) {
        while (end < jobs->len && members[end].key == members[first].key)
            end++;
        compare_peers((WeftTaskJob *)jobs->data, members + first, end - first);
    }
}

WeftJobFigures
weft_jobs_measure(const WeftTaskJob *jobs, guint count, WeftRange range)
{
    g_autofree WeftSortItem *responses = weft_sort_items_new(count + 1);
    WeftJobFigures self = {0};
    gint64 min_latency_ns = G_MAXINT64, max_latency_ns = 0;

    for (guint i = 0; i < count; i++) {
        const WeftTaskJob *job = &jobs[i];

        if (!weft_segment_overlaps(job->range, range))
            continue;
        if (self.n_jobs++ == 0)
            self = (WeftJobFigures){1, .period_ns = job->period_ns, .deadline_ns = job->deadline_ns, .typical = i};
        self.period_ns = are_same_period(self.period_ns, job->period_ns) ? self.period_ns : 0;
        self.deadline_ns = are_same_period(self.deadline_ns, job->deadline_ns) ? self.deadline_ns : 0;
        self.has_deadlines |= job->deadline_ns > 0;
        self.n_missed += weft_task_job_has_missed(job) != FALSE;
        if (job->wholeness != WEFT_JOB_IS_WHOLE)
            continue;
        min_latency_ns = MIN(min_latency_ns, job->range.start_ns - job->release_ns);
        max_latency_ns = MAX(max_latency_ns, job->range.start_ns - job->release_ns);
        responses[self.n_whole++] = make_response(jobs, i);
    }
    if (self.n_whole == 0)
        return self;
    weft_radix_sort(responses, self.n_whole);
    self.jitter_ns = max_latency_ns - min_latency_ns;
    self.min_ns = (gint64)responses[0].key;
    self.p50_ns = (gint64)responses[(self.n_whole - 1) / 2].key;
    self.p99_ns = (gint64)responses[(self.n_whole * 99 + 99) / 100 - 1].key;
    self.max_ns = (gint64)responses[self.n_whole - 1].key;
    self.typical = responses[(self.n_whole - 1) / 2].tag;
    return self;
}
