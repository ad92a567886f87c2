#include "dat-events.h"

#include "dat-types.h"
#include "raw-syscalls.h"
#include "reader.h"

#define N_TYPES 65536
#define N_RECENT_CLASSES 1024
#define N_RECENT_TASKS 256

typedef struct {
    guint64 key; /* see make_key() */
    WeftEventClass class;
} Class;

/* What holds for every record of one type. */
typedef struct {
    gboolean has_occurred;
    gboolean is_print;
    gboolean is_raw_syscall;
    guint instance; /* in which it first did */
} Kind;

typedef struct {
    gint64 tid;
    WeftDatTask task;
} RecentTask;

struct WeftDatEvents {
    const WeftDatFile *file;
    WeftDatNames *names;
    WeftDatTypes *types;
    WeftRawSyscalls *syscalls;
    GHashTable *classes; /* of Class */
    const Class *recent_classes[N_RECENT_CLASSES];
    RecentTask recent_tasks[N_RECENT_TASKS];
    Kind kinds[N_TYPES];
    WeftTracepointField contexts[WEFT_FTRACE_MAX_CONTEXTS];
    WeftAtraceMarker marker;

    guint64 n_unknown;
    guint64 first_unknown_place;
    const char *repeated_name; /* of an event that is in several instances */
};

WeftDatEvents *
weft_dat_events_new(const WeftDatFile *file, const char *machine)
{
    WeftDatEvents *self = g_new0(WeftDatEvents, 1);

    self->file = file;
    self->names = weft_dat_names_new(file);
    self->types = weft_dat_types_new(file, self->names);
    self->syscalls = weft_raw_syscalls_new(machine);
    self->classes = g_hash_table_new(g_int64_hash, g_int64_equal);
    self->recent_tasks[0].task = weft_dat_names_get_task(self->names, 0);
    memcpy(self->contexts, weft_ftrace_contexts, sizeof self->contexts);
    return self;
}

void
weft_dat_events_free(WeftDatEvents *self)
{
    g_hash_table_unref(self->classes);
    weft_raw_syscalls_free(self->syscalls);
    weft_dat_types_free(self->types);
    weft_dat_names_free(self->names);
    g_free(self);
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

    if (source->kind == WEFT_FIELD_ARRAY) {
        WeftField element = {"", source->has_signed_elements ? WEFT_FIELD_SIGNED : WEFT_FIELD_UNSIGNED, source->base,
                             64};

        field.children = weft_arena_copy(arena, &element, sizeof element);
        field.n_children = 1;
    }
    return field;
}

/* Two instances that record one event have it twice. The later one's gets a name that analyses do not know. */
static const char *
name_class(WeftDatEvents *self, const WeftTracepoint *event, const Kind *kind, guint instance)
{
    g_autofree char *name = g_strndup(event->name.start, event->name.length);

    if (kind->instance == instance || weft_ftrace_may_repeat(name))
        return weft_arena_strdup(self->file->arena, name);

    g_autofree char *full_name =
        g_strconcat(instance > 0 ? self->file->instances->pdata[instance] : "top", "/", name, NULL);

    return self->repeated_name = weft_arena_strdup(self->file->arena, full_name);
}

static const Class *
make_class(WeftDatEvents *self, guint64 key, const char *name, const WeftTracepoint *event, guint known, guint instance)
{
    WeftArena *arena = self->file->arena;
    Class *class = weft_arena_new0(arena, Class, 1);
    WeftField *payload = weft_arena_new0(arena, WeftField, event->n_fields + WEFT_FTRACE_MAX_CONTEXTS);
    WeftField *contexts = payload + event->n_fields;
    guint n_contexts = 0;

    for (guint i = 0; i < event->n_fields; i++)
        payload[i] = make_field(&event->fields[i], arena);
    for (; known != 0; known &= known - 1)
        contexts[n_contexts++] = make_field(&self->contexts[__builtin_ctz(known)], arena);
    *class = (Class){key,
                     {name, instance,
                      .scopes = {{"", WEFT_FIELD_STRUCT, .children = payload, .n_children = event->n_fields},
                                 {"", WEFT_FIELD_STRUCT, .children = contexts, .n_children = n_contexts},
                                 {"", WEFT_FIELD_STRUCT}}}};
    weft_event_class_number_columns(&class->class);
    g_hash_table_add(self->classes, class);
    return class;
}

/* @variant tells the classes of one type apart, and @known has a bit for each context. */
static guint64
make_key(guint type, guint variant, guint known, guint instance)
{
    return type | variant << 16 | (guint64)known << 32 | (guint64)instance << 40;
}

static inline void
put_field(WeftEventWriter *out, const WeftField *target, const WeftTracepointField *field)
{
    if (field->kind == WEFT_FIELD_STRING) {
        weft_event_writer_put_text_in_column(out, target->column, field->text, field->value);
        return;
    }
    weft_event_writer_put_in_column(out, target->column, field->value);
    for (gsize i = 0; field->kind == WEFT_FIELD_ARRAY && i < field->value; i++)
        weft_event_writer_put_in_column(out, target->children->column, field->numbers[i]);
}

static inline void
name_recorder(WeftDatEvents *self, WeftFtraceContext *context, guint instance)
{
    RecentTask *recent = &self->recent_tasks[(guint64)context->tid % N_RECENT_TASKS];

    if (G_UNLIKELY(recent->tid != context->tid))
        *recent = (RecentTask){context->tid, weft_dat_names_get_task(self->names, context->tid)};
    context->procname = recent->task.name;
    context->pid = recent->task.pid;
    if (instance > 0)
        context->instance = weft_slice_of(self->file->instances->pdata[instance]);
}

gboolean
weft_dat_events_write(WeftDatEvents *self, const WeftDatRing *ring, gint64 time_ns, WeftEventWriter *out,
                      GError **error)
{
    WeftFtraceContext context = WEFT_FTRACE_NO_CONTEXT;
    WeftTracepoint event;
    guint instance = ring->stream.instance;
    int type = weft_dat_types_decode(self->types, ring->data, ring->size, &event, &context);

    if (G_UNLIKELY(type < 0)) {
        if (self->n_unknown++ == 0)
            self->first_unknown_place = weft_dat_ring_get_place(ring, ring->data);
        return TRUE;
    }

    Kind *kind = &self->kinds[type];

    if (G_UNLIKELY(!kind->has_occurred))
        *kind = (Kind){TRUE, weft_slice_is(event.name, "print"),
                       weft_slice_is(event.name, "sys_enter") || weft_slice_is(event.name, "sys_exit"), instance};
    name_recorder(self, &context, instance);

    guint variant = kind->is_print         ? weft_ftrace_translate(&event, &context, &self->marker)
                    : kind->is_raw_syscall ? (guint)(weft_raw_syscalls_name(self->syscalls, &event) + 1)
                                           : 0;
    guint known = weft_ftrace_context_fill(&context, self->contexts);
    guint64 key = make_key((guint)type, variant, known, instance);
    const Class **class = &self->recent_classes[key * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 54];

    if (G_UNLIKELY(*class == NULL || (*class)->key != key))
        *class = g_hash_table_lookup(self->classes, &key)
                     ?: make_class(self, key, name_class(self, &event, kind, instance), &event, known, instance);
    if (!weft_event_writer_begin(out, &(*class)->class, time_ns, (int)ring->stream.cpu, error))
        return FALSE;

    const WeftField *target = (*class)->class.scopes[WEFT_SCOPE_PAYLOAD].children;

    for (guint i = 0; i < event.n_fields; i++)
        put_field(out, target++, &event.fields[i]);
    for (; known != 0; known &= known - 1)
        put_field(out, target++, &self->contexts[__builtin_ctz(known)]);
    return TRUE;
}

void
weft_dat_events_add_warnings(const WeftDatEvents *self, GPtrArray *warnings)
{
    const char *path = self->file->input->path;

    if (self->n_unknown > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("%s: byte %s: a record fits no format in the file, and is left out (%s×)"),
                                        path, WEFT_DIGITS(self->first_unknown_place), WEFT_DIGITS(self->n_unknown)));
    if (self->repeated_name != NULL)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("%s: several instances recorded the same events; analyses read those of the "
                                          "first, and the others have names such as “%s”"),
                                        path, self->repeated_name));
}
