#include "event-parties.h"

typedef struct {
    WeftKernelClass kernel;
    gboolean is_user_space;
    const WeftField *name;
    const WeftGroup *group; /* that the rest is bound to */
    WeftColumn args[WEFT_N_ARGS];
    WeftColumn names;
} Class;

/* For events that the kernel's vocabulary does not know. */
static const struct {
    WeftScope scope;
    const char *name;
} tid_fields[] = {
    {WEFT_SCOPE_CONTEXT, "tid"},
    {WEFT_SCOPE_CONTEXT, "vtid"},
    {WEFT_SCOPE_PAYLOAD, "common_pid"},
    {WEFT_SCOPE_PAYLOAD, "perf_tid"},
};

struct WeftPartyFinder {
    const WeftKernelResults *kernel;
    GHashTable *classes; /* by WeftEventClass */
};

WeftPartyFinder *
weft_party_finder_new(const WeftKernelResults *kernel)
{
    return g_memdup2(&(WeftPartyFinder){kernel, g_hash_table_new_full(NULL, NULL, NULL, g_free)},
                     sizeof(WeftPartyFinder));
}

void
weft_party_finder_free(WeftPartyFinder *self)
{
    g_hash_table_unref(self->classes);
    g_free(self);
}

static const Class *
bind_class(WeftPartyFinder *self, const WeftListedEvent *listed)
{
    const WeftEvent *event = &listed->event;
    Class *class = g_hash_table_lookup(self->classes, event->class);

    if (class == NULL) {
        WeftKernelDialect dialect = weft_kernel_dialect_of(listed->trace->store);

        class = g_new(Class, 1);
        *class = (Class){weft_kernel_class_make(event->class, &dialect), dialect.is_user_space,
                         weft_event_class_find_field(event->class, WEFT_SCOPE_CONTEXT, "procname")};
        for (gsize i = 0; i < G_N_ELEMENTS(tid_fields) && class->kernel.fields[WEFT_ARG_RECORDER_TID] == NULL; i++) {
            const WeftField *field = weft_event_class_find_field(event->class, tid_fields[i].scope, tid_fields[i].name);

            if (field != NULL && (field->kind == WEFT_FIELD_SIGNED || field->kind == WEFT_FIELD_UNSIGNED))
                class->kernel.fields[WEFT_ARG_RECORDER_TID] = field;
        }
        g_hash_table_insert(self->classes, (gpointer)event->class, class);
    }
    if (class->group != event->group) {
        class->group = event->group;
        weft_kernel_class_bind(&class->kernel, event->chunk, event->group, class->args);
        class->names = class->name != NULL && class->name->kind == WEFT_FIELD_STRING
                           ? weft_chunk_get_column(event->chunk, event->group, class->name->column)
                           : weft_column_constant(0);
    }
    return class;
}

static gint32
get_tid(const Class *class, WeftKernelArg arg, const WeftEvent *event)
{
    gint64 tid = weft_column_get_signed(&class->args[arg], event->row);

    return tid > 0 && tid <= G_MAXINT32 ? (gint32)tid : 0;
}

static gboolean
is_virtual(const Class *class)
{
    return g_str_equal(class->kernel.fields[WEFT_ARG_RECORDER_TID]->name, "vtid");
}

WeftParties
weft_party_finder_find(WeftPartyFinder *self, const WeftListedEvent *listed)
{
    const Class *class = bind_class(self, listed);
    const WeftEvent *event = &listed->event;
    WeftParties parties = {class->kernel.meaning, get_tid(class, WEFT_ARG_RECORDER_TID, event), 0,
                           weft_strings_get(&event->chunk->strings, weft_column_get(&class->names, event->row)),
                           class->is_user_space};

    if (parties.meaning == WEFT_KERNEL_SWITCH) {
        parties.recorder = get_tid(class, WEFT_ARG_TID, event);
        parties.woken = get_tid(class, WEFT_ARG_OTHER_TID, event);
        return parties;
    }
    if (parties.meaning == WEFT_KERNEL_WAKING || parties.meaning == WEFT_KERNEL_WAKEUP)
        parties.woken = get_tid(class, WEFT_ARG_TID, event);

    /* In a container, a program's own tid is not the kernel's. */
    if ((parties.recorder == 0 || (parties.is_user_space && is_virtual(class))) && self->kernel != NULL &&
        event->cpu != WEFT_NO_CPU) {
        WeftThreadNumber occupant = weft_kernel_results_get_occupant(self->kernel, (guint)event->cpu, listed->time_ns);

        parties.recorder = occupant != WEFT_NOBODY ? self->kernel->threads[occupant].tid : parties.recorder;
    }
    return parties;
}
