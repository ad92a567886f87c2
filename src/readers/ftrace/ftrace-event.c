#include "ftrace-event.h"

#include "slice-vocabulary.h"

#define NAME(literal)                                                                                                  \
    {                                                                                                                  \
        literal, sizeof(literal) - 1                                                                                   \
    }
#define FLAG(text, bit)                                                                                                \
    {                                                                                                                  \
        text, WEFT_FTRACE_##bit, WEFT_FTRACE_##bit                                                                     \
    }

static const WeftLabel flags[] = {
    FLAG("irqs_off", IRQS_OFF), FLAG("need_resched", NEED_RESCHED),       FLAG("hardirq", HARDIRQ),
    FLAG("softirq", SOFTIRQ),   FLAG("preempt_resched", PREEMPT_RESCHED), FLAG("nmi", NMI),
    FLAG("bh_off", BH_OFF),
};

enum {
    TID,
    PID,
    PROCNAME,
    FLAGS,
    PREEMPT_COUNT,
    INSTANCE,
    CALL_CHAIN
};

const WeftTracepointField weft_ftrace_contexts[WEFT_FTRACE_MAX_CONTEXTS] = {
    [TID] = {NAME(WEFT_SLICE_TID), WEFT_FIELD_SIGNED, 10},
    [PID] = {NAME(WEFT_SLICE_PID), WEFT_FIELD_SIGNED, 10},
    [PROCNAME] = {NAME(WEFT_SLICE_PROCNAME), WEFT_FIELD_STRING},
    [FLAGS] = {NAME("common_flags"), WEFT_FIELD_UNSIGNED, 16, flags, G_N_ELEMENTS(flags), TRUE},
    [PREEMPT_COUNT] = {NAME("preempt_count"), WEFT_FIELD_UNSIGNED, 10},
    [INSTANCE] = {NAME("instance"), WEFT_FIELD_STRING},
    [CALL_CHAIN] = {NAME(WEFT_SAMPLE_CHAIN), WEFT_FIELD_STRING},
};

static inline guint
fill_number(WeftTracepointField *fields, guint index, gint64 number)
{
    fields[index].value = (guint64)number;
    return (guint)(number >= 0) << index;
}

static inline guint
fill_text(WeftTracepointField *fields, guint index, WeftSlice text)
{
    fields[index].text = text.start;
    fields[index].value = text.length;
    return (guint)(text.length > 0) << index;
}

guint
weft_ftrace_context_fill(const WeftFtraceContext *self, WeftTracepointField *fields)
{
    return fill_number(fields, TID, self->tid) | fill_number(fields, PID, self->pid) |
           fill_text(fields, PROCNAME, self->procname) | fill_number(fields, FLAGS, self->flags) |
           fill_number(fields, PREEMPT_COUNT, self->flags >= 0 ? self->preempt_count : -1) |
           fill_text(fields, INSTANCE, self->instance) | fill_text(fields, CALL_CHAIN, self->call_chain);
}

gboolean
weft_ftrace_may_repeat(const char *name)
{
    return strchr(name, ':') != NULL || g_str_has_suffix(name, "print") || g_str_has_suffix(name, "_stack");
}

guint
weft_ftrace_translate(WeftTracepoint *event, WeftFtraceContext *context, WeftAtraceMarker *room)
{
    if (!weft_atrace_marker_parse(room, weft_tracepoint_field_get_text(weft_tracepoint_find(event, "buf"))))
        return 0;
    *event = room->event;

    /* Counters and asynchronous slices may be written on behalf of another process. */
    if (room->pid > 0 && (context->pid < 0 || room->kind > WEFT_MARKER_INSTANT))
        context->pid = room->pid;
    return 1 + room->kind;
}

static WeftField
make_field(const WeftTracepointField *source, WeftArena *arena)
{
    WeftField field = {weft_arena_strndup(arena, source->name.start, source->name.length),
                       source->kind,
                       source->base != 0 ? source->base : 10,
                       64,
                       .labels = source->labels,
                       .n_labels = source->n_labels,
                       .is_bit_map = source->is_bit_map};

    if (field.n_labels > 0)
        weft_labels_copy_to(&field, &field, arena);
    if (source->kind == WEFT_FIELD_ARRAY) {
        WeftField element = {"", source->has_signed_elements ? WEFT_FIELD_SIGNED : WEFT_FIELD_UNSIGNED, source->base,
                             64};

        field.children = weft_arena_copy(arena, &element, sizeof element);
        field.n_children = 1;
    }
    return field;
}

WeftEventClass
weft_ftrace_make_class(WeftArena *arena, const char *name, const WeftTracepoint *event, guint known)
{
    WeftField *payload = weft_arena_new0(arena, WeftField, event->n_fields + WEFT_FTRACE_MAX_CONTEXTS);
    WeftField *contexts = payload + event->n_fields;
    guint n_contexts = 0;

    for (guint i = 0; i < event->n_fields; i++)
        payload[i] = make_field(&event->fields[i], arena);
    for (; known != 0; known &= known - 1)
        contexts[n_contexts++] = make_field(&weft_ftrace_contexts[__builtin_ctz(known)], arena);

    WeftEventClass class = {name,
                            .scopes = {{"", WEFT_FIELD_STRUCT, .children = payload, .n_children = event->n_fields},
                                       {"", WEFT_FIELD_STRUCT, .children = contexts, .n_children = n_contexts},
                                       {"", WEFT_FIELD_STRUCT}}};

    weft_event_class_number_columns(&class);
    return class;
}

void
weft_ftrace_write(WeftLooseEvent *out, const WeftTracepoint *event, const WeftFtraceContext *context, gint64 time_ns,
                  int cpu)
{
    WeftTracepointField fields[WEFT_FTRACE_MAX_CONTEXTS];
    guint known = weft_ftrace_context_fill(context, memcpy(fields, weft_ftrace_contexts, sizeof fields));

    weft_tracepoint_add_to(event, out);
    weft_loose_event_set_scope(out, WEFT_SCOPE_CONTEXT);
    for (; known != 0; known &= known - 1)
        weft_tracepoint_add_to(&(WeftTracepoint){.fields = &fields[__builtin_ctz(known)], .n_fields = 1}, out);
    weft_loose_event_write(out, event->name, time_ns, cpu);
}

WeftClockKind
weft_ftrace_find_clock(const char *name, gboolean *is_time)
{
    *is_time = !g_strv_contains((const char *[]){"counter", "uptime", "x86-tsc", "ppc-tb", NULL}, name);
    return g_str_equal(name, "mono")   ? WEFT_CLOCK_KIND_MONOTONIC
           : g_str_equal(name, "boot") ? WEFT_CLOCK_KIND_BOOT
                                       : WEFT_CLOCK_KIND_UNKNOWN;
}
