#include "packets.h"

const char weft_packet_metadata[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 8; } := u8;\n"
    "typealias integer { size = 16; } := u16;\n"
    "typealias integer { size = 32; } := u32;\n"
    "typealias integer { size = 64; } := u64;\n"
    "trace {\n"
    "    major = 1; minor = 8; byte_order = le; uuid = \"00000000-0000-0000-0000-000000000000\";\n"
    "    packet.header := struct { u32 magic; u8 uuid[16]; };\n"
    "};\n"
    "stream {\n"
    "    packet.context := struct {\n"
    "        u64 timestamp_begin, timestamp_end;\n"
    "        u32 content_size, packet_size, packet_seq_num, events_discarded, cpu_id;\n"
    "    };\n"
    "    event.header := struct { u16 id; u32 timestamp; };\n"
    "};\n"
    "event { name = e; id = 0; fields := struct { u32 n; }; };\n";

static void
put_integer(GByteArray *stream, guint64 value, guint size)
{
    g_byte_array_append(stream, (const guint8 *)&(guint64){GUINT64_TO_LE(value)}, size);
}

void
weft_append_packet(GByteArray *stream, WeftPacketSketch packet, const guint64 *times, guint n_events)
{
    guint64 content_size = WEFT_PACKET_HEADER_SIZE + (guint64)n_events * WEFT_PACKET_EVENT_SIZE;

    put_integer(stream, 0xc1fc1fc1, 4);
    put_integer(stream, 0, 8);
    put_integer(stream, (guint64)packet.uuid << 56, 8);
    put_integer(stream, packet.start, 8);
    put_integer(stream, packet.end, 8);
    put_integer(stream, 8 * content_size, 4);
    put_integer(stream, 8 * (content_size + packet.padding), 4);
    put_integer(stream, packet.sequence, 4);
    put_integer(stream, packet.n_discarded, 4);
    put_integer(stream, packet.cpu, 4);
    for (guint i = 0; i < n_events; i++) {
        put_integer(stream, 0, 2);
        put_integer(stream, times[i], 4);
        put_integer(stream, times[i], 4);
    }
    for (guint i = 0; i < packet.padding; i++)
        put_integer(stream, 0, 1);
}
