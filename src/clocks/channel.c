#include "channel.h"

static void
channel_clear(gpointer data)
{
    g_array_unref(((WeftChannel *)data)->hull);
}

GArray *
weft_channels_new(void)
{
    GArray *channels = g_array_new(FALSE, FALSE, sizeof(WeftChannel));

    g_array_set_clear_func(channels, channel_clear);
    return channels;
}

GArray *
weft_hull_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(WeftMessageTimes));
}

static gboolean
is_below_line(WeftMessageTimes left, WeftMessageTimes point, WeftMessageTimes right)
{
    return (__int128)(point.received_ns - left.received_ns) * (right.sent_ns - left.sent_ns) <
           (__int128)(right.received_ns - left.received_ns) * (point.sent_ns - left.sent_ns);
}

void
weft_hull_add(GArray *hull, WeftMessageTimes message)
{
    guint count = hull->len;

    if (count > 0 && weft_hull_get(hull, count - 1).sent_ns == message.sent_ns) {
        if (weft_hull_get(hull, count - 1).received_ns <= message.received_ns)
            return;
        count--;
    }
    while (count > 1 && !is_below_line(weft_hull_get(hull, count - 2), weft_hull_get(hull, count - 1), message))
        count--;
    g_array_index(g_array_set_size(hull, count + 1), WeftMessageTimes, count) = message;
}

void
weft_channel_leave_out(WeftChannel *self, const GArray *outliers)
{
    guint next = 0;

    g_array_set_size(self->hull, 0);
    for (guint64 i = 0; i < self->messages.count; i++) {
        const WeftMessageTimes *message = weft_record_list_get(&self->messages, i);
        gboolean is_outlier = FALSE;

        while (next < outliers->len && weft_hull_get(outliers, next).sent_ns < message->sent_ns)
            next++;
        for (guint k = next; k < outliers->len && weft_hull_get(outliers, k).sent_ns == message->sent_ns; k++)
            is_outlier |= weft_hull_get(outliers, k).received_ns == message->received_ns;
        if (!is_outlier)
            weft_hull_add(self->hull, *message);
    }
    self->has_outliers = outliers->len > 0;
}
