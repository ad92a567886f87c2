#include "graph-clock.h"

#include "range.h"

/* The kernel stops at 50. */
#define MAX_DEPTH 1024

/* A duration that is further than this from its stamps leaves out the time asleep, or is on another clock. */
#define TOLERANCE_NS 2000

typedef struct {
    gint64 start_ns;
    guint depth;
    gsize name_offset;
} Call;

typedef struct {
    gint64 now_ns;
    guint next_depth; /* of its next call */
    gint64 skip_ns;   /* when a call was last deeper than that */
    GArray *calls;
    GString *names;
} Thread;

struct WeftGraphClock {
    GHashTable *threads; /* by tid, or for the idle and unknown ones by the complement of the CPU */
    gint64 cpus_now_ns[WEFT_MAX_CPUS];
};

static void
thread_free(gpointer data)
{
    Thread *thread = data;

    g_array_unref(thread->calls);
    g_string_free(thread->names, TRUE);
    g_free(thread);
}

WeftGraphClock *
weft_graph_clock_new(void)
{
    WeftGraphClock *self = g_new0(WeftGraphClock, 1);

    self->threads = g_hash_table_new_full(NULL, NULL, NULL, thread_free);
    return self;
}

void
weft_graph_clock_free(WeftGraphClock *self)
{
    g_hash_table_unref(self->threads);
    g_free(self);
}

static Thread *
ensure_thread(WeftGraphClock *self, const WeftGraphLine *line)
{
    gpointer key = GINT_TO_POINTER(line->context.tid > 0 ? (int)line->context.tid : ~line->cpu);
    Thread *thread = g_hash_table_lookup(self->threads, key);

    if (thread == NULL) {
        thread = g_new(Thread, 1);
        *thread =
            (Thread){.skip_ns = -1, .calls = g_array_new(FALSE, FALSE, sizeof(Call)), .names = g_string_new(NULL)};
        g_hash_table_insert(self->threads, key, thread);
    }
    return thread;
}

/* Ends the calls that are at least as deep as @line, since lines may be lost. FALSE unless one is just as deep. */
static gboolean
pop_to(Thread *thread, const WeftGraphLine *line, Call *call)
{
    gboolean is_found = FALSE;

    for (guint i = thread->calls->len; i-- > 0 && g_array_index(thread->calls, Call, i).depth >= line->depth;) {
        *call = g_array_index(thread->calls, Call, i);
        is_found = call->depth == line->depth;
        g_array_set_size(thread->calls, i);
    }
    return is_found;
}

static void
push(Thread *thread, const WeftGraphLine *line, gint64 start_ns)
{
    Call call = {start_ns, line->depth};

    if (thread->calls->len >= MAX_DEPTH)
        return;
    if (thread->calls->len > 0) {
        call.name_offset = g_array_index(thread->calls, Call, thread->calls->len - 1).name_offset;
        call.name_offset += strlen(thread->names->str + call.name_offset) + 1;
    }
    g_string_append_len(g_string_truncate(thread->names, call.name_offset), line->text.start,
                        (gssize)line->text.length);
    g_string_append_c(thread->names, '\0');
    g_array_append_val(thread->calls, call);
}

/* An interrupt can come after the kernel has started to time a call, but before it records the entry. The handler's
 * lines then come first, one level deeper. Returns how much of the call's duration lies before @line. */
static gint64
measure_head_start(Thread *thread, const WeftGraphLine *line, gint64 time_ns)
{
    gboolean is_call = line->kind == WEFT_GRAPH_ENTRY || line->kind == WEFT_GRAPH_LEAF;
    gboolean is_late = is_call && line->depth + 1 == thread->next_depth && thread->skip_ns >= 0;
    gint64 early_ns = is_late ? time_ns - thread->skip_ns : 0;

    if (is_call && line->depth != thread->next_depth)
        thread->skip_ns = line->depth == thread->next_depth + 1 ? time_ns : -1;
    if (line->kind != WEFT_GRAPH_COMMENT)
        thread->next_depth = line->depth + (line->kind == WEFT_GRAPH_ENTRY);
    return early_ns;
}

gint64
weft_graph_clock_advance(WeftGraphClock *self, WeftGraphLine *line, gint64 *end_ns)
{
    Thread *thread = ensure_thread(self, line);
    gint64 floor_ns = MAX(thread->now_ns, self->cpus_now_ns[line->cpu]);
    gint64 time_ns = MAX(floor_ns, line->time_ns);
    gint64 early_ns = measure_head_start(thread, line, time_ns);
    Call call = {0};
    gboolean has_entry = line->kind != WEFT_GRAPH_COMMENT && pop_to(thread, line, &call);

    if (line->kind == WEFT_GRAPH_ENTRY)
        push(thread, line, time_ns - early_ns);
    if (line->kind == WEFT_GRAPH_EXIT && has_entry) {
        gint64 due_ns = call.start_ns + line->duration_ns;

        if (line->duration_ns >= 0 && (line->time_ns < 0 || ABS(due_ns - line->time_ns) < TOLERANCE_NS))
            time_ns = MAX(floor_ns, due_ns);
        if (line->text.length == 0)
            line->text = weft_slice_of(thread->names->str + call.name_offset);
    }
    *end_ns =
        MIN(time_ns + (line->kind == WEFT_GRAPH_LEAF ? MAX(line->duration_ns - early_ns, 0) : 0), WEFT_MAX_TIME_NS);
    thread->now_ns = self->cpus_now_ns[line->cpu] = *end_ns;
    return time_ns;
}
