#include "stack-pass.h"

static guint64
get_call_name(guint64 value)
{
    guint state = weft_state_of(value);

    return state == WEFT_STATE_SYSCALL || state >= WEFT_THREAD_BLOCKED ? weft_detail_of(value) : 0;
}

static void
read_ahead(WeftLeafQueue *queue)
{
    if (!weft_interval_iter_next(&queue->states, &queue->ahead))
        queue->ahead = (WeftInterval){0};
}

static void
shift(WeftLeafQueue *queue)
{
    queue->name = 0;
    queue->next = (WeftRange){G_MAXINT64, G_MAXINT64};
    for (; !weft_range_is_empty(queue->ahead.range); read_ahead(queue)) {
        guint64 name = get_call_name(queue->ahead.value);

        if (queue->name == 0 && name != 0) {
            queue->name = name;
            queue->next = queue->ahead.range;
        } else if (queue->name != 0 && name == queue->name) {
            queue->next.end_ns = queue->ahead.range.end_ns;
        } else if (queue->name != 0 && !weft_state_is_among(queue->ahead.value, WEFT_STATES_HELD_UP)) {
            return;
        }
    }
}

void
weft_stack_leaves_init(const WeftStackPass *self, WeftStackThread *thread, gint64 start_ns)
{
    if (thread->record.kernel_thread != WEFT_NOBODY) {
        weft_interval_iter_init(&thread->leaves.states, self->kernel.history,
                                self->kernel.threads[thread->record.kernel_thread].folder + WEFT_THREAD_STATE,
                                (WeftRange){start_ns, G_MAXINT64});
        read_ahead(&thread->leaves);
    }
    shift(&thread->leaves);
}

void
weft_stack_leaves_add(WeftStackPass *self, WeftStackThread *thread, gint64 time_ns)
{
    WeftLeafQueue *queue = &thread->leaves;

    while (queue->next.start_ns < time_ns) {
        guint32 function = weft_stack_functions_find_name(self, weft_strings_get(self->kernel.strings, queue->name));

        weft_frame_stack_add_leaf(thread->stack, function,
                                  (WeftRange){queue->next.start_ns, MIN(queue->next.end_ns, time_ns)});
        if (queue->next.end_ns > time_ns)
            queue->next.start_ns = time_ns;
        else
            shift(queue);
    }
}
