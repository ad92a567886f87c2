/* The file is read twice, since what describes tracks, threads and clocks may come after the events that need it. */
#include "perfetto-reader.h"

#include "perfetto-ftrace.h"
#include "perfetto-packets.h"
#include "perfetto-probes.h"
#include "perfetto-samples.h"
#include "perfetto-track-events.h"

#define SURVEY_SHARE 0.1
#define MAX_KINDS_LEFT_OUT 30

enum {
    PACKET_FTRACE = 1,
    PACKET_PROCESS_TREE = 2,
    PACKET_SNAPSHOT = 6,
    PACKET_SYS_STATS = 7,
    PACKET_TIME = 8,
    PACKET_PROCESS_STATS = 9,
    PACKET_SEQUENCE = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED = 12,
    PACKET_FLAGS = 13,
    PACKET_BATTERY = 38,
    PACKET_ANDROID_LOG = 39,
    PACKET_CLEARED = 41,
    PACKET_DROPPED = 42,
    PACKET_PROCESS = 43,
    PACKET_THREAD = 44,
    PACKET_SYSTEM = 45,
    PACKET_GPU_COUNTERS = 52,
    PACKET_CLOCK = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK = 60,
    PACKET_SAMPLE = 66,
    PACKET_MACHINE = 98,
};

enum {
    SEQUENCE_CLEARED = 1,
    SEQUENCE_NEEDED = 2
};

typedef struct {
    WeftProtoField data; /* whichever kind it has */
    WeftProto defaults;  /* at NULL if it has none */
    WeftProto interned;
    guint64 time;
    guint64 clock;
    guint64 sequence;
    guint64 flags;
    guint64 machine;
    gboolean has_time;
    gboolean has_clock;
    gboolean follows_loss;
} Packet;

typedef struct {
    WeftPerfettoImport import;
    const WeftInputFile *file;
    char *machine;
    guint64 machine_id; /* that of the first packet */
    GHashTable *sequences;
    guint64 sequence_id; /* of the last packet */
    const WeftPerfettoSequence *ftrace_sequence;
    WeftPerfettoFtrace *ftrace;
    WeftPerfettoTrackEvents *track_events;
    GHashTable *gpu_counters;
    GHashTable *left_out; /* the cause, by the kind of packet */
} Reading;

static WeftRating
rate(const WeftFileHead *head)
{
    return weft_perfetto_is_trace((WeftProto){head->bytes, head->bytes + head->size}, head->is_whole)
               ? WEFT_RATING_CERTAIN
               : WEFT_RATING_NO;
}

/* The configuration, which names the sources of data, is among the first packets. */
static void
describe(const WeftFileHead *head, WeftSource *source)
{
    source->is_kernel = memmem(head->bytes, head->size, "linux.ftrace", strlen("linux.ftrace")) != NULL;
}

static void
parse_packet(WeftProto bytes, Packet *packet)
{
    *packet = (Packet){0};
    for (WeftProtoField field; weft_proto_next(&bytes, &field);) {
        if (field.number == PACKET_TIME) {
            packet->time = field.value;
            packet->has_time = TRUE;
        } else if (field.number == PACKET_SEQUENCE) {
            packet->sequence = (guint32)field.value;
        } else if (field.number == PACKET_FLAGS) {
            packet->flags |= field.value;
        } else if (field.number == PACKET_INTERNED) {
            packet->interned = field.bytes;
        } else if (field.number == PACKET_CLOCK) {
            packet->clock = field.value;
            packet->has_clock = TRUE;
        } else if (field.number == PACKET_DEFAULTS) {
            packet->defaults = field.bytes;
        } else if (field.number == PACKET_CLEARED) {
            packet->flags |= field.value != 0 ? SEQUENCE_CLEARED : 0;
        } else if (field.number == PACKET_DROPPED) {
            packet->follows_loss = field.value != 0;
        } else if (field.number == PACKET_MACHINE) {
            packet->machine = field.value;
        } else if (field.type == WEFT_WIRE_BYTES) {
            packet->data = field;
        }
    }
}

static char *
dup_text(WeftProto message, guint32 number)
{
    WeftSlice text = weft_proto_as_text(weft_proto_get(message, number).bytes);

    return text.length > 0 ? g_strndup(text.start, text.length) : NULL;
}

static void
set_environment(Reading *self, const char *key, WeftProto message, guint32 number)
{
    g_autofree char *value = dup_text(message, number);

    if (value != NULL)
        weft_event_sink_set_environment(self->import.sink, key, value);
}

static void
describe_system(Reading *self, WeftProto system)
{
    enum {
        UNAME = 1,
        FINGERPRINT,
        VERSION = 4,
        N_CPUS = 8,
        UNAME_RELEASE = 3,
        UNAME_MACHINE
    };
    WeftProto uname = weft_proto_get(system, UNAME).bytes;

    set_environment(self, "kernel_release", uname, UNAME_RELEASE);
    set_environment(self, "machine", uname, UNAME_MACHINE);
    set_environment(self, "android_build", system, FINGERPRINT);
    set_environment(self, "tracer_version", system, VERSION);
    weft_event_sink_set_n_cpus(self->import.sink, (guint)weft_proto_get(system, N_CPUS).value);
    if (self->machine == NULL)
        self->machine = dup_text(uname, UNAME_MACHINE);
}

static void
survey_packet(Reading *self, WeftProtoField data)
{
    WeftPerfettoOwners *owners = self->import.owners;
    WeftSliceOwner process;

    if (data.number == PACKET_SNAPSHOT)
        weft_perfetto_clocks_add(self->import.clocks, data.bytes);
    else if (data.number == PACKET_TRACK)
        weft_perfetto_owners_add_track(owners, data.bytes);
    else if (data.number == PACKET_PROCESS)
        weft_perfetto_owners_add_process(owners, data.bytes);
    else if (data.number == PACKET_THREAD)
        weft_perfetto_owners_add_thread(owners, data.bytes, &process);
    else if (data.number == PACKET_SYSTEM)
        describe_system(self, data.bytes);
    for (WeftPerfettoTask task; data.number == PACKET_PROCESS_TREE && weft_perfetto_tree_next(&data.bytes, &task);)
        weft_perfetto_owners_add_task(owners, &task, FALSE);
}

static void
survey(Reading *self)
{
    g_auto(WeftPlaceTally) untold = {0};
    g_autoptr(WeftPerfettoPackets) packets = weft_perfetto_packets_new(self->file, &untold);
    double share_of_byte = SURVEY_SHARE / (double)self->file->size;
    gboolean follows_damage, is_first = TRUE;

    for (WeftProto bytes; weft_perfetto_packets_next(packets, &bytes, &follows_damage); is_first = FALSE) {
        Packet packet;

        parse_packet(bytes, &packet);
        self->machine_id = is_first ? packet.machine : self->machine_id;
        if (packet.machine == self->machine_id)
            survey_packet(self, packet.data);
        weft_event_sink_report_progress(self->import.sink, share_of_byte * (double)untold.offset);
    }
    weft_perfetto_clocks_settle(self->import.clocks, weft_event_sink_edit_clock(self->import.sink));
}

static void
leave_out(Reading *self, guint32 kind)
{
    /* These tell of the recording, and of nothing that happened. */
    static const guint8 bookkeeping[] = {0,
                                         33,
                                         34,
                                         35,
                                         36,
                                         PACKET_PROCESS,
                                         PACKET_SYSTEM,
                                         47,
                                         48,
                                         51,
                                         PACKET_TRACK,
                                         67,
                                         69,
                                         72,
                                         78,
                                         89,
                                         90,
                                         123,
                                         124,
                                         126,
                                         127,
                                         128,
                                         130,
                                         134};
    static const char *const names[] = {
        [5] = "chrome_events",           [37] = "profile_packet",           [40] = "power_rails",
        [53] = "gpu_render_stage_event", [54] = "streaming_profile_packet", [56] = "heap_graph",
        [61] = "module_symbols",         [76] = "frame_timeline_event",
    };

    if (kind <= G_MAXUINT8 && memchr(bookkeeping, (int)kind, sizeof bookkeeping) != NULL)
        return;

    char *cause = g_hash_table_lookup(self->left_out, GUINT_TO_POINTER(kind));

    if (cause == NULL && g_hash_table_size(self->left_out) < MAX_KINDS_LEFT_OUT) {
        cause = g_strdup_printf(_("a packet of the kind %s is left out"),
                                kind < G_N_ELEMENTS(names) && names[kind] != NULL ? names[kind] : WEFT_DIGITS(kind));
        g_hash_table_insert(self->left_out, GUINT_TO_POINTER(kind), cause);
    }
    weft_place_tally_add(&self->import.tally, cause != NULL ? cause : _("a packet of yet another kind is left out"));
}

static void
start_thread(WeftPerfettoImport *import, WeftProto descriptor)
{
    enum {
        PID = 1,
        TID,
        TIME_US = 6
    };
    WeftPerfettoSequence *sequence = import->sequence;

    sequence->has_thread = TRUE;
    sequence->pid = (gint32)weft_proto_get(descriptor, PID).value;
    sequence->tid = (gint64)weft_proto_get(descriptor, TID).value;
    sequence->time_us = weft_proto_get(descriptor, TIME_US).value;
}

static void
write_data(Reading *self, const WeftProtoField *data)
{
    static void (*const timed[])(WeftPerfettoImport * import, WeftProto message) = {
        [PACKET_SYS_STATS] = weft_perfetto_write_sys_stats,
        [PACKET_PROCESS_STATS] = weft_perfetto_write_process_stats,
        [PACKET_BATTERY] = weft_perfetto_write_battery,
        [PACKET_SAMPLE] = weft_perfetto_write_sample,
    };
    WeftPerfettoImport *import = &self->import;

    switch (data->number) {
    case PACKET_FTRACE:
        self->ftrace_sequence = import->sequence;
        weft_perfetto_ftrace_write(self->ftrace, data->bytes);
        break;
    case PACKET_TRACK_EVENT:
        weft_perfetto_track_events_write(self->track_events, data->bytes);
        break;
    case PACKET_PROCESS_TREE:
        weft_perfetto_write_process_tree(import, data->bytes);
        break;
    case PACKET_ANDROID_LOG:
        weft_perfetto_write_android_log(import, data->bytes);
        break;
    case PACKET_GPU_COUNTERS:
        weft_perfetto_write_gpu_counters(import, data->bytes, self->gpu_counters);
        break;
    case PACKET_SNAPSHOT:
        weft_perfetto_clocks_define(import->clocks, import->sequence->clocks, data->bytes);
        break;
    case PACKET_THREAD:
        start_thread(import, data->bytes);
        break;
    default:
        if (data->number >= G_N_ELEMENTS(timed) || timed[data->number] == NULL)
            leave_out(self, data->number);
        else if (import->has_time)
            timed[data->number](import, data->bytes);
        else
            weft_place_tally_add(&import->tally, _("a packet has no time, and is left out"));
    }
}

/* FALSE if the packet relies on what is lost. */
static gboolean
follow_sequence(Reading *self, const Packet *packet)
{
    WeftPerfettoSequence *sequence = self->import.sequence;

    if (sequence == NULL || packet->sequence != self->sequence_id)
        sequence = g_hash_table_lookup(self->sequences, GSIZE_TO_POINTER(packet->sequence));
    if (sequence == NULL)
        g_hash_table_insert(self->sequences, GSIZE_TO_POINTER(packet->sequence),
                            sequence = weft_perfetto_sequence_new());
    self->import.sequence = sequence;
    self->sequence_id = packet->sequence;

    /* The first packet of every sequence says so too. */
    if (packet->follows_loss && sequence->has_begun) {
        weft_place_tally_add(&self->import.tally, _("Perfetto lost packets here; record with larger buffers"));
        sequence->is_whole = FALSE;
        if (sequence == self->ftrace_sequence)
            weft_perfetto_ftrace_note_gap(self->ftrace);
    }
    sequence->has_begun = TRUE;
    if ((packet->flags & SEQUENCE_CLEARED) != 0)
        weft_perfetto_sequence_restart(sequence);
    if ((packet->flags & SEQUENCE_NEEDED) != 0 && !sequence->is_whole)
        return FALSE;
    if (packet->defaults.at != NULL)
        weft_perfetto_sequence_set_defaults(sequence, packet->defaults);
    if (packet->interned.at != NULL)
        weft_perfetto_sequence_intern(sequence, packet->interned);
    return TRUE;
}

static void
write_packet(Reading *self, const Packet *packet)
{
    WeftPerfettoImport *import = &self->import;

    if (packet->machine != self->machine_id) {
        weft_place_tally_add(&import->tally, _("a packet is from another machine, and is left out"));
        return;
    }
    if (!follow_sequence(self, packet)) {
        if (packet->data.number != PACKET_TRACK)
            weft_place_tally_add(&import->tally,
                                 _("a packet relies on others that were lost or overwritten, and is left out"));
        return;
    }

    /* A snapshot defines the clock that its own time may be on. */
    import->has_time = packet->has_time && packet->data.number != PACKET_SNAPSHOT;
    if (import->has_time)
        import->time_ns = weft_perfetto_import_convert(
            import, packet->has_clock ? packet->clock : import->sequence->default_clock, packet->time);
    write_data(self, &packet->data);
}

static void
write_packets(Reading *self)
{
    g_autoptr(WeftPerfettoPackets) packets = weft_perfetto_packets_new(self->file, &self->import.tally);
    double share_of_byte = (1 - SURVEY_SHARE) / (double)self->file->size;
    gboolean follows_damage;

    self->ftrace = weft_perfetto_ftrace_new(&self->import, self->machine);
    self->track_events = weft_perfetto_track_events_new(&self->import);
    for (WeftProto bytes; weft_perfetto_packets_next(packets, &bytes, &follows_damage);) {
        Packet packet;

        parse_packet(bytes, &packet);
        if (follows_damage)
            weft_perfetto_ftrace_note_gap(self->ftrace);
        write_packet(self, &packet);
        weft_event_sink_report_progress(self->import.sink,
                                        SURVEY_SHARE + share_of_byte * (double)self->import.tally.offset);
    }
    weft_perfetto_ftrace_finish(self->ftrace);
    weft_perfetto_ftrace_free(self->ftrace);
    weft_perfetto_track_events_free(self->track_events);
}

gboolean
weft_perfetto_import(const WeftInputFile *file, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_autoptr(WeftSliceWriter) slices = weft_slice_writer_new(sink, file->path);
    g_autoptr(WeftLooseEvent) event = weft_loose_event_new(sink, file->path);
    g_autoptr(WeftPerfettoClocks) clocks = weft_perfetto_clocks_new();
    g_autoptr(WeftPerfettoOwners) owners = weft_perfetto_owners_new();
    g_autoptr(GHashTable) sequences =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)weft_perfetto_sequence_free);
    g_autoptr(GHashTable) gpu_counters = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) left_out = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Reading reading = {{sink, slices, event, clocks, owners},
                       file,
                       .sequences = sequences,
                       .gpu_counters = gpu_counters,
                       .left_out = left_out};

    weft_event_sink_set_environment(sink, "tracer_name", "perfetto");
    survey(&reading);
    write_packets(&reading);
    weft_slice_writer_finish(slices);
    weft_place_tally_report(&reading.import.tally, file->path, sink);
    weft_place_tally_clear(&reading.import.tally);
    g_free(reading.machine);
    return weft_event_sink_finish(sink, "perfetto", error);
}

static gboolean
read_trace(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
           WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_input_file_open(source->files[0], error);

    if (file == NULL)
        return FALSE;
    weft_input_file_set_path(file, source->path);
    return weft_perfetto_import(file, options, out, error);
}

const WeftReader weft_perfetto_reader = {"perfetto", .read = read_trace, .rate = rate, .describe = describe};
