/* messages.h: the results of an analysis that finds messages between hosts. Hosts are numbered as the writer likes. */
#pragma once

#include "channel.h"
#include "guest-tie.h"

typedef struct {
    guint64 n_ambiguous;  /* things that it received, which several sends could explain */
    guint64 n_unmatched;  /* that it sent or received, of which no other trace tells */
    guint32 host_id;      /* in the results' strings */
    guint32 is_corrected; /* the user has said what its tie is */
    WeftGuestTie tie;
} WeftParty;

typedef struct WeftMessagesWriter WeftMessagesWriter;

WeftMessagesWriter *weft_messages_writer_new(WeftResultsWriter *out);
void weft_messages_writer_free(WeftMessagesWriter *self);

/* To fill in. Borrowed until the next call. */
WeftParty *weft_messages_writer_edit_party(WeftMessagesWriter *self, guint16 host);

/* In order of sending. */
void weft_messages_writer_add(WeftMessagesWriter *self, guint16 sender, guint16 receiver, WeftMessageTimes message,
                              WeftCarrier carrier);
void weft_messages_writer_finish(WeftMessagesWriter *self);

/* None in a preview. */
const WeftParty *weft_messages_get_parties(const WeftResults *results, guint *n_parties);

/* Of WeftChannel, which borrow from @results. Party i becomes host @hosts[i]. */
GArray *weft_messages_dup_channels(const WeftResults *results, const guint *hosts);
