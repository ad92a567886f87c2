#include "tracepoint-sink.h"

/* An event that finds no room in its bucket, or has a longer name, goes the general way. */
#define BUCKET_BITS 10
#define BUCKET_SIZE 4
#define MAX_NAME_LENGTH 128

typedef struct {
    WeftEventClass class;
    WeftTracepoint model; /* its values mean nothing */
    guint known;
} Class;

struct WeftTracepointSink {
    WeftEventSink *sink;
    WeftLooseEvent *general;
    WeftTracepointField contexts[WEFT_FTRACE_MAX_CONTEXTS];
    const Class *buckets[1 << BUCKET_BITS][BUCKET_SIZE];
};

WeftTracepointSink *
weft_tracepoint_sink_new(WeftEventSink *sink, const char *path)
{
    WeftTracepointSink *self = g_new0(WeftTracepointSink, 1);

    self->sink = sink;
    self->general = weft_loose_event_new(sink, path);
    memcpy(self->contexts, weft_ftrace_contexts, sizeof self->contexts);
    return self;
}

void
weft_tracepoint_sink_free(WeftTracepointSink *self)
{
    weft_loose_event_free(self->general);
    g_free(self);
}

/* Raw system calls share a name, and have a class for each number. */
static inline guint
hash_event(const WeftTracepoint *event, guint known)
{
    guint64 hash = known << 8 | event->n_fields;
    guint64 tail = 0;

    if (event->name.length >= sizeof tail)
        memcpy(&tail, event->name.start + event->name.length - sizeof tail, sizeof tail);
    hash ^= event->name.length << 16 ^
            (event->n_fields > 0 && event->fields[0].n_labels == 1 ? event->fields[0].value << 32 : 0);
    return (guint)((hash ^ tail ^ tail >> 29) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS));
}

static inline gboolean
is_same_name(WeftSlice a, WeftSlice b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static inline gboolean
fits(const Class *class, const WeftTracepoint *event, guint known)
{
    if (class->known != known || class->model.n_fields != event->n_fields ||
        !is_same_name(class->model.name, event->name))
        return FALSE;
    for (guint i = 0; i < event->n_fields; i++) {
        const WeftTracepointField *own = &class->model.fields[i];
        const WeftTracepointField *field = &event->fields[i];

        if (own->kind != field->kind || own->base != field->base || own->labels != field->labels ||
            !is_same_name(own->name, field->name))
            return FALSE;
    }
    return TRUE;
}

/* NULL if a name is too long. */
static const Class *
make_class(WeftArena *arena, const WeftTracepoint *event, guint known)
{
    gsize longest = event->name.length;

    for (guint i = 0; i < event->n_fields; i++)
        longest = MAX(longest, event->fields[i].name.length);
    if (longest > MAX_NAME_LENGTH)
        return NULL;

    const char *name = weft_arena_strndup(arena, event->name.start, event->name.length);
    WeftTracepointField *fields = weft_arena_new0(arena, WeftTracepointField, event->n_fields + 1);
    Class class = {
        weft_ftrace_make_class(arena, name, event, known), {weft_slice_of(name), fields, event->n_fields}, known};

    for (guint i = 0; i < event->n_fields; i++) {
        fields[i] = event->fields[i];
        fields[i].name = weft_slice_of(class.class.scopes[WEFT_SCOPE_PAYLOAD].children[i].name);
    }
    return weft_arena_copy(arena, &class, sizeof class);
}

static inline const Class *
find_class(WeftTracepointSink *self, const WeftTracepoint *event, guint known)
{
    const Class **bucket = self->buckets[hash_event(event, known)];

    for (guint i = 0; i < BUCKET_SIZE; i++) {
        if (G_UNLIKELY(bucket[i] == NULL))
            return bucket[i] = make_class(weft_event_sink_get_arena(self->sink), event, known);
        if (fits(bucket[i], event, known))
            return bucket[i];
    }
    return NULL;
}

static inline void
put_field(WeftEventSink *sink, const WeftField *target, const WeftTracepointField *field)
{
    if (field->kind == WEFT_FIELD_STRING)
        weft_event_sink_put_text(sink, target, field->text, field->value);
    else
        weft_event_sink_put(sink, target, field->value);
    for (gsize i = 0; field->kind == WEFT_FIELD_ARRAY && i < field->value; i++)
        weft_event_sink_put(sink, target->children, field->numbers[i]);
}

void
weft_tracepoint_sink_write(WeftTracepointSink *self, const WeftTracepoint *event, const WeftFtraceContext *context,
                           gint64 time_ns, int cpu)
{
    guint known = weft_ftrace_context_fill(context, self->contexts);
    const Class *class = find_class(self, event, known);

    if (G_UNLIKELY(class == NULL)) {
        weft_ftrace_write(self->general, event, context, time_ns, cpu);
        return;
    }

    const WeftField *target = class->class.scopes[WEFT_SCOPE_PAYLOAD].children;

    weft_event_sink_begin(self->sink, &class->class, time_ns, cpu);
    for (guint i = 0; i < event->n_fields; i++)
        put_field(self->sink, target++, &event->fields[i]);
    for (; known != 0; known &= known - 1)
        put_field(self->sink, target++, &self->contexts[__builtin_ctz(known)]);
}
