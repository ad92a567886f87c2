/* ctf-streams.h: the streams and packets of a trace that is being written, as messages for Babeltrace's sink. */
#pragma once

#include "babeltrace-library.h"
#include "store.h"

/* Events of the same time are read in this order. */
typedef enum {
    WEFT_STREAM_CUT,
    WEFT_STREAM_EVENTS,

    /* A loss takes its times from the packets around it, so these have packets of their own, with no events. */
    WEFT_STREAM_LOST_EVENTS,
    WEFT_STREAM_LOST_PACKETS,
} WeftStreamRole;

typedef struct {
    const WeftBabeltrace *bt;
    bt_self_message_iterator *iterator;
    bt_trace *trace;
    bt_clock_class *clock;
    gint64 origin_ns;
    WeftRange range;     /* of every stream; here its end is within it */
    guint n_cpus;        /* or 0 */
    guint first_channel; /* whose events are to be read first */
    GQueue *messages;    /* to add to */
} WeftCtfStreamsSetup;

typedef struct WeftCtfStreams WeftCtfStreams;

WeftCtfStreams *weft_ctf_streams_new(const WeftCtfStreamsSetup *setup);
void weft_ctf_streams_free(WeftCtfStreams *self);

/* Before any event, and in order of start. @loss is on the clock of the events, and is cut to the range. */
void weft_ctf_streams_add_loss(WeftCtfStreams *self, WeftLoss loss);

/* The packet for one more event, which is no earlier than the last, and the class of its stream. */
const bt_packet *weft_ctf_streams_make_room(WeftCtfStreams *self, guint channel, WeftStreamRole role, int cpu,
                                            gint64 time_ns, bt_stream_class **class);

void weft_ctf_streams_end(WeftCtfStreams *self);
