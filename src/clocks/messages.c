#include "messages.h"

enum {
    RECORDS_PARTIES,
    RECORDS_CHANNELS, /* each has the list of its own number */
    RECORDS_HULLS,    /* theirs, one after another */
};

typedef struct {
    guint64 n_inversions;
    guint32 hull_length;
    guint16 sender;
    guint16 receiver;
    guint64 carrier;
} ChannelRecord;

struct WeftMessagesWriter {
    WeftResultsWriter *out;
    GArray *parties;
    GArray *channels;    /* of WeftChannel, without their messages */
    GHashTable *numbers; /* one more than a channel's, by its two hosts */
};

WeftMessagesWriter *
weft_messages_writer_new(WeftResultsWriter *out)
{
    WeftMessagesWriter *self = g_new(WeftMessagesWriter, 1);

    *self = (WeftMessagesWriter){out, g_array_new(FALSE, TRUE, sizeof(WeftParty)), weft_channels_new(),
                                 g_hash_table_new(NULL, NULL)};
    return self;
}

void
weft_messages_writer_free(WeftMessagesWriter *self)
{
    g_array_unref(self->parties);
    g_array_unref(self->channels);
    g_hash_table_unref(self->numbers);
    g_free(self);
}

WeftParty *
weft_messages_writer_edit_party(WeftMessagesWriter *self, guint16 host)
{
    if (host >= self->parties->len)
        g_array_set_size(self->parties, host + 1u);
    return &g_array_index(self->parties, WeftParty, host);
}

void
weft_messages_writer_add(WeftMessagesWriter *self, guint16 sender, guint16 receiver, WeftMessageTimes message,
                         WeftCarrier carrier)
{
    gpointer key = GUINT_TO_POINTER((guint)sender << 16 | receiver);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, key));

    if (number == 0) {
        number = g_array_append_vals(self->channels, &(WeftChannel){sender, receiver, .hull = weft_hull_new()}, 1)->len;
        g_hash_table_insert(self->numbers, key, GUINT_TO_POINTER(number));
    }

    WeftChannel *channel = &g_array_index(self->channels, WeftChannel, number - 1);

    weft_hull_add(channel->hull, message);
    channel->carrier = MAX(channel->carrier, carrier);
    channel->n_inversions += message.received_ns < message.sent_ns;
    weft_results_writer_append(self->out, number - 1, &message, sizeof message);
}

void
weft_messages_writer_finish(WeftMessagesWriter *self)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(ChannelRecord));
    g_autoptr(GArray) hulls = weft_hull_new();

    for (guint i = 0; i < self->channels->len; i++) {
        const WeftChannel *channel = &g_array_index(self->channels, WeftChannel, i);
        ChannelRecord record = {channel->n_inversions, channel->hull->len, (guint16)channel->sender,
                                (guint16)channel->receiver, channel->carrier};

        g_array_append_val(records, record);
        g_array_append_vals(hulls, channel->hull->data, channel->hull->len);
    }
    weft_results_writer_set_array(self->out, RECORDS_PARTIES, self->parties);
    weft_results_writer_set_array(self->out, RECORDS_CHANNELS, records);
    weft_results_writer_set_array(self->out, RECORDS_HULLS, hulls);
}

const WeftParty *
weft_messages_get_parties(const WeftResults *results, guint *n_parties)
{
    gsize size;
    const WeftParty *parties = (const WeftParty *)weft_results_get_records(results, RECORDS_PARTIES, &size);

    *n_parties = (guint)(size / sizeof *parties);
    return parties;
}

GArray *
weft_messages_dup_channels(const WeftResults *results, const guint *hosts)
{
    GArray *channels = weft_channels_new();
    gsize size;
    const WeftMessageTimes *hull = (const WeftMessageTimes *)weft_results_get_records(results, RECORDS_HULLS, &size);
    const ChannelRecord *records = (const ChannelRecord *)weft_results_get_records(results, RECORDS_CHANNELS, &size);

    for (guint i = 0; i < size / sizeof *records; hull += records[i++].hull_length) {
        WeftChannel channel = {
            hosts[records[i].sender],
            hosts[records[i].receiver],
            weft_results_get_list(results, i, sizeof *hull),
            records[i].n_inversions,
            g_array_append_vals(weft_hull_new(), hull, records[i].hull_length),
            .carrier = (WeftCarrier)records[i].carrier,
        };

        g_array_append_val(channels, channel);
    }
    return channels;
}
