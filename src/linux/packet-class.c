#include "packet-class.h"

#include <arpa/inet.h>

#define IPV4_PREFIX_SIZE 12
#define IPV6_HEADER_SIZE 40
#define FRAGMENT_OFFSET_MASK 0x1fff

static const guint8 ipv4_prefix[IPV4_PREFIX_SIZE] = {[10] = 0xff, [11] = 0xff};

/* net_if_rx is left out: net_if_receive_skb follows it for the same packet. */
static const char *const outgoing_names[] = {"net_dev_queue", "inet_sock_local_out", NULL};
static const char *const incoming_names[] = {"net_if_receive_skb", "netif_receive_skb", "inet_sock_local_in", NULL};

/* One child of a variant. */
typedef struct {
    const WeftField *field; /* NULL if there is none */
    guint64 tag;
    WeftColumn tags;
    WeftColumn rows;
} Option;

typedef struct {
    Option option;
    WeftColumn ports[2];
    WeftColumn seq, ack, flags, n_header_words;
} Transport;

typedef struct {
    WeftColumn ends;
    WeftColumn parts;
} AddressArray;

typedef struct {
    Option option;
    WeftColumn length, n_header_words, id, fragment;
    AddressArray addresses[2];
    Transport tcp, udp;
} Network;

struct WeftPacketColumns {
    const WeftChunk *chunk;
    const WeftGroup *group;
    gboolean is_outgoing;
    gboolean is_add_on; /* @bare's fields are the payload's own */
    WeftColumn interface, buffer, length;
    Network ipv4, ipv6;
    Transport bare;
};

static const char *
get_short_name(const WeftEventClass *class)
{
    const char *subsystem_end = strchr(class->name, ':');

    return subsystem_end != NULL ? subsystem_end + 1 : class->name;
}

/* @parent may be NULL. Some readers keep the underscore that TSDL puts before an option. */
static const WeftField *
find_child(const WeftField *parent, const char *name, WeftFieldKind kind)
{
    for (guint i = 0; parent != NULL && i < parent->n_children; i++) {
        const WeftField *child = &parent->children[i];

        if (g_str_equal(child->name + (*child->name == '_'), name) &&
            (child->kind == kind || (child->kind == WEFT_FIELD_SIGNED && kind == WEFT_FIELD_UNSIGNED)))
            return child;
    }
    return NULL;
}

gboolean
weft_packet_class_is_packet(const WeftEventClass *class)
{
    return g_strv_contains(outgoing_names, get_short_name(class)) ||
           g_strv_contains(incoming_names, get_short_name(class));
}

gboolean
weft_packet_class_has_tcp(const WeftEventClass *class)
{
    const WeftField *payload = &class->scopes[WEFT_SCOPE_PAYLOAD];

    return weft_packet_class_is_packet(class) && (find_child(payload, "network_header", WEFT_FIELD_VARIANT) != NULL ||
                                                  find_child(payload, "transport_fields", WEFT_FIELD_VARIANT) != NULL ||
                                                  find_child(payload, "ack_seq", WEFT_FIELD_UNSIGNED) != NULL);
}

static WeftColumn
bind_field(const WeftPacketColumns *self, const WeftField *field)
{
    return field != NULL ? weft_chunk_get_column(self->chunk, self->group, field->column) : weft_column_constant(0);
}

static WeftColumn
bind_integer(const WeftPacketColumns *self, const WeftField *parent, const char *name)
{
    return bind_field(self, find_child(parent, name, WEFT_FIELD_UNSIGNED));
}

static Option
bind_option(const WeftPacketColumns *self, const WeftField *parent, const char *variant_name, const char *name)
{
    const WeftField *variant = find_child(parent, variant_name, WEFT_FIELD_VARIANT);
    const WeftField *field = find_child(variant, name, WEFT_FIELD_STRUCT);

    if (field == NULL)
        return (Option){0};
    return (Option){field, (guint64)(field - variant->children), bind_field(self, variant),
                    weft_chunk_get_column(self->chunk, self->group, variant->column + 1)};
}

static Transport
bind_transport(const WeftPacketColumns *self, Option option, const WeftField *header)
{
    return (Transport){option,
                       {bind_integer(self, header, "source_port"), bind_integer(self, header, "dest_port")},
                       bind_integer(self, header, "seq"),
                       bind_integer(self, header, "ack_seq"),
                       bind_integer(self, header, "flags"),
                       bind_integer(self, header, "data_offset")};
}

static AddressArray
bind_address(const WeftPacketColumns *self, const WeftField *header, const char *name)
{
    const WeftField *array = find_child(header, name, WEFT_FIELD_ARRAY);

    if (array != NULL && array->children->kind != WEFT_FIELD_UNSIGNED)
        array = NULL;
    return (AddressArray){bind_field(self, array), bind_field(self, array != NULL ? array->children : NULL)};
}

static Network
bind_network(const WeftPacketColumns *self, const WeftField *payload, const char *name, const char *length_name)
{
    Option option = bind_option(self, payload, "network_header", name);
    Option tcp = bind_option(self, option.field, "transport_header", "tcp");
    Option udp = bind_option(self, option.field, "transport_header", "udp");

    return (Network){option,
                     bind_integer(self, option.field, length_name),
                     bind_integer(self, option.field, "ihl"),
                     bind_integer(self, option.field, "id"),
                     bind_integer(self, option.field, "frag_off"),
                     {bind_address(self, option.field, "saddr"), bind_address(self, option.field, "daddr")},
                     bind_transport(self, tcp, tcp.field),
                     bind_transport(self, udp, udp.field)};
}

WeftPacketColumns *
weft_packet_columns_new(const WeftEventClass *class, const WeftChunk *chunk, const WeftGroup *group)
{
    WeftPacketColumns *self = g_new(WeftPacketColumns, 1);
    const WeftField *payload = &class->scopes[WEFT_SCOPE_PAYLOAD];

    *self = (WeftPacketColumns){chunk, group, g_strv_contains(outgoing_names, get_short_name(class)),
                                find_child(payload, "ack_seq", WEFT_FIELD_UNSIGNED) != NULL};
    self->interface = bind_field(self, find_child(payload, "name", WEFT_FIELD_STRING));
    self->buffer = bind_integer(self, payload, "skbaddr");
    self->length = bind_integer(self, payload, "len");
    self->ipv4 = bind_network(self, payload, "ipv4", "tot_len");
    self->ipv6 = bind_network(self, payload, "ipv6", "payload_len");

    Option patched = bind_option(self, payload, "transport_fields", "thtype_tcp");

    self->bare = bind_transport(self, patched, self->is_add_on ? payload : patched.field);
    return self;
}

gboolean
weft_packet_columns_are_outgoing(const WeftPacketColumns *self)
{
    return self->is_outgoing;
}

/* If the variant's @row has this option, makes @row the option's own. */
static gboolean
enter(const Option *self, gsize *row)
{
    if (self->field == NULL || weft_column_get(&self->tags, *row) != self->tag)
        return FALSE;
    *row = weft_column_get(&self->rows, *row);
    return TRUE;
}

/* IPv4's is four bytes, and IPv6's eight words. */
static void
read_address(const AddressArray *self, gsize row, WeftAddress *address)
{
    gsize first = row > 0 ? weft_column_get(&self->ends, row - 1) : 0;
    gsize count = weft_column_get(&self->ends, row) - first;

    if (count == 4) {
        memcpy(address->bytes, ipv4_prefix, IPV4_PREFIX_SIZE);
        for (gsize i = 0; i < count; i++)
            address->bytes[IPV4_PREFIX_SIZE + i] = (guint8)weft_column_get(&self->parts, first + i);
    }
    for (gsize i = 0; count == 8 && i < count; i++)
        memcpy(address->bytes + 2 * i, &(guint16){htons((guint16)weft_column_get(&self->parts, first + i))}, 2);
}

static void
read_transport(const Transport *self, gsize row, WeftProtocol protocol, WeftPacketEvent *packet)
{
    packet->protocol = protocol;
    packet->ports[0] = (guint16)weft_column_get(&self->ports[0], row);
    packet->ports[1] = (guint16)weft_column_get(&self->ports[1], row);
    packet->seq = (guint32)weft_column_get(&self->seq, row);
    packet->ack = (guint32)weft_column_get(&self->ack, row);
    packet->flags = (guint16)weft_column_get(&self->flags, row);
}

/* @uncounted_size is the part of the header that its field of length leaves out. */
static void
read_network(const Network *self, gsize row, guint32 uncounted_size, WeftPacketEvent *packet)
{
    guint32 length = (guint32)weft_column_get(&self->length, row);
    guint32 headers_size = uncounted_size + 4 * (guint32)weft_column_get(&self->n_header_words, row);

    /* An offloaded segment of more than 64 KiB says 0. */
    if (length > 0)
        packet->size = length + uncounted_size;
    packet->ip_id = (guint16)weft_column_get(&self->id, row);
    read_address(&self->addresses[0], row, &packet->addresses[0]);
    read_address(&self->addresses[1], row, &packet->addresses[1]);

    /* In a later fragment the tracer takes data for a header. */
    if ((weft_column_get(&self->fragment, row) & FRAGMENT_OFFSET_MASK) != 0)
        return;
    if (enter(&self->tcp.option, &row)) {
        read_transport(&self->tcp, row, WEFT_PROTOCOL_TCP, packet);
        headers_size += 4 * (guint32)weft_column_get(&self->tcp.n_header_words, row);
        packet->payload_size = packet->size - MIN(headers_size, packet->size);
    } else if (enter(&self->udp.option, &row)) {
        read_transport(&self->udp, row, WEFT_PROTOCOL_UDP, packet);
    }
}

void
weft_packet_columns_read(const WeftPacketColumns *self, gsize row, WeftPacketEvent *packet)
{
    *packet = (WeftPacketEvent){
        .interface = weft_strings_get(&self->chunk->strings, weft_column_get(&self->interface, row)),
        .buffer = weft_column_get(&self->buffer, row),
        .size = (guint32)weft_column_get(&self->length, row),
    };
    if (enter(&self->ipv4.option, &row))
        read_network(&self->ipv4, row, 0, packet);
    else if (enter(&self->ipv6.option, &row))
        read_network(&self->ipv6, row, IPV6_HEADER_SIZE, packet);
    else if (self->is_add_on || enter(&self->bare.option, &row))
        read_transport(&self->bare, row, WEFT_PROTOCOL_BARE_TCP, packet);
}

char *
weft_address_format(const WeftAddress *self, guint16 port)
{
    gboolean is_ipv4 = memcmp(self->bytes, ipv4_prefix, IPV4_PREFIX_SIZE) == 0;
    char text[INET6_ADDRSTRLEN];

    inet_ntop(is_ipv4 ? AF_INET : AF_INET6, self->bytes + (is_ipv4 ? IPV4_PREFIX_SIZE : 0), text, sizeof text);
    return port == 0 ? g_strdup(text) : g_strdup_printf(is_ipv4 ? "%s:%u" : "[%s]:%u", text, port);
}
