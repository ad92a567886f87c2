#include "jvm-event.h"

/* The JVM writes no such line; a damaged file may have one. */
#define MAX_TEXT_LENGTH (1u << 20)

static const char *const names[] = {
    [WEFT_JVM_MESSAGE] = "jvm:message",         [WEFT_JVM_PAUSE] = "jvm:pause", [WEFT_JVM_PHASE] = "jvm:phase",
    [WEFT_JVM_COLLECTION] = "jvm:collection",   [WEFT_JVM_STALL] = "jvm:stall", [WEFT_JVM_SAFEPOINT] = "jvm:safepoint",
    [WEFT_JVM_COMPILATION] = "jvm:compilation",
};

#define NUMBER(name)                                                                                                   \
    {                                                                                                                  \
        name, WEFT_FIELD_SIGNED, 10, 64                                                                                \
    }
#define STRING(name)                                                                                                   \
    {                                                                                                                  \
        name, WEFT_FIELD_STRING                                                                                        \
    }

static const WeftField all_fields[WEFT_JVM_N_FIELDS] = {
    [WEFT_JVM_GC_ID] = NUMBER("gc_id"),
    [WEFT_JVM_COMPILE_ID] = NUMBER("compile_id"),
    [WEFT_JVM_LEVEL] = STRING("level"),
    [WEFT_JVM_TAGS] = STRING("tags"),
    [WEFT_JVM_TEXT] = STRING("text"),
    [WEFT_JVM_NAME] = STRING("name"),
    [WEFT_JVM_KIND] = STRING("kind"),
    [WEFT_JVM_DETAIL] = STRING("detail"),
    [WEFT_JVM_CAUSE] = STRING("cause"),
    [WEFT_JVM_GENERATION] = STRING("generation"),
    [WEFT_JVM_THREAD] = STRING("thread"),
    [WEFT_JVM_OPERATION] = STRING("operation"),
    [WEFT_JVM_IS_CONCURRENT] = {"is_concurrent", WEFT_FIELD_BOOLEAN, 10, 1},
    [WEFT_JVM_DURATION] = NUMBER("duration_ns"),
    [WEFT_JVM_REACHING] = NUMBER("reaching_ns"),
    [WEFT_JVM_HEAP_BEFORE] = NUMBER("heap_before_bytes"),
    [WEFT_JVM_HEAP_AFTER] = NUMBER("heap_after_bytes"),
    [WEFT_JVM_HEAP_CAPACITY] = NUMBER("heap_capacity_bytes"),
    [WEFT_JVM_METHOD] = STRING("method"),
    [WEFT_JVM_TIER] = NUMBER("tier"),
    [WEFT_JVM_FLAGS] = STRING("flags"),
    [WEFT_JVM_OSR_BCI] = NUMBER("osr_bci"),
    [WEFT_JVM_SIZE] = NUMBER("size_bytes"),
    [WEFT_JVM_STATUS] = STRING("status"),
    [WEFT_JVM_PID] = NUMBER("vpid"),
    [WEFT_JVM_TID] = NUMBER("vtid"),
};

typedef struct {
    WeftEventClass class;
    WeftField fields[WEFT_JVM_N_FIELDS];
} Class;

struct WeftJvmClasses {
    GHashTable *by_shape; /* of Class */
    GString *scratch;
};

WeftJvmClasses *
weft_jvm_classes_new(void)
{
    WeftJvmClasses *self = g_new(WeftJvmClasses, 1);

    *self = (WeftJvmClasses){g_hash_table_new_full(NULL, NULL, NULL, g_free), g_string_new(NULL)};
    return self;
}

void
weft_jvm_classes_free(WeftJvmClasses *self)
{
    g_hash_table_unref(self->by_shape);
    g_string_free(self->scratch, TRUE);
    g_free(self);
}

static const Class *
get_class(WeftJvmClasses *self, const WeftJvmEvent *event)
{
    gpointer shape = GUINT_TO_POINTER((guint)event->type << WEFT_JVM_N_FIELDS | event->fields);
    Class *found = g_hash_table_lookup(self->by_shape, shape);

    if (found != NULL)
        return found;
    found = g_new0(Class, 1);
    found->class.name = names[event->type];
    for (guint scope = 0; scope < WEFT_N_SCOPES; scope++)
        found->class.scopes[scope] = (WeftField){"", WEFT_FIELD_STRUCT};
    for (guint i = 0, count = 0; i < WEFT_JVM_N_FIELDS; i++) {
        WeftField *scope = &found->class.scopes[i >= WEFT_JVM_PID ? WEFT_SCOPE_CONTEXT : WEFT_SCOPE_PAYLOAD];

        if (!weft_jvm_event_has(event, i))
            continue;
        if (scope->n_children++ == 0)
            scope->children = &found->fields[count];
        found->fields[count++] = all_fields[i];
    }
    weft_event_class_number_columns(&found->class);
    g_hash_table_insert(self->by_shape, shape, found);
    return found;
}

gboolean
weft_jvm_event_write(const WeftJvmEvent *self, gint64 time_ns, WeftJvmClasses *classes, WeftEventWriter *out,
                     GError **error)
{
    const Class *class = get_class(classes, self);
    const WeftField *field = class->fields;

    if (!weft_event_writer_begin(out, &class->class, time_ns, WEFT_NO_CPU, error))
        return FALSE;
    for (guint32 rest = self->fields; rest != 0; rest &= rest - 1, field++) {
        int i = __builtin_ctz(rest);

        if (field->kind != WEFT_FIELD_STRING) {
            weft_event_writer_put(out, field, (guint64)self->values[i].number);
            continue;
        }
        g_string_append_len(g_string_truncate(classes->scratch, 0), self->values[i].text.start,
                            (gssize)MIN(weft_jvm_text_length(self->values[i].text), MAX_TEXT_LENGTH));
        weft_event_writer_put_string(out, field, classes->scratch->str);
    }
    return TRUE;
}
