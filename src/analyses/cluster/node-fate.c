/* Why a node fell silent, as far as its host's traces tell. */
#include "event.h"
#include "kernel/deaths.h"
#include "kernel/thread-choice.h"
#include "node-kernels.h"

/* How far back from a process's end its signal is looked for. */
#define MAX_SEARCHED_EVENTS 1000000

typedef struct {
    const WeftKernelResults *kernel;
    gint32 pid;
    gint64 first_death_ns; /* of the threads that lived at its last step */
    gint64 last_death_ns;
} Process;

static gboolean
find_process(const WeftNodeKernels *self, const WeftClusterWitness *last, Process *process)
{
    WeftThreadNumber thread;
    const WeftKernelResults *kernel = weft_node_kernels_find_thread(self, last, &thread);

    if (kernel == NULL || kernel->threads[thread].pid <= 0)
        return FALSE;
    *process = (Process){kernel, kernel->threads[thread].pid, G_MAXINT64, G_MININT64};
    for (thread = WEFT_NOBODY + 1; thread < kernel->end_thread; thread++) {
        WeftRange life = weft_kernel_results_get_life(kernel, thread);

        if (kernel->threads[thread].pid == process->pid && weft_range_contains(life, last->time_ns)) {
            process->first_death_ns = MIN(process->first_death_ns, life.end_ns);
            process->last_death_ns = MAX(process->last_death_ns, life.end_ns);
        }
    }
    return process->first_death_ns <= process->last_death_ns;
}

static gint64
get_number(const WeftEvent *event, const char *name)
{
    const WeftField *field = weft_event_class_find_field(event->class, WEFT_SCOPE_PAYLOAD, name);

    if (field == NULL || field->kind > WEFT_FIELD_SIGNED)
        return 0;
    return (gint64)weft_value_get_integer(&(WeftValue){field, event->chunk, event->group, event->row});
}

/* HUP, INT, QUIT, ILL, ABRT, BUS, FPE, KILL, SEGV, TERM and STOP, as most architectures number them. */
static gboolean
is_grave(gint64 signal)
{
    return (signal >= 1 && signal <= 9 && signal != 5) || signal == 11 || signal == 15 || signal == 19;
}

/* The last that was sent to @process in @range. */
static void
find_signal(const WeftNodeKernels *self, const WeftTrace *trace, const Process *process, WeftRange range,
            WeftSilence *silence)
{
    guint64 end = weft_trace_count_before(trace, range.end_ns);
    guint64 first = MAX(weft_trace_count_before(trace, range.start_ns), end - MIN(end, MAX_SEARCHED_EVENTS));
    g_autoptr(WeftCursor) cursor = weft_cursor_new(trace->store, first);
    WeftEvent event;

    for (guint64 i = first; i < end && weft_cursor_next(cursor, &event); i++) {
        if (!g_str_has_suffix(event.class->name, "signal_generate") || !is_grave(get_number(&event, "sig")))
            continue;

        gint64 time_ns = event.time_ns + trace->shift_ns;
        WeftThreadNumber target = weft_thread_id_get_number(
            weft_thread_index_find(self->threads, trace->host, (gint32)get_number(&event, "pid"), time_ns));

        if (target != WEFT_NOBODY && process->kernel->threads[target].pid == process->pid) {
            silence->signal = (gint32)get_number(&event, "sig");
            silence->failed_ns = time_ns;
        }
    }
}

/* A process that hangs and is ended much later did not fail by ending. */
static void
examine_process(const WeftNodeKernels *self, const Process *process, gint64 patience_ns, WeftSilence *silence)
{
    WeftRange range = {silence->last.time_ns, silence->range.start_ns + 1};

    silence->pid = process->pid;
    if (process->last_death_ns < weft_kernel_get_end(process->kernel) &&
        process->first_death_ns - silence->range.start_ns <= patience_ns &&
        process->first_death_ns <= silence->range.end_ns) {
        silence->exit_ns = range.end_ns = process->last_death_ns;
        silence->failed_ns = process->first_death_ns;
    }
    for (guint i = 0; i < weft_experiment_get_n_traces(self->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self->experiment, i);

        if (trace->host == process->kernel->host)
            find_signal(self, trace, process, range, silence);
    }
}

/* Whether a step in @range of the node that writes to trace @number would have been recorded. */
static gboolean
was_traced(const WeftExperiment *experiment, guint32 number, WeftRange range)
{
    const WeftTrace *own = weft_experiment_get_trace(experiment, number);
    guint64 n_events, n_packets;

    weft_trace_count_losses(own, range, &n_events, &n_packets);
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment) && n_events + n_packets == 0; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        WeftRange extent = weft_trace_get_range(trace);
        gboolean shares_clock = trace == own || (trace->host == own->host &&
                                                 *weft_experiment_get_host(experiment, own->host)->name != '\0');

        if (shares_clock && extent.start_ns <= range.start_ns && extent.end_ns >= range.end_ns)
            return TRUE;
    }
    return FALSE;
}

void
weft_node_kernels_judge(const WeftNodeKernels *self, const WeftNodeRecord *node, gint64 patience_ns,
                        WeftSilence *silence)
{
    gboolean has_stirred = silence->last.time_ns != WEFT_NO_MOMENT, is_traced = node->trace != WEFT_UNTRACED;
    gint64 start_ns = silence->range.start_ns;
    WeftRange telling = {start_ns, start_ns + MIN(weft_range_length(silence->range), patience_ns)};
    guint32 trace = has_stirred ? silence->last.trace : node->trace;
    Process process;

    silence->exit_ns = WEFT_NO_MOMENT;
    silence->failed_ns = has_stirred ? silence->last.time_ns : start_ns;
    if (has_stirred && is_traced && find_process(self, &silence->last, &process))
        examine_process(self, &process, patience_ns, silence);
    if (silence->exit_ns != WEFT_NO_MOMENT || silence->reported_ns != WEFT_NO_MOMENT)
        silence->state = WEFT_NODE_HAS_FAILED;
    else
        silence->state =
            is_traced && was_traced(self->experiment, trace, telling) ? WEFT_NODE_IS_SILENT : WEFT_NODE_HAS_NO_DATA;
}
