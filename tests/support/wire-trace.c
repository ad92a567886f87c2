#include "wire-trace.h"

#include <stdio.h>

#define PACKET_SIZE (256 << 10)
#define CONTEXT_SIZE 36
#define TCP_HEADER_SIZE 20
#define IPV4_HEADER_SIZE 20

#define TRANSPORT                                                                                                      \
    " enum : n8 { _unknown = 0, _tcp = 1 } _transport_header_type;"                                                    \
    " variant <_transport_header_type> { struct {} _unknown; struct { n16 _source_port; n16 _dest_port; n32 _seq;"     \
    " n32 _ack_seq; n4 _data_offset; n3 _reserved; n9 _flags; } _tcp; } _transport_header; "

static const char layout[] =
    "typealias integer { size = 64; align = 8; } := u64;\n"
    "typealias integer { size = 32; align = 8; } := u32;\n"
    "typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := time;\n"
    "stream { packet.context := struct {\n"
    "    time timestamp_begin; time timestamp_end; u64 content_size; u64 packet_size; u32 cpu_id; };\n"
    "  event.header := struct { n8 id; time timestamp; }; };\n";

static const char fields[] =
    "struct { pointer _skbaddr; u32 _len; string _name;"
    " enum : n8 { _unknown = 0, _ipv4 = 1, _ipv6 = 2 } _network_header_type; variant <_network_header_type> {"
    " struct {} _unknown;"
    " struct { n4 _version; n4 _ihl; n16 _tot_len; n16 _id; n16 _frag_off; n8 _saddr[4]; n8 _daddr[4];" TRANSPORT
    "} _ipv4; struct { n4 _version; n4 _prio; n16 _payload_len; n16 _saddr[8]; n16 _daddr[8];" TRANSPORT
    "} _ipv6; } _network_header; }";

struct WeftWireTrace {
    FILE *stream;
    gboolean is_big_endian;
    GString *events; /* of the present packet */
    gint64 first_ns, last_ns;
};

static char *
dup_metadata(const char *host, gint64 boot_ns, gboolean is_big_endian)
{
    static const guint sizes[] = {3, 4, 8, 9, 16, 32};
    GString *text = g_string_new(NULL);

    g_string_printf(text,
                    "/* CTF 1.8 */\ntrace { major = 1; minor = 8; byte_order = %s; };\n"
                    "env { domain = \"kernel\"; tracer_name = \"lttng-modules\"; hostname = \"%s\"; };\n"
                    "clock { name = monotonic; offset = %" G_GINT64_FORMAT "; };\n"
                    "typealias integer { size = %d; align = 8; base = 16; } := pointer;\n",
                    is_big_endian ? "be" : "le", host, boot_ns, is_big_endian ? 32 : 64);
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++)
        g_string_append_printf(text, "typealias integer { size = %u; align = %u; byte_order = be; } := n%u;\n",
                               sizes[i], sizes[i] % 8 == 0 ? 8 : 1, sizes[i]);
    g_string_append_printf(text,
                           "%sevent { name = \"net_if_receive_skb\"; id = 0; fields := %s; };\n"
                           "event { name = \"net_dev_queue\"; id = 1; fields := %s; };\n",
                           layout, fields, fields);
    return g_string_free(text, FALSE);
}

WeftWireTrace *
weft_wire_trace_new(const char *parent, const char *host, gint64 boot_ns, gboolean is_big_endian)
{
    WeftWireTrace *self = g_new(WeftWireTrace, 1);
    g_autofree char *folder = g_build_filename(parent, host, "kernel", NULL);
    g_autofree char *metadata_path = g_build_filename(folder, "metadata", NULL);
    g_autofree char *stream_path = g_build_filename(folder, "channel0_0", NULL);
    g_autofree char *metadata = dup_metadata(host, boot_ns, is_big_endian);

    g_assert_cmpint(g_mkdir_with_parents(folder, 0755), ==, 0);
    g_assert_true(g_file_set_contents_full(metadata_path, metadata, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    *self = (WeftWireTrace){fopen(stream_path, "we"), is_big_endian, g_string_new(NULL)};
    g_assert_nonnull(self->stream);
    return self;
}

static void
put(GString *out, guint64 number, guint size, gboolean is_big_endian)
{
    for (guint i = 0; i < size; i++)
        g_string_append_c(out, (char)(number >> 8 * (is_big_endian ? size - 1 - i : i)));
}

static void
write_packet(WeftWireTrace *self)
{
    g_autoptr(GString) packet = g_string_new(NULL);
    guint64 n_bits = 8 * (CONTEXT_SIZE + self->events->len);
    const guint64 context[] = {(guint64)self->first_ns, (guint64)self->last_ns, n_bits, n_bits};

    for (gsize i = 0; i < G_N_ELEMENTS(context); i++)
        put(packet, context[i], 8, self->is_big_endian);
    put(packet, 0, 4, self->is_big_endian);
    g_string_append_len(packet, self->events->str, (gssize)self->events->len);
    g_assert_cmpuint(fwrite(packet->str, packet->len, 1, self->stream), ==, 1);
    g_string_truncate(self->events, 0);
}

static void
put_headers(GString *out, const WeftWireSegment *segment)
{
    guint tcp_size = TCP_HEADER_SIZE + segment->payload_size;

    if (segment->is_ipv6) {
        put(out, 0x0260u << 16 | tcp_size, 4, TRUE);
        for (guint end = 0; end < 2; end++) {
            put(out, G_GUINT64_CONSTANT(0x20010db8) << 32, 8, TRUE);
            put(out, segment->nodes[end], 8, TRUE);
        }
    } else {
        put(out, 0x0145u << 16 | (IPV4_HEADER_SIZE + tcp_size), 4, TRUE);
        put(out, (guint)segment->ip_id << 16, 4, TRUE);
        for (guint end = 0; end < 2; end++)
            put(out, 10u << 24 | segment->nodes[end], 4, TRUE);
    }
    put(out, 1, 1, TRUE);
    put(out, (guint)segment->ports[0] << 16 | segment->ports[1], 4, TRUE);
    put(out, (guint64)segment->seq << 32 | segment->ack, 8, TRUE);
    put(out, (guint)TCP_HEADER_SIZE / 4 << 12 | segment->flags, 2, TRUE);
}

void
weft_wire_trace_add(WeftWireTrace *self, gint64 time_ns, gboolean is_outgoing, const WeftWireSegment *segment)
{
    if (self->events->len == 0)
        self->first_ns = time_ns;
    self->last_ns = time_ns;
    put(self->events, is_outgoing ? 1 : 0, 1, TRUE);
    put(self->events, (guint64)time_ns, 8, self->is_big_endian);
    put(self->events, 0xc0de0000, self->is_big_endian ? 4 : 8, self->is_big_endian);
    put(self->events, segment->payload_size + 54u, 4, self->is_big_endian);
    g_string_append_len(self->events, "eth0", sizeof "eth0");
    put_headers(self->events, segment);
    if (self->events->len >= PACKET_SIZE)
        write_packet(self);
}

void
weft_wire_trace_free(WeftWireTrace *self)
{
    if (self->events->len > 0)
        write_packet(self);
    g_assert_cmpint(fclose(self->stream), ==, 0);
    g_string_free(self->events, TRUE);
    g_free(self);
}
