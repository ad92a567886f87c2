#include "text-events.h"

#include "raw-syscalls.h"
#include "reader.h"
#include "scanning.h"
#include "slice-vocabulary.h"
#include "tracepoint-sink.h"
#include "tracepoint-text.h"

#define MAX_CHAIN_LENGTH 65536
#define MARKER_FUNCTION "tracing_mark_write"

typedef struct {
    gboolean has_events;
    gboolean is_losing;
    guint64 n_lost;
    WeftRange range; /* of its events */
} Cpu;

typedef struct {
    gint64 pid;
    char name[];
} Task;

/* A stack trace, whose callers are on the lines after it. */
typedef struct {
    const char *name; /* or NULL */
    WeftFtraceLine line;
    GString *procname;
    GString *chain;
} Stack;

struct WeftTextEvents {
    WeftEventSink *sink;
    const char *path;
    WeftTracepointSink *out;
    WeftTracepointParser *parser;
    WeftRawSyscalls *syscalls; /* or NULL */
    gboolean has_nameless_calls;
    WeftAtraceMarker marker;
    GHashTable *tasks;     /* by tid */
    GHashTable *instances; /* from an event's name to the first that had it, once there are any */
    Stack stack;
    WeftRange range;
    guint64 n_overwritten;
    gboolean has_uncounted_loss;
    int end_cpu; /* above all that have been named */
    Cpu cpus[WEFT_MAX_CPUS];
};

WeftTextEvents *
weft_text_events_new(WeftEventSink *sink, const char *path)
{
    WeftTextEvents *self = g_new0(WeftTextEvents, 1);

    self->sink = sink;
    self->path = path;
    self->out = weft_tracepoint_sink_new(sink, path);
    self->parser = weft_tracepoint_parser_new();
    self->tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->stack = (Stack){.procname = g_string_new(NULL), .chain = g_string_new(NULL)};
    return self;
}

void
weft_text_events_free(WeftTextEvents *self)
{
    weft_tracepoint_sink_free(self->out);
    weft_tracepoint_parser_free(self->parser);
    g_clear_pointer(&self->syscalls, weft_raw_syscalls_free);
    g_hash_table_unref(self->tasks);
    g_clear_pointer(&self->instances, g_hash_table_unref);
    g_string_free(self->stack.procname, TRUE);
    g_string_free(self->stack.chain, TRUE);
    g_free(self);
}

void
weft_text_events_set_machine(WeftTextEvents *self, const char *machine)
{
    self->syscalls = weft_raw_syscalls_new(machine);
    weft_event_sink_set_environment(self->sink, "machine", machine);
}

void
weft_text_events_describe_task(WeftTextEvents *self, gint64 tid, gint64 pid, const char *name)
{
    Task *task = g_malloc(sizeof(Task) + strlen(name) + 1);

    task->pid = pid;
    memcpy(task->name, name, strlen(name) + 1);
    g_hash_table_insert(self->tasks, GINT_TO_POINTER((int)tid), task);
}

void
weft_text_events_add_loss(WeftTextEvents *self, guint cpu, guint64 count)
{
    self->end_cpu = MAX(self->end_cpu, (int)cpu + 1);
    self->cpus[cpu].is_losing = TRUE;
    self->cpus[cpu].n_lost += count;
    self->has_uncounted_loss |= count == 0;
}

void
weft_text_events_add_overwritten(WeftTextEvents *self, guint64 count)
{
    self->n_overwritten += count;
}

static void
end_loss(WeftTextEvents *self, int number, gint64 end_ns)
{
    Cpu *cpu = &self->cpus[number];
    gint64 start_ns = cpu->has_events                    ? cpu->range.end_ns
                      : weft_range_is_empty(self->range) ? end_ns
                                                         : self->range.start_ns;

    weft_event_sink_add_loss(self->sink, (WeftLoss){{start_ns, MAX(start_ns, end_ns)}, cpu->n_lost, .cpu = number});
    cpu->is_losing = FALSE;
    cpu->n_lost = 0;
}

static inline void
follow_cpu(WeftTextEvents *self, const WeftFtraceLine *line)
{
    Cpu *cpu = &self->cpus[line->cpu];

    if (G_UNLIKELY(cpu->is_losing))
        end_loss(self, line->cpu, line->time_ns);
    if (G_UNLIKELY(weft_range_is_empty(self->range)))
        self->range.start_ns = line->time_ns;
    if (G_UNLIKELY(!cpu->has_events))
        cpu->range.start_ns = line->time_ns;
    self->end_cpu = MAX(self->end_cpu, line->cpu + 1);
    cpu->has_events = TRUE;
    cpu->range.end_ns = line->time_ns + 1;
    self->range.end_ns = MAX(self->range.end_ns, cpu->range.end_ns);
}

/* As in a trace.dat, what a second instance has too gets a name that analyses do not know. NULL for any other. */
static char *
dup_repeated_name(WeftTextEvents *self, WeftSlice event_name, WeftSlice instance_name)
{
    if (self->instances == NULL)
        self->instances = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    g_autofree char *name = g_strndup(event_name.start, event_name.length);
    g_autofree char *instance =
        instance_name.length > 0 ? g_strndup(instance_name.start, instance_name.length) : g_strdup("top");
    const char *first = g_hash_table_lookup(self->instances, name);

    if (first == NULL && !weft_ftrace_may_repeat(name))
        g_hash_table_insert(self->instances, g_strdup(name), g_strdup(instance));
    return first != NULL && !g_str_equal(first, instance) ? g_strconcat(instance, "/", name, NULL) : NULL;
}

static void
write_event(WeftTextEvents *self, WeftTracepoint event, WeftFtraceLine *line)
{
    WeftFtraceContext *context = &line->context;
    const Task *task = g_hash_table_size(self->tasks) > 0
                           ? g_hash_table_lookup(self->tasks, GINT_TO_POINTER((int)context->tid))
                           : NULL;
    g_autofree char *repeated_name = NULL;

    if (task != NULL && context->pid < 0)
        context->pid = task->pid;
    if (task != NULL && context->procname.length == 0)
        context->procname = weft_slice_of(task->name);
    if (weft_slice_is(event.name, "print")) {
        WeftSlice text = weft_tracepoint_field_get_text(weft_tracepoint_find(&event, "buf"));

        /* Old versions of systrace end with one at time 0, which would stretch the trace back to the boot. */
        if (weft_atrace_read_clock_sync(text, line->time_ns, weft_event_sink_edit_clock(self->sink)) &&
            line->time_ns == 0)
            line->time_ns = MAX(self->range.end_ns - 1, 0);
        weft_ftrace_translate(&event, context, &self->marker);
    }
    if (self->syscalls != NULL)
        weft_raw_syscalls_name(self->syscalls, &event);
    else
        self->has_nameless_calls |= weft_slice_is(event.name, "sys_enter");
    if (G_UNLIKELY(context->instance.length > 0 || self->instances != NULL))
        repeated_name = dup_repeated_name(self, event.name, context->instance);
    if (repeated_name != NULL)
        event.name = weft_slice_of(repeated_name);
    follow_cpu(self, line);
    weft_tracepoint_sink_write(self->out, &event, context, line->time_ns, line->cpu);
}

static void
end_stack(WeftTextEvents *self)
{
    Stack *stack = &self->stack;

    if (G_LIKELY(stack->name == NULL))
        return;
    stack->line.context.procname = (WeftSlice){stack->procname->str, stack->procname->len};
    stack->line.context.call_chain = (WeftSlice){stack->chain->str, stack->chain->len};
    write_event(self, (WeftTracepoint){weft_slice_of(g_steal_pointer(&stack->name))}, &stack->line);
}

static void
begin_stack(WeftTextEvents *self, const WeftFtraceLine *line, const char *name)
{
    Stack *stack = &self->stack;

    stack->name = name;
    stack->line = *line;
    stack->line.context.instance = (WeftSlice){0};
    g_string_append_len(g_string_truncate(stack->procname, 0), line->context.procname.start,
                        (gssize)line->context.procname.length);
    g_string_truncate(stack->chain, 0);
}

/* "schedule", "schedule+0x2d/0x90", "schedule (ffffffff81b1f2ad)" or "<00007f0a52e1>". trace-cmd pads a
 * short stack with "0". */
gboolean
weft_text_events_add_caller(WeftTextEvents *self, const char *text)
{
    GString *chain = self->stack.chain;
    guint64 address = 0;
    char digits[24];

    if (self->stack.name == NULL)
        return FALSE;
    if (*text == '<' && weft_scan_hexadecimal(text + 1, &address) != NULL) {
        g_snprintf(digits, sizeof digits, "0x%" G_GINT64_MODIFIER "x", address);
        text = digits;
    }
    if (chain->len < MAX_CHAIN_LENGTH && *text != '\0' && !g_str_equal(text, "0")) {
        if (chain->len > 0)
            g_string_prepend_c(chain, WEFT_SAMPLE_SEPARATOR);
        g_string_prepend_len(chain, text, (gssize)strcspn(text, " +;"));
    }
    return TRUE;
}

void
weft_text_events_write_message(WeftTextEvents *self, WeftFtraceLine *line, WeftSlice function, WeftSlice text)
{
    WeftTracepointField fields[] = {weft_tracepoint_field_of_text(WEFT_SLICE_OF_LITERAL("ip"), function),
                                    weft_tracepoint_field_of_text(WEFT_SLICE_OF_LITERAL("buf"), text)};

    end_stack(self);
    write_event(self, (WeftTracepoint){WEFT_SLICE_OF_LITERAL("print"), fields, G_N_ELEMENTS(fields)}, line);
}

void
weft_text_events_write_call(WeftTextEvents *self, WeftFtraceLine *line, gboolean is_entry, WeftSlice function,
                            guint depth)
{
    WeftTracepointField fields[] = {weft_tracepoint_field_of_text(WEFT_SLICE_OF_LITERAL("func"), function),
                                    {WEFT_SLICE_OF_LITERAL("depth"), WEFT_FIELD_SIGNED, 10, .value = depth}};

    end_stack(self);
    write_event(
        self,
        (WeftTracepoint){weft_slice_of(is_entry ? "funcgraph_entry" : "funcgraph_exit"), fields, G_N_ELEMENTS(fields)},
        line);
}

/* Without symbols, the function that writes markers shows as an address, which may have been hidden. */
static gboolean
is_marker_function(WeftSlice name)
{
    return weft_is_digit(name.start[0]) || weft_slice_is(name, MARKER_FUNCTION);
}

gboolean
weft_text_events_write_body(WeftTextEvents *self, WeftFtraceLine *line)
{
    const char *body = line->body;
    const char *end = weft_scan_word(body);
    gboolean is_named = end > body + 1 && end[-1] == ':';
    WeftSlice name = {body, (gsize)(end - body - is_named)};
    const char *text = weft_scan_blanks(end);
    WeftTracepoint event = {0};

    end_stack(self);
    if (weft_scan_literal(body, "<stack trace") != NULL || weft_slice_is(name, "kernel_stack"))
        begin_stack(self, line, "kernel_stack");
    else if (weft_scan_literal(body, "<user stack trace") != NULL || weft_slice_is(name, "user_stack"))
        begin_stack(self, line, "user_stack");
    else if (weft_tracepoint_parser_parse_call(self->parser, body, &event) ||
             (!g_ascii_isalpha(*body) && weft_tracepoint_parser_parse_nameless(self->parser, body, &event)))
        write_event(self, event, line);
    else if (is_named && is_marker_function(name))
        weft_text_events_write_message(self, line, name, weft_slice_of(text));
    else if (is_named)
        write_event(self, event = weft_tracepoint_parser_parse(self->parser, name, text), line);
    else if (end > body && (*text == '\0' || strstr(end, " <-") != NULL))
        write_event(self, weft_tracepoint_parser_parse(self->parser, WEFT_SLICE_OF_LITERAL("function"), body), line);
    else
        return FALSE;
    return !weft_tracepoint_is_partial_switch(&event);
}

void
weft_text_events_finish(WeftTextEvents *self)
{
    end_stack(self);
    for (int i = 0; i < self->end_cpu; i++) {
        WeftRange before = {self->range.start_ns, self->cpus[i].range.start_ns};

        if (self->cpus[i].is_losing)
            end_loss(self, i, self->range.end_ns);
        if (self->n_overwritten > 0 && self->cpus[i].has_events && !weft_range_is_empty(before))
            weft_event_sink_add_loss(self->sink, (WeftLoss){before, .cpu = i});
    }
    if (self->n_overwritten > 0)
        weft_event_sink_add_loss(
            self->sink,
            (WeftLoss){{self->range.start_ns, self->range.start_ns}, self->n_overwritten, .cpu = WEFT_NO_CPU});
    if (self->has_nameless_calls)
        weft_event_sink_warn(self->sink,
                             _("%s: its system calls have only numbers; to name them, give the architecture, as in "
                               "--set machine=aarch64"),
                             self->path);
    if (self->has_uncounted_loss)
        weft_event_sink_warn(
            self->sink, _("%s: the tracer lost events without counting them; larger buffers would help"), self->path);
}
