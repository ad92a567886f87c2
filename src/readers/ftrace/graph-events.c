#include "graph-events.h"

#include "graph-clock.h"
#include "kernel-names.h"
#include "scanning.h"

/* Lines that wait for their CPU's first switch, on all CPUs together. */
#define MAX_WAITING_BYTES (64u << 20)

typedef struct {
    gboolean is_settled; /* its lines wait no longer */
    gint64 tid;
    char name[WEFT_COMM_LENGTH + 1];
    GArray *waiting; /* of WeftGraphLine, or NULL */
} Cpu;

struct WeftGraphEvents {
    WeftTextEvents *out;
    WeftGraphClock *clock;
    WeftArena *waiting_text;
    gsize n_waiting_bytes;
    gboolean lacks_times;
    guint end_cpu; /* above all whose lines have waited */
    Cpu cpus[WEFT_MAX_CPUS];
};

WeftGraphEvents *
weft_graph_events_new(WeftTextEvents *out)
{
    WeftGraphEvents *self = g_new0(WeftGraphEvents, 1);

    self->out = out;
    self->clock = weft_graph_clock_new();
    self->waiting_text = weft_arena_new();
    return self;
}

void
weft_graph_events_free(WeftGraphEvents *self)
{
    for (guint i = 0; i < self->end_cpu; i++)
        g_clear_pointer(&self->cpus[i].waiting, g_array_unref);
    weft_graph_clock_free(self->clock);
    weft_arena_free(self->waiting_text);
    g_free(self);
}

/* What trace_printk() or a program wrote has no name before it. */
static void
write_comment(WeftGraphEvents *self, WeftFtraceLine *line, WeftSlice comment)
{
    g_autofree char *body = g_strstrip(g_strndup(comment.start, comment.length));
    const char *end = weft_scan_identifier(body);

    line->body = body;
    if (end == NULL || (*end != ':' && !g_str_has_prefix(body, "sys_")) ||
        !weft_text_events_write_body(self->out, line))
        weft_text_events_write_message(self->out, line, WEFT_SLICE_OF_LITERAL(""), weft_slice_of(body));
}

static void
write_line(WeftGraphEvents *self, WeftGraphLine *line)
{
    const Cpu *cpu = &self->cpus[line->cpu];
    gint64 end_ns = 0;

    if (line->context.tid < 0) {
        line->context.tid = cpu->tid;
        line->context.procname = weft_slice_of(cpu->name);
    }
    self->lacks_times |= line->time_ns < 0;

    gint64 time_ns = weft_graph_clock_advance(self->clock, line, &end_ns);

    if (line->kind == WEFT_GRAPH_COMMENT)
        write_comment(self, &(WeftFtraceLine){line->context, line->cpu, time_ns}, line->text);
    if (line->kind == WEFT_GRAPH_ENTRY || line->kind == WEFT_GRAPH_LEAF)
        weft_text_events_write_call(self->out, &(WeftFtraceLine){line->context, line->cpu, time_ns}, TRUE, line->text,
                                    line->depth);
    if (line->kind == WEFT_GRAPH_EXIT || line->kind == WEFT_GRAPH_LEAF)
        weft_text_events_write_call(self->out, &(WeftFtraceLine){line->context, line->cpu, end_ns}, FALSE, line->text,
                                    line->depth);
}

/* @task runs on @cpu, and did during the lines that wait. */
static void
settle(WeftGraphEvents *self, Cpu *cpu, const WeftFtraceContext *task)
{
    g_autoptr(GArray) waiting = g_steal_pointer(&cpu->waiting);

    *cpu = (Cpu){TRUE, task->tid};
    if (task->procname.length > 0)
        memcpy(cpu->name, task->procname.start, MIN(task->procname.length, WEFT_COMM_LENGTH));
    for (guint i = 0; waiting != NULL && i < waiting->len; i++)
        write_line(self, &g_array_index(waiting, WeftGraphLine, i));
}

void
weft_graph_events_add(WeftGraphEvents *self, WeftGraphLine *line)
{
    Cpu *cpu = &self->cpus[line->cpu];

    if (line->kind == WEFT_GRAPH_ORNAMENT)
        return;
    if (line->kind == WEFT_GRAPH_SWITCH) {
        settle(self, cpu, &line->context);
        settle(self, cpu, &line->next);
        return;
    }
    if (!cpu->is_settled && (line->context.tid >= 0 || self->n_waiting_bytes > MAX_WAITING_BYTES))
        settle(self, cpu, &line->context);
    if (cpu->is_settled) {
        write_line(self, line);
        return;
    }
    self->end_cpu = MAX(self->end_cpu, (guint)line->cpu + 1);
    cpu->waiting = cpu->waiting != NULL ? cpu->waiting : g_array_new(FALSE, FALSE, sizeof *line);
    line->text.start = weft_arena_strndup(self->waiting_text, line->text.start, line->text.length);
    self->n_waiting_bytes += sizeof *line + line->text.length;
    g_array_append_val(cpu->waiting, *line);
}

gboolean
weft_graph_events_finish(WeftGraphEvents *self)
{
    for (guint i = 0; i < self->end_cpu; i++) {
        if (self->cpus[i].waiting != NULL)
            settle(self, &self->cpus[i], &WEFT_FTRACE_NO_CONTEXT);
    }
    return self->lacks_times;
}
