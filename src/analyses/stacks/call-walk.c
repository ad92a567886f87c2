#include "call-walk.h"

#define STATES_OF_OWN_CODE                                                                                             \
    (1u << WEFT_STATE_NONE | WEFT_STATES_UNCERTAIN | 1u << WEFT_STATE_USER | 1u << WEFT_STATE_RUNNING)

/* Intervals, with the one that comes next. */
typedef struct {
    WeftIntervalIter iter;
    WeftInterval next;
    gboolean has_next;
    gboolean is_level;
} Queue;

typedef struct {
    Queue frames;
    WeftCall call;
    WeftCallTimes at_entry;
} Level;

struct WeftCallWalk {
    const WeftStackPart *part;
    WeftRange range;
    Level *levels;
    guint n_levels;
    guint depth;
    Queue states;
    gint64 now_ns;
    WeftCallTimes elapsed;
};

static void
shift(Queue *queue)
{
    do
        queue->has_next = weft_interval_iter_next(&queue->iter, &queue->next);
    while (queue->has_next && (queue->next.value == WEFT_STATE_NONE ||
                               (weft_state_of(queue->next.value) == WEFT_STATE_LEAF && queue->is_level)));
}

static void
queue_init(Queue *queue, const WeftHistory *history, WeftAttribute attribute, WeftRange range)
{
    weft_interval_iter_init(&queue->iter, history, attribute, range);
    queue->is_level = weft_history_get_type(history, attribute) == weft_stack_schema.types;
    shift(queue);
}

WeftCallWalk *
weft_call_walk_new(const WeftStackPart *part, const WeftStackThreadRecord *thread, WeftRange range)
{
    WeftCallWalk *self = g_new(WeftCallWalk, 1);
    WeftAttribute state = weft_stack_part_get_kernel_state(part, thread);
    guint n_levels = weft_range_is_empty(range) ? 0 : thread->n_levels;

    *self = (WeftCallWalk){part, range, g_new0(Level, n_levels), n_levels, .now_ns = G_MININT64};
    for (guint i = 0; i < n_levels; i++)
        queue_init(&self->levels[i].frames, part->stacks.history, part->stacks.levels[thread->first_level + i], range);
    if (state != WEFT_ATTRIBUTE_ROOT && n_levels > 0)
        queue_init(&self->states, part->kernel->history, state, range);
    return self;
}

void
weft_call_walk_free(WeftCallWalk *self)
{
    g_free(self->levels);
    g_free(self);
}

/* Gives the time up to @time_ns to the innermost call. */
static void
advance(WeftCallWalk *self, gint64 time_ns)
{
    WeftRange step = {self->now_ns, CLAMP(time_ns, self->range.start_ns, self->range.end_ns)};
    WeftCallTimes times = {0};

    self->now_ns = step.end_ns;
    if (self->depth == 0)
        return;
    times.wall_ns = weft_range_length(step);
    for (Queue *states = &self->states; states->has_next; shift(states)) {
        gint64 length_ns = weft_range_length(weft_range_intersect(states->next.range, step));
        guint state = 1u << weft_state_of(states->next.value);

        times.cpu_ns += (state & WEFT_STATES_ON_CPU) != 0 ? length_ns : 0;
        times.system_ns += (state & STATES_OF_OWN_CODE) == 0 ? length_ns : 0;
        if (states->next.range.end_ns > step.end_ns)
            break;
    }

    WeftCallTimes *sums[] = {&self->elapsed, &self->levels[self->depth - 1].call.own};

    for (gsize i = 0; i < G_N_ELEMENTS(sums); i++) {
        sums[i]->wall_ns += times.wall_ns;
        sums[i]->cpu_ns += times.cpu_ns;
        sums[i]->system_ns += times.system_ns;
    }
}

static const WeftCall *
enter(WeftCallWalk *self)
{
    Level *level = &self->levels[self->depth];
    WeftInterval frame = level->frames.next;

    advance(self, frame.range.start_ns);
    level->call = (WeftCall){self->part->functions[weft_frame_get_function(frame.value)], frame.range,
                             weft_frame_get_flags(frame.value)};
    level->at_entry = self->elapsed;
    shift(&level->frames);
    self->depth++;
    return &level->call;
}

static const WeftCall *
leave(WeftCallWalk *self)
{
    Level *level = &self->levels[self->depth - 1];

    advance(self, level->call.range.end_ns);
    level->call.total =
        (WeftCallTimes){self->elapsed.wall_ns - level->at_entry.wall_ns, self->elapsed.cpu_ns - level->at_entry.cpu_ns,
                        self->elapsed.system_ns - level->at_entry.system_ns};
    self->depth--;
    return &level->call;
}

static gboolean
has_callee(const WeftCallWalk *self)
{
    if (self->depth == self->n_levels)
        return FALSE;

    const Queue *callees = &self->levels[self->depth].frames;

    return callees->has_next &&
           (self->depth == 0 || callees->next.range.start_ns < self->levels[self->depth - 1].call.range.end_ns);
}

WeftWalkStep
weft_call_walk_next(WeftCallWalk *self, const WeftCall **call)
{
    if (has_callee(self)) {
        *call = enter(self);
        return WEFT_WALK_ENTER;
    }
    if (self->depth == 0)
        return WEFT_WALK_END;
    *call = leave(self);
    return WEFT_WALK_LEAVE;
}
