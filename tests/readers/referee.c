#include "referee.h"

#include "babeltrace-graph.h"
#include "event.h"
#include "testing.h"

#include <math.h>

#define PACKET_CPU "cpu_id"

/* The events at one time, whose order among streams CTF leaves open. */
typedef struct {
    gint64 time_ns;
    guint64 sum;
} Moment;

typedef struct {
    GArray *moments;
    gint64 n_events;
} Tally;

static void
add_event(Tally *tally, gint64 time_ns, guint64 hash)
{
    GArray *moments = tally->moments;

    if (moments->len == 0 || g_array_index(moments, Moment, moments->len - 1).time_ns != time_ns)
        g_array_append_vals(moments, &(Moment){time_ns}, 1);
    g_array_index(moments, Moment, moments->len - 1).sum += hash;
    tally->n_events++;
}

static guint64
mix(guint64 hash, guint64 number)
{
    hash = (hash ^ number) * 0x9e3779b97f4a7c15 + 1;
    return hash ^ hash >> 29;
}

static guint64
mix_text(guint64 hash, const char *text)
{
    return mix(hash, g_str_hash(text != NULL ? text : ""));
}

static guint64
mix_float(guint64 hash, double number)
{
    guint64 bits;

    memcpy(&bits, &number, sizeof bits);
    return mix(hash, isnan(number) ? 1 : bits);
}

static guint64
mix_value(guint64 hash, const WeftValue *value)
{
    WeftFieldKind kind = value->field->kind;

    if (kind == WEFT_FIELD_UNSIGNED || kind == WEFT_FIELD_SIGNED)
        return mix(mix(hash, kind == WEFT_FIELD_SIGNED), weft_value_get_integer(value));
    if (kind == WEFT_FIELD_FLOAT)
        return mix_float(hash, weft_value_get_float(value));
    if (kind == WEFT_FIELD_STRING)
        return mix_text(hash, weft_value_get_string(value));

    gsize n_children = weft_value_get_n_children(value);

    for (gsize i = 0; i < n_children; i++) {
        WeftValue child = weft_value_get_child(value, i);

        hash = mix_value(mix_text(hash, child.field->name), &child);
    }
    return kind == WEFT_FIELD_ARRAY ? mix(hash, n_children) : hash;
}

static guint64 mix_field(guint64 hash, const bt_field *field);

static guint64
mix_members(guint64 hash, const bt_field *field, const char *left_out)
{
    const bt_field_class *class = field != NULL ? bt_field_borrow_class_const(field) : NULL;

    for (guint64 i = 0; class != NULL && i < bt_field_class_structure_get_member_count(class); i++) {
        const char *name =
            bt_field_class_structure_member_get_name(bt_field_class_structure_borrow_member_by_index_const(class, i));

        if (left_out == NULL || !g_str_equal(name, left_out))
            hash = mix_field(mix_text(hash, name), bt_field_structure_borrow_member_field_by_index_const(field, i));
    }
    return hash;
}

static guint64
get_integer(const bt_field *field)
{
    return bt_field_class_type_is(bt_field_get_class_type(field), BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)
               ? (guint64)bt_field_integer_signed_get_value(field)
               : bt_field_integer_unsigned_get_value(field);
}

static guint64
mix_field(guint64 hash, const bt_field *field)
{
    bt_field_class_type type = bt_field_get_class_type(field);

    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_INTEGER))
        return mix(mix(hash, bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER) != 0),
                   get_integer(field));
    if (type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)
        return mix_float(hash, bt_field_real_single_precision_get_value(field));
    if (type == BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL)
        return mix_float(hash, bt_field_real_double_precision_get_value(field));

    /* In Babeltrace 2.0.4 an empty string keeps the bytes of an earlier event's. */
    if (type == BT_FIELD_CLASS_TYPE_STRING)
        return mix_text(hash, bt_field_string_get_length(field) > 0 ? bt_field_string_get_value(field) : "");
    if (type == BT_FIELD_CLASS_TYPE_STRUCTURE)
        return mix_members(hash, field, NULL);
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
        const bt_field_class_variant_option *option = bt_field_class_variant_borrow_option_by_index_const(
            bt_field_borrow_class_const(field), bt_field_variant_get_selected_option_index(field));

        return mix_field(mix_text(hash, bt_field_class_variant_option_get_name(option)),
                         bt_field_variant_borrow_selected_option_field_const(field));
    }
    for (guint64 i = 0; i < bt_field_array_get_length(field); i++)
        hash = mix_field(mix_text(hash, ""), bt_field_array_borrow_element_field_by_index_const(field, i));
    return mix(hash, bt_field_array_get_length(field));
}

static const bt_field *
find_member(const bt_field *found, const bt_field *scope, const char *name)
{
    return found != NULL || scope == NULL ? found : bt_field_structure_borrow_member_field_by_name_const(scope, name);
}

static guint64
hash_event(const bt_event *event)
{
    const bt_field *payload = bt_event_borrow_payload_field_const(event);
    const bt_field *common = bt_event_borrow_common_context_field_const(event);
    const bt_field *packet = bt_packet_borrow_context_field_const(bt_event_borrow_packet_const(event));
    const bt_field *cpu =
        find_member(find_member(find_member(NULL, payload, "perf_cpu"), packet, PACKET_CPU), common, PACKET_CPU);
    guint64 hash = mix_text(cpu != NULL ? get_integer(cpu) : (guint64)WEFT_NO_CPU,
                            bt_event_class_get_name(bt_event_borrow_class_const(event)));

    hash = mix_members(mix(hash, WEFT_SCOPE_PAYLOAD), payload, NULL);
    hash = mix_members(mix(hash, WEFT_SCOPE_CONTEXT), common, NULL);
    hash = mix_members(hash, bt_event_borrow_specific_context_field_const(event), NULL);
    return mix_members(mix(hash, WEFT_SCOPE_PACKET), packet, PACKET_CPU);
}

/* Babeltrace converts cycles through a double, which can be a nanosecond off. */
static gint64
get_exact_time(const bt_clock_snapshot *snapshot)
{
    const bt_clock_class *clock = bt_clock_snapshot_borrow_clock_class_const(snapshot);
    gint64 offset_ns = 0;
    gint64 rough_ns = 0;

    bt_clock_class_cycles_to_ns_from_origin(clock, 0, &offset_ns);
    bt_clock_snapshot_get_ns_from_origin(snapshot, &rough_ns);

    gint64 time_ns = offset_ns + (gint64)((unsigned __int128)bt_clock_snapshot_get_value(snapshot) * 1000000000 /
                                          bt_clock_class_get_frequency(clock));

    assert_true(ABS(time_ns - rough_ns) <= 1);
    return time_ns;
}

static gboolean
take_message(const bt_message *message, gpointer user_data)
{
    Tally *tally = user_data;
    gint64 time_ns = tally->n_events;

    if (message == NULL || bt_message_get_type(message) != BT_MESSAGE_TYPE_EVENT)
        return TRUE;
    if (bt_message_event_borrow_stream_class_default_clock_class_const(message) != NULL)
        time_ns = get_exact_time(bt_message_event_borrow_default_clock_snapshot_const(message));
    add_event(tally, time_ns, hash_event(bt_message_event_borrow_event_const(message)));
    return TRUE;
}

static void
tally_store(Tally *tally, const WeftStore *store)
{
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);

    for (WeftEvent event; weft_cursor_next(cursor, &event);) {
        guint64 hash = mix_text((guint64)event.cpu, event.class->name);

        for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
            WeftValue fields = weft_event_get_scope(&event, scope);

            hash = mix_value(mix(hash, scope), &fields);
        }
        add_event(tally, event.time_ns, hash);
    }
}

void
weft_assert_agrees_with_babeltrace(const WeftSource *source, const WeftStore *store)
{
    g_autoptr(GArray) our_moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    g_autoptr(GArray) their_moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    g_autoptr(GError) error = NULL;
    Tally ours = {our_moments};
    Tally theirs = {their_moments};
    WeftBabeltrace bt;

    if (!weft_babeltrace_load(&bt, &error) || !weft_babeltrace_run(&bt, source, take_message, &theirs, &error))
        fail_msg("%s", error->message);
    tally_store(&ours, store);
    for (guint i = 0; i < MIN(our_moments->len, their_moments->len); i++) {
        const Moment *our = &g_array_index(our_moments, Moment, i);
        const Moment *their = &g_array_index(their_moments, Moment, i);

        if (our->time_ns != their->time_ns || our->sum != their->sum)
            fail_msg("%s: the events at %" G_GINT64_FORMAT " are not Babeltrace's at %" G_GINT64_FORMAT, source->path,
                     our->time_ns, their->time_ns);
    }
    assert_int_equal(ours.n_events, theirs.n_events);
}
