#include "class-search.h"
#include "clock-outputs.h"
#include "machines/guest-search.h"
#include "messages.h"
#include "packet-pass.h"

#include <glib/gi18n.h>

#define NO_PACKETS G_MAXUINT
#define ROUTE(sender, receiver) GUINT_TO_POINTER((guint)(sender) << 16 | (receiver))

static const WeftSchema schema = {0};

typedef struct {
    WeftPacketPass base;
    WeftMessagesWriter *messages;
    WeftGuestSearch *guests;
    GArray *packet_traces; /* by trace: its number among those with packets, or NO_PACKETS */
    GHashTable *routes;    /* of the packets that set clocks */
} Pass;

/* Sorted by the time of sending. */
typedef struct {
    gint64 received_ns;
    guint16 sender;
    guint16 receiver;
    guint32 carrier;
} Message;

static gboolean
has_tcp(const WeftStore *store)
{
    return weft_store_has_class(store, WEFT_ANY_CHANNEL, weft_packet_class_has_tcp);
}

gboolean
weft_clock_analysis_has_clues(const WeftStore *store)
{
    return has_tcp(store) || weft_guest_search_has_signs(store);
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return has_tcp(store) || weft_guest_search_wants(store);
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
        g_hash_table_add(((Pass *)pass)->routes, ROUTE(sent->host, received->host));
    if (has_both && match->is_certain)
        weft_external_sort_add(pass->sort, match->left_ns, &(Message){match->arrived_ns, sent->host, received->host},
                               sizeof(Message));
    else if (match->is_ambiguous)
        weft_messages_writer_edit_party(messages, last->host)->n_ambiguous++;
    else if (!has_both)
        weft_messages_writer_edit_party(messages, last->host)->n_unmatched++;
}

/* A guest's activity sets its clock only where packets cannot. */
static void
sort_guest_messages(WeftPacketPass *pass)
{
    Pass *self = (Pass *)pass;
    g_autofree WeftGuestTie *ties = g_new0(WeftGuestTie, pass->host_ids->len);
    g_autoptr(GArray) messages = weft_guest_search_finish(self->guests, ties);

    for (guint i = 0; i < pass->host_ids->len; i++)
        weft_messages_writer_edit_party(self->messages, (guint16)i)->tie = ties[i];
    for (guint i = 0; i < messages->len; i++) {
        const WeftGuestMessage *message = &g_array_index(messages, WeftGuestMessage, i);

        if (message->carrier == WEFT_CARRIER_HYPERCALLS ||
            !g_hash_table_contains(self->routes, ROUTE(message->sender, message->receiver)) ||
            !g_hash_table_contains(self->routes, ROUTE(message->receiver, message->sender)))
            weft_external_sort_add(
                pass->sort, message->times.sent_ns,
                &(Message){message->times.received_ns, message->sender, message->receiver, message->carrier},
                sizeof(Message));
    }
}

static void
write_record(WeftPacketPass *pass, const WeftSortRecord *record)
{
    Message message;

    memcpy(&message, record->data, sizeof message);
    weft_messages_writer_add(((Pass *)pass)->messages, message.sender, message.receiver,
                             (WeftMessageTimes){record->key, message.received_ns}, message.carrier);
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    static const WeftPacketPassClass class = {TRUE, sort_match, write_record, sort_guest_messages};
    Pass *self = (Pass *)weft_packet_pass_new(&class, sizeof *self, setup);

    self->messages = weft_messages_writer_new(setup->out);
    self->guests = weft_guest_search_new();
    self->packet_traces = g_array_new(FALSE, FALSE, sizeof(guint));
    self->routes = g_hash_table_new(NULL, NULL);
    return &self->base.base;
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    Pass *self = (Pass *)pass;
    guint number = has_tcp(trace->store) ? self->base.traces->len : NO_PACKETS;

    g_array_append_val(self->packet_traces, number);
    if (number != NO_PACKETS)
        weft_packet_pass_begin_trace(pass, trace);
    weft_guest_search_begin_trace(self->guests, trace, weft_packet_pass_number_host(&self->base, trace->host_id));
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, guint first, guint end, GError **error)
{
    Pass *self = (Pass *)pass;
    WeftFedTrace renumbered = *trace;

    weft_guest_search_feed(self->guests, trace, chunk, first, end);
    renumbered.number = g_array_index(self->packet_traces, guint, trace->number);
    return renumbered.number == NO_PACKETS || weft_packet_pass_feed(pass, &renumbered, chunk, first, end, error);
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_messages_writer_free(self->messages);
    weft_guest_search_free(self->guests);
    g_array_unref(self->packet_traces);
    g_hash_table_unref(self->routes);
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
    .version = 4,
    .scope = WEFT_PER_EXPERIMENT,
    .is_for_several_hosts = TRUE,
    .finds_messages = TRUE,
    .schema = &schema,
    WEFT_CLOCK_NEEDS,
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = begin_trace,
    .feed_merged = feed,
    .digest = weft_packet_pass_digest,
    .finish = finish,
};
