#include "dat-events.h"

#include "dat-types.h"
#include "raw-syscalls.h"
#include "reader.h"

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
    gsize min_size;
    const WeftEventClass *flat_classes[2]; /* there, for a task with no name and with one; or NULL */
} Kind;

typedef struct {
    gint64 tid;
    WeftDatTask task;
    guint64 name_chunk; /* from 1: the last in which its name was interned */
    guint32 name_value;
} RecentTask;

struct WeftDatEvents {
    const WeftDatFile *file;
    WeftDatNames *names;
    WeftDatTypes *types;
    WeftRawSyscalls *syscalls;
    GHashTable *classes; /* of Class */
    const Class *recent_classes[N_RECENT_CLASSES];
    RecentTask recent_tasks[N_RECENT_TASKS];
    Kind *kinds; /* by type, and then one that never occurs */
    guint last_kind;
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
    self->last_kind = weft_dat_types_get_limit(self->types);
    self->kinds = g_new0(Kind, self->last_kind + 1);
    self->recent_tasks[0].task = weft_dat_names_get_task(self->names, 0);
    memcpy(self->contexts, weft_ftrace_contexts, sizeof self->contexts);
    return self;
}

void
weft_dat_events_free(WeftDatEvents *self)
{
    g_hash_table_unref(self->classes);
    g_free(self->kinds);
    weft_raw_syscalls_free(self->syscalls);
    weft_dat_types_free(self->types);
    weft_dat_names_free(self->names);
    g_free(self);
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
    Class *class = weft_arena_new0(self->file->arena, Class, 1);

    *class = (Class){key, weft_ftrace_make_class(self->file->arena, name, event, known)};
    class->class.channel = instance;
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

static inline RecentTask *
find_task(WeftDatEvents *self, gint64 tid)
{
    RecentTask *recent = &self->recent_tasks[(guint64)tid % N_RECENT_TASKS];

    if (G_UNLIKELY(recent->tid != tid))
        *recent = (RecentTask){tid, weft_dat_names_get_task(self->names, tid)};
    return recent;
}

G_NO_INLINE static gboolean
write_any(WeftDatEvents *self, const WeftDatRing *ring, gint64 time_ns, WeftEventWriter *out, GError **error)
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
    const WeftDatTask *task = &find_task(self, context.tid)->task;

    if (G_UNLIKELY(!kind->has_occurred))
        *kind = (Kind){TRUE, weft_slice_is(event.name, "print"),
                       weft_slice_is(event.name, "sys_enter") || weft_slice_is(event.name, "sys_exit"), instance};
    context.procname = task->name;
    context.pid = task->pid;
    if (instance > 0)
        context.instance = weft_slice_of(self->file->instances->pdata[instance]);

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
    if (!kind->is_print && !kind->is_raw_syscall && instance == kind->instance && context.tid >= 0 && context.pid < 0 &&
        weft_dat_types_is_flat(self->types, (guint)type, &kind->min_size))
        kind->flat_classes[task->name.length > 0] = &(*class)->class;

    const WeftField *target = (*class)->class.scopes[WEFT_SCOPE_PAYLOAD].children;

    for (guint i = 0; i < event.n_fields; i++)
        put_field(out, target++, &event.fields[i]);
    for (; known != 0; known &= known - 1)
        put_field(out, target++, &self->contexts[__builtin_ctz(known)]);
    return TRUE;
}

/* The contexts that weft_ftrace_context_fill() would give, in its order. */
static inline void
put_flat_contexts(WeftDatEvents *self, const WeftDatCommon *common, RecentTask *task, guint instance,
                  WeftValueList *column, WeftEventWriter *out)
{
    weft_event_column_add(column++, (guint64)common->tid);
    if (task->task.name.length > 0) {
        guint64 chunk = weft_event_writer_get_n_chunks(out) + 1;

        if (G_UNLIKELY(task->name_chunk != chunk))
            task->name_value = weft_event_writer_intern(out, task->task.name.start, task->task.name.length);
        task->name_chunk = chunk;
        weft_event_column_add(column++, task->name_value);
    }
    weft_event_column_add(column++, common->flags);
    weft_event_column_add(column++, common->preempt_count);
    if (instance > 0) {
        const char *name = self->file->instances->pdata[instance];

        weft_event_column_add(column, weft_event_writer_intern(out, name, strlen(name)));
    }
}

/* Most records are like an earlier one that was flat, and go straight to the columns of its class. */
gboolean
weft_dat_events_write(WeftDatEvents *self, const WeftDatRing *ring, gint64 time_ns, WeftEventWriter *out,
                      GError **error)
{
    WeftDatCommon common = weft_dat_common_load(ring->data, self->file->is_big_endian);
    RecentTask *task = find_task(self, common.tid);
    const Kind *kind = &self->kinds[MIN(common.type, self->last_kind)];
    const WeftEventClass *class = kind->flat_classes[task->task.name.length > 0];

    if (G_UNLIKELY(class == NULL || ring->stream.instance != kind->instance || common.tid < 0 || task->task.pid >= 0 ||
                   ring->size < kind->min_size))
        return write_any(self, ring, time_ns, out, error);
    if (!weft_event_writer_begin(out, class, time_ns, (int)ring->stream.cpu, error))
        return FALSE;
    put_flat_contexts(self, &common, task, kind->instance,
                      weft_dat_types_put_flat(self->types, common.type, ring->data, ring->size, out), out);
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
