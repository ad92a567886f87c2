#include "class-search.h"
#include "packet-format.h"
#include "packet-pass.h"
#include "packets.h"
#include "record-list.h"
#include "shared-events.h"

#include <glib/gi18n.h>

static const WeftSchema schema = {0};

typedef struct {
    WeftPacketPass base;
    guint64 n_packets;
    GArray *lane_keys;
    GHashTable *lane_lists; /* by key */
} Pass;

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return weft_store_has_class(store, WEFT_ANY_CHANNEL, weft_packet_class_is_packet) ? 1 : 0;
}

static void
sort_match(WeftPacketPass *self, const WeftMatch *match)
{
    const WeftSighting *first = match->sent != NULL ? match->sent : match->received;
    const WeftSighting *last = match->received != NULL ? match->received : first;

    g_assert(first != NULL);

    WeftPacketRecord record = {
        last->time_ns,
        first->time_ns,
        first->flow,
        first->size,
        {first->host, last->host},
        {first->cpu, last->cpu},
        first->protocol,
        match->sent != NULL,
        match->received != NULL,
        (guint8)match->is_repeat,
    };

    weft_external_sort_add(self->sort, record.time_ns, &record, sizeof record);
}

static void
add_to_lane(Pass *self, guint32 key)
{
    guint list = GPOINTER_TO_UINT(g_hash_table_lookup(self->lane_lists, GUINT_TO_POINTER(key)));

    if (list == 0) {
        list = WEFT_PACKET_LIST_LANES + self->lane_keys->len;
        g_array_append_val(self->lane_keys, key);
        g_hash_table_insert(self->lane_lists, GUINT_TO_POINTER(key), GUINT_TO_POINTER(list));
    }
    weft_results_writer_append(self->base.out, list, &self->n_packets, sizeof self->n_packets);
}

static void
write_record(WeftPacketPass *pass, const WeftSortRecord *sorted)
{
    Pass *self = (Pass *)pass;
    WeftPacketRecord record;

    memcpy(&record, sorted->data, sizeof record);
    weft_results_writer_append(pass->out, WEFT_PACKET_LIST_ALL, &record, sizeof record);
    if (record.is_received)
        add_to_lane(self, weft_packet_lane_key(record.hosts[1], record.cpus[1]));
    self->n_packets++;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    static const WeftPacketPassClass class = {FALSE, sort_match, write_record};
    Pass *self = (Pass *)weft_packet_pass_new(&class, sizeof *self, setup);

    self->lane_keys = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->lane_lists = g_hash_table_new(NULL, NULL);
    return &self->base.base;
}

static void
pass_free(WeftPass *pass)
{
    g_array_unref(((Pass *)pass)->lane_keys);
    g_hash_table_unref(((Pass *)pass)->lane_lists);
    weft_packet_pass_free(pass);
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_results_writer_set_array(self->base.out, WEFT_PACKET_RECORDS_HOSTS, self->base.host_ids);
    weft_results_writer_set_array(self->base.out, WEFT_PACKET_RECORDS_ADDRESSES, self->base.addresses);
    weft_results_writer_set_array(self->base.out, WEFT_PACKET_RECORDS_LANES, self->lane_keys);
}

const WeftAnalysis weft_packet_analysis = {
    .id = "packets",
    .version = 2,
    .scope = WEFT_PER_EXPERIMENT,
    .schema = &schema,
    .missing = N_("It needs network packets."),
    .events = {.kernel = WEFT_PACKET_EVENTS ",net_if_*_entry,net_if_*_exit,net_napi_gro_*"},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = weft_packet_pass_begin_trace,
    .feed_merged = weft_packet_pass_feed,
    .digest = weft_packet_pass_digest,
    .finish = finish,
};
