#include "packets.h"

#include "packet-format.h"
#include "record-list.h"

struct WeftPackets {
    WeftResults *results; /* or NULL */
    WeftRecordList all;
    guint *hosts;      /* the experiment's number for each of the analysis's */
    GHashTable *lanes; /* of WeftRecordList, by a key with the experiment's number */
    const WeftAddress *addresses;
};

static gboolean
number_hosts(WeftPackets *self, const WeftExperiment *experiment, const WeftResults *results)
{
    gsize size;
    const guint32 *ids = (const guint32 *)weft_results_get_records(results, WEFT_PACKET_RECORDS_HOSTS, &size);

    self->hosts = g_new0(guint, size / sizeof *ids);
    for (gsize i = 0; i < size / sizeof *ids; i++) {
        if (!weft_experiment_find_host(experiment, weft_strings_get(weft_results_get_strings(results), ids[i]),
                                       &self->hosts[i]))
            return FALSE;
    }
    return size > 0;
}

WeftPackets *
weft_packets_new(const WeftExperiment *experiment)
{
    WeftPackets *self = g_new0(WeftPackets, 1);
    WeftResults *results = weft_experiment_get_results(experiment, &weft_packet_analysis, 0);
    gsize size;

    self->lanes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (results == NULL || !number_hosts(self, experiment, results))
        return self;
    self->results = weft_results_ref(results);
    self->all = weft_results_get_list(results, WEFT_PACKET_LIST_ALL, sizeof(WeftPacketRecord));
    self->addresses = (const WeftAddress *)weft_results_get_records(results, WEFT_PACKET_RECORDS_ADDRESSES, &size);

    const guint32 *keys = (const guint32 *)weft_results_get_records(results, WEFT_PACKET_RECORDS_LANES, &size);

    for (guint i = 0; i < size / sizeof *keys; i++) {
        WeftRecordList lane = weft_results_get_list(results, WEFT_PACKET_LIST_LANES + i, sizeof(guint64));
        guint32 key = weft_packet_lane_key(self->hosts[keys[i] >> 16], keys[i] & G_MAXUINT16);

        g_hash_table_insert(self->lanes, GUINT_TO_POINTER(key), g_memdup2(&lane, sizeof lane));
    }
    return self;
}

void
weft_packets_free(WeftPackets *self)
{
    g_clear_pointer(&self->results, weft_results_unref);
    g_free(self->hosts);
    g_hash_table_unref(self->lanes);
    g_free(self);
}

/* With a NULL @lane, among all. */
static guint64
get_index(const WeftRecordList *lane, guint64 place)
{
    return lane != NULL ? *(const guint64 *)weft_record_list_get(lane, place) : place;
}

static guint64
count_before(const WeftPackets *self, const WeftRecordList *lane, gint64 time_ns)
{
    guint64 low = 0;

    for (guint64 high = lane != NULL ? lane->count : self->all.count; low < high;) {
        guint64 middle = low + (high - low) / 2;
        const WeftPacketRecord *record = weft_record_list_get(&self->all, get_index(lane, middle));

        if (record->time_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gboolean
weft_packets_find_received(const WeftPackets *self, guint host, guint cpu, WeftRange range, WeftPacketJourney *journey)
{
    const WeftRecordList *lane = g_hash_table_lookup(self->lanes, GUINT_TO_POINTER(weft_packet_lane_key(host, cpu)));
    guint64 count = lane != NULL ? count_before(self, lane, range.end_ns) : 0;

    if (count == 0)
        return FALSE;
    *journey = weft_packets_get(self, get_index(lane, count - 1));
    return journey->received_ns >= range.start_ns;
}

guint64
weft_packets_count_before(const WeftPackets *self, gint64 time_ns)
{
    return count_before(self, NULL, time_ns);
}

WeftPacketJourney
weft_packets_get(const WeftPackets *self, guint64 index)
{
    const WeftPacketRecord *record = weft_record_list_get(&self->all, index);

    return (WeftPacketJourney){
        .is_sent = record->is_sent,
        .sender = {self->hosts[record->hosts[0]], record->cpus[0]},
        .sent_ns = record->sent_ns,
        .is_received = record->is_received,
        .receiver = {self->hosts[record->hosts[1]], record->cpus[1]},
        .received_ns = record->time_ns,
        .protocol = record->protocol,
        .flow = record->flow,
        .size = record->size,
        .is_repeat = record->is_repeat,
    };
}

char *
weft_packets_dup_address(const WeftPackets *self, WeftFlow flow, guint end)
{
    return flow.addresses[end] != 0 ? weft_address_format(&self->addresses[flow.addresses[end]], flow.ports[end])
                                    : NULL;
}
