#include "babeltrace-events.h"

#include "arena.h"
#include "ctf-cpu.h"
#include "reader.h"

struct WeftBabeltraceEvents {
    const WeftBabeltrace *bt;
    WeftArena *arena;
    GHashTable *classes; /* from bt_event_class to Class */
    gboolean is_too_deep;
};

/* Babeltrace's structures, in the order of their fields in a store. */
typedef enum {
    PART_PAYLOAD,
    PART_COMMON_CONTEXT,
    PART_SPECIFIC_CONTEXT,
    PART_PACKET,
    N_PARTS,
} Part;

static const WeftScope scopes[N_PARTS] = {WEFT_SCOPE_PAYLOAD, WEFT_SCOPE_CONTEXT, WEFT_SCOPE_CONTEXT,
                                          WEFT_SCOPE_PACKET};

/* Where a field directly in a scope comes from. */
typedef struct {
    Part part;
    guint64 index;
} Origin;

typedef struct {
    WeftEventClass class;
    Origin *origins[WEFT_N_SCOPES];
    const WeftField *cpu_field;
    Origin cpu_origin;
} Class;

WeftBabeltraceEvents *
weft_babeltrace_events_new(const WeftBabeltrace *bt)
{
    WeftBabeltraceEvents *self = g_new(WeftBabeltraceEvents, 1);

    *self = (WeftBabeltraceEvents){bt, weft_arena_new(), g_hash_table_new(NULL, NULL)};
    return self;
}

void
weft_babeltrace_events_free(WeftBabeltraceEvents *self)
{
    g_hash_table_unref(self->classes);
    weft_arena_free(self->arena);
    g_free(self);
}

static void
add_signed_labels(const WeftBabeltrace *bt, const bt_field_class *class, guint64 index, GArray *labels)
{
    const bt_field_class_enumeration_signed_mapping *mapping =
        bt->field_class_enumeration_signed_borrow_mapping_by_index_const(class, index);
    const bt_integer_range_set_signed *set = bt->field_class_enumeration_signed_mapping_borrow_ranges_const(mapping);
    const char *text = bt->field_class_enumeration_mapping_get_label(
        bt_field_class_enumeration_signed_mapping_as_mapping_const(mapping));

    for (guint64 i = 0; i < bt->integer_range_set_get_range_count(bt_integer_range_set_signed_as_range_set_const(set));
         i++) {
        const bt_integer_range_signed *range = bt->integer_range_set_signed_borrow_range_by_index_const(set, i);
        WeftLabel label = {text, (guint64)bt->integer_range_signed_get_lower(range),
                           (guint64)bt->integer_range_signed_get_upper(range)};

        g_array_append_val(labels, label);
    }
}

static void
add_unsigned_labels(const WeftBabeltrace *bt, const bt_field_class *class, guint64 index, GArray *labels)
{
    const bt_field_class_enumeration_unsigned_mapping *mapping =
        bt->field_class_enumeration_unsigned_borrow_mapping_by_index_const(class, index);
    const bt_integer_range_set_unsigned *set =
        bt->field_class_enumeration_unsigned_mapping_borrow_ranges_const(mapping);
    const char *text = bt->field_class_enumeration_mapping_get_label(
        bt_field_class_enumeration_unsigned_mapping_as_mapping_const(mapping));

    for (guint64 i = 0;
         i < bt->integer_range_set_get_range_count(bt_integer_range_set_unsigned_as_range_set_const(set)); i++) {
        const bt_integer_range_unsigned *range = bt->integer_range_set_unsigned_borrow_range_by_index_const(set, i);
        WeftLabel label = {text, bt->integer_range_unsigned_get_lower(range),
                           bt->integer_range_unsigned_get_upper(range)};

        g_array_append_val(labels, label);
    }
}

static void
describe_integer(WeftBabeltraceEvents *self, const bt_field_class *class, WeftField *field)
{
    const WeftBabeltrace *bt = self->bt;
    bt_field_class_type type = bt->field_class_get_type(class);
    gboolean is_signed = bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER);

    field->kind = is_signed ? WEFT_FIELD_SIGNED : WEFT_FIELD_UNSIGNED;
    field->base = bt->field_class_integer_get_preferred_display_base(class);
    field->bits = (guint)bt->field_class_integer_get_field_value_range(class);
    if (!bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ENUMERATION))
        return;

    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(WeftLabel));

    for (guint64 i = 0; i < bt->field_class_enumeration_get_mapping_count(class); i++)
        (is_signed ? add_signed_labels : add_unsigned_labels)(bt, class, i, labels);
    field->labels = weft_arena_copy(self->arena, labels->data, labels->len * sizeof(WeftLabel));
    field->n_labels = labels->len;
}

static guint
count_children(const WeftBabeltrace *bt, const bt_field_class *class, WeftFieldKind kind)
{
    if (kind == WEFT_FIELD_STRUCT)
        return class != NULL ? (guint)bt->field_class_structure_get_member_count(class) : 0;
    return kind == WEFT_FIELD_VARIANT ? (guint)bt->field_class_variant_get_option_count(class) : 1;
}

static const bt_field_class *
get_child(const WeftBabeltrace *bt, const bt_field_class *class, WeftFieldKind kind, guint index, const char **name)
{
    if (kind == WEFT_FIELD_STRUCT) {
        const bt_field_class_structure_member *member =
            bt->field_class_structure_borrow_member_by_index_const(class, index);

        *name = bt->field_class_structure_member_get_name(member);
        return bt->field_class_structure_member_borrow_field_class_const(member);
    }
    if (kind == WEFT_FIELD_VARIANT) {
        const bt_field_class_variant_option *option =
            bt->field_class_variant_borrow_option_by_index_const(class, index);

        *name = bt->field_class_variant_option_get_name(option);
        return bt->field_class_variant_option_borrow_field_class_const(option);
    }
    *name = "";
    return bt->field_class_array_borrow_element_field_class_const(class);
}

/* Names and labels stay Babeltrace's. CTF 1.8 has no other kinds than these. */
static void
describe(WeftBabeltraceEvents *self, const bt_field_class *class, WeftField *field, guint depth)
{
    bt_field_class_type type = self->bt->field_class_get_type(class);

    field->base = 10;
    self->is_too_deep |= depth >= WEFT_FIELD_MAX_DEPTH;
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_INTEGER)) {
        describe_integer(self, class, field);
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_REAL)) {
        field->kind = WEFT_FIELD_FLOAT;
        field->bits = type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL ? 32 : 64;
    } else if (type == BT_FIELD_CLASS_TYPE_STRING) {
        field->kind = WEFT_FIELD_STRING;
    } else if (!self->is_too_deep) {
        field->kind = bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY)     ? WEFT_FIELD_ARRAY
                      : bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT) ? WEFT_FIELD_VARIANT
                                                                                  : WEFT_FIELD_STRUCT;
        field->n_children = count_children(self->bt, class, field->kind);

        WeftField *children = weft_arena_new0(self->arena, WeftField, field->n_children);

        field->children = children;
        for (guint i = 0; i < field->n_children; i++)
            describe(self, get_child(self->bt, class, field->kind, i, &children[i].name), &children[i], depth + 1);
    }
}

/* Returns whether the scope has the packet's CPU, which is left out. */
static gboolean
describe_scope(WeftBabeltraceEvents *self, Class *class, WeftScope scope, const bt_field_class *const *parts)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(WeftField));
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(Origin));
    gboolean has_cpu = FALSE;

    for (Part part = 0; part < N_PARTS; part++) {
        for (guint i = 0; scopes[part] == scope && i < count_children(self->bt, parts[part], WEFT_FIELD_STRUCT); i++) {
            WeftField field = {0};
            Origin origin = {part, i};

            describe(self, get_child(self->bt, parts[part], WEFT_FIELD_STRUCT, i, &field.name), &field, 1);
            if (part == PART_PACKET && field.kind <= WEFT_FIELD_SIGNED && g_str_equal(field.name, WEFT_CTF_CPU_NAME)) {
                has_cpu = TRUE;
            } else {
                g_array_append_val(fields, field);
                g_array_append_val(origins, origin);
            }
        }
    }
    class->class.scopes[scope] = (WeftField){"", WEFT_FIELD_STRUCT, .n_children = fields->len};
    class->class.scopes[scope].children = weft_arena_copy(self->arena, fields->data, fields->len * sizeof(WeftField));
    class->origins[scope] = weft_arena_copy(self->arena, origins->data, origins->len * sizeof(Origin));
    return has_cpu;
}

guint
weft_babeltrace_get_channel(const WeftBabeltrace *bt, const bt_stream_class *class)
{
    return (guint)MIN(bt->stream_class_get_id(class), G_MAXINT32);
}

static Class *
describe_class(WeftBabeltraceEvents *self, const bt_event_class *event)
{
    const WeftBabeltrace *bt = self->bt;
    const bt_stream_class *stream = bt->event_class_borrow_stream_class_const(event);
    const bt_field_class *const parts[N_PARTS] = {
        bt->event_class_borrow_payload_field_class_const(event),
        bt->stream_class_borrow_event_common_context_field_class_const(stream),
        bt->event_class_borrow_specific_context_field_class_const(event),
        bt->stream_class_borrow_packet_context_field_class_const(stream),
    };
    Class *class = weft_arena_new0(self->arena, Class, 1);
    const char *name = bt->event_class_get_name(event);
    gboolean has_packet_cpu = FALSE;

    class->class = (WeftEventClass){name != NULL ? name : "", weft_babeltrace_get_channel(bt, stream)};
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++)
        has_packet_cpu |= describe_scope(self, class, scope, parts);
    weft_event_class_number_columns(&class->class);
    class->cpu_field = weft_ctf_find_cpu_field(&class->class, has_packet_cpu);
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        for (guint i = 0; i < class->class.scopes[scope].n_children; i++) {
            if (&class->class.scopes[scope].children[i] == class->cpu_field)
                class->cpu_origin = class->origins[scope][i];
        }
    }
    return class;
}

static guint64
get_integer(const WeftBabeltrace *bt, const bt_field *value)
{
    return bt_field_class_type_is(bt->field_get_class_type(value), BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)
               ? (guint64)bt->field_integer_signed_get_value(value)
               : bt->field_integer_unsigned_get_value(value);
}

int
weft_babeltrace_get_packet_cpu(const WeftBabeltrace *bt, const bt_packet *packet)
{
    const bt_field *context = bt->packet_borrow_context_field_const(packet);
    const bt_field *cpu =
        context != NULL ? bt->field_structure_borrow_member_field_by_name_const(context, WEFT_CTF_CPU_NAME) : NULL;

    return cpu != NULL && bt_field_class_type_is(bt->field_get_class_type(cpu), BT_FIELD_CLASS_TYPE_INTEGER)
               ? weft_ctf_to_cpu(get_integer(bt, cpu))
               : WEFT_NO_CPU;
}

static void
copy_value(const WeftBabeltrace *bt, const bt_field *value, const WeftField *field, WeftEventWriter *writer)
{
    guint64 number;

    switch (field->kind) {
    case WEFT_FIELD_FLOAT:
        number = weft_bits_of_double(field->bits == 32 ? bt->field_real_single_precision_get_value(value)
                                                       : bt->field_real_double_precision_get_value(value));
        weft_event_writer_put(writer, field, number);
        break;
    case WEFT_FIELD_STRING:
        /* In Babeltrace 2.0.4 an empty string keeps the bytes of an earlier event's. */
        weft_event_writer_put_string(writer, field,
                                     bt->field_string_get_length(value) > 0 ? bt->field_string_get_value(value) : "");
        break;
    case WEFT_FIELD_STRUCT:
        for (guint i = 0; i < field->n_children; i++)
            copy_value(bt, bt->field_structure_borrow_member_field_by_index_const(value, i), &field->children[i],
                       writer);
        break;
    case WEFT_FIELD_ARRAY:
        weft_event_writer_put(writer, field, number = bt->field_array_get_length(value));
        for (guint64 i = 0; i < number; i++)
            copy_value(bt, bt->field_array_borrow_element_field_by_index_const(value, i), field->children, writer);
        break;
    case WEFT_FIELD_VARIANT:
        weft_event_writer_put(writer, field, number = bt->field_variant_get_selected_option_index(value));
        copy_value(bt, bt->field_variant_borrow_selected_option_field_const(value), &field->children[number], writer);
        break;
    default:
        weft_event_writer_put(writer, field, get_integer(bt, value));
    }
}

static const bt_field *
get_member(const WeftBabeltrace *bt, const bt_field *const *parts, Origin origin)
{
    return bt->field_structure_borrow_member_field_by_index_const(parts[origin.part], origin.index);
}

gboolean
weft_babeltrace_events_copy(WeftBabeltraceEvents *self, const bt_event *event, gint64 time_ns, WeftEventWriter *writer,
                            GError **error)
{
    const WeftBabeltrace *bt = self->bt;
    const bt_event_class *key = bt->event_borrow_class_const(event);
    const bt_packet *packet = bt->event_borrow_packet_const(event);
    const bt_field *const parts[N_PARTS] = {
        bt->event_borrow_payload_field_const(event),
        bt->event_borrow_common_context_field_const(event),
        bt->event_borrow_specific_context_field_const(event),
        bt->packet_borrow_context_field_const(packet),
    };
    Class *class = g_hash_table_lookup(self->classes, key);

    if (class == NULL)
        g_hash_table_insert(self->classes, (gpointer)key, class = describe_class(self, key));
    if (self->is_too_deep)
        return weft_reader_fail(error, _("types are nested more than %u deep"), WEFT_FIELD_MAX_DEPTH);

    int cpu = class->cpu_field != NULL ? weft_ctf_to_cpu(get_integer(bt, get_member(bt, parts, class->cpu_origin)))
                                       : weft_babeltrace_get_packet_cpu(bt, packet);

    if (!weft_event_writer_begin(writer, &class->class, time_ns, cpu, error))
        return FALSE;
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        const WeftField *fields = &class->class.scopes[scope];

        for (guint i = 0; i < fields->n_children; i++)
            copy_value(bt, get_member(bt, parts, class->origins[scope][i]), &fields->children[i], writer);
    }
    return TRUE;
}
