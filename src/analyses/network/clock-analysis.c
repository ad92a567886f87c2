#include "clock-outputs.h"
#include "messages.h"
#include "packet-pass.h"

#include <glib/gi18n.h>

static const WeftSchema schema = {0};

typedef struct {
    WeftPacketPass base;
    WeftMessagesWriter *messages;
} Pass;

/* Sorted by the time of sending. */
typedef struct {
    gint64 received_ns;
    guint16 sender;
    guint16 receiver;
} Message;

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        if (weft_packet_class_has_tcp(weft_store_get_class(store, i)))
            return 1;
    }
    return 0;
}

static void
sort_match(WeftPacketPass *pass, const WeftMatch *match)
{
    WeftMessagesWriter *messages = ((Pass *)pass)->messages;
    const WeftSighting *sent = match->sent, *received = match->received;
    gboolean has_both = sent != NULL && received != NULL;
    const WeftSighting *last = received != NULL ? received : sent;

    g_assert(last != NULL);
    if (has_both && sent->host == received->host)
        return;
    if (has_both && match->is_certain)
        weft_external_sort_add(pass->sort, match->left_ns, &(Message){match->arrived_ns, sent->host, received->host},
                               sizeof(Message));
    else if (match->is_ambiguous)
        weft_messages_writer_edit_party(messages, last->host)->n_ambiguous++;
    else if (!has_both)
        weft_messages_writer_edit_party(messages, last->host)->n_unmatched++;
}

static void
write_record(WeftPacketPass *pass, const WeftSortRecord *record)
{
    Message message;

    memcpy(&message, record->data, sizeof message);
    weft_messages_writer_add(((Pass *)pass)->messages, message.sender, message.receiver,
                             (WeftMessageTimes){record->key, message.received_ns});
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    static const WeftPacketPassClass class = {TRUE, sort_match, write_record};
    Pass *self = (Pass *)weft_packet_pass_new(&class, sizeof *self, setup);

    self->messages = weft_messages_writer_new(setup->out);
    return &self->base.base;
}

static void
pass_free(WeftPass *pass)
{
    weft_messages_writer_free(((Pass *)pass)->messages);
    weft_packet_pass_free(pass);
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    for (guint i = 0; i < self->base.host_ids->len; i++)
        weft_messages_writer_edit_party(self->messages, (guint16)i)->host_id =
            g_array_index(self->base.host_ids, guint32, i);
    weft_messages_writer_finish(self->messages);
}

const WeftAnalysis weft_clock_analysis = {
    .id = "clock-sync",
    .version = 1,
    .scope = WEFT_PER_EXPERIMENT,
    .is_for_several_hosts = TRUE,
    .finds_messages = TRUE,
    .schema = &schema,
    .missing = N_("It needs the TCP headers of packets between hosts. Record them on each host with: "
                  "lttng enable-event --kernel net_dev_queue,net_if_receive_skb"),
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = weft_packet_pass_begin_trace,
    .feed_merged = weft_packet_pass_feed,
    .digest = weft_packet_pass_digest,
    .finish = finish,
};
