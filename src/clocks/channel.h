/* channel.h: the messages from one host to another. All that is known of a message is that it did not arrive before it
 * was sent, so a packet will do as well as a hypercall. */
#pragma once

#include "clock-map.h"
#include "record-list.h"

/* Each time is on its own host's clock. */
typedef struct {
    gint64 sent_ns;
    gint64 received_ns;
} WeftMessageTimes;

/* What carried them. Where several did, the last of those in this order. */
typedef enum {
    WEFT_CARRIER_PACKETS,
    WEFT_CARRIER_ACTIVITY, /* a guest's CPU falls silent before an exit, and resumes after an entry */
    WEFT_CARRIER_HYPERCALLS,
} WeftCarrier;

typedef struct {
    guint sender;
    guint receiver;
    WeftRecordList messages; /* of WeftMessageTimes, in order of sending */
    guint64 n_inversions;    /* as the clocks were recorded */

    /* Of those: the lower convex hull, which are the quickest. Linear clocks that suit them suit all. */
    GArray *hull;
    gboolean has_outliers; /* that @hull now leaves out */
    WeftCarrier carrier;
} WeftChannel;

/* With a function that clears them. */
GArray *weft_channels_new(void);

GArray *weft_hull_new(void);

/* @message was not sent before any other. */
void weft_hull_add(GArray *hull, WeftMessageTimes message);

/* Makes the hull anew without @outliers, which is in order of sending. */
void weft_channel_leave_out(WeftChannel *self, const GArray *outliers);

static inline WeftMessageTimes
weft_hull_get(const GArray *hull, guint index)
{
    return g_array_index(hull, WeftMessageTimes, index);
}

/* Negative if it seems to arrive before it was sent, which is called an inversion. */
static inline gint64
weft_message_get_delay(WeftMessageTimes self, const WeftClockMap *sender, const WeftClockMap *receiver)
{
    return weft_clock_map_apply(receiver, self.received_ns) - weft_clock_map_apply(sender, self.sent_ns);
}
