/* Works out from the counters in packets what a trace is missing. */
#include "ctf-bits.h"
#include "ctf-trace.h"

static WeftLoss
make_loss(const WeftCtfStream *stream, const WeftCtfPacket *packet, WeftRange range)
{
    /* A loss that is placed at all takes at least a nanosecond. */
    range.end_ns = MAX(range.end_ns, range.start_ns + 1);
    return (WeftLoss){packet->has_start || packet->has_end ? range : (WeftRange){0}, .cpu = packet->cpu,
                      .channel = stream->channel->index & G_MAXINT32};
}

WeftLoss
weft_ctf_trace_make_gap(const WeftCtfTrace *self, const WeftCtfStream *stream, guint packet, gint64 start_ns)
{
    const WeftCtfPacket *before = weft_ctf_stream_get_packet(stream, packet);
    gboolean is_last = packet + 1 == stream->packets->len;
    gint64 last_ns = before->is_cut || before->precedes_damage ? self->info.expected.end_ns : before->end_ns;
    WeftLoss loss = make_loss(stream, before, (WeftRange){start_ns, is_last ? last_ns : before[1].start_ns});

    loss.n_packets = 1;
    loss.is_damage = TRUE;
    return loss;
}

/* How far a counter rose. A narrow one may have wrapped; a wide one that fell was started again. */
static guint64
get_rise(guint64 before, guint64 after, guint bits)
{
    return bits == 0 || (bits > 32 && after < before) ? 0 : (after - before) & weft_ctf_mask(bits);
}

static guint64
count_missing_packets(const WeftCtfPacket *before, const WeftCtfPacket *after)
{
    guint64 rise = get_rise(before->sequence, after->sequence, after->sequence_bits);

    return rise > 0 ? rise - 1 : 0;
}

/* In a snapshot, or once old files have been reused, busy streams start later than quiet ones. What came before was
 * given up on purpose and is not counted, but it is as unknown as any other loss. */
static void
add_late_start(const WeftCtfTrace *self, const WeftCtfStream *stream, GArray *losses)
{
    const WeftCtfPacket *first = weft_ctf_stream_get_packet(stream, 0);
    WeftRange before = {self->info.expected.start_ns, first->start_ns};

    if (first->sequence > 0 && first->has_start && weft_range_overlaps(before, self->info.expected)) {
        WeftLoss loss = make_loss(stream, first, before);

        g_array_append_val(losses, loss);
    }
}

static void
add_stream_losses(const WeftCtfTrace *self, const WeftCtfStream *stream, GArray *losses)
{
    for (guint i = 0; i < stream->packets->len; i++) {
        const WeftCtfPacket *packet = weft_ctf_stream_get_packet(stream, i);
        const WeftCtfPacket *next = i + 1 < stream->packets->len ? packet + 1 : NULL;
        gint64 end_ns = packet->has_end || next == NULL ? packet->end_ns : next->start_ns;
        WeftLoss loss = make_loss(stream, packet, (WeftRange){i > 0 ? packet[-1].end_ns : packet->start_ns, end_ns});

        /* Where the recording's first packets are not here, the count includes what they lost. */
        if (i > 0)
            loss.n_events = get_rise(packet[-1].n_discarded, packet->n_discarded, packet->discarded_bits);
        else if (packet->sequence == 0)
            loss.n_events = packet->n_discarded;
        if (loss.n_events > 0)
            g_array_append_val(losses, loss);

        guint64 n_missing = next != NULL ? count_missing_packets(packet, next) : 0;

        if (n_missing > 0 || packet->precedes_damage) {
            loss = weft_ctf_trace_make_gap(self, stream, i, packet->end_ns);
            loss.n_packets = MAX(n_missing, 1);
            loss.is_damage = packet->precedes_damage;
            g_array_append_val(losses, loss);
        }
    }
}

GArray *
weft_ctf_trace_find_losses(const WeftCtfTrace *self)
{
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(WeftLoss));

    for (guint i = 0; i < self->streams->len; i++) {
        add_late_start(self, self->streams->pdata[i], losses);
        add_stream_losses(self, self->streams->pdata[i], losses);
    }
    return g_array_append_vals(losses, self->absences->data, self->absences->len);
}
