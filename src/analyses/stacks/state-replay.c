/* Plays the finished stacks of XML analyses in step with the trace, as entries and exits among its own. */
#include "stack-pass.h"
#include "state-stacks.h"

#define NAMESPACE_MASK (~(gint64)G_MAXUINT32)

typedef struct {
    const WeftStateStack *found;
    WeftStackThread *apart; /* for the frames whose thread is not known; made when it is needed */
} Stack;

typedef struct {
    Stack *stack;
    guint order; /* the levels of a stack count outermost first */
    WeftAttribute attribute;
    WeftIntervalIter iter;
    gint64 last_ns; /* a frame that lasts until here was never left */
    WeftRange frame;
    WeftDatum function;
    WeftStackThread *thread; /* while @frame is open */
} Level;

struct WeftStateReplay {
    WeftStackPass *pass;
    GPtrArray *found; /* of arrays of WeftStateStack */
    GPtrArray *stacks;
    GPtrArray *queue; /* of Level, as a binary heap */
};

static gint64
get_due_time(const Level *level)
{
    return level->thread != NULL ? level->frame.end_ns : level->frame.start_ns;
}

/* At one time, exits go from the inside out, and then entries from the outside in. */
static gboolean
precedes(const Level *first, const Level *second)
{
    if (get_due_time(first) != get_due_time(second))
        return get_due_time(first) < get_due_time(second);
    if ((first->thread != NULL) != (second->thread != NULL))
        return first->thread != NULL;
    return (first->order < second->order) == (first->thread == NULL);
}

static void
sink(GPtrArray *queue, guint index)
{
    for (guint child; (child = 2 * index + 1) < queue->len; index = child) {
        Level *level = queue->pdata[index];

        if (child + 1 < queue->len && precedes(queue->pdata[child + 1], queue->pdata[child]))
            child++;
        if (!precedes(queue->pdata[child], level))
            return;
        queue->pdata[index] = queue->pdata[child];
        queue->pdata[child] = level;
    }
}

/* FALSE if there are no more. */
static gboolean
read_frame(Level *level)
{
    level->thread = NULL;
    for (WeftInterval interval; weft_interval_iter_next(&level->iter, &interval);) {
        level->frame = interval.range;
        level->function = weft_history_get_datum(level->stack->found->history, level->attribute, interval.value);
        if (level->function.kind != WEFT_DATUM_NULL)
            return TRUE;
    }
    return FALSE;
}

static void
add_stack(WeftStateReplay *self, const WeftStateStack *found)
{
    Stack *stack = g_memdup2(&(Stack){found}, sizeof *stack);

    g_ptr_array_add(self->stacks, stack);
    for (guint i = 0; i < found->levels->len; i++) {
        Level level = {stack, self->queue->len, g_array_index(found->levels, WeftAttribute, i)};
        WeftRange extent = weft_history_get_extent(found->history, level.attribute);

        level.last_ns = extent.end_ns;
        weft_interval_iter_init(&level.iter, found->history, level.attribute, extent);
        if (read_frame(&level))
            g_ptr_array_add(self->queue, g_memdup2(&level, sizeof level));
    }
}

WeftStateReplay *
weft_state_replay_new(WeftStackPass *pass, const WeftContributed *contributed, guint count)
{
    WeftStateReplay *self = g_new(WeftStateReplay, 1);

    *self = (WeftStateReplay){pass, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                              g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    for (const WeftContributed *one = contributed; one < contributed + count; one++) {
        GArray *found = weft_state_stacks_find((const WeftStateStackRecipe *)one->contribution, one->results);

        g_ptr_array_add(self->found, found);
        for (guint i = 0; i < found->len; i++)
            add_stack(self, &g_array_index(found, WeftStateStack, i));
    }
    for (guint i = self->queue->len / 2; i-- > 0;)
        sink(self->queue, i);
    return self;
}

void
weft_state_replay_free(WeftStateReplay *self)
{
    g_ptr_array_unref(self->queue);
    g_ptr_array_unref(self->stacks);
    g_ptr_array_unref(self->found);
    g_free(self);
}

/* @cause is of the event that began the frame. It knows more than the analysis does, if it is of the same thread. */
static WeftStackThread *
find_thread(WeftStateReplay *self, Stack *stack, const WeftOrigin *cause)
{
    gint64 tid = weft_state_stack_get_tid(stack->found, cause->time_ns);
    gint64 cpu = weft_state_stack_get_cpu(stack->found, cause->time_ns);
    WeftOrigin told = {cause->time_ns, cpu, tid, WEFT_UNKNOWN_ID, ""};
    gboolean is_cause = cpu >= 0 ? cpu == cause->cpu : tid >= 0 && tid == (gint32)cause->thread;

    if (tid >= 0 && cause->thread != WEFT_UNKNOWN_ID)
        told.thread |= cause->thread & NAMESPACE_MASK;

    WeftStackThread *thread = weft_stack_threads_find(self->pass, is_cause ? cause : &told);

    if (thread == NULL && stack->apart == NULL)
        stack->apart = weft_stack_threads_add_apart(self->pass, stack->found->name, cause->time_ns);
    return thread != NULL ? thread : stack->apart;
}

/* Whose addresses a frame has: the first tier's if that is a process, else its thread's, else its cause's. */
static const WeftStackProcess *
find_process(WeftStateReplay *self, const Level *level, const WeftOrigin *cause)
{
    gint64 id = weft_state_stack_get_pid(level->stack->found, cause->time_ns);

    if (id >= 0 && cause->process != WEFT_UNKNOWN_ID)
        id |= cause->process & NAMESPACE_MASK;

    const WeftStackProcess *process = id != WEFT_UNKNOWN_ID ? g_hash_table_lookup(self->pass->processes, &id) : NULL;

    if (process != NULL)
        return process;
    if (level->thread->process->id != WEFT_UNKNOWN_ID || cause->process == WEFT_UNKNOWN_ID)
        return level->thread->process;
    return weft_stack_threads_find_process(self->pass, cause);
}

static guint32
number_function(WeftStateReplay *self, const Level *level, const WeftOrigin *cause)
{
    WeftDatum datum = level->function;

    if (datum.kind == WEFT_DATUM_INT || datum.kind == WEFT_DATUM_LONG)
        return weft_stack_functions_find_address(
            self->pass, find_process(self, level, cause),
            datum.kind == WEFT_DATUM_INT ? (guint32)datum.integer : (guint64)datum.integer, cause->time_ns);

    g_autoptr(GString) name = g_string_new(NULL);

    weft_datum_append(datum, level->stack->found->strings, name);
    return weft_stack_functions_find_name(self->pass, name->len > 0 ? name->str : "\"\"");
}

/* These two return whether the level has more to come. */
static gboolean
enter(WeftStateReplay *self, Level *level, const WeftStackEvent *event)
{
    gint64 time_ns = level->frame.start_ns;
    gboolean has_cause = event != NULL && event->time_ns == time_ns;

    /* The passes of all traces see such an analysis's frames, and each takes those that its own events began. */
    if (!has_cause && level->stack->found->recipe->base.from->scope == WEFT_PER_EXPERIMENT)
        return read_frame(level);

    WeftOrigin cause = has_cause ? weft_stack_event_get_origin(event)
                                 : (WeftOrigin){time_ns, -1, WEFT_UNKNOWN_ID, WEFT_UNKNOWN_ID, ""};

    level->thread = find_thread(self, level->stack, &cause);

    guint32 function = number_function(self, level, &cause);

    weft_frame_stack_enter(weft_stack_thread_edit(self->pass, level->thread, time_ns), WEFT_SOURCE_STATES, function,
                           (WeftFrameToken){level->order}, time_ns);
    return TRUE;
}

static gboolean
leave(WeftStateReplay *self, Level *level)
{
    gint64 time_ns = level->frame.end_ns;

    /* A frame that is left open is cut short where its thread or the pass ends. */
    if (time_ns >= level->last_ns)
        self->pass->range.end_ns = MAX(self->pass->range.end_ns, time_ns);
    else if (!level->thread->is_closed)
        weft_frame_stack_leave_state(weft_stack_thread_edit(self->pass, level->thread, time_ns),
                                     (WeftFrameToken){level->order}, time_ns);
    return read_frame(level);
}

void
weft_state_replay_advance(WeftStateReplay *self, gint64 time_ns, const WeftStackEvent *event)
{
    while (self->queue->len > 0 && get_due_time(self->queue->pdata[0]) <= time_ns) {
        Level *level = self->queue->pdata[0];

        if (!(level->thread != NULL ? leave(self, level) : enter(self, level, event)))
            g_ptr_array_remove_index_fast(self->queue, 0);
        sink(self->queue, 0);
    }
}
