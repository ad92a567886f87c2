#include "call-walk.h"

#include "interval-batch.h"
#include "power/power-analysis.h"

#define STATES_OF_OWN_CODE                                                                                             \
    (1u << WEFT_STATE_NONE | WEFT_STATES_UNCERTAIN | 1u << WEFT_STATE_USER | 1u << WEFT_STATE_RUNNING)
#define STATES_OFF_CPU (WEFT_STATES_RUNNABLE | WEFT_STATES_BLOCKED)

#define KHZ_NS_PER_CYCLE 1e6
#define BATCH_SIZE 32
#define MAX_KERNEL_DEPTH 2

/* Intervals of some states. After the last comes one that starts and ends at the end of time. */
typedef struct {
    WeftIntervalIter iter;
    guint states;
    const WeftInterval *next, *end;
    WeftInterval batch[BATCH_SIZE];
} Queue;

typedef struct {
    WeftCall call;
    WeftCallTimes at_entry;
    guint64 activity; /* of a frame of the kernel */
} Level;

struct WeftCallWalk {
    WeftCallingThread thread;
    WeftWalkSetup setup;
    Queue *frames; /* by level, and one more that is empty */
    Level *levels;
    guint depth;
    guint kernel_depth; /* how much of that is frames of the kernel */
    Queue states;
    guint64 system_call; /* as a state's value: the one that the next of the states is in, or 0 */
    gint64 now_ns;
    WeftCallTimes elapsed;
    WeftThreadNumber clocked; /* the thread whose frequencies count; nobody unless they do */
    WeftPowerSpell spell;
    guint16 n_steps; /* wraps round */
};

static const char *const state_names[WEFT_N_THREAD_STATES] = {
    [WEFT_STATE_SYSCALL] = "[syscall]",
    [WEFT_STATE_KERNEL] = "[kernel]",
    [WEFT_STATE_IRQ] = "[irq]",
    [WEFT_STATE_SOFTIRQ] = "[softirq]",
    [WEFT_THREAD_PREEMPTED] = "[preempted]",
    [WEFT_THREAD_WAITING] = "[waiting]",
    [WEFT_THREAD_BLOCKED] = "[blocked]",
    [WEFT_THREAD_UNINTERRUPTIBLE] = "[uninterruptible]",
    [WEFT_THREAD_IDLE] = "[idle]",
    [WEFT_THREAD_STOPPED] = "[stopped]",
};

static void
refill(Queue *queue)
{
    guint count = weft_interval_iter_read(&queue->iter, queue->states, queue->batch, BATCH_SIZE);

    if (count == 0)
        queue->batch[count++] = (WeftInterval){{G_MAXINT64, G_MAXINT64}};
    queue->next = queue->batch;
    queue->end = queue->batch + count;
}

static inline void
shift(Queue *queue)
{
    if (++queue->next == queue->end)
        refill(queue);
}

static void
follow_system_call(WeftCallWalk *self, guint64 value)
{
    if (weft_state_is_among(value, WEFT_STATES_HELD_UP))
        return;

    gboolean is_in_call = weft_state_of(value) == WEFT_STATE_SYSCALL ||
                          (weft_state_is_among(value, STATES_OFF_CPU) && weft_detail_of(value) != 0);

    self->system_call = is_in_call ? weft_state_value(WEFT_STATE_SYSCALL, weft_detail_of(value)) : 0;
}

static void
shift_state(WeftCallWalk *self)
{
    shift(&self->states);
    follow_system_call(self, self->states.next->value);
}

static void
start_states(WeftCallWalk *self, const WeftHistory *history, WeftAttribute attribute)
{
    weft_interval_iter_init(&self->states.iter, history, attribute, self->setup.range);
    self->states.states = G_MAXUINT;
    refill(&self->states);

    WeftInterval earlier = *self->states.next;

    while (self->setup.enters_kernel && weft_state_is_among(earlier.value, WEFT_STATES_HELD_UP)) {
        if (!weft_history_get_at(history, attribute, earlier.range.start_ns - 1, &earlier))
            return;
    }
    follow_system_call(self, earlier.value);
}

WeftCallWalk *
weft_call_walk_new(WeftCallingThread thread, WeftWalkSetup setup)
{
    WeftCallWalk *self = g_new(WeftCallWalk, 1);
    const WeftStackResults *stacks = &thread.part->stacks;
    WeftAttribute state = weft_stack_part_get_kernel_state(thread.part, thread.record);
    guint n_levels = g_cancellable_is_cancelled(setup.cancellable) ? 0 : thread.record->n_levels;

    setup.enters_kernel &= state != WEFT_ATTRIBUTE_ROOT;
    *self = (WeftCallWalk){thread, setup, g_new0(Queue, n_levels + 1), g_new0(Level, n_levels + MAX_KERNEL_DEPTH),
                           .now_ns = setup.range.start_ns};
    for (guint i = 0; i <= n_levels; i++) {
        if (i < n_levels)
            weft_interval_iter_init(&self->frames[i].iter, stacks->history,
                                    stacks->levels[thread.record->first_level + i], setup.range);
        self->frames[i].states = 1u << WEFT_STATE_FRAME;
        refill(&self->frames[i]);
    }
    for (guint i = 0; i < n_levels + MAX_KERNEL_DEPTH; i++)
        self->levels[i].call = (WeftCall){.caller = i > 0 ? &self->levels[i - 1].call : NULL, .depth = i + 1};
    if (state != WEFT_ATTRIBUTE_ROOT)
        start_states(self, thread.part->kernel->history, state);
    else
        refill(&self->states);
    if (setup.counts_cycles && thread.record->cycles == WEFT_ATTRIBUTE_ROOT && state != WEFT_ATTRIBUTE_ROOT)
        self->clocked = thread.record->kernel_thread;
    self->spell.range.end_ns = G_MININT64;
    return self;
}

void
weft_call_walk_free(WeftCallWalk *self)
{
    g_free(self->frames);
    g_free(self->levels);
    g_free(self);
}

guint
weft_call_walk_get_max_depth(const WeftCallWalk *self)
{
    return self->thread.record->n_levels + MAX_KERNEL_DEPTH;
}

static inline void
add_state(WeftCallTimes *times, guint64 value, gint64 length_ns)
{
    times->cpu_ns += weft_state_is_among(value, WEFT_STATES_ON_CPU) ? length_ns : 0;
    times->off_cpu_ns += weft_state_is_among(value, STATES_OFF_CPU) ? length_ns : 0;
    times->system_ns += weft_state_is_among(value, STATES_OF_OWN_CODE) ? 0 : length_ns;
}

/* For @rest, in which the thread is on a CPU. */
static void
weigh_by_frequency(WeftCallWalk *self, WeftCall *call, WeftRange rest)
{
    for (; !weft_range_is_empty(rest); rest.start_ns = self->spell.range.end_ns) {
        if (self->spell.range.end_ns <= rest.start_ns)
            self->spell = weft_power_get_thread_spell(self->thread.part->kernel, self->clocked,
                                                      (WeftRange){rest.start_ns, self->setup.range.end_ns});

        gint64 length_ns = weft_range_length(weft_range_intersect(rest, self->spell.range));

        if (self->spell.number == WEFT_POWER_UNSET)
            call->uncounted_ns += length_ns;
        else
            call->cycles += (double)self->spell.number * (double)length_ns / KHZ_NS_PER_CYCLE;
    }
}

/* Gives the time up to @time_ns to the innermost call. */
static inline void
advance(WeftCallWalk *self, gint64 time_ns)
{
    WeftCall *call = &self->levels[self->depth - 1].call;
    WeftCallTimes *own = &call->own;
    WeftRange step = {self->now_ns, time_ns};

    if (G_UNLIKELY(self->setup.counts_cycles) && self->thread.record->cycles != WEFT_ATTRIBUTE_ROOT)
        call->cycles += (double)weft_stack_results_count_cycles(&self->thread.part->stacks, self->thread.record, step);
    self->now_ns = time_ns;
    own->wall_ns += time_ns - step.start_ns;
    self->elapsed.wall_ns += time_ns - step.start_ns;
    while (self->states.next->range.start_ns < time_ns) {
        const WeftInterval *state = self->states.next;
        gint64 length_ns = weft_range_length(weft_range_intersect(state->range, step));

        add_state(own, state->value, length_ns);
        add_state(&self->elapsed, state->value, length_ns);
        if (G_UNLIKELY(self->clocked != WEFT_NOBODY) && weft_state_is_among(state->value, WEFT_STATES_ON_CPU))
            weigh_by_frequency(self, call, weft_range_intersect(state->range, step));
        if (state->range.end_ns > time_ns)
            break;
        shift_state(self);
    }
}

static inline Level *
push(WeftCallWalk *self, const WeftFunction *function, WeftRange range, guint flags)
{
    Level *level = &self->levels[self->depth++];

    level->call.function = function;
    level->call.range = range;
    level->call.flags = flags;
    level->call.own = (WeftCallTimes){0};
    level->call.cycles = 0;
    level->call.uncounted_ns = 0;
    level->at_entry = self->elapsed;
    return level;
}

static inline WeftCall *
pop(WeftCallWalk *self)
{
    Level *level = &self->levels[--self->depth];
    const WeftCallTimes *now = &self->elapsed, *then = &level->at_entry;

    level->call.total = (WeftCallTimes){now->wall_ns - then->wall_ns, now->cpu_ns - then->cpu_ns,
                                        now->off_cpu_ns - then->off_cpu_ns, now->system_ns - then->system_ns};
    return &level->call;
}

static const WeftCall *
enter_kernel(WeftCallWalk *self, guint64 activity)
{
    gint64 now_ns = self->now_ns;
    Level *level =
        push(self, NULL, (WeftRange){now_ns, now_ns}, now_ns == self->setup.range.start_ns ? WEFT_FRAME_NO_ENTRY : 0);
    guint state = weft_state_of(activity);

    self->kernel_depth++;
    level->activity = activity;
    level->call.look = weft_kernel_types[WEFT_TYPE_THREAD_STATE].states[state].look;
    level->call.name = weft_detail_of(activity) != 0
                           ? weft_strings_get(self->thread.part->kernel->strings, weft_detail_of(activity))
                           : state_names[state];
    return &level->call;
}

static const WeftCall *
leave_kernel(WeftCallWalk *self)
{
    WeftCall *call = pop(self);

    self->kernel_depth--;
    call->range.end_ns = self->now_ns;
    call->flags |= self->now_ns == self->setup.range.end_ns ? WEFT_FRAME_NO_EXIT : 0;
    return call;
}

/* The frames of the kernel that should be open now. Returns how many. */
static guint
list_activities(const WeftCallWalk *self, guint64 activities[MAX_KERNEL_DEPTH])
{
    const WeftInterval *state = self->states.next;
    guint count = 0;

    if (state->range.start_ns > self->now_ns)
        return 0;
    if (self->system_call != 0)
        activities[count++] = self->system_call;
    if (!weft_state_is_among(state->value, STATES_OF_OWN_CODE | 1u << WEFT_STATE_SYSCALL))
        activities[count++] = weft_state_of(state->value);
    return count;
}

/* Ends when it is @until_ns, and no frame of the kernel is open. */
static WeftWalkStep
step_in_kernel(WeftCallWalk *self, gint64 until_ns, const WeftCall **call)
{
    while (self->now_ns < until_ns || self->kernel_depth > 0) {
        guint64 activities[MAX_KERNEL_DEPTH] = {0};
        guint n_wanted = self->now_ns < until_ns ? list_activities(self, activities) : 0;
        const Level *open = &self->levels[self->depth - self->kernel_depth];
        WeftRange state = self->states.next->range;

        for (guint i = 0; i < MIN(self->kernel_depth, MAX_KERNEL_DEPTH); i++) {
            if (open[i].activity != activities[i]) {
                *call = leave_kernel(self);
                return WEFT_WALK_LEAVE;
            }
        }
        if (self->kernel_depth < n_wanted) {
            *call = enter_kernel(self, activities[self->kernel_depth]);
            return WEFT_WALK_ENTER;
        }
        advance(self, MIN(until_ns, state.start_ns > self->now_ns ? state.start_ns : state.end_ns));
    }
    return WEFT_WALK_END;
}

WeftWalkStep
weft_call_walk_next(WeftCallWalk *self, const WeftCall **call)
{
    guint depth = self->depth - self->kernel_depth;
    Queue *callees = &self->frames[depth];
    gint64 end_ns = depth > 0 ? self->levels[depth - 1].call.range.end_ns : G_MAXINT64;
    gint64 time_ns = MAX(MIN(MIN(callees->next->range.start_ns, end_ns), self->setup.range.end_ns), self->now_ns);
    gboolean has_callee = callees->next->range.start_ns < end_ns;

    if ((depth == 0 && !has_callee) || (++self->n_steps == 0 && g_cancellable_is_cancelled(self->setup.cancellable)))
        return WEFT_WALK_END;
    if (depth == 0) {
        self->now_ns = time_ns;
        while (self->states.next->range.end_ns <= time_ns)
            shift_state(self);
    } else if (!self->setup.enters_kernel) {
        advance(self, time_ns);
    } else {
        WeftWalkStep step = step_in_kernel(self, time_ns, call);

        if (step != WEFT_WALK_END)
            return step;
    }
    if (!has_callee) {
        *call = pop(self);
        return WEFT_WALK_LEAVE;
    }

    const WeftInterval *frame = callees->next;

    *call = &push(self, self->thread.part->functions[weft_frame_get_function(frame->value)], frame->range,
                  weft_frame_get_flags(frame->value))
                 ->call;
    shift(callees);
    return WEFT_WALK_ENTER;
}

WeftLead
weft_call_walk_get_lead(const WeftCallWalk *self, const WeftCall *call)
{
    const WeftStackPart *part = self->thread.part;
    const WeftStackThreadRecord *thread = self->thread.record;
    gboolean is_system_call =
        call->function == NULL && weft_state_of(self->levels[self->depth].activity) == WEFT_STATE_SYSCALL;
    guint64 key = (call->function != NULL || is_system_call) && self->depth < thread->n_levels
                      ? part->stacks.levels[thread->first_level + self->depth]
                      : WEFT_ROW_KEY_OF_STRIP | thread->folder;

    return (WeftLead){WEFT_LEAD_RANGE, weft_stack_part_make_row_key(part, key), call->range};
}
