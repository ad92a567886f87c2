/* Threads are cut at marks: where they block, and where they do what another waits for. Each mark ends one burst, and
 * says what the next awaits. */
#include "workload.h"

#include "critical-path/wait-cause.h"
#include "kernel-names.h"
#include "kernel/deaths.h"
#include "kernel/thread-choice.h"
#include "order.h"
#include "time-search.h"
#include "units.h"

#define NONE G_MAXUINT32

/* A thread that runs no longer than this after a wake-up, and dies, sent it by dying. */
#define MAX_DYING_NS WEFT_NS_PER_MS

#define MIN_TICKS 4
#define MAX_MISSED_TICKS 3

/* The order of a thread's marks at one instant. */
typedef enum {
    JOINING,
    WAKING,
    BLOCKING,
} Occasion;

typedef struct {
    gint64 time_ns;
    gint64 delay_ns; /* for an instant, its time */
    guint32 worker;
    guint32 id;
    guint32 after; /* the id of a mark */
    guint8 occasion;
    guint8 awaits;
} Mark;

/* One worker ended the wait of another. */
typedef struct {
    guint32 waker;
    guint32 wait; /* its mark */
    gint64 time_ns;
    gboolean is_of_futex;
} Wake;

typedef struct {
    guint32 mark;
    gint64 end_ns;
} Sleep;

typedef struct {
    WeftWorkload *workload;
    const WeftKernelResults *kernel;
    WeftRange range;
    WeftCauseSources sources;
    guint32 *workers; /* by thread number, or NONE */
    guint32 *last_marks;
    GArray *marks; /* by id, until they are sorted */
    GArray *wakes;
    GArray *sleeps; /* of the present worker */
    GCancellable *cancellable;
} Cutter;

static Mark *
get_mark(const Cutter *self, guint32 id)
{
    return &g_array_index(self->marks, Mark, id);
}

static guint32
add_mark(Cutter *self, guint32 worker, gint64 time_ns, Occasion occasion, WeftPrerequisite awaits, gint64 delay_ns,
         guint32 after)
{
    Mark mark = {time_ns, delay_ns, worker, self->marks->len, after, (guint8)occasion, (guint8)awaits};

    g_array_append_val(self->marks, mark);
    return mark.id;
}

static WeftThreadNumber
get_number(const Cutter *self, guint32 worker)
{
    return weft_workload_get_worker(self->workload, worker)->number;
}

static gint64
sum_states(const Cutter *self, guint32 worker, WeftRange range, guint states)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(self->kernel->history, self->kernel->threads[get_number(self, worker)].folder + WEFT_THREAD_STATE,
                     range, totals_ns);
    return weft_sum_states(totals_ns, states);
}

static WeftWaitCause
find_cause(const Cutter *self, WeftThreadNumber number, WeftInterval wait, gboolean is_first)
{
    const WeftLink *fork =
        is_first ? weft_links_find_last(self->kernel->links, (WeftLinkQuery){WEFT_LINK_TO, number, WEFT_LINK_FORK},
                                        (WeftRange){wait.range.end_ns, wait.range.end_ns + 1})
                 : NULL;

    if (fork != NULL)
        return (WeftWaitCause){WEFT_PATH_RUNNING, fork->time_ns, weft_thread_id_make(self->kernel, fork->from)};

    WeftWaitCause cause = weft_wait_cause_find(&self->sources, self->kernel, number, wait, wait.range.end_ns);

    /* A packet from the same machine. */
    if (cause.sending.kernel != NULL && cause.sending.kernel->host == self->kernel->host) {
        WeftWaitCause sending = weft_wait_cause_of_sending(&self->sources, cause.sending);

        return sending.state == WEFT_PATH_RUNNING ? sending : cause;
    }
    return cause;
}

static void
add_wait(Cutter *self, guint32 worker, WeftInterval wait, gboolean is_first)
{
    WeftWaitCause cause = find_cause(self, get_number(self, worker), wait, is_first);
    guint32 waker = cause.state == WEFT_PATH_RUNNING ? self->workers[weft_thread_id_get_number(cause.thread)] : NONE;
    gboolean is_asleep = weft_state_of(wait.value) == WEFT_THREAD_BLOCKED;
    const char *call = is_asleep ? weft_strings_get(self->kernel->strings, weft_detail_of(wait.value)) : "";
    gint64 start_ns = wait.range.start_ns, end_ns = wait.range.end_ns;

    if (waker != NONE && waker != worker && cause.time_ns >= self->range.start_ns) {
        guint32 waking = add_mark(self, waker, cause.time_ns, WAKING, WEFT_AWAITS_NOTHING, 0, NONE);
        Wake wake = {waker,
                     add_mark(self, worker, start_ns, BLOCKING, WEFT_AWAITS_BURST, end_ns - cause.time_ns, waking),
                     cause.time_ns, g_str_has_prefix(call, "futex")};

        g_array_append_val(self->wakes, wake);
        return;
    }

    WeftPrerequisite awaits = WEFT_AWAITS_DELAY;

    if (is_first || (cause.state == WEFT_PATH_INTERRUPT && is_asleep))
        awaits = WEFT_AWAITS_INSTANT;
    else if (cause.state == WEFT_PATH_TIMER || g_str_has_suffix(call, "nanosleep"))
        awaits = WEFT_AWAITS_SLEEP;

    Sleep sleep = {add_mark(self, worker, start_ns, BLOCKING, awaits,
                            awaits == WEFT_AWAITS_INSTANT ? end_ns : end_ns - start_ns, NONE),
                   end_ns};

    /* A first wait may be the end of a sleep from before the range. */
    if (awaits == WEFT_AWAITS_SLEEP || is_first)
        g_array_append_val(self->sleeps, sleep);
}

static gint64
find_median(gint64 *values, guint count)
{
    qsort(values, count, sizeof *values, weft_compare_times);
    return values[count / 2];
}

/* No tracer tells a sleep until a time from one for a time in every kind of call. But a thread that keeps a beat wakes
 * at steadier intervals than it sleeps for, and one that does not the other way round. */
static void
find_ticks(Cutter *self)
{
    const Sleep *sleeps = (const Sleep *)self->sleeps->data;
    guint count = self->sleeps->len;

    if (count < MIN_TICKS)
        return;

    g_autofree gint64 *gaps = g_new(gint64, count), *gap_changes = g_new(gint64, count);
    g_autofree gint64 *length_changes = g_new(gint64, count);

    for (guint i = 0; i + 2 < count; i++) {
        gaps[i] = sleeps[i + 1].end_ns - sleeps[i].end_ns;
        gap_changes[i] = ABS(sleeps[i + 2].end_ns - sleeps[i + 1].end_ns - gaps[i]);
        length_changes[i] =
            ABS(get_mark(self, sleeps[i + 2].mark)->delay_ns - get_mark(self, sleeps[i + 1].mark)->delay_ns);
    }

    gint64 period_ns = find_median(gaps, count - 2), jitter_ns = find_median(gap_changes, count - 2);

    if (jitter_ns >= period_ns / 20 || jitter_ns >= find_median(length_changes, count - 2))
        return;
    for (guint i = 1; i < count; i++) {
        gint64 gap_ns = sleeps[i].end_ns - sleeps[i - 1].end_ns;

        /* After an overrun some beats have passed with no sleep. */
        if (gap_ns / period_ns <= MAX_MISSED_TICKS &&
            MIN(gap_ns % period_ns, period_ns - gap_ns % period_ns) <= period_ns / 10) {
            get_mark(self, sleeps[i].mark)->awaits = WEFT_AWAITS_TICK;
            get_mark(self, sleeps[i].mark)->delay_ns = gap_ns;
        }
    }
}

/* Its last mark is where it last left a CPU. */
static void
cut_worker(Cutter *self, guint32 worker)
{
    WeftInterval wait = {{self->range.start_ns}, WEFT_STATE_UNKNOWN}, interval;
    gboolean is_first = TRUE, is_waiting = TRUE;
    gint64 ran_until_ns = self->range.start_ns;
    WeftIntervalIter iter;

    g_array_set_size(self->sleeps, 0);
    weft_interval_iter_init(&iter, self->kernel->history,
                            self->kernel->threads[get_number(self, worker)].folder + WEFT_THREAD_STATE, self->range);
    while (weft_interval_iter_next(&iter, &interval) && !g_cancellable_is_cancelled(self->cancellable)) {
        WeftRange part = weft_range_intersect(interval.range, self->range);
        guint state = 1u << weft_state_of(interval.value);

        if ((state & (WEFT_STATES_ON_CPU | WEFT_STATES_RUNNABLE)) == 0) {
            wait = (WeftInterval){{is_waiting ? wait.range.start_ns : part.start_ns}, interval.value};
            is_waiting = TRUE;
            continue;
        }
        if (is_first)
            self->workload->start_ns = MIN(self->workload->start_ns, part.start_ns);
        wait.range.end_ns = part.start_ns;
        if (is_waiting)
            add_wait(self, worker, wait, is_first);
        is_first = is_waiting = FALSE;
        ran_until_ns = (state & WEFT_STATES_ON_CPU) != 0 ? part.end_ns : ran_until_ns;
    }
    self->last_marks[worker] = add_mark(self, worker, ran_until_ns, WAKING, WEFT_AWAITS_NOTHING, 0, NONE);
    find_ticks(self);
}

static int
compare_wakes(gconstpointer one, gconstpointer other)
{
    const Wake *a = one, *b = other;

    return a->waker != b->waker ? WEFT_COMPARE(a->waker, b->waker) : WEFT_COMPARE(a->time_ns, b->time_ns);
}

static gboolean
are_of_one_call(const Cutter *self, const Wake *a, const Wake *b)
{
    return a->waker == b->waker && a->is_of_futex && b->is_of_futex &&
           sum_states(self, a->waker, (WeftRange){a->time_ns, b->time_ns},
                      ~(1u << WEFT_STATE_SYSCALL | WEFT_STATES_HELD_UP) & ((1u << WEFT_MAX_STATES) - 1)) == 0;
}

/* A trace only shows that a barrier waited for whoever came last. On another machine that may be any of them, so one
 * call that wakes several from a futex awaits them all. */
static void
find_barriers(Cutter *self)
{
    const Wake *wakes = (const Wake *)self->wakes->data;

    for (guint first = 0, end = 1; first < self->wakes->len; first = end++) {
        while (end < self->wakes->len && are_of_one_call(self, &wakes[end - 1], &wakes[end]))
            end++;
        for (guint i = first; i < end && end - first > 1; i++) {
            if (get_mark(self, wakes[i].wait)->time_ns < wakes[first].time_ns)
                add_mark(self, wakes[first].waker, wakes[first].time_ns, JOINING, WEFT_AWAITS_BURST, 0, wakes[i].wait);
        }
    }
}

/* Likewise a parent only shows a wait for those of its children that were still there. So where one's death wakes it,
 * it also awaits the others that had died by then. */
static void
find_joins(Cutter *self)
{
    guint n_workers = self->workload->workers->len;
    g_autoptr(GArray) deaths = g_array_new(FALSE, FALSE, sizeof(Wake));
    g_autofree guint32 *parents = g_new(guint32, n_workers);

    for (guint32 worker = 0; worker < n_workers; worker++) {
        WeftThreadNumber number = get_number(self, worker);
        gboolean dies = weft_kernel_find_death(self->kernel, number) < self->range.end_ns;
        Wake death = {self->workers[self->kernel->threads[number].parent], self->last_marks[worker],
                      get_mark(self, self->last_marks[worker])->time_ns};

        parents[worker] = dies && death.waker != worker ? death.waker : NONE;
        if (parents[worker] != NONE)
            g_array_append_val(deaths, death);
    }

    /* Each parent's deaths and its wake-ups by them, in order. The latter have no mark. */
    for (guint i = 0; i < self->wakes->len; i++) {
        const Wake *wake = &g_array_index(self->wakes, Wake, i);
        Wake join = {get_mark(self, wake->wait)->worker, NONE, wake->time_ns};

        if (parents[wake->waker] == join.waker &&
            sum_states(self, wake->waker, (WeftRange){wake->time_ns, self->range.end_ns}, WEFT_STATES_ON_CPU) <
                MAX_DYING_NS)
            g_array_append_val(deaths, join);
    }
    g_array_sort(deaths, compare_wakes);
    for (guint first = 0, i = 0; i < deaths->len; i++) {
        const Wake *join = &g_array_index(deaths, Wake, i);

        for (; join->wait == NONE && first < i; first++) {
            const Wake *death = &g_array_index(deaths, Wake, first);

            if (death->waker == join->waker && death->wait != NONE)
                add_mark(self, join->waker, join->time_ns, JOINING, WEFT_AWAITS_BURST, 0, death->wait);
        }
    }
}

static int
compare_marks(gconstpointer one, gconstpointer other)
{
    const Mark *a = one, *b = other;

    if (a->worker != b->worker)
        return WEFT_COMPARE(a->worker, b->worker);
    return a->time_ns != b->time_ns ? WEFT_COMPARE(a->time_ns, b->time_ns) : a->occasion - b->occasion;
}

static gint16
find_priority(const Cutter *self, WeftThreadNumber number, gint64 time_ns)
{
    gint64 priority = WEFT_NICE_ZERO_PRIORITY;

    weft_kernel_results_get_near(self->kernel, number, WEFT_THREAD_PRIORITY, time_ns, &priority);
    return (gint16)CLAMP(priority, -1, WEFT_N_PRIORITIES);
}

static void
make_bursts(Cutter *self)
{
    WeftWorkload *workload = self->workload;
    g_autofree guint32 *places = g_new(guint32, self->marks->len);

    g_array_sort(self->marks, compare_marks);
    for (guint32 i = 0; i < self->marks->len; i++)
        places[get_mark(self, i)->id] = i;
    for (guint32 i = 0; i < self->marks->len; i++) {
        const Mark *end = get_mark(self, i), *start = i > 0 && end[-1].worker == end->worker ? end - 1 : NULL;
        WeftWorker *worker = weft_workload_get_worker(workload, end->worker);
        WeftBurst burst = {.priority = find_priority(self, worker->number, end->time_ns - 1)};

        if (start != NULL) {
            burst.awaits = start->awaits;
            burst.delay_ns = start->delay_ns - (start->awaits == WEFT_AWAITS_INSTANT ? workload->start_ns : 0);
            burst.after = start->awaits == WEFT_AWAITS_BURST ? places[start->after] : 0;
        }
        worker->first_burst = start == NULL ? i : worker->first_burst;
        worker->end_burst = i + 1;
        g_array_append_val(workload->bursts, burst);
        g_array_append_val(workload->ends_ns, end->time_ns);
    }
}

WeftWorkload *
weft_workload_new(const WeftExperiment *experiment, const WeftKernelResults *kernel, const GArray *threads,
                  WeftRange range, GCancellable *cancellable)
{
    WeftWorkload self = {g_array_new(FALSE, FALSE, sizeof(WeftWorker)), g_array_new(FALSE, FALSE, sizeof(WeftBurst)),
                         g_array_new(FALSE, FALSE, sizeof(gint64)), range.end_ns};
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    g_autoptr(WeftPackets) packets = weft_packets_new(experiment);
    g_autofree guint32 *workers = g_new(guint32, kernel->end_thread), *last_marks = g_new0(guint32, threads->len);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    g_autoptr(GArray) wakes = g_array_new(FALSE, FALSE, sizeof(Wake));
    g_autoptr(GArray) sleeps = g_array_new(FALSE, FALSE, sizeof(Sleep));
    Cutter cutter = {&self, kernel, range, {hosts, packets}, workers, last_marks, marks, wakes, sleeps, cancellable};

    memset(workers, 0xff, kernel->end_thread * sizeof *workers);
    for (guint32 i = 0; i < threads->len; i++) {
        WeftWorker worker = {g_array_index(threads, WeftThreadNumber, i)};

        workers[worker.number] = i;
        g_array_append_val(self.workers, worker);
    }
    for (guint32 i = 0; i < threads->len && !g_cancellable_is_cancelled(cancellable); i++)
        cut_worker(&cutter, i);
    if (g_cancellable_is_cancelled(cancellable)) {
        g_array_set_size(self.workers, 0);
    } else {
        g_array_sort(wakes, compare_wakes);
        find_barriers(&cutter);
        find_joins(&cutter);
        make_bursts(&cutter);
    }
    return g_memdup2(&self, sizeof self);
}

void
weft_workload_free(WeftWorkload *self)
{
    g_array_unref(self->workers);
    g_array_unref(self->bursts);
    g_array_unref(self->ends_ns);
    g_free(self);
}
