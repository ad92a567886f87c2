#include "simulation.h"

#include "kernel-names.h"

#include <math.h>

#define NONE G_MAXUINT32
#define NOT_YET (-1)
#define MAX_TURN_NS 1e18

/* Slices are made longer where there would be more than this, beyond a few a burst. */
#define MAX_SLICES 1e6

/* An element of a heap, whose least comes out first. */
typedef struct {
    gint64 keys[2];
    guint32 thread;
} Entry;

typedef struct {
    guint32 burst;
    gboolean has_awaited; /* what that burst waits for */
    double work;          /* that is left of it */
    guint32 core;         /* that it is on, or NONE */
    guint32 last_core;
    gint64 since_ns;
    gint64 slice_end_ns;
    gboolean ends_burst; /* its present turn does */
    gint64 due_ns;       /* of its last sleep or tick */
} Thread;

typedef struct {
    const WeftWorkload *workload;
    const guint32 *placement;
    WeftOutcome *outcome;
    gint64 slice_ns;
    gint64 now_ns;
    gint64 end_ns; /* of the last turn */

    guint n_cores;
    double *speeds;
    gboolean *is_busy;
    guint n_free;

    Thread *threads;
    gint64 *done_ns;   /* by burst */
    guint32 *awaiters; /* likewise */
    GArray *events;    /* a thread is in here once at most */
    GPtrArray *queues; /* one, or with a placement one a core */

    /* The queues that got a thread or a free core at this instant, so that a step need not look at them all. */
    guint32 *stirred;
    gboolean *is_stirred;
    guint n_stirred;
} Run;

static gboolean
precedes(const Entry *a, const Entry *b)
{
    return a->keys[0] != b->keys[0]   ? a->keys[0] < b->keys[0]
           : a->keys[1] != b->keys[1] ? a->keys[1] < b->keys[1]
                                      : a->thread < b->thread;
}

static void
push(GArray *heap, Entry entry)
{
    Entry *entries = (Entry *)g_array_set_size(heap, heap->len + 1)->data;
    guint at = heap->len - 1;

    for (; at > 0 && precedes(&entry, &entries[(at - 1) / 2]); at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

static guint32
pop(GArray *heap)
{
    Entry *entries = (Entry *)heap->data, first = entries[0], last = entries[heap->len - 1];
    guint count = heap->len - 1, at = 0;

    for (guint child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && precedes(&entries[child + 1], &entries[child]) ? 1 : 0;
        if (!precedes(&entries[child], &last))
            break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    g_array_set_size(heap, count);
    return first.thread;
}

static gint64
add_times(gint64 time_ns, gint64 delay_ns)
{
    return MIN(time_ns + CLAMP(delay_ns, 0, WEFT_MAX_TIME_NS), WEFT_MAX_TIME_NS);
}

static void
stir(Run *self, guint32 queue)
{
    if (!self->is_stirred[queue])
        self->stirred[self->n_stirred++] = queue;
    self->is_stirred[queue] = TRUE;
}

static void
leave_core(Run *self, Thread *thread)
{
    if (thread->core == NONE)
        return;
    self->is_busy[thread->core] = FALSE;
    self->n_free++;
    stir(self, self->placement != NULL ? thread->core : 0);
    thread->core = NONE;
}

static void
begin_turn(Run *self, guint32 index)
{
    Thread *thread = &self->threads[index];
    double length_ns = MIN(MAX(thread->work, 0) / self->speeds[thread->core], MAX_TURN_NS);
    gint64 end_ns = add_times(self->now_ns, llround(length_ns));

    thread->since_ns = self->now_ns;
    thread->ends_burst = end_ns <= thread->slice_end_ns;
    push(self->events, (Entry){{MIN(end_ns, thread->slice_end_ns)}, index});
}

static void
get_in_line(Run *self, guint32 index)
{
    gint64 priority = weft_workload_get_burst(self->workload, self->threads[index].burst)->priority;
    guint32 queue = self->placement != NULL ? self->placement[index] : 0;

    leave_core(self, &self->threads[index]);
    stir(self, queue);
    push(self->queues->pdata[queue],
         (Entry){{self->slice_ns > 0 ? MIN(priority, WEFT_FIRST_NORMAL_PRIORITY) : priority, self->now_ns}, index});
}

/* NOT_YET while that is not known. */
static gint64
find_ready_time(Run *self, guint32 index, const WeftBurst *burst)
{
    Thread *thread = &self->threads[index];

    switch (burst->awaits) {
    case WEFT_AWAITS_BURST:
        if (self->done_ns[burst->after] != NOT_YET)
            return add_times(self->done_ns[burst->after], burst->delay_ns);
        self->awaiters[burst->after] = index;
        return NOT_YET;
    case WEFT_AWAITS_SLEEP:
    case WEFT_AWAITS_TICK:
        thread->due_ns = add_times(burst->awaits == WEFT_AWAITS_TICK ? thread->due_ns : self->now_ns, burst->delay_ns);
        return thread->due_ns;
    case WEFT_AWAITS_INSTANT:
        if (thread->burst == weft_workload_get_worker(self->workload, index)->first_burst + 1)
            thread->due_ns = burst->delay_ns;
        return burst->delay_ns;
    default:
        return add_times(self->now_ns, burst->delay_ns);
    }
}

static void
end_burst(Run *self, Thread *thread)
{
    guint32 awaiter = self->awaiters[thread->burst];

    if (awaiter != NONE) {
        gint64 delay_ns = weft_workload_get_burst(self->workload, self->threads[awaiter].burst)->delay_ns;

        push(self->events, (Entry){{add_times(self->now_ns, delay_ns)}, awaiter});
    }
    self->done_ns[thread->burst++] = self->now_ns;
    thread->has_awaited = FALSE;
}

/* Up to the next thing that takes time. A burst with no work needs no core. */
static void
go_on(Run *self, guint32 index)
{
    Thread *thread = &self->threads[index];

    for (; thread->burst < weft_workload_get_worker(self->workload, index)->end_burst; end_burst(self, thread)) {
        const WeftBurst *burst = weft_workload_get_burst(self->workload, thread->burst);
        gint64 ready_ns = thread->has_awaited ? self->now_ns : find_ready_time(self, index, burst);

        thread->has_awaited = TRUE;
        thread->work = burst->work;
        if (ready_ns > self->now_ns)
            push(self->events, (Entry){{ready_ns}, index});
        if (ready_ns > self->now_ns || ready_ns == NOT_YET)
            break;
        if (burst->work <= 0)
            continue;
        if (thread->core != NONE && self->now_ns < thread->slice_end_ns)
            begin_turn(self, index);
        else
            get_in_line(self, index);
        return;
    }
    leave_core(self, thread);
}

static void
handle_event(Run *self, guint32 index)
{
    Thread *thread = &self->threads[index];

    if (thread->core != NONE) {
        self->end_ns = self->now_ns;
        if (self->outcome != NULL)
            weft_outcome_add_turn(self->outcome, (WeftCoreTurn){{thread->since_ns, self->now_ns}, thread->core, index});
        if (!thread->ends_burst) {
            thread->work -= (double)(self->now_ns - thread->since_ns) * self->speeds[thread->core];
            get_in_line(self, index);
            return;
        }
        end_burst(self, thread);
    }
    go_on(self, index);
}

/* Of equals, the one that the thread was last on. */
static guint32
choose_core(const Run *self, const Thread *thread)
{
    guint32 best = 0;

    for (guint32 core = 0; core < self->n_cores; core++) {
        if (!self->is_busy[core] && (self->is_busy[best] || self->speeds[core] > self->speeds[best] ||
                                     (self->speeds[core] == self->speeds[best] && core == thread->last_core)))
            best = core;
    }
    return best;
}

static void
hand_out_cores(Run *self)
{
    while (self->n_stirred > 0) {
        guint32 i = self->stirred[--self->n_stirred];
        GArray *queue = self->queues->pdata[i];

        self->is_stirred[i] = FALSE;
        while (queue->len > 0 && (self->placement != NULL ? !self->is_busy[i] : self->n_free > 0)) {
            guint32 index = pop(queue);
            Thread *thread = &self->threads[index];

            thread->core = thread->last_core = self->placement != NULL ? i : choose_core(self, thread);
            thread->slice_end_ns = add_times(self->now_ns, self->slice_ns > 0 ? self->slice_ns : WEFT_MAX_TIME_NS);
            self->is_busy[thread->core] = TRUE;
            self->n_free--;
            begin_turn(self, index);
        }
    }
}

/* With a coarse clock, two threads may seem to have woken each other at one instant. The first is let go. */
static gboolean
break_deadlock(Run *self)
{
    const gint64 *ends_ns = (const gint64 *)self->workload->ends_ns->data;
    guint32 first = NONE;

    for (guint32 i = 0; i < self->workload->workers->len; i++) {
        guint32 burst = self->threads[i].burst;

        if (burst < weft_workload_get_worker(self->workload, i)->end_burst &&
            (first == NONE || ends_ns[weft_workload_get_burst(self->workload, burst)->after] < ends_ns[first]))
            first = weft_workload_get_burst(self->workload, burst)->after;
    }
    if (first == NONE)
        return FALSE;
    push(self->events, (Entry){{self->now_ns}, self->awaiters[first]});
    self->awaiters[first] = NONE;
    return TRUE;
}

static double
count_slices(const WeftSimulation *self)
{
    double work = 0, slowest = INFINITY;

    for (guint i = 0; i < self->workload->workers->len; i++)
        work += weft_workload_get_worker(self->workload, i)->work;
    for (guint i = 0; i < self->cores->len; i++)
        slowest = MIN(slowest, weft_core_get_speed(&g_array_index(self->cores, WeftCore, i)));
    return self->slice_ns > 0 ? work / slowest / (1 - self->interrupt_share) / (double)self->slice_ns : 0;
}

static double
get_max_slices(const WeftSimulation *self)
{
    return MAX_SLICES + 4.0 * self->workload->bursts->len;
}

double
weft_simulation_get_cost(const WeftSimulation *self)
{
    return self->workload->bursts->len + MIN(count_slices(self), get_max_slices(self)) + self->cores->len;
}

gint64
weft_simulation_run(const WeftSimulation *self, const guint32 *placement, WeftOutcome *outcome)
{
    guint n_cores = self->cores->len, n_threads = self->workload->workers->len, n_bursts = self->workload->bursts->len;
    double slice_ns = (double)self->slice_ns * MAX(1, count_slices(self) / get_max_slices(self));
    g_autofree double *speeds = g_new0(double, n_cores);
    g_autofree gboolean *is_busy = g_new0(gboolean, n_cores);
    g_autofree guint32 *stirred = g_new(guint32, n_cores);
    g_autofree gboolean *is_stirred = g_new0(gboolean, n_cores);
    g_autofree Thread *threads = g_new0(Thread, n_threads);
    g_autofree gint64 *done_ns = g_new0(gint64, n_bursts);
    g_autofree guint32 *awaiters = g_new0(guint32, n_bursts);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GPtrArray) queues = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Run run = {self->workload,
               placement,
               outcome,
               (gint64)MIN(slice_ns, MAX_TURN_NS),
               .n_cores = n_cores,
               speeds,
               is_busy,
               n_cores,
               threads,
               done_ns,
               awaiters,
               events,
               queues,
               stirred,
               is_stirred};

    for (guint i = 0; i < n_cores; i++) {
        speeds[i] = weft_core_get_speed(&g_array_index(self->cores, WeftCore, i)) * (1 - self->interrupt_share);
        if (i == 0 || placement != NULL)
            g_ptr_array_add(queues, g_array_new(FALSE, FALSE, sizeof(Entry)));
    }
    for (guint i = 0; i < n_bursts; i++) {
        done_ns[i] = NOT_YET;
        awaiters[i] = NONE;
    }
    for (guint32 i = 0; i < n_threads; i++) {
        threads[i] = (Thread){weft_workload_get_worker(self->workload, i)->first_burst, .core = NONE, NONE};
        push(events, (Entry){{0}, i});
    }
    for (guint step = 1; events->len > 0 || break_deadlock(&run); step++) {
        if (step % 4096 == 0 && g_cancellable_is_cancelled(self->cancellable))
            break;
        run.now_ns = g_array_index(events, Entry, 0).keys[0];
        while (events->len > 0 && g_array_index(events, Entry, 0).keys[0] == run.now_ns)
            handle_event(&run, pop(events));
        hand_out_cores(&run);
    }
    return run.end_ns;
}
