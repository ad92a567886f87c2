#include "path.h"

#include "fused/layers.h"
#include "wait-cause.h"

#include <glib/gi18n.h>

/* Each descent leads to an earlier cause, which is why a walk ends. Coarse clocks make some as early as the last. */
#define MAX_TIES 64

const WeftState weft_path_states[WEFT_N_PATH_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_PATH_RUNNING] = {"running", N_("Running"), WEFT_LOOK_USER},
    [WEFT_PATH_INTERRUPTED] = {"interrupted", N_("Interrupted"), WEFT_LOOK_IRQ},
    [WEFT_PATH_PREEMPTED] = {"preempted", N_("Preempted"), WEFT_LOOK_PREEMPTED},
    [WEFT_PATH_WAITING] = {"waiting", N_("Waiting for a CPU"), WEFT_LOOK_WAITING},
    [WEFT_PATH_TIMER] = {"timer", N_("Timer"), WEFT_LOOK_SLEEPING},
    [WEFT_PATH_DISK] = {"disk", N_("Disk"), WEFT_LOOK_UNINTERRUPTIBLE},
    [WEFT_PATH_NETWORK] = {"network", N_("Network"), WEFT_LOOK_UNINTERRUPTIBLE},
    [WEFT_PATH_INTERRUPT] = {"interrupt", N_("Interrupt"), WEFT_LOOK_UNINTERRUPTIBLE},
    [WEFT_PATH_UNKNOWN] = {"unknown", N_("Unknown"), WEFT_LOOK_UNKNOWN},
};

typedef enum {
    TASK_FOLLOW,  /* a thread through its states */
    TASK_EXPLAIN, /* a wait, by its cause */
    TASK_QUEUE,   /* a wait for a CPU, by who had it */
    TASK_RUN,     /* time on a CPU, by what the machines around and inside it did */
} TaskKind;

/* What is left to do for the range of @step, whose other members are those that its steps share. */
typedef struct {
    TaskKind kind;
    WeftPathStep step;
    gint64 limit_ns; /* of the cause that led here */
    guint n_ties;

    /* While following: that of the last wait, which also serves those that were repeated until then. */
    WeftWaitCause cause;
    WeftIntervalIter states;

    WeftRange late_start; /* while explaining: the interrupt had come, but its vCPU had no CPU */
} Task;

struct WeftPathWalk {
    WeftCauseSources sources;
    WeftLayers *layers;
    GArray *tasks;     /* a stack of Task */
    WeftPathStep held; /* until it is known to grow no more; empty for none */
};

WeftPathWalk *
weft_path_walk_new(const WeftExperiment *experiment)
{
    WeftPathWalk *self = g_new0(WeftPathWalk, 1);

    self->sources.hosts = weft_kernel_results_list(experiment);
    self->sources.packets = weft_packets_new(experiment);
    self->layers = weft_layers_new(experiment);
    self->tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    return self;
}

void
weft_path_walk_free(WeftPathWalk *self)
{
    g_array_unref(self->sources.hosts);
    weft_packets_free(self->sources.packets);
    weft_layers_free(self->layers);
    g_array_unref(self->tasks);
    g_free(self);
}

const GArray *
weft_path_walk_get_hosts(const WeftPathWalk *self)
{
    return self->sources.hosts;
}

gboolean
weft_path_walk_has_vms(const WeftPathWalk *self)
{
    return self->layers->has_vms;
}

static Task
make_following(WeftThreadId thread, WeftRange range)
{
    return (Task){
        TASK_FOLLOW,
        {range, thread, WEFT_PATH_UNKNOWN, .call = "", .handler = ""},
        G_MAXINT64,
        .cause.time_ns = G_MININT64,
    };
}

void
weft_path_walk_start(WeftPathWalk *self, WeftThreadId thread, WeftRange range)
{
    Task task = make_following(thread, range);

    g_array_append_val(g_array_set_size(self->tasks, 0), task);
    self->held = (WeftPathStep){0};
}

void
weft_path_walk_start_along(WeftPathWalk *self, const GArray *legs, WeftRange range)
{
    weft_path_walk_start(self, WEFT_NO_THREAD, (WeftRange){0});
    for (guint i = legs->len; i > 0; i--) {
        WeftPathLeg leg = g_array_index(legs, WeftPathLeg, i - 1);
        Task task = make_following(leg.thread, weft_range_intersect(leg.range, range));

        if (!weft_range_is_empty(task.step.range))
            g_array_append_val(self->tasks, task);
    }
}

/* Takes the start of what is left of @task, up to @end_ns. */
static WeftPathStep
take_until(Task *task, gint64 end_ns)
{
    WeftPathStep step = task->step;

    task->step.range.start_ns = step.range.end_ns = MIN(end_ns, step.range.end_ns);
    return step;
}

/* Leaves @step to @cause, and empties it. A cause that comes after its effect is refused: clocks can be wrong. */
static void
descend(WeftPathWalk *self, const Task *from, WeftPathStep *step, WeftWaitCause cause)
{
    guint n_ties = cause.time_ns == from->limit_ns ? from->n_ties + 1 : 0;
    Task task = {TASK_EXPLAIN, *step, .cause = cause};

    if (cause.time_ns > from->limit_ns || n_ties > MAX_TIES)
        return;
    if (cause.state == WEFT_PATH_RUNNING) {
        task = make_following(cause.thread, step->range);
        task.step.is_under_futex = step->is_under_futex;
    } else if (self->layers->has_vms && step->thread != WEFT_NO_THREAD) {
        task.late_start = weft_layers_find_late_start(
            self->layers, weft_kernel_results_find_thread(self->sources.hosts, step->thread),
            weft_thread_id_get_number(step->thread), cause.time_ns);
    }
    task.limit_ns = cause.time_ns;
    task.n_ties = n_ties;
    step->range.end_ns = step->range.start_ns;
    g_array_append_val(self->tasks, task);
}

static WeftPathStep
follow_parent(WeftPathWalk *self, Task *task, const WeftKernelResults *kernel, gint64 birth_ns)
{
    WeftLinkQuery query = {WEFT_LINK_TO, weft_thread_id_get_number(task->step.thread), WEFT_LINK_FORK};
    const WeftLink *fork = weft_links_find_last(kernel->links, query, (WeftRange){birth_ns, birth_ns + 1});
    WeftPathStep step = take_until(task, birth_ns);

    if (fork != NULL)
        descend(self, task, &step,
                (WeftWaitCause){WEFT_PATH_RUNNING, birth_ns, weft_thread_id_make(kernel, fork->from)});
    return step;
}

static WeftPathStep
follow_state(WeftPathWalk *self, Task *task, const WeftKernelResults *kernel, WeftInterval interval)
{
    WeftPathStep step = take_until(task, interval.range.end_ns);
    guint state = weft_state_of(interval.value);

    if (weft_state_is_among(state, WEFT_STATES_INTERRUPTED)) {
        step.state = WEFT_PATH_INTERRUPTED;
        step.handler = weft_strings_get(kernel->strings, weft_detail_of(interval.value));
    } else if (weft_state_is_among(state, WEFT_STATES_ON_CPU)) {
        step.state = WEFT_PATH_RUNNING;
    } else if (weft_state_is_among(state, WEFT_STATES_RUNNABLE)) {
        step.state = state == WEFT_THREAD_PREEMPTED ? WEFT_PATH_PREEMPTED : WEFT_PATH_WAITING;
        g_array_append_vals(self->tasks, &(Task){TASK_QUEUE, step}, 1);
        step.range.end_ns = step.range.start_ns;
    } else if (weft_state_is_among(state, WEFT_STATES_BLOCKED)) {
        step.call = weft_strings_get(kernel->strings, weft_detail_of(interval.value));
        step.is_under_futex |= state == WEFT_THREAD_BLOCKED && g_str_has_prefix(step.call, "futex");
        if (task->cause.time_ns < interval.range.end_ns)
            task->cause = weft_wait_cause_find(&self->sources, kernel, weft_thread_id_get_number(step.thread), interval,
                                               task->limit_ns);
        descend(self, task, &step, task->cause);
    }
    if (self->layers->has_vms && weft_state_is_among(state, WEFT_STATES_ON_CPU)) {
        g_array_append_vals(self->tasks, &(Task){TASK_RUN, step, task->limit_ns, task->n_ties}, 1);
        step.range.end_ns = step.range.start_ns;
    }
    return step;
}

static WeftPathStep
follow(WeftPathWalk *self, Task *task)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->sources.hosts, task->step.thread);
    WeftInterval interval;

    if (kernel == NULL)
        return take_until(task, G_MAXINT64);
    if (task->states.history == NULL) {
        WeftAttribute states = kernel->threads[weft_thread_id_get_number(task->step.thread)].folder + WEFT_THREAD_STATE;
        gint64 birth_ns = weft_history_get_extent(kernel->history, states).start_ns;

        if (task->step.range.start_ns < birth_ns)
            return follow_parent(self, task, kernel, birth_ns);
        weft_interval_iter_init(&task->states, kernel->history, states, task->step.range);
    }
    if (!weft_interval_iter_next(&task->states, &interval))
        return take_until(task, G_MAXINT64);
    return follow_state(self, task, kernel, interval);
}

/* A thread in a guest may only seem to run, and that of a vCPU runs another. */
static WeftPathStep
run(WeftPathWalk *self, Task *task)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->sources.hosts, task->step.thread);
    WeftFate fate = weft_layers_find_fate(self->layers, kernel, weft_thread_id_get_number(task->step.thread),
                                          task->step.range.start_ns);
    WeftThreadId runner = weft_runner_get_thread(&fate.runner);
    WeftPathStep step = take_until(task, fate.runner.end_ns);

    if (weft_fate_is_theft(&fate)) {
        step.state = fate.kind == WEFT_FATE_PREEMPTED ? WEFT_PATH_PREEMPTED : WEFT_PATH_WAITING;
        step.other = runner;
        step.handler = "";
    } else if (fate.kind == WEFT_FATE_HYPERVISOR) {
        step.state = WEFT_PATH_INTERRUPTED;
        step.handler = "hypervisor";
    } else if (fate.kind == WEFT_FATE_ASLEEP) {
        step.state = WEFT_PATH_UNKNOWN;
        descend(self, task, &step, (WeftWaitCause){WEFT_PATH_RUNNING, task->limit_ns, runner});
    } else if (step.state == WEFT_PATH_RUNNING && runner != WEFT_NO_THREAD &&
               weft_machines_get_for_host(self->layers->machines, fate.runner.kernel->host)->depth >
                   weft_machines_get_for_host(self->layers->machines, kernel->host)->depth) {
        step.thread = runner;
    }
    return step;
}

static WeftPathStep
await_vcpu(WeftPathWalk *self, Task *task)
{
    WeftPathStep step = take_until(task, task->late_start.end_ns);

    step.state = WEFT_PATH_WAITING;
    step.call = "";
    g_array_append_vals(self->tasks, &(Task){TASK_QUEUE, step}, 1);
    step.range.end_ns = step.range.start_ns;
    return step;
}

static WeftPathStep
explain(WeftPathWalk *self, Task *task)
{
    WeftCpuInstant sending = task->cause.sending;
    gboolean is_linked = sending.kernel != NULL && sending.time_ns <= task->limit_ns;
    WeftWaitCause sender = is_linked ? weft_wait_cause_of_sending(&self->sources, sending) : (WeftWaitCause){0};
    gboolean is_unsent = is_linked && task->step.range.start_ns < sending.time_ns;
    gint64 now_ns = task->step.range.start_ns;

    if (!is_unsent && weft_range_contains(task->late_start, now_ns))
        return await_vcpu(self, task);

    gboolean is_late = !weft_range_is_empty(task->late_start) && now_ns < task->late_start.start_ns;
    WeftPathStep step = take_until(task, is_unsent ? sending.time_ns
                                         : is_late ? task->late_start.start_ns
                                                   : G_MAXINT64);

    if (is_unsent) {
        descend(self, task, &step, sender);
    } else {
        step.state = task->cause.state;
        step.handler = task->cause.handler;
        step.other = sender.thread;
    }
    return step;
}

static WeftPathStep
queue(const WeftPathWalk *self, Task *task)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(self->sources.hosts, task->step.thread);
    WeftAttribute folder = kernel->threads[weft_thread_id_get_number(task->step.thread)].folder;
    gint64 now_ns = task->step.range.start_ns;
    WeftInterval queued;
    WeftInterval occupant;

    if (self->layers->has_vms) {
        WeftRunner rival =
            weft_layers_find_rival(self->layers, kernel, weft_thread_id_get_number(task->step.thread), now_ns);
        WeftPathStep step = take_until(task, rival.end_ns);

        step.other = weft_runner_get_thread(&rival);
        return step;
    }
    if (!weft_history_get_at(kernel->history, folder + WEFT_THREAD_CPU, now_ns, &queued))
        return take_until(task, G_MAXINT64);

    const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(kernel, (guint)queued.value);

    if (cpu == NULL || !weft_history_get_at(kernel->history, cpu->occupant, now_ns, &occupant))
        return take_until(task, queued.range.end_ns);

    WeftPathStep step = take_until(task, MIN(queued.range.end_ns, occupant.range.end_ns));

    step.other = weft_thread_id_make(kernel, (WeftThreadNumber)weft_detail_of(occupant.value));
    return step;
}

/* The next piece of the path. It is empty where a task only led to another. */
static WeftPathStep
advance(WeftPathWalk *self)
{
    guint top = self->tasks->len - 1;
    Task task = g_array_index(self->tasks, Task, top);

    if (weft_range_is_empty(task.step.range)) {
        g_array_set_size(self->tasks, top);
        return task.step;
    }

    WeftPathStep step = task.kind == TASK_FOLLOW    ? follow(self, &task)
                        : task.kind == TASK_EXPLAIN ? explain(self, &task)
                        : task.kind == TASK_RUN     ? run(self, &task)
                                                    : queue(self, &task);

    g_array_index(self->tasks, Task, top) = task;
    return step;
}

static gboolean
are_alike(const WeftPathStep *a, const WeftPathStep *b)
{
    return a->thread == b->thread && a->state == b->state && a->other == b->other &&
           a->is_under_futex == b->is_under_futex && g_str_equal(a->call, b->call) &&
           g_str_equal(a->handler, b->handler);
}

gboolean
weft_path_walk_next(WeftPathWalk *self, WeftPathStep *step)
{
    while (self->tasks->len > 0) {
        WeftPathStep piece = advance(self);

        if (weft_range_is_empty(piece.range))
            continue;
        if (weft_range_is_empty(self->held.range)) {
            self->held = piece;
        } else if (are_alike(&self->held, &piece)) {
            self->held.range.end_ns = piece.range.end_ns;
        } else {
            *step = self->held;
            self->held = piece;
            return TRUE;
        }
    }
    *step = self->held;
    self->held = (WeftPathStep){0};
    return !weft_range_is_empty(step->range);
}

GArray *
weft_path_walk_dup_chain(WeftPathWalk *self, const GArray *legs, gint64 time_ns)
{
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(WeftThreadId));

    weft_path_walk_start_along(self, legs, (WeftRange){time_ns, time_ns + 1});
    while (self->tasks->len > 0 && weft_range_is_empty(advance(self).range))
        continue;
    for (guint i = 0; i < self->tasks->len; i++) {
        const Task *task = &g_array_index(self->tasks, Task, i);

        if (task->kind == TASK_FOLLOW && task->step.thread != WEFT_NO_THREAD)
            g_array_append_val(chain, task->step.thread);
    }
    g_array_set_size(self->tasks, 0);
    return chain;
}
