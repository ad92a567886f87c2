#include "perfetto-packets.h"

#include "byte-buffer.h"
#include "reader.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define PACKET_TAG 0x0a
#define RELEASE_STEP (4u << 20)
#define MAX_PLAUSIBLE_FIELDS 32

/* Perfetto compresses half a megabyte at a time. */
#define MAX_INFLATED_SIZE (256u << 20)
#define INFLATING_STEP (256u << 10)

enum {
    TRACE_PACKET = 1,
    PACKET_FTRACE = 1,
    PACKET_SEQUENCE = 10,
    PACKET_DEFLATED = 50,
    PACKET_ZSTD = 133,
};

struct WeftPerfettoPackets {
    const WeftInputFile *file;
    WeftPlaceTally *tally;
    WeftProto rest;
    const guint8 *released;
    WeftByteBuffer inflated;
    WeftProto inflated_rest;
    ZSTD_DCtx *zstd;
};

/* Takes a packet of a few whole fields. Sets @is_telling if one of them is unlikely to be there by chance. */
static gboolean
take_plausible(WeftProto *rest, gboolean *is_telling)
{
    WeftProtoField packet, field;

    if (rest->at == rest->end || *rest->at != PACKET_TAG || !weft_proto_next(rest, &packet))
        return FALSE;
    for (guint i = 0; i < MAX_PLAUSIBLE_FIELDS && weft_proto_next(&packet.bytes, &field); i++) {
        *is_telling |=
            field.type == WEFT_WIRE_BYTES
                ? field.number == PACKET_FTRACE || field.number == PACKET_DEFLATED || field.number == PACKET_ZSTD
                : field.number == PACKET_SEQUENCE;
    }
    return packet.bytes.at == packet.bytes.end;
}

/* Whether @rest starts with a packet that goes on beyond it, and in that with ftrace's events or compressed packets. */
static gboolean
starts_large_packet(WeftProto rest)
{
    guint64 tag = 0, size = 0;

    if (!weft_proto_take_varint(&rest, &tag) || tag != PACKET_TAG || !weft_proto_take_varint(&rest, &size) ||
        size <= weft_proto_get_size(rest))
        return FALSE;
    for (WeftProtoField field; weft_proto_next(&rest, &field);)
        continue;
    return weft_proto_take_varint(&rest, &tag) && tag % 8 == WEFT_WIRE_BYTES;
}

gboolean
weft_perfetto_is_trace(WeftProto head, gboolean is_whole)
{
    WeftProto rest = head;
    gboolean is_telling = FALSE;
    guint n_packets = 0;

    for (WeftProto next = rest; take_plausible(&next, &is_telling); rest = next)
        n_packets++;
    if (n_packets == 0)
        return !is_whole && starts_large_packet(head);

    /* Text can start with a line feed, which is also the tag of a packet. */
    gboolean is_text = g_utf8_validate((const char *)head.at, rest.at - head.at, NULL) && n_packets < 3;

    return rest.at == rest.end ? is_telling || !is_text : !is_text && (is_telling || n_packets >= 3);
}

WeftPerfettoPackets *
weft_perfetto_packets_new(const WeftInputFile *file, WeftPlaceTally *tally)
{
    WeftPerfettoPackets self = {file, tally, {file->data, file->data + file->size}, file->data};

    return g_memdup2(&self, sizeof self);
}

void
weft_perfetto_packets_free(WeftPerfettoPackets *self)
{
    weft_input_file_release(self->file, self->released, self->rest.at);
    weft_byte_buffer_clear(&self->inflated);
    ZSTD_freeDCtx(self->zstd);
    g_free(self);
}

static gboolean
inflate_zlib(WeftByteBuffer *out, WeftProto bytes)
{
    z_stream stream = {.next_in = bytes.at, .avail_in = (uInt)weft_proto_get_size(bytes)};
    int status = inflateInit2(&stream, MAX_WBITS + 32);

    while (status == Z_OK && out->size < MAX_INFLATED_SIZE) {
        stream.next_out = weft_byte_buffer_reserve(out, INFLATING_STEP);
        stream.avail_out = INFLATING_STEP;
        status = inflate(&stream, Z_NO_FLUSH);
        out->size += INFLATING_STEP - stream.avail_out;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

static gboolean
inflate_zstd(WeftPerfettoPackets *self, WeftProto bytes)
{
    ZSTD_inBuffer in = {bytes.at, weft_proto_get_size(bytes)};

    self->zstd = self->zstd != NULL ? self->zstd : ZSTD_createDCtx();
    ZSTD_DCtx_reset(self->zstd, ZSTD_reset_session_only);
    while (self->inflated.size < MAX_INFLATED_SIZE) {
        ZSTD_outBuffer out = {weft_byte_buffer_reserve(&self->inflated, INFLATING_STEP), INFLATING_STEP};
        size_t status = ZSTD_decompressStream(self->zstd, &out, &in);

        self->inflated.size += out.pos;
        if (ZSTD_isError(status) || (in.pos == in.size && (status == 0 || out.pos < out.size)))
            return status == 0;
    }
    return FALSE;
}

static gboolean
inflate_packets(WeftPerfettoPackets *self, const WeftProtoField *field)
{
    self->inflated.size = 0;

    gboolean is_whole =
        field->number == PACKET_ZSTD ? inflate_zstd(self, field->bytes) : inflate_zlib(&self->inflated, field->bytes);

    /* Only the checksum at the end tells that the bytes before it are right. */
    if (is_whole)
        self->inflated_rest = (WeftProto){self->inflated.bytes, self->inflated.bytes + self->inflated.size};
    else if (self->inflated.size >= MAX_INFLATED_SIZE)
        weft_place_tally_add(self->tally, _("compressed packets inflate to more than 256 MiB, and are left out"));
    else
        weft_place_tally_add(self->tally, _("compressed packets are damaged, and are left out"));
    return is_whole;
}

/* Takes a packet whose fields are whole, and sets @compressed to the one that has more packets, if any. */
static gboolean
take_packet(WeftProto *rest, WeftProto *packet, WeftProtoField *compressed)
{
    WeftProto after = *rest;
    WeftProtoField field;

    if (!weft_proto_next(&after, &field) || field.number != TRACE_PACKET || field.type != WEFT_WIRE_BYTES)
        return FALSE;

    WeftProto fields = *packet = field.bytes;

    while (weft_proto_next(&fields, &field)) {
        if (field.number == PACKET_DEFLATED || field.number == PACKET_ZSTD)
            *compressed = field;
    }
    if (fields.at == fields.end)
        *rest = after;
    return fields.at == fields.end;
}

static gboolean
starts_packets(WeftProto rest)
{
    gboolean is_telling = FALSE;

    for (guint i = 0; i < 3 && rest.at != rest.end; i++) {
        if (!take_plausible(&rest, &is_telling))
            return FALSE;
    }
    return is_telling;
}

static void
pass_damage(WeftPerfettoPackets *self)
{
    do
        self->rest.at++;
    while (self->rest.at != self->rest.end && !starts_packets(self->rest));
    weft_place_tally_add(self->tally, self->rest.at == self->rest.end ? _("the file ends within a packet")
                                                                      : _("a packet is damaged, and is left out"));
}

gboolean
weft_perfetto_packets_next(WeftPerfettoPackets *self, WeftProto *packet, gboolean *follows_damage)
{
    for (*follows_damage = FALSE;;) {
        WeftProtoField compressed = {0};

        if (self->inflated_rest.at != self->inflated_rest.end) {
            if (take_packet(&self->inflated_rest, packet, &compressed))
                return TRUE;
            weft_place_tally_add(self->tally, _("a packet is damaged, and is left out"));
            self->inflated_rest = (WeftProto){0};
            *follows_damage = TRUE;
            continue;
        }
        if (self->rest.at == self->rest.end)
            return FALSE;
        if (self->rest.at - self->released > RELEASE_STEP) {
            weft_input_file_release(self->file, self->released, self->rest.at);
            self->released = self->rest.at;
        }
        self->tally->offset = (gsize)(self->rest.at - self->file->data);
        if (!take_packet(&self->rest, packet, &compressed)) {
            pass_damage(self);
            *follows_damage = TRUE;
        } else if (compressed.number == 0) {
            return TRUE;
        } else if (!inflate_packets(self, &compressed)) {
            *follows_damage = TRUE;
        }
    }
}
