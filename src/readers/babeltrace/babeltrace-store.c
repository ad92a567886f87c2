#include "babeltrace-store.h"

#include "babeltrace-events.h"
#include "ctf-schema.h"

struct WeftBabeltraceStore {
    const WeftBabeltrace *bt;
    WeftStoreWriter *store;
    WeftEventWriter *writer;
    WeftBabeltraceEvents *events;
    GHashTable *cpus; /* from bt_stream to one more than the CPU of its latest packet */
    gboolean has_clock;
    gint64 last_ns;
    guint64 n_events;
};

static void
read_environment(const WeftBabeltrace *bt, const bt_trace *trace, WeftCtfSchema *schema)
{
    for (guint64 i = 0; i < bt->trace_get_environment_entry_count(trace); i++) {
        const char *key;
        const bt_value *value;

        bt->trace_borrow_environment_entry_by_index_const(trace, i, &key, &value);

        g_autofree char *text = bt->value_get_type(value) == BT_VALUE_TYPE_STRING
                                    ? g_strdup(bt->value_string_get(value))
                                    : g_strdup_printf("%" G_GINT64_FORMAT, bt->value_integer_signed_get(value));

        weft_ctf_schema_add_environment(schema, key, weft_arena_strdup(schema->arena, text), NULL);
    }
}

static void
read_clock(const WeftBabeltrace *bt, const bt_clock_class *clock, WeftCtfSchema *schema, WeftTraceInfo *info)
{
    bt_uuid uuid = bt->clock_class_get_uuid(clock);

    info->has_clock = TRUE;
    info->clock_frequency_hz = bt->clock_class_get_frequency(clock);
    bt->clock_class_cycles_to_ns_from_origin(clock, 0, &info->clock_offset_ns);
    if (uuid != NULL && weft_ctf_schema_is_from_lttng(schema))
        info->clock_id = weft_ctf_schema_format_uuid(schema, uuid);
}

WeftBabeltraceStore *
weft_babeltrace_store_new(const WeftBabeltrace *bt, const bt_stream *stream, WeftBlockWriter *out, GError **error)
{
    const bt_clock_class *clock =
        stream != NULL ? bt->stream_class_borrow_default_clock_class_const(bt->stream_borrow_class_const(stream))
                       : NULL;
    g_autoptr(WeftCtfSchema) schema = weft_ctf_schema_new("ctf-1.8");

    if (stream != NULL)
        read_environment(bt, bt->stream_borrow_trace_const(stream), schema);

    WeftTraceInfo info = {schema->format, weft_ctf_schema_get_host_name(schema), ""};

    if (clock != NULL)
        read_clock(bt, clock, schema, &info);

    WeftStoreWriter *store = weft_store_writer_new(out, &info, (const char *const *)schema->environment->pdata, error);

    if (store == NULL)
        return NULL;

    WeftBabeltraceStore *self = g_new(WeftBabeltraceStore, 1);

    *self = (WeftBabeltraceStore){bt,
                                  store,
                                  weft_event_writer_new(store),
                                  weft_babeltrace_events_new(bt),
                                  g_hash_table_new(NULL, NULL),
                                  info.has_clock,
                                  -WEFT_MAX_TIME_NS};
    return self;
}

void
weft_babeltrace_store_free(WeftBabeltraceStore *self)
{
    weft_event_writer_free(self->writer);
    weft_store_writer_free(self->store);
    weft_babeltrace_events_free(self->events);
    g_hash_table_unref(self->cpus);
    g_free(self);
}

static gint64
get_time(const WeftBabeltrace *bt, const bt_clock_snapshot *snapshot)
{
    gint64 time_ns = 0;

    /* The muxer has made the same conversion, and would have stopped had it failed. */
    bt->clock_snapshot_get_ns_from_origin(snapshot, &time_ns);
    return CLAMP(time_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
}

static gboolean
add_event(WeftBabeltraceStore *self, const bt_message *message, GError **error)
{
    const WeftBabeltrace *bt = self->bt;
    gint64 time_ns = self->has_clock ? get_time(bt, bt->message_event_borrow_default_clock_snapshot_const(message))
                                     : (gint64)self->n_events;

    self->last_ns = MAX(self->last_ns, time_ns);
    self->n_events++;
    return weft_babeltrace_events_copy(self->events, bt->message_event_borrow_event_const(message), self->last_ns,
                                       self->writer, error);
}

static gboolean
add_loss(WeftBabeltraceStore *self, const bt_stream *stream, WeftLoss loss, const bt_clock_snapshot *start,
         const bt_clock_snapshot *end, GError **error)
{
    const WeftBabeltrace *bt = self->bt;

    if (start != NULL) {
        loss.range.start_ns = get_time(bt, start);
        loss.range.end_ns = MAX(get_time(bt, end), loss.range.start_ns + 1);
    }
    loss.cpu = GPOINTER_TO_INT(g_hash_table_lookup(self->cpus, stream)) - 1;
    loss.channel = weft_babeltrace_get_channel(bt, bt->stream_borrow_class_const(stream)) & G_MAXINT32;
    return weft_store_writer_add_losses(self->store, &loss, 1, error);
}

static gboolean
add_lost_events(WeftBabeltraceStore *self, const bt_message *message, GError **error)
{
    const WeftBabeltrace *bt = self->bt;
    const bt_stream *stream = bt->message_discarded_events_borrow_stream_const(message);
    WeftLoss loss = {0};

    if (bt->message_discarded_events_get_count(message, &loss.n_events) != BT_PROPERTY_AVAILABILITY_AVAILABLE)
        return TRUE;
    if (!bt->stream_class_discarded_events_have_default_clock_snapshots(bt->stream_borrow_class_const(stream)))
        return add_loss(self, stream, loss, NULL, NULL, error);
    return add_loss(self, stream, loss,
                    bt->message_discarded_events_borrow_beginning_default_clock_snapshot_const(message),
                    bt->message_discarded_events_borrow_end_default_clock_snapshot_const(message), error);
}

static gboolean
add_lost_packets(WeftBabeltraceStore *self, const bt_message *message, GError **error)
{
    const WeftBabeltrace *bt = self->bt;
    const bt_stream *stream = bt->message_discarded_packets_borrow_stream_const(message);
    WeftLoss loss = {0};

    if (bt->message_discarded_packets_get_count(message, &loss.n_packets) != BT_PROPERTY_AVAILABILITY_AVAILABLE)
        return TRUE;
    if (!bt->stream_class_discarded_packets_have_default_clock_snapshots(bt->stream_borrow_class_const(stream)))
        return add_loss(self, stream, loss, NULL, NULL, error);
    return add_loss(self, stream, loss,
                    bt->message_discarded_packets_borrow_beginning_default_clock_snapshot_const(message),
                    bt->message_discarded_packets_borrow_end_default_clock_snapshot_const(message), error);
}

static void
note_packet(WeftBabeltraceStore *self, const bt_packet *packet)
{
    g_hash_table_insert(self->cpus, (gpointer)self->bt->packet_borrow_stream_const(packet),
                        GINT_TO_POINTER(weft_babeltrace_get_packet_cpu(self->bt, packet) + 1));
}

gboolean
weft_babeltrace_store_add(WeftBabeltraceStore *self, const bt_message *message, GError **error)
{
    switch (self->bt->message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        return add_event(self, message, error);
    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
        note_packet(self, self->bt->message_packet_beginning_borrow_packet_const(message));
        return TRUE;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        return add_lost_events(self, message, error);
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
        return add_lost_packets(self, message, error);
    default:
        return TRUE;
    }
}

gboolean
weft_babeltrace_store_warn(WeftBabeltraceStore *self, const char *text, GError **error)
{
    return weft_store_writer_add_warning(self->store, text, error);
}

gboolean
weft_babeltrace_store_flush(WeftBabeltraceStore *self, GError **error)
{
    return weft_event_writer_flush(self->writer, error);
}

guint64
weft_babeltrace_store_get_n_events(const WeftBabeltraceStore *self)
{
    return self->n_events;
}
