#include "babeltrace-reader.h"

#include "babeltrace-events.h"
#include "babeltrace-graph.h"
#include "ctf-schema.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRIAL_CPU_SECONDS 10

typedef struct {
    WeftBabeltrace bt;
    const WeftReadOptions *options;
    const char *note;
    WeftBlockWriter *out;
    WeftStoreWriter *store; /* NULL until a stream tells of the trace */
    WeftEventWriter *writer;
    WeftBabeltraceEvents *events;
    GHashTable *cpus; /* from bt_stream to one more than the CPU of its latest packet */
    gboolean has_clock;
    gint64 last_ns;
    guint64 n_events;
    guint64 expected_size; /* of the store */
    guint64 reported_size;
    GError *error;
} Import;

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

/* @stream is the first, or NULL if there is none. */
static gboolean
start_store(Import *self, const bt_stream *stream)
{
    const WeftBabeltrace *bt = &self->bt;
    const bt_clock_class *clock =
        stream != NULL ? bt->stream_class_borrow_default_clock_class_const(bt->stream_borrow_class_const(stream))
                       : NULL;
    g_autoptr(WeftCtfSchema) schema = weft_ctf_schema_new("ctf-1.8");

    if (stream != NULL)
        read_environment(bt, bt->stream_borrow_trace_const(stream), schema);

    WeftTraceInfo info = {schema->format, weft_ctf_schema_get_host_name(schema), ""};

    if (clock != NULL)
        read_clock(bt, clock, schema, &info);
    self->has_clock = info.has_clock;
    self->store =
        weft_store_writer_new(self->out, &info, (const char *const *)schema->environment->pdata, &self->error);
    if (self->store == NULL)
        return FALSE;
    self->writer = weft_event_writer_new(self->store);
    return self->note == NULL || weft_store_writer_add_warning(self->store, self->note, &self->error);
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
add_event(Import *self, const bt_message *message)
{
    const WeftBabeltrace *bt = &self->bt;
    gint64 time_ns = self->has_clock ? get_time(bt, bt->message_event_borrow_default_clock_snapshot_const(message))
                                     : (gint64)self->n_events;

    self->last_ns = MAX(self->last_ns, time_ns);
    self->n_events++;
    return weft_babeltrace_events_copy(self->events, bt->message_event_borrow_event_const(message), self->last_ns,
                                       self->writer, &self->error);
}

static gboolean
add_loss(Import *self, const bt_stream *stream, WeftLoss loss, const bt_clock_snapshot *start,
         const bt_clock_snapshot *end)
{
    const WeftBabeltrace *bt = &self->bt;

    if (start != NULL) {
        loss.range.start_ns = get_time(bt, start);
        loss.range.end_ns = MAX(get_time(bt, end), loss.range.start_ns + 1);
    }
    loss.cpu = GPOINTER_TO_INT(g_hash_table_lookup(self->cpus, stream)) - 1;
    loss.channel = weft_babeltrace_get_channel(bt, bt->stream_borrow_class_const(stream)) & G_MAXINT32;
    return weft_store_writer_add_losses(self->store, &loss, 1, &self->error);
}

static gboolean
add_lost_events(Import *self, const bt_message *message)
{
    const WeftBabeltrace *bt = &self->bt;
    const bt_stream *stream = bt->message_discarded_events_borrow_stream_const(message);
    WeftLoss loss = {0};

    if (bt->message_discarded_events_get_count(message, &loss.n_events) != BT_PROPERTY_AVAILABILITY_AVAILABLE)
        return TRUE;
    if (!bt->stream_class_discarded_events_have_default_clock_snapshots(bt->stream_borrow_class_const(stream)))
        return add_loss(self, stream, loss, NULL, NULL);
    return add_loss(self, stream, loss,
                    bt->message_discarded_events_borrow_beginning_default_clock_snapshot_const(message),
                    bt->message_discarded_events_borrow_end_default_clock_snapshot_const(message));
}

static gboolean
add_lost_packets(Import *self, const bt_message *message)
{
    const WeftBabeltrace *bt = &self->bt;
    const bt_stream *stream = bt->message_discarded_packets_borrow_stream_const(message);
    WeftLoss loss = {0};

    if (bt->message_discarded_packets_get_count(message, &loss.n_packets) != BT_PROPERTY_AVAILABILITY_AVAILABLE)
        return TRUE;
    if (!bt->stream_class_discarded_packets_have_default_clock_snapshots(bt->stream_borrow_class_const(stream)))
        return add_loss(self, stream, loss, NULL, NULL);
    return add_loss(self, stream, loss,
                    bt->message_discarded_packets_borrow_beginning_default_clock_snapshot_const(message),
                    bt->message_discarded_packets_borrow_end_default_clock_snapshot_const(message));
}

static void
note_packet(Import *self, const bt_packet *packet)
{
    g_hash_table_insert(self->cpus, (gpointer)self->bt.packet_borrow_stream_const(packet),
                        GINT_TO_POINTER(weft_babeltrace_get_packet_cpu(&self->bt, packet) + 1));
}

/* Babeltrace does not say how far it is, so this goes by the size of the store. */
static void
report_progress(Import *self)
{
    guint64 size = weft_block_writer_get_size(self->out);

    if (size > self->reported_size)
        weft_reader_report_progress(self->options, MIN((double)size / (double)(self->expected_size + 1), 0.99));
    self->reported_size = size;
}

static gboolean
take_message(const bt_message *message, gpointer user_data)
{
    Import *self = user_data;
    const WeftBabeltrace *bt = &self->bt;

    report_progress(self);
    if (message == NULL)
        return self->error == NULL && self->writer != NULL && weft_event_writer_flush(self->writer, &self->error);
    switch (bt->message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        return add_event(self, message);
    case BT_MESSAGE_TYPE_STREAM_BEGINNING:
        return self->store != NULL || start_store(self, bt->message_stream_beginning_borrow_stream_const(message));
    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
        note_packet(self, bt->message_packet_beginning_borrow_packet_const(message));
        return TRUE;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        return add_lost_events(self, message);
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
        return add_lost_packets(self, message);
    default:
        return TRUE;
    }
}

/* Stores are about half as large as their traces. */
static guint64
guess_store_size(const WeftSource *source)
{
    guint64 size = 0;
    struct stat status;

    for (GStrv file = source->files; *file != NULL; file++)
        size += stat(*file, &status) == 0 ? (guint64)status.st_size : 0;
    return size / 2;
}

/* What was read before a failure is kept. */
static void
import(Import *self, const WeftSource *source)
{
    g_autoptr(GError) failure = NULL;
    gboolean has_run = weft_babeltrace_run(&self->bt, source, take_message, self, &failure);

    if (self->error != NULL)
        return;
    if (!has_run && self->n_events > 0) {
        g_autofree char *warning = g_strdup_printf(_("%s; the events before that are kept"), failure->message);

        weft_store_writer_add_warning(self->store, warning, &self->error);
    } else if (!has_run) {
        self->error = g_steal_pointer(&failure);
    } else if (self->store == NULL) {
        start_store(self, NULL);
    }
}

static gboolean
read_trace(const WeftSource *source, const WeftReadOptions *options, const char *note, WeftBlockWriter *out,
           GError **error)
{
    Import self = {.options = options, .note = note, .out = out, .last_ns = -WEFT_MAX_TIME_NS};

    if (!weft_babeltrace_load(&self.bt, error))
        return FALSE;
    self.events = weft_babeltrace_events_new(&self.bt);
    self.cpus = g_hash_table_new(NULL, NULL);
    self.expected_size = guess_store_size(source);
    import(&self, source);
    g_clear_pointer(&self.writer, weft_event_writer_free);
    g_clear_pointer(&self.store, weft_store_writer_free);
    g_hash_table_unref(self.cpus);
    weft_babeltrace_events_free(self.events);
    if (self.error != NULL) {
        g_propagate_error(error, self.error);
        return FALSE;
    }
    weft_reader_report_progress(options, 1);
    return TRUE;
}

static gboolean
stop_at_once(G_GNUC_UNUSED const bt_message *message, G_GNUC_UNUSED gpointer user_data)
{
    return FALSE;
}

/* The library aborts on some damaged metadata, which must not cost the first reader's message, so it tries in a
 * process of its own. */
static gboolean
can_read(const WeftSource *source)
{
    pid_t child = fork();
    int status = -1;

    if (child == 0) {
        WeftBabeltrace bt;

        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_CPU, &(struct rlimit){TRIAL_CPU_SECONDS, TRIAL_CPU_SECONDS});
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        _exit(weft_babeltrace_load(&bt, NULL) && weft_babeltrace_run(&bt, source, stop_at_once, NULL, NULL)
                  ? EXIT_SUCCESS
                  : EXIT_FAILURE);
    }
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

const WeftReader weft_babeltrace_reader = {"babeltrace", .read = read_trace, .can_read = can_read};
