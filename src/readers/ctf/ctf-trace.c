#include "ctf-trace.h"

#include "reader.h"

#define SNIFFED_BYTES 4096

static void
stream_free(gpointer data)
{
    WeftCtfStream *stream = data;

    g_free(stream->key);
    g_array_unref(stream->packets);
    g_free(stream);
}

void
weft_ctf_trace_free(WeftCtfTrace *self)
{
    g_ptr_array_unref(self->streams);
    g_ptr_array_unref(self->files);
    g_ptr_array_unref(self->warnings);
    g_array_unref(self->absences);
    weft_ctf_decoder_free(self->decoder);
    g_free(self);
}

WeftRange
weft_ctf_stream_get_range(const WeftCtfStream *self)
{
    return (WeftRange){weft_ctf_stream_get_packet(self, 0)->start_ns,
                       weft_ctf_stream_get_packet(self, self->packets->len - 1)->end_ns};
}

gboolean
weft_ctf_ranges_overlap(WeftRange a, WeftRange b)
{
    return a.start_ns < b.end_ns ? b.start_ns < a.end_ns : a.start_ns == b.start_ns && a.end_ns == b.end_ns;
}

/* Someone's notes beside the streams. */
static gboolean
is_text(const WeftInputFile *file)
{
    gsize size = MIN(file->size, SNIFFED_BYTES);

    for (gsize i = 0; i < size; i++) {
        if (file->data[i] < ' ' && !g_ascii_isspace(file->data[i]))
            return FALSE;
    }
    return size > 8 && memchr(file->data, '\n', size) != NULL;
}

static WeftCtfStream *
read_stream(WeftCtfTrace *self, const WeftInputFile *file, gboolean *is_foreign)
{
    if (is_text(file))
        return NULL;

    g_autofree char *name = g_path_get_basename(file->path);
    guint n_warnings = self->warnings->len;
    WeftCtfPacketList list = weft_ctf_packets_find(self->decoder, file, self->warnings);

    if (list.channel == NULL) {
        /* With an extension and no trace of a packet, it never was a stream. */
        if (strchr(name, '.') != NULL && self->files->len > 1 && file->data[0] != 0 && file->data[0] != 0xc1)
            g_ptr_array_set_size(self->warnings, (int)n_warnings);
        g_array_unref(list.packets);
        return NULL;
    }

    WeftCtfStream *stream = g_new(WeftCtfStream, 1);
    int cpu = g_array_index(list.packets, WeftCtfPacket, 0).cpu;

    *stream = (WeftCtfStream){list.channel, .packets = list.packets};
    stream->key = list.has_stream_id   ? g_strconcat("id ", WEFT_DIGITS(list.stream_id), NULL)
                  : cpu != WEFT_NO_CPU ? g_strdup_printf("cpu %d", cpu)
                                       : g_strconcat("file ", name, NULL);
    *is_foreign = list.is_foreign;
    return stream;
}

static const WeftInputFile *
get_first_file(const WeftCtfStream *stream)
{
    return weft_ctf_stream_get_packet(stream, 0)->file;
}

/* A stream for each file. */
static GPtrArray *
read_streams(WeftCtfTrace *self)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(stream_free);
    g_autoptr(GPtrArray) foreign = g_ptr_array_new_with_free_func(stream_free);

    for (guint i = 0; i < self->files->len; i++) {
        gboolean is_foreign = FALSE;
        WeftCtfStream *stream = read_stream(self, self->files->pdata[i], &is_foreign);

        if (stream != NULL)
            g_ptr_array_add(is_foreign ? foreign : own, stream);
    }
    for (guint i = 0; i < foreign->len; i++) {
        const char *path = get_first_file(foreign->pdata[i])->path;

        g_ptr_array_add(self->warnings,
                        own->len > 0
                            ? g_strdup_printf(_("%s: not read, because its UUID is another trace's"), path)
                            : g_strdup_printf(_("%s: its UUID is not the metadata's, so it may be misread"), path));
    }
    return own->len > 0 ? g_steal_pointer(&own) : g_steal_pointer(&foreign);
}

static int
compare_keys(const WeftCtfStream *a, const WeftCtfStream *b)
{
    return a->channel != b->channel ? WEFT_COMPARE(a->channel, b->channel) : strverscmp(a->key, b->key);
}

static int
compare_streams(gconstpointer a, gconstpointer b)
{
    const WeftCtfStream *left = *(WeftCtfStream *const *)a;
    const WeftCtfStream *right = *(WeftCtfStream *const *)b;
    const WeftCtfPacket *left_first = weft_ctf_stream_get_packet(left, 0);
    const WeftCtfPacket *right_first = weft_ctf_stream_get_packet(right, 0);
    int order = compare_keys(left, right);

    order = order != 0 ? order : WEFT_COMPARE(left_first->start_ns, right_first->start_ns);
    order = order != 0 ? order : WEFT_COMPARE(left_first->sequence, right_first->sequence);
    return order != 0 ? order : WEFT_COMPARE(right_first->file->size, left_first->file->size);
}

/* Joins the files that a stream was split into, which reused names leave in any order. */
static void
join_streams(WeftCtfTrace *self, GPtrArray *parts)
{
    WeftCtfStream *last = NULL;

    g_ptr_array_sort(parts, compare_streams);
    for (guint i = 0; i < parts->len; i++) {
        WeftCtfStream *part = parts->pdata[i];
        const WeftCtfPacket *next = weft_ctf_stream_get_packet(part, 0);
        const WeftCtfPacket *before = last != NULL ? weft_ctf_stream_get_packet(last, last->packets->len - 1) : NULL;
        gboolean is_same = last != NULL && compare_keys(last, part) == 0;
        gboolean is_in_order = is_same && next->has_start && next->start_ns >= before->end_ns;
        gboolean is_numbered_next = is_same && next->sequence_bits > 0 && next->sequence == before->sequence + 1;

        if (is_same && next->has_start && next->file->size <= before->file->size &&
            memcmp(next->file->data, before->file->data, next->file->size) == 0) {
            g_ptr_array_add(self->warnings, g_strdup_printf(_("%s: not read, because it is a copy of %s"),
                                                            next->file->path, before->file->path));
        } else if (is_in_order || is_numbered_next) {
            g_array_append_vals(last->packets, part->packets->data, part->packets->len);
        } else {
            last = g_new(WeftCtfStream, 1);
            *last = (WeftCtfStream){part->channel, g_strdup(part->key), g_array_ref(part->packets)};
            g_ptr_array_add(self->streams, last);
        }
    }
}

static void
describe_clock(WeftCtfTrace *self, const char *metadata_path)
{
    const WeftCtfSchema *schema = self->decoder->schema;
    const WeftCtfChannelDecoder *timed = NULL;
    gboolean has_untimed = FALSE;
    gboolean is_offset_dropped = FALSE;

    for (guint i = 0; i < (self->streams->len > 0 ? self->streams->len : schema->channels->len); i++) {
        const WeftCtfChannelDecoder *channel =
            self->streams->len > 0 ? ((WeftCtfStream *)self->streams->pdata[i])->channel : &self->decoder->channels[i];

        timed = timed == NULL && channel->channel->clock != NULL ? channel : timed;
        has_untimed |= channel->channel->clock == NULL && self->streams->len > 0;
        is_offset_dropped |= channel->scale.is_offset_dropped;
    }
    if (timed == NULL)
        return;
    self->info.has_clock = TRUE;
    self->info.clock_id = weft_ctf_schema_get_boot_id(schema);
    self->info.clock_frequency_hz = timed->scale.frequency_hz;
    self->info.clock_offset_ns = timed->scale.offset_ns;
    if (is_offset_dropped)
        g_ptr_array_add(
            self->warnings,
            g_strdup_printf(_("%s: the clock's offset is more than 146 years, and is left out"), metadata_path));
    if (has_untimed)
        g_ptr_array_add(self->warnings, g_strdup_printf(_("%s: some streams have no clock; their events are put at the "
                                                          "start of the trace"),
                                                        metadata_path));
}

static void
describe_packets(WeftCtfTrace *self)
{
    WeftRange range = {G_MAXINT64, G_MININT64};

    for (guint i = 0; i < self->streams->len; i++) {
        const WeftCtfStream *stream = self->streams->pdata[i];

        for (guint k = 0; k < stream->packets->len; k++) {
            const WeftCtfPacket *packet = weft_ctf_stream_get_packet(stream, k);

            self->n_bytes += packet->content_bits / 8;
            self->info.n_cpus = MAX(self->info.n_cpus, (guint)(packet->cpu + 1));
            if (packet->has_start)
                range.start_ns = MIN(range.start_ns, packet->start_ns);
            if (packet->has_start && packet->has_end)
                range.end_ns = MAX(range.end_ns, packet->end_ns + 1);
        }
    }
    if (!weft_range_is_empty(range))
        self->info.expected = range;
}

WeftCtfTrace *
weft_ctf_trace_new(const WeftCtfSchema *schema, const char *metadata_path, GPtrArray *files, GError **error)
{
    g_autoptr(WeftCtfTrace) self = g_new0(WeftCtfTrace, 1);

    self->decoder = weft_ctf_decoder_new(schema);
    self->files = files;
    self->streams = g_ptr_array_new_with_free_func(stream_free);
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->absences = g_array_new(FALSE, FALSE, sizeof(WeftLoss));
    self->info = (WeftTraceInfo){schema->format, weft_ctf_schema_get_host_name(schema), ""};
    g_ptr_array_set_free_func(files, (GDestroyNotify)weft_input_file_free);
    if (self->decoder->packet_header->problem != NULL) {
        weft_reader_fail(error, "%s: %s", metadata_path, self->decoder->packet_header->problem);
        return NULL;
    }

    g_autoptr(GPtrArray) parts = read_streams(self);

    join_streams(self, parts);
    describe_clock(self, metadata_path);
    describe_packets(self);
    return g_steal_pointer(&self);
}

WeftCtfTrace *
weft_ctf_trace_open(const WeftCtfSchema *schema, const char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *files = g_ptr_array_new();

    for (guint i = 0; paths[i] != NULL; i++) {
        if (g_str_has_suffix(paths[i], "/metadata"))
            continue;

        g_autoptr(GError) failure = NULL;
        WeftInputFile *file = weft_input_file_open(paths[i], &failure);

        if (file != NULL)
            g_ptr_array_add(files, file);
        else
            g_ptr_array_add(failures, g_strdup(failure->message));
    }

    WeftCtfTrace *self = weft_ctf_trace_new(schema, paths[0], files, error);

    if (self != NULL)
        g_ptr_array_extend_and_steal(self->warnings, g_steal_pointer(&failures));
    return self;
}
