#include "handlers.h"

#include "kernel-names.h"

static WeftInterruptLane *
ensure_softirq_lane(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    gint64 number = weft_kernel_event_get(event, WEFT_ARG_NUMBER);
    WeftInterruptLane *lane = weft_cpu_ensure_lane(cpu, model, WEFT_LANE_SOFTIRQ, number, 0);

    if (G_UNLIKELY(lane->record.name == 0) && weft_softirq_get_name(number) != NULL)
        lane->record.name = weft_model_intern(model, weft_softirq_get_name(number));
    return lane;
}

static WeftFrame
make_hard_frame(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event, WeftLaneKind kind)
{
    guint32 name = event->subject != 0 ? event->subject : weft_kernel_event_intern(event, model, WEFT_ARG_NAME);
    WeftInterruptLane *lane =
        weft_cpu_ensure_lane(cpu, model, kind, weft_kernel_event_get(event, WEFT_ARG_NUMBER), name);

    if (G_UNLIKELY(lane->record.name == 0))
        lane->record.name = name;
    return (WeftFrame){WEFT_CAUSE_IRQ, lane, name, weft_state_value(WEFT_STATE_IRQ, name)};
}

/* The frame that an entry opens, or that an exit closes. */
static WeftFrame
make_frame(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    guint64 below = cpu->n_frames > 0 ? cpu->frames[cpu->n_frames - 1].shown : 0;

    switch (event->meaning) {
    case WEFT_KERNEL_IRQ_ENTRY:
    case WEFT_KERNEL_IRQ_EXIT:
        return make_hard_frame(model, cpu, event, WEFT_LANE_IRQ);
    case WEFT_KERNEL_VECTOR_ENTRY:
    case WEFT_KERNEL_VECTOR_EXIT:
        return make_hard_frame(model, cpu, event, WEFT_LANE_VECTOR);
    case WEFT_KERNEL_SOFTIRQ_ENTRY:
    case WEFT_KERNEL_SOFTIRQ_EXIT: {
        WeftInterruptLane *lane = ensure_softirq_lane(model, cpu, event);

        return (WeftFrame){WEFT_CAUSE_SOFTIRQ, lane, lane->record.name,
                           weft_state_value(WEFT_STATE_SOFTIRQ, lane->record.name)};
    }
    case WEFT_KERNEL_TIMER_ENTRY:
    case WEFT_KERNEL_TIMER_EXIT:
        /* Where the timer's interrupt was not recorded, its callback still is interrupt context. */
        return (WeftFrame){WEFT_CAUSE_TIMER, NULL, 0,
                           below != 0 ? below : weft_state_value(WEFT_STATE_IRQ, weft_model_intern(model, "hrtimer"))};
    default:
        return (WeftFrame){WEFT_CAUSE_NETWORK, NULL, 0, below};
    }
}

/* One more than the depth of the innermost open frame like @frame; 0 if there is none. */
static guint
find_frame(const WeftCpu *cpu, const WeftFrame *frame)
{
    guint depth = cpu->n_frames;

    while (depth > 0 && (cpu->frames[depth - 1].cause != frame->cause || cpu->frames[depth - 1].lane != frame->lane))
        depth--;
    return depth;
}

void
weft_handle_interrupt_entry(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftFrame frame = make_frame(model, cpu, event);

    /* An interrupt cannot nest in itself, nor a softirq in any other: an exit was lost. */
    guint stale = frame.lane != NULL ? find_frame(cpu, &frame) : 0;

    if (frame.cause == WEFT_CAUSE_SOFTIRQ) {
        frame.lane->is_raised = FALSE;
        stale = cpu->n_frames > 0 && cpu->frames[0].cause == WEFT_CAUSE_SOFTIRQ;
    }
    if (G_UNLIKELY(stale > 0)) {
        model->report.repairs[WEFT_REPAIR_OPEN_INTERRUPT] += !cpu->is_losing;
        weft_cpu_pop_frames(cpu, model, stale - 1);
    }
    weft_cpu_push_frame(cpu, model, frame);
    weft_cpu_show(cpu, model, model->now_ns);
}

/* An interrupt's first exit proves nothing, since its entry may have come before the trace or within a loss. */
static void
count_lone_exit(WeftKernelModel *model, const WeftCpu *cpu, const WeftKernelEvent *event)
{
    if (event->meaning == WEFT_KERNEL_TIMER_EXIT || event->meaning == WEFT_KERNEL_RECEPTION_EXIT || cpu->is_losing)
        return;

    WeftLaneKind kind = event->meaning == WEFT_KERNEL_IRQ_EXIT      ? WEFT_LANE_IRQ
                        : event->meaning == WEFT_KERNEL_VECTOR_EXIT ? WEFT_LANE_VECTOR
                                                                    : WEFT_LANE_SOFTIRQ;
    const WeftInterruptLane *lane =
        weft_cpu_find_lane(cpu, kind, weft_kernel_event_get(event, WEFT_ARG_NUMBER), event->subject);

    model->report.repairs[WEFT_REPAIR_OPEN_INTERRUPT] += lane != NULL && lane->awaits_entry;
}

void
weft_handle_interrupt_exit(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftFrame frame = cpu->n_frames > 0 ? make_frame(model, cpu, event) : (WeftFrame){0};
    guint depth = find_frame(cpu, &frame);

    if (G_UNLIKELY(depth == 0)) {
        count_lone_exit(model, cpu, event);
        return;
    }
    weft_cpu_pop_frames(cpu, model, depth - 1);
    weft_cpu_show(cpu, model, model->now_ns);
    if (frame.lane != NULL)
        frame.lane->awaits_entry = TRUE;
}

/* Raises coalesce: the lane reads raised from the first that has not been served. */
void
weft_handle_softirq_raise(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftInterruptLane *lane = ensure_softirq_lane(model, cpu, event);

    lane->is_raised = TRUE;
    weft_lane_show(lane, model);
}

/* Many drivers complete requests in their own IRQ, and a few in a timer, which nothing else marks as a disk's. */
void
weft_handle_request_done(G_GNUC_UNUSED WeftKernelModel *model, WeftCpu *cpu, G_GNUC_UNUSED const WeftKernelEvent *event)
{
    WeftFrame *top = cpu->n_frames > 0 ? &cpu->frames[cpu->n_frames - 1] : NULL;

    if (top != NULL && (top->lane != NULL || top->cause == WEFT_CAUSE_TIMER))
        top->has_completed_request = TRUE;
}

void
weft_handle_guest(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    cpu->is_in_guest = event->meaning == WEFT_KERNEL_GUEST_ENTRY;
    weft_cpu_show(cpu, model, model->now_ns);
}
