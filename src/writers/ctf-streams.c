#include "ctf-streams.h"

#include "order.h"

#define EVENTS_PER_PACKET 16384
#define CPU_BITS 16
#define ROLE_BITS 2

typedef struct {
    bt_stream_class *class;
    bt_stream *stream;
    bt_packet *packet; /* NULL while packets are lost */
    int cpu;
    guint n_events;
    gint64 lost_until_ns;
} Stream;

/* Where a loss begins or ends. */
typedef struct {
    gint64 time_ns;
    gboolean is_end;
    WeftLoss loss;
    Stream *stream;
} Edge;

struct WeftCtfStreams {
    WeftCtfStreamsSetup setup;
    const WeftBabeltrace *bt;
    GHashTable *classes; /* by channel */
    GHashTable *streams; /* by channel, role and CPU */
    GArray *edges;
    guint next_edge;
    gint64 now_ns;
};

static guint64
to_cycles(const WeftCtfStreams *self, gint64 time_ns)
{
    return (guint64)(time_ns - self->setup.origin_ns);
}

static void
begin_packet(WeftCtfStreams *self, Stream *stream, gint64 time_ns)
{
    const WeftBabeltrace *bt = self->bt;

    stream->packet = bt->packet_create(stream->stream);
    stream->n_events = 0;
    if (self->setup.n_cpus > 0)
        bt->field_integer_unsigned_set_value(
            bt->field_structure_borrow_member_field_by_index(bt->packet_borrow_context_field(stream->packet), 0),
            (guint32)stream->cpu);
    g_queue_push_tail(self->setup.messages, bt->message_packet_beginning_create_with_default_clock_snapshot(
                                                self->setup.iterator, stream->packet, to_cycles(self, time_ns)));
}

static void
end_packet(WeftCtfStreams *self, Stream *stream, gint64 time_ns)
{
    if (stream->packet == NULL)
        return;
    g_queue_push_tail(self->setup.messages, self->bt->message_packet_end_create_with_default_clock_snapshot(
                                                self->setup.iterator, stream->packet, to_cycles(self, time_ns)));
    self->bt->packet_put_ref(g_steal_pointer(&stream->packet));
}

static bt_stream_class *
make_class(const WeftCtfStreams *self)
{
    const WeftBabeltrace *bt = self->bt;
    bt_trace_class *trace_class = bt->trace_borrow_class(self->setup.trace);
    bt_stream_class *class = bt->stream_class_create(trace_class);

    bt->stream_class_set_default_clock_class(class, self->setup.clock);
    bt->stream_class_set_assigns_automatic_stream_id(class, BT_FALSE);
    bt->stream_class_set_supports_packets(class, BT_TRUE, BT_TRUE, BT_TRUE);
    bt->stream_class_set_supports_discarded_events(class, BT_TRUE, BT_TRUE);
    bt->stream_class_set_supports_discarded_packets(class, BT_TRUE, BT_TRUE);
    if (self->setup.n_cpus > 0) {
        bt_field_class *context = bt->field_class_structure_create(trace_class);
        bt_field_class *cpu = bt->field_class_integer_unsigned_create(trace_class);

        bt->field_class_integer_set_field_value_range(cpu, 32);
        bt->field_class_structure_append_member(context, "cpu_id", cpu);
        bt->stream_class_set_packet_context_field_class(class, context);
        bt->field_class_put_ref(cpu);
        bt->field_class_put_ref(context);
    }
    return class;
}

static Stream *ensure_stream(WeftCtfStreams *self, guint channel, WeftStreamRole role, int cpu);

/* Readers take a channel that lacks the stream of some CPU for damaged. */
static bt_stream_class *
ensure_class(WeftCtfStreams *self, guint channel)
{
    bt_stream_class *class = g_hash_table_lookup(self->classes, GUINT_TO_POINTER(channel));

    if (class != NULL)
        return class;
    class = make_class(self);
    g_hash_table_insert(self->classes, GUINT_TO_POINTER(channel), class);
    for (guint cpu = 0; cpu < MAX(self->setup.n_cpus, 1); cpu++)
        ensure_stream(self, channel, WEFT_STREAM_EVENTS, self->setup.n_cpus > 0 ? (int)cpu : WEFT_NO_CPU);
    return class;
}

static Stream *
ensure_stream(WeftCtfStreams *self, guint channel, WeftStreamRole role, int cpu)
{
    static const char *const suffixes[] = {"-cut", "", "-lost-events", "-lost-packets"};
    gsize id = (gsize)role << CPU_BITS | (guint16)(cpu + 1);
    gpointer key = GSIZE_TO_POINTER((gsize)channel << (CPU_BITS + ROLE_BITS) | id);
    bt_stream_class *class = ensure_class(self, channel);
    Stream *stream = g_hash_table_lookup(self->streams, key);

    if (G_LIKELY(stream != NULL))
        return stream;

    g_autofree char *name = cpu == WEFT_NO_CPU ? g_strdup_printf("channel%u%s", channel, suffixes[role])
                            : role == WEFT_STREAM_EVENTS
                                ? g_strdup_printf("channel%u_%d", channel, cpu)
                                : g_strdup_printf("channel%u-cpu%d%s", channel, cpu, suffixes[role]);

    stream = g_new(Stream, 1);
    *stream = (Stream){class, self->bt->stream_create_with_id(class, self->setup.trace, id), .cpu = cpu,
                       .lost_until_ns = self->setup.range.start_ns};
    g_hash_table_insert(self->streams, key, stream);
    self->bt->stream_set_name(stream->stream, name);
    g_queue_push_tail(self->setup.messages,
                      self->bt->message_stream_beginning_create(self->setup.iterator, stream->stream));
    begin_packet(self, stream, self->now_ns);
    return stream;
}

WeftCtfStreams *
weft_ctf_streams_new(const WeftCtfStreamsSetup *setup)
{
    WeftCtfStreams *self = g_new(WeftCtfStreams, 1);

    *self = (WeftCtfStreams){*setup,
                             setup->bt,
                             g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)setup->bt->stream_class_put_ref),
                             g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             g_array_new(FALSE, FALSE, sizeof(Edge)),
                             .now_ns = setup->range.start_ns};
    ensure_class(self, setup->first_channel);
    return self;
}

void
weft_ctf_streams_free(WeftCtfStreams *self)
{
    GHashTableIter iter;
    gpointer stream;

    for (g_hash_table_iter_init(&iter, self->streams); g_hash_table_iter_next(&iter, NULL, &stream);) {
        self->bt->packet_put_ref(((Stream *)stream)->packet);
        self->bt->stream_put_ref(((Stream *)stream)->stream);
    }
    g_hash_table_unref(self->streams);
    g_hash_table_unref(self->classes);
    g_array_unref(self->edges);
    g_free(self);
}

void
weft_ctf_streams_add_loss(WeftCtfStreams *self, WeftLoss loss)
{
    WeftRange range = weft_range_intersect(loss.range, self->setup.range);

    if (weft_range_is_empty(range))
        return;

    Stream *stream = ensure_stream(self, loss.channel,
                                   loss.n_events > 0 ? WEFT_STREAM_LOST_EVENTS : WEFT_STREAM_LOST_PACKETS, loss.cpu);

    loss.range = (WeftRange){MAX(range.start_ns, stream->lost_until_ns), MAX(range.end_ns, stream->lost_until_ns)};
    stream->lost_until_ns = loss.range.end_ns;
    g_array_append_vals(
        self->edges, (Edge[]){{loss.range.start_ns, FALSE, loss, stream}, {loss.range.end_ns, TRUE, loss, stream}}, 2);
}

static void
cross_edge(WeftCtfStreams *self, const Edge *edge)
{
    const WeftBabeltrace *bt = self->bt;
    Stream *stream = edge->stream;
    guint64 start = to_cycles(self, edge->loss.range.start_ns), end = to_cycles(self, edge->loss.range.end_ns);
    bt_message *message = NULL;

    end_packet(self, stream, edge->time_ns);
    if (!edge->is_end && edge->loss.n_events > 0) {
        message = bt->message_discarded_events_create_with_default_clock_snapshots(self->setup.iterator, stream->stream,
                                                                                   start, end);
        bt->message_discarded_events_set_count(message, edge->loss.n_events);
    } else if (!edge->is_end) {
        message = bt->message_discarded_packets_create_with_default_clock_snapshots(self->setup.iterator,
                                                                                    stream->stream, start, end);
        bt->message_discarded_packets_set_count(message, MAX(edge->loss.n_packets, 1));
    }
    if (message != NULL)
        g_queue_push_tail(self->setup.messages, message);
    if (edge->is_end || edge->loss.n_events > 0)
        begin_packet(self, stream, edge->time_ns);
}

static int
compare_edges(gconstpointer a, gconstpointer b)
{
    const Edge *left = a, *right = b;

    return WEFT_COMPARE(left->time_ns, right->time_ns);
}

static void
move_on(WeftCtfStreams *self, gint64 time_ns)
{
    if (G_UNLIKELY(self->now_ns == self->setup.range.start_ns && time_ns > self->now_ns))
        g_array_sort(self->edges, compare_edges);
    while (self->next_edge < self->edges->len && g_array_index(self->edges, Edge, self->next_edge).time_ns < time_ns)
        cross_edge(self, &g_array_index(self->edges, Edge, self->next_edge++));
    self->now_ns = time_ns;
}

const bt_packet *
weft_ctf_streams_make_room(WeftCtfStreams *self, guint channel, WeftStreamRole role, int cpu, gint64 time_ns,
                           bt_stream_class **class)
{
    move_on(self, time_ns);

    Stream *stream = ensure_stream(self, channel, role, cpu);

    if (stream->n_events++ == EVENTS_PER_PACKET) {
        end_packet(self, stream, time_ns);
        begin_packet(self, stream, time_ns);
    }
    *class = stream->class;
    return stream->packet;
}

void
weft_ctf_streams_end(WeftCtfStreams *self)
{
    GHashTableIter iter;
    gpointer stream;

    move_on(self, G_MAXINT64);
    for (g_hash_table_iter_init(&iter, self->streams); g_hash_table_iter_next(&iter, NULL, &stream);) {
        end_packet(self, stream, self->setup.range.end_ns);
        g_queue_push_tail(self->setup.messages,
                          self->bt->message_stream_end_create(self->setup.iterator, ((Stream *)stream)->stream));
    }
}
