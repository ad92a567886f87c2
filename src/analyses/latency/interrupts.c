/* Each run of a hard interrupt's handler, and of a softirq. */
#include "kernel-names.h"
#include "latency.h"
#include "replay/replay.h"

#include <glib/gi18n.h>

#define MAX_DEPTH 16
#define N_RAISABLE 32

/* Both analyses have as many fields, and two of them differ. */
enum {
    TID,
    CPU,
    NUMBER,
    VECTOR,
    DELAY = VECTOR,
    OWN,
    INCOMPLETE,
    N_FIELDS
};

#define SHARED_FIELDS                                                                                                  \
    [TID] = {"tid", N_("Interrupted TID"), WEFT_COLUMN_ID}, [CPU] = {"cpu", N_("CPU"), WEFT_COLUMN_ID},                \
    [OWN] = {"self_ns", N_("Self"), WEFT_COLUMN_DURATION},                                                             \
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG}

static const WeftTableColumn hard_fields[N_FIELDS] = {
    SHARED_FIELDS,
    [NUMBER] = {"irq", N_("IRQ"), WEFT_COLUMN_ID},
    [VECTOR] = {"vector", N_("Vector"), WEFT_COLUMN_ID},
};

static const WeftTableColumn soft_fields[N_FIELDS] = {
    SHARED_FIELDS,
    [NUMBER] = {"vec", N_("Number"), WEFT_COLUMN_ID},
    [DELAY] = {"delay_ns", N_("Since raised"), WEFT_COLUMN_DURATION},
};

typedef struct {
    WeftKernelMeaning entry;
    gint64 number;
    guint32 name;
    gint64 tid;
    gint64 start_ns;
    gint64 nested_ns; /* in other interrupts, or preempted */
    gint64 left_ns;   /* when it was preempted; WEFT_ARG_ABSENT while it runs */
    gint64 delay_ns;  /* or WEFT_ARG_ABSENT */
} Frame;

typedef struct {
    guint depth;
    Frame frames[MAX_DEPTH];
    guint32 raised; /* a bit a softirq */
    gint64 raised_ns[N_RAISABLE];
} Cpu;

typedef struct {
    WeftReplay base;
    GArray *cpus;
    guint32 softirq_names[N_RAISABLE];
} Pass;

static Cpu *
get_cpu(WeftReplay *replay, guint number)
{
    GArray *cpus = ((Pass *)replay)->cpus;

    if (G_UNLIKELY(number >= cpus->len))
        g_array_set_size(cpus, number + 1);
    return &g_array_index(cpus, Cpu, number);
}

static guint32
name_frame(WeftReplay *replay, const WeftReplayEvent *event, gint64 number)
{
    gboolean is_soft = event->meaning == WEFT_KERNEL_SOFTIRQ_ENTRY;
    guint32 name =
        event->subject != 0 ? event->subject : weft_replay_intern_text(replay, event, &event->args[WEFT_ARG_NAME]);
    char text[32];

    if (is_soft && number >= 0 && number < N_RAISABLE)
        name = ((Pass *)replay)->softirq_names[number];
    if (G_LIKELY(name != 0))
        return name;
    g_snprintf(text, sizeof text, "%s %" G_GINT64_FORMAT, is_soft ? "softirq" : "IRQ", number);
    return weft_replay_intern(replay, text);
}

static void
pop(WeftReplay *replay, guint number, gint64 time_ns, gboolean has_exit)
{
    Cpu *cpu = get_cpu(replay, number);
    const Frame *frame = &cpu->frames[--cpu->depth];
    WeftRange range = {frame->start_ns, time_ns};
    gboolean is_soft = frame->entry == WEFT_KERNEL_SOFTIRQ_ENTRY;

    if (cpu->depth > 0 && cpu->frames[cpu->depth - 1].left_ns == WEFT_ARG_ABSENT)
        cpu->frames[cpu->depth - 1].nested_ns += weft_range_length(range);
    if (is_soft != (replay->base.analysis == &weft_softirq_analysis))
        return;

    WeftDatum values[N_FIELDS] = {
        [TID] = weft_datum_of_arg(frame->tid),
        [CPU] = weft_datum_long(number),
        [DELAY] = weft_datum_of_arg(frame->delay_ns),
        [OWN] = weft_datum_long((frame->left_ns != WEFT_ARG_ABSENT ? frame->left_ns : time_ns) - frame->start_ns -
                                frame->nested_ns),
        [INCOMPLETE] = weft_datum_int(!has_exit || weft_replay_cpu_has_loss(replay, number, range)),
    };

    values[frame->entry == WEFT_KERNEL_VECTOR_ENTRY ? VECTOR : NUMBER] = weft_datum_of_arg(frame->number);
    weft_replay_add_segment(replay, range, frame->name, values);
}

/* One more than the depth of the open frame that @entry and @number begin; 0 if there is none. */
static guint
find_frame(const Cpu *cpu, WeftKernelMeaning entry, gint64 number)
{
    guint depth = cpu->depth;

    while (depth > 0 && (cpu->frames[depth - 1].entry != entry || cpu->frames[depth - 1].number != number))
        depth--;
    return depth;
}

static void
handle_entry(WeftReplay *replay, const WeftReplayEvent *event)
{
    Cpu *cpu = get_cpu(replay, event->cpu);
    gint64 number = weft_replay_event_get(event, WEFT_ARG_NUMBER);
    gboolean is_soft = event->meaning == WEFT_KERNEL_SOFTIRQ_ENTRY;
    Frame frame = {event->meaning,
                   number,
                   name_frame(replay, event, number),
                   weft_replay_get_recorder_tid(replay, event),
                   event->time_ns,
                   .left_ns = WEFT_ARG_ABSENT,
                   .delay_ns = WEFT_ARG_ABSENT};

    /* An interrupt cannot nest in itself, nor a softirq in another: an exit was lost. */
    guint stale = is_soft && cpu->depth > 0 && cpu->frames[0].entry == event->meaning
                      ? 1
                      : find_frame(cpu, event->meaning, number);

    while (G_UNLIKELY((stale > 0 && cpu->depth >= stale) || cpu->depth == MAX_DEPTH))
        pop(replay, event->cpu, event->time_ns, FALSE);
    if (is_soft && number >= 0 && number < N_RAISABLE && (cpu->raised >> number & 1) != 0) {
        WeftRange delay = {cpu->raised_ns[number], event->time_ns};

        cpu->raised &= ~(1u << number);
        frame.delay_ns =
            weft_replay_cpu_has_loss(replay, event->cpu, delay) ? WEFT_ARG_ABSENT : weft_range_length(delay);
    }
    cpu->frames[cpu->depth++] = frame;
}

static void
handle_exit(WeftReplay *replay, const WeftReplayEvent *event)
{
    Cpu *cpu = get_cpu(replay, event->cpu);
    guint depth = find_frame(cpu, event->meaning - 1, weft_replay_event_get(event, WEFT_ARG_NUMBER));

    while (depth > 0 && cpu->depth >= depth)
        pop(replay, event->cpu, event->time_ns, cpu->depth == depth);
}

/* Raises coalesce, so the delay counts from the first that has not been served. */
static void
handle_raise(WeftReplay *replay, const WeftReplayEvent *event)
{
    Cpu *cpu = get_cpu(replay, event->cpu);
    gint64 number = weft_replay_event_get(event, WEFT_ARG_NUMBER);

    if (number >= 0 && number < N_RAISABLE && (cpu->raised >> number & 1) == 0) {
        cpu->raised |= 1u << number;
        cpu->raised_ns[number] = event->time_ns;
    }
}

/* On PREEMPT_RT a softirq can be preempted. It goes on on the same CPU. */
static void
handle_switch(WeftReplay *replay, const WeftReplayEvent *event)
{
    Cpu *cpu = get_cpu(replay, event->cpu);
    Frame *frame = &cpu->frames[0];

    if (G_LIKELY(cpu->depth == 0) || frame->entry != WEFT_KERNEL_SOFTIRQ_ENTRY)
        return;
    if (frame->tid == weft_replay_event_get(event, WEFT_ARG_TID)) {
        frame->left_ns = event->time_ns;
    } else if (frame->tid == weft_replay_event_get(event, WEFT_ARG_OTHER_TID) && frame->left_ns != WEFT_ARG_ABSENT) {
        frame->nested_ns += event->time_ns - frame->left_ns;
        frame->left_ns = WEFT_ARG_ABSENT;
    }
}

static void
end_trace(WeftReplay *replay, gint64 end_ns)
{
    GArray *cpus = ((Pass *)replay)->cpus;

    for (guint number = 0; number < cpus->len; number++) {
        while (get_cpu(replay, number)->depth > 0)
            pop(replay, number, end_ns, FALSE);
    }
    g_array_set_size(cpus, 0);
}

static void
init(WeftReplay *replay)
{
    Pass *self = (Pass *)replay;

    self->cpus = g_array_new(FALSE, TRUE, sizeof(Cpu));
    for (guint i = 0; weft_softirq_get_name(i) != NULL; i++)
        self->softirq_names[i] = weft_replay_intern(replay, weft_softirq_get_name(i));
}

static void
clear(WeftReplay *replay)
{
    g_array_unref(((Pass *)replay)->cpus);
}

/* The hard interrupts alone need the first four. */
#define N_HARD_RULES 4

static const WeftReplayRule rules[] = {
    {handle_entry, WEFT_KERNEL_IRQ_ENTRY},
    {handle_exit, WEFT_KERNEL_IRQ_EXIT},
    {handle_entry, WEFT_KERNEL_VECTOR_ENTRY},
    {handle_exit, WEFT_KERNEL_VECTOR_EXIT},
    {handle_entry, WEFT_KERNEL_SOFTIRQ_ENTRY, .is_needed = TRUE},
    {handle_exit, WEFT_KERNEL_SOFTIRQ_EXIT, .is_needed = TRUE},
    {handle_raise, WEFT_KERNEL_SOFTIRQ_RAISE},
    {handle_switch, WEFT_KERNEL_SWITCH},
};

static const WeftReplayClass hard_class = {rules, N_HARD_RULES, sizeof(Pass), 0, init, clear, .end_trace = end_trace};
static const WeftReplayClass soft_class = {rules, G_N_ELEMENTS(rules),   sizeof(Pass), 0, init,
                                           clear, .end_trace = end_trace};

static const WeftSegmentLayout hard_layout = {hard_fields, N_FIELDS};
static const WeftSegmentLayout soft_layout = {soft_fields, N_FIELDS};

const WeftAnalysis weft_irq_analysis = {
    .id = "irqs",
    .version = 2,
    .segments = &hard_layout,
    .missing = N_("It needs the entries and exits of IRQs."),
    .events = {.kernel = "irq_handler_*,x86_irq_vectors_*"},
    WEFT_REPLAY_ANALYSIS(&hard_class),
};

const WeftAnalysis weft_softirq_analysis = {
    .id = "softirqs",
    .version = 3,
    .segments = &soft_layout,
    .missing = N_("It needs the entries and exits of softirqs."),
    .events = {.kernel = "irq_softirq_*"},
    WEFT_REPLAY_ANALYSIS(&soft_class),
};

const WeftOutput weft_irqs_output = {
    .id = "irqs",
    .title = N_("IRQs"),
    .description = N_("Each run of the handler of a device's or a CPU's own interrupt"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_irq_analysis),
};

const WeftOutput weft_softirqs_output = {
    .id = "softirqs",
    .title = N_("Softirqs"),
    .description = N_("Each run of a softirq, and how long after it was raised"),
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_softirq_analysis),
};
