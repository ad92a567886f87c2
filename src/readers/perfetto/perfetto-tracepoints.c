#include "perfetto-tracepoints.h"

#include "reader.h"

#define MAX_FIELDS 64
#define MAX_ELEMENTS 64
#define MAX_TYPES 4096
#define GENERIC 327

typedef struct {
    WeftSlice name;
    char type; /* as in the table; 0 for a number that is not used, and * for whatever it has */
    gboolean is_optional;
} Field;

typedef struct {
    WeftSlice name;
    gboolean is_unknown;
    guint n_fields;
    Field fields[MAX_FIELDS]; /* from the number 1 */
} Type;

struct WeftPerfettoTracepoints {
    GHashTable *types; /* by number */
    GStringChunk *names;
    WeftTracepointField fields[MAX_FIELDS];
    char addresses[MAX_FIELDS][WEFT_DIGITS_SIZE];
    guint64 elements[MAX_ELEMENTS];
};

WeftPerfettoTracepoints *
weft_perfetto_tracepoints_new(void)
{
    WeftPerfettoTracepoints *self = g_new0(WeftPerfettoTracepoints, 1);

    self->types = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->names = g_string_chunk_new(1024);
    return self;
}

void
weft_perfetto_tracepoints_free(WeftPerfettoTracepoints *self)
{
    g_hash_table_unref(self->types);
    g_string_chunk_free(self->names);
    g_free(self);
}

static WeftSlice
keep(WeftPerfettoTracepoints *self, WeftSlice name)
{
    g_autofree char *copy = g_strndup(name.start, name.length);

    return weft_slice_of(g_string_chunk_insert_const(self->names, copy));
}

static WeftSlice
keep_numbered(WeftPerfettoTracepoints *self, const char *prefix, guint number)
{
    g_autofree char *name = g_strdup_printf("%s_%u", prefix, number);

    return keep(self, weft_slice_of(name));
}

static Type *
add_type(WeftPerfettoTracepoints *self, guint32 number, WeftSlice name)
{
    Type *type = g_new0(Type, 1);

    /* They are made again as they are needed. */
    if (g_hash_table_size(self->types) == MAX_TYPES)
        g_hash_table_remove_all(self->types);
    type->name = name;
    g_hash_table_insert(self->types, GUINT_TO_POINTER(number), type);
    return type;
}

static const Type *
make_type(WeftPerfettoTracepoints *self, guint32 number)
{
    const WeftPerfettoTracepointType *known = weft_perfetto_tracepoint_types;

    while (known->number != 0 && known->number != number)
        known++;

    Type *type =
        add_type(self, number, known->number != 0 ? weft_slice_of(known->name) : keep_numbered(self, "ftrace", number));

    for (const char *at = known->fields; at != NULL && *at != '\0'; at += strspn(at, " "), type->n_fields++) {
        gsize length = strcspn(at, ": ");

        if (at[length] == ':')
            type->fields[type->n_fields] = (Field){{at, length}, at[length + 1], at[length + 2] == '?'};
        at += strcspn(at, " ");
    }
    for (type->is_unknown = known->number == 0; type->is_unknown && type->n_fields < MAX_FIELDS; type->n_fields++)
        type->fields[type->n_fields] = (Field){keep_numbered(self, "field", type->n_fields + 1), '*', TRUE};
    return type;
}

void
weft_perfetto_tracepoints_define(WeftPerfettoTracepoints *self, WeftProto descriptor)
{
    enum {
        NUMBER = 1,
        MESSAGE
    };
    enum {
        MESSAGE_NAME = 1,
        MESSAGE_FIELD
    };
    enum {
        FIELD_NAME = 1,
        FIELD_NUMBER = 3,
        FIELD_TYPE = 5,
        UINT64 = 4,
        UINT32 = 13
    };
    WeftProto message = weft_proto_get(descriptor, MESSAGE).bytes;
    Type *type = add_type(self, (guint32)weft_proto_get(descriptor, NUMBER).value,
                          keep(self, weft_proto_as_text(weft_proto_get(message, MESSAGE_NAME).bytes)));

    for (WeftProtoField field, parts[FIELD_TYPE + 1]; weft_proto_find(&message, MESSAGE_FIELD, &field);) {
        WEFT_PROTO_SPREAD(field.bytes, parts);

        guint64 index = parts[FIELD_NUMBER].value - 1;
        gboolean is_unsigned = parts[FIELD_TYPE].value == UINT64 || parts[FIELD_TYPE].value == UINT32;

        if (index >= MAX_FIELDS)
            continue;
        type->fields[index] =
            (Field){keep(self, weft_proto_as_text(parts[FIELD_NAME].bytes)), is_unsigned ? 'u' : '*', TRUE};
        type->n_fields = MAX(type->n_fields, (guint)index + 1);
    }
}

/* Perfetto numbers a device as makedev() does. The kernel, and so every other tracer, has major << 20 | minor. */
static guint64
restore_device(guint64 device)
{
    return (device >> 8 & 0xfff) << 20 | (device >> 12 & 0xfff00) | (device & 0xff);
}

static WeftTracepointField
make_plain(WeftSlice name, char type, const WeftProtoField *value)
{
    if (type == 's' || (type == '*' && value->type == WEFT_WIRE_BYTES))
        return weft_tracepoint_field_of_text(name, weft_proto_as_text(value->bytes));
    if (type == 'b')
        return (WeftTracepointField){name, WEFT_FIELD_UNSIGNED, 10, .value = restore_device(value->value)};
    if (type == 'u' || type == 'x')
        return (WeftTracepointField){name, WEFT_FIELD_UNSIGNED, type == 'x' ? 16 : 10, .value = value->value};
    return (WeftTracepointField){name, WEFT_FIELD_SIGNED, 10,
                                 .value = type == 'd' ? (guint64)(gint64)(gint32)value->value : value->value};
}

/* With `symbolize_ksyms`, Perfetto writes the id of a name in place of the address. */
static WeftTracepointField
make_function(WeftSlice name, guint64 value, const WeftPerfettoSequence *sequence, char *room)
{
    const char *symbol = weft_perfetto_sequence_get_text(sequence, WEFT_INTERNED_KERNEL_SYMBOL, value);

    if (symbol == NULL)
        g_snprintf(room, WEFT_DIGITS_SIZE, "0x%" G_GINT64_MODIFIER "x", value);
    return weft_tracepoint_field_of_text(name, weft_slice_of(symbol != NULL ? symbol : room));
}

static WeftTracepointField
make_array(WeftPerfettoTracepoints *self, WeftSlice name, WeftProtoNumbers numbers)
{
    guint count = 0;

    while (count < MAX_ELEMENTS && weft_proto_numbers_next(&numbers, &self->elements[count]))
        count++;
    return (WeftTracepointField){name, WEFT_FIELD_ARRAY, 16, .value = count, .numbers = self->elements};
}

/* An event that Perfetto has no message for brings its own names. */
static gboolean
read_generic(WeftProto message, WeftTracepoint *event)
{
    enum {
        EVENT_NAME = 1,
        EVENT_FIELD
    };
    enum {
        NAME = 1,
        TEXT = 3,
        SIGNED,
        UNSIGNED
    };

    for (WeftProtoField field, parts[UNSIGNED + 1]; weft_proto_next(&message, &field);) {
        if (field.number == EVENT_NAME)
            event->name = weft_proto_as_text(field.bytes);
        if (field.number != EVENT_FIELD || event->n_fields == MAX_FIELDS)
            continue;
        if (!WEFT_PROTO_SPREAD(field.bytes, parts))
            return FALSE;

        guint kind = parts[SIGNED].number != 0 ? SIGNED : parts[UNSIGNED].number != 0 ? UNSIGNED : TEXT;

        event->fields[event->n_fields++] =
            make_plain(weft_proto_as_text(parts[NAME].bytes), "slu"[kind - TEXT], &parts[kind]);
    }
    return message.at == message.end;
}

gboolean
weft_perfetto_tracepoints_read(WeftPerfettoTracepoints *self, WeftPerfettoImport *import, const WeftProtoField *message,
                               WeftTracepoint *event)
{
    *event = (WeftTracepoint){WEFT_SLICE_OF_LITERAL("generic"), self->fields};
    if (message->number == GENERIC)
        return read_generic(message->bytes, event);

    const Type *type = g_hash_table_lookup(self->types, GUINT_TO_POINTER(message->number));
    WeftProtoField values[MAX_FIELDS + 1];

    type = type != NULL ? type : make_type(self, message->number);
    event->name = type->name;
    if (!weft_proto_spread(message->bytes, values, type->n_fields + 1))
        return FALSE;
    if (type->is_unknown)
        weft_place_tally_add(&import->tally, _("a kernel event is of a kind whose names Weft does not know; it is "
                                               "called ftrace_NUMBER, as in Perfetto's ftrace_event.proto"));
    for (guint i = 0; i < type->n_fields; i++) {
        const Field *field = &type->fields[i];
        const WeftProtoField *value = &values[i + 1];

        if (field->type == 0 || (field->is_optional && value->number == 0))
            continue;
        self->fields[event->n_fields++] =
            field->type == 'f'   ? make_function(field->name, value->value, import->sequence, self->addresses[i])
            : field->type == 'a' ? make_array(self, field->name, (WeftProtoNumbers){message->bytes, i + 1})
                                 : make_plain(field->name, field->type, value);
    }
    return TRUE;
}
