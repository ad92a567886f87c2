#include "matches.h"

#include "crew.h"
#include "event-list.h"
#include "filter-check.h"
#include "filters/interval-filter.h"
#include "interval-batch.h"
#include "kernel/kernel-timeline.h"

#define STRETCH_LENGTH 32
#define MAX_THREADS 16
#define STEPS_BETWEEN_CHECKS 65536

/* Up to 32 successive intervals, of which the first and the last match. So matches take under a byte an interval. */
typedef struct {
    WeftRange range;
    guint32 bits; /* the first interval's is the lowest */
} Stretch;

/* An event is a stretch of a nanosecond. Stretches never overlap, so both their ends are sorted. */
struct WeftMatches {
    WeftTimeline *timeline;
    gboolean are_events;
    guint64 count;
    GArray *rows[]; /* of Stretch; NULL for a row with none */
};

static WeftMatches *
matches_new(WeftTimeline *timeline, gboolean are_events)
{
    WeftMatches *self = g_atomic_rc_box_alloc0(sizeof *self + timeline->rows->len * sizeof(GArray *));

    self->timeline = weft_timeline_ref(timeline);
    self->are_events = are_events;
    return self;
}

WeftMatches *
weft_matches_ref(WeftMatches *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
matches_clear(gpointer data)
{
    WeftMatches *self = data;

    for (guint i = 0; i < self->timeline->rows->len; i++)
        g_clear_pointer(&self->rows[i], g_array_unref);
    weft_timeline_unref(self->timeline);
}

void
weft_matches_unref(WeftMatches *self)
{
    g_atomic_rc_box_release_full(self, matches_clear);
}

static Stretch *
get_last(const WeftMatches *self, guint row)
{
    return self->rows[row] != NULL ? &g_array_index(self->rows[row], Stretch, self->rows[row]->len - 1) : NULL;
}

static void
append(WeftMatches *self, guint row, Stretch stretch)
{
    if (self->rows[row] == NULL)
        self->rows[row] = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_array_append_val(self->rows[row], stretch);
}

/* The first stretch from @low on that ends after @time_ns, or their number. */
static guint
bisect(const GArray *stretches, guint low, gint64 time_ns)
{
    for (guint high = stretches->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(stretches, Stretch, middle).range.end_ns > time_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Returns how many matches @stretch has. */
static guint
unpack(const WeftMatches *self, guint index, const Stretch *stretch, WeftRange ranges[STRETCH_LENGTH])
{
    const WeftRow *row = weft_timeline_get_row(self->timeline, index);
    WeftInterval intervals[STRETCH_LENGTH];
    WeftIntervalIter iter;
    guint count = 0;

    ranges[0] = stretch->range;
    if (stretch->bits == 1)
        return 1;
    weft_interval_iter_init(&iter, row->history, row->attribute, stretch->range);
    weft_interval_iter_read(&iter, G_MAXUINT, intervals, STRETCH_LENGTH);
    for (guint32 bits = stretch->bits; bits != 0; bits &= bits - 1)
        ranges[count++] = intervals[__builtin_ctz(bits)].range;
    return count;
}

/* Walks the matches of a row in order. */
typedef struct {
    const WeftMatches *matches;
    guint row;
    guint next_stretch;
    guint position, count;
    WeftRange ranges[STRETCH_LENGTH];
} Walk;

/* The first match that ends after @time_ns, which must not be earlier than it was the last time; or NULL. */
static const WeftRange *
walk_to(Walk *self, gint64 time_ns)
{
    const GArray *stretches = self->row != WEFT_NO_ROW ? self->matches->rows[self->row] : NULL;

    if (self->count == 0 || self->ranges[self->count - 1].end_ns <= time_ns) {
        if (stretches == NULL)
            return NULL;
        self->next_stretch = bisect(stretches, self->next_stretch, time_ns);
        if (self->next_stretch == stretches->len)
            return NULL;
        self->position = 0;
        self->count =
            unpack(self->matches, self->row, &g_array_index(stretches, Stretch, self->next_stretch++), self->ranges);
    }
    while (self->ranges[self->position].end_ns <= time_ns)
        self->position++;
    return &self->ranges[self->position];
}

/* A thread's row is no part of its parent's, whatever their times. */
static Walk
walk_parent(const WeftMatches *self, guint index)
{
    const WeftRow *row = weft_timeline_get_row(self->timeline, index);

    return (Walk){self, row->thread == WEFT_NO_THREAD ? row->parent : WEFT_NO_ROW};
}

static gboolean
is_echo(Walk *parent, WeftRange range)
{
    const WeftRange *other = walk_to(parent, range.start_ns);

    return other != NULL && weft_range_equal(*other, range);
}

static gboolean
search_row(WeftMatches *self, guint index, WeftIntervalFilter *filter, GCancellable *cancellable, GError **error)
{
    const WeftRow *row = weft_timeline_get_row(self->timeline, index);
    WeftInterval intervals[STRETCH_LENGTH];
    WeftIntervalIter iter;

    if (!weft_interval_filter_may_accept(filter, row))
        return weft_interval_filter_check(filter, error);
    weft_interval_iter_init(&iter, row->history, row->attribute, weft_history_get_extent(row->history, row->attribute));
    for (guint count, n_steps = 0; (count = weft_interval_iter_read(&iter, G_MAXUINT, intervals, STRETCH_LENGTH)) > 0;
         n_steps += STRETCH_LENGTH) {
        if (n_steps % STEPS_BETWEEN_CHECKS == 0 &&
            (g_cancellable_set_error_if_cancelled(cancellable, error) || !weft_interval_filter_check(filter, error)))
            return FALSE;

        guint32 bits = weft_interval_filter_pick(filter, row, intervals, count);

        if (bits == 0)
            continue;

        int first = __builtin_ctz(bits), last = STRETCH_LENGTH - 1 - __builtin_clz(bits);

        append(self, index, (Stretch){{intervals[first].range.start_ns, intervals[last].range.end_ns}, bits >> first});
    }
    return weft_interval_filter_check(filter, error);
}

/* But for echoes. Only a stretch that its parent has a match within needs to be looked into. */
static guint64
count_row(const WeftMatches *self, guint row, GCancellable *cancellable)
{
    Walk parent = walk_parent(self, row);
    guint64 count = 0;

    for (guint i = 0; self->rows[row] != NULL && i < self->rows[row]->len && !g_cancellable_is_cancelled(cancellable);
         i++) {
        const Stretch *stretch = &g_array_index(self->rows[row], Stretch, i);
        const WeftRange *next = walk_to(&parent, stretch->range.start_ns);
        gboolean may_echo = next != NULL && next->start_ns < stretch->range.end_ns;
        WeftRange ranges[STRETCH_LENGTH];

        count += (guint)__builtin_popcount(stretch->bits);
        for (guint j = 0, n_ranges = may_echo ? unpack(self, row, stretch, ranges) : 0; j < n_ranges; j++)
            count -= (guint)is_echo(&parent, ranges[j]);
    }
    return count;
}

/* Threads take rows as they come, first to search them all and then to count them all. */
typedef struct {
    WeftMatches *matches;
    WeftFilter *filter;
    const WeftExperiment *experiment;
    const WeftSearchWatch *watch;
    gboolean is_counting;
    const GThread *caller; /* only it may report progress */
    int next_row;          /* atomic */
} Search;

static gpointer
work(gpointer data)
{
    Search *self = data;
    const WeftTimeline *timeline = self->matches->timeline;
    const WeftSearchWatch *watch = self->watch;
    gboolean reports = !self->is_counting && watch->on_progress != NULL && g_thread_self() == self->caller;
    g_autoptr(WeftIntervalFilter) filter =
        self->is_counting ? NULL : weft_interval_filter_new(self->filter, timeline, self->experiment);
    GError *error = NULL;
    guint64 count = 0;

    for (guint row; error == NULL && (row = (guint)g_atomic_int_add(&self->next_row, 1)) < timeline->rows->len;) {
        if (self->is_counting)
            count += count_row(self->matches, row, watch->cancellable);
        else if (weft_timeline_get_row(timeline, row)->history != NULL)
            search_row(self->matches, row, filter, watch->cancellable, &error);
        if (reports)
            watch->on_progress((row + 1.0) / timeline->rows->len, watch->user_data);
    }
    __atomic_fetch_add(&self->matches->count, count, __ATOMIC_RELAXED);
    return error;
}

static gboolean
work_on_all_threads(Search search, GError **error)
{
    search.caller = g_thread_self();

    GError *failure = weft_crew_run("matches", MIN(search.matches->timeline->rows->len, MAX_THREADS), work, &search);

    if (failure == NULL)
        return !g_cancellable_set_error_if_cancelled(search.watch->cancellable, error);
    g_propagate_error(error, failure);
    return FALSE;
}

static WeftMatches *
search_intervals(WeftFilter *filter, WeftTimeline *timeline, const WeftExperiment *experiment,
                 const WeftSearchWatch *watch, GError **error)
{
    g_autoptr(WeftMatches) self = matches_new(timeline, FALSE);

    return work_on_all_threads((Search){self, filter, experiment, watch}, error) &&
                   work_on_all_threads((Search){self, filter, experiment, watch, .is_counting = TRUE}, error)
               ? g_steal_pointer(&self)
               : NULL;
}

/* Where the events of one CPU go, for as long as it has the same thread. */
typedef struct {
    const WeftKernelResults *kernel;
    const WeftCpuRecord *record;
    guint cpu_row, thread_row;
    WeftRange occupancy;
} Lane;

static gint64
make_lane_key(guint host, int cpu)
{
    return (gint64)host << 32 | (guint32)cpu;
}

static GHashTable *
make_lanes(const WeftTimeline *timeline, const GArray *kernels)
{
    GHashTable *lanes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    gboolean has_threads = g_hash_table_size(timeline->thread_rows) > 0;

    for (guint i = 0; i < kernels->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(kernels, WeftKernelResults, i);

        for (const WeftCpuRecord *cpu = kernel->cpus; cpu < kernel->cpus + kernel->n_cpus; cpu++) {
            gint64 key = make_lane_key(kernel->host, (int)cpu->number);
            Lane lane = {kernel, cpu, has_threads ? WEFT_NO_ROW : weft_kernel_row_find(timeline, kernel, cpu->occupant),
                         WEFT_NO_ROW};

            g_hash_table_insert(lanes, g_memdup2(&key, sizeof key), g_memdup2(&lane, sizeof lane));
        }
    }
    return lanes;
}

/* A switch was recorded by the thread that leaves, so it is the instant before that counts. */
static guint
find_row(const WeftTimeline *timeline, Lane *lane, gint64 time_ns)
{
    WeftInterval occupancy = {{time_ns - 1, time_ns}};

    if (lane->cpu_row != WEFT_NO_ROW)
        return lane->cpu_row;
    if (weft_range_contains(lane->occupancy, time_ns - 1))
        return lane->thread_row;
    lane->thread_row = WEFT_NO_ROW;
    if (weft_history_get_at(lane->kernel->history, lane->record->occupant, time_ns - 1, &occupancy) &&
        weft_state_of(occupancy.value) == WEFT_OCCUPANT_THREAD)
        lane->thread_row = weft_timeline_find_thread(
            timeline, weft_thread_id_make(lane->kernel, (WeftThreadNumber)weft_detail_of(occupancy.value)));
    lane->occupancy = occupancy.range;
    return lane->thread_row;
}

static WeftMatches *
place_events(const WeftEventSubset *events, WeftTimeline *timeline, GCancellable *cancellable, GError **error)
{
    const WeftExperiment *experiment = weft_event_subset_get_experiment(events);
    g_autoptr(WeftMatches) self = matches_new(timeline, TRUE);
    g_autoptr(GArray) kernels = weft_kernel_results_list(experiment);
    g_autoptr(GHashTable) lanes = make_lanes(timeline, kernels);
    g_autoptr(WeftEventList) list = weft_event_list_new_for_rows((WeftEventRows){experiment, events}, 0);
    guint n_steps = 0;

    for (WeftListedEvent listed; weft_event_list_next(list, &listed); n_steps++) {
        gint64 key = make_lane_key(listed.trace->host, listed.event.cpu);
        Lane *lane = g_hash_table_lookup(lanes, &key);
        guint row = lane != NULL ? find_row(timeline, lane, listed.time_ns) : WEFT_NO_ROW;

        if (n_steps % STEPS_BETWEEN_CHECKS == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        if (row == WEFT_NO_ROW)
            continue;
        self->count++;
        if (get_last(self, row) == NULL || get_last(self, row)->range.start_ns < listed.time_ns)
            append(self, row, (Stretch){{listed.time_ns, listed.time_ns + 1}, 1});
    }
    return g_steal_pointer(&self);
}

gboolean
weft_matches_search(WeftFilter *filter, WeftTimeline *timeline, const WeftExperiment *experiment,
                    const WeftEventSubset *events, const WeftSearchWatch *watch, WeftMatches **matches, GError **error)
{
    g_autoptr(WeftIntervalFilter) intervals = weft_interval_filter_new(filter, timeline, experiment);
    g_autoptr(WeftMatches) found = NULL;
    guint64 n_events = events != NULL ? weft_event_subset_get_count(events) : 0;

    *matches = NULL;
    if (weft_filter_check(filter, weft_interval_filter_get_schema(intervals), NULL, NULL)) {
        found = search_intervals(filter, timeline, experiment, watch, error);
        if (found == NULL)
            return FALSE;
    }
    if (found != NULL && (found->count > 0 || n_events == 0)) {
        *matches = g_steal_pointer(&found);
        return TRUE;
    }

    /* Only the kernel's own timelines know who ran, and so where an event belongs. */
    if (events == NULL || n_events > WEFT_MAX_MARKED_EVENTS || timeline->class->get_running_thread == NULL)
        return TRUE;
    *matches = place_events(events, timeline, watch->cancellable, error);
    return *matches != NULL;
}

const WeftTimeline *
weft_matches_get_timeline(const WeftMatches *self)
{
    return self->timeline;
}

gboolean
weft_matches_are_events(const WeftMatches *self)
{
    return self->are_events;
}

guint64
weft_matches_get_count(const WeftMatches *self)
{
    return self->count;
}

gboolean
weft_matches_overlap(const WeftMatches *self, guint row, WeftRange range)
{
    if (self->rows[row] == NULL)
        return FALSE;

    Walk walk = {self, row};
    const WeftRange *first = walk_to(&walk, range.start_ns);

    return first != NULL && first->start_ns < range.end_ns;
}

/* The pixel from @low on that holds @time_ns: where several show the same nanosecond, the first. */
static guint
find_pixel(const WeftPixelGrid *grid, guint low, gint64 time_ns)
{
    while (low < grid->n_pixels && grid->edges_ns[low] < time_ns && grid->edges_ns[low + 1] <= time_ns)
        low++;
    return low;
}

/* Returns the pixel where @range starts. */
static guint
mark_range(const WeftPixelGrid *grid, guint low, WeftRange range, guint8 *marks)
{
    low = find_pixel(grid, low, range.start_ns);
    for (guint x = low; x < grid->n_pixels && grid->edges_ns[x] < range.end_ns; x++)
        marks[x] = TRUE;
    return low;
}

void
weft_matches_mark_pixels(const WeftMatches *self, guint row, const WeftPixelGrid *grid, guint8 *marks)
{
    const GArray *stretches = self->rows[row];
    guint x = 0;

    for (guint i = stretches != NULL ? bisect(stretches, 0, grid->edges_ns[0]) : 0;
         stretches != NULL && i < stretches->len && x < grid->n_pixels;) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        WeftRange ranges[STRETCH_LENGTH];

        x = find_pixel(grid, x, stretch->range.start_ns);

        /* Both ends of a stretch match, so one within two pixels need not be looked into. */
        if ((stretch->bits & (stretch->bits + 1)) == 0 ||
            (stretch->range.start_ns >= grid->edges_ns[0] && x + 2 <= grid->n_pixels &&
             stretch->range.end_ns <= grid->edges_ns[x + 2])) {
            mark_range(grid, x, stretch->range, marks);
        } else {
            for (guint j = 0, count = unpack(self, row, stretch, ranges); j < count; j++)
                x = mark_range(grid, x, ranges[j], marks);
        }

        /* Those that end in a pixel that is marked add nothing. */
        x = find_pixel(grid, x, stretch->range.end_ns - 1);
        i = x < grid->n_pixels ? bisect(stretches, i + 1, grid->edges_ns[x + 1]) : i;
    }
}

static gboolean
find_first_from(const WeftMatches *self, guint row, gint64 time_ns, gint64 *start_ns)
{
    Walk walk = {self, row}, parent = walk_parent(self, row);
    const WeftRange *range = walk_to(&walk, time_ns);

    while (range != NULL && range->start_ns < *start_ns && (range->start_ns < time_ns || is_echo(&parent, *range)))
        range = walk_to(&walk, range->end_ns);
    if (range == NULL || range->start_ns >= *start_ns)
        return FALSE;
    *start_ns = range->start_ns;
    return TRUE;
}

static gboolean
find_last_before(const WeftMatches *self, guint row, gint64 time_ns, gint64 *start_ns)
{
    const GArray *stretches = self->rows[row];

    for (guint i = MIN(bisect(stretches, 0, time_ns) + 1, stretches->len); i-- > 0;) {
        WeftRange ranges[STRETCH_LENGTH];

        for (guint j = unpack(self, row, &g_array_index(stretches, Stretch, i), ranges); j-- > 0;) {
            Walk parent = walk_parent(self, row);

            if (ranges[j].start_ns <= *start_ns)
                return FALSE;
            if (ranges[j].start_ns < time_ns && !is_echo(&parent, ranges[j])) {
                *start_ns = ranges[j].start_ns;
                return TRUE;
            }
        }
    }
    return FALSE;
}

gboolean
weft_matches_step(const WeftMatches *self, int direction, WeftMatchPlace *place)
{
    guint n_rows = self->timeline->rows->len;
    WeftMatchPlace best = {direction > 0 ? G_MAXINT64 : G_MININT64, WEFT_NO_ROW};

    /* Each row is searched only as far as the best so far. A row's echoes come after its parent's originals. */
    for (guint row = 0; row < n_rows; row++) {
        gint64 bound_ns = direction < 0 && best.row != WEFT_NO_ROW ? best.start_ns - 1 : best.start_ns;

        if (self->rows[row] != NULL &&
            (direction > 0 ? find_first_from(self, row, place->start_ns + (row <= place->row), &bound_ns)
                           : find_last_before(self, row, place->start_ns + (row < place->row), &bound_ns)))
            best = (WeftMatchPlace){bound_ns, row};
    }
    if (best.row != WEFT_NO_ROW)
        *place = best;
    return best.row != WEFT_NO_ROW;
}
