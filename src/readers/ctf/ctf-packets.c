#include "ctf-packets.h"

#include "ctf-walk.h"
#include "reader.h"

/* Between headers this far apart, reading ahead would fetch most of the trace before its first event is shown. */
#define MIN_LEAP_BYTES (128u << 10)

/* Bounds the search for the next packet in a file that is full of magic numbers. */
#define MAX_FALSE_STARTS 1000

typedef struct {
    const WeftCtfDecoder *decoder;
    const WeftInputFile *file;
    WeftCtfPacketList list;
    WeftCtfWalker walker;
    guint64 clock;
    gint64 credit;
    guint n_false_starts;
    guint n_warnings;
    GPtrArray *warnings;
} Finder;

char *
weft_ctf_warning_new(const WeftInputFile *file, guint64 offset, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *cause = g_strdup_vprintf(format, arguments);

    va_end(arguments);

    g_autofree char *place = g_strdup_printf(_("%s: byte %s: "), file->path, WEFT_DIGITS(offset));

    return g_strconcat(place, cause, NULL);
}

static void
warn(Finder *self, char *warning)
{
    if (self->n_warnings++ < WEFT_CTF_MAX_WARNINGS)
        g_ptr_array_add(self->warnings, warning);
    else
        g_free(warning);
}

static const char *
walk_packet_start(Finder *self, gsize offset, const WeftCtfPlan *plan, WeftCtfScope last)
{
    WeftCtfWalker *walker = &self->walker;

    if (self->credit < 0)
        return _("the packets' headers hold far more values than bits");
    weft_ctf_walker_start(walker, self->file->data + offset, 0, (self->file->size - offset) * 8);
    walker->clock = self->clock;

    WeftCtfOutcome outcome = weft_ctf_walk(walker, plan, WEFT_CTF_PACKET_HEADER, last);

    self->credit -= (gint64)(walker->weight + plan->n_slots / 8);
    if (weft_ctf_walker_has(walker, WEFT_CTF_ROLE_MAGIC) && walker->role_bits[WEFT_CTF_ROLE_MAGIC] == 32 &&
        walker->role_values[WEFT_CTF_ROLE_MAGIC] != WEFT_CTF_PACKET_MAGIC)
        return _("a packet should start here, but its magic number is wrong");
    if (outcome == WEFT_CTF_OVERRUN)
        return _("the file ends inside a packet's header");
    return outcome != WEFT_CTF_FINE ? _("the packet's header is damaged") : NULL;
}

/* Walks the header and the context of the packet at @offset. Returns what is wrong with them, or NULL. */
static const char *
read_headers(Finder *self, gsize offset, const WeftCtfChannelDecoder **channel)
{
    const WeftCtfSchema *schema = self->decoder->schema;
    const WeftCtfChannel *first = (const WeftCtfChannel *)schema->channels->data;
    const char *problem = walk_packet_start(self, offset, self->decoder->packet_header, WEFT_CTF_PACKET_HEADER);

    if (problem != NULL)
        return problem;

    guint64 id =
        weft_ctf_walker_get(&self->walker, WEFT_CTF_ROLE_CHANNEL_ID, schema->channels->len == 1 ? first->id : 0);
    const WeftCtfChannel *found = weft_ctf_schema_find_channel(schema, id);

    if (found == NULL)
        return _("the packet's stream id is not in the metadata");
    *channel = &self->decoder->channels[found - first];
    if (self->list.channel != NULL && self->list.channel != *channel)
        return _("the packet's stream id is not that of the packets before it");
    if ((*channel)->headers->problem != NULL)
        return (*channel)->headers->problem;
    return walk_packet_start(self, offset, (*channel)->headers, WEFT_CTF_PACKET_CONTEXT);
}

static gint64
to_time(const WeftCtfChannelDecoder *channel, guint64 cycles)
{
    gint64 time_ns = weft_ctf_time_scale_convert(&channel->scale, cycles);

    return CLAMP(time_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
}

static void
set_times(Finder *self, const WeftCtfChannelDecoder *channel, WeftCtfPacket *packet)
{
    const WeftCtfWalker *walker = &self->walker;

    self->clock = walker->clock;
    packet->start_ns = packet->end_ns = to_time(channel, self->clock);
    packet->has_start = weft_ctf_walker_has(walker, WEFT_CTF_ROLE_TIME) && packet->start_ns < WEFT_MAX_TIME_NS;
    if (!weft_ctf_walker_has(walker, WEFT_CTF_ROLE_END_TIME))
        return;

    guint64 end = weft_ctf_walker_get_end_clock(walker);

    /* A packet that was open when the machine crashed has no end yet. */
    if (end >= self->clock && to_time(channel, end) < WEFT_MAX_TIME_NS) {
        packet->end_ns = to_time(channel, end);
        packet->has_end = TRUE;
        self->clock = end;
    }
}

/* Returns what is wrong with the packet at @offset, or NULL. Its sizes are as it gives them, and may pass the end. */
static const char *
read_packet(Finder *self, gsize offset, const WeftCtfChannelDecoder **channel, WeftCtfPacket *packet, guint64 *size)
{
    const WeftCtfWalker *walker = &self->walker;
    const char *problem = read_headers(self, offset, channel);

    if (problem != NULL)
        return problem;

    guint64 packet_bits = weft_ctf_walker_get(walker, WEFT_CTF_ROLE_PACKET_BITS, walker->end_bit);
    guint64 content_bits = weft_ctf_walker_get(walker, WEFT_CTF_ROLE_CONTENT_BITS, packet_bits);

    if (!weft_ctf_walker_has(walker, WEFT_CTF_ROLE_PACKET_BITS))
        packet_bits = weft_ctf_align(content_bits, 8);
    if (packet_bits == 0 || packet_bits % 8 != 0 || content_bits > packet_bits || content_bits < walker->bit)
        return _("the packet's sizes are impossible");
    *size = packet_bits / 8;
    *packet = (WeftCtfPacket){self->file, walker->data, content_bits};
    packet->cpu = weft_ctf_to_cpu(weft_ctf_walker_get(walker, WEFT_CTF_ROLE_CPU, G_MAXUINT64));
    packet->has_size = weft_ctf_walker_has(walker, WEFT_CTF_ROLE_PACKET_BITS) ||
                       weft_ctf_walker_has(walker, WEFT_CTF_ROLE_CONTENT_BITS);
    if (weft_ctf_walker_has(walker, WEFT_CTF_ROLE_DISCARDED)) {
        packet->n_discarded = walker->role_values[WEFT_CTF_ROLE_DISCARDED];
        packet->discarded_bits = (guint8)walker->role_bits[WEFT_CTF_ROLE_DISCARDED];
    }
    if (weft_ctf_walker_has(walker, WEFT_CTF_ROLE_SEQUENCE)) {
        packet->sequence = walker->role_values[WEFT_CTF_ROLE_SEQUENCE];
        packet->sequence_bits = (guint8)walker->role_bits[WEFT_CTF_ROLE_SEQUENCE];
    }
    return NULL;
}

static gboolean
is_foreign(const Finder *self)
{
    const WeftCtfSchema *schema = self->decoder->schema;
    const WeftCtfWalker *walker = &self->walker;

    return schema->has_uuid && weft_ctf_walker_has(walker, WEFT_CTF_ROLE_UUID) &&
           memcmp(walker->data + walker->role_values[WEFT_CTF_ROLE_UUID] / 8, schema->uuid, WEFT_CTF_UUID_SIZE) != 0;
}

/* The offset of the first sound packet from @offset on, or the file's size. Only a magic number gives one away. */
static gsize
find_next_packet(Finder *self, gsize offset)
{
    const WeftCtfNode *header = self->decoder->packet_header->scopes[WEFT_CTF_PACKET_HEADER];
    const WeftInputFile *file = self->file;

    if (header == NULL || header->n_children == 0 || header->children->roles != WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_MAGIC))
        return file->size;

    guint32 magic =
        header->children->is_big_endian ? GUINT32_TO_BE(WEFT_CTF_PACKET_MAGIC) : GUINT32_TO_LE(WEFT_CTF_PACKET_MAGIC);

    for (; offset < file->size && self->n_false_starts < MAX_FALSE_STARTS; offset++, self->n_false_starts++) {
        const guint8 *found = memmem(file->data + offset, file->size - offset, &magic, sizeof magic);
        const WeftCtfChannelDecoder *channel;
        WeftCtfPacket packet;
        guint64 size;

        if (found == NULL)
            break;
        offset = (gsize)(found - file->data);
        if (read_packet(self, offset, &channel, &packet, &size) == NULL && !is_foreign(self))
            return offset;
    }
    return file->size;
}

static gsize
skip_damage(Finder *self, gsize offset, const char *problem)
{
    const WeftInputFile *file = self->file;
    GArray *packets = self->list.packets;
    gsize next = find_next_packet(self, offset + 1);

    if (weft_bytes_are_zero(file->data + offset, next - offset))
        problem = _("there are only zeros where a packet should be");
    if (next < file->size)
        warn(self, weft_ctf_warning_new(file, offset, _("%s; reading goes on at byte %s"), problem, WEFT_DIGITS(next)));
    else
        warn(self, weft_ctf_warning_new(file, offset, _("%s; the last %s bytes of the file are not read"), problem,
                                        WEFT_DIGITS(file->size - offset)));
    if (packets->len > 0)
        g_array_index(packets, WeftCtfPacket, packets->len - 1).precedes_damage = TRUE;
    return next;
}

/* @packet claims more than the file has. Returns where it really ends. */
static gsize
cut_packet(Finder *self, gsize offset, WeftCtfPacket *packet, guint64 size)
{
    gsize next = find_next_packet(self, offset + weft_ctf_align(MAX(self->walker.bit, 1), 8) / 8);

    packet->is_cut = packet->content_bits > (next - offset) * 8;
    packet->precedes_damage = !packet->is_cut && next == self->file->size;
    packet->content_bits = MIN(packet->content_bits, (next - offset) * 8);
    if (next < self->file->size)
        warn(self,
             weft_ctf_warning_new(self->file, offset, _("the packet claims %s bytes, but another starts at byte %s"),
                                  WEFT_DIGITS(size), WEFT_DIGITS(next)));
    else
        warn(self, weft_ctf_warning_new(self->file, next,
                                        _("the file is truncated, %s bytes before the end of a packet; "
                                          "the events before this are kept"),
                                        WEFT_DIGITS(size - (next - offset))));
    return next;
}

static gsize
add_packet(Finder *self, gsize offset)
{
    WeftCtfPacketList *list = &self->list;
    const WeftCtfChannelDecoder *channel = NULL;
    WeftCtfPacket packet;
    guint64 size = 0;
    const char *problem = read_packet(self, offset, &channel, &packet, &size);

    if (problem != NULL)
        return skip_damage(self, offset, problem);
    if (list->channel == NULL) {
        list->channel = channel;
        list->has_stream_id = weft_ctf_walker_has(&self->walker, WEFT_CTF_ROLE_STREAM_ID);
        list->stream_id = weft_ctf_walker_get(&self->walker, WEFT_CTF_ROLE_STREAM_ID, 0);
        list->is_foreign = TRUE;
    }
    list->is_foreign &= is_foreign(self);
    set_times(self, channel, &packet);

    gsize next = size <= self->file->size - offset ? offset + size : cut_packet(self, offset, &packet, size);

    g_array_append_val(list->packets, packet);
    return next;
}

WeftCtfPacketList
weft_ctf_packets_find(const WeftCtfDecoder *decoder, const WeftInputFile *file, GPtrArray *warnings)
{
    Finder finder = {
        decoder, file, {.packets = g_array_new(FALSE, FALSE, sizeof(WeftCtfPacket))}, .warnings = warnings};

    finder.credit = WEFT_CTF_FIRST_CREDIT + (gint64)file->size * 8 * WEFT_CTF_CREDIT_A_BIT;
    for (gsize offset = 0, next; offset < file->size; offset = next) {
        next = add_packet(&finder, offset);
        if (next - offset >= MIN_LEAP_BYTES)
            weft_input_file_prefetch(file, next);
    }
    if (finder.n_warnings > WEFT_CTF_MAX_WARNINGS)
        g_ptr_array_add(warnings, g_strdup_printf(_("%s: damaged in %u places in all"), file->path, finder.n_warnings));
    weft_ctf_walker_clear(&finder.walker);
    return finder.list;
}
