#include "packet-pass.h"

#include "class-search.h"

#define RECORDS_PER_STEP 65536
#define MAX_LOOPING 65536

/* The events of one class in the chunk that is being read. */
typedef struct {
    WeftPacketColumns *columns; /* NULL unless they are packets */
    gsize next_row;
} Group;

typedef struct {
    guint16 host;
    WeftRange range;
    gboolean has_tcp;
    GArray *doubled; /* of WeftRange: when another trace of its host has its packets */
    GArray *groups;
    gboolean has_packets;
} Trace;

typedef struct {
    guint64 buffer;
    WeftSighting sent;
} Looping;

static void
group_clear(gpointer data)
{
    g_free(((Group *)data)->columns);
}

static void
trace_free(gpointer data)
{
    g_array_unref(((Trace *)data)->doubled);
    g_array_unref(((Trace *)data)->groups);
    g_free(data);
}

static guint
hash_address(gconstpointer address)
{
    guint64 words[2];

    memcpy(words, address, sizeof words);
    return (guint)((GUINT64_SWAP_LE_BE(words[1]) + words[0]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);
}

static gboolean
are_addresses_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(WeftAddress)) == 0;
}

/* 0 once the numbers have run out. */
static guint16
number_address(WeftPacketPass *self, const WeftAddress *address)
{
    gpointer number = NULL;

    if (!g_hash_table_lookup_extended(self->address_numbers, address, NULL, &number) &&
        self->addresses->len <= G_MAXUINT16) {
        number = GUINT_TO_POINTER(self->addresses->len);
        g_array_append_vals(self->addresses, address, 1);
        g_hash_table_insert(self->address_numbers, g_memdup2(address, sizeof *address), number);
    }
    return (guint16)GPOINTER_TO_UINT(number);
}

static void
take_match(WeftMatchSink *sink, const WeftMatch *match)
{
    WeftPacketPass *self = G_STRUCT_MEMBER_P(sink, -G_STRUCT_OFFSET(WeftPacketPass, sink));

    self->class->sort_match(self, match);
}

WeftPacketPass *
weft_packet_pass_new(const WeftPacketPassClass *class, gsize size, const WeftPassSetup *setup)
{
    WeftPacketPass *self = g_malloc0(size);

    *self = (WeftPacketPass){
        .base = {setup->analysis},
        .class = class,
        .out = setup->out,
        .sort = weft_external_sort_new(setup->scratch_folder, WEFT_EXTERNAL_SORT_MEMORY),
        .host_ids = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .addresses = g_array_new(FALSE, FALSE, sizeof(WeftAddress)),
        .sink = {take_match},
        .matcher = weft_tcp_matcher_new(setup->scratch_folder, &self->sink),
        .traces = g_ptr_array_new_with_free_func(trace_free),
        .address_numbers = g_hash_table_new_full(hash_address, are_addresses_equal, g_free, NULL),
        .looping = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    number_address(self, &(WeftAddress){0});
    return self;
}

void
weft_packet_pass_free(WeftPass *pass)
{
    WeftPacketPass *self = (WeftPacketPass *)pass;

    weft_external_sort_free(self->sort);
    g_array_unref(self->host_ids);
    g_array_unref(self->addresses);
    g_clear_pointer(&self->matcher, weft_tcp_matcher_free);
    g_ptr_array_unref(self->traces);
    g_hash_table_unref(self->address_numbers);
    g_hash_table_unref(self->looping);
    g_free(self);
}

guint16
weft_packet_pass_number_host(WeftPacketPass *self, const char *host_id)
{
    guint32 id = weft_string_pool_add(weft_results_writer_get_strings(self->out), host_id, strlen(host_id));
    guint16 host = 0;

    while (host < self->host_ids->len && g_array_index(self->host_ids, guint32, host) != id)
        host++;
    if (host == self->host_ids->len)
        g_array_append_val(self->host_ids, id);
    return host;
}

void
weft_packet_pass_begin_trace(WeftPass *pass, const WeftFedTrace *fed)
{
    WeftPacketPass *self = (WeftPacketPass *)pass;
    WeftRange range = weft_store_get_range(fed->store);
    Trace *trace = g_new0(Trace, 1);

    trace->host = weft_packet_pass_number_host(self, fed->host_id);
    trace->range = weft_range_shift(range, fed->shift_ns);
    trace->has_tcp = weft_store_has_class(fed->store, WEFT_ANY_CHANNEL, weft_packet_class_has_tcp);
    trace->doubled = g_array_new(FALSE, FALSE, sizeof(WeftRange));

    /* Of two that overlap, the one with headers counts, and else the first. */
    for (guint i = 0; i < self->traces->len; i++) {
        const Trace *other = self->traces->pdata[i];
        WeftRange shared = weft_range_intersect(other->range, trace->range);

        if (other->host == trace->host && !weft_range_is_empty(shared))
            g_array_append_val(trace->has_tcp && !other->has_tcp ? other->doubled : trace->doubled, shared);
    }
    trace->groups = g_array_new(FALSE, TRUE, sizeof(Group));
    g_array_set_clear_func(trace->groups, group_clear);
    g_ptr_array_add(self->traces, trace);
}

static void
enter_chunk(Trace *trace, const WeftStore *store, const WeftChunk *chunk)
{
    g_array_set_size(g_array_set_size(trace->groups, 0), chunk->n_groups);
    trace->has_packets = FALSE;
    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftEventClass *class = weft_store_get_class(store, chunk->group_list[i].class_index);

        if (weft_packet_class_is_packet(class)) {
            g_array_index(trace->groups, Group, i).columns =
                weft_packet_columns_new(class, chunk, &chunk->group_list[i]);
            trace->has_packets = TRUE;
        }
    }
}

static gboolean
is_doubled(const Trace *trace, gint64 time_ns)
{
    for (guint i = 0; i < trace->doubled->len; i++) {
        if (weft_range_contains(g_array_index(trace->doubled, WeftRange, i), time_ns))
            return TRUE;
    }
    return FALSE;
}

static void
take_alone(WeftPacketPass *self, const WeftSighting *sighting)
{
    self->class->sort_match(
        self, &(WeftMatch){sighting->is_outgoing ? sighting : NULL, sighting->is_outgoing ? NULL : sighting});
}

static void
give_up_looping(WeftPacketPass *self)
{
    GHashTableIter iter;
    gpointer looping;

    for (g_hash_table_iter_init(&iter, self->looping); g_hash_table_iter_next(&iter, &looping, NULL);)
        take_alone(self, &((Looping *)looping)->sent);
    g_hash_table_remove_all(self->looping);
}

/* Loopback hands over the very buffer that it was given. Any other interface frees it, for any packet to reuse. */
static void
match_by_buffer(WeftPacketPass *self, guint64 buffer, const WeftSighting *sighting)
{
    Looping own = {buffer ^ sighting->host, *sighting};
    const Looping *earlier = g_hash_table_lookup(self->looping, &own);

    if (earlier != NULL)
        self->class->sort_match(self, &(WeftMatch){&earlier->sent, sighting->is_outgoing ? NULL : sighting});
    else if (!sighting->is_outgoing)
        take_alone(self, sighting);
    g_hash_table_remove(self->looping, &own);
    if (g_hash_table_size(self->looping) == MAX_LOOPING)
        give_up_looping(self);
    if (sighting->is_outgoing)
        g_hash_table_add(self->looping, g_memdup2(&own, sizeof own));
}

/* @sighting says when and where. */
static void
add_packet(WeftPacketPass *self, const WeftPacketEvent *packet, WeftSighting sighting)
{
    gboolean is_tcp = packet->protocol == WEFT_PROTOCOL_TCP || packet->protocol == WEFT_PROTOCOL_BARE_TCP;

    if (!is_tcp && self->class->wants_only_tcp)
        return;
    sighting.flow =
        (WeftFlow){{number_address(self, &packet->addresses[0]), number_address(self, &packet->addresses[1])},
                   {packet->ports[0], packet->ports[1]}};
    sighting.size = packet->size;
    sighting.payload_size = packet->payload_size;
    sighting.interface = g_str_hash(packet->interface);
    sighting.flags =
        packet->payload_size > 0 ? packet->flags & (WEFT_TCP_SYN | WEFT_TCP_RST | WEFT_TCP_ACK) : packet->flags;
    sighting.ip_id = packet->ip_id;
    sighting.protocol = (guint8)packet->protocol;
    if (is_tcp)
        weft_tcp_matcher_add(self->matcher, packet->seq, packet->ack, &sighting);
    else if (packet->buffer != 0 && g_str_equal(packet->interface, "lo"))
        match_by_buffer(self, packet->buffer, &sighting);
    else
        take_alone(self, &sighting);
}

gboolean
weft_packet_pass_feed(WeftPass *pass, const WeftFedTrace *fed, guint index, guint first, guint end,
                      G_GNUC_UNUSED GError **error)
{
    WeftPacketPass *self = (WeftPacketPass *)pass;
    Trace *trace = self->traces->pdata[fed->number];
    const WeftChunk *chunk = weft_store_get_chunk(fed->store, index);

    if (first == 0)
        enter_chunk(trace, fed->store, chunk);
    for (guint i = first; trace->has_packets && i < end; i++) {
        Group *group = &g_array_index(trace->groups, Group, weft_column_get(&chunk->groups, i));

        if (group->columns == NULL)
            continue;

        WeftSighting sighting = {.time_ns = weft_column_get_signed(&chunk->times, i) + fed->shift_ns,
                                 .host = trace->host,
                                 .cpu = (guint16)MAX(weft_column_get_signed(&chunk->cpus, i), 0),
                                 .is_outgoing = (guint8)weft_packet_columns_are_outgoing(group->columns)};
        WeftPacketEvent packet;

        weft_packet_columns_read(group->columns, group->next_row++, &packet);
        if (!is_doubled(trace, sighting.time_ns))
            add_packet(self, &packet, sighting);
    }
    return TRUE;
}

gboolean
weft_packet_pass_digest(WeftPass *pass, gboolean *is_done, GError **error)
{
    WeftPacketPass *self = (WeftPacketPass *)pass;
    gboolean is_matched = FALSE;
    WeftSortRecord record;

    if (self->matcher == NULL) {
        for (guint i = 0; i < RECORDS_PER_STEP && !*is_done; i++) {
            *is_done = !weft_external_sort_next(self->sort, &record);
            if (!*is_done)
                self->class->write_record(self, &record);
        }
        return TRUE;
    }
    if (!weft_tcp_matcher_step(self->matcher, &is_matched, error))
        return FALSE;
    if (!is_matched)
        return TRUE;
    give_up_looping(self);
    if (self->class->end_matching != NULL)
        self->class->end_matching(self);
    g_clear_pointer(&self->matcher, weft_tcp_matcher_free);
    return weft_external_sort_finish(self->sort, error);
}
