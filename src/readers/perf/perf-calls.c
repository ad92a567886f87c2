#include "perf-calls.h"

#include "chunk.h"
#include "perf-chain.h"
#include "slice-vocabulary.h"

/* Deeper calls are only counted. It is more than the analysis of stacks takes, which warns of them. */
#define MAX_DEPTH 4100

/* Both are interned, so that they can be compared as pointers. */
typedef struct {
    const char *name;
    const char *binary;
} Function;

typedef struct {
    WeftFtraceContext context;
    int cpu;
    gint64 time_ns; /* of its latest branch */
    GArray *stack;  /* of Function */
    guint n_too_deep;
    gboolean has_gap; /* so a function whose entry was not seen may not enclose all that came before */
    gboolean is_paused;
    guint64 n_cycles; /* not yet written */
} Thread;

struct WeftPerfCalls {
    WeftLooseEvent *out;
    GHashTable *numbers; /* from a tid to its Thread */
    GPtrArray *threads;
    GStringChunk *names;
    WeftByteBuffer text;
    gboolean has_cycles;
};

static void
thread_free(gpointer thread)
{
    g_array_unref(((Thread *)thread)->stack);
    g_free(thread);
}

WeftPerfCalls *
weft_perf_calls_new(WeftLooseEvent *out)
{
    WeftPerfCalls *self = g_new(WeftPerfCalls, 1);

    *self = (WeftPerfCalls){out, g_hash_table_new(NULL, NULL), g_ptr_array_new_with_free_func(thread_free),
                            g_string_chunk_new(4096)};
    return self;
}

void
weft_perf_calls_free(WeftPerfCalls *self)
{
    g_hash_table_unref(self->numbers);
    g_ptr_array_unref(self->threads);
    g_string_chunk_free(self->names);
    weft_byte_buffer_clear(&self->text);
    g_free(self);
}

/* Of what is in the text, which is emptied. */
static const char *
intern(WeftPerfCalls *self)
{
    *weft_byte_buffer_reserve(&self->text, 1) = '\0';
    self->text.size = 0;
    return g_string_chunk_insert_const(self->names, (const char *)self->text.bytes);
}

static const char *
intern_slice(WeftPerfCalls *self, WeftSlice text)
{
    weft_byte_buffer_append(&self->text, text.start, text.length);
    return intern(self);
}

/* The compiler moves a function's unlikely part to "NAME.cold", and jumps there and back. */
static Function
find_function(WeftPerfCalls *self, WeftPerfFrame frame)
{
    const char *cold = frame.symbol.length > 0 ? memmem(frame.symbol.start, frame.symbol.length, ".cold", 5) : NULL;

    if (!weft_perf_frame_is_known(&frame))
        return (Function){0};
    if (cold != NULL)
        frame.symbol.length = (gsize)(cold - frame.symbol.start);
    weft_perf_frame_append_name(&frame, &self->text);

    const char *name = intern(self);

    return (Function){name, intern_slice(self, frame.binary)};
}

static void
write_slice(WeftPerfCalls *self, Thread *thread, const char *class_name, Function function)
{
    weft_loose_event_add_text(self->out, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_NAME), weft_slice_of(function.name));
    weft_loose_event_add_text(self->out, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_LIBRARY), weft_slice_of(function.binary));
    if (self->has_cycles)
        weft_loose_event_add_unsigned(self->out, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_CYCLES), thread->n_cycles, 10);
    thread->n_cycles = 0;
    weft_ftrace_write(self->out, &(WeftTracepoint){weft_slice_of(class_name)}, &thread->context, thread->time_ns,
                      thread->cpu);
}

static void
enter(WeftPerfCalls *self, Thread *thread, Function function)
{
    if (thread->stack->len == MAX_DEPTH) {
        thread->n_too_deep++;
        return;
    }
    g_array_append_val(thread->stack, function);
    write_slice(self, thread, WEFT_SLICE_BEGIN, function);
}

static void
leave_to(WeftPerfCalls *self, Thread *thread, guint depth)
{
    for (; thread->stack->len > depth; g_array_set_size(thread->stack, thread->stack->len - 1))
        write_slice(self, thread, WEFT_SLICE_END, g_array_index(thread->stack, Function, thread->stack->len - 1));
    thread->n_too_deep = 0;
}

/* How many frames lie up to the innermost of @function; 0 if it has none. */
static guint
find_depth(const Thread *thread, Function function)
{
    guint depth = thread->stack->len;

    while (depth > 0 && g_array_index(thread->stack, Function, depth - 1).name != function.name)
        depth--;
    return depth;
}

/* The thread is in @function, though nothing called it. It has come back there, as by longjmp() or an exception, or
 * else the innermost function has handed over to it, as in a tail call. */
static void
arrive(WeftPerfCalls *self, Thread *thread, Function function, gboolean is_at_start)
{
    guint depth = find_depth(thread, function), n_open = thread->stack->len;

    if (function.name == NULL || thread->n_too_deep > 0 || (depth == n_open && depth > 0))
        return;
    if (depth > 0 && !is_at_start) {
        leave_to(self, thread, depth);
    } else if (n_open == 0 && !is_at_start && !thread->has_gap) {
        g_array_append_val(thread->stack, function); /* an end with no begin tells that it began before the trace */
    } else {
        leave_to(self, thread, n_open - (n_open > 0));
        enter(self, thread, function);
    }
}

static void
leave(WeftPerfCalls *self, Thread *thread)
{
    if (thread->n_too_deep > 0)
        thread->n_too_deep--;
    else if (thread->stack->len > 0)
        leave_to(self, thread, thread->stack->len - 1);
}

static Thread *
find_thread(WeftPerfCalls *self, const WeftPerfLine *line)
{
    gpointer key = GINT_TO_POINTER(line->context.tid > 0 ? (int)line->context.tid : -2 - line->cpu);
    Thread *thread = g_hash_table_lookup(self->numbers, key);

    if (thread == NULL) {
        thread = g_new(Thread, 1);
        *thread = (Thread){.stack = g_array_new(FALSE, FALSE, sizeof(Function)), .time_ns = G_MININT64};
        g_ptr_array_add(self->threads, thread);
        g_hash_table_insert(self->numbers, key, thread);
    }
    thread->context = line->context;
    thread->context.procname = weft_slice_of(intern_slice(self, line->context.procname));
    thread->cpu = line->cpu;
    return thread;
}

/* The time in which nothing was traced, as in the kernel, is shown as a call. */
static void
advance(WeftPerfCalls *self, Thread *thread, gint64 time_ns)
{
    const Function untraced = {"[untraced]", ""};
    gboolean is_shown = thread->is_paused && time_ns > thread->time_ns;

    if (is_shown)
        write_slice(self, thread, WEFT_SLICE_BEGIN, untraced);
    thread->time_ns = MAX(thread->time_ns, time_ns);
    if (is_shown)
        write_slice(self, thread, WEFT_SLICE_END, untraced);
}

void
weft_perf_calls_follow(WeftPerfCalls *self, const WeftPerfLine *line, const WeftPerfBranch *branch)
{
    Thread *thread = find_thread(self, line);
    Function from = find_function(self, branch->from), to = find_function(self, branch->to);
    gboolean is_untold = branch->kind == WEFT_BRANCH_UNTOLD;
    gboolean starts_trace = branch->starts_trace || (is_untold && from.name == NULL);
    gboolean is_at_start = branch->to.is_at_start && to.name != NULL;

    advance(self, thread, line->time_ns);
    self->has_cycles |= branch->n_cycles >= 0;
    thread->n_cycles += (guint64)MAX(branch->n_cycles, 0);
    thread->is_paused = branch->ends_trace || (is_untold && to.name == NULL);
    arrive(self, thread, from, FALSE);
    if (branch->kind == WEFT_BRANCH_RETURN && !starts_trace)
        leave(self, thread);

    /* Tracing may start in a signal's handler or a callback, and so with a call that was not seen. */
    if (starts_trace ? is_at_start && (thread->stack->len == 0 || find_depth(thread, to) != thread->stack->len)
                     : to.name != NULL && (branch->kind == WEFT_BRANCH_CALL || (is_untold && is_at_start)))
        enter(self, thread, to);
    else
        arrive(self, thread, to, is_at_start);
}

void
weft_perf_calls_break(WeftPerfCalls *self, gint64 tid, int cpu)
{
    for (guint i = 0; i < self->threads->len; i++) {
        Thread *thread = self->threads->pdata[i];

        if (tid >= 0 ? thread->context.tid == tid : cpu == WEFT_NO_CPU || thread->cpu == cpu) {
            leave_to(self, thread, 0);
            thread->has_gap = TRUE;
            thread->is_paused = FALSE;
        }
    }
}

/* Nothing is known of a thread after its last branch, so its calls end there. */
void
weft_perf_calls_finish(WeftPerfCalls *self)
{
    weft_perf_calls_break(self, -1, WEFT_NO_CPU);
}
