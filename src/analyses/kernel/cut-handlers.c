/* The events by which an exported excerpt tells what was known at its edges. src/writers/cut-events.c makes them. */
#include "handlers.h"

/* The deadline class's; no thread has a lower one. */
#define LOWEST_PRIORITY (-1)

/* "blocked:read" */
static guint64
parse_state(WeftKernelModel *model, const char *text)
{
    const WeftState *states = weft_kernel_types[WEFT_TYPE_THREAD_STATE].states;
    gsize length = strcspn(text, ":");

    for (guint state = 0; state < WEFT_N_THREAD_STATES; state++) {
        if (state != WEFT_STATE_LOST && strncmp(states[state].id, text, length) == 0 &&
            states[state].id[length] == '\0')
            return weft_state_value(state, text[length] != '\0' ? weft_model_intern(model, text + length + 1) : 0);
    }
    return WEFT_STATE_UNKNOWN;
}

static gboolean
is_mode(guint64 value)
{
    return weft_state_is_among(value, WEFT_STATES_ON_CPU & ~WEFT_STATES_INTERRUPTED);
}

static void
handle_thread(WeftKernelModel *model, const WeftKernelEvent *event)
{
    WeftThread *thread = weft_model_ensure_thread(model, weft_kernel_event_get(event, WEFT_ARG_TID));
    WeftCpu *cpu = weft_model_ensure_cpu(model, weft_kernel_event_get(event, WEFT_ARG_CPU));
    guint64 state = parse_state(model, weft_kernel_event_get_text(event, WEFT_ARG_NAME));
    guint64 mode = parse_state(model, weft_kernel_event_get_text(event, WEFT_ARG_OTHER_COMM));

    if (thread == NULL)
        return;
    weft_thread_set_name(thread, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));
    if (weft_kernel_event_get(event, WEFT_ARG_PRIORITY) >= LOWEST_PRIORITY)
        weft_thread_set_priority(thread, model, weft_kernel_event_get(event, WEFT_ARG_PRIORITY));
    if (thread->run != WEFT_RUN_RUNNING)
        weft_thread_set_cpu(thread, model, cpu);

    /* A sleeper shows the call that it is in, whatever it turns out to be in when it next runs. */
    thread->mode = weft_state_value(WEFT_STATE_SYSCALL, weft_detail_of(state));
    if (weft_state_is_among(state, WEFT_STATES_RUNNABLE | WEFT_STATES_BLOCKED) && thread->run != WEFT_RUN_RUNNING)
        weft_thread_set_off_cpu(thread, model,
                                weft_state_is_among(state, WEFT_STATES_BLOCKED) ? WEFT_RUN_BLOCKED : WEFT_RUN_RUNNABLE,
                                weft_state_of(state), model->now_ns);
    thread->mode = is_mode(mode) ? mode : WEFT_STATE_RUNNING;
    if (weft_state_is_among(state, WEFT_STATES_ON_CPU) && cpu != NULL) {
        weft_cpu_confirm_thread(cpu, model, thread->record.tid);
        thread->has_early_wake = weft_kernel_event_get(event, WEFT_ARG_RESULT) == 1;
        thread->early_wake = (WeftLink){model->now_ns,     WEFT_NOBODY,        thread->number,
                                        WEFT_LINK_WAKE_UP, WEFT_CAUSE_UNKNOWN, (guint16)cpu->record.number};
    }
    if (thread->run == WEFT_RUN_RUNNING)
        weft_cpu_show(thread->cpu, model, model->now_ns);
}

static void
handle_cpu(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    const gint64 power[WEFT_N_POWER_KINDS] = {weft_kernel_event_get(event, WEFT_ARG_NUMBER),
                                              weft_kernel_event_get(event, WEFT_ARG_STATE)};
    const char *state = weft_kernel_event_get_text(event, WEFT_ARG_NAME);

    /* Having no events in an excerpt is no sign that it was not recorded. */
    cpu->was_searched = TRUE;
    cpu->has_events |= !g_str_equal(state, "unknown");
    if (g_str_equal(state, "lost") && !cpu->is_losing)
        weft_cpu_begin_loss(cpu, model, (WeftRange){model->now_ns, WEFT_NEVER});
    if (!cpu->is_known)
        weft_cpu_confirm_thread(cpu, model, weft_kernel_event_get(event, WEFT_ARG_TID));
    for (WeftPowerKind kind = 0; kind < WEFT_N_POWER_KINDS; kind++) {
        if (power[kind] >= 0)
            weft_cpu_set_power(cpu, model, kind, weft_datum_long(power[kind]));
    }
}

static void
handle_interrupt(WeftKernelModel *model, WeftCpu *cpu, const WeftKernelEvent *event)
{
    const char *kind = weft_kernel_event_get_text(event, WEFT_ARG_COMM);
    guint32 name = weft_kernel_event_intern(event, model, WEFT_ARG_NAME);
    WeftFrame frame = {WEFT_CAUSE_TIMER, NULL, name, weft_state_value(WEFT_STATE_IRQ, name)};
    gboolean is_hard = g_str_equal(kind, "irq") || g_str_equal(kind, "vector");

    if (!g_str_equal(kind, "timer")) {
        frame.cause = is_hard ? WEFT_CAUSE_IRQ : WEFT_CAUSE_SOFTIRQ;
        frame.shown = weft_state_value(is_hard ? WEFT_STATE_IRQ : WEFT_STATE_SOFTIRQ, name);
        frame.lane = weft_cpu_ensure_lane(cpu, model,
                                          !is_hard                   ? WEFT_LANE_SOFTIRQ
                                          : g_str_equal(kind, "irq") ? WEFT_LANE_IRQ
                                                                     : WEFT_LANE_VECTOR,
                                          weft_kernel_event_get(event, WEFT_ARG_NUMBER), name);
    }
    if (frame.lane != NULL && g_str_equal(kind, "raised")) {
        frame.lane->is_raised = TRUE;
        weft_lane_show(frame.lane, model);
        return;
    }
    weft_cpu_push_frame(cpu, model, frame);
    weft_cpu_show(cpu, model, model->now_ns);
}

/* Does what the events that were cut off would have done to the thread's last state. */
static void
handle_hindsight(WeftKernelModel *model, const WeftKernelEvent *event)
{
    WeftThread *thread = weft_model_find_thread(model, weft_kernel_event_get(event, WEFT_ARG_TID));
    guint64 state = parse_state(model, weft_kernel_event_get_text(event, WEFT_ARG_NAME));
    gint64 age_ns = CLAMP(weft_kernel_event_get(event, WEFT_ARG_NUMBER), 0, model->now_ns - model->trace_start_ns);
    gint64 since_ns = model->now_ns - age_ns;

    if (thread == NULL || thread->run == WEFT_RUN_DEAD)
        return;
    if (state == WEFT_STATE_NONE) {
        thread->gone_ns = since_ns > thread->life.start_ns ? since_ns : thread->gone_ns;
    } else if (thread->run != WEFT_RUN_RUNNING) {
        weft_thread_settle(thread, model, state != WEFT_STATE_UNKNOWN);
        if (state == WEFT_STATE_UNKNOWN || state == WEFT_THREAD_WAITING)
            weft_thread_set_off_cpu(thread, model, state == WEFT_STATE_UNKNOWN ? WEFT_RUN_UNKNOWN : WEFT_RUN_RUNNABLE,
                                    (guint)state, MAX(since_ns, thread->off_cpu_since_ns));
    } else if (state == WEFT_STATE_UNKNOWN) {
        weft_cpu_forget(thread->cpu, model, MAX(since_ns, thread->cpu->shown_ns));
    } else if (is_mode(state) && state != thread->mode) {
        thread->mode = state;
        weft_cpu_show(thread->cpu, model, MAX(since_ns, thread->cpu->shown_ns));
    }
}

void
weft_handle_cut(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    const char *what = weft_string_pool_get(model->strings, event->subject);
    WeftCpu *subject = weft_model_ensure_cpu(model, weft_kernel_event_get(event, WEFT_ARG_CPU));

    if (g_str_equal(what, "thread"))
        handle_thread(model, event);
    else if (g_str_equal(what, "hindsight"))
        handle_hindsight(model, event);
    else if (g_str_equal(what, "cpu") && subject != NULL)
        handle_cpu(model, subject, event);
    else if (g_str_equal(what, "interrupt") && subject != NULL)
        handle_interrupt(model, subject, event);
}

/* Threads that ended before the cut are not in the excerpt, and naming them must not bring them back. */
void
weft_thread_take_kin(WeftThread *self, WeftKernelModel *model, const WeftKernelEvent *event)
{
    const WeftThread *parent = weft_model_find_thread(model, weft_kernel_event_get(event, WEFT_ARG_OTHER_TID));
    gint64 pid = weft_kernel_event_get(event, WEFT_ARG_PID);

    if (weft_model_find_thread(model, pid) != NULL)
        weft_thread_set_process(self, model, pid);
    self->record.pid = (gint32)CLAMP(pid, WEFT_UNKNOWN_ID, G_MAXINT32);
    self->record.ppid = (gint32)CLAMP(weft_kernel_event_get(event, WEFT_ARG_OTHER_PID), WEFT_UNKNOWN_ID, G_MAXINT32);
    if (self->record.name == 0)
        weft_thread_set_name(self, model, weft_kernel_event_intern(event, model, WEFT_ARG_COMM));
    if (self->record.parent == WEFT_NOBODY && parent != NULL && parent != self)
        self->record.parent = parent->number;
}
